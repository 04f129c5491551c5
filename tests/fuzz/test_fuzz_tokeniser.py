import re
import unicodedata

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation_checks import assert_well_formed, described
from coref_nb.annotation import annotate_texts
from coref_nb.language.tokenising import tokenise

PIECES = [
    *" \n\r\f\t.,;:!?'\"`’“”()[]-—…@#&/_*$",
    *["\r\n", "\n\n", ". ", "...", "n't", "'s", "[1]", "1", "2.5", "a", "B", "I", "He", "the", "said", "Mr", "etc"],
    *["No", "U.S", "cannot", "pre", "http://", "www.", "x@y", ":)", "é", "\u0301", "\u200d", "🙂", "\ud800", "\udc00"],
]
texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text(st.characters(), max_size=30)


def is_invisible(character):
    return character.isspace() or unicodedata.category(character) in ("Cc", "Cf", "Mn", "Mc", "Me")


@settings(max_examples=600)
@given(texts)
def test_tokens_are_the_text_in_order_less_what_is_invisible(text):
    corpus, start, end = tokenise([text])
    assert [text[a:b] for a, b in zip(start, end, strict=True)] == [corpus.strings[word] for word in corpus.tokens.word]
    assert np.all(start < end) and np.all(end[:-1] <= start[1:])
    assert not any(character.isspace() for a, b in zip(start, end, strict=True) for character in text[a:b])
    gaps = "".join(text[a:b] for a, b in zip([0, *end], [*start, len(text)], strict=True))
    assert all(map(is_invisible, gaps))


@settings(max_examples=200)
@given(st.lists(texts, max_size=5))
def test_a_text_gets_the_same_sound_annotation_alone_as_in_a_batch(batch):
    corpus, start, _ = annotate_texts(batch)
    assert_well_formed(corpus)
    alone = [annotate_texts([text]) for text in batch]
    assert described(corpus) == [described(single)[0] for single, _, _ in alone]
    assert start.tolist() == [offset for _, offsets, _ in alone for offset in offsets]


@given(st.lists(st.sampled_from(["boat ", "Omar ", "oar, ", "sank. ", "(it) ", "42 ", "why? ", "\n"])).map("".join))
def test_plain_text_splits_as_a_regular_expression_would(text):
    _, start, end = tokenise([text])
    assert list(zip(start, end, strict=True)) == [match.span() for match in re.finditer(r"\w+|\S", text)]
