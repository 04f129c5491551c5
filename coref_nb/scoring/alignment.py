"""Deciding which response mention stands for which key mention."""

import functools
from dataclasses import dataclass

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.ragged import greatest_per_group, group_rows, is_first, join_between, join_equal
from coref_nb.corpus.columns import Corpus
from coref_nb.scoring.assignment import best_matching, dense_matching
from coref_nb.scoring.documents import pair_documents
from coref_nb.scoring.node_sets import NodeSets, node_sets
from coref_nb.scoring.rules import ScoringRules, is_corefud

_MOST_DENSE_CELLS = 4_000_000
_ZERO_RELATION_WEIGHT = 10


@dataclass(frozen=True, eq=False)
class ScoredSide:
    """The mentions of the key or of the response that are scored, in the corpus's order."""

    corpus: Corpus
    row: Array  # in `corpus.mentions`
    document: Array  # the key's document
    entity: Array  # numbered from 0 in order of first appearance
    identity: Array  # equal for copies of one span, and for a key and a response mention that match

    def where(self, kept: Array) -> "ScoredSide":
        entity = group_rows(self.entity[kept])[0]
        return ScoredSide(self.corpus, self.row[kept], self.document[kept], entity, self.identity[kept])

    @functools.cached_property
    def entity_sizes(self) -> Array:
        return np.bincount(self.entity)

    @functools.cached_property
    def entity_documents(self) -> Array:
        return greatest_per_group(self.entity, self.document, len(self.entity_sizes))


@dataclass(frozen=True, eq=False)
class Alignment:
    key: ScoredSide
    response: ScoredSide
    partner: Array  # for each key document, its response document or -1
    identity_count: int
    rules: ScoringRules
    node_sets: tuple[NodeSets, NodeSets]  # of the key's and the response's corpus
    renamed: Array  # for each span, numbered as the key's identities are, its identity in the response

    @functools.cached_property
    def sought(self) -> tuple[Array, Array]:
        """The identity that each key mention is looked up by in the response, and each response mention in the key.

        The CorefUD scorer has one table of matches for both directions, indexed by span, in which the response's
        entries prevail. That departs from the matching where a zero was paired past another in its own position.
        """
        spans = np.arange(len(self.renamed))
        moved = np.flatnonzero((self.renamed < len(spans)) & (self.renamed != spans))
        table, span_of = spans.copy(), np.zeros(self.identity_count, np.int64)
        table[self.renamed[moved]] = moved
        table[moved] = self.renamed[moved]
        span_of[self.renamed] = spans
        return self.renamed[table[self.key.identity]], table[span_of[self.response.identity]]

    def look_up(self, side: ScoredSide) -> Array:
        """For each identity, its entity on one side: the later of several, or -1 for none."""
        return greatest_per_group(side.identity, side.entity, self.identity_count)


def align(key: Corpus, response: Corpus, rules: ScoringRules) -> Alignment:
    partner = pair_documents(key, response)
    paired = np.flatnonzero(partner >= 0)
    key_document = np.full(len(response), -1)
    key_document[partner[paired]] = paired
    room = np.diff(key.document_tokens).astype(np.int64)
    room[paired] = np.maximum(room[paired], np.diff(response.document_tokens)[partner[paired]])
    origin = np.concatenate(([1], 1 + np.cumsum(room + 1)))  # The last is for documents that the key lacks.

    shapes: dict[tuple[int, ...], int] = {}
    with_empty_nodes = all(is_corefud(corpus) or len(corpus.empty_nodes.rank) for corpus in (key, response))
    key_sets = node_sets(key, origin[:-1], shapes, with_empty_nodes)
    response_sets = node_sets(response, origin[key_document], shapes, with_empty_nodes)
    columns = ["first", "last", "size", "shape"] + ["head"] * (rules.match == "head")
    identity, distinct = group_rows(*(np.append(getattr(key_sets, c), getattr(response_sets, c)) for c in columns))
    count = len(distinct)
    gold = _scored_side(key, np.arange(len(key)), identity[: len(key.mentions)], rules)
    found = _scored_side(response, key_document, identity[len(key.mentions) :], rules)

    matcher = _Matcher(gold, key_sets, found, response_sets, count)
    if rules.scorer == "corefud":
        matcher.match_zeros()
    matcher.match_identical()
    if rules.match != "exact":
        matcher.match_overlapping(rules.match == "partial")
    found = ScoredSide(response, found.row, found.document, found.entity, matcher.renamed[found.identity])
    if rules.scorer == "conll":
        earliest = np.lexsort((found.entity, found.identity))
        kept = found.identity >= count
        kept[earliest[group_rows(found.identity[earliest])[1]]] = True
        found = found.where(kept)
    return Alignment(gold, found, partner, 2 * count, rules, (key_sets, response_sets), matcher.renamed)


