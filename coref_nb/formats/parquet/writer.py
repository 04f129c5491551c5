"""Writing the Parquet corpus."""

from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa

from coref_kernels.jit import Array
from coref_nb.base.ragged import group_offsets, owners
from coref_nb.corpus.columns import Corpus, Layer
from coref_nb.corpus.selection import moved_nodes
from coref_nb.formats.common.writable import local_entities
from coref_nb.formats.parquet.row_groups import RowGroupWriter
from coref_nb.formats.parquet.schema import SCHEMA, TABLES

_GROUP_TOKENS = 100_000
_GROUP_DOCUMENTS = 10_000


def to_table(corpus: Corpus) -> pa.Table:
    strings, first_token = corpus.strings, corpus.document_tokens
    texts = pa.LargeStringArray.from_buffers(len(strings), pa.py_buffer(strings.offsets), pa.py_buffer(strings.data))

    def listed(name: str, offsets: Array, columns: dict[str, Any]) -> pa.Array:
        arrays = [
            texts.take(pa.array(columns[field], mask=columns[field] == 0)).cast(kind)
            if kind == pa.string()
            else pa.array(columns[field], kind)
            for field, kind in TABLES[name].items()
        ]
        return pa.ListArray.from_arrays(
            offsets.astype(np.int32), pa.StructArray.from_arrays(arrays, list(TABLES[name]))
        )

    def spans(name: str, columns: dict[str, Array], *positions: str) -> pa.Array:
        offsets = np.searchsorted(columns[positions[0]], first_token)
        shift = first_token[owners(offsets)]
        return listed(name, offsets, columns | {position: columns[position] - shift for position in positions})

    bounds, empty = corpus.sentence_tokens, corpus.empty_nodes
    sentences = {"start": bounds[:-1], "end": bounds[1:], "starts_paragraph": corpus.starts_paragraph}
    heads = moved_nodes(corpus.tokens.head, -first_token[owners(first_token)])
    first_empty = np.searchsorted(empty.sentence, corpus.document_sentences)
    empty_sentences = empty.sentence - corpus.document_sentences[owners(first_empty)]
    first_mention = group_offsets(corpus.mentions.document, len(corpus))
    columns = {
        "name": corpus.names,
        "part": corpus.parts,
        "layers": [[str(layer.name).lower() for layer in Layer(flags)] for flags in corpus.layers.tolist()],
        "predicted": [corpus.mentions.antecedent is not None] * len(corpus),
        "sentences": spans("sentences", sentences, "start", "end"),
        "tokens": listed("tokens", first_token, vars(corpus.tokens) | {"head": heads}),
        "mentions": listed("mentions", first_mention, _mention_columns(corpus, first_mention, first_empty)),
        "constituents": spans("constituents", vars(corpus.constituents), "start", "end"),
        "named_entities": spans("named_entities", vars(corpus.named_entities), "start", "end"),
        "roles": spans("roles", vars(corpus.roles), "predicate", "start", "end"),
        "empty_nodes": listed("empty_nodes", first_empty, vars(empty) | {"sentence": empty_sentences}),
        "source": [source and source._asdict() for source in corpus.sources or [None] * len(corpus)],
    }
    return pa.table(columns, SCHEMA)


def _mention_columns(corpus: Corpus, first_mention: Array, first_empty: Array) -> dict[str, Any]:
    mentions = corpus.mentions
    token_shift, empty_shift = -corpus.document_tokens[mentions.document], -first_empty[mentions.document]
    owner, links = owners(mentions.node_offsets), mentions.antecedent
    nodes = moved_nodes(mentions.nodes, token_shift[owner], empty_shift[owner])
    return {
        "start": mentions.start + token_shift,
        "end": mentions.end + token_shift,
        "entity": local_entities(mentions),
        "head": moved_nodes(mentions.head, token_shift, empty_shift),
        "nodes": pa.ListArray.from_arrays(mentions.node_offsets, nodes),
        "antecedent": [None] * len(mentions)
        if links is None
        else moved_nodes(links, -first_mention[mentions.document]),
        "confidence": [None] * len(mentions) if mentions.confidence is None else mentions.confidence,
    }


class CorpusGroupWriter(RowGroupWriter):
    """Cuts row groups by the documents' own sizes, so that the file does not depend on how they arrive."""

    def __init__(self, file: BinaryIO) -> None:
        super().__init__(file, SCHEMA, write_statistics=["name", "part"])
        self._tokens = self._documents = 0

    def append(self, table: pa.Table) -> None:
        first = 0
        for stop, size in enumerate(table["tokens"].combine_chunks().value_lengths().to_pylist(), 1):
            self._tokens, self._documents = self._tokens + size, self._documents + 1
            if self._tokens >= _GROUP_TOKENS or self._documents >= _GROUP_DOCUMENTS:
                self._hold(table[first:stop])
                self._flush()
                first, self._tokens, self._documents = stop, 0, 0
        self._hold(table[first:])

    def _arranged(self, group: pa.Table) -> pa.Table:
        return group.combine_chunks()
