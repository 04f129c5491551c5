"""Each entity as a tree of links. A link that the other side does not connect is an error."""

from dataclasses import dataclass

import numpy as np

from coref_kernels.grammar import Kind
from coref_kernels.jit import Array
from coref_nb.analysis.categories import CATEGORIES, DescribedSide
from coref_nb.base.ragged import group_rows, is_first
from coref_nb.scoring.alignment import Alignment, ScoredSide

CAUSES = {
    "anaphor_missed": "anaphor missed",
    "antecedent_missed": "antecedent missed",
    "not_linked": "found but not linked",
    "anaphor_spurious": "anaphor not in the key",
    "antecedent_spurious": "antecedent not in the key",
    "wrong_entity": "joins two entities",
    "boundaries": "same head, other span",
}
# For an anaphor that the other side lacks, for such an antecedent, and for two mentions that it has.
_RECALL_CAUSES = ("anaphor_missed", "antecedent_missed", "not_linked")
_PRECISION_CAUSES = ("anaphor_spurious", "antecedent_spurious", "wrong_entity")
_CORRECT = -1


@dataclass(frozen=True, eq=False)
class TreeLinks:
    """The arcs of one side's trees, in text order. Their ends are indices into the side."""

    mentions: DescribedSide
    anaphor: Array
    antecedent: Array
    category: Array  # index in CATEGORIES
    cause: Array  # index in CAUSES, or -1 for a correct link
    confidence: Array  # NaN unless the link is a resolver's own decision

    @property
    def is_error(self) -> Array:
        return self.cause != _CORRECT

    def errors(self) -> "TreeLinks":
        columns = (self.anaphor, self.antecedent, self.category, self.cause, self.confidence)
        return TreeLinks(self.mentions, *(column[self.is_error] for column in columns))

    def count(self, chosen: Array) -> dict[str, int]:
        counts = np.bincount(self.category[chosen], minlength=len(CATEGORIES))
        return dict(zip(CATEGORIES, counts.tolist(), strict=True))


def recall_links(alignment: Alignment, key: DescribedSide, response: DescribedSide) -> TreeLinks:
    counterpart = alignment.look_up(alignment.response)[key.side.identity]
    piece = _pieces(alignment, key.side, counterpart, last_entity_only=alignment.rules.scorer == "conll")
    return _judge(key, response, _tree(key, piece), piece, np.full(len(piece), np.nan), _RECALL_CAUSES)


def precision_links(alignment: Alignment, key: DescribedSide, response: DescribedSide) -> TreeLinks:
    counterpart = alignment.look_up(alignment.key)[response.side.identity]
    piece = _pieces(alignment, response.side, counterpart, last_entity_only=False)
    decided, antecedent, confidence = own_decisions(response.side)
    antecedent = np.where(decided, antecedent, _tree(response, piece))
    return _judge(response, key, antecedent, piece, np.where(decided, confidence, np.nan), _PRECISION_CAUSES)


def unresolved_links(key: DescribedSide) -> dict[str, int]:
    """The recall errors of a response that links nothing."""
    alone = np.arange(len(key.start))
    links = _judge(key, key, _tree(key, alone), alone, np.full(len(alone), np.nan), _RECALL_CAUSES)
    return links.count(links.is_error)


def _pieces(alignment: Alignment, side: ScoredSide, counterpart: Array, last_entity_only: bool) -> Array:
    """MUC's partition: mentions share a number if both sides put them in one entity. A repeated span is found once."""
    found = is_first(side.entity, side.identity) & (counterpart >= 0)
    if last_entity_only:
        found &= alignment.look_up(side)[side.identity] == side.entity
    return group_rows(side.entity, np.where(found, counterpart, -1 - np.arange(len(found))))[0]


def _tree(mentions: DescribedSide, piece: Array) -> Array:
    """Each mention's antecedent: the closest in its piece, or else the most telling earlier mention of its entity."""
    entity, everyone = mentions.side.entity, np.ones(len(piece), np.bool_)
    in_piece, closest = _closest(mentions, piece, everyone), _closest(mentions, entity, everyone)
    name, noun = (_closest(mentions, entity, mentions.kind == kind) for kind in (Kind.NAME, Kind.NOUN))
    preferences = [in_piece >= 0, mentions.kind == Kind.PRONOUN, name >= 0, noun >= 0]
    return np.select(preferences, [in_piece, closest, name, noun], closest)


def _closest(mentions: DescribedSide, group: Array, eligible: Array) -> Array:
    """For each mention, the nearest earlier one of its group that is eligible, or -1."""
    order = np.lexsort((-mentions.end, mentions.start, group))
    latest = np.maximum.accumulate(np.where(eligible[order], np.arange(len(order)), -1))[:-1]
    closest = np.full(len(order), -1)
    closest[order[1:]] = np.where((latest >= 0) & (group[order[latest]] == group[order[1:]]), order[latest], -1)
    return closest


def own_decisions(side: ScoredSide) -> tuple[Array, Array, Array]:
    """Whether the response's own links span each mention's entity, and those links with their confidences."""
    mentions, count = side.corpus.mentions, len(side.row)
    antecedent, confidence = np.full(count, -1), np.full(count, np.nan)
    if mentions.antecedent is not None:
        index_of_row = np.full(len(mentions) + 1, -1)
        index_of_row[side.row] = np.arange(count)
        antecedent = index_of_row[mentions.antecedent[side.row]]
        antecedent[side.entity[antecedent] != side.entity] = -1
    if mentions.confidence is not None:
        confidence = mentions.confidence[side.row]
    roots = np.bincount(side.entity, antecedent < 0)
    return roots[side.entity] == 1, antecedent, confidence


def _judge(
    ours: DescribedSide, theirs: DescribedSide, parent: Array, piece: Array, confidence: Array, causes: tuple[str, ...]
) -> TreeLinks:
    order = np.lexsort((-ours.end, ours.start, ours.side.document))
    anaphor = order[parent[order] >= 0]
    antecedent = parent[anaphor]
    unmatched = ~np.isin(ours.side.identity, theirs.side.identity)
    stray_heads = theirs.head[~np.isin(theirs.side.identity, ours.side.identity) & (theirs.head >= 0)]
    absent = unmatched & ~np.isin(ours.head, stray_heads)
    code = list(CAUSES).index
    cause = np.select(
        [piece[anaphor] == piece[antecedent], absent[anaphor], absent[antecedent]],
        [_CORRECT, code(causes[0]), code(causes[1])],
        np.where(unmatched[anaphor] | unmatched[antecedent], code("boundaries"), code(causes[2])),
    )
    return TreeLinks(ours, anaphor, antecedent, ours.categories(anaphor, antecedent), cause, confidence[anaphor])
