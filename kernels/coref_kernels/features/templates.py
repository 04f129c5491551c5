"""Template instantiation: from the basic features of arcs to feature keys or ids.

A feature's key is a 64-bit hash of its template and values. Arcs are handled in blocks small enough for the
first-level cache, with the basic features gathered into columns so that hashing vectorises.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from coref_kernels.base.hashing import combine, mix
from coref_kernels.base.key_table import KeyTable, find, find_block
from coref_kernels.jit import Array, helper, kernel

_BLOCK = 256
BUNDLE = 8  # templates
_REMEMBERED_BUNDLES = 1 << 16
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


class Bundles(NamedTuple):
    """Templates that share basic features give many arcs the same run of ids, which is then stored and summed once."""

    of_arcs: Array  # uint32, flat: each arc's bundle for each run of templates
    ids: Array  # uint32, flat: BUNDLE feature ids for each, with 0 for none


class _Scratch(NamedTuple):
    values: Array
    keys: Array
    work: Array
    roots: Array


def _scratch(plan: Plan) -> _Scratch:
    values = np.empty((len(plan.columns), _BLOCK), np.uint32)
    keys, work = np.empty((2, _BLOCK), np.uint64)
    return _Scratch(values, keys, work, np.empty(_BLOCK, np.uint32))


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
def _keys(basic: BasicFeatures, plan: Plan, arcs: Array, scratch: _Scratch, keys: Array) -> None:
    for first in range(0, len(arcs), _BLOCK):
        block = arcs[first : first + _BLOCK]
        _gather(basic, plan, block, scratch.values)
        for template in range(len(plan.seeds)):
            _hash(plan, template, scratch.values, len(block), keys[template, first:])


def feature_keys(basic: BasicFeatures, plan: Plan, arcs: Array) -> Array:
    """uint64 [template, arc]."""
    keys = np.empty((len(plan.seeds), len(arcs)), np.uint64)
    _keys(basic, plan, arcs.astype(np.int64), _scratch(plan), keys)
    return keys


@helper
def _find_ids(basic: BasicFeatures, plan: Plan, table: KeyTable, arcs: Array, scratch: _Scratch, dense: Array) -> None:
    _gather(basic, plan, arcs, scratch.values)
    roots, root_count = scratch.roots, 0
    for at in range(len(arcs)):
        roots[root_count] = at
        root_count += basic.antecedent[arcs[at]] < 0
    for template in range(len(plan.seeds)):
        if not plan.root_only[template]:
            _hash(plan, template, scratch.values, len(arcs), scratch.keys)
            find_block(table, scratch.keys, len(arcs), scratch.work, dense[template])
            continue
        for at in range(len(arcs)):
            dense[template, at] = 0
        for at in roots[:root_count]:
            key = plan.seeds[template]
            for column in plan.parts[plan.offsets[template] : plan.offsets[template + 1]]:
                key += plan.columns[column].multiplier * np.uint64(scratch.values[column, at])
            dense[template, at] = find(table.displacements, table.slots, mix(key))


def _dense(plan: Plan) -> Array:
    """Room for a block's ids, by template, for whole bundles."""
    return np.zeros((-(-len(plan.seeds) // BUNDLE) * BUNDLE, _BLOCK + 16), np.uint32)


@kernel
def _ids(
    basic: BasicFeatures, plan: Plan, table: KeyTable, arcs: Array, scratch: _Scratch, dense: Array, csr: Csr
) -> None:
    size = np.uint64(0)
    for first in range(0, len(arcs), _BLOCK):
        block = arcs[first : first + _BLOCK]
        _find_ids(basic, plan, table, block, scratch, dense)
        for at in range(len(block)):
            for template in range(len(plan.seeds)):
                csr.ids[size] = dense[template, at]
                size += np.uint64(dense[template, at] != 0)
            csr.offsets[first + at + 1] = size


def feature_ids(basic: BasicFeatures, plan: Plan, table: KeyTable, arcs: Array) -> Csr:
    """The ids that `table` gives to each arc's features; features that it lacks are left out."""
    csr = Csr(np.zeros(len(arcs) + 1, np.uint32), np.empty(len(arcs) * len(plan.seeds) + 1, np.uint32))
    _ids(basic, plan, table, arcs.astype(np.int64), _scratch(plan), _dense(plan), csr)
    csr.ids.resize(csr.offsets[-1], refcheck=False)  # Shrinking in place spares a copy.
    return csr


@kernel
def _bundle(
    basic: BasicFeatures,
    plan: Plan,
    table: KeyTable,
    arcs: Array,
    scratch: _Scratch,
    dense: Array,
    seen: Array,
    out: Bundles,
) -> int:
    """`seen` has rows of a key and its bundle. A bundle that has lost its row is merely stored again."""
    count, runs, keys = 0, len(dense) // BUNDLE, scratch.keys
    for first in range(0, len(arcs), _BLOCK):
        block = arcs[first : first + _BLOCK]
        _find_ids(basic, plan, table, block, scratch, dense)
        for run in range(runs):
            for at in range(len(block)):
                key = np.uint64(0)
                for template in range(BUNDLE):
                    key = combine(key, dense[np.uint64(run * BUNDLE + template), at])
                keys[at] = key | np.uint64(1)
            for at in range(len(block)):
                row = (keys[at] >> np.uint64(32)) % np.uint64(_REMEMBERED_BUNDLES)
                if seen[row, 0] != keys[at]:
                    for template in range(BUNDLE):
                        out.ids[count * BUNDLE + template] = dense[run * BUNDLE + template, at]
                    seen[row, 0], seen[row, 1], count = keys[at], count, count + 1
                out.of_arcs[(first + at) * runs + run] = seen[row, 1]
    return count


def feature_bundles(basic: BasicFeatures, plan: Plan, table: KeyTable, arcs: Array) -> Bundles:
    """The same ids as `feature_ids` gives."""
    dense, seen = _dense(plan), np.zeros((_REMEMBERED_BUNDLES, 2), np.uint64)
    out = Bundles(np.empty(len(arcs) * len(dense) // BUNDLE, np.uint32), np.empty(len(arcs) * len(dense), np.uint32))
    count = _bundle(basic, plan, table, arcs.astype(np.int64), _scratch(plan), dense, seen, out)
    out.ids.resize(count * BUNDLE, refcheck=False)
    return out
