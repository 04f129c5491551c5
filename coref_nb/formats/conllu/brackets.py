"""Writing CorefUD's `Entity` attribute. A *row* is a word or an empty node, counted through the corpus."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.ragged import owners, run_starts
from coref_nb.corpus.columns import Corpus
from coref_nb.formats.common.assembly import decimal, joined, merged, where
from coref_nb.formats.common.cells import Cells
from coref_nb.formats.common.losses import Change, Changes
from coref_nb.formats.common.repeats import is_repeat
from coref_nb.formats.common.writable import is_crossing


class Rows:
    """Where tokens and empty nodes stand among the rows."""

    def __init__(self, corpus: Corpus) -> None:
        empty, tokens = corpus.empty_nodes, np.arange(corpus.token_count)
        tokens_before = corpus.sentence_tokens[empty.sentence] + empty.after
        self.of_empty_nodes = tokens_before + np.arange(len(tokens_before))
        self.of_tokens = tokens + np.searchsorted(tokens_before, tokens, side="right")
        self.count = len(tokens) + len(tokens_before)
        self._of_nodes = np.concatenate((self.of_tokens, self.of_empty_nodes[::-1], [-1]))

    def of(self, nodes: Array) -> Array:
        return self._of_nodes[nodes]


class Pieces(NamedTuple):
    """Unbroken runs of a mention's rows: piece `number` of `count_in_mention` is `first` to `last`, inclusive."""

    mention: Array
    first: Array
    last: Array
    number: Array
    count_in_mention: Array

    def take(self, rows: Array) -> "Pieces":
        return Pieces(*(column[rows] for column in self))


def head_positions(corpus: Corpus, rows: Rows) -> Array:
    """Each mention's head, counted from 1 among its rows, or 0."""
    mentions = corpus.mentions
    owner = owners(mentions.node_offsets)
    inside = (mentions.start <= mentions.head) & (mentions.head < mentions.end) & (np.diff(mentions.node_offsets) == 0)
    position = np.where(inside, rows.of(mentions.head) - rows.of(np.where(inside, mentions.start, -1)) + 1, 0)
    listed = np.flatnonzero(mentions.nodes == mentions.head[owner])
    position[owner[listed]] = listed - mentions.node_offsets[owner[listed]] + 1
    return position


def _pieces(corpus: Corpus, rows: Rows) -> Pieces:
    """In text order, with the longest first."""
    mentions = corpus.mentions
    plain = np.flatnonzero(np.diff(mentions.node_offsets) == 0)
    owner, listed = owners(mentions.node_offsets), rows.of(mentions.nodes)
    starts = run_starts(owner) | run_starts(listed - np.arange(len(listed)))
    broken = owner[starts]
    mention = np.concatenate((plain, broken))
    first = np.concatenate((rows.of(mentions.start[plain]), listed[starts]))
    last = np.concatenate((rows.of(mentions.end[plain] - 1), listed[np.roll(starts, -1)]))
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


def entity_values(corpus: Corpus, rows: Rows, wanted: Array, ids: Cells, fields: Cells, changes: Changes) -> Cells:
    """The brackets on each row, for the `wanted` mentions. `fields` is what follows the id in an opening bracket."""
    entity, repeats = corpus.mentions.entity, is_repeat(corpus.mentions) & wanted
    pieces = _pieces(corpus, rows)
    pieces = pieces.take((wanted & ~repeats)[pieces.mention])
    # A row's closing brackets come before its opening ones, so one mention may begin where another ends.
    crossing = np.zeros(len(entity), np.bool_)
    crossing[pieces.mention[is_crossing(entity[pieces.mention], pieces.first, pieces.last)]] = True
    crossing[_interleaved(pieces.take(~crossing[pieces.mention]), entity)] = True
    changes.update({Change.REPEAT: int(repeats.sum()), Change.CROSSING: int(crossing.sum())})
    pieces = pieces.take(~crossing[pieces.mention])

    single = pieces.first == pieces.last
    closed = np.flatnonzero(~single)[::-1]
    row = np.concatenate((pieces.first, pieces.last[closed]))
    opens = np.arange(len(row)) < len(single)
    has_opening = np.zeros(rows.count, np.bool_)
    has_opening[pieces.first[~single]] = True
    order = np.argsort(2 * row + (opens == has_opening[row]), kind="stable")
    piece, row, opens = np.append(np.arange(len(single)), closed)[order], row[order], opens[order]
    mention, suffix = pieces.mention[piece], _suffixes(pieces)[piece]
    closes = ~opens | single[piece]
    brackets = joined(where(opens, b"("), ids[mention], suffix, fields[mention].only(opens), where(closes, b")"))
    return merged(brackets, row, rows.count)


def _suffixes(pieces: Pieces) -> Cells:
    broken = np.flatnonzero(pieces.count_in_mention > 1)
    texts = joined(b"[", decimal(pieces.number[broken]), b"/", decimal(pieces.count_in_mention[broken]), b"]")
    return merged(texts, broken, len(pieces.mention))
