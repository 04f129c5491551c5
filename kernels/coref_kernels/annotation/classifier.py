"""The linear classifier behind the annotator's tags and entities, and its margin perceptron.

A stage puts a few tokens in *focus*. An *atom* is one field of one such token, and a feature is the hash of a
template's atoms. Sets of classes are bit masks. `learner` is None in prediction, and Numba then drops the training
code before compiling.
"""

from typing import NamedTuple

import numpy as np

from coref_kernels.annotation.sheet import Sheet
from coref_kernels.base.averaging import nudge
from coref_kernels.base.hashing import combine, mix
from coref_kernels.base.key_table import find
from coref_kernels.base.simd import load, prefetch, resized, store, zeros
from coref_kernels.jit import Array, helper, max

ATOM = np.dtype([("multiplier", "u8"), ("slot", "u1"), ("field", "u1"), ("template", "u2")], align=True)
NARROW_ROW, _WIDE_ROW = 16, 64  # columns that are added at once
_HALF = np.uint64(32)
_NO_SCORE = np.int64(-(1 << 40))


class Classifier(NamedTuple):
    """A feature's key is the hash of its template's seed plus a weighted sum of atoms."""

    atoms: Array  # ATOM rows, in the order of their templates
    seeds: Array  # uint64 per template
    displacements: Array  # with `slots`, a key table from a feature to its row of weights
    slots: Array
    weights: Array  # int8[rows, classes padded to a multiple of NARROW_ROW], with row 0 all zeros
    classes: int


class Scratch(NamedTuple):
    focus: Array  # uint32 tokens
    keys: Array  # uint64 per template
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
def hash_features(cells: Array, classifier: Classifier, scratch: Scratch) -> None:
    """Set every template's key. Templates differ in length, and a running total needs no branch for that."""
    focus, keys, total = scratch.focus, scratch.keys, np.uint64(0)
    for index in range(len(classifier.atoms)):
        atom = classifier.atoms[np.uint64(index)]
        total += np.uint64(cells[focus[atom.slot], atom.field]) * atom.multiplier
        keys[atom.template] = total
    total = np.uint64(0)
    for index in range(len(keys)):
        keys[index], total = mix(keys[index] - total + classifier.seeds[index]), keys[index]


@helper
def add_weights(classifier: Classifier, scratch: Scratch) -> None:
    """Set the scores to the sum of the keys' rows. Memory is slow, so all rows are asked for before any is used."""
    weights, found, width = classifier.weights, scratch.found, len(scratch.scores)
    for index in range(len(found)):
        found[index] = find(classifier.displacements, classifier.slots, scratch.keys[index])
        prefetch(weights, found[index] * width)
        prefetch(weights, found[index] * width + width - 1)
    for column in range(0, width - _WIDE_ROW + 1, _WIDE_ROW):
        wide = zeros(np.int16, _WIDE_ROW)
        for index in range(len(found)):
            wide = wide + resized(load(weights, found[index] * width + column, _WIDE_ROW), np.int16)
        store(scratch.scores, column, wide)
    for column in range(width & -_WIDE_ROW, width, NARROW_ROW):
        narrow = zeros(np.int16, NARROW_ROW)
        for index in range(len(found)):
            narrow = narrow + resized(load(weights, found[index] * width + column, NARROW_ROW), np.int16)
        store(scratch.scores, column, narrow)


@helper
def _best(scores: Array, classes: int, allowed: int) -> np.int64:
    """The first of the highest-scoring allowed classes."""
    best = _NO_SCORE
    for candidate in range(classes):
        best = max(best, np.int64(scores[candidate]) * 64 + 63 - candidate if allowed >> candidate & 1 else _NO_SCORE)
    return 63 - (best & 63)


@helper
def _place_of(keys: Array, key: np.uint64) -> np.int64:
    place = np.int64(key >> _HALF) & (len(keys) - 1)
    while keys[place] != key and keys[place] != 0:
        place = (place + 1) & (len(keys) - 1)
    return place


@helper
def find_learnt_rows(learner: SparseLearner, scratch: Scratch) -> None:
    """The row of each of the keys, with some features hidden at random."""
    for index in range(len(scratch.keys)):
        if np.int64(combine(scratch.keys[index], learner.counters[0]) >> np.uint64(56)) < learner.dropout:
            scratch.keys[index] = 0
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
def _learn(learner: SparseLearner, classes: int, scratch: Scratch, allowed: int, correct: int) -> None:
    scores, step = scratch.scores, learner.counters[0]
    find_learnt_rows(learner, scratch)
    for column in range(classes):
        scores[column] = 0
    for row in scratch.found:
        for column in range(classes):
            scores[column] += np.int32(learner.weights[np.uint64(row * classes) + np.uint64(column)])
    if allowed & correct and allowed & ~correct:
        right, wrong = _best(scores, classes, allowed & correct), _best(scores, classes, allowed & ~correct)
        if scores[right] < scores[wrong] + learner.margin:
            for key in scratch.keys:
                row = row_after_mistake(learner, key)
                if row:
                    nudge(learner.weights, learner.lagged, row * classes + right, 1, step)
                    nudge(learner.weights, learner.lagged, row * classes + wrong, -1, step)
    learner.counters[0] += 1


@helper
def decide(
    sheet: Sheet, classifier: Classifier, scratch: Scratch, allowed: int, correct: int, learner: SparseLearner | None
) -> int:
    """The best allowed class for the tokens in focus. A learner also learns to prefer the `correct` ones, if any."""
    hash_features(sheet.cells, classifier, scratch)
    if learner is None:
        add_weights(classifier, scratch)
    else:
        _learn(learner, classifier.classes, scratch, allowed, correct)
    return _best(scratch.scores, classifier.classes, allowed)
