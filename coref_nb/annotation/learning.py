"""One stage of the annotator while it learns, and its compression into a `Component`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coref_kernels.annotation.classifier import NARROW_ROW, SparseLearner
from coref_kernels.annotation.network import UNITS, NetworkLayer, Optimiser
from coref_kernels.base.averaging import collins_average
from coref_kernels.base.key_table import build_table
from coref_kernels.jit import Array
from coref_nb.annotation.weights import Component

_UNCLIPPED = 0.9998  # The few larger weights lose less by clipping than the rest would by coarser steps.
_RANDOM_ROWS, _ROW_SPREAD, _OUTPUT_SPREAD = 2000, 0.05, 0.1
_FIRST_SQUARE = 10.0


class Recipe(NamedTuple):
    epochs: int
    dropout: float  # the share of features hidden from each training decision
    mistakes_for_row: int  # how many mistakes a feature must be part of before it gets weights
    capacity: int  # the most features that get weights
    kept: int  # the most features that are saved
    margin: int = 0  # of a linear stage
    rate: float = 0.0  # of a network's rows
    output_rate: float = 0.0


class Trainer:
    def __init__(self, name: str, labels: Sequence[str], gold: Array, recipe: Recipe, columns: int = 0) -> None:
        self.recipe, self.columns = recipe, columns or len(labels)
        no_rows = np.zeros((0, self.columns), np.int8)
        no_features = build_table(np.zeros(0, np.uint64), np.zeros(0, np.uint32))
        self.stage = Component(name, tuple(labels), no_features, no_rows)
        places = 1 << (recipe.capacity * 3).bit_length()
        self.learner = SparseLearner(
            gold=gold.astype(np.int32),
            keys=np.zeros(places, np.uint64),
            rows=np.zeros(places, np.int32),
            weights=np.zeros(recipe.capacity * self.columns, np.float32),
            lagged=np.zeros(recipe.capacity * self.columns, np.float32),
            updates=np.zeros(recipe.capacity, np.int32),
            counters=np.array([0, 1, 0], np.int64),  # Row 0 stays zero, for unknown features.
            margin=recipe.margin,
            mistakes_for_row=recipe.mistakes_for_row,
            dropout=round(recipe.dropout * 256),
        )

    def finished(self) -> Component:
        """The averaged weights of the features that matter most, in eight bits."""
        learner, stage, columns = self.learner, self.stage, self.columns
        steps, used, _ = learner.counters.tolist()
        places = np.flatnonzero(learner.rows > 0)
        rows = learner.rows[places]
        average = collins_average(learner.weights[: used * columns], learner.lagged[: used * columns], steps)
        weights = average.reshape(used, columns)[rows]
        importance = np.linalg.norm(weights, axis=1) * np.sqrt(learner.updates[rows])
        kept = np.argsort(-importance, kind="stable")[: self.recipe.kept]
        features = build_table(learner.keys[places[kept]], np.arange(1, len(kept) + 1, dtype=np.uint32))
        table = np.pad(_eight_bits(weights[kept]), ((1, 0), (0, -columns % NARROW_ROW)))
        return Component(stage.name, stage.labels, features, table)


class NetworkTrainer(Trainer):
    def __init__(
        self, name: str, labels: Sequence[str], gold: Array, recipe: Recipe, outputs: int, random: np.random.Generator
    ) -> None:
        super().__init__(name, labels, gold, recipe, UNITS)
        # The first features to earn a row are the commonest. Random values in those rows set the units apart.
        seeded = self.learner.weights[UNITS : _RANDOM_ROWS * UNITS]
        seeded[:] = random.normal(0, _ROW_SPREAD, len(seeded))
        weights = random.normal(0, _OUTPUT_SPREAD, (outputs, UNITS)).astype(np.float32)
        self.layer = NetworkLayer(weights, np.zeros(UNITS, np.float32), np.zeros((0, UNITS), np.int16))
        squares = np.full(recipe.capacity, _FIRST_SQUARE, np.float32)
        self.optimiser = Optimiser(
            np.zeros_like(self.layer.outputs), np.zeros(UNITS, np.float32), squares, recipe.rate, recipe.output_rate
        )

    def finished_outputs(self) -> Array:
        average = collins_average(self.layer.outputs, self.optimiser.lagged, self.learner.counters[0])
        return _eight_bits(average).astype(np.int16)


def _eight_bits(weights: Array) -> Array:
    largest = np.quantile(np.abs(weights).max(axis=1), _UNCLIPPED) if weights.any() else 1
    return np.clip(np.rint(weights * (127 / largest)), -127, 127).astype(np.int8)
