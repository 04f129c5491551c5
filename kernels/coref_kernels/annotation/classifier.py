"""The linear classifier behind the annotator's tags and entities, and its margin perceptron.

A stage puts a few tokens in *focus*. An *atom* is one field of one such token, and a feature is the hash of a
template's atoms. `learner` is None in prediction, and Numba then drops the training code before compiling.
"""

from typing import NamedTuple

import numpy as np

from coref_kernels.base.averaging import nudge
from coref_kernels.base.hashing import combine, mix
from coref_kernels.base.key_table import KeyTable, find_block
from coref_kernels.base.simd import load, prefetch, resized, store, zeros
from coref_kernels.jit import Array, helper, max

NARROW_ROW = 16  # columns that are added at once
_HALF = np.uint64(32)
_NO_SCORE = -(1 << 15)


class Classifier(NamedTuple):
    """A feature's key is the hash of its template's seed plus a weighted sum of atoms."""

    seeds: Array  # uint64 per template
    features: KeyTable  # from a key to its row of weights
    weights: Array  # int8[rows, classes padded to a multiple of NARROW_ROW], with row 0 all zeros
    classes: int


class Scratch(NamedTuple):
    focus: Array  # uint32 tokens
    keys: Array  # uint64 per template: the sum of its atoms, and then its key
    places: Array  # uint64 per template: where its row begins among the weights
    found: Array  # uint32 row of weights per template
    scores: Array  # int16 per column of weights


class SparseLearner(NamedTuple):
    gold: Array  # int32 per token; for the parser, a row of heads and one of relations
    keys: Array  # uint64, open addressing: each feature that has been part of a mistake
    rows: Array  # int32 beside `keys`: its row of weights, or minus its mistakes until it has earned one
    weights: Array  # float32[capacity * columns]
    lagged: Array  # likewise
    updates: Array  # int32 per row
    counters: Array  # int64: decisions made, rows in use, keys in use
    margin: int
    mistakes_for_row: int
    dropout: int  # in 256ths


@helper
def find_rows(classifier: Classifier, scratch: Scratch, count: int) -> None:
    """Set the first `count` keys and places. Memory is slow, so all rows are asked for before any is used."""
    width = np.uint64(len(scratch.scores))
    for index in range(count):
        scratch.keys[index] = mix(scratch.keys[index] + classifier.seeds[index])
    find_block(classifier.features, scratch.keys, count, scratch.places, scratch.found)
    for index in range(count):
        place = scratch.places[index] = scratch.found[index] * width
        prefetch(classifier.weights, place)
        prefetch(classifier.weights, place + width - np.uint64(1))


@helper
def _best(scores: Array, classes: int) -> np.int64:
    """The first of the highest-scoring classes."""
    best = np.int32(_NO_SCORE * 64)
    for candidate in range(classes):
        best = max(best, np.int32(scores[candidate] * 64 + 63 - candidate))
    return np.int64(63 - (best & 63))


@helper
def _place_of(keys: Array, key: np.uint64) -> np.int64:
    place = np.int64(key >> _HALF) & (len(keys) - 1)
    while keys[place] != key and keys[place] != 0:
        place = (place + 1) & (len(keys) - 1)
    return place


@helper
def find_learnt_rows(learner: SparseLearner, classifier: Classifier, scratch: Scratch) -> None:
    """Set the keys and their rows, with some features hidden at random."""
    for index in range(len(scratch.keys)):
        key = mix(scratch.keys[index] + classifier.seeds[index])
        scratch.keys[index] = key * (np.int64(combine(key, learner.counters[0]) >> np.uint64(56)) >= learner.dropout)
        scratch.found[index] = max(learner.rows[_place_of(learner.keys, scratch.keys[index])], 0)


@helper
def row_after_mistake(learner: SparseLearner, key: np.uint64) -> int:
    """Count a mistake against a feature. Returns its row, or 0 if it has not earned one."""
    counters, rows, place = learner.counters, learner.rows, _place_of(learner.keys, key)
    if key == 0 or (rows[place] == 0 and counters[2] * 4 > len(rows) * 3):
        return 0
    if rows[place] <= 0:
        counters[2] += rows[place] == 0
        learner.keys[place] = key
        rows[place] -= 1
        if -rows[place] < learner.mistakes_for_row or counters[1] == len(learner.updates):
            return 0
        rows[place] = counters[1]
        counters[1] += 1
    learner.updates[rows[place]] += 1
    return rows[place]


@helper
def _learn(learner: SparseLearner, classifier: Classifier, scratch: Scratch, allowed: int, correct: int) -> None:
    scores, step, classes = scratch.scores, learner.counters[0], classifier.classes
    find_learnt_rows(learner, classifier, scratch)
    for column in range(classes):
        scores[column] = 0
    for row in scratch.found:
        for column in range(classes):
            scores[column] += np.int32(learner.weights[np.uint64(row * classes) + np.uint64(column)])
    if correct < allowed and allowed > 1:
        right_score, scores[correct] = scores[correct], _NO_SCORE
        wrong = _best(scores, allowed)
        scores[correct] = right_score
        if right_score < scores[wrong] + learner.margin:
            for key in scratch.keys:
                row = row_after_mistake(learner, key)
                if row:
                    nudge(learner.weights, learner.lagged, row * classes + correct, 1, step)
                    nudge(learner.weights, learner.lagged, row * classes + wrong, -1, step)
    learner.counters[0] += 1


@helper
def decide(classifier: Classifier, scratch: Scratch, allowed: int, correct: int, learner: SparseLearner | None) -> int:
    """The best of the first `allowed` classes, given the sums of atoms. A learner also learns the `correct` one."""
    if learner is None:
        find_rows(classifier, scratch, len(scratch.keys))
        for column in range(0, len(scratch.scores), NARROW_ROW):
            total = zeros(np.int16, NARROW_ROW)
            for index in range(len(scratch.places)):
                row = load(classifier.weights, np.int64(scratch.places[index]) + column, NARROW_ROW)
                total = total + resized(row, np.int16)
            store(scratch.scores, column, total)
    else:
        _learn(learner, classifier, scratch, allowed, correct)
    return _best(scratch.scores, allowed)
