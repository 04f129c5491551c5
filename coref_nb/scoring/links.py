"""BLANC's link counts, from group sizes: no pair of mentions is ever listed.

The official scorers differ only where a span is repeated. For scorer.pl, links are sets of two spans: a span in
several entities is linked to all their mentions, but to each only once, and has links of both kinds to some; a
repeated span is also linked to itself. For the CorefUD scorer, every copy is a mention of its own.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.ragged import greatest_per_group, group_rows, join_equal
from coref_nb.scoring.alignment import Alignment, ScoredSide


def pairs_among(sizes: Array) -> Array:
    return sizes * (sizes - 1.0) / 2


@dataclass(frozen=True, eq=False)
class _Memberships:
    """One side's distinct (span, entity) pairs, and facts about each span."""

    span: Array
    entity: Array
    entity_count: Array  # per span
    only_entity: Array  # per span: -1 unless it has exactly one
    repeats_in_entity: Array  # bool per span

    @staticmethod
    def of(side: ScoredSide, span_count: int) -> "_Memberships":
        first = group_rows(side.identity, side.entity)[1]
        span, entity = side.identity[first], side.entity[first]
        entity_count = np.bincount(span, minlength=span_count)
        only_entity = np.where(entity_count == 1, greatest_per_group(span, entity, span_count), -1)
        repeats = np.bincount(side.identity, minlength=span_count) > entity_count
        return _Memberships(span, entity, entity_count, only_entity, repeats)


class SpanLinks:
    """scorer.pl's links. Each method gives, per document, those in the key, in the response and in both."""

    def __init__(self, alignment: Alignment) -> None:
        sides, count = (alignment.key, alignment.response), alignment.identity_count
        self._key, self._response = (_Memberships.of(side, count) for side in sides)
        self._document_count = len(alignment.partner)
        self._document = np.zeros(count, np.int64)
        for side in sides:
            self._document[side.identity] = side.document

    def spans(self) -> tuple[Array, Array, Array]:
        """Not links, but the distinct spans that they join."""
        in_key, in_response = self._key.entity_count > 0, self._response.entity_count > 0
        return self._count(in_key), self._count(in_response), self._count(in_key & in_response)

    def coreference(self) -> tuple[Array, Array, Array]:
        key, response = self._key, self._response
        left, right = join_equal(key.span, response.span)
        overlap = group_rows(key.entity[left], response.entity[right])[0]
        return (
            self._sharing_a_group(key.span, key.entity) + self._count(key.repeats_in_entity),
            self._sharing_a_group(response.span, response.entity) + self._count(response.repeats_in_entity),
            self._sharing_a_group(key.span[left], overlap)
            + self._count(key.repeats_in_entity & response.repeats_in_entity),
        )

    def non_coreference(self) -> tuple[Array, Array, Array]:
        """All pairs, less those whose two spans are in one entity and no other."""
        key, response = self._key, self._response
        in_key, in_response = key.entity_count > 0, response.entity_count > 0
        in_both = in_key & in_response
        together = self._within(in_both, key.only_entity) + self._within(in_both, response.only_entity)
        together -= self._within(in_both, key.only_entity, response.only_entity)
        key_links, response_links = (
            self._within(spans) - self._within(spans, side.only_entity) + self._count(side.entity_count > 1)
            for side, spans in ((key, in_key), (response, in_response))
        )
        to_itself = self._count((key.entity_count > 1) & (response.entity_count > 1))
        return key_links, response_links, self._within(in_both) - together + to_itself

    def _count(self, spans: Array, weights: Array | None = None) -> Array:
        return np.bincount(self._document[spans], weights, self._document_count).astype(np.float64)

    def _within(self, chosen: Array, *labels: Array) -> Array:
        """Pairs of chosen spans that agree on their document and on every label; -1 agrees with nothing."""
        spans = np.flatnonzero(np.logical_and.reduce([chosen, *(label >= 0 for label in labels)]))
        group, first = group_rows(*(label[spans] for label in labels or [self._document]))
        return self._count(spans[first], pairs_among(np.bincount(group)))

    def _sharing_a_group(self, span: Array, group: Array) -> Array:
        """Pairs of spans that have at least one group in common."""
        sizes = np.bincount(group)
        pairs = self._count(span, (sizes[group] - 1) / 2)
        repeated = np.bincount(span)[span] > 1
        for example, surplus in _counted_again(span[repeated], group[repeated]):
            pairs[self._document[example]] -= surplus
        return pairs


class MentionLinks:
    """The CorefUD scorer's links, in the same form. A key mention is found in the last response entity that has it."""

    def __init__(self, alignment: Alignment) -> None:
        self._key, self._response = alignment.key, alignment.response
        self._document_count = len(alignment.partner)
        found_in = alignment.look_up(alignment.response)[alignment.sought[0]]
        self._found = [column[found_in >= 0] for column in (self._key.document, self._key.entity, found_in)]

    def coreference(self) -> tuple[Array, Array, Array]:
        in_key, in_response = (self._pairs(side.document, side.entity) for side in (self._key, self._response))
        return in_key, in_response, self._pairs(*self._found)

    def non_coreference(self) -> tuple[Array, Array, Array]:
        in_key, in_response, in_both = self.coreference()
        document, key_entity, response_entity = self._found
        in_either = self._pairs(document, key_entity) + self._pairs(document, response_entity) - in_both
        key_pairs, response_pairs = self._pairs(self._key.document), self._pairs(self._response.document)
        return key_pairs - in_key, response_pairs - in_response, self._pairs(document) - in_either

    def _pairs(self, document: Array, *labels: Array) -> Array:
        """Pairs of rows that agree on their document and on every label."""
        group, first = group_rows(document, *labels)
        return np.bincount(document[first], pairs_among(np.bincount(group)), self._document_count)


def _counted_again(span: Array, group: Array) -> list[tuple[int, float]]:
    """How often summing over groups recounts a pair, in portions that each name a span of their document."""
    groups_of = defaultdict(list)
    for one_span, one_group in zip(span.tolist(), group.tolist(), strict=True):
        groups_of[one_span].append(one_group)
    alike = defaultdict(list)
    for one_span, groups in groups_of.items():
        alike[frozenset(groups)].append(one_span)
    kinds_in = defaultdict(list)
    for kind in alike:
        for one_group in kind:
            kinds_in[one_group].append(kind)

    portions = []
    for kind, spans in alike.items():
        # Whatever shares two groups with this kind shares one besides the fullest, so that one need not be walked.
        fullest = max(kind, key=lambda one_group: len(kinds_in[one_group]))
        met = Counter(other for one_group in kind - {fullest} for other in kinds_in[one_group])
        again = sum(
            (times - (fullest not in other)) * (len(alike[other]) - (other is kind)) for other, times in met.items()
        )
        portions.append((spans[0], again * len(spans) / 2))
    return portions
