"""The longest document, in the library, `predict` and `bulk`."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import coref_nb
from bulk_support import SAMPLE, errors_in, rows_in, write_json_lines
from command_line import run
from coref_nb import InputError, run_bulk
from coref_nb.jobs.resolved import ResolvedRows

TEXT = "Omar sold his boat."
ROWS = [{"id": "a", "text": TEXT}, {"id": "long", "text": TEXT * 3}, {"id": "b", "text": TEXT}]


@pytest.mark.parametrize(
    "call",
    [
        lambda resolver: resolver.resolve(TEXT + " "),
        lambda resolver: resolver.predict([TEXT, TEXT + " "]),
        lambda resolver: resolver.resolve_dialogue([("Ann", TEXT), ("Bo", "Oh.")]),
        lambda resolver: resolver.resolve_tokens([TEXT.split()] * 2),
        lambda resolver: resolver.predict_corpus(coref_nb.read_sample()),
        lambda resolver: coref_nb.resolve_batch(pa.table({"text": [TEXT + " "]}), resolver),
    ],
)
def test_the_library_refuses_a_longer_document(call):
    resolver = coref_nb.load(max_length=len(TEXT))
    assert resolver.resolve(TEXT).text == TEXT
    with pytest.raises(InputError, match="over the limit.*max_length"):
        call(resolver)


@pytest.mark.parametrize("limit", [0, "9", None, float("nan")])
def test_the_limit_must_be_a_positive_number(limit):
    with pytest.raises(InputError, match="max_length"):
        coref_nb.load(max_length=limit)


def test_predict_names_the_row(tmp_path):
    done = run("predict", write_json_lines(tmp_path / "a.jsonl", ROWS), "--max-length", 50, status=2)
    assert "a.jsonl: row 2: the text has 57 characters, over the limit of 50" in done.stderr


@pytest.mark.parametrize("name", ["a.jsonl", "a.parquet"])
def test_bulk_sets_a_six_megabyte_row_aside(tmp_path, name):
    rows = [ROWS[0], {"id": "long", "text": "word " * 1_200_000}, ROWS[2]]
    source = tmp_path / name
    write_json_lines(source, rows) if name == "a.jsonl" else pq.write_table(pa.Table.from_pylist(rows), source)
    run_bulk(source, tmp_path / "out")
    assert [row["id"] for row in rows_in(tmp_path / "out")] == ["a", "b"]
    (error,) = errors_in(tmp_path / "out")
    assert (error["id"], error["row"]) == ("long", 1) and error["cause"].startswith("the text has 6,000,000 characters")


def test_bulk_sets_long_documents_of_a_corpus_aside(tmp_path):
    tokens = sorted(coref_nb.read_sample().document_tokens[1:] - coref_nb.read_sample().document_tokens[:-1])
    summary = run_bulk(SAMPLE, tmp_path, coref_nb.load(max_length=4 * tokens[-1] - 1))
    failures = tokens.count(tokens[-1])
    assert (summary.failures, summary.tokens) == (failures, sum(tokens[:-failures]))


def test_a_run_that_ran_out_of_memory_resumes_with_a_lower_limit(tmp_path, monkeypatch):
    def exhausted(resolved, schema, **columns):
        if max(map(len, resolved.rows.texts), default=0) > 50:
            raise MemoryError
        return table(resolved, schema, **columns)

    table, source = ResolvedRows.table, write_json_lines(tmp_path / "a.jsonl", ROWS)
    monkeypatch.setattr(ResolvedRows, "table", exhausted)
    with pytest.raises(MemoryError):
        run_bulk(source, tmp_path / "out", shard_bytes=1)
    summary = run_bulk(source, tmp_path / "out", coref_nb.load(max_length=50))
    assert (summary.documents, summary.failures, summary.reused_shards) == (2, 1, 1)
