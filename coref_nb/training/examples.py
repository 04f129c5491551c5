"""A graph's features as ids, a document at a time. What does not fit in memory is instantiated again."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice

import numpy as np

from coref_kernels.base.key_table import KeyTable
from coref_kernels.features.templates import BasicFeatures, Plan, feature_ids
from coref_kernels.jit import Array
from coref_kernels.learning.blocks import EXAMPLE, Block, score_block
from coref_nb.base.parallel import in_batches, ordered_map
from coref_nb.base.ragged import owners, run_starts
from coref_nb.features.graph import Graph
from coref_nb.features.templates import Templates

MOST_ARCS_PER_EXAMPLE = 1 << 18  # A document with more is learned from in pieces.
_ARCS_PER_STEP = 1 << 17  # Python sees Ctrl-C between steps.
_ID_BYTES = 4
_PLACES = ["first_lookup", "stop_lookup", "first_id", "stop_id"]


class Examples:
    """The first examples, as many as `memory` allows, keep their features in two long arrays."""

    def __init__(
        self, graph: Graph, templates: Templates, basic: BasicFeatures, ids: KeyTable, memory: int, threads: int | None
    ) -> None:
        self._plan, self._basic, self._ids, self._threads = templates.plan, basic, ids, threads
        examples, offsets = _cut(graph)
        self._all = Block(examples, offsets, graph.prior_scores(), *_store(graph, basic, self._plan, memory))
        self._kept = self._keep()

    def __len__(self) -> int:
        return len(self._all.examples)

    def steps(self, order: Array) -> Iterator[list[Block]]:
        """The examples with the given numbers, in blocks, as many at a time as take a fraction of a second."""
        examples = self._all.examples
        sizes = (examples["stop_arc"] - examples["first_arc"]).tolist()
        fresh = ordered_map(self._instantiated, order[order >= self._kept].tolist(), self._threads)
        for step in in_batches(order.tolist(), sizes.__getitem__, _ARCS_PER_STEP):
            blocks: list[Block] = []
            for is_kept, run in groupby(step, lambda number: number < self._kept):
                numbers = list(run)
                blocks += [self._all._replace(examples=examples[numbers])] if is_kept else islice(fresh, len(numbers))
            yield blocks

    def scores(self, fold_weights: Sequence[Array], fold_of_document: Array | None = None) -> Array:
        """Each document's, by the weights of its own fold."""
        scores = np.empty(len(self._all.priors), np.float32)

        def score(step: list[Block]) -> None:
            for block in step:
                documents = block.examples["document"]
                folds = 0 * documents if fold_of_document is None else fold_of_document[documents] % len(fold_weights)
                for fold, weights in enumerate(fold_weights):
                    own = block._replace(examples=block.examples[folds == fold])
                    score_block(own, weights, scores)

        list(ordered_map(score, self.steps(np.arange(len(self))), self._threads))
        return scores

    def _instantiated(self, number: int) -> Block:
        own = self._all.examples[number : number + 1].copy()
        arcs = np.arange(own["first_arc"][0], own["stop_arc"][0])
        lookup, ids = feature_ids(self._basic, self._plan, self._ids, arcs)
        own["stop_lookup"], own["stop_id"] = len(lookup), len(ids)
        return self._all._replace(examples=own, lookup=lookup, ids=ids)

    def _keep(self) -> int:
        """Returns how many examples have found room."""
        examples, lookup, ids = self._all.examples, self._all.lookup, self._all.ids
        first_lookup = first_id = 0
        for number, block in enumerate(ordered_map(self._instantiated, range(len(self)), self._threads)):
            stop_lookup, stop_id = first_lookup + len(block.lookup), first_id + len(block.ids)
            if stop_lookup > len(lookup) or stop_lookup + stop_id > len(ids):
                return number
            lookup[first_lookup:stop_lookup], ids[first_id:stop_id] = block.lookup, block.ids
            examples[_PLACES][number] = first_lookup, stop_lookup, first_id, stop_id
            first_lookup, first_id = stop_lookup, stop_id
        return len(self)


def _store(graph: Graph, basic: BasicFeatures, plan: Plan, memory: int) -> tuple[Array, Array]:
    """Room for a block's `lookup` and `ids`, in what is left of `memory` beside the tables that features are made from.

    The second is as long as both may be together. Only the pages that are written take memory. A quarter is left
    for the weights, the labels and the examples at hand.
    """
    tables = basic.of_mentions, basic.of_pairs, graph.mentions.rows, graph.mentions.text.tokens
    free, arcs = max(memory * 3 // 4 - sum(table.nbytes for table in tables), 0) // _ID_BYTES, len(basic.anaphor)
    most_lookup = arcs + len(graph.roots)
    most = most_lookup + arcs * len(plan.seeds)
    return np.empty(min(most_lookup, free), np.uint32), np.empty(min(most, free), np.uint32)


def _cut(graph: Graph) -> tuple[Array, Array]:
    """EXAMPLE rows without features, and the offsets that they point to."""
    offsets = graph.arcs.offsets
    documents = graph.mentions["document"][graph.arcs.anaphor[graph.roots]]
    opens_document = run_starts(documents)
    arcs_so_far = graph.roots - np.maximum.accumulate(np.where(opens_document, graph.roots, 0))
    firsts = np.flatnonzero(opens_document | run_starts(arcs_so_far // MOST_ARCS_PER_EXAMPLE))
    bounds, examples = np.append(firsts, len(documents)), np.zeros(len(firsts), EXAMPLE)
    edges = bounds + np.arange(len(bounds))
    examples["document"] = documents[firsts]
    examples["first_arc"], examples["stop_arc"] = offsets[firsts], offsets[bounds[1:]]
    examples["first_offset"], examples["stop_offset"] = edges[:-1], edges[1:]
    owner = owners(edges)
    return examples, offsets[np.arange(len(owner)) - owner] - examples["first_arc"][owner]
