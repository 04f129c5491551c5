"""Marked-up documents: only prose is read and changed, and every offset counts characters of the source."""

import pickle
import random
import re
import time

import pytest

import coref_nb
from coref_nb import InputError
from coref_nb.markup.reading import prose_of
from markup_structure import STRUCTURE

SRT = "1\n00:00:01,000 --> 00:00:02,000\nNora lost {0}\n\n2\n00:00:02,000 --> 00:00:04,000\nkeys. <i>{1} swore.</i>\n"
VTT = "WEBVTT\n\nNOTE she said it\n\nintro\n00:01.000 --> 00:02.000\n<v Nora>I left.\n\n00:03.000 --> 00:04.000\n"
VTT += "<v.loud Tom Reed>I stayed.\n"


def resolve(text, markup=None, **options):
    return coref_nb.load(markup=markup, min_confidence=0, **options).resolve(text)


def prose(text, markup):
    return re.split(r"\s*\n\s*\n\s*", prose_of(text, markup).strip())


@pytest.mark.parametrize("as_text", [False, True])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "markup, template",
    [
        ("markdown", '---\ntitle: her day\n---\n# Monday\n\nNora lost [{0}](/her "her") keys. *{1}* swore.\n'),
        ("markdown", "Nora lost {0} keys ![she waves](her.png).\n\n```\nshe = her\n```\n\n{1} typed `she`.\n"),
        ("markdown", "> Nora lost {0}\n> keys.\n\n    her = she()\n\n- {1} swore.\n\n[her]: /she 'her'\n"),
        ("html", '<p class="her">Nora lost <a href="/her">{0}</a> keys.<script>if (a<b) her()</script><p>{1} swore.'),
        ("html", "<!-- she --><div>Nora lost {0} keys</div><pre><b>she</b></pre><div>{1} typed <code>she</code></div>"),
        ("html", "<p>Nora lost {0} keys. {1} swore.</p><img alt='a > b, she says' src=her.png><style>her {{}}"),
        ("subtitles", SRT),
    ],
)
def test_only_prose_changes(markup, template, line_end, as_text):
    template = template.replace("\n", line_end)
    result = resolve(template.format("her", "She"), None if as_text else markup)
    assert result.resolved_text == template.format("Nora's", "Nora")
    assert [result.text[slice(*mention)] for mention in result.clusters[0]] == ["Nora", "her", "She"]


@pytest.mark.parametrize(
    "markup, text, paragraphs",
    [
        (
            "markdown",
            "A *b*\nC \\* &amp;\n# D\n- e\n- f\n\ng | h\n-|-\ni \\| j | `k l`",
            "A b C * &/D/e/f/g/h/i | j/`k_l`",
        ),
        ("markdown", "<div>\na <b>b</b>\n</div>\n\nc [d][e] <f>\n\n[e]: /x", "a b/c d"),
        ("markdown", "\ufeff# A\r\rb\rc", "A/b c"),
        ("html", "<title>T</title>a<b>b</b>\n  C&nbsp;&lt;<li>d<li>e<td>f</td><![if x]>g <h", "ab C\xa0</d/e/f/g"),
        ("subtitles", SRT.format("her\nown", "\n- {\\an8}She"), "Nora lost her own keys./She swore."),
        ("text", "Dear <name>, a < b and c > d [sic]. See [1][2].", "Dear <name>, a < b and c > d [sic]. See [1][2]."),
        ("text", "`Come in,' she said, `and sit.'", "`Come in,' she said, `and sit.'"),
        ("text", "a com-\nmittee, a well-\nknown Rolls-\nRoyce", "a committee, a well-known Rolls-Royce"),
        ("text", "pre-\nand post-war, ship\xadyard, Kowal- \r\n  ski", "pre-\nand post-war, shipyard, Kowalski"),
        ("text", "It was the com-\n\n- 3 -\n\fAnnual Report\n\nmittee.\n\nPage 4 of 9\n\f", "It was the committee."),
        (
            "text",
            "It ended.\n\fNora said that the\nrest\n\fwould follow.",
            "It ended./Nora said that the\nrest\nwould follow.",
        ),
    ],
)
def test_what_counts_as_prose(markup, text, paragraphs):
    assert prose(text, markup) == paragraphs.split("/")


