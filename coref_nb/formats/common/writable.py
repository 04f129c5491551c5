"""The mentions and strings of a corpus, brought within what a text format can hold."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from coref_kernels.formats.brackets import mark_crossing
from coref_kernels.jit import Array
from coref_nb.base.ragged import group_offsets, owners
from coref_nb.corpus.columns import Corpus, Mentions
from coref_nb.corpus.selection import take_mentions
from coref_nb.corpus.strings import Strings
from coref_nb.errors import InputError
from coref_nb.formats.common.assembly import column_of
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


def mention_keys(mentions: Mentions, document_count: int) -> list[list[MentionKey]]:
    listed = [tuple(mentions.nodes[a:z].tolist()) if a < z else () for a, z in pairwise(mentions.node_offsets.tolist())]
    nodes = map(tuple.__add__, zip(mentions.start.tolist(), mentions.end.tolist(), strict=True), listed)
    keys = list(map(MentionKey, nodes, local_entities(mentions).tolist()))
    return [keys[first:stop] for first, stop in pairwise(group_offsets(mentions.document, document_count))]


def is_unchanged(old: list[MentionKey], new: list[MentionKey]) -> bool:
    """Whether a document's own brackets can stay. Those of repeated spans cannot."""
    return old == new and len({key.nodes for key in new}) == len(new)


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


def safe_texts(strings: Strings, changes: Changes, ids: Array, blank: bytes = b"", reserved: bytes = b"") -> Array:
    """A column of the strings, with `_` for separators and for spaces at either end, and `blank` for no value."""
    counts, unsafe = np.bincount(ids), _SEPARATORS + reserved
    used, column = np.flatnonzero(counts), np.empty(len(counts), object)
    texts = Cells(strings.data, strings.offsets[used], strings.offsets[used + 1]).texts()
    every = b"\xff".join([b"", *texts, b""]).translate(bytes.maketrans(unsafe, b"_" * len(unsafe)))
    safe = every.replace(b"\xff ", b"\xff_").replace(b" \xff", b"_\xff").split(b"\xff")[1:-1]
    changes[Change.SEPARATOR] += int(counts[used][column_of(safe) != column_of(texts)].sum())
    column[used] = column_of(text or blank for text in safe)
    return column.take(ids)


def safe_words(corpus: Corpus, changes: Changes) -> Array:
    changes[Change.SEPARATOR] += int(np.sum(corpus.tokens.word == 0))
    return safe_texts(corpus.strings, changes, corpus.tokens.word, b"_")


def one_line(name: str, changes: Changes) -> bytes:
    safe = name.encode().translate(bytes.maketrans(_SEPARATORS, b"_" * len(_SEPARATORS)))
    changes[Change.SEPARATOR] += safe != name.encode()
    return safe
