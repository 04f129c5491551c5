"""Giving equal byte strings one id, and copying byte ranges."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coref_kernels.base.hashing import hash_bytes, mix
from coref_kernels.base.simd import load_word
from coref_kernels.jit import Array, helper, kernel

_SHORT = 7  # So many bytes and their count fit in one word, which then stands for them exactly.
_USUAL_SLOTS = 1 << 16  # Most text repeats itself, and a small table stays in the processor's cache.


class _Seen(NamedTuple):
    """The distinct ranges so far."""

    slots: Array  # a hash table of their ids, which count from 1
    keys: Array  # This and the next two are by id.
    start: Array
    end: Array


@helper
def _key(data: Array, start: int, end: int) -> np.uint64:
    if end - start > _SHORT:
        return hash_bytes(data, start, end)
    if start + 8 <= len(data):
        word = load_word(data, start) & np.uint64((1 << 8 * (end - start)) - 1)
    else:
        word = np.uint64(0)
        for step in range(end - start):
            word |= np.uint64(data[start + step]) << np.uint64(8 * step)
    return mix(word | np.uint64(end - start << 8 * _SHORT))


@helper
def _same(data: Array, start: int, end: int, other: int, other_end: int) -> bool:
    if end - start != other_end - other:
        return False
    while start < end and data[start] == data[other]:
        start += 1
        other += 1
    return start == end


@kernel
def _intern(data: Array, starts: Array, ends: Array, seen: _Seen, count: int, ids: Array) -> int:
    """Returns how many ranges are now seen, or -1 if there is no room for them."""
    slots, keys, mask = seen.slots, seen.keys, np.uint64(len(seen.slots) - 1)
    for index in range(len(starts)):
        start, end, ids[index] = starts[index], ends[index], 0
        if start == end:
            continue
        key = _key(data, start, end)
        slot = key & mask
        while slots[slot]:
            known = slots[slot]
            if keys[known] == key and (
                end - start <= _SHORT or _same(data, start, end, seen.start[known], seen.end[known])
            ):
                break
            slot = (slot + np.uint64(1)) & mask
        if slots[slot] == 0:
            count += 1
            if count == len(keys):
                return -1
            slots[slot], keys[count], seen.start[count], seen.end[count] = count, key, start, end
        ids[index] = slots[slot]
    return count


def intern_ranges(data: Array, columns: Sequence[tuple[Array, Array]]) -> tuple[Array, Array, list[Array]]:
    """The starts and ends of the distinct non-empty ranges, and each column's ids. An empty range has the id 0."""
    ids = [np.empty(len(starts), np.int32) for starts, _ in columns]
    enough = 2 << (sum(map(len, ids)) * 2 // 3 + 1).bit_length()
    for size in (min(enough, _USUAL_SLOTS), enough):
        room, count = size * 3 // 4, 0
        seen = _Seen(np.zeros(size, np.uint32), np.empty(room, np.uint64), *np.empty((2, room), np.int64))
        for column, own in zip(columns, ids, strict=True):
            starts, ends = (np.ascontiguousarray(edges, np.int64) for edges in column)
            if (count := _intern(data, starts, ends, seen, count, own)) < 0:
                break
        else:
            break
    return seen.start[1 : count + 1], seen.end[1 : count + 1], ids


@kernel
def copy_ranges(data: Array, start: Array, end: Array, destination: Array, out: Array) -> None:
    for index in range(len(start)):
        # Unsigned positions spare the check for negative indices, which lets the loop vectorise.
        source, target = np.uint64(start[index]), np.uint64(destination[index])
        for step in range(np.uint64(end[index] - start[index])):
            out[target + step] = data[source + step]
