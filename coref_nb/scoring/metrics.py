"""Every metric's numerators and denominators per document, from the sparse table of entity overlaps."""

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.ragged import group_rows, join_equal
from coref_nb.scoring.alignment import Alignment, ScoredSide
from coref_nb.scoring.assignment import best_matching
from coref_nb.scoring.links import MentionLinks, SpanLinks, pairs_among
from coref_nb.scoring.scores import TALLIES
from coref_nb.scoring.zeros import zero_counts

Tally = tuple[Array, Array, Array, Array]  # recall's numerator and denominator, then precision's


def tally(alignment: Alignment) -> Array:
    """Counts of shape (key documents, `TALLIES`, 4)."""
    overlaps, span_links = _Overlaps(alignment), SpanLinks(alignment)
    links = span_links if alignment.rules.scorer == "conll" else MentionLinks(alignment)
    tallies = {
        "muc": overlaps.muc(),
        "bcub": overlaps.bcub(),
        "ceafm": overlaps.ceafm(),
        "ceafe": overlaps.ceafe(),
        "lea": overlaps.lea(),
        "mentions": _of_sets(*span_links.spans()),
        "coreference_links": _of_sets(*links.coreference()),
        "non_coreference_links": _of_sets(*links.non_coreference()),
        "zero": zero_counts(alignment),
    }
    return np.array([tallies[name] for name in TALLIES], np.float64).transpose(2, 0, 1).copy()


def _of_sets(in_key: Array, in_response: Array, in_both: Array) -> Tally:
    return in_both, in_key, in_both, in_response


class _Overlaps:
    """A cell for each key entity and response entity that share a mention.

    Without repeated spans, every count that a cell holds is simply the number of mentions shared.
    """

    def __init__(self, alignment: Alignment) -> None:
        key, response = self.key, self.response = alignment.key, alignment.response
        self.document_count = len(alignment.partner)
        from_key, from_response = alignment.sought
        membership, first = group_rows(from_key, key.entity)
        left, right = join_equal(from_key[first], response.identity)
        # A span in several entities is found, when it is looked up, only in the last of them.
        found_in = alignment.look_up(key)[from_response]
        key_entity = np.append(key.entity[first][left], found_in[found_in >= 0])
        response_entity = np.append(response.entity[right], response.entity[found_in >= 0])
        cells, example = group_rows(key_entity, response_entity)
        cell, response_cell = np.split(cells, [len(left)])
        self.key_entity, self.response_entity = key_entity[example], response_entity[example]
        self.document = key.entity_documents[self.key_entity]
        self.key_size = key.entity_sizes[self.key_entity]
        self.response_size = response.entity_sizes[self.response_entity]

        copies = np.bincount(membership)[left]
        self.key_copies = np.bincount(cell, copies, len(example))
        self.for_precision = np.bincount(response_cell, minlength=len(example))
        if alignment.rules.scorer == "conll":  # scorer.pl looks spans up in the key for recall too.
            self.for_recall = self.for_precision
            self.recall_squares = self.precision_squares = self.for_precision * np.bincount(cell)
        else:
            is_last = alignment.look_up(response)[response.identity[right]] == response.entity[right]
            self.for_recall = np.bincount(cell, copies * is_last, len(example))
            self.recall_squares, self.precision_squares = self.for_recall**2, self.for_precision**2

    def muc(self) -> Tally:
        key_links, response_links = (self._mentions(side) - self._entities(side) for side in (self.key, self.response))
        found, correct = (self._over_cells(np.maximum(each - 1, 0)) for each in (self.for_recall, self.for_precision))
        return found, key_links, correct, response_links

    def bcub(self) -> Tally:
        return self._per_mention(self.recall_squares / self.key_size, self.precision_squares / self.response_size)

    def ceafm(self) -> Tally:
        matched = self._best_matching(self.key_copies)
        return self._per_mention(matched, matched)

    def ceafe(self) -> Tally:
        matched = self._over_cells(self._best_matching(2 * self.key_copies / (self.key_size + self.response_size)))
        return matched, self._entities(self.key), matched, self._entities(self.response)

    def lea(self) -> Tally:
        both_singletons = (self.key_size == 1) & (self.response_size == 1)

        def resolved(shared: Array, size: Array) -> Array:
            links = np.where(both_singletons, shared, pairs_among(shared))
            return size * links / np.maximum(pairs_among(size), 1)

        recall = resolved(self.for_recall, self.key_size)
        return self._per_mention(recall, resolved(self.for_precision, self.response_size))

    def _best_matching(self, similarity: Array) -> Array:
        """The similarity of the matched cells, and 0 elsewhere."""
        return similarity * best_matching(self.key_entity, self.response_entity, similarity)

    def _per_mention(self, recall: Array, precision: Array) -> Tally:
        in_key, in_response = self._mentions(self.key), self._mentions(self.response)
        return self._over_cells(recall), in_key, self._over_cells(precision), in_response

    def _over_cells(self, values: Array) -> Array:
        return np.bincount(self.document, values, self.document_count)

    def _mentions(self, side: ScoredSide) -> Array:
        return np.bincount(side.document, minlength=self.document_count)

    def _entities(self, side: ScoredSide) -> Array:
        return np.bincount(side.entity_documents, minlength=self.document_count)
