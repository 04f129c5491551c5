import gzip
import json
from collections import defaultdict
from dataclasses import replace

import pytest
import udapi

from command_line import run
from coref_nb import InputError, convert, read, write
from coref_nb.corpus.building import from_sentences
from coref_nb.corpus.selection import concatenate
from format_examples import CONLL, CONLLU, GAP, JSONLINES, content, entities, saved, with_mentions, written

pytestmark = pytest.mark.filterwarnings("ignore::coref_nb.InputWarning")


def text_of(corpus, path):
    write(corpus, path)
    return path.read_text(encoding="utf-8")


def test_a_prediction_changes_only_the_last_column_of_conll(tmp_path):
    corpus = with_mentions(read(saved(tmp_path, CONLL)), [(0, 7, 0), (0, 1, 1), (6, 7, 0), (10, 11, 2)], predicted=True)
    new, old = ([line.rpartition(" ") for line in t.split("\n")] for t in (text_of(corpus, tmp_path / "o"), CONLL))
    assert [line[0] for line in new] == [line[0] for line in old]
    assert [line[2] for line in new if line[0].startswith("nw")] == "(0|(1) - - - - - (0)|0) - - - (0)".split()


def test_a_prediction_changes_only_the_entities_of_conllu(tmp_path):
    source = CONLLU.replace("eid-etype-head-other", "eid-etype-head-note")
    corpus = with_mentions(read(saved(tmp_path, source)), [(0, 2, 0), (10, 12, 0), (13, 14, 1)], predicted=True)
    text = text_of(corpus, tmp_path / "out")
    new, old = ([line.rsplit("\t", 1) for line in lines.split("\n")] for lines in (text, CONLLU))
    assert [line[0] for line in new] == [line[0] for line in old]
    assert [line[1] for line in new if line[1:] not in ([], ["_"], ["SpaceAfter=No"])] == [
        *("NER=B-PERSON|Entity=(d1.e1--2", "Entity=d1.e1)", "Note=x"),
        *("Entity=(d1.e1--3", "Entity=d1.e1)", "Entity=(d2.e1--1)"),  # A head's number counts empty nodes.
    ]


def test_a_prediction_keeps_the_other_fields_of_jsonlines(tmp_path):
    corpus = with_mentions(read(saved(tmp_path, JSONLINES)), [(1, 3, 0)], predicted=True)
    new, old = (json.loads(text.splitlines()[0]) for text in (text_of(corpus, tmp_path / "out"), JSONLINES))
    assert new == old | {"clusters": [[[1, 2]]], "predicted_clusters": [[[1, 2]]]}


def test_entity_ids_are_made_unique_in_a_file(tmp_path):
    once = read(saved(tmp_path, CONLLU))
    text = text_of(concatenate([once, once]), tmp_path / "out.conllu")
    assert text.startswith(CONLLU)
    assert "Bridge=d3.e2<d3.e3|Entity=(d3.e3[1/2]-object-2|Note=x" in text
    assert text.replace("d3.", "").replace("d4.", "") == CONLLU * 2


@pytest.mark.parametrize("text", ["0 a (1)\n1 b -", "1\ta" + "\t_" * 7 + "\tEntity=(e1)"])
def test_documents_without_headers_stay_apart(tmp_path, text):
    corpus = read([saved(tmp_path, text, "a"), saved(tmp_path, text, "b")])
    back, _ = written(corpus, tmp_path / "out")
    assert len(back) == 2 and entities(back) == entities(corpus)


@pytest.mark.parametrize(("format", "kept"), [("conll", 1), ("conllu", 2), ("jsonlines", 3)])
def test_repeated_and_crossing_spans(tmp_path, format, kept):
    spans = [(0, 3, 0), (0, 3, 1), (1, 4, 0), (2, 5, 0)]  # The last begins on the word where the first ends.
    back, said = written(with_mentions(from_sentences([[list("abcde")]]), spans), tmp_path / "out", format)
    assert len(back.mentions) == kept
    assert "repeat the span of another: 1" in said
    assert (f"brackets cannot show: {3 - kept}" in said) == (kept < 3)


@pytest.mark.parametrize("format", ["conll", "jsonlines"])
def test_a_format_says_what_it_cannot_hold(tmp_path, format):
    back, said = written(read(saved(tmp_path, CONLLU)), tmp_path / "out", format)
    assert entities(back) == [[(0,)], [(0, 1, 2)], [(8, 9, 10, 11, 12)], [(13,)]]
    for loss in ("dependencies", "mention heads", "multiword tokens", "no empty nodes: 1", "no gaps: 1"):
        assert loss in said


@pytest.mark.parametrize("format", ["conll", "conllu"])
def test_separators_in_words_cannot_break_a_file(tmp_path, format):
    corpus = from_sentences([[["a\tb", "c\r\n", "", " ", "\ud800"]]], names=["x\ny"])
    back, said = written(corpus, tmp_path / "out", format)
    assert (back.names, content(back)["word"]) == (("x_y",), ["a_b", "c__", "_", "_", "\ufffd"])
    assert "empty word: 5" in said


