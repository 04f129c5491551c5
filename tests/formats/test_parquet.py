import io
from dataclasses import replace

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from command_line import FIXTURES
from coref_nb import InputError, InputWarning, annotate, formats, read, write
from coref_nb.corpus.building import from_sentences
from coref_nb.corpus.columns import Layer
from coref_nb.corpus.selection import concatenate
from coref_nb.formats.parquet.schema import SCHEMA, VERSION_KEY
from format_examples import CONLL, CONLLU, content, saved, with_mentions, written


@pytest.fixture
def path(tmp_path):
    write(read([saved(tmp_path, CONLLU, "a"), saved(tmp_path, CONLL, "b")]), tmp_path / "corpus.parquet")
    return tmp_path / "corpus.parquet"


def test_version_1_opens_with_the_same_content():
    stored, source = read(FIXTURES / "corpus_v1.parquet"), read(FIXTURES / "corpus_v1.conllu")
    assert content(stored) == content(source) and stored.sources == source.sources
    assert stored.names[0] == "news_bridge" and len(stored.mentions) > 20


def test_version_2_opens_with_the_same_content():
    stored, source = read(FIXTURES / "corpus_v2.parquet"), read(FIXTURES / "corpus_v2.conllu")
    assert content(stored) == content(source) and stored.sources == source.sources
    assert stored.has(Layer.MODEL_SYNTAX).tolist() == [False, True] and stored.tokens.morphology.any()


@pytest.mark.parametrize("name", ["out.parquet", "out.conllu"])
def test_files_record_whose_syntax_it_is(tmp_path, name):
    gold = replace(read(saved(tmp_path, CONLLU)), sources=None)
    corpus = concatenate([gold, annotate(from_sentences([[["Omar", "left"]]])), from_sentences([[["Hi"]]])])
    assert written(corpus, tmp_path / name)[0].has(Layer.MODEL_SYNTAX).tolist() == [False, False, True, False]


@pytest.mark.parametrize("version", ["1", "2"])
def test_version_1_showed_our_syntax_by_having_no_lemmas(path, version):
    rows = pq.read_table(path).to_pylist()
    rows[1]["tokens"] = [token | {"lemma": None} for token in rows[1]["tokens"]]
    pq.write_table(pa.Table.from_pylist(rows, SCHEMA.with_metadata({VERSION_KEY: version})), path)
    assert read(path).has(Layer.MODEL_SYNTAX).tolist() == [False, version == "1", False, False]


def test_a_newer_version_is_refused_whatever_its_columns(tmp_path):
    pq.write_table(pa.table({"other": [1]}, metadata={VERSION_KEY: "3"}), tmp_path / "new")
    with pytest.raises(InputError, match="format version 3.*upgrade"):
        read(tmp_path / "new")


def test_links_and_confidence_are_kept(path, tmp_path):
    corpus = with_mentions(read(path), [(0, 1, 0), (13, 14, 1), (14, 15, 1)], predicted=True)
    corpus = replace(corpus, mentions=replace(corpus.mentions, antecedent=np.array([-1, -1, 1], np.int32)))
    assert content(written(corpus, tmp_path / "out.parquet")[0]) == content(corpus)


def test_a_corpus_of_no_documents(tmp_path):
    assert len(written(from_sentences([]), tmp_path / "out.parquet")[0]) == 0


def test_many_row_groups_and_gzip(tmp_path):
    corpus = concatenate(from_sentences([[[f"w{n}", "x"] * 20] * 1000], [str(n)]) for n in range(7))
    back, _ = written(corpus, tmp_path / "out.parquet.gz")
    with formats.open_input(tmp_path / "out.parquet.gz") as source:
        assert pq.ParquetFile(source.stream()).num_row_groups == 3
    assert back.names == corpus.names and back.text(279_998, 280_000) == "w6 x"


def test_duckdb_can_query_it(path):
    query = """SELECT [t.word FOR t IN tokens[m.start + 1 : m.end]]
               FROM (SELECT tokens, unnest(mentions) AS m FROM read_parquet(?) WHERE part = 1)"""
    assert duckdb.execute(query, [str(path)]).fetchall() == [(["It"],)]


