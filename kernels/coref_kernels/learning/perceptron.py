"""The latent, sparse, averaged perceptron with margin, root loss and dropout: the thesis's Figure 3.13.

The slides' learner is the same over smaller substructures: one anaphor's choice, or one pair.
"""

from typing import NamedTuple

import numpy as np

from coref_kernels.base.hashing import combine
from coref_kernels.features.templates import Csr
from coref_kernels.jit import Array, helper, kernel, min
from coref_kernels.learning.blocks import Block, sum_weights
from coref_kernels.linking.decoding import Label, constrained_arc, loss_augmented_arc

# The figure's w, u, t and s (the sum of the values that w took when it changed), and what Collins's average needs.
FEATURE = np.dtype([("weight", "f4"), ("count", "i4"), ("changes", "i8"), ("sum", "f8"), ("lagged", "f8")])


class PerceptronRules(NamedTuple):
    anaphors_per_step: int  # the substructure: 1, or a whole document's
    closest_gold: bool  # the gold arc is the closest correct one, not the best-scoring
    costs: Array  # float64 per Label, from C and r; a CORRECT arc other than the gold one pays costs[CORRECT]
    only_if_inconsistent: bool
    threshold: int  # T
    dropout: float  # the probability that an update is counted
    seed: int


class Perceptron(NamedTuple):
    features: Array  # FEATURE per id
    scoring: Array  # float32 per id: w where u has reached the threshold, else 0
    pending: Array  # int32 per id, and all zeros between steps
    steps: Array  # one element: substructures seen


@kernel
def learn_trees(
    state: Perceptron, rules: PerceptronRules, block: Block, labels: Array, scores: Array, trees: Array
) -> None:
    """The figure's loop over the documents (x, y). A tree is each anaphor's chosen arc."""
    for x in block.examples:
        phi, y = Csr(block.lookup[x.first_lookup :], block.ids[x.first_id :]), labels[x.first_arc :]
        offsets, gold, predicted = block.offsets[x.first_offset : x.stop_offset], trees[0], trees[1]
        for start in range(0, len(offsets) - 1, rules.anaphors_per_step):
            errors, is_consistent = np.int64(0), True
            for anaphor in range(start, min(start + rules.anaphors_per_step, len(offsets) - 1)):
                first, stop = offsets[anaphor], offsets[anaphor + 1]
                for arc in range(first, stop):
                    scores[arc] = block.priors[x.first_arc + arc] + sum_weights(phi, state.scoring, arc)
                gold[errors] = constrained_arc(scores, y, first, stop, rules.closest_gold)
                predicted[errors] = loss_augmented_arc(scores, y, rules.costs, first, stop, gold[errors])
                if predicted[errors] != gold[errors]:
                    is_consistent &= y[predicted[errors]] == Label.CORRECT
                    errors += 1
            if not (is_consistent and rules.only_if_inconsistent):
                _update(state, rules, phi, trees, errors)
            state.steps[0] += 1


@kernel
def learn_pairs(state: Perceptron, rules: PerceptronRules, block: Block, labels: Array, trees: Array) -> None:
    """Learn from each pair alone. Its label is + when its arc outscores the anaphor's root arc, which stands for -."""
    for x in block.examples:
        phi, y = Csr(block.lookup[x.first_lookup :], block.ids[x.first_id :]), labels[x.first_arc :]
        offsets, priors = block.offsets[x.first_offset : x.stop_offset], block.priors[x.first_arc :]
        for anaphor in range(len(offsets) - 1):
            root = offsets[anaphor]
            for arc in range(root + 1, offsets[anaphor + 1]):
                if y[arc] == Label.IGNORED:
                    continue
                lead = priors[arc] - priors[root] + sum_weights(phi, state.scoring, arc)
                lead, is_positive = lead - sum_weights(phi, state.scoring, root), y[arc] == Label.CORRECT
                lead += -rules.costs[Label.FALSE_NEW.value] if is_positive else rules.costs[y[arc]]
                trees[0, 0], trees[1, 0] = (arc, root) if is_positive else (root, arc)
                _update(state, rules, phi, trees, np.int64((lead > 0) != is_positive))
                state.steps[0] += 1


@helper
def _update(state: Perceptron, rules: PerceptronRules, phi: Csr, trees: Array, errors: int) -> None:
    """The figure's four assignments, for the features in which the gold arcs and the predicted ones differ."""
    dice, (edges, ids), pending = combine(np.uint64(rules.seed), state.steps[0]), phi, state.pending
    for place in range(2 * errors):
        arc = trees[place & 1, place >> 1]
        for at in range(edges[arc], edges[arc + 1]):
            pending[ids[at]] += 1 - 2 * (place & 1)
    for place in range(2 * errors):
        arc = trees[place & 1, place >> 1]
        for at in range(edges[arc], edges[arc + 1]):
            number, change = ids[at], pending[ids[at]]
            if change:
                feature, pending[number] = state.features[number], 0
                feature.weight += change
                feature.sum += feature.weight
                feature.count += np.int64(combine(dice, number) >> np.uint64(11)) * 2.0**-53 < rules.dropout
                feature.changes += 1
                feature.lagged += change * state.steps[0]
                state.scoring[number] = feature.weight if feature.count >= rules.threshold else 0
