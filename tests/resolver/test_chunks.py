"""Chunks: where they are cut, what they overlap, and the names that let them stand alone."""

from itertools import pairwise

import pytest

import coref_nb
from marked_text import result_of

RAIN = "Rain fell all day. Wind blew hard. Snow came late."
FENCE, ROW = "```py\na = 1\n\nb = 2. C = 3\n```", "| One. Two. | Three four. |"
PAGE = f"---\na: b\n---\n# Guide\n\n{RAIN}\n\n## Code `x`\n\n{FENCE}\n\n"
PAGE += f"## Rows\n\n| a | b |\n|-|-|\n{ROW}\n\n# End\n\n{RAIN}"
TAG, HTML_ROW, PRE = '<a title="One. Two three">', "<tr><td>One. Two.<td>Three</tr>", "<pre>a = 1\n\nb. C d</pre>"
HTML = f"<h1>Guide</h1><p>Rain fell. {TAG}Wind</a> blew.<h2>Rows</h2><table>{HTML_ROW}</table>{PRE}<p>{RAIN}"


def words(text):
    return len(text.split())


@pytest.mark.parametrize("overlap", [0, 0.4])
@pytest.mark.parametrize("length, sizes", [(len, range(1, 130)), (words, range(1, 30))])
@pytest.mark.parametrize(
    "markup, text, wholes",
    [("markdown", PAGE, [FENCE, ROW]), ("text", PAGE, [FENCE]), ("html", HTML, [TAG, HTML_ROW, PRE])],
    ids=["markdown", "text", "html"],
)
def test_chunks_cover_the_source_and_cut_nothing_that_fits(markup, text, wholes, length, sizes, overlap):
    result = coref_nb.load(markup=markup).resolve(text)
    for size in sizes:
        chunks = result.chunks(size, int(overlap * size), length)
        assert all(chunk.text == text[chunk.start : chunk.end] and length(chunk.text) <= size for chunk in chunks)
        assert (chunks[0].start, chunks[-1].end) == (0, len(text))
        for one, other in pairwise(chunks):
            assert one.start < other.start and one.end < other.end and not text[one.end : other.start].strip()
            assert length(text[other.start : one.end]) <= overlap * size
        for whole in (whole for whole in wholes if length(whole) <= size):
            start = text.index(whole)
            assert not any(start < edge < start + len(whole) for each in chunks for edge in (each.start, each.end))


def test_chunks_have_their_headings():
    chunks = coref_nb.load(markup="markdown").resolve(PAGE).chunks(80)
    assert [chunk.headings for chunk in chunks] == [("Guide",), ("Guide", "Code x"), ("Guide", "Rows"), ("End",)]
    chunks = coref_nb.load(markup="html").resolve(HTML).chunks(80)
    assert [chunk.headings for chunk in chunks[:2]] == [("Guide",), ("Guide", "Rows")]


def test_an_overlap_is_whole_sentences_or_else_words():
    result = coref_nb.load().resolve(RAIN)
    assert [chunk.text for chunk in result.chunks(35, 20)][1] == "Wind blew hard. Snow came late."
    assert [chunk.text for chunk in result.chunks(7, 1, words)][1] == "hard. Snow came late."


@pytest.mark.parametrize(
    "second, expected",
    [
        ("[1 The company] grew. [1 It] hired.", "Holt Labs grew. It hired."),
        ("We met [1 the company's] staff.", "We met Holt Labs's staff."),
        ("[1 The sensor maker] grew.", "The sensor maker (Holt Labs) grew."),
        ("[1 The company] grew, said [1 Holt Labs].", "The company grew, said Holt Labs."),
    ],
)
def test_a_noun_gets_the_name_that_its_chunk_lacks(second, expected):
    result = result_of(f"[1 Holt Labs] opened a new plant in Leeds.\n\n{second}")
    assert result.chunks(45)[1].text.replace("Labs' ", "Labs's ") == expected


def test_a_doubtful_link_puts_in_no_name():
    result = result_of("[1 Holt Labs] opened a plant.\n\n[1 The company] grew.", [(-1, 1), (0, 0.05)])
    assert result.chunks(30)[1].text == "The company grew."


def test_a_chunk_that_its_name_makes_too_long_ends_sooner():
    result = result_of("[1 Alexandra Holt] opened the door.\n\n[1 She] sat. Rain fell. Wind blew.")
    assert [chunk.text for chunk in result.chunks(32)][1:] == ["Alexandra Holt sat. Rain fell.", "Wind blew."]


def test_the_speaker_of_a_quotation_is_among_the_entities():
    chunks = coref_nb.load().resolve(f'Nora Reed said, "{RAIN}"').chunks(36)
    assert len(chunks) > 1 and all("Nora Reed" in chunk.entities for chunk in chunks)


@pytest.mark.parametrize(
    "arguments, message", [((9, 9), "less than the chunk size"), ((9, -1), "at least 0"), ((9, 0, str.split), "number")]
)
def test_bad_sizes_are_refused(arguments, message):
    with pytest.raises(coref_nb.InputError, match=message):
        coref_nb.load().resolve(RAIN).chunks(*arguments)
