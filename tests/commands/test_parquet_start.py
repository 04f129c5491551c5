"""Importing pandas would be a large part of a short run."""

import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import coref_nb

PROGRAM = """
import sys
from coref_nb.commands.app import app
app(sys.argv[1:], standalone_mode=False)
assert "pandas" not in sys.modules
"""


@pytest.mark.parametrize("is_corpus", [False, True])
def test_predicting_from_parquet_to_parquet_does_not_import_pandas(tmp_path, is_corpus):
    pytest.importorskip("pandas")
    source, out = tmp_path / "in.parquet", tmp_path / "out.parquet"
    if is_corpus:
        coref_nb.write(coref_nb.read_sample(), source)
    else:
        pq.write_table(pa.table({"text": ["Omar sold his boat."]}), source)
    subprocess.run([sys.executable, "-c", PROGRAM, "predict", source, "--out", out], check=True)
    assert len(pq.read_table(out)) == len(pq.read_table(source))
