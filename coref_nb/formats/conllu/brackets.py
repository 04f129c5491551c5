"""Writing CorefUD's `Entity` attribute. A *row* is a word or an empty node, counted through the corpus.

`places` gives each node's row, and ends in one more item: see `places_of`.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.ragged import owners, run_starts
from coref_nb.corpus.columns import Mentions
from coref_nb.formats.common.assembly import gathered, joined, numerals, repeated
from coref_nb.formats.common.cells import Cells
from coref_nb.formats.common.losses import Change, Changes
from coref_nb.formats.common.repeats import is_repeat
from coref_nb.formats.common.writable import is_crossing


class Pieces(NamedTuple):
    """Unbroken runs of a mention's rows: piece `number` of `count_in_mention` is `first` to `last`, inclusive."""

    mention: Array
    first: Array
    last: Array
    number: Array
    count_in_mention: Array

    def take(self, rows: Array) -> "Pieces":
        return Pieces(*(column[rows] for column in self))


def head_positions(mentions: Mentions, places: Array) -> Array:
    """Each mention's head, counted from 1 among its rows, or 0."""
    owner = owners(mentions.node_offsets)
    inside = (mentions.start <= mentions.head) & (mentions.head < mentions.end) & (np.diff(mentions.node_offsets) == 0)
    position = np.where(inside, places[mentions.head] - places[mentions.start] + 1, 0)
    listed = np.flatnonzero(mentions.nodes == mentions.head[owner])
    position[owner[listed]] = listed - mentions.node_offsets[owner[listed]] + 1
    return position


def _pieces(mentions: Mentions, places: Array) -> Pieces:
    """In text order, with the longest first."""
    plain = np.flatnonzero(np.diff(mentions.node_offsets) == 0)
    owner, listed = owners(mentions.node_offsets), places[mentions.nodes]
    starts = run_starts(owner) | run_starts(listed - np.arange(len(listed)))
    broken = owner[starts]
    mention = np.concatenate((plain, broken))
    first = np.concatenate((places[mentions.start[plain]], listed[starts]))
    last = np.concatenate((places[mentions.end[plain] - 1], listed[np.roll(starts, -1)]))
    number = np.concatenate((np.ones_like(plain), np.arange(len(broken)) - np.searchsorted(broken, broken) + 1))
    return Pieces(mention, first, last, number, np.bincount(mention)[mention]).take(np.lexsort((-last, first)))


def _interleaved(pieces: Pieces, entity: Array) -> list[int]:
    """The discontinuous mentions to leave out so that a reader, who continues the latest one, is right."""
    waiting: dict[tuple[int, int, int], list[int]] = defaultdict(list)
    dropped: set[int] = set()
    broken = pieces.take(np.flatnonzero(pieces.count_in_mention > 1))
    for mention, _, _, number, count in zip(*(column.tolist() for column in broken), strict=True):
        if mention in dropped:
            continue
        while number > 1 and (latest := waiting[entity[mention], number, count].pop()) != mention:
            dropped.add(latest)
        waiting[entity[mention], number + 1, count].append(mention)
    return sorted(dropped)


def entity_attributes(mentions: Mentions, places: Array, ids: Cells, fields: Cells, changes: Changes) -> Cells:
    """Each row's attribute, if any, for the mentions that have an id. `fields` follows it in an opening bracket."""
    entity, wanted = mentions.entity, ids.sizes > 0
    pieces, repeats = _pieces(mentions, places), is_repeat(mentions) & wanted
    pieces = pieces.take((wanted & ~repeats)[pieces.mention])
    # A row's closing brackets come before its opening ones, so one mention may begin where another ends.
    crossing = np.zeros(len(entity), np.bool_)
    crossing[pieces.mention[is_crossing(entity[pieces.mention], pieces.first, pieces.last)]] = True
    crossing[_interleaved(pieces.take(~crossing[pieces.mention]), entity)] = True
    changes.update({Change.REPEAT: int(repeats.sum()), Change.CROSSING: int(crossing.sum())})
    pieces = pieces.take(~crossing[pieces.mention])

    broken = np.flatnonzero(pieces.count_in_mention > 1)
    numbers = numerals(pieces.number[broken], b"[%d"), numerals(pieces.count_in_mention[broken], b"/%d]")
    names = joined(ids[pieces.mention], gathered(broken, len(pieces.mention), *numbers))
    single = pieces.first == pieces.last
    closed = np.flatnonzero(~single)[::-1]
    row = np.append(pieces.first, pieces.last[closed])
    opens = np.arange(len(row)) < len(single)
    order = np.argsort(2 * row + (opens == np.isin(row, pieces.first[~single])), kind="stable")
    piece, row, opens = np.append(np.arange(len(single)), closed)[order], row[order], opens[order]
    opening = repeated(b"Entity=", run_starts(row)), repeated(b"(", opens)
    rest = fields[pieces.mention[piece]].only(opens), repeated(b")", ~opens | single[piece])
    return gathered(row, len(places) - 1, *opening, names[piece], *rest)
