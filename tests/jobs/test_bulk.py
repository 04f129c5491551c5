"""What `bulk` reads and writes."""

import gzip
import json
import os
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import coref_nb
from bulk_support import SAMPLE, errors_in, files_in, records, rows_in, write_json_lines
from command_line import run
from coref_nb import InputError, run_bulk
from coref_nb.jobs.resolved import ResolvedRows

TEXT, CLUSTERS = "Omar sold his boat.", [[[0, 4], [10, 13]]]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["a.jsonl", "a.parquet"])
def test_one_large_file_is_split_and_gives_the_librarys_results(name):
    rows = records(60)
    write_json_lines(name, rows) if name == "a.jsonl" else pq.write_table(pa.Table.from_pylist(rows), name)
    seen = []
    summary = run_bulk(name, "out", resolve=True, shard_bytes=8000, threads=3, progress=seen.append)
    assert (summary.documents, summary.failures) == (60, 0) and summary.shards >= 3
    assert seen[-1].documents == 60 and 0 < seen[-1].bytes_read <= seen[-1].total_bytes
    expected = [result.to_dict() for result in coref_nb.load().pipe(row["text"] for row in rows)]
    for number, (row, written, result) in enumerate(zip(rows, rows_in("out"), expected, strict=True)):
        results = {key: result[key] for key in ("clusters", "resolved_text")}
        assert written.items() >= (row | results | {"source_file": name, "source_row": number}).items()
    run_bulk(name, "alone", resolve=True, shard_bytes=8000, threads=1)
    assert files_in("alone") == files_in("out")


def test_inputs_of_every_kind_make_one_data_set():
    Path("in/more").mkdir(parents=True)
    Path("in/a.txt").write_text(TEXT)
    Path("in/b.csv").write_text(f"id,text,topic\nb,{TEXT},boats\n")
    Path("in/more/c.jsonl.gz").write_bytes(gzip.compress(json.dumps({"id": 3, "text": TEXT, "n": [1]}).encode()))
    pq.write_table(pa.table({"text": [TEXT], "id": ["d"]}), "in/more/d.parquet")
    Path("in/more/empty.jsonl").touch()
    Path("in/.hidden").write_bytes(b"\0")
    for _ in range(2):  # The second time, the output is among the files under `in`.
        assert run_bulk(["in", "in/*.txt"], "in/out", shard_bytes=1).shards == 4
    query = "SELECT id, topic, n, other_fields, clusters FROM 'in/out/*.parquet' ORDER BY source_file"
    assert duckdb.sql(query).fetchall() == [
        ("in/a.txt", None, None, None, CLUSTERS),
        ("b", "boats", None, None, CLUSTERS),
        (None, None, [1], '{"id": 3}', CLUSTERS),
        ("d", None, None, None, CLUSTERS),
    ]
    assert len(rows_in("in/out")) == 4


@pytest.mark.parametrize("ending, found", [("", 3), ("/a.txt", 1), ("/*.txt", 1), ("/**/*.txt", 2), ("/d*", 2)])
def test_uris_go_through_arrows_file_systems(tmp_path, ending, found):
    Path("in/deep").mkdir(parents=True)
    Path("in/a.txt").write_text(TEXT)
    Path("in/deep/b.txt").write_text(TEXT)
    Path("in/_SUCCESS").touch()
    pq.write_table(pa.table({"text": [TEXT]}), "in/deep/c.parquet")
    run_bulk(f"file://{tmp_path}/in{ending}", f"file://{tmp_path}/out")
    assert [row["clusters"] for row in rows_in("out")] == [CLUSTERS] * found


def test_bad_documents_go_to_the_error_table():
    good = json.dumps({"id": "good", "text": TEXT}).encode()
    Path("a.jsonl").write_bytes(b"\n".join([b"{", good, b'{"id": "x", "text": null}', b"", b'{"text": "\xff"}', good]))
    Path("b.jsonl.gz").write_bytes(gzip.compress(good)[:-9])
    Path("c.csv").write_text(f'id,text\n1,"a"b\n2,{TEXT}\n')
    pq.write_table(pa.table({"id": ["p", "q"], "text": [None, TEXT]}), "d.parquet")
    done = run("bulk", "a.jsonl", "b.jsonl.gz", "c.csv", "d.parquet", "--out", "out", status=3)
    assert "documents: 4  failed: 6" in done.stdout and "out/_errors.jsonl" in done.stderr
    assert [(row["id"], row["source_row"]) for row in rows_in("out")] == [("good", 1), ("good", 4), ("2", 1), ("q", 1)]
    assert sorted((e["file"], e["row"], e["line"], e["id"], e["cause"][:12]) for e in errors_in("out")) == [
        ("a.jsonl", 0, 1, None, "invalid JSON"),
        ("a.jsonl", 2, 3, "x", "'text' is nu"),
        ("a.jsonl", 3, 5, None, "invalid byte"),
        ("b.jsonl.gz", 0, 1, None, "the gzip dat"),
        ("c.csv", 0, 2, None, "malformed CS"),
        ("d.parquet", 0, None, "p", "'text' is nu"),
    ]
    assert duckdb.sql("SELECT count(*) FROM 'out/_errors.jsonl'").fetchall() == [(6,)]
    assert duckdb.sql("SELECT count(*) FROM 'out/**/*.parquet'").fetchall() == [(4,)]


