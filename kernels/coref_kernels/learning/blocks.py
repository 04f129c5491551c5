"""Blocks of examples, as the learning kernels take them, and the scores of their arcs."""

from typing import NamedTuple

import numpy as np

from coref_kernels.base.simd import prefetch
from coref_kernels.features.templates import Csr
from coref_kernels.jit import Array, helper, kernel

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
    lookup: Array  # With `ids`, each example's `Csr`.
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


@kernel
def score_block(block: Block, weights: Array, scores: Array) -> None:
    """Set the scores of the examples' arcs, among those of the whole graph."""
    for one in block.examples:
        csr = Csr(block.lookup[one.first_lookup :], block.ids[one.first_id :])
        for arc in range(one.first_arc, one.stop_arc):
            scores[arc] = block.priors[arc] + sum_weights(csr, weights, arc - one.first_arc)


def most_arcs(block: Block) -> int:
    return int((block.examples["stop_arc"] - block.examples["first_arc"]).max(initial=0))