def test_the_format_follows_the_argument_then_the_extension_then_the_source(tmp_path):
    corpus = read(saved(tmp_path, CONLL))
    for name, format, due in (("a.conll", "conllu", "conllu"), ("a.jsonl.gz", None, "jsonlines"), ("a", None, "conll")):
        assert written(corpus, tmp_path / name, format)[0].sources[0].format == due
    with pytest.raises(InputError, match="cannot tell which format"):
        write(from_sentences([]), tmp_path / "b")
    with pytest.raises(InputError, match="choose conll, conllu"):
        write(corpus, tmp_path / "b", "xml")


def as_udapi_reads(path):
    def place(node):
        return node.root.bundle.number - 1, str(node.ord)

    found = udapi.Document(str(path)).coref_entities
    return sorted(sorted((sorted(map(place, m.words)), place(m.head)) for m in entity.mentions) for entity in found)


def as_we_read(path):
    corpus, found = read(path), defaultdict(list)
    mentions, empty, bounds = corpus.mentions, corpus.empty_nodes, corpus.sentence_tokens

    def place(node):
        if node < 0:
            return empty.sentence[-2 - node], f"{empty.after[-2 - node]}.{empty.rank[-2 - node]}"
        sentence = bounds.searchsorted(node, "right") - 1
        return sentence, str(node - bounds[sentence] + 1)

    for (nodes, head), entity in zip(content(corpus)["heads"].items(), mentions.entity, strict=True):
        found[entity].append((sorted(map(place, nodes)), place(head)))
    return sorted(map(sorted, found.values()))


def test_udapi_finds_the_same_entities(tmp_path):
    gold = read(saved(tmp_path, CONLLU))
    convert(saved(tmp_path, CONLL), tmp_path / "converted.conllu")
    write(with_mentions(gold, [(0, 3, 0), (0, 1, 0), (2, 5, 0), (2, 3, 1), (10, 12, 1)], True), tmp_path / "new.conllu")
    write(concatenate([gold, gold]), tmp_path / "twice.conllu")
    write(replace(gold, sources=None), tmp_path / "composed.conllu")
    for name, count in (("converted", 3), ("new", 2), ("twice", 8), ("composed", 4)):
        path = tmp_path / f"{name}.conllu"
        assert as_udapi_reads(path) == as_we_read(path) and len(as_we_read(path)) == count


@pytest.mark.parametrize("name", ["gum/dev.conllu.gz", "ontogum/dev.conllu.gz", "ontogum/dev.conll.gz"])
def test_udapi_agrees_on_published_corpora(tmp_path, shared_data, name):
    convert(shared_data / name, tmp_path / "out.conllu", heads=True)
    assert as_udapi_reads(tmp_path / "out.conllu") == as_we_read(tmp_path / "out.conllu")


def test_added_heads_leave_the_rest_of_a_bracket(tmp_path):
    headless = CONLLU.replace("-head-other", "")
    for head in "123":
        headless = headless.replace(f"object-{head}", "object").replace(f"person-{head}", "person")
    convert(saved(tmp_path, headless), tmp_path / "same.conllu")
    assert (tmp_path / "same.conllu").read_text() == headless
    convert(saved(tmp_path, headless), tmp_path / "out.conllu", heads=True)
    assert (tmp_path / "out.conllu").read_text() == CONLLU.replace("-other", "")


def test_gap_becomes_a_corpus(tmp_path):
    convert(saved(tmp_path, GAP), tmp_path / "gap.conllu")
    corpus = read(tmp_path / "gap.conllu")
    found = [[corpus.text(nodes[0], nodes[-1] + 1) for nodes in entity] for entity in entities(corpus)]
    assert (corpus.names, found) == (("x-1", "x-2"), [["Zoë Roy", "she"], ["Ida"], ["Tom"], ["Raj", "him"]])


def test_convert_pipes_warns_and_compresses(tmp_path):
    piped = run("convert", "-", "-", "--to", "jsonlines", input=CONLL)
    assert [json.loads(line)["doc_key"] for line in piped.stdout.splitlines()] == ["nw/demo/01_0", "nw/demo/01_1"]
    assert "semantic roles" in piped.stderr
    run("convert", saved(tmp_path, CONLL, "a"), saved(tmp_path, CONLL, "b"), tmp_path / "both.gz", "--threads", 2)
    assert gzip.decompress((tmp_path / "both.gz").read_bytes()).decode() == CONLL * 2


def test_convert_harms_no_file_when_it_fails(tmp_path):
    source, earlier = saved(tmp_path, CONLL + "oops ((\n"), saved(tmp_path, "earlier", "out.parquet")
    assert "overwrite an input" in run("convert", source, source, status=2).stderr
    assert "input:19:" in run("convert", source, earlier, status=2).stderr
    assert earlier.read_text() == "earlier" and len(list(tmp_path.iterdir())) == 2