def test_a_document_that_breaks_the_resolver_spoils_only_itself(monkeypatch):
    resolved = ResolvedRows.of
    monkeypatch.setattr(ResolvedRows, "of", lambda rows, *more: 1 / ("!" not in rows.texts) and resolved(rows, *more))
    write_json_lines("a.jsonl", [{"id": n, "text": "!" if n == 5 else TEXT} for n in range(9)])
    assert run_bulk("a.jsonl", "out").failures == 1
    assert [row["id"] for row in rows_in("out")] == [0, 1, 2, 3, 4, 6, 7, 8]
    assert [(error["id"], error["line"], error["cause"][:12]) for error in errors_in("out")] == [
        ("5", 6, "ZeroDivision")
    ]


def test_corpora_become_a_parquet_corpus():
    broken = "# newdoc id = broken\n1\tHi\t_\t_\t_\t_\t0\troot\t_\tEntity=(e1--1\n\n"
    Path("a.conllu").write_text(SAMPLE.read_text() + broken)
    assert run_bulk("a.conllu", "out", shard_bytes=5000).shards > 1
    assert coref_nb.score(coref_nb.load().predict_corpus(coref_nb.read_sample()), coref_nb.read("out")).conll == 100
    assert [(error["id"], error["row"]) for error in errors_in("out")] == [("broken", 20)]


def test_names_in_the_output_path_need_not_be_utf_8():
    try:
        (parent := Path(os.fsdecode(b"caf\xe9"))).mkdir()
    except (OSError, UnicodeError):
        pytest.skip("this file system takes only Unicode names")
    write_json_lines("a.jsonl", records(1))
    assert [run_bulk("a.jsonl", parent / "out").reused_shards for _ in range(2)] == [0, 1]
    (parent / parent.name).touch()
    with pytest.raises(InputError, match="not from a bulk run"):
        run_bulk("a.jsonl", parent)


def test_an_empty_input_gives_an_empty_data_set():
    Path("a.jsonl").touch()
    run_bulk("a.jsonl", "out")
    assert pq.read_table("out")["clusters"].to_pylist() == []


@pytest.mark.parametrize(
    "inputs, output, options, message",
    [
        ("a.jsonl", "out", {"text_column": "body"}, "there is no column 'body'"),
        (["a.jsonl", SAMPLE], "out", {}, "separate runs"),
        (SAMPLE, "out", {"resolve": True}, "leave out --resolve"),
        ("-", "out", {}, "standard input"),
        ("missing.jsonl", "out", {}, "no such file"),
        ("file:///no/such/folder", "out", {}, "no files to read"),
        ("a.jsonl", "a.jsonl", {}, "no input outside"),
        (SAMPLE, "a.jsonl", {}, "this is a file"),
        (SAMPLE, ".", {}, "not from a bulk run"),
        ("a.jsonl", "-", {}, "not standard output"),
        ("a.jsonl", "nowhere://me:hush@a/b", {}, "^(?!.*hush)nowhere://a/b: cannot write here"),
        ("a.jsonl", "out", {"worker_io": True}, "give --scheduler"),
    ],
)
def test_a_hopeless_run_is_refused_and_leaves_the_folder_usable(inputs, output, options, message):
    write_json_lines("a.jsonl", records(1))
    with pytest.raises(InputError, match=message):
        run_bulk(inputs, output, **options)
    assert run_bulk("a.jsonl", "out").documents == 1


def test_a_clock_that_stands_still_divides_nothing_by_zero(monkeypatch):
    monkeypatch.setattr("time.monotonic", lambda: 1.0)
    run_bulk(write_json_lines("a.jsonl", records(1)), "out", progress=(seen := []).append)
    assert seen[0].tokens_per_second > 0


@pytest.mark.parametrize("kind", [pa.RecordBatch, pa.Table])
def test_arrow_batch_to_arrow_batch(kind):
    batch = kind.from_pydict({"body": [TEXT, None, ""], "clusters": [1, 2, 3]})
    options = {"text_column": "body", "resolve": True}
    resolved, empty = coref_nb.resolve_batches([batch, batch.slice(0, 0)], **options)
    assert type(resolved) is kind and empty.schema == resolved.schema
    assert resolved.to_pydict() == {
        "input_clusters": [1, 2, 3],
        "body": [TEXT, None, ""],
        "clusters": [CLUSTERS, None, []],
        "resolved_text": ["Omar sold Omar's boat.", None, ""],
    }
    with pytest.raises(InputError, match="no column 'text'"):
        coref_nb.resolve_batch(batch)
