"""`predict`: every kind of input and output. Most cases call what the command calls, to spare a process each."""

import csv
import datetime
import gzip
import json
import os
import pty
import subprocess
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import coref_nb
from command_line import COMMAND, run
from coref_nb import InputError
from coref_nb.jobs.added import Added
from coref_nb.jobs.predict_files import FilePrediction
from coref_nb.resolver.located import LocatedCorpus

SAMPLE = Path(coref_nb.__file__).parent / "data" / "sample.conllu"
TEXT, RESOLVED, CLUSTERS = "Omar sold his boat.", "Omar sold Omar's boat.", [[[0, 4], [10, 13]]]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def predict(name, content, out, resolve=False, **options):
    if content is not None:
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    FilePrediction(coref_nb.load(), out, added=Added(resolve), **options).run([str(name)])
    return Path(out)


def json_rows(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def test_text_on_the_command_line():
    assert run("predict", "--text", TEXT, "--resolve").stdout == f"{RESOLVED}\n"
    assert run("predict", "--text", TEXT, "--text", "").stdout == "[Omar]1 sold [his]1 boat.\n\n"
    row = json.loads(run("predict", "--text", TEXT, "--to", "jsonl", "--singletons").stdout)
    assert row == {"text": TEXT, "clusters": [*CLUSTERS, [[10, 18]]]}


def test_standard_input_keeps_its_format():
    done = run("predict", "-", "--threshold", "1", input=json.dumps({"text": TEXT}))
    assert (json.loads(done.stdout), done.stderr) == ({"text": TEXT, "clusters": []}, "")


def test_colour_on_a_terminal():
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""}
    subprocess.run([*COMMAND, "predict", "--text", TEXT], stdout=theirs, env=environment, check=True)
    assert os.read(ours, 1000).startswith(b"\x1b[36m[Omar]1\x1b[0m sold")
    os.close(ours), os.close(theirs)


def test_an_input_is_never_overwritten():
    Path("a.txt").write_text(TEXT)
    assert "would overwrite an input" in run("predict", "a.txt", "--out", "a.txt", status=2).stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_text_file_changes_only_where_it_is_resolved(encoding):
    out = predict("a.txt", f"🙂\r\n\r\n{TEXT}".encode(encoding), "b.txt", resolve=True)
    assert out.read_bytes().decode() == f"🙂\r\n\r\n{RESOLVED}"


def test_json_rows_keep_their_fields():
    rows = [{"id": 7, "body": TEXT, "tags": {"a": [1]}, "clusters": "old"}, {"body": "\ud83d", "more": None}]
    content = gzip.compress("\r\n\r\n".join(map(json.dumps, rows)).encode())
    assert json_rows(predict("a.jsonl.gz", content, "b.jsonl", text_column="body", resolve=True)) == [
        rows[0] | {"input_clusters": "old", "clusters": CLUSTERS, "resolved_text": RESOLVED},
        rows[1] | {"clusters": [], "resolved_text": "\ud83d"},
    ]


@pytest.mark.parametrize(
    "content",
    [
        f'id,text\n007,"{TEXT}"\n',
        f"\ufeffid;text\r\n007;{TEXT}\r\n;\r\n",
        f"Boats of the year\n\nid\ttext\n007\t{TEXT}",
        f'id, text\n007, "{TEXT}"\n',
    ],
)
def test_csv_as_people_save_it(content):
    assert json_rows(predict("a.csv", content, "b.jsonl")) == [{"id": "007", "text": TEXT, "clusters": CLUSTERS}]


def test_csv_to_csv_keeps_quotes_and_line_breaks():
    text = f'{TEXT}\r\n"Yes, sold."'
    out = predict("a.csv", 'Text,n\n"' + text.replace('"', '""') + '",1\n', "b.csv")
    with out.open(newline="") as file:
        [row] = csv.DictReader(file)
    assert (row["Text"], row["n"], json.loads(row["clusters"])) == (text, "1", CLUSTERS)


def test_tab_separated_text_may_begin_with_a_quotation():
    [row] = json_rows(predict("a.tsv", 'id\ttext\n1\t"Go," Omar said.\n', "b.jsonl"))
    assert row["text"] == '"Go," Omar said.'


def test_parquet_rows_keep_their_types():
    table = pa.table({"day": [datetime.date(2020, 1, 2)], "text": pa.array([TEXT]).dictionary_encode()})
    table = table.append_column("at", pa.array([1], pa.timestamp("ns")))
    pq.write_table(table, "a.parquet")
    written = pq.read_table(predict("a.parquet", None, "b.parquet"))
    assert written.drop_columns("clusters") == table and written["clusters"].to_pylist() == [CLUSTERS]
    [row] = json_rows(predict("a.parquet", None, "b.jsonl"))
    assert (row["day"], row["at"]) == ("2020-01-02", "1970-01-01 00:00:00.000000001")


@pytest.mark.parametrize("name, content", [("a.jsonl", ""), ("a.csv", "id,text\n")])
def test_no_rows(name, content):
    assert predict(name, content, "b.jsonl").read_bytes() == b""
    assert pq.read_table(predict(name, content, "b.parquet"))["clusters"].to_pylist() == []


