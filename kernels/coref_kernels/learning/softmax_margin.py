"""The softmax-margin loss with AdaGrad: the smooth counterpart of the perceptron, whose scores give probabilities."""

from typing import NamedTuple

import numpy as np

from coref_kernels.features.templates import Csr
from coref_kernels.jit import Array, helper, kernel, max
from coref_kernels.learning.blocks import Block, sum_weights
from coref_kernels.linking.decoding import Label, constrained_arc

NEGLIGIBLE_GRADIENT = 2e-3  # Most arcs are hopeless; skipping them makes an epoch several times quicker.


class Descent(NamedTuple):
    weights: Array  # float32 per feature id
    squares: Array  # float32 per feature id: AdaGrad's sum of squared gradients
    costs: Array  # float64 per Label
    closest_gold: bool
    rate: float
    decay: float  # L2 shrinkage, in proportion to the gradient's size


@helper
def _descend(descent: Descent, offsets: Array, labels: Array, csr: Csr, priors: Array, scores: Array) -> None:
    """One step per anaphor on log Σ exp(score + cost) - log Σ exp(score of a gold arc)."""
    weights, squares, costs = descent.weights, descent.squares, descent.costs
    rate, decay = np.float32(descent.rate), np.float32(descent.decay)
    for anaphor in range(len(offsets) - 1):
        first, stop = offsets[anaphor], offsets[anaphor + 1]
        closest = constrained_arc(scores, labels, first, stop, np.bool_(True))
        if closest < 0:
            continue
        highest = highest_gold = -1e30
        for arc in range(first, stop):
            if labels[arc] != Label.IGNORED:
                scores[arc] = priors[arc] + sum_weights(csr, weights, arc)
                if arc == closest or (labels[arc] == Label.CORRECT and not descent.closest_gold):
                    highest_gold = max(highest_gold, scores[arc])
                else:
                    scores[arc] += costs[labels[arc]]
                highest = max(highest, scores[arc])
        total = total_gold = 0.0
        for arc in range(first, stop):
            if labels[arc] != Label.IGNORED:
                total += np.exp(scores[arc] - highest)
                if arc == closest or (labels[arc] == Label.CORRECT and not descent.closest_gold):
                    total_gold += np.exp(scores[arc] - highest_gold)
        for arc in range(first, stop):
            if labels[arc] == Label.IGNORED:
                continue
            slope = np.exp(scores[arc] - highest) / total
            if arc == closest or (labels[arc] == Label.CORRECT and not descent.closest_gold):
                slope -= np.exp(scores[arc] - highest_gold) / total_gold
            if abs(slope) < NEGLIGIBLE_GRADIENT:
                continue
            gradient, shrinkage = np.float32(slope), np.float32(abs(slope)) * decay
            for at in range(csr.offsets[arc], csr.offsets[arc + 1]):
                feature = csr.ids[np.uint64(at)]
                squares[feature] += gradient * gradient
                weights[feature] -= rate * (gradient + shrinkage * weights[feature]) / np.sqrt(squares[feature])


@kernel
def descend(descent: Descent, block: Block, labels: Array, scores: Array) -> None:
    """`scores` is room for any one example's arcs."""
    for one in block.examples:
        csr = Csr(block.lookup[one.first_lookup :], block.ids[one.first_id :])
        offsets = block.offsets[one.first_offset : one.stop_offset]
        _descend(descent, offsets, labels[one.first_arc :], csr, block.priors[one.first_arc :], scores)
