"""Candidate arcs, from each anaphor to the root and to the antecedents that it may choose."""

from typing import NamedTuple

import numpy as np

from coref_kernels.jit import Array, helper

ROOT = -1


class Arcs(NamedTuple):
    """The arcs into consecutive anaphors: for each, the root arc and then its antecedents, nearest first."""

    offsets: Array  # int64, one more than there are anaphors
    antecedent: Array  # int32 mention, or ROOT
    anaphor: Array  # int32 mention


def room_for_arcs(anaphors: int, arcs: int) -> Arcs:
    return Arcs(np.zeros(anaphors + 1, np.int64), np.empty(arcs, np.int32), np.empty(arcs, np.int32))


def first_arcs(arcs: Arcs, anaphors: int) -> Arcs:
    """What a kernel has filled in."""
    size = arcs.offsets[anaphors]
    return Arcs(arcs.offsets[: anaphors + 1], arcs.antecedent[:size], arcs.anaphor[:size])


def join_arcs(blocks: list[Arcs]) -> Arcs:
    if len(blocks) == 1:
        return blocks[0]
    sizes = np.concatenate([[0], *(np.diff(block.offsets) for block in blocks)]).astype(np.int64)
    none = np.zeros(0, np.int32)
    antecedent = np.concatenate([none, *(block.antecedent for block in blocks)])
    return Arcs(np.cumsum(sizes), antecedent, np.concatenate([none, *(block.anaphor for block in blocks)]))


@helper
def insert_antecedent(antecedents: Array, root_arc: int, stop: int, candidate: int) -> int:
    """Add a candidate to an anaphor's arcs, nearest first, unless it is there; return where they now stop."""
    place = stop
    while place > root_arc + 1 and antecedents[place - 1] < candidate:
        place -= 1
    if antecedents[place - 1] == candidate:
        return stop
    for moved in range(stop, place, -1):
        antecedents[moved] = antecedents[moved - 1]
    antecedents[place] = candidate
    return stop + 1
