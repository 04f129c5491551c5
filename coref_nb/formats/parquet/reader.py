"""Reading the Parquet corpus. No kernel sees a value before it is checked."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import IO

import numpy as np
import pyarrow as pa

from coref_kernels.base.repeats import number_by_appearance
from coref_kernels.jit import Array
from coref_nb.base.ragged import any_in_group, offsets_of, owners, pair_keys, run_starts
from coref_nb.corpus.columns import Corpus, EmptyNodes, Layer, Mentions, Roles, Source, Spans, Tokens
from coref_nb.corpus.selection import moved_nodes
from coref_nb.corpus.strings import Strings
from coref_nb.errors import InputError
from coref_nb.formats.common.kinds import Format
from coref_nb.formats.common.repeats import warn_of_repeats
from coref_nb.formats.parquet.file import refusing_damage, row_groups
from coref_nb.formats.parquet.invariants import check_corpus, require
from coref_nb.formats.parquet.schema import TABLES, VERSION_KEY

_BYTES_PER_TOKEN = 50  # as in a CoNLL file, so that a batch size means about the same in both
_LAYERS = {str(layer.name).lower(): layer for layer in Layer}

Reconcile = Callable[[Corpus, str], Corpus]  # makes the sources of a file's corpus agree with its columns


@dataclass(frozen=True)
class ParquetBatch:
    file: str
    first_document: int
    table: pa.Table
    reconcile: Reconcile
    format: Format = Format.PARQUET

    def __len__(self) -> int:
        return len(self.table)

    def parse(self) -> Corpus:
        try:
            with refusing_damage(self.file):
                corpus = _Rows(self.table).corpus()
            check_corpus(corpus)
        except InputError as error:
            if error.line is None:
                raise
            cause = f"row {self.first_document + error.line} is inconsistent: {error.cause}"
            raise InputError(f"{cause}; mend it, or convert the corpus again", self.file) from None
        warn_of_repeats(corpus, self.file)
        return self.reconcile(corpus, self.file)

    def split(self) -> list["ParquetBatch"]:
        rows = range(len(self))
        return [replace(self, first_document=self.first_document + n, table=self.table[n : n + 1]) for n in rows]


def parquet_batches(stream: IO[bytes], name: str, batch_bytes: int, reconcile: Reconcile) -> Iterator[ParquetBatch]:
    done = 0
    for table in row_groups(stream, name):
        offsets, _ = _flattened(table["tokens"].combine_chunks())
        predicted = np.array(table["predicted"].to_pylist(), np.bool_)
        starts = run_starts(offsets[:-1] // max(batch_bytes // _BYTES_PER_TOKEN, 1)) | run_starts(predicted)
        bounds = [*np.flatnonzero(starts).tolist(), len(table)]
        for first, stop in zip(bounds, bounds[1:], strict=False):
            yield ParquetBatch(name, done + first, table[first:stop], reconcile)
        done += len(table)


def _flattened(lists: pa.Array) -> tuple[Array, pa.Array]:
    """Offsets and items, taking null for an empty list."""
    if pa.types.is_null(lists.type):
        return np.zeros(len(lists) + 1, np.int32), pa.nulls(0)
    return offsets_of(lists.value_lengths().fill_null(0).to_numpy()), lists.flatten()


def _field(structs: pa.Array, name: str) -> pa.Array:
    index = -1 if pa.types.is_null(structs.type) else structs.type.get_field_index(name)
    return pa.nulls(len(structs)) if index < 0 else structs.flatten()[index]


def _values(array: pa.Array, kind: pa.DataType, document: Array, what: str) -> Array:
    require(array.is_valid().to_numpy(zero_copy_only=False), document, f"{what} is null")
    return np.array(array.cast(kind).to_numpy(zero_copy_only=False))


class _Rows:
    """Turns a table's columns, which count within each document, into a corpus's."""

    def __init__(self, table: pa.Table) -> None:
        self.table, self.documents = table, np.arange(len(table))
        self.lists = {name: _flattened(table[name].combine_chunks()) for name in TABLES}
        self.offsets = {name: offsets for name, (offsets, _) in self.lists.items()}
        self.owner = {name: owners(offsets) for name, offsets in self.offsets.items()}
        self.strings = Strings.of([])

    def column(self, name: str, field: str) -> Array:
        array, kind = _field(self.lists[name][1], field), TABLES[name][field]
        return self._ids(array) if kind == pa.string() else _values(array, kind, self.owner[name], f"{name}.{field}")

    def _ids(self, array: pa.Array) -> Array:
        if array.null_count == len(array):
            return np.zeros(len(array), np.int32)
        encoded = array if pa.types.is_dictionary(array.type) else array.dictionary_encode()
        codes = encoded.indices.cast(pa.int32()).fill_null(-1).to_numpy() + 1
        used = np.flatnonzero(np.bincount(codes)[1:])
        texts = encoded.dictionary.take(used).cast(pa.large_string()).fill_null("")
        offsets = np.frombuffer(texts.buffers()[1], np.int64)[: len(texts) + 1]
        ids = np.zeros(len(encoded.dictionary) + 1, np.int32)
        ids[used + 1] = (len(self.strings) + np.arange(len(used))) * (np.diff(offsets) > 0)
        self.strings = self.strings.extended(
            Strings(np.frombuffer(texts.buffers()[2], np.uint8)[: offsets[-1]], offsets)
        )
        return ids[codes]

    def position(self, name: str, field: str, among: str = "tokens", least: int = 0, is_end: bool = False) -> Array:
        """A column that counts in another list of the same document."""
        values, document, offsets = self.column(name, field), self.owner[name], self.offsets[among]
        inside = (least <= values) & (values < np.diff(offsets)[document] + is_end)
        require(inside, document, f"{name}.{field} is outside the document's {among}")
        return moved_nodes(values, offsets[document])

    def span(self, name: str) -> tuple[Array, Array]:
        return self.position(name, "start", is_end=name == "mentions"), self.position(name, "end", is_end=True)

    def nodes(self, values: Array, document: Array, what: str) -> Array:
        tokens, empty = self.offsets["tokens"], self.offsets["empty_nodes"]
        inside = (values < np.diff(tokens)[document]) & (values >= -1 - np.diff(empty)[document])
        require(inside, document, f"{what} is outside the document")
        return moved_nodes(values, tokens[document], empty[document])

    def sentence_tokens(self) -> Array:
        start, end = self.span("sentences")
        covered = np.bincount(self.owner["sentences"], end - start, len(self.table))
        require(covered == np.diff(self.offsets["tokens"]), self.documents, "the sentences do not cover the tokens")
        bounds = np.append(np.int32(0), end)
        require((start == bounds[:-1]) & (start < end), self.owner["sentences"], "a sentence is empty or out of order")
        return bounds

    def mentions(self) -> Mentions:
        document, structs = self.owner["mentions"], self.lists["mentions"][1]
        node_offsets, listed = _flattened(_field(structs, "nodes"))
        node_document = document[owners(node_offsets)]
        nodes = self.nodes(_values(listed, pa.int32(), node_document, "a node"), node_document, "mentions.nodes")
        entity = self.column("mentions", "entity")
        require(entity >= 0, document, "mentions.entity is negative")
        head = self.nodes(self.column("mentions", "head"), document, "mentions.head")
        entity = number_by_appearance(pair_keys(document, entity))
        mentions = Mentions(document, *self.span("mentions"), entity, head, node_offsets, nodes)
        if not self.table["predicted"][0].as_py():
            return mentions
        confidence = _field(structs, "confidence").cast(pa.float32()).to_numpy(zero_copy_only=False)
        antecedent = self.position("mentions", "antecedent", "mentions", least=-1)
        return replace(mentions, antecedent=antecedent, confidence=np.array(confidence, np.float32))

    def layers(self, lemma: Array) -> Array:
        offsets, names = _flattened(self.table["layers"].combine_chunks())
        flags = np.array([_LAYERS.get(name, 0) for name in names.to_pylist()], np.uint8)
        require(flags > 0, owners(offsets), f"layers names something other than {', '.join(_LAYERS)}")
        layers = np.zeros(len(self.table), np.uint8)
        np.bitwise_or.at(layers, owners(offsets), flags)
        if (self.table.schema.metadata or {}).get(VERSION_KEY) == b"1":  # It showed our parser's trees by no lemmas.
            is_parsed = layers & Layer.DEPENDENCIES.value != 0
            layers[is_parsed & ~any_in_group(lemma != 0, self.offsets["tokens"])] |= np.uint8(Layer.MODEL_SYNTAX)
        return layers

    def texts(self, array: pa.Array) -> list[str]:
        """A string per document. Rows that repeat one share it."""
        encoded = array if pa.types.is_dictionary(array.type) else array.cast(pa.string()).dictionary_encode()
        codes = encoded.indices.to_pylist()
        distinct = {code: "" if code is None else encoded.dictionary[code].as_py() or "" for code in set(codes)}
        return [distinct[code] for code in codes]

    def sources(self) -> tuple[Source | None, ...] | None:
        structs = self.table["source"].combine_chunks()
        formats, texts, fields = (self.texts(_field(structs, name)) for name in Source._fields)
        known = (Format.CONLL, Format.CONLLU, Format.JSONLINES)
        is_sound = [
            not format or (format in known and text.endswith("\n") and "\n" not in declared)
            for format, text, declared in zip(formats, texts, fields, strict=True)
        ]
        require(np.array(is_sound), self.documents, "source is not a document of a known format")
        encoded = {text: text.encode() for text in set(texts)}
        sources = tuple(
            Source(Format(format), encoded[text], declared) if format else None
            for format, text, declared in zip(formats, texts, fields, strict=True)
        )
        return sources if any(sources) else None

    def corpus(self) -> Corpus:
        parts = _values(self.table["part"].combine_chunks(), pa.int32(), self.documents, "part")
        require((parts >= 0) & (parts < 10**9), self.documents, "part is not from 0 to 999,999,999")
        columns = {field: self.column("tokens", field) for field in TABLES["tokens"] if field != "head"}
        empty = {field: self.column("empty_nodes", field) for field in TABLES["empty_nodes"] if field != "sentence"}
        return Corpus(
            names=tuple(self.texts(self.table["name"].combine_chunks())),
            parts=parts,
            layers=self.layers(columns["lemma"]),
            document_sentences=self.offsets["sentences"],
            sentence_tokens=self.sentence_tokens(),
            starts_paragraph=self.column("sentences", "starts_paragraph"),
            tokens=Tokens(head=self.position("tokens", "head", least=-1), **columns),
            mentions=self.mentions(),
            constituents=Spans(*self.span("constituents"), self.column("constituents", "label")),
            named_entities=Spans(*self.span("named_entities"), self.column("named_entities", "label")),
            roles=Roles(*self.span("roles"), self.column("roles", "label"), self.position("roles", "predicate")),
            empty_nodes=EmptyNodes(self.position("empty_nodes", "sentence", "sentences"), **empty),
            sources=self.sources(),
            strings=self.strings,  # last, since reading each column adds to it
        )
