"""The latent, sparse, averaged perceptron with margin, root loss and dropout (the thesis's Figure 3.13)."""

from typing import Any, NamedTuple

import numpy as np

from coref_kernels.base.hashing import combine
from coref_kernels.base.simd import prefetch
from coref_kernels.features.templates import BUNDLE, Bundles, Csr
from coref_kernels.jit import Array, helper, kernel
from coref_kernels.learning.blocks import Block, score_bundles, sum_weights
from coref_kernels.linking.decoding import Label, constrained_arc, loss_augmented_arc


class Rules(NamedTuple):
    closest_gold: bool  # the gold arc is the closest correct one, not the best-scoring
    costs: Array  # float64 per Label; a CORRECT arc other than the gold one pays costs[CORRECT]
    only_if_inconsistent: bool
    threshold: int
    dropout: float  # the probability that an update is counted
    seed: int


# Figure 3.13's w, u, t and s (the sum of the values that w took when it changed), and what Collins's average needs.
FEATURE = np.dtype([("weight", "f4"), ("count", "i4"), ("changes", "i8"), ("sum", "f8"), ("lagged", "f8")])
_ROWS_AHEAD = 16  # how early to ask for memory


class State(NamedTuple):
    features: Array  # FEATURE per id
    scoring: Array  # float32 per id: w where u has reached the threshold, else 0
    steps: Array  # one element: examples seen


class Tally(NamedTuple):
    """An account of what an example changes."""

    pending: Array  # int32 per id, and all zeros between examples
    changed: Array  # int32 rows of an id and its net change


def initial_state(weights: Array, counts: Array) -> State:
    features = np.zeros(len(weights), FEATURE)
    features["weight"], features["count"] = weights, counts
    return State(features, weights.copy(), np.zeros(1, np.int64))


def empty_tally(features: int) -> Tally:
    return Tally(np.zeros(features, np.int32), np.empty((features + 1, 2), np.int32))


@helper
def _add(pending: Array, ids: Array, first: int, stop: int, change: int) -> None:
    for at in range(np.uint64(first), np.uint64(stop)):
        pending[ids[at]] += change


@helper
def _collect(tally: Tally, ids: Array, first: int, stop: int, size: int) -> Any:
    """Move these features' pending changes to the list, which has `size` rows so far."""
    pending, changed = tally
    row = np.uint64(size)
    for at in range(np.uint64(first), np.uint64(stop)):
        change, pending[ids[at]] = pending[ids[at]], 0
        changed[row, 0], changed[row, 1] = ids[at], change
        row += np.uint64(change != 0)
    return np.int64(row)


@helper
def _update(state: State, rules: Rules, changed: Array, size: int) -> None:
    step = state.steps[0]
    dice = combine(np.uint64(rules.seed), step)
    for row in range(size):
        number, change = np.uint32(changed[row, 0]), changed[row, 1]
        prefetch(state.features, changed[min(row + _ROWS_AHEAD, size - 1), 0])
        feature = state.features[number]
        feature.weight += change
        feature.lagged += change * step
        feature.sum += feature.weight
        feature.changes += 1
        feature.count += np.int64(combine(dice, number) >> np.uint64(11)) * 2.0**-53 < rules.dropout
        state.scoring[number] = feature.weight if feature.count >= rules.threshold else state.scoring[number]


@helper
def _decode(rules: Rules, first: int, stop: int, labels: Array, scores: Array) -> tuple[int, int]:
    """An anaphor's gold arc and its predicted one. Both are -1 if nothing is known to be correct."""
    gold = constrained_arc(scores, labels, first, stop, rules.closest_gold)
    return gold, loss_augmented_arc(scores, labels, rules.costs, first, stop, gold) if gold >= 0 else gold


@kernel
def learn_documents(
    state: State, rules: Rules, tally: Tally, block: Block, all_labels: Array, scores: Array, sums: Array, work: Array
) -> None:
    """One step for each example, whose features are `Bundles`. `sums` and `work`, two rows of zeros, go by bundle."""
    shares, changing = work[0], work[1]
    for one in block.examples:
        of_arcs, ids = block.lookup[one.first_lookup : one.stop_lookup], block.ids[one.first_id : one.stop_id]
        labels, offsets = all_labels[one.first_arc : one.stop_arc], block.offsets[one.first_offset : one.stop_offset]
        score_bundles(Bundles(of_arcs, ids), state.scoring, sums, block.priors[one.first_arc : one.stop_arc], scores)
        runs, is_wanted = len(of_arcs) // len(labels), not rules.only_if_inconsistent
        for anaphor in range(len(offsets) - 1):
            gold, predicted = _decode(rules, offsets[anaphor], offsets[anaphor + 1], labels, scores)
            if predicted != gold:
                _add(shares, of_arcs, gold * runs, gold * runs + runs, np.int64(1))
                _add(shares, of_arcs, predicted * runs, predicted * runs + runs, np.int64(-1))
                is_wanted |= labels[predicted] != Label.CORRECT
        count = size = np.int64(0)
        for bundle in range(len(ids) // BUNDLE):
            changing[count] = bundle
            count += shares[bundle] != 0
        for bundle in changing[:count]:
            _add(tally.pending, ids, bundle * BUNDLE, bundle * BUNDLE + BUNDLE, shares[bundle] * np.int64(is_wanted))
            shares[bundle] = 0
        tally.pending[0] = 0  # the id of no feature
        for bundle in changing[:count]:
            size = _collect(tally, ids, bundle * BUNDLE, bundle * BUNDLE + BUNDLE, size)
        _update(state, rules, tally.changed, size)
        state.steps[0] += 1


@helper
def _correct(state: State, rules: Rules, tally: Tally, csr: Csr, gold: int, predicted: int) -> None:
    edges, ids = csr
    _add(tally.pending, ids, np.int64(edges[gold]), np.int64(edges[gold + 1]), np.int64(1))
    _add(tally.pending, ids, np.int64(edges[predicted]), np.int64(edges[predicted + 1]), np.int64(-1))
    size = np.int64(0)
    for arc in (gold, predicted):
        size = _collect(tally, ids, np.int64(edges[arc]), np.int64(edges[arc + 1]), size)
    _update(state, rules, tally.changed, size)


@kernel
def learn_anaphors(state: State, rules: Rules, tally: Tally, block: Block, all_labels: Array, scores: Array) -> None:
    for one in block.examples:
        csr, priors = Csr(block.lookup[one.first_lookup :], block.ids[one.first_id :]), block.priors[one.first_arc :]
        labels, offsets = all_labels[one.first_arc :], block.offsets[one.first_offset : one.stop_offset]
        for anaphor in range(len(offsets) - 1):
            for arc in range(offsets[anaphor], offsets[anaphor + 1]):
                scores[arc] = priors[arc] + sum_weights(csr, state.scoring, arc)
            gold, predicted = _decode(rules, offsets[anaphor], offsets[anaphor + 1], labels, scores)
            if predicted != gold and (labels[predicted] != Label.CORRECT or not rules.only_if_inconsistent):
                _correct(state, rules, tally, csr, gold, predicted)
            state.steps[0] += 1


@kernel
def learn_pairs(state: State, rules: Rules, tally: Tally, block: Block, all_labels: Array) -> None:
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
                    _correct(state, rules, tally, csr, arc if is_positive else root, root if is_positive else arc)
                state.steps[0] += 1


@kernel
def reset_counts(features: Array, threshold: int) -> None:
    """After an epoch, a feature that has not reached the threshold starts again."""
    for feature in features:
        if 0 < feature.count < threshold:
            feature.count = 0