@pytest.mark.parametrize(
    "text, ending",
    [
        ("The govern-\nment lost its vote.", "lost the government's vote."),
        ("1. The bridge is old, and it sways.", "and the bridge sways."),
        ("<em>The bridge<sup>2</sup> is old, and it sways.", "and the bridge sways."),
        ('{% image alt="Nora lost her keys" %}', 'her keys" %}'),
        ("The regu-\n\nlator closed its office.", "the regulator's office."),
        ("<li>The bridge is old, and it sways.</li>", "and the bridge sways.</li>"),
        ("The [Holt editor](https://example.org/a_(b)) saves its files.", "saves the Holt editor's files."),
        ("The bank raised rates.\n\n7\n\fHOLT REVIEW\nIt expects growth.", "The bank expects growth."),
        ("<p>Holt &amp; Sons closed its shop.</p>", "closed Holt &amp; Sons' shop.</p>"),
    ],
)
def test_plain_text_copies_no_markup(text, ending):
    assert resolve(text).resolved_text.replace("Sons's", "Sons'").endswith(ending)


def test_blocks_end_sentences_and_marks_and_cues_do_not():
    def sentences(text, markup):
        return [text[start:end] for start, end in resolve(text, markup).sentences]

    assert sentences("<h1>Keys</h1><p>Nora <b>Reed</b>\nLeft</p>then", "html") == [
        "Keys",
        "Nora <b>Reed</b>\nLeft",
        "then",
    ]
    assert [each[:4] for each in sentences(SRT.format("Her", "She"), "subtitles")] == ["Nora", "She "]


def test_code_is_a_subject_and_goes_in_as_plain_words():
    assert (
        resolve("`parse_all` returns its input.", "markdown").resolved_text == "`parse_all` returns parse_all's input."
    )
    assert resolve("`a = b()` returns its input.", "markdown").edits == []


@pytest.mark.parametrize(
    "markup, template, escaped",
    [
        ("markdown", "Nora left. {} swore.", r"\<b>\*A\_ & \[B\] \|"),
        ("markdown", "<div>\nNora left. {} swore.\n</div>", "&lt;b&gt;*A_ &amp; [B] |"),
        ("html", "Nora left. {} swore.", "&lt;b&gt;*A_ &amp; [B] |"),
        ("subtitles", "WEBVTT\n\n00:01.000 --> 00:02.000\nNora left. {} swore.", "&lt;b&gt;*A_ &amp; [B] |"),
    ],
)
def test_a_name_stays_text(markup, template, escaped):
    result = resolve(template.format("She"), markup)
    assert result.rewrite(representative=lambda _: "<b>*A_ &\n\n[B] |") == template.format(escaped)


def test_a_label_hides_each_part_of_a_divided_name():
    result = resolve("**Nora** Reed left. *Nora*'s keys fell.", "markdown", replace="all", representative=lambda _: "X")
    assert result.resolved_text == "**X** X left. *X*'s keys fell."


def test_voices_are_speakers():
    result = resolve(VTT, "subtitles", singletons=True)
    assert [(turn.speaker, turn.resolved_text) for turn in result.turns] == [
        ("Nora", "I left."),
        ("Tom Reed", "I stayed."),
    ]
    assert ["I", "I"] not in result.get_clusters()


def test_offsets_count_the_source():
    text = "<p>🙂 &quot;Go,&quot; said <b>Zo&euml;</b>. She left.</p>"
    spans = [(text.index(words), text.index(words) + len(words)) for words in ("Zo&euml;", "She")]
    resolver = coref_nb.load(markup="html", min_confidence=0)
    result = pickle.loads(pickle.dumps(resolver.resolve(text, mentions=spans, speakers=[(0, len(text), "A")])))
    assert result.text == text and result.get_clusters(as_strings=False) == [spans]
    assert result.get_logit(*spans) > -10 and result.clusters[0].name == "Zoë"
    assert [(each.text, each.speaker) for each in result.quotations] == [("&quot;Go,&quot;", "Zoë")]
    assert result.turns[0].resolved_text == result.rewrite() == text.replace("She", "Zoë")