@pytest.mark.parametrize("out", ["b.jsonl", "b.csv", "b.parquet", "b.conllu"])
def test_threads_do_not_change_the_bytes(out):
    texts = LocatedCorpus.spelled_out(coref_nb.read_sample()).texts * 20
    content = "".join(json.dumps({"id": n, "text": text}) + "\n" for n, text in enumerate(texts))
    assert predict("a.jsonl", content, out).read_bytes() == predict("a.jsonl", None, out, threads=3).read_bytes()


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.jsonl", '{"text": "a"}\n\n{"text": \n', r"a.jsonl:3: invalid JSON"),
        ("a.jsonl", '{"body": "a"}\n', r"a.jsonl:1: there is no column 'text'.*--text-column \(found: body\)"),
        ("a.jsonl", '{"text": null}\n', r"a.jsonl:1: 'text' is null"),
        ("a.jsonl", b'{"text": "a"}\n{"text": "\xe9"}\n', r"a.jsonl:2: invalid byte 0xE9"),
        ("a.json", '["a"]', r"a.json:1: this is a JSON list"),
        ("a.csv", "id,body\n1,a\n", r"a.csv:1: there is no column 'text'"),
        ("a.csv", 'id,text\n1,"a\nb"\n2,c,d\n', r"a.csv:4: expected 2 fields but found 3"),
        ("a.csv", 'id,text\n1,"a\n2,b\n', r"a.csv:2: malformed CSV"),
        ("a.csv", b"id,text\n1,caf\xe9\n", r"a.csv:2: invalid byte 0xE9"),
        ("a.txt", b"one\ncaf\xe9\n", r"a.txt:2: invalid byte 0xE9"),
        ("a.conll", "Just some words.", r"a.conll: this is not the conll that its name says"),
        ("a.parquet", b"PAR1\0\0\0", r"a.parquet: the Parquet file is truncated"),
    ],
)
def test_bad_input_is_named_and_leaves_no_output(name, content, message):
    with pytest.raises(InputError, match=message):
        predict(name, content, "b.jsonl")
    assert os.listdir() == [name]


@pytest.mark.parametrize("texts, message", [([1], "holds int64, not strings"), (["a", None], "row 2: 'text' is null")])
def test_bad_parquet_text(texts, message):
    pq.write_table(pa.table({"text": texts}), "a.parquet")
    with pytest.raises(InputError, match=message):
        predict("a.parquet", None, "b.parquet")


@pytest.mark.parametrize("extension", ["conllu", "conll", "jsonlines", "parquet"])
@pytest.mark.filterwarnings("ignore::coref_nb.InputWarning")
def test_a_corpus_in_every_format(extension):
    coref_nb.convert(SAMPLE, f"a.{extension}")
    expected = coref_nb.load().predict_corpus(coref_nb.read(f"a.{extension}"))
    written = coref_nb.read(predict(f"a.{extension}", None, "predicted"), predicted=True)
    assert coref_nb.score(expected, written).conll == 100


def test_span_ends_are_inclusive_tokens_in_jsonlines():
    content = json.dumps({"doc_key": "d", "sentences": [["Omar", "sold", "his", "boat", "."]]})
    assert json_rows(predict("a.jsonlines", content, "b.jsonlines"))[0]["predicted_clusters"] == [[[0, 0], [2, 2]]]


def test_a_corpus_as_resolved_text():
    content = json.dumps({"sentences": [["Omar", "sold", "his", "boat"]]})
    assert predict("a.jsonlines", content, "b.txt", resolve=True).read_text() == "Omar sold Omar's boat"
    with pytest.raises(InputError, match="add --to text"):
        predict(SAMPLE, None, "b.conllu", resolve=True)


def test_text_as_a_corpus_and_as_a_page():
    content = json.dumps({"id": "boats", "text": TEXT})
    corpus = coref_nb.read(predict("a.jsonl", content, "b.conllu"))
    assert (corpus.names, corpus.mentions.start.tolist()) == (("boats",), [0, 2])
    page = predict("a.jsonl", content, "b.html").read_text()
    assert page.lower().startswith("<!doctype html") and "boats" in page and "Omar" in page


def test_text_and_corpora_do_not_mix():
    with pytest.raises(InputError, match="separate runs"):
        FilePrediction(coref_nb.load(), "b.jsonl").run([str(SAMPLE)], [TEXT])


def test_gap_answers_are_what_score_reads():
    content = "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
    content += "g-1\tDr. Mary Hale thanked John. She smiled.\tShe\t28\tMary Hale\t4\tTRUE\tJohn\t22\tFALSE\t-\n"
    content += "g-2\tMary left. Omar sold his boat.\this\t21\tMary\t0\tTRUE\tOmar\t11\tFALSE\t-\n"
    assert predict("gap.tsv", content, "answers.tsv").read_text() == "g-1\tTRUE\tFALSE\ng-2\tFALSE\tTRUE\n"
    assert json.loads(run("score", "gap.tsv", "answers.tsv", "--json").stdout)["overall"]["f1"] == 50
