"""Writing the Parquet corpus."""

import pyarrow as pa

from coref_nb.corpus.columns import Corpus, Layer
from coref_nb.corpus.tables import tables_of
from coref_nb.formats.common.writable import local_entities
from coref_nb.formats.parquet.schema import SCHEMA, TABLES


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
