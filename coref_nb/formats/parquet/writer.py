"""Writing the Parquet corpus."""

import pyarrow as pa

from coref_nb.corpus.columns import Corpus, Layer
from coref_nb.corpus.tables import tables_of
from coref_nb.formats.common.writable import local_entities
from coref_nb.formats.parquet.row_groups import RowGroupWriter
from coref_nb.formats.parquet.schema import SCHEMA, TABLES

_GROUP_TOKENS, _GROUP_DOCUMENTS = 100_000, 10_000


def to_table(corpus: Corpus) -> pa.Table:
    strings, tables = corpus.strings, tables_of(corpus)
    texts = pa.LargeStringArray.from_buffers(len(strings), pa.py_buffer(strings.offsets), pa.py_buffer(strings.data))
    mentions = tables["mentions"].columns
    mentions["entity"] = local_entities(corpus.mentions)
    mentions["nodes"] = pa.ListArray.from_arrays(corpus.mentions.node_offsets, tables["nodes"].columns["nodes"])

    def listed(name: str) -> pa.Array:
        offsets, columns = tables[name]
        arrays = [
            texts.take(pa.array(columns[field], mask=columns[field] == 0)).cast(kind)
            if kind == pa.string()
            else pa.array(columns.get(field, pa.nulls(offsets[-1], kind)), kind)
            for field, kind in TABLES[name].items()
        ]
        return pa.ListArray.from_arrays(offsets, pa.StructArray.from_arrays(arrays, list(TABLES[name])))

    columns = {
        "name": corpus.names,
        "part": corpus.parts,
        "layers": [[str(layer.name).lower() for layer in Layer(flags)] for flags in corpus.layers.tolist()],
        "predicted": [corpus.mentions.antecedent is not None] * len(corpus),
        **{name: listed(name) for name in TABLES},
        "source": [source and source._asdict() for source in corpus.sources or [None] * len(corpus)],
    }
    return pa.table(columns, SCHEMA)


class CorpusGroupWriter(RowGroupWriter):
    """Cuts row groups by the documents' own sizes, so that the file does not depend on how they arrive."""

    _tokens = _documents = 0

    def append(self, table: pa.Table) -> None:
        first = 0
        for stop, size in enumerate(table["tokens"].combine_chunks().value_lengths().to_pylist(), 1):
            self._tokens, self._documents = self._tokens + size, self._documents + 1
            if self._tokens >= _GROUP_TOKENS or self._documents >= _GROUP_DOCUMENTS:
                self._pending.append(table[first:stop])
                self._flush()
                first, self._tokens, self._documents = stop, 0, 0
        if first < len(table):
            self._pending.append(table[first:])

    def _flush(self) -> None:
        self._pending = self._pending and [pa.concat_tables(self._pending).combine_chunks()]  # Pages end at chunks.
        super()._flush()
