"""`resolve_spark` in Spark's local mode, on loopback."""

import datetime
import decimal
import shutil
import sys

import pyarrow as pa
import pytest

import coref_nb
from coref_nb.jobs.added import FURTHER_COLUMNS

sql = pytest.importorskip("pyspark.sql")

SETTINGS = {
    "spark.master": "local[1]",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",  # for a quick start
}


@pytest.fixture
def spark(monkeypatch, tmp_path):
    if shutil.which("java") is None:
        pytest.skip("needs Java on the PATH")
    monkeypatch.chdir(tmp_path)
    for name, value in {
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
        "PYSPARK_PYTHON": sys.executable,
    }.items():
        monkeypatch.setenv(name, value)
    with sql.SparkSession.builder.config(map=SETTINGS).getOrCreate() as session:
        yield session


def test_every_column_passes_through(spark):
    others = {"seen": datetime.datetime(2020, 1, 2, 3), "price": decimal.Decimal("1.50"), "tags": {"a": [1]}}
    columns = "id long, clusters int, body string, seen timestamp, price decimal(5, 2), tags map<string, array<int>>"
    rows = [(1, 7, "Omar sold his boat.", *others.values()), (2, 7, None, None, None, None)]
    frame = spark.createDataFrame(rows, columns)
    resolver = coref_nb.load(min_confidence=0)
    options = {"text_column": "body", "resolve": True, "columns": FURTHER_COLUMNS[:-1], "chunk_size": 100}
    resolved = coref_nb.resolve_spark(frame, resolver, **options)
    first, second = (row.asDict(recursive=True) for row in resolved.collect())
    (expected,) = coref_nb.resolve_batch(pa.table({"body": [rows[0][2]]}), resolver, **options).to_pylist()
    assert (
        first == {"id": 1, "input_clusters": 7} | others | expected
        and first["resolved_text"] == "Omar sold Omar's boat."
    )
    assert second == dict.fromkeys(first) | {"id": 2, "input_clusters": 7}
    with pytest.raises(coref_nb.InputError, match="no column 'text'"):
        coref_nb.resolve_spark(frame)
