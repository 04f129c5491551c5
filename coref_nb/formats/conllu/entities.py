"""Reading CorefUD's `Entity` attribute."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from coref_kernels.base.repeats import number_by_appearance
from coref_kernels.formats.brackets import CLOSING, pick_hyphenated
from coref_kernels.jit import Array
from coref_nb.base.ragged import group_offsets, pair_keys, ranges
from coref_nb.corpus.columns import Mentions, Source
from coref_nb.formats.common import limits
from coref_nb.formats.common.brackets import Brackets, find_brackets, number_ids, pair_up
from coref_nb.formats.common.cells import Cells
from coref_nb.formats.common.table import Table
from coref_nb.formats.conllu.layout import BAR, ConlluLayout

STANDARD_FIELDS = "eid-etype-head-other"
ID_FIELDS = ("eid", "GRP")
RELATIONS = (b"Bridge", b"SplitAnte", b"Split")  # attributes that name entities
_PIECE = re.compile(rb"\[([0-9]{1,9})/([0-9]{1,9})\]")


class BracketLabel(NamedTuple):
    """How a file writes a mention."""

    row: int  # where it opens
    head: int  # counted from 1 among its rows, or 0
    id: bytes
    bracket: bytes  # all its fields


def field_names(source: Source) -> list[str]:
    return (source.entity_fields or STANDARD_FIELDS).split("-")


def _field_index(table: Table, lines: Array, names: tuple[str, ...], default: int) -> Array:
    indices = [next((n for n, name in enumerate(field_names(s)) if name in names), default) for s in table.sources]
    return np.array(indices, np.int32)[table.line_document[lines]]


def _pick(text: Cells, wanted: Array, fallback: Cells) -> tuple[Cells, Cells]:
    """A field of each bracket, and its suffix such as `[1/2]`."""
    picked = np.stack((fallback.start, fallback.end, fallback.end))
    pick_hyphenated(text.data, text.start, text.end, wanted, picked)
    return Cells(text.data, picked[0], picked[1]), Cells(text.data, picked[1], picked[2])


def _entity_ids(table: Table, brackets: Brackets) -> tuple[Cells, Cells]:
    text, wanted = brackets.text, _field_index(table, brackets.line, ID_FIELDS, 0)
    wanted[(brackets.kind == CLOSING) & ~text.contains(b"-")] = 0
    # Without a declaration, `(person-1)` is an id: no standard bracket has a number for its type.
    undeclared = np.array([not source.entity_fields for source in table.sources])[table.line_document[brackets.line]]
    second, _ = _pick(text, np.where(undeclared, 1, -1).astype(np.int32), text.only(np.zeros(len(text), np.bool_)))
    ids, suffix = _pick(text, np.where(second.numbers() >= 0, 1, wanted).astype(np.int32), text)
    return Cells(text.data, np.where(second.numbers() >= 0, text.start, ids.start), ids.end), suffix


def read_entities(layout: ConlluLayout) -> tuple[Mentions, Cells, Callable[[], Iterator[BracketLabel]]]:
    """The mentions, their ids, and a way to list their labels, which only writing needs."""
    table = layout.table
    _, values = layout.misc(layout.row_lines).attribute(b"Entity", BAR)
    brackets = find_brackets(table, values, layout.row_lines)
    ids, suffix = _entity_ids(table, brackets)
    labels = Cells(table.data, ids.start, suffix.end)
    opening, closing = pair_up(table, brackets, labels, number_ids(table, labels, brackets.line))
    first, stop, lines = brackets.row[opening], brackets.row[closing] + 1, brackets.line[opening]
    text, ids = brackets.text[opening], ids[opening]
    entity = number_ids(table, ids, lines)
    head_field, _ = _pick(text, _field_index(table, lines, ("head",), -1), text.only(np.zeros(len(text), np.bool_)))

    # A discontinuous mention is written as several pieces. The first one stands for the whole.
    first_piece = _first_pieces(table, suffix[opening], entity, lines)
    kept = np.flatnonzero(first_piece == np.arange(len(first_piece)))
    mention = np.searchsorted(kept, first_piece)
    start, end = layout.tokens_before[first], layout.tokens_before[stop]
    is_listed = np.bincount(mention, minlength=len(kept)) > 1
    is_listed[mention[end - start != stop - first]] = True
    pieces = np.flatnonzero(is_listed[mention])
    cause = f"mentions with gaps or empty nodes hold more than the limit of {limits.LISTED_NODES:,} words"
    table.refuse(np.cumsum((stop - first)[pieces], dtype=np.int64) > limits.LISTED_NODES, lines[pieces], cause)
    owner = np.repeat(mention[pieces], (stop - first)[pieces])
    listed = np.unique(pair_keys(owner, ranges(first[pieces], stop[pieces])))
    owner, rows = listed >> 32, listed & 0xFFFFFFFF
    node_offsets = group_offsets(owner, len(kept))
    nodes = layout.row_nodes()
    start, end = enclose(start[kept], end[kept], owner, nodes[rows])

    position = np.zeros(len(kept), np.int64)
    named = np.flatnonzero(head_field.sizes)
    position[mention[named]] = head_field[named].numbers()
    has_head = np.isin(np.arange(len(kept)), mention[named])
    size = np.where(is_listed, np.diff(node_offsets), (stop - first)[kept])
    if len(faulty := np.flatnonzero(has_head & ((position < 1) | (position > size)))):
        cause = f"the head of mention {text.shown(kept[faulty[0]])} must be a number from 1 to {size[faulty[0]]}"
        cure = "mend it, or check that '# global.Entity' names the fields in their order"
        table.fail(lines[kept[faulty[0]]], f"{cause}; {cure}")
    head_row = np.where(is_listed, 0, first[kept] + position - 1)
    head_row[is_listed] = rows[(node_offsets[:-1] + np.maximum(position - 1, 0))[is_listed]]
    head = np.where(has_head, nodes[head_row], -1).astype(np.int32)
    document, numbers = table.line_document[lines[kept]], number_by_appearance(entity[kept])
    mentions = Mentions(document, start, end, numbers, head, node_offsets, nodes[rows])
    first, ids, text = first[kept], ids[kept], text[kept]
    return mentions, ids, lambda: map(BracketLabel, first.tolist(), position.tolist(), ids.texts(), text.texts())


def enclose(start: Array, end: Array, owner: Array, nodes: Array) -> tuple[Array, Array]:
    """Make the span of each mention that lists tokens the smallest one around them."""
    owner, tokens = owner[nodes >= 0], nodes[nodes >= 0]
    start, end = start.copy(), end.copy()
    start[owner], end[owner] = tokens, tokens + 1
    np.minimum.at(start, owner, tokens)
    np.maximum.at(end, owner, tokens + 1)
    return start, end


def _first_pieces(table: Table, suffix: Cells, entity: Array, lines: Array) -> Array:
    """For each piece, the first piece of its mention."""
    first_piece = np.arange(len(entity))
    waiting: dict[tuple[int, int, int], list[int]] = defaultdict(list)
    cure = "number the pieces of a discontinuous mention [1/2], [2/2] in text order"
    for piece in np.flatnonzero(suffix.sizes).tolist():
        match = _PIECE.fullmatch(suffix.raw(piece))
        number, count = (int(match[1]), int(match[2])) if match else (0, 0)
        earlier = waiting[entity[piece], number, count]
        if not 1 <= number <= count or (number > 1 and not earlier):
            table.fail(lines[piece], f"piece {suffix.shown(piece)} follows no earlier piece; {cure}")
        if number > 1:
            first_piece[piece] = earlier.pop()
        if number < count:
            waiting[entity[piece], number + 1, count].append(first_piece[piece])
    if unfinished := [piece for pieces in waiting.values() for piece in pieces]:
        table.fail(lines[min(unfinished)], f"this discontinuous mention lacks its last piece; {cure}")
    return first_piece
