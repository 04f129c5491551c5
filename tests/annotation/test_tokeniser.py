import numpy as np
import pytest

from coref_kernels.annotation.sentences import LONGEST_SENTENCE
from coref_nb.language import tokenising
from coref_nb.language.tokenising import tokenise


def sentences_of(text):
    corpus, _, _ = tokenise([text])
    bounds = corpus.sentence_tokens
    return [corpus.text(start, end) for start, end in zip(bounds, bounds[1:], strict=False)]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("He's sure they don't, can't and WON'T.", "He 's sure they do n't , ca n't and WO N'T ."),
        ("I’d’ve sold Omar’s and the girls’ boats", "I ’d ’ve sold Omar ’s and the girls ’ boats"),
        ("he does n't like it 's smell", "he does n't like it 's smell"),
        ("O'Neil cannot, so we're gonna", "O'Neil can not , so we 're gon na"),
        ("“Go,” she said (twice).", "“ Go , ” she said ( twice ) ."),
        ("'so' he said", "' so ' he said"),
        ("Dr. Ng of Acme Inc. left the U.S. at 5:30 p.m. today", None),
        ("J. K. Adeyemi, Ph.D., wrote No. 4", "J. K. Adeyemi , Ph.D. , wrote No. 4"),
        ("She said no.", "She said no ."),
        ("$1,200.50, £3 or 15% on 1/2/2020", "$ 1,200.50 , £ 3 or 15 % on 1/2/2020"),
        ("a well-known pre-war e-mail—or so--yes", "a well - known pre-war e-mail — or so -- yes"),
        ("(see https://example.org/a_(b)?c=d&e).", "( see https://example.org/a_(b)?c=d&e ) ."),
        ("Try www.example.org/x, example.com.", "Try www.example.org/x , example.com ."),
        ("Use log.flush(), not sync(fd).", "Use log.flush() , not sync ( fd ) ."),
        ("Ask ana-b+c@mail.example.org.", "Ask ana-b+c@mail.example.org ."),
        ("@ana likes #boats and R&D :-) ok", None),
        ("Hi👩‍👩‍👧there👍🏽!", "Hi 👩‍👩‍👧 there 👍🏽 !"),
        ("Zoe\u0308 met Łukasz in 東京", None),
        ("\ufeffa\u00a0b\tc\x00d", "a b c d"),
        ("a\ud800b", "a \ud800 b"),
        ("[CUSTOMER] {userName} {{id_2}} <NAME> [Customer] PERSON_1 Alice_Reed Blue.Net", None),
        ("<first_name>'s, [AGENT].", "<first_name> 's , [AGENT] ."),
        ("[sic] [He] <br> [FAQ](x) a[IDX] [ABC>", "[ sic ] [ He ] < br > [ FAQ ] ( x ) a [ IDX ] [ ABC >"),
        ("see example.it, self.this.x", "see example.it , self.this.x"),
        ("Wait...what?!", "Wait ... what ?!"),
    ],
)
def test_tokens(text, tokens):
    assert " ".join(sentences_of(text)) == (tokens or text)


@pytest.mark.parametrize(
    "marked",
    [
        "Omar left. |He ran!  |Why? |Nobody knows.",
        "he left. |she stayed.",
        "Omar left.|He ran.",
        "omar has a boat.|he's glad!|it sails",
        "It sank. |{userName}'s did not.",
        "Mr. Ito met Prof. A. Rao in St. Louis. |They talked.",
        "She moved to the U.S. |Her son joined the U.S. Navy.",
        "They chose plan B. |It failed.",
        '"Why?" she asked. |"Go." |He went. |"Where?" Omar asked.',
        "“It broke.” |(Nobody cared.) |Then it sank.",
        "It sank.[3][14] |Nobody cared. [5] |Omar did.",
        "Well... maybe… |Or not.",
        "Omar sold the old boat that he had bought from\r\nLena in the spring, and he went to see\r\nRavi. |He wept.",
        "A quiet week\n|Omar sold the old boat that he had bought in the spring.",
        "# A heading that is as long as its text\n|it goes on for about as long as that",
        "Bring\n|- a rope\n|- two oars\n|1. Row out.\n|2. Row back.",
        "Mira: |did you send the invoice that we talked about\n|[10:02] Tom Brandt: |no I forgot",
        "Star Wars: The Last Jedi is long.",
        "Hi Priya,\n|I paid.\n|Best wishes,\n|Jonas",
        "> did you send the invoice that we talked about in\n|yes and I sent the order that you asked for",
        "no stop here\n \n|and none here\r\r|nor here",
    ],
)
def test_sentences(marked):
    corpus, start, _ = tokenise([marked.replace("|", "")])
    expected = np.cumsum([0, *map(len, marked.split("|")[:-1])])
    assert start[corpus.sentence_tokens[:-1]].tolist() == expected.tolist()


def test_paragraphs_begin_after_blank_lines_and_not_after_wrapped_ones():
    corpus, _, _ = tokenise(
        ["Omar sold the boat that he loved.\nHe was sorry for many long years.\r\n\r\nLena was not."]
    )
    assert corpus.starts_paragraph.tolist() == [True, False, True]


def test_a_text_without_stops_is_cut_into_sentences_at_commas_if_it_has_any():
    assert {len(sentence.split()) for sentence in sentences_of("word " * 5 * LONGEST_SENTENCE)} == {LONGEST_SENTENCE}
    assert all(sentence.endswith(",") for sentence in sentences_of("one two, " * 500))


@pytest.mark.parametrize("unit", ["a", "a.", "a'", "-", "x@", "(", "[1]", "http://", "A\n", "\n", "🙂", "a-", '."'])
def test_a_long_run_of_anything_loses_no_character(unit):
    text = unit * 300_000
    corpus, start, end = tokenise([text])
    assert (end - start).sum() == len("".join(text.split()))
    assert np.diff(corpus.sentence_tokens).max(initial=0) <= LONGEST_SENTENCE


def test_tokens_are_the_same_however_many_calls_find_them(monkeypatch):
    text = "He doesn't know Omar's dog, and cannot say."
    whole = sentences_of(text)
    for size in (1, 2, 3, 4):
        monkeypatch.setattr(tokenising, "_TOKENS_PER_CALL", size)
        assert sentences_of(text) == whole
