"""The mentions and strings of a corpus, brought within what a text format can hold."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from coref_kernels.formats.brackets import mark_crossing
from coref_kernels.jit import Array
from coref_nb.base.ragged import any_in_group, group_offsets, owners
from coref_nb.corpus.columns import Corpus, Mentions
from coref_nb.corpus.selection import take_mentions
from coref_nb.corpus.strings import Strings
from coref_nb.errors import InputError
from coref_nb.formats.common.cells import Cells
from coref_nb.formats.common.losses import Change, Changes
from coref_nb.formats.common.repeats import is_repeat

# Stands for a document's position in its file, which is not known until it is appended. UTF-8 never has this byte.
POSITION = b"\xff"
_SEPARATORS = b"\0\t\n\r"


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


class MentionKey(NamedTuple):
    nodes: tuple[int, ...]  # its start and end, then any nodes that it lists
    entity: int  # within its document


def mention_keys(mentions: Mentions) -> list[MentionKey]:
    listed = [tuple(mentions.nodes[a:z].tolist()) if a < z else () for a, z in pairwise(mentions.node_offsets.tolist())]
    nodes = map(tuple.__add__, zip(mentions.start.tolist(), mentions.end.tolist(), strict=True), listed)
    return list(map(MentionKey, nodes, local_entities(mentions).tolist()))


def is_unchanged(corpus: Corpus, old: Mentions) -> Array:
    """For each document, whether its mentions are the old ones, whatever their heads, and repeat no span."""

    def summaries(own: Mentions) -> list[bytes]:
        table = np.column_stack((own.start, own.end, local_entities(own), np.diff(own.node_offsets)))
        bounds = group_offsets(own.document, len(corpus))[1:-1]
        return [rows.tobytes() for rows in (*np.split(table, bounds), *np.split(own.nodes, own.node_offsets[bounds]))]

    same = np.reshape(list(map(bytes.__eq__, summaries(corpus.mentions), summaries(old))), (2, -1)).all(axis=0)
    return same & ~any_in_group(is_repeat(old), group_offsets(old.document, len(corpus)))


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


def safe_texts(strings: Strings, changes: Changes, reserved: bytes = b"") -> Callable[..., Cells]:
    """A way from ids to their strings, with `_` for separators and for spaces at either end, or else a `blank`."""
    start, end = strings.offsets[:-1], strings.offsets[1:]
    unsafe, edges = np.isin(strings.data, list(_SEPARATORS + reserved)), np.append(start, end - 1)
    edges = edges[np.tile(end > start, 2)]
    unsafe[edges] |= strings.data[edges] == ord(" ")
    data, changed = np.where(unsafe, np.uint8(ord("_")), strings.data), any_in_group(unsafe, strings.offsets)

    def texts(ids: Array, blank: bytes = b"") -> Cells:
        changes[Change.SEPARATOR] += int(np.count_nonzero(changed.take(ids)))
        first, stop = np.where(end > start, (start, end), [[len(data)], [len(data) + len(blank)]])
        return Cells(np.append(data, Cells.of([blank]).data), first.take(ids), stop.take(ids))

    return texts


def safe_words(corpus: Corpus, changes: Changes, texts: Callable[..., Cells]) -> Cells:
    changes[Change.SEPARATOR] += int(np.sum(corpus.tokens.word == 0))
    return texts(corpus.tokens.word, b"_")


def one_line(name: str, changes: Changes) -> bytes:
    safe = name.encode().translate(bytes.maketrans(_SEPARATORS, b"_" * len(_SEPARATORS)))
    changes[Change.SEPARATOR] += safe != name.encode()
    return safe
