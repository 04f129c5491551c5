"""Reading the Parquet corpus. No kernel sees a value before it is checked."""

from collections.abc import Iterator
from itertools import pairwise
from typing import IO

import numpy as np
import pyarrow as pa

from coref_kernels.jit import Array
from coref_nb.base.ragged import any_in_group, offsets_of, owners, run_starts
from coref_nb.corpus.columns import Corpus, Layer, Source
from coref_nb.corpus.strings import Strings
from coref_nb.corpus.tables import COUNTS_IN, DocumentRows, Tables, corpus_of
from coref_nb.formats.common.kinds import Format
from coref_nb.formats.parquet.file import refusing_damage, row_groups
from coref_nb.formats.parquet.invariants import check_corpus, require
from coref_nb.formats.parquet.schema import TABLES, VERSION_KEY

_BYTES_PER_TOKEN = 50  # as in a CoNLL file, so that a batch size means about the same in both
_SOURCE_FORMATS = (Format.CONLL, Format.CONLLU, Format.JSONLINES)
_LAYERS = {str(layer.name).lower(): layer for layer in Layer}


def parquet_batches(stream: IO[bytes], name: str, batch_bytes: int) -> Iterator[pa.Table]:
    """Runs of rows that are all predicted, or none."""
    for table in row_groups(stream, name):
        offsets, _ = _flattened(table["tokens"].combine_chunks())
        predicted = np.array(table["predicted"].to_pylist(), np.bool_)
        starts = run_starts(offsets[:-1] // max(batch_bytes // _BYTES_PER_TOKEN, 1)) | run_starts(predicted)
        for first, stop in pairwise([*np.flatnonzero(starts).tolist(), len(table)]):
            yield table[first:stop]


def parse_parquet(rows: pa.Table, name: str) -> Corpus:
    with refusing_damage(name):
        tables, strings = _tables(rows)
        _check_positions(tables)
        parts = _values(rows["part"].combine_chunks(), pa.int32(), "part")
        require((parts >= 0) & (parts < 10**9), "part is not from 0 to 999,999,999")
        names, layers = tuple(_texts(rows["name"].combine_chunks())), _layers(rows, tables["tokens"])
        corpus = corpus_of(tables, strings=strings, names=names, parts=parts, layers=layers, sources=_sources(rows))
    check_corpus(corpus)
    return corpus


def _flattened(lists: pa.Array) -> tuple[Array, pa.Array]:
    """Offsets and items, taking null for an empty list."""
    if pa.types.is_null(lists.type):
        return np.zeros(len(lists) + 1, np.int32), pa.nulls(0)
    return offsets_of(lists.value_lengths().fill_null(0).to_numpy()), lists.flatten()


def _field(structs: pa.Array, name: str) -> pa.Array:
    index = -1 if pa.types.is_null(structs.type) else structs.type.get_field_index(name)
    return pa.nulls(len(structs)) if index < 0 else structs.flatten()[index]


def _values(array: pa.Array, kind: pa.DataType, what: str) -> Array:
    require(array.null_count == 0 or kind == pa.float32(), f"{what} is null")
    return np.array(array.cast(kind).to_numpy(zero_copy_only=False))


def _tables(rows: pa.Table) -> tuple[Tables, Strings]:
    tables, strings = {}, Strings.of([])
    unread = () if rows["predicted"][0].as_py() else ("antecedent", "confidence")
    for name, fields in TABLES.items():
        offsets, structs = _flattened(rows[name].combine_chunks())
        tables[name] = DocumentRows(offsets, columns := {})
        for field, kind in fields.items():
            array = _field(structs, field)
            if kind == pa.string():
                columns[field], strings = _string_ids(array, strings)
            elif field == "nodes":
                node_offsets, nodes = _flattened(array)
                columns["node_count"] = np.diff(node_offsets)
                tables[field] = DocumentRows(node_offsets[offsets], {field: _values(nodes, pa.int32(), "a node")})
            elif field not in unread:
                columns[field] = _values(array, kind, f"{name}.{field}")
    return tables, strings


def _string_ids(array: pa.Array, strings: Strings) -> tuple[Array, Strings]:
    """The ids of a column's values, and the strings with those values added."""
    if array.null_count == len(array):
        return np.zeros(len(array), np.int32), strings
    encoded = array.dictionary_encode()
    codes = encoded.indices.cast(pa.int32()).fill_null(-1).to_numpy() + 1
    used = np.flatnonzero(np.bincount(codes)[1:])
    texts = encoded.dictionary.take(used).cast(pa.large_string()).fill_null("")
    offsets = np.frombuffer(texts.buffers()[1], np.int64)[: len(texts) + 1]
    ids = np.zeros(len(encoded.dictionary) + 1, np.int32)
    ids[used + 1] = (len(strings) + np.arange(len(used))) * (np.diff(offsets) > 0)
    return ids[codes], strings.extended(Strings(np.frombuffer(texts.buffers()[2], np.uint8), offsets))


def _check_positions(tables: Tables) -> None:
    sizes = {name: np.diff(table.offsets) for name, table in tables.items()}
    for name, (_, columns) in tables.items():
        for field in filter(COUNTS_IN.__contains__, columns):
            is_node = (name, field) in (("mentions", "head"), ("nodes", "nodes"))
            is_edge = field == "end" or (name, field) == ("mentions", "start")  # A zero mention has no tokens.
            least = -1 - sizes["empty_nodes"].repeat(sizes[name]) if is_node else -(field in ("head", "antecedent"))
            stop = sizes[COUNTS_IN[field]].repeat(sizes[name]) + is_edge
            what = f"{'mentions' if is_node else name}.{field}"
            require((least <= columns[field]) & (columns[field] < stop), f"{what} is outside the document")
    offsets, sentences = tables["sentences"]
    start, end, document = sentences["start"], sentences["end"], owners(offsets)
    covered = np.bincount(document, end - start, len(offsets) - 1)
    require(covered == sizes["tokens"], "the sentences do not cover the tokens")
    due = np.where(run_starts(document), 0, np.roll(end, 1))
    require((start == due) & (start < end), "a sentence is empty or out of order")
    require(tables["mentions"].columns["entity"] >= 0, "mentions.entity is negative")


def _layers(rows: pa.Table, tokens: DocumentRows) -> Array:
    offsets, names = _flattened(rows["layers"].combine_chunks())
    flags = np.array([_LAYERS.get(name, 0) for name in names.to_pylist()], np.uint8)
    require(flags > 0, f"layers names something other than {', '.join(_LAYERS)}")
    layers = np.zeros(len(rows), np.uint8)
    np.bitwise_or.at(layers, owners(offsets), flags)
    if (rows.schema.metadata or {}).get(VERSION_KEY) == b"1":  # It showed our parser's trees by no lemmas.
        is_parsed = layers & Layer.DEPENDENCIES.value != 0
        layers[is_parsed & ~any_in_group(tokens.columns["lemma"] != 0, tokens.offsets)] |= np.uint8(Layer.MODEL_SYNTAX)
    return layers


def _texts(array: pa.Array) -> list[str]:
    """A string per document. Rows that repeat one share it."""
    ids, strings = _string_ids(array, Strings.of([]))
    distinct = [strings[number] for number in range(len(strings))]
    return [distinct[number] for number in ids.tolist()]


def _sources(rows: pa.Table) -> tuple[Source | None, ...] | None:
    structs = rows["source"].combine_chunks()
    formats, texts, fields = (_texts(_field(structs, name)) for name in Source._fields)
    encoded, sources = {text: text.encode() for text in set(texts)}, []
    for format, text, declared in zip(formats, texts, fields, strict=True):
        is_sound = format in _SOURCE_FORMATS and text.endswith("\n") and "\n" not in declared
        require(is_sound or not format, "source is not a document of a known format")
        sources.append(Source(Format(format), encoded[text], declared) if format else None)
    return tuple(sources) if any(sources) else None
