"""One stage of the annotator while it learns, and its compression into a `Stage`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coref_kernels.annotation.classifier import INLINE_CLASSES, Learner
from coref_kernels.averaging import collins_average
from coref_kernels.jit import Array
from coref_kernels.key_table import KeyTable, build_table
from coref_nb.annotation.templates import TEMPLATES
from coref_nb.annotation.weights import Stage, padded_width

_UNCLIPPED = 0.9998  # The few larger weights lose less by clipping than the rest would by coarser steps.


class Recipe(NamedTuple):
    epochs: int
    margin: int
    dropout: float  # the share of features hidden from each training decision
    mistakes_for_row: int  # how many mistakes a feature must be part of before it gets weights
    capacity: int  # the most features that get weights
    kept: int  # the most features that are saved


def empty_table() -> KeyTable:
    return build_table(np.zeros(0, np.uint64), np.zeros(0, np.uint32))


class Pupil:
    def __init__(self, name: str, labels: Sequence[str], gold: Array, recipe: Recipe) -> None:
        self.recipe = recipe
        self.stage = Stage(name, tuple(labels), TEMPLATES[name], empty_table(), np.zeros((0, 0), np.int8))
        places = 1 << (recipe.capacity * 3).bit_length()
        self.learner = Learner(
            gold=gold.astype(np.int32),
            keys=np.zeros(places, np.uint64),
            rows=np.zeros(places, np.int32),
            weights=np.zeros(recipe.capacity * len(labels), np.int32),
            lagged=np.zeros(recipe.capacity * len(labels), np.float32),
            updates=np.zeros(recipe.capacity, np.int32),
            counters=np.array([0, 1, 0], np.int64),  # Row 0 stays zero, for unknown features.
            margin=recipe.margin,
            mistakes_for_row=recipe.mistakes_for_row,
            dropout=round(recipe.dropout * 256),
        )

    def finished(self) -> Stage:
        """The averaged weights of the features that matter most, in eight bits."""
        learner, stage, classes = self.learner, self.stage, len(self.stage.labels)
        steps, used, _ = learner.counters.tolist()
        places = np.flatnonzero(learner.rows > 0)
        rows = learner.rows[places]
        average = collins_average(learner.weights[: used * classes], learner.lagged[: used * classes], steps)
        weights = average.reshape(used, classes)[rows]
        importance = np.ptp(weights, axis=1) * np.sqrt(learner.updates[rows])
        kept = np.argsort(-importance, kind="stable")[: self.recipe.kept]
        keys, weights = learner.keys[places[kept]], weights[kept]
        largest = max(np.quantile(np.abs(weights).max(axis=1), _UNCLIPPED), 1) if len(kept) else 1
        small = np.clip(np.rint(weights * min(127 / largest, 2)), -127, 127).astype(np.int8)
        if classes <= INLINE_CLASSES:
            payloads = np.pad(small, ((0, 0), (0, 4 - classes))).view(np.uint32).reshape(-1)
            table = stage.weights
        else:
            payloads = np.arange(1, len(keys) + 1, dtype=np.uint32)
            table = np.pad(small, ((1, 0), (0, padded_width(stage.labels) - classes)))
        return Stage(stage.name, stage.labels, stage.templates, build_table(keys, payloads), table)
