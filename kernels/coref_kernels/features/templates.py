"""Template instantiation: from the basic features of arcs to feature keys or ids.

A feature's key is a 64-bit hash of its template and values. Arcs are handled in blocks small enough for the
first-level cache, with the basic features gathered into columns so that hashing vectorises.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from coref_kernels.base.hashing import mix
from coref_kernels.base.key_table import KeyTable, find_block
from coref_kernels.jit import Array, helper, kernel

_BLOCK = 256
ROOT_MENTION_VALUE = 0xFFFFFFFF
ROOT_PAIR_VALUE = 0xFF


class Side(IntEnum):
    ANTECEDENT, ANAPHOR, PAIR = range(3)


class BasicFeatures(NamedTuple):
    """The basic features of some arcs, packed into 32-bit words."""

    antecedent: Array  # int32 per arc
    anaphor: Array  # int32 per arc
    of_mentions: Array  # uint32 [word, mention]
    of_pairs: Array  # uint32 [arc, word]


# One basic feature of one `Side`: which bits of which word it is, and its factor in a key.
COLUMN = np.dtype([("multiplier", "u8"), ("side", "u4"), ("word", "u4"), ("shift", "u4"), ("mask", "u4")])


class Plan(NamedTuple):
    """Templates as lists of columns."""

    columns: Array  # COLUMN rows; those of one word are neighbours
    offsets: Array  # per template, into `parts`
    parts: Array  # numbers of columns
    seeds: Array  # uint64 per template
    root_only: Array  # bool per template: it sees only the anaphor, so it would not tell other arcs apart


class Csr(NamedTuple):
    offsets: Array  # uint32, one more than there are arcs
    ids: Array  # uint32 feature ids, from 1


@helper
def _gather(basic: BasicFeatures, plan: Plan, arcs: Array, values: Array) -> None:
    for number in range(len(plan.columns)):
        column = plan.columns[number]
        word, shift, mask = column.word, column.shift, column.mask
        if column.side == Side.PAIR:
            for at in range(len(arcs)):
                values[number, at] = basic.of_pairs[np.uint64(arcs[at]), word] >> shift & mask
        else:
            mentions = basic.anaphor if column.side == Side.ANAPHOR else basic.antecedent
            for at in range(len(arcs)):
                mention = mentions[np.uint64(arcs[at])]
                value = np.int64(basic.of_mentions[word, mention] >> shift & mask)
                values[number, at] = value if mention >= 0 else ROOT_MENTION_VALUE


@helper
def _hash(plan: Plan, template: int, values: Array, count: int, keys: Array) -> None:
    seed = plan.seeds[template]
    for at in range(count):
        keys[at] = seed
    for part in range(plan.offsets[template], plan.offsets[template + 1]):
        column = np.uint64(plan.parts[part])
        multiplier = plan.columns[column].multiplier
        for at in range(count):
            keys[at] += multiplier * np.uint64(values[column, at])
    for at in range(count):
        keys[at] = mix(keys[at])


@kernel
def _keys(basic: BasicFeatures, plan: Plan, arcs: Array, values: Array, keys: Array) -> None:
    for first in range(0, len(arcs), _BLOCK):
        block = arcs[first : first + _BLOCK]
        _gather(basic, plan, block, values)
        for template in range(len(plan.seeds)):
            _hash(plan, template, values, len(block), keys[template, first:])


def feature_keys(basic: BasicFeatures, plan: Plan, arcs: Array) -> Array:
    """uint64 [template, arc]."""
    keys = np.empty((len(plan.seeds), len(arcs)), np.uint64)
    _keys(basic, plan, arcs.astype(np.int64), np.empty((len(plan.columns), _BLOCK), np.uint32), keys)
    return keys


@kernel
def _ids(
    basic: BasicFeatures, plan: Plan, table: KeyTable, arcs: Array, values: Array, work: Array, dense: Array, csr: Csr
) -> None:
    size, keys = np.uint64(0), work[0]
    for first in range(0, len(arcs), _BLOCK):
        block = arcs[first : first + _BLOCK]
        _gather(basic, plan, block, values)
        for template in range(len(plan.seeds)):
            _hash(plan, template, values, len(block), keys)
            find_block(table, keys, len(block), work[1], dense[template])
        for at in range(len(block)):
            is_root = basic.antecedent[block[at]] < 0
            for template in range(len(plan.seeds)):
                csr.ids[size] = dense[template, at]
                size += np.uint64((dense[template, at] != 0) & (is_root | (not plan.root_only[template])))
            csr.offsets[first + at + 1] = size


def feature_ids(basic: BasicFeatures, plan: Plan, table: KeyTable, arcs: Array) -> Csr:
    """The ids that `table` gives to each arc's features; features that it lacks are left out."""
    csr = Csr(np.zeros(len(arcs) + 1, np.uint32), np.empty(len(arcs) * len(plan.seeds) + 1, np.uint32))
    dense = np.zeros((len(plan.seeds), _BLOCK + 16), np.uint32)
    values, work = np.empty((len(plan.columns), _BLOCK), np.uint32), np.empty((2, _BLOCK), np.uint64)
    _ids(basic, plan, table, arcs.astype(np.int64), values, work, dense, csr)
    csr.ids.resize(csr.offsets[-1], refcheck=False)  # Shrinking in place spares a copy.
    return csr
