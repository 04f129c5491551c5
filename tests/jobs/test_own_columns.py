"""An input's columns are kept, whatever their names."""

import csv
import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import coref_nb
from bulk_support import rows_in, write_json_lines
from coref_nb.jobs.added import Added
from coref_nb.jobs.predict_files import FilePrediction

TEXT, CLUSTERS = "Omar sold his boat.", [[[0, 4], [10, 13]]]
NAMES = ("clusters", "resolved_text", "entities", "mentions", "source_file", "source_row", "other_fields")
ROW = {"text": TEXT} | {name: f"my {name}" for name in NAMES}


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_json_lines("in.jsonl", [ROW])
    pq.write_table(pa.Table.from_pylist([ROW]), "in.parquet")
    Path("in.csv").write_text(f"{','.join(ROW)}\n{','.join(ROW.values())}\n")


def predicted(source, out, added, **options):
    FilePrediction(coref_nb.load(), out, added=added, **options).run([source])
    if out.endswith("parquet"):
        return rows_in(out)[0]
    lines = Path(out).read_text().splitlines()
    return next(csv.DictReader(lines)) if out.endswith("csv") else json.loads(lines[0])


def kept(*ours):
    return {f"input_{name}" if name in ours else name: value for name, value in ROW.items()}


@pytest.mark.parametrize("target", ["csv", "jsonl", "parquet"])
@pytest.mark.parametrize("source", ["csv", "jsonl", "parquet"])
def test_predict_renames_only_the_columns_that_it_adds(source, target):
    ours = ["clusters", "resolved_text", "entities", *["other_fields"] * (source == "jsonl" != target)]
    row = predicted(f"in.{source}", f"out.{target}", Added(True, ("entities",)))
    assert {name: value for name, value in row.items() if name not in ours} == kept(*ours)
    assert row["resolved_text"] == "Omar sold Omar's boat." and not ("other_fields" in ours and row["other_fields"])


@pytest.mark.parametrize("source", ["csv", "jsonl", "parquet"])
def test_bulk_keeps_them_too(source):
    ours = ["clusters", "source_file", "source_row", *["other_fields"] * (source == "jsonl")]
    coref_nb.run_bulk(f"in.{source}", "out")
    added = dict(zip(ours, [CLUSTERS, f"in.{source}", 0, None], strict=False))
    assert rows_in("out") == [kept(*ours) | added]


@pytest.mark.parametrize("target", ["jsonl", "parquet"])
def test_the_text_column_is_kept(target):
    turns = [["Ines", "I lost my key."], ["Raj", "You did."]]
    write_json_lines("talk.jsonl", [{"turns": turns}])
    row = predicted("talk.jsonl", f"out.{target}", Added(columns=("turns",)), text_column="turns")
    assert row["input_turns"] == turns and [turn["speaker"] for turn in row["turns"]] == ["Ines", "Raj"]


@pytest.mark.parametrize("target", ["csv", "jsonl", "parquet"])
def test_the_prefix_is_repeated_where_the_name_is_taken(target):
    write_json_lines("twice.jsonl", [{"text": TEXT, "clusters": "a", "input_clusters": "b"}])
    row = predicted("twice.jsonl", f"out.{target}", Added())
    assert (row["input_input_clusters"], row["input_clusters"]) == ("a", "b")


def test_a_column_that_first_appears_late_goes_to_other_fields():
    write_json_lines("late.jsonl", [*[{"text": TEXT}] * 30, {"text": TEXT, "clusters": 7, "pad": "x"}])
    Path("late.jsonl").write_text(Path("late.jsonl").read_text().replace("}", " " * 5000 + "}"))
    coref_nb.run_bulk("late.jsonl", "out")
    assert json.loads(rows_in("out")[-1]["other_fields"]) == {"input_clusters": 7, "pad": "x"}


def test_a_partition_column_is_kept():
    Path("parts/clusters=3").mkdir(parents=True)
    Path("parts/clusters=3/a.txt").write_text(TEXT)
    coref_nb.run_bulk("parts", "out")
    assert rows_in("out")[0]["input_clusters"] == 3


@pytest.mark.parametrize("kind", [pa.Table, pa.RecordBatch])
def test_an_arrow_batch_keeps_them(kind):
    assert coref_nb.resolve_batch(kind.from_pylist([ROW])).to_pylist() == [kept("clusters") | {"clusters": CLUSTERS}]
