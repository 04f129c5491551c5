"""From arc scores to trees and clusters. All arcs point backwards, so the best tree takes each mention's best arc.

An anaphor's arcs are `first` (the root arc) to `stop`, nearest first; a tie goes to the earlier arc.
"""

from enum import IntEnum

import numpy as np

from coref_kernels.jit import Array, helper, kernel


class Label(IntEnum):
    """What an arc is, given the gold clusters. IGNORED arcs take no part in learning."""

    CORRECT, WRONG_LINK, FALSE_NEW, FALSE_LINK, IGNORED = range(5)


class Clusterer(IntEnum):
    BEST_FIRST, CLOSEST_FIRST, AGGRESSIVE_MERGE = range(3)


@helper
def best_arc(scores: Array, first: int, stop: int) -> int:
    """Greedy decoding."""
    best = first
    for arc in range(first + 1, stop):
        if scores[arc] > scores[best]:
            best = arc
    return best


@helper
def constrained_arc(scores: Array, labels: Array, first: int, stop: int, closest: bool) -> int:
    """The best-scoring correct arc, or the closest one; -1 if no arc is known to be correct."""
    best = -1
    for arc in range(first, stop):
        if labels[arc] == Label.CORRECT and (best < 0 or (not closest and scores[arc] > scores[best])):
            best = arc
    return best


@helper
def loss_augmented_arc(scores: Array, labels: Array, costs: Array, first: int, stop: int, gold: int) -> int:
    """The best arc once every arc but `gold` has gained `costs[label]`; -1 if `gold` is."""
    if gold < 0:
        return gold
    best, highest = gold, np.float64(scores[gold])
    for arc in range(first, stop):
        if arc != gold and labels[arc] != Label.IGNORED:
            augmented = scores[arc] + costs[labels[arc]]
            if augmented > highest or (augmented == highest and arc < best):
                best, highest = arc, augmented
    return best


@kernel
def _softmax(offsets: Array, scores: Array, probabilities: Array) -> None:
    for anaphor in range(len(offsets) - 1):
        first, stop = offsets[anaphor], offsets[anaphor + 1]
        highest, total = scores[best_arc(scores, first, stop)], 0.0
        for arc in range(first, stop):
            probabilities[arc] = np.exp(scores[arc] - highest)
            total += probabilities[arc]
        for arc in range(first, stop):
            probabilities[arc] /= total


def softmax(offsets: Array, scores: Array) -> Array:
    """Each arc's probability among its anaphor's arcs."""
    probabilities = np.empty(len(scores), np.float32)
    _softmax(offsets, scores.astype(np.float32, copy=False), probabilities)
    return probabilities


@kernel
def _choose(offsets: Array, scores: Array, clusterer: int, chosen: Array, taken: Array) -> None:
    for anaphor in range(len(offsets) - 1):
        root, stop = offsets[anaphor], offsets[anaphor + 1]
        choice = best_arc(scores, root, stop)
        if clusterer != Clusterer.BEST_FIRST:
            for arc in range(stop - 1, root, -1):
                if scores[arc] > scores[root]:
                    if clusterer == Clusterer.CLOSEST_FIRST:
                        choice = arc
                    else:
                        taken[arc] = True
        chosen[anaphor] = choice
        taken[choice] = choice != root


def choose_arcs(offsets: Array, scores: Array, clusterer: int = Clusterer.BEST_FIRST) -> tuple[Array, Array]:
    """Each anaphor's own arc, and a mask of the arcs that join clusters (more than those, in aggressive merge)."""
    chosen, taken = np.empty(len(offsets) - 1, np.int64), np.zeros(len(scores), np.bool_)
    _choose(offsets, scores.astype(np.float32, copy=False), int(clusterer), chosen, taken)
    return chosen, taken