def test_copies_made_by_duckdb_and_pandas_are_read(path, tmp_path):
    duckdb.read_parquet(str(path)).write_parquet(str(tmp_path / "duckdb"))
    pd.read_parquet(path).to_parquet(tmp_path / "pandas")
    for copy in ("duckdb", "pandas"):
        assert content(read(tmp_path / copy)) == content(read(path))


def test_other_parquet_is_told_from_a_corpus():
    buffer = io.BytesIO()
    pq.write_table(pa.table({"text": ["Hi"]}), buffer)
    assert formats.Input(io.BytesIO(buffer.getvalue()), "rows").format == formats.Format.PARQUET_ROWS


def edited(path, row, table, item, **values):
    rows = pq.read_table(path).to_pylist()
    (rows[row][table] if item is None else rows[row][table][item]).update(values)
    pq.write_table(pa.Table.from_pylist(rows, SCHEMA), path)
    return path


@pytest.mark.parametrize(
    ("row", "table", "item", "values", "message"),
    [
        (1, "tokens", 0, {"head": 2}, "tokens.head is outside"),
        (0, "tokens", 0, {"head": 9}, "in another sentence"),
        (1, "tokens", 1, {"head": 0}, "cycle"),
        (1, "tokens", 1, {"head": None}, "tokens.head is null"),
        (0, "sentences", 0, {"end": 7}, "do not cover"),
        (0, "sentences", 0, {"start": 1, "end": 9}, "out of order"),
        (1, "mentions", 0, {"end": 2**31 - 1}, "mentions.end is outside"),
        (1, "mentions", 0, {"end": 0}, "ends before"),
        (1, "mentions", 0, {"head": 1}, "head is outside it"),
        (1, "mentions", 0, {"nodes": [-2]}, "nodes is outside"),
        (0, "mentions", 0, {"nodes": [2, 0]}, "nodes are out of order"),
        (0, "mentions", 0, {"nodes": [0, 2, 4]}, "not those of its nodes"),
        (0, "empty_nodes", 0, {"after": 6}, "outside its sentence"),
        (2, "constituents", 2, {"end": 3}, "constituents cross"),
        (2, "constituents", 0, {"end": 1}, "pre-order"),
        (2, "named_entities", 0, {"end": 8}, "leaves its sentence"),
        (2, "roles", 0, {"predicate": 8}, "roles are"),
        (3, "source", None, {"format": "xml"}, "known format"),
    ],
)
def test_an_inconsistent_row_is_named(path, row, table, item, values, message):
    with pytest.raises(InputError, match=f"corpus.parquet: row {row + 1} is inconsistent: .*{message}"):
        read(edited(path, row, table, item, **values))


@pytest.mark.parametrize("text", ["1\ta" + "\t_" * 8 + "\n", "nonsense\n"])
def test_a_source_that_is_not_the_documents_is_not_written(path, tmp_path, text):
    with pytest.warns(InputWarning, match="no longer fits the columns.*: 1, first 'second'"):
        corpus = read(edited(path, 1, "source", None, text=text))
    assert content(written(corpus, tmp_path / "out.conllu")[0])["word"] == content(corpus)["word"]


def test_a_missing_column_is_named(path):
    pq.write_table(pq.read_table(path).drop_columns("roles"), path)
    with pytest.raises(InputError, match="column 'roles'"):
        read(path)


def test_a_small_file_that_unpacks_hugely_is_refused_unread(path):
    size, kind = 5_000_000, SCHEMA.field("tokens").type
    table = pq.read_table(path)[:1]
    tokens = pa.ListArray.from_arrays([0, size], pa.nulls(size, kind.value_type))
    pq.write_table(table.set_column(SCHEMA.get_field_index("tokens"), "tokens", tokens), path)
    assert path.stat().st_size < 30_000
    with pytest.raises(InputError, match="claims to hold"):
        read(path)
