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
    find_learnt_rows,
    find_rows,
    row_after_mistake,
)
from coref_kernels.annotation.templates import OF_BUFFER, OF_MOVE, OF_STACK, PARSER_GROUPS
from coref_kernels.base.averaging import nudge
from coref_kernels.base.simd import dot, load, lowest_bit, resized, store, zeros
from coref_kernels.jit import Array, helper, max, min

UNITS = 128
_CEILING = np.int16(1023)
_NEGLIGIBLE = 0.03


class NetworkLayer(NamedTuple):
    """Of int16 in prediction, and of float32 in training."""

    outputs: Array  # [outputs, UNITS]
    hidden: Array  # [UNITS]
    sums: Array  # int16 rows of UNITS: of the features OF_MOVE, those OF_BUFFER, and those OF_STACK at each depth


class Optimiser(NamedTuple):
    """What gradient descent needs beside a `SparseLearner`."""

    lagged: Array  # float32, flat, for the average of `NetworkLayer.outputs`
    gradient: Array  # float32[UNITS]
    squares: Array  # float32 per row, for AdaGrad
    rate: float
    output_rate: float


@helper
def activate(
    classifier: Classifier, scratch: Scratch, layer: NetworkLayer, top: int, groups: int, learner: SparseLearner | None
) -> None:
    """Set the hidden units, summing only the first `groups` of templates anew. `top` is s0's place on the stack."""
    hidden, sums = layer.hidden, layer.sums
    if learner is None:
        find_rows(classifier, scratch, PARSER_GROUPS[groups])
        for group in range(groups):
            total = zeros(np.int16, UNITS)
            for index in range(PARSER_GROUPS[group], PARSER_GROUPS[group + 1]):
                total = total + resized(load(classifier.weights, scratch.places[np.uint64(index)], UNITS), np.int16)
            store(sums, (group + top * (group == OF_STACK)) * UNITS, total)
        lasting = load(sums, OF_BUFFER * UNITS, UNITS) + load(sums, (OF_STACK + top) * UNITS, UNITS)
        store(scratch.scores, 0, load(sums, OF_MOVE * UNITS, UNITS) + lasting)
        for unit in range(UNITS):
            hidden[unit] = min(max(scratch.scores[unit], np.int16(0)), _CEILING)
    else:
        find_learnt_rows(learner, classifier, scratch)
        store(hidden, 0, zeros(np.float32, UNITS))
        for row in scratch.found:
            store(hidden, 0, load(hidden, 0, UNITS) + load(learner.weights, row * UNITS, UNITS))
        for unit in range(UNITS):
            hidden[unit] = max(hidden[unit], np.float32(0))
        learner.counters[0] += 1


@helper
def choose(layer: NetworkLayer, first: int, allowed: int) -> tuple[int, np.float32]:
    """The best of the `allowed` outputs, counted from `first`, and its score."""
    best, best_score, hidden = 0, np.float32(-np.inf), load(layer.hidden, 0, UNITS)
    while allowed:
        candidate, allowed = lowest_bit(allowed), allowed & (allowed - 1)
        score = dot(load(layer.outputs, (first + candidate) * UNITS, UNITS), hidden)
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
    store(gradient, 0, zeros(np.float32, UNITS))
