"""The latent, sparse, averaged perceptron with margin, root loss and dropout: the thesis's Figure 3.13."""

from typing import NamedTuple

import numpy as np

from coref_kernels.base.hashing import combine
from coref_kernels.base.simd import prefetch
from coref_kernels.features.templates import Bundles
from coref_kernels.jit import Array, helper, kernel, min
from coref_kernels.learning.blocks import Block, score_bundles
from coref_kernels.learning.difference import FeatureDifference, subtract_trees
from coref_kernels.linking.decoding import Label, constrained_arc, loss_augmented_arc

# The figure's w, u, t and s (the sum of the values that w took when it changed), and what Collins's average needs.
FEATURE = np.dtype([("weight", "f4"), ("count", "i4"), ("changes", "i8"), ("sum", "f8"), ("lagged", "f8")])
_ROWS_AHEAD = 16  # how early to ask for memory


class PerceptronRules(NamedTuple):
    closest_gold: bool  # the gold arc is the closest correct one, not the best-scoring
    costs: Array  # float64 per Label, from C and r; a CORRECT arc other than the gold one pays costs[CORRECT]
    only_if_inconsistent: bool
    threshold: int  # T
    dropout: float  # the probability that an update is counted
    seed: int


class Perceptron(NamedTuple):
    features: Array  # FEATURE per id
    scoring: Array  # float32 per id: w where u has reached the threshold, else 0
    steps: Array  # one element: examples seen


class TreeRoom(NamedTuple):
    """Enough for the largest example."""

    scores: Array  # float32 per arc
    trees: Array  # two rows of an int64 per anaphor
    sums: Array  # float32 per bundle
    shares: Array  # two rows of an int32 zero per bundle


@kernel
def learn_trees(
    state: Perceptron,
    rules: PerceptronRules,
    difference: FeatureDifference,
    block: Block,
    all_labels: Array,
    room: TreeRoom,
) -> None:
    """The figure's loop over the documents (x, y). A tree is each anaphor's chosen arc."""
    for x in block.examples:
        bundles = Bundles(block.lookup[x.first_lookup : x.stop_lookup], block.ids[x.first_id : x.stop_id])
        y, offsets = all_labels[x.first_arc : x.stop_arc], block.offsets[x.first_offset : x.stop_offset]
        score_bundles(bundles, state.scoring, room.sums, block.priors[x.first_arc : x.stop_arc], room.scores)
        gold, predicted, is_consistent = room.trees[0, : len(offsets) - 1], room.trees[1], True
        for anaphor in range(len(gold)):
            first, stop = offsets[anaphor], offsets[anaphor + 1]
            gold[anaphor] = constrained_arc(room.scores, y, first, stop, rules.closest_gold)
            predicted[anaphor] = loss_augmented_arc(room.scores, y, rules.costs, first, stop, gold[anaphor])
            is_consistent &= predicted[anaphor] == gold[anaphor] or y[predicted[anaphor]] == Label.CORRECT
        if not (is_consistent and rules.only_if_inconsistent):
            size = subtract_trees(difference, bundles, len(y), gold, predicted, room.shares)
            update(state, rules, difference.changed, size)
        state.steps[0] += 1


@helper
def update(state: Perceptron, rules: PerceptronRules, changed: Array, size: int) -> None:
    """The figure's four assignments, for the features in which the two structures differ."""
    dice = combine(np.uint64(rules.seed), state.steps[0])
    for row in range(size):
        number, change = np.uint32(changed[row, 0]), changed[row, 1]
        prefetch(state.features, changed[min(row + _ROWS_AHEAD, size - 1), 0])
        feature = state.features[number]
        feature.weight += change
        feature.sum += feature.weight
        feature.count += np.int64(combine(dice, number) >> np.uint64(11)) * 2.0**-53 < rules.dropout
        feature.changes += 1
        feature.lagged += change * state.steps[0]
        state.scoring[number] = feature.weight if feature.count >= rules.threshold else state.scoring[number]


@kernel
def reset_counts(features: Array, threshold: int) -> None:
    """After an epoch, a feature that has not reached the threshold starts again."""
    for feature in features:
        if 0 < feature.count < threshold:
            feature.count = 0
