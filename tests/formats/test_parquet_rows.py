"""Parquet as Spark and pandas write it, and reads that fail."""

import datetime
import gzip
import io
import itertools
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyarrow import fs

import coref_nb
from coref_nb import run_bulk
from coref_nb.formats import Input, batches_of, expand
from coref_nb.formats.rows.cutting import row_batches
from coref_nb.formats.rows.parsing import parse_rows
from coref_nb.jobs.bulk import inputs
from coref_nb.jobs.predict_files import FilePrediction

TEXT = "Omar sold his boat."


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()


@pytest.fixture(params=["bulk", "predict"])
def resolved(request):
    def run():
        if request.param == "bulk":
            run_bulk("in", "out", threads=1)
        else:
            FilePrediction(coref_nb.load(), "out", "parquet").run(expand("in"))
        return pq.read_table("out")

    return run


def test_hive_folders_are_columns(resolved):
    columns = {"year": [2023, 2024, 2024, None], "shop": ["007", "12", "a/b c", "x"], "text": [TEXT] * 4}
    pq.write_to_dataset(pa.table(columns), "in", partition_cols=["year", "shop"])
    assert resolved().select(columns).to_pydict() == columns


def test_hive_folders_of_other_formats(resolved):
    for lang in ("de", "en"):
        Path(f"in/lang={lang}/n=1").mkdir(parents=True)
        Path(f"in/lang={lang}/n=1/part-0.json").write_text(json.dumps({"text": TEXT}))
    assert resolved().select(["lang", "n"]).to_pydict() == {"lang": ["de", "en"], "n": [1, 1]}


def test_categoricals_that_differ_between_files(resolved):
    labels = [f"label {number}" for number in range(300)]
    for first in range(0, 300, 100):
        frame = pd.DataFrame({"text": "Hi", "label": pd.Categorical(labels[first : first + 100])})
        frame.to_parquet(f"in/{first}.parquet")
    assert resolved().to_pandas()["label"].tolist() == labels


@pytest.mark.parametrize("store_schema", [False, True])
def test_int96_timestamps_far_from_today(resolved, store_schema):
    times = [datetime.datetime(9999, 12, 31), datetime.datetime(1, 1, 1), datetime.datetime(2020, 1, 2, 3, 4, 5, 6)]
    table = pa.table({"text": [TEXT] * 3, "until": times})
    pq.write_table(table, "in/a.parquet", use_deprecated_int96_timestamps=True, store_schema=store_schema)
    assert resolved()["until"].to_pylist() == times


@pytest.mark.parametrize("kind", [pa.string(), pa.string_view()])
def test_string_views_beside_a_long_text_and_a_null(kind):
    notes = pa.array([f"a note longer than twelve bytes {n}" for n in range(200)], pa.string_view())
    table = pa.table({"text": pa.array(["x" * 9000, None, *[TEXT] * 198], kind), "note": notes})
    pq.write_table(table, file := io.BytesIO())
    batches = list(row_batches(Input(io.BytesIO(file.getvalue()), "a.parquet"), None, 2000))
    rows = parse_rows(batches)
    assert list(rows.records()) == [row for row in table.to_pylist() if row["text"]] and len(rows.failures) == 1


class Failing(io.BytesIO):
    """Its read of a given number fails, or finds the file cut short."""

    def __init__(self, content, reads, shrinks):
        super().__init__(content)
        self.reads, self.shrinks = reads, shrinks

    def read(self, size=-1):
        self.reads -= 1
        if self.reads < 0 and self.shrinks:
            self.truncate(self.tell() + 1)
        elif self.reads < 0:
            raise OSError("the connection timed out")
        return super().read(size)


@pytest.mark.parametrize("shrinks", [False, True])
@pytest.mark.parametrize("name", ["rows.parquet", "corpus.parquet", "rows.jsonl.gz"])
def test_a_failed_read_is_never_taken_for_damage(name, shrinks):
    pq.write_table(pa.table({"text": [TEXT] * 30}), "rows.parquet", row_group_size=10)
    coref_nb.write(coref_nb.from_sentences([[["Hi"]]] * 30), "corpus.parquet")
    Path("rows.jsonl.gz").write_bytes(gzip.compress(b'{"text": "Hi"}\n' * 30))
    for reads in itertools.count():
        try:
            source = Input(Failing(Path(name).read_bytes(), reads, shrinks), name)
            batches = list(batches_of(source) if source.format.is_corpus else row_batches(source, None))
        except OSError as error:
            assert ("shrank" if shrinks else "timed out") in str(error)
        else:
            break
    assert reads > 0 and sum(map(len, batches)) == 30


def test_one_path_in_two_stores_is_two_files(monkeypatch, tmp_path):
    class Stores:
        @staticmethod
        def from_uri(uri):
            return fs.SubTreeFileSystem(str(tmp_path / uri[-3:]), fs.LocalFileSystem()), "bucket"

    for store in ("one", "two"):
        Path(store, "bucket").mkdir(parents=True)
        Path(store, "bucket/a.txt").write_text(store)
    monkeypatch.setattr(inputs.fs, "FileSystem", Stores)
    files = inputs.list_inputs([f"s3://key:secret@bucket?endpoint_override={store}" for store in ("one", "two") * 2])
    assert [file.name for file in files] == ["s3://bucket/a.txt", "s3://two/bucket/a.txt"]
    with files[1].open() as stream:
        assert stream.read() == b"two"


def test_more_columns_do_not_mean_more_batches():
    def batches(width):
        numbers = {f"x{n}": np.arange(300) / 7 for n in range(width)}
        pq.write_table(pa.table({"text": [TEXT] * 300, **numbers}), file := io.BytesIO())
        file.seek(0)
        return [len(batch) for batch in row_batches(Input(file, "rows.parquet"), None)]

    narrow, wide = batches(200), batches(2000)
    assert sum(narrow) == sum(wide) == 300 and len(wide) <= len(narrow)
