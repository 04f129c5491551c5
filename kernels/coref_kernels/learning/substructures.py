"""The perceptron over the slides' smaller substructures: one anaphor's choice, and one pair."""

import numpy as np

from coref_kernels.features.templates import Csr
from coref_kernels.jit import Array, helper, kernel
from coref_kernels.learning.blocks import Block, sum_weights
from coref_kernels.learning.difference import FeatureDifference, add_features, collect
from coref_kernels.learning.perceptron import Perceptron, PerceptronRules, update
from coref_kernels.linking.decoding import Label, constrained_arc, loss_augmented_arc


@helper
def _correct(
    state: Perceptron, rules: PerceptronRules, difference: FeatureDifference, csr: Csr, gold: int, predicted: int
) -> None:
    edges, ids = csr
    add_features(difference.pending, ids, np.int64(edges[gold]), np.int64(edges[gold + 1]), np.int64(1))
    add_features(difference.pending, ids, np.int64(edges[predicted]), np.int64(edges[predicted + 1]), np.int64(-1))
    size = np.int64(0)
    for arc in (gold, predicted):
        size = collect(difference, ids, np.int64(edges[arc]), np.int64(edges[arc + 1]), size)
    update(state, rules, difference.changed, size)


@kernel
def learn_anaphors(
    state: Perceptron,
    rules: PerceptronRules,
    difference: FeatureDifference,
    block: Block,
    all_labels: Array,
    scores: Array,
) -> None:
    for one in block.examples:
        csr, priors = Csr(block.lookup[one.first_lookup :], block.ids[one.first_id :]), block.priors[one.first_arc :]
        labels, offsets = all_labels[one.first_arc :], block.offsets[one.first_offset : one.stop_offset]
        for anaphor in range(len(offsets) - 1):
            for arc in range(offsets[anaphor], offsets[anaphor + 1]):
                scores[arc] = priors[arc] + sum_weights(csr, state.scoring, arc)
            first, stop = offsets[anaphor], offsets[anaphor + 1]
            gold = constrained_arc(scores, labels, first, stop, rules.closest_gold)
            predicted = loss_augmented_arc(scores, labels, rules.costs, first, stop, gold)
            if predicted != gold and (labels[predicted] != Label.CORRECT or not rules.only_if_inconsistent):
                _correct(state, rules, difference, csr, gold, predicted)
            state.steps[0] += 1


@kernel
def learn_pairs(
    state: Perceptron, rules: PerceptronRules, difference: FeatureDifference, block: Block, all_labels: Array
) -> None:
    """Learn from each pair alone. Its label is + when its arc outscores the anaphor's root arc, which stands for -."""
    for one in block.examples:
        csr, priors = Csr(block.lookup[one.first_lookup :], block.ids[one.first_id :]), block.priors[one.first_arc :]
        labels, offsets = all_labels[one.first_arc :], block.offsets[one.first_offset : one.stop_offset]
        for anaphor in range(len(offsets) - 1):
            root = offsets[anaphor]
            for arc in range(root + 1, offsets[anaphor + 1]):
                if labels[arc] == Label.IGNORED:
                    continue
                lead = priors[arc] - priors[root] + sum_weights(csr, state.scoring, arc)
                lead, is_positive = lead - sum_weights(csr, state.scoring, root), labels[arc] == Label.CORRECT
                lead += -rules.costs[Label.FALSE_NEW.value] if is_positive else rules.costs[labels[arc]]
                if (lead > 0) != is_positive:
                    _correct(state, rules, difference, csr, arc if is_positive else root, root if is_positive else arc)
                state.steps[0] += 1
