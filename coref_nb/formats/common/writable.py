"""The mentions and strings of a corpus, brought within what a text format can hold."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from coref_kernels.formats.brackets import mark_crossing
from coref_kernels.formats.fields import NEWLINE, SPACE, TAB
from coref_kernels.jit import Array
from coref_nb.base.ragged import any_in_group, group_offsets, owners
from coref_nb.corpus.columns import Corpus, Mentions
from coref_nb.corpus.selection import take_mentions
from coref_nb.corpus.strings import Strings
from coref_nb.errors import InputError
from coref_nb.formats.common.assembly import string_cells
from coref_nb.formats.common.cells import Cells
from coref_nb.formats.common.losses import Change, Changes
from coref_nb.formats.common.repeats import is_repeat

# Stands for a document's position in its file, which is not known until it is appended. UTF-8 never has this byte.
POSITION = b"\xff"
_SEPARATORS = bytes([0, TAB, NEWLINE]) + b"\r"


class TextDocument(NamedTuple):
    text: bytes
    boundary: bytes = b""  # what must come first if another document precedes it
    entity_ids: frozenset[bytes] = frozenset()  # kept from its source, and so perhaps used by another document


def token_spans(mentions: Mentions, changes: Changes) -> Mentions:
    """Distinct spans of tokens, in text order with the longest first."""
    has_tokens = mentions.end > mentions.start
    listed = np.bincount(owners(mentions.node_offsets)[mentions.nodes >= 0], minlength=len(mentions))
    changes[Change.ZERO] += int(np.sum(~has_tokens))
    changes[Change.GAP] += int(np.sum((listed > 0) & (listed < mentions.end - mentions.start)))
    spans = Mentions.plain(mentions.document, mentions.start, mentions.end, mentions.entity)
    repeats = is_repeat(spans) & has_tokens
    changes[Change.REPEAT] += int(repeats.sum())
    rows = np.flatnonzero(has_tokens & ~repeats)
    return take_mentions(spans, rows[np.lexsort((-spans.end[rows], spans.start[rows]))])


def is_crossing(entity: Array, start: Array, end: Array) -> Array:
    """Which spans must go so that the rest of each entity's nest. They are in text order with the longest first."""
    order = np.argsort(entity, kind="stable")
    marked, crossing = np.empty((2, len(order)), np.bool_)
    columns = (column[order].astype(np.int32) for column in (entity, start, end))
    mark_crossing(*columns, np.empty(len(order), np.int32), marked)
    crossing[order] = marked
    return crossing


def local_entities(mentions: Mentions) -> Array:
    """Entity numbers that start from 0 in each document."""
    return mentions.entity - mentions.entity[np.searchsorted(mentions.document, mentions.document)]


def same_mentions(corpus: Corpus, others: Mentions) -> Array:
    """For each document, whether its mentions are those of `others`, whatever their heads."""

    def summaries(mentions: Mentions) -> list[tuple[bytes, bytes]]:
        table = np.column_stack(
            (mentions.start, mentions.end, local_entities(mentions), np.diff(mentions.node_offsets))
        )
        bounds = group_offsets(mentions.document, len(corpus))[1:-1]
        pieces = zip(np.split(table, bounds), np.split(mentions.nodes, mentions.node_offsets[bounds]), strict=True)
        return [(rows.tobytes(), nodes.tobytes()) for rows, nodes in pieces]

    return np.array(
        [ours == theirs for ours, theirs in zip(summaries(corpus.mentions), summaries(others), strict=True)]
    )


def check_source(corpus: Corpus, document_tokens: Array) -> None:
    if (differs := np.diff(document_tokens) != np.diff(corpus.document_tokens)).any():
        raise InputError(f"{corpus.names[differs.argmax()]!r} has another number of tokens")


def encodable(corpus: Corpus) -> Corpus:
    """The corpus with U+FFFD for any lone surrogate, which Python's strings allow and UTF-8 does not."""
    data = corpus.strings.data
    lead = np.flatnonzero(data[:-2] == 0xED)
    lead = lead[data[lead + 1] >= 0xA0]
    if len(lead):
        data = data.copy()
        data[lead], data[lead + 1], data[lead + 2] = "\ufffd".encode()
    names = tuple(name.encode("utf-16", "surrogatepass").decode("utf-16", "replace") for name in corpus.names)
    return replace(corpus, strings=Strings(data, corpus.strings.offsets), names=names)


class Values:
    """A corpus's strings as cells in which no separator is left."""

    def __init__(self, strings: Strings, changes: Changes, reserved: bytes = b"") -> None:
        cells = string_cells(strings)
        unsafe = np.isin(strings.data, list(_SEPARATORS + reserved))
        edges = np.concatenate((cells.start, cells.end - 1))[np.tile(cells.sizes > 0, 2)]
        unsafe[edges] |= strings.data[edges] == SPACE
        self._cells = replace(cells, data=np.append(np.where(unsafe, np.uint8(ord("_")), strings.data), np.uint8(0)))
        self._changed = any_in_group(unsafe, strings.offsets)
        self._changes = changes

    def __getitem__(self, ids: Array) -> Cells:
        if self._changed.any():
            self._changes[Change.SEPARATOR] += int(self._changed[ids].sum())
        return self._cells[ids]

    def words(self, ids: Array) -> Cells:
        cells = self[ids]
        self._changes[Change.SEPARATOR] += int(np.sum(cells.sizes == 0))
        return cells


def one_line(name: str, changes: Changes) -> bytes:
    safe = name.encode().translate(bytes.maketrans(_SEPARATORS, b"_" * len(_SEPARATORS)))
    changes[Change.SEPARATOR] += safe != name.encode()
    return safe
