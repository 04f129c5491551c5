"""The linear classifier behind every decision of the annotator, and its margin perceptron.

A stage puts a few tokens in *focus*. An *atom* is one field of one such token, and a feature is the hash of a
template's atoms. Sets of classes are bit masks. `learner` is None in prediction, and Numba then drops the training
code before compiling.
"""

from typing import NamedTuple

import numpy as np

from coref_kernels.annotation.sheet import Sheet
from coref_kernels.averaging import nudge
from coref_kernels.hashing import combine
from coref_kernels.jit import Array, helper
from coref_kernels.key_table import find

ATOMS_PER_TEMPLATE = 4
INLINE_CLASSES = 3  # The weights of so few classes are the key table's payload itself, which saves a cache miss.
_HALF = np.uint64(32)
_NO_SCORE = -(1 << 40)


class Classifier(NamedTuple):
    atom_slots: Array  # uint8: which token in focus
    atom_fields: Array  # uint8: which of its fields
    templates: Array  # uint8[templates, ATOMS_PER_TEMPLATE] of atoms; one past the last atom is padding
    seeds: Array  # uint64 per template
    displacements: Array  # with `slots`, a key table from a feature to its row of weights
    slots: Array
    weights: Array  # int8[rows, classes padded for SIMD], with row 0 all zeros; no rows if they are inline
    classes: int


class Scratch(NamedTuple):
    focus: Array  # uint32 tokens
    atoms: Array  # uint32
    keys: Array  # uint64 per template
    found: Array  # uint32 per template
    scores: Array  # int32 per class


class Learner(NamedTuple):
    gold: Array  # int32 per token
    keys: Array  # uint64, open addressing: each feature that has been part of a mistake
    rows: Array  # int32 beside `keys`: its row of weights, or minus its mistakes until it has earned one
    weights: Array  # int32[capacity * classes]
    lagged: Array  # float32, likewise
    updates: Array  # int32 per row
    counters: Array  # int64: decisions made, rows in use, keys in use
    margin: int
    mistakes_for_row: int
    dropout: int  # in 256ths


@helper
def _hash_features(cells: Array, classifier: Classifier, scratch: Scratch) -> None:
    atoms, templates = scratch.atoms, classifier.templates
    for atom in range(len(classifier.atom_slots)):
        atoms[atom] = cells[scratch.focus[classifier.atom_slots[atom]], classifier.atom_fields[atom]]
    for index in range(len(classifier.seeds)):
        first = np.uint64(atoms[templates[index, 0]]) | np.uint64(atoms[templates[index, 1]]) << _HALF
        second = np.uint64(atoms[templates[index, 2]]) | np.uint64(atoms[templates[index, 3]]) << _HALF
        scratch.keys[index] = combine(first + classifier.seeds[index], second)


@helper
def _score(classifier: Classifier, scratch: Scratch) -> None:
    found, scores, weights = scratch.found, scratch.scores, classifier.weights
    for index in range(len(found)):  # A loop of its own lets the cache misses overlap.
        found[index] = find(classifier.displacements, classifier.slots, scratch.keys[index])
    if classifier.classes <= INLINE_CLASSES:
        first = second = third = 0
        for index in range(len(found)):
            first += np.int8(found[index])
            second += np.int8(found[index] >> 8)
            third += np.int8(found[index] >> 16)
        scores[0], scores[1], scores[2] = first, second, third
        return
    for column in range(len(scores)):
        scores[column] = 0
    for index in range(len(found)):
        row = found[index]
        for column in range(len(scores)):
            scores[column] += weights[row, column]


@helper
def _best(scores: Array, classes: int, allowed: int) -> int:
    """The first of the highest-scoring allowed classes."""
    best = _NO_SCORE
    for candidate in range(classes):
        best = max(best, np.int64(scores[candidate]) * 64 + 63 - candidate if allowed >> candidate & 1 else _NO_SCORE)
    return 63 - (best & 63)


@helper
def _place_of(keys: Array, key: np.uint64) -> int:
    place = np.int64(key >> _HALF) & (len(keys) - 1)
    while keys[place] != key and keys[place] != 0:
        place = (place + 1) & (len(keys) - 1)
    return place


@helper
def _score_in_training(learner: Learner, classes: int, scratch: Scratch) -> None:
    found, scores = scratch.found, scratch.scores
    for index in range(len(found)):
        if np.int64(combine(scratch.keys[index], learner.counters[0]) >> np.uint64(56)) < learner.dropout:
            scratch.keys[index] = 0
        found[index] = max(learner.rows[_place_of(learner.keys, scratch.keys[index])], 0)
    for column in range(classes):
        scores[column] = 0
    for index in range(len(found)):
        first = np.uint64(found[index] * classes)
        for column in range(classes):
            scores[column] += learner.weights[first + np.uint64(column)]


@helper
def _update(learner: Learner, classes: int, keys: Array, right: int, wrong: int) -> None:
    counters, rows = learner.counters, learner.rows
    for key in keys:
        place = _place_of(learner.keys, key)
        if key == 0 or (rows[place] == 0 and counters[2] * 4 > len(rows) * 3):
            continue
        if rows[place] <= 0:
            counters[2] += rows[place] == 0
            learner.keys[place] = key
            rows[place] -= 1
            if -rows[place] < learner.mistakes_for_row or counters[1] == len(learner.updates):
                continue
            rows[place] = counters[1]
            counters[1] += 1
        learner.updates[rows[place]] += 1
        nudge(learner.weights, learner.lagged, rows[place] * classes + right, 1, counters[0])
        nudge(learner.weights, learner.lagged, rows[place] * classes + wrong, -1, counters[0])


@helper
def decide(
    sheet: Sheet, classifier: Classifier, scratch: Scratch, allowed: int, correct: int, learner: Learner | None
) -> int:
    """The best allowed class for the tokens in focus. A learner also learns to prefer the `correct` ones, if any."""
    classes, scores = classifier.classes, scratch.scores
    _hash_features(sheet.cells, classifier, scratch)
    if learner is None:
        _score(classifier, scratch)
    else:
        _score_in_training(learner, classes, scratch)
        if allowed & correct and allowed & ~correct:
            right, wrong = _best(scores, classes, allowed & correct), _best(scores, classes, allowed & ~correct)
            if scores[right] < scores[wrong] + learner.margin:
                _update(learner, classes, scratch.keys, right, wrong)
        learner.counters[0] += 1
    return _best(scores, classes, allowed)
