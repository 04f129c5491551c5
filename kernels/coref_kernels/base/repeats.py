"""Where a key last occurred: the index behind the sieves and the recurrence features."""

import numpy as np

from coref_kernels.jit import Array, helper

REPEAT = np.dtype([(name, "i4") for name in ("previous", "following", "count_before", "count_after")])


@helper
def slot_of(slots: Array, keys: Array, key: np.uint64) -> int | np.int64:
    """The slot that holds the key, or the free one that would. A slot holds 1 + the key's latest position, or 0."""
    mask = len(slots) - 1
    slot = np.int64(key >> np.uint64(20)) & mask
    while slots[slot] != 0 and keys[slots[slot] - 1] != key:
        slot = (slot + 1) & mask
    return slot


def find_repeats(values: Array, documents: Array) -> Array:
    """For each position, a REPEAT row about the other positions of its document that hold the same value."""
    order, rank = np.lexsort((values, documents)), np.arange(len(values))
    is_first = np.ones(len(values) + 1, np.bool_)
    is_first[1:-1] = (np.diff(values[order]) != 0) | (np.diff(documents[order]) != 0)
    bounds, group, repeats = is_first.nonzero()[0], is_first[:-1].cumsum(), np.empty(len(values), REPEAT)
    repeats["previous"][order] = np.where(is_first[:-1], -1, np.roll(order, 1))
    repeats["following"][order] = np.where(is_first[1:], -1, np.roll(order, -1))
    repeats["count_before"][order], repeats["count_after"][order] = rank - bounds[group - 1], bounds[group] - 1 - rank
    return repeats


def number_by_appearance(keys: Array) -> Array:
    """Replace integer keys by 0, 1, 2 and so on, in the order in which they first appear."""
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    return first.argsort().argsort().astype(np.int32)[which]
