"""The two update rules, behind one interface.

`learn` takes a block's examples in turn, with the labels of the whole graph. `weights` are, by feature id, those that a
model saved now would have.
"""

import numpy as np

from coref_kernels.base.averaging import collins_average
from coref_kernels.jit import Array
from coref_kernels.learning.blocks import Block, most_arcs
from coref_kernels.learning.perceptron import FEATURE, Perceptron, PerceptronRules, learn_pairs, learn_trees
from coref_kernels.learning.softmax_margin import Descent, descend
from coref_kernels.linking.decoding import Label
from coref_nb.config import Config

_FRESH_SQUARES = 0.1
_TRAINED_SQUARES = 4.0  # A weight that an earlier training set moves slowly.
_WEIGHTS_PER_ARC = 16  # Snapshots are spaced so that they cost little beside the learning between them.
_RECENCY = 4


def costs_of(config: Config) -> Array:
    costs = np.zeros(len(Label))
    costs[Label.CORRECT] = config.cost == "tree"
    costs[Label.WRONG_LINK] = 1
    costs[Label.FALSE_NEW] = 1 + config.root_loss
    costs[Label.FALSE_LINK] = 1 + config.false_link_loss
    return costs * config.margin


class PerceptronLearner:
    def __init__(self, config: Config, initial_weights: Array) -> None:
        self._averaging, self._substructure = config.averaging, config.substructure
        self._rules = PerceptronRules(
            anaphors_per_step=1 if config.substructure == "anaphor" else 1 << 31,
            closest_gold=config.gold_arc == "closest",
            costs=costs_of(config),
            only_if_inconsistent=config.cost == "consistency",
            threshold=config.threshold,
            dropout=float(config.dropout),
            seed=config.seed,
        )
        features = np.zeros(len(initial_weights), FEATURE)
        features["weight"], features["count"] = initial_weights, config.threshold * (initial_weights != 0)
        pending = np.zeros(len(features), np.int32)
        self._state = Perceptron(features, initial_weights.copy(), pending, steps=np.zeros(1, np.int64))

    def learn(self, block: Block, labels: Array) -> None:
        trees = np.empty((2, most_arcs(block)), np.int64)
        if self._substructure == "pair":
            learn_pairs(self._state, self._rules, block, labels, trees)
        else:
            learn_trees(self._state, self._rules, block, labels, np.empty(most_arcs(block), np.float32), trees)

    def end_epoch(self) -> None:
        """A feature that has not reached the threshold starts again."""
        counts = self._state.features["count"]
        counts[counts < self._rules.threshold] = 0

    def weights(self) -> Array:
        features = self._state.features
        weights = features["weight"]
        if self._averaging == "collins":
            weights = collins_average(weights, features["lagged"], int(self._state.steps[0]))
        elif self._averaging == "changes":
            weights = np.where(features["changes"] > 0, features["sum"] / np.maximum(features["changes"], 1), weights)
        return np.where(features["count"] >= self._rules.threshold, weights, 0).astype(np.float32)


class SoftmaxMarginLearner:
    """Its weights are an average of snapshots, the later ones counting more, so the last documents do not tilt it."""

    def __init__(self, config: Config, initial_weights: Array) -> None:
        squares = np.where(initial_weights != 0, _TRAINED_SQUARES, _FRESH_SQUARES).astype(np.float32)
        closest = config.gold_arc == "closest"
        rate, decay = float(config.rate), float(config.decay)
        self._descent = Descent(initial_weights.copy(), squares, costs_of(config), closest, rate, decay)
        self._average, self._snapshots, self._arcs_since_snapshot = initial_weights, 0, 0

    def learn(self, block: Block, labels: Array) -> None:
        examples, scores, first = block.examples, np.empty(most_arcs(block), np.float32), 0
        for stop, arcs in enumerate((examples["stop_arc"] - examples["first_arc"]).tolist(), start=1):
            self._arcs_since_snapshot += arcs
            is_due = self._arcs_since_snapshot * _WEIGHTS_PER_ARC >= len(self._average)
            if is_due or stop == len(examples):
                descend(self._descent, block._replace(examples=examples[first:stop]), labels, scores)
                first = stop
            if is_due:
                self._average, self._snapshots, self._arcs_since_snapshot = self.weights(), self._snapshots + 1, 0

    def end_epoch(self) -> None:
        pass

    def weights(self) -> Array:
        share = np.float32(_RECENCY / (self._snapshots + _RECENCY))
        average: Array = self._average + share * (self._descent.weights - self._average)
        return average


Learner = PerceptronLearner | SoftmaxMarginLearner


def make_learner(config: Config, initial_weights: Array) -> Learner:
    return (PerceptronLearner if config.update == "perceptron" else SoftmaxMarginLearner)(config, initial_weights)
