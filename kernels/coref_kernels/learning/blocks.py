"""Blocks of examples, as the learning kernels take them, and the scores of their arcs."""

from typing import NamedTuple

import numpy as np

from coref_kernels.base.simd import gather, load, prefetch, total, zeros
from coref_kernels.features.templates import BUNDLE, Bundles, Csr
from coref_kernels.jit import Array, helper, kernel

_LANES = 8
_IDS_AHEAD = 512  # how early to ask for memory
# A document, or a piece of a long one: its range of each of a block's arrays.
EXAMPLE = np.dtype(
    [("document", "i8")]
    + [(f"{edge}_{name}", "i8") for name in ("arc", "offset", "lookup", "id") for edge in ("first", "stop")]
)


class Block(NamedTuple):
    examples: Array  # EXAMPLE rows
    offsets: Array  # int64: of each example's anaphors, from its own first arc
    priors: Array  # float32 per arc
    lookup: Array  # With `ids`, each example's `Csr` or `Bundles`.
    ids: Array


@helper
def sum_weights(csr: Csr, weights: Array, arc: int) -> np.float32:
    ids, at, stop = csr.ids, np.uint64(csr.offsets[arc]), np.uint64(csr.offsets[arc + 1])
    one, two, three, four = np.uint64(1), np.uint64(2), np.uint64(3), np.uint64(4)
    a = b = c = d = np.float32(0)  # Four running sums keep the gathers independent.
    while at + four <= stop:
        prefetch(ids, np.int64(at) + _IDS_AHEAD)
        a, b = a + weights[ids[at]], b + weights[ids[at + one]]
        c, d = c + weights[ids[at + two]], d + weights[ids[at + three]]
        at += four
    while at < stop:
        a += weights[ids[at]]
        at += one
    return (a + b) + (c + d)


@helper
def score_bundles(bundles: Bundles, weights: Array, sums: Array, priors: Array, scores: Array) -> None:
    """`sums` is room for a number per bundle."""
    ids, of_arcs, runs = bundles.ids, bundles.of_arcs, len(bundles.of_arcs) // len(priors)
    for bundle in range(np.uint64(len(ids) // BUNDLE)):
        sums[bundle] = total(gather(weights, 0, load(ids, bundle * np.uint64(BUNDLE), BUNDLE)))
    whole = runs - runs % _LANES
    for arc in range(len(priors)):
        lanes, rest = zeros(np.float32, _LANES), np.float32(0)
        for run in range(0, whole, _LANES):
            lanes = lanes + gather(sums, 0, load(of_arcs, arc * runs + run, _LANES))
        for run in range(whole, runs):
            rest += sums[of_arcs[np.uint64(arc * runs + run)]]
        scores[np.uint64(arc)] = priors[np.uint64(arc)] + (total(lanes) + rest)


@kernel
def score_block(block: Block, is_bundled: bool, weights: Array, sums: Array, scores: Array) -> None:
    """Set the scores of the examples' arcs, among those of the whole graph."""
    for one in block.examples:
        lookup, ids = block.lookup[one.first_lookup : one.stop_lookup], block.ids[one.first_id : one.stop_id]
        priors, own = block.priors[one.first_arc : one.stop_arc], scores[one.first_arc : one.stop_arc]
        if is_bundled:
            score_bundles(Bundles(lookup, ids), weights, sums, priors, own)
        else:
            for arc in range(len(priors)):
                own[arc] = priors[arc] + sum_weights(Csr(lookup, ids), weights, arc)


def room_for(block: Block) -> tuple[int, int]:
    """The most arcs that one of the examples has, and the most bundles that it can have."""
    examples = block.examples
    arcs, ids = examples["stop_arc"] - examples["first_arc"], examples["stop_id"] - examples["first_id"]
    return int(arcs.max(initial=0)), int(ids.max(initial=0)) // BUNDLE
