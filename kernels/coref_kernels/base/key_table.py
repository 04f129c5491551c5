"""A fixed map from well-mixed 64-bit keys to 32-bit payloads, read without a branch.

It is a hash-and-displace perfect hash. A key's bucket holds a displacement, chosen so that no two keys share a slot.
A slot holds the key's low half above the payload, so an absent key is mistaken once in 2**32 look-ups.
"""

from typing import NamedTuple

import numpy as np

from coref_kernels.jit import Array, helper, kernel, max

_HALF = np.uint64(32)
_LOW = np.uint64(0xFFFFFFFF)
_SPREAD = np.uint64(0x9E3779B97F4A7C15)
_KEYS_PER_BUCKET = 3
_SLOTS_PER_KEY = 1.25


class KeyTable(NamedTuple):
    displacements: Array  # uint16 per bucket
    slots: Array  # uint64


@helper
def _bucket(key: np.uint64, buckets: int) -> np.uint64:
    return ((key >> _HALF) * np.uint64(np.uint32(buckets))) >> _HALF


@helper
def _slot(key: np.uint64, displacement: int, slots: int) -> np.uint64:
    scattered = ((key ^ (np.uint64(displacement) << np.uint64(8))) * _SPREAD) >> _HALF
    return (scattered * np.uint64(np.uint32(slots))) >> _HALF


@helper
def find(displacements: Array, slots: Array, key: np.uint64) -> np.uint32:
    """The key's payload, or 0 if it is absent."""
    entry = slots[_slot(key, np.int64(displacements[_bucket(key, len(displacements))]), len(slots))]
    return np.uint32(entry & _LOW) if entry >> _HALF == key & _LOW else np.uint32(0)


@helper
def find_block(table: KeyTable, keys: Array, count: int, work: Array, payloads: Array) -> None:
    """`find` for the first `count` keys. In separate loops the arithmetic vectorises and the loads overlap."""
    displacements, slots = table
    for at in range(count):
        work[at] = _bucket(keys[at], len(displacements))
    for at in range(count):
        work[at] = displacements[work[at]]
    for at in range(count):
        work[at] = _slot(keys[at], np.int64(work[at]), len(slots))
    for at in range(count):
        work[at] = slots[work[at]]
    for at in range(count):
        payloads[at] = work[at] if work[at] >> _HALF == keys[at] & _LOW else np.uint64(0)


@kernel
def _find_all(displacements: Array, slots: Array, keys: Array, payloads: Array) -> None:
    for index in range(len(keys)):
        payloads[index] = find(displacements, slots, keys[index])


@kernel
def _place(keys: Array, payloads: Array, bounds: Array, order: Array, taken: Array, table: KeyTable) -> bool:
    displacements, slots = table
    for bucket in order:
        first, stop = bounds[bucket], bounds[bucket + 1]
        placed = first
        displacement = -1
        while placed < stop:
            displacement += 1
            if displacement > 0xFFFF:
                return False
            while placed < stop and not taken[_slot(keys[placed], displacement, len(slots))]:
                taken[_slot(keys[placed], displacement, len(slots))] = True
                placed += 1
            while first < placed < stop:
                placed -= 1
                taken[_slot(keys[placed], displacement, len(slots))] = False
        displacements[bucket] = max(displacement, 0)
        for index in range(first, stop):
            slots[_slot(keys[index], displacement, len(slots))] = (keys[index] << _HALF) | np.uint64(payloads[index])
    return True


def build_table(keys: Array, payloads: Array) -> KeyTable:
    """Map uint64 `keys` to 4-byte `payloads`. Raises ValueError if keys repeat or are not well mixed."""
    by_key = np.argsort(keys)
    keys, payloads = keys[by_key], np.ascontiguousarray(payloads).view(np.uint32)[by_key]
    buckets = len(keys) // _KEYS_PER_BUCKET + 1
    sizes = np.bincount((((keys >> _HALF) * np.uint64(buckets)) >> _HALF).astype(np.int64), minlength=buckets)
    if sizes.max() > 64 or np.any(keys[1:] == keys[:-1]):
        raise ValueError("keys repeat or are not hashes")
    table = KeyTable(np.zeros(buckets, np.uint16), np.zeros(int(len(keys) * _SLOTS_PER_KEY) + 64, np.uint64))
    fullest_first = np.argsort(-sizes.astype(np.int8), kind="stable")
    bounds = np.concatenate(([0], np.cumsum(sizes)))
    if not _place(keys, payloads, bounds, fullest_first, np.zeros(len(table.slots), np.bool_), table):
        raise ValueError("keys repeat or are not hashes")
    return table


def find_all(table: KeyTable, keys: Array) -> Array:
    payloads = np.empty(len(keys), np.uint32)
    _find_all(table.displacements, table.slots, keys, payloads)
    return payloads