def _scored_side(corpus: Corpus, key_document: Array, identity: Array, rules: ScoringRules) -> ScoredSide:
    mentions = corpus.mentions
    entity, document = mentions.entity, key_document[mentions.document]
    first_copy = is_first(entity, identity)
    kept = (document >= 0) & (first_copy | (rules.scorer == "conll"))
    if rules.singletons == "drop":
        kept &= np.bincount(entity, first_copy)[entity] > 1
    return ScoredSide(corpus, np.arange(len(mentions)), document, entity, identity).where(kept)


class _Matcher:
    """Pairs off distinct key and response mentions one to one, in stages that each see only what is still free."""

    def __init__(
        self, key: ScoredSide, key_sets: NodeSets, response: ScoredSide, response_sets: NodeSets, count: int
    ) -> None:
        self.key, self.key_sets, self.response, self.response_sets = key, key_sets, response, response_sets
        # Indices into each side, sorted by start, end and length.
        self.free_keys, self.free_responses = group_rows(key.identity)[1], group_rows(response.identity)[1]
        self.renamed = np.arange(count) + count  # A response identity becomes that of the key mention it matches.

    def match_zeros(self) -> None:
        keys = self.free_keys[self.key_sets.empty_head[self.key.row[self.free_keys]] >= 0]
        responses = self.free_responses[self.response_sets.empty_head[self.response.row[self.free_responses]] >= 0]
        key_rows, response_rows = self.key.row[keys], self.response.row[responses]
        left, right = join_equal(self.key_sets.sentence[key_rows], self.response_sets.sentence[response_rows])
        key_arcs = _dependencies(self.key.corpus, self.key_sets.empty_head[key_rows])
        response_arcs = _dependencies(self.response.corpus, self.response_sets.empty_head[response_rows])
        weights = [_zero_similarity(key_arcs[i], response_arcs[j]) for i, j in zip(left, right, strict=True)]
        self._assign(keys, responses, left, right, np.array(weights, np.float64))

    def match_identical(self) -> None:
        left, right = join_equal(self.key.identity[self.free_keys], self.response.identity[self.free_responses])
        self._settle(self.free_keys[left], self.free_responses[right])

    def match_overlapping(self, partial: bool) -> None:
        key_sets, response_sets = self.key_sets, self.response_sets
        key_rows, response_rows = self.key.row[self.free_keys], self.response.row[self.free_responses]
        heads = key_sets.head[key_rows]
        if partial:
            left, right = join_between(heads, response_sets.first[response_rows], response_sets.last[response_rows])
        else:
            left, right = join_equal(heads, response_sets.head[response_rows])
        ours, theirs = key_rows[left], response_rows[right]
        shared = key_sets.shared_nodes(ours, response_sets, theirs)
        if partial:
            shared *= (shared == response_sets.size[theirs]) & response_sets.holds(theirs, heads[left])
        self._assign(self.free_keys, self.free_responses, left, right, shared / key_sets.size[ours])

    def _assign(self, keys: Array, responses: Array, left: Array, right: Array, weights: Array) -> None:
        """Take the heaviest one-to-one choice among the candidate pairs `keys[left]`, `responses[right]`."""
        left, right, weights = left[weights > 0], right[weights > 0], weights[weights > 0]
        chosen = best_matching(left, right, weights)
        # Where there was a choice there may be a tie, which only the official scorer's whole matrix breaks as it does.
        key_documents, response_documents = self.key.document[keys], self.response.document[responses]
        by_document = np.argsort(key_documents[left], kind="stable")
        edge_documents = key_documents[left][by_document]
        for document in np.unique(key_documents[left[~chosen]]):
            top, bottom = np.searchsorted(key_documents, (document, document + 1))
            start, stop = np.searchsorted(response_documents, (document, document + 1))
            if (bottom - top) * (stop - start) <= _MOST_DENSE_CELLS:
                edges = by_document[slice(*np.searchsorted(edge_documents, (document, document + 1)))]
                shape = (bottom - top, stop - start)
                chosen[edges] = dense_matching(shape, left[edges] - top, right[edges] - start, weights[edges])
        self._settle(keys[left[chosen]], responses[right[chosen]])

    def _settle(self, keys: Array, responses: Array) -> None:
        self.renamed[self.response.identity[responses]] = self.key.identity[keys]
        self.free_keys = self.free_keys[~np.isin(self.free_keys, keys)]
        self.free_responses = self.free_responses[~np.isin(self.free_responses, responses)]


def _dependencies(corpus: Corpus, empty_nodes: Array) -> list[set[tuple[str, str]]]:
    """The (parent, relation) pairs of each empty node."""
    columns = (corpus.strings[text].split("|") for text in corpus.empty_nodes.dependencies[empty_nodes])
    return [{arc.partition(":")[::2] for arc in column if ":" in arc} for column in columns]


def _zero_similarity(key: set[tuple[str, str]], response: set[tuple[str, str]]) -> float:
    if not key or not response:
        return 0.0
    key_parents, response_parents = {parent for parent, _ in key}, {parent for parent, _ in response}
    parent_f1 = 2 * len(key_parents & response_parents) / (len(key_parents) + len(response_parents))
    return _ZERO_RELATION_WEIGHT * 2 * len(key & response) / (len(key) + len(response)) + parent_f1
