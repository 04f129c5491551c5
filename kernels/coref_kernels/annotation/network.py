"""A perceptron with one hidden layer, for the parser, whose decisions turn on many facts at once.

Features are hashed and looked up as in `classifier`, but a feature's row holds its share of each hidden unit rather
than of each class. In prediction all numbers are whole, so the order of a sum does not matter.
"""

from typing import NamedTuple

import numpy as np

from coref_kernels.annotation.classifier import (
    Classifier,
    Scratch,
    SparseLearner,
    add_weights,
    find_learnt_rows,
    hash_features,
    row_after_mistake,
)
from coref_kernels.annotation.sheet import Sheet
from coref_kernels.base.averaging import nudge
from coref_kernels.base.simd import dot, load, lowest_bit
from coref_kernels.jit import Array, helper, max, min

UNITS = 128
_CEILING = 1023
_NEGLIGIBLE = 0.03


class NetworkLayer(NamedTuple):
    """Of int16 in prediction, and of float32 in training."""

    outputs: Array  # [outputs, UNITS]
    hidden: Array  # [UNITS]


class Optimiser(NamedTuple):
    """What gradient descent needs beside a `SparseLearner`."""

    lagged: Array  # float32, flat, for the average of `NetworkLayer.outputs`
    gradient: Array  # float32[UNITS]
    squares: Array  # float32 per row, for AdaGrad
    rate: float
    output_rate: float


@helper
def activate(
    sheet: Sheet, classifier: Classifier, scratch: Scratch, hidden: Array, learner: SparseLearner | None
) -> None:
    hash_features(sheet.cells, classifier, scratch)
    if learner is None:
        add_weights(classifier, scratch)
        for unit in range(UNITS):
            hidden[unit] = min(max(scratch.scores[unit], 0), _CEILING)
    else:
        find_learnt_rows(learner, scratch)
        for unit in range(UNITS):
            hidden[unit] = 0
        for index in range(len(scratch.found)):
            first = np.uint64(scratch.found[index] * UNITS)
            for unit in range(UNITS):
                hidden[unit] += learner.weights[first + np.uint64(unit)]
        for unit in range(UNITS):
            hidden[unit] = max(hidden[unit], np.float32(0))
        learner.counters[0] += 1


@helper
def choose(layer: NetworkLayer, first: int, allowed: int) -> tuple[int, np.float32]:
    """The best of the `allowed` outputs, counted from `first`, and its score."""
    best, best_score = 0, np.float32(-np.inf)
    while allowed:
        candidate, allowed = lowest_bit(allowed), allowed & (allowed - 1)
        score = dot(load(layer.outputs, (first + candidate) * UNITS, UNITS), load(layer.hidden, 0, UNITS))
        if score > best_score:
            best, best_score = candidate, score
    return best, best_score


@helper
def correct_outputs(
    layer: NetworkLayer, first: int, allowed: int, correct: int, step: int, optimiser: Optimiser
) -> bool:
    """Take a logistic step from the best wrong output to the best right one, unless it would be negligible."""
    if not (allowed & correct and allowed & ~correct):
        return False
    right, right_score = choose(layer, first, allowed & correct)
    wrong, wrong_score = choose(layer, first, allowed & ~correct)
    error = np.float32(1 / (1 + np.exp(right_score - wrong_score)))
    if error < _NEGLIGIBLE:
        return False
    right, wrong = first + right, first + wrong
    for unit in range(UNITS):
        if layer.hidden[unit] > 0:
            optimiser.gradient[unit] += error * (layer.outputs[right, unit] - layer.outputs[wrong, unit])
        change = np.float32(optimiser.output_rate) * error * layer.hidden[unit]
        nudge(layer.outputs, optimiser.lagged, (right, unit), change, step)
        nudge(layer.outputs, optimiser.lagged, (wrong, unit), -change, step)
    return True


@helper
def correct_rows(learner: SparseLearner, keys: Array, optimiser: Optimiser) -> None:
    """Pass the gradient on to the features' rows, and clear it."""
    gradient, square, step = optimiser.gradient, np.float32(0), np.float32(learner.counters[0])
    for unit in range(UNITS):
        square += gradient[unit] * gradient[unit]
    for key in keys:
        row = row_after_mistake(learner, key)
        if row:
            optimiser.squares[row] += square
            rate, first = np.float32(optimiser.rate / np.sqrt(optimiser.squares[row])), np.uint64(row * UNITS)
            for unit in range(UNITS):
                nudge(learner.weights, learner.lagged, first + np.uint64(unit), rate * gradient[unit], step)
    for unit in range(UNITS):
        gradient[unit] = 0
