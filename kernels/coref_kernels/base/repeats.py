"""Where a key last occurred, found by hashing: the index behind the sieves and the recurrence features."""

import numpy as np

from coref_kernels.base.hashing import combine, mix
from coref_kernels.jit import Array, helper, kernel

REPEAT = np.dtype([(name, "i4") for name in ("previous", "following", "count_before", "count_after")])


def empty_slots(capacity: int) -> Array:
    """An open-addressed table for up to `capacity` keys. A slot holds 1 + the key's latest position, or 0."""
    return np.zeros(1 << (capacity + capacity // 2).bit_length(), np.int32)


@helper
def slot_of(slots: Array, keys: Array, key: np.uint64) -> int | np.int64:
    """The slot that holds the key, or the free one that would."""
    mask = len(slots) - 1
    slot = np.int64(key >> np.uint64(20)) & mask
    while slots[slot] != 0 and keys[slots[slot] - 1] != key:
        slot = (slot + 1) & mask
    return slot


@kernel
def _find_repeats(keys: Array, documents: Array, slots: Array, repeats: Array) -> None:
    for at in range(len(keys)):
        keys[at] = combine(keys[at], documents[at])
        slot = slot_of(slots, keys, keys[at])
        previous, slots[slot] = slots[slot] - 1, at + 1
        repeats[at].previous, repeats[at].following = previous, -1
        if previous >= 0:
            repeats[previous].following = at
            repeats[at].count_before = repeats[previous].count_before + 1
    for at in range(len(keys) - 1, -1, -1):
        if repeats[at].previous >= 0:
            repeats[repeats[at].previous].count_after = repeats[at].count_after + 1


def find_repeats(values: Array, documents: Array) -> Array:
    """For each position, a REPEAT row about the other positions of its document that hold the same value."""
    repeats = np.zeros(len(values), REPEAT)
    _find_repeats(values.astype(np.uint64), documents.astype(np.int32), empty_slots(len(values)), repeats)
    return repeats


@kernel
def _number(keys: Array, slots: Array, numbers: Array) -> None:
    count = 0
    for at in range(len(keys)):
        keys[at] = mix(keys[at])  # This loses nothing.
        slot = slot_of(slots, keys, keys[at])
        if slots[slot]:
            numbers[at] = numbers[slots[slot] - 1]
        else:
            slots[slot], numbers[at], count = at + 1, count, count + 1


def number_by_appearance(keys: Array) -> Array:
    """Replace integer keys by 0, 1, 2 and so on, in the order in which they first appear."""
    numbers = np.empty(len(keys), np.int32)
    _number(keys.astype(np.uint64), empty_slots(len(keys)), numbers)
    return numbers