def test_an_unknown_markup_is_refused():
    with pytest.raises(InputError, match="choose from markdown, html, subtitles, text"):
        coref_nb.load(markup="rst")


SENTENCES = ["Nora Reed lost her keys .", "She 's sure that they fell .", "The firm sold its yard .", "It grew ."]
LABELS = ["1. *A*", "- <i>", "a|b_", "# [x](y)", "Yahoo!", "&amp; `c`", "> \\", "x\n\ny", "=", "~~a~~ #", "-->"]
INLINE = {
    "markdown": ["*{}*", "**{}**", "~~{}~~", '[{}](/it "she")', "[{}]", "[{}][it]", "`{}`", "<b>{}</b>", "{}[1](/)"],
    "html": ["<b>{}</b>", '<a title="her > it">{}</a>', "<code>{}</code>", "{}<br>", "{}<!-- it -->", "{}\n"],
    "subtitles": ["<i>{}</i>", "{{\\an8}}{}", "{}\n\n7\n00:00:01.000 --> 00:00:02.000\nso", "{}\nso"],
}
INLINE["markdown"] += ["{}\n", "{}\\\n", "![{}](it)"]
BLOCKS = {
    "markdown": ["{}", "# {}", "> {}", "1. {}", "```\n{}\n```", "    {}", "a | b\n-|-\n{} | it", "<div>\n{}\n</div>"],
    "html": ["<p>{}</p>", "<h2>{}</h2>", "<pre>{}</pre>", "<script>{}</script>", "<tr><td>{}<td>it", "<li>{}"],
    "subtitles": ["00:01.000 --> 00:02.000\n{}", "00:01.000 --> 00:02.000\n<v Her>{}"],
}


def random_document(markup, rng):
    def sentence():
        words = rng.choice(SENTENCES).split()
        words = (rng.choice(INLINE[markup]).format(word) if rng.random() < 0.2 else word for word in words)
        return re.sub(r" (?=[.'])", "", " ".join(words))

    blocks = [rng.choice(BLOCKS[markup]).format(f"{sentence()} {sentence()}") for _ in range(6)]
    head = {"markdown": "[it]: /it\n[Nora Reed]: /nora\n[she]: /she", "html": "<html>", "subtitles": "WEBVTT"}[markup]
    return "\n\n".join([head, *blocks]).replace("\n", rng.choice(["\n", "\r\n"]))


@pytest.mark.parametrize("markup", STRUCTURE)
def test_resolving_changes_no_structure(markup):
    rng, structure = random.Random(5), STRUCTURE[markup]
    texts, changed = [random_document(markup, rng) for _ in range(200)], 0
    for text, result in zip(texts, coref_nb.load(markup=markup, min_confidence=0).pipe(texts), strict=True):
        for resolved in (
            result.resolved_text,
            result.rewrite("all"),
            result.rewrite("all", lambda _: rng.choice(LABELS)),
        ):
            assert structure(resolved) == structure(text), (text, resolved)
        assert all(text[each.start : each.end] == each.text for each in result.mentions)
        changed += result.resolved_text != text
    assert changed > 150


@pytest.mark.parametrize("markup", [*STRUCTURE, "text"])
def test_unclosed_markup_is_read_in_linear_time(markup):
    def seconds(size):
        start = time.process_time()
        for unit in ["<a ", '<a b="', "<!--", "<![", "[", "[a](", "`a ``", "```\n", "*a ", "> ", "a\f", "a-\n", "<h1>"]:
            prose_of("1\n00:01 --> 00:02\n" + unit * (size // len(unit)), markup)
        return time.process_time() - start

    seconds(10)
    assert seconds(20_000) < 35 * seconds(2_000)


def test_a_terminals_colours_are_no_part_of_a_name():
    coloured = "\x1b[1;32mNora\x1b[0m lost {} keys."
    assert resolve(coloured.format("her")).resolved_text == coloured.format("Nora's")
