"""CoNLL files as other programs write them."""

import json

import pytest

from command_line import run
from coref_nb import InputError, annotate, read, score
from coref_nb.corpus.building import from_sentences
from coref_nb.scoring.drop_in import run_scorer
from format_examples import entities, saved

pytestmark = pytest.mark.filterwarnings("ignore::coref_nb.InputWarning")

WORDS, TAGS = "Ida fed her old hens".split(), "NNP VBD PRP$ JJ NNS".split()
CELLS = ["(0)", "-", "(1|(0)", "-", "1)"]


def document(line="{n} {word} {cell}", cells=CELLS, name="d"):
    rows = enumerate(zip(WORDS, TAGS, cells, ["Bo", "Bo", "Mrs Roy", "Mrs van Roy", "Bo"], strict=True))
    lines = [line.format(n=n, m=n + 1, word=w, tag=t, cell=c, speaker=s) for n, (w, t, c, s) in rows]
    return "\n".join([f"#begin document ({name}); part 000", *lines, "", "#end document", ""])


@pytest.mark.parametrize(
    "columns",
    [
        "{m} {word} {word} X {tag} _ 2 dep _",
        "{m} {word} _ {tag}",
        "{n} {word} {tag}",
        "{word} {tag}",
        "{word} Bo -",
        "{word} {tag} - - -",
        "d {n} {word} {tag} *",
        "d 0 0 {n} {word}",
        "{n}",
    ],
)
def test_words_in_another_column_are_refused_but_scored(tmp_path, columns):
    path = saved(tmp_path, document() + document(columns + " {cell}", name="e"))
    with pytest.raises(InputError, match="input:10: column . .* the words; .* must be .*word"):
        read(path)
    assert score(path, path).conll == 100


@pytest.mark.parametrize("columns", ["d {word}", "{tag} {n} {word}", "d - - {word} {tag}", "d 0 s1.{n} {word} {tag}"])
def test_words_need_no_numbers(tmp_path, columns):
    assert read(saved(tmp_path, document(columns + " {cell}"))).text(0, 5) == " ".join(WORDS)


@pytest.mark.parametrize("line", ["{word}\t{cell}", "{n}\t{word}\t{cell}", "d\t0\t{n}\t{word}\t{tag}\t{cell}"])
@pytest.mark.parametrize(
    "cells",
    [
        ["(0)", "-", "(1|(0)", "1", "1)"],
        ["(0)", "-", "(1_(0)", "_", "1)"],
        ["(0)", "O", "(0),(1", "1|7", "7|1)"],
        ["(0)|(3+4)", "--", "(0);(1", "*", "1)"],
    ],
)
def test_what_the_reference_scorer_passes_over_in_a_cell(tmp_path, line, cells):
    assert entities(read(saved(tmp_path, document(line, cells)))) == [[(0,), (2,)], [(2, 3, 4)]]


def test_a_last_column_of_tags_is_still_refused(tmp_path):
    with pytest.raises(InputError, match="input:2: 'NNP' is not coreference"):
        read(saved(tmp_path, document(cells=TAGS)))


@pytest.mark.parametrize(
    "line",
    [
        "d 0 {n} {word} na na na na na {speaker} na na na {cell}",
        "d 0 {n} {word} {tag} * - - - {speaker} * {cell}",
        "{n} {word} {speaker} {cell}",
    ],
)
def test_lines_of_any_width_are_scored(tmp_path, line):
    key = saved(tmp_path, document() + document(name="e"), "key")
    response = saved(tmp_path, document() + document(line, name="e"))
    assert score(key, response).conll == score(response, key).conll == 100
    assert "(6 / 6) 100%" in "".join(run_scorer("bcub", key, response, "none"))


def test_a_fault_in_a_later_document_keeps_its_line(tmp_path):
    path = saved(tmp_path, document() + document(cells=[*CELLS[:4], "5)"]))
    with pytest.raises(InputError, match="input:14: unbalanced"):
        score(path, path)


@pytest.mark.parametrize(
    "name", ["(d); part 000", "(d); part 0", "d; part 000", "(d)", "#begin document (d); part 000"]
)
def test_a_header_as_a_name_pairs_with_its_document(tmp_path, name):
    record = {"doc_key": name, "sentences": [WORDS], "clusters": [[[0, 0], [2, 2]], [[2, 4]]]}
    conll, jsonlines = saved(tmp_path, document()), saved(tmp_path, json.dumps(record), "twin.jsonlines")
    assert score(conll, jsonlines).conll == score(jsonlines, conll).conll == 100


STORY = [sentence.split() for sentence in ("Mr. Roy owns a loom .", "He weaves rugs .", "Ida buys them .")]


def test_a_document_without_sentences_is_split_and_written_back_as_it_was(tmp_path):
    def predicted(sentences):
        blocks = ("".join(f"{n}\t{word}\t_\n" for n, word in enumerate(words)) + "\n" for words in sentences)
        path = saved(tmp_path, text := f"#begin document (d)\n{''.join(blocks)}#end document\n")
        run("predict", path, "--out", tmp_path / "out.conll")
        lines = (tmp_path / "out.conll").read_text().split("\n")
        assert [line.split("\t")[:2] for line in lines] == [line.split("\t")[:2] for line in text.split("\n")]
        return annotate(read(path)).sentence_tokens.tolist(), entities(read(tmp_path / "out.conll"))

    bounds, found = predicted([sum(STORY, [])])
    assert (bounds, found) == predicted(STORY) and bounds == [0, 6, 10, 14] and found


def test_jsonlines_are_split_too_but_not_sentences_given_in_python(tmp_path):
    sentences = [sum(STORY, [])]
    assert len(annotate(read(saved(tmp_path, json.dumps({"sentences": sentences})))).sentence_tokens) == 4
    assert len(annotate(from_sentences([sentences])).sentence_tokens) == 2
