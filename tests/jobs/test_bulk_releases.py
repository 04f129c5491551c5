"""Folders that another release began or finished."""

import json
import os
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import coref_nb
from bulk_support import SAMPLE, errors_in, files_in, records, rows_in, write_json_lines
from command_line import FIXTURES
from coref_nb import InputError, run_bulk
from coref_nb.errors import InputWarning
from coref_nb.formats.rows import cutting
from coref_nb.jobs.bulk import manifest, survey
from coref_nb.jobs.resolved import ResolvedRows


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def upgrade(monkeypatch):
    return lambda: monkeypatch.setattr(manifest, "version", lambda _: "99.0")


@pytest.fixture
def version_1(upgrade):
    """The stored folder beside its input, which is made again from the folder's own rows."""
    shutil.copytree(FIXTURES / "bulk-v1", "out")
    rows = [{"id": row["id"], "text": row["text"]} for row in rows_in("out")]
    write_json_lines("sample.jsonl", [{"id": "bad"}, *rows])
    _, modified = json.loads(Path("out/_run.json").read_text())["inputs"]["sample.jsonl"]
    os.utime("sample.jsonl", ns=(modified, modified))
    upgrade()


def untouched(folder):
    return files_in(folder), {path.name: path.stat().st_mtime_ns for path in Path(folder).iterdir()}


def stop_after(shards):
    for path in [Path("out/_SUCCESS"), *sorted(Path("out").glob("part-*"))[shards:]]:
        path.unlink()


def test_a_finished_folder_of_version_1_is_reported_and_left_intact(version_1):
    before = untouched("out")
    with pytest.warns(InputWarning, match="finished by release 0.1.0"):
        summary = run_bulk("sample.jsonl", "out", resolve=True)
    assert vars(summary) == {"documents": 3, "tokens": 522, "failures": 1, "shards": 2, "reused_shards": 2}
    assert untouched("out") == before and errors_in("out")[0]["id"] == "bad"
    row = rows_in("out")[1]
    assert [row["text"][start:end] for start, end in row["clusters"][0][:2]] == ["Nadia", "she"]
    with pytest.raises(InputError, match="another resolve setting"):
        run_bulk("sample.jsonl", "out")


def test_an_unfinished_folder_of_another_bundled_model_is_refused_and_left_intact(version_1, monkeypatch):
    monkeypatch.setattr(coref_nb.Model, "fingerprint", property(lambda _: "retrained"))
    stop_after(1)
    before = untouched("out")
    with pytest.raises(InputError, match="release 0.1.0 began it, with another model.*finish it with coref-nb 0.1.0"):
        run_bulk("sample.jsonl", "out", resolve=True)
    assert untouched("out") == before


@pytest.mark.parametrize("shards", [0, 1, 3])
@pytest.mark.parametrize("source", ["a.jsonl", SAMPLE])
def test_a_later_release_resumes_where_it_gives_the_same_results(upgrade, source, shards):
    write_json_lines("a.jsonl", [{"id": "bad"}, *(row | {"score": float("nan")} for row in records(12))])
    run_bulk(source, "out", shard_bytes=1500)
    expected = files_in("out")
    stop_after(shards)
    upgrade()
    assert run_bulk(source, "out", shard_bytes=1500).reused_shards == shards
    assert files_in("out") | {"_run.json": b""} == expected | {"_run.json": b""}


@pytest.mark.parametrize("change", ["cutting", "results"])
def test_a_later_release_that_reads_or_resolves_otherwise_is_refused(upgrade, monkeypatch, change):
    write_json_lines("a.jsonl", records(12))
    run_bulk("a.jsonl", "out", shard_bytes=1500)
    stop_after(2)
    before, resolved = untouched("out"), ResolvedRows.of
    upgrade()
    if change == "cutting":
        monkeypatch.setattr(cutting, "ROW_BYTES", 1000)
    else:
        monkeypatch.setattr(
            ResolvedRows, "of", lambda rows, its, *more: resolved(rows, its.with_options(threshold=1), *more)
        )
    with pytest.raises(InputError, match="results that this release does not repeat"):
        run_bulk("a.jsonl", "out")
    assert untouched("out") == before


def test_a_corpus_goes_on_in_the_columns_of_version_1(upgrade, monkeypatch):
    schema = pq.read_schema(FIXTURES / "corpus_v1.parquet")
    with monkeypatch.context() as earlier:
        earlier.setattr(survey, "SCHEMA", schema)
        run_bulk(SAMPLE, "out", shard_bytes=5000)
    stop_after(1)
    upgrade()
    assert run_bulk(SAMPLE, "out").failures == 0
    assert all(pq.read_schema(path) == schema for path in Path("out").glob("part-*"))
    assert coref_nb.score(coref_nb.load().predict_corpus(coref_nb.read_sample()), coref_nb.read("out")).conll == 100
