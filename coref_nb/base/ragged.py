"""Small array idioms for data held as offsets over flat content, and for grouping and joining rows of columns."""

from itertools import pairwise
from typing import Any

import numpy as np

from coref_kernels.jit import Array


def offsets_of(sizes: Any, dtype: type = np.int32) -> Array:
    offsets: Array = np.zeros(len(sizes) + 1, dtype)
    np.add.accumulate(sizes, dtype=dtype, out=offsets[1:])
    return offsets


def nowhere(shape: int | tuple[int, int], dtype: type = np.int64) -> Array:
    """Places that are all -1. For a few of them `np.full` is slow."""
    places: Array = np.empty(shape, dtype)
    places.fill(-1)
    return places


def owners(offsets: Array) -> Array:
    """For each item, the group that it is in."""
    return np.arange(len(offsets) - 1, dtype=np.int32).repeat(offsets[1:] - offsets[:-1])


def group_offsets(owner: Array, groups: int) -> Array:
    """The inverse of `owners`."""
    return offsets_of(np.bincount(owner, minlength=groups))


def cut(items: list[Any], offsets: Array) -> list[list[Any]]:
    """The items as a list for each group."""
    return [items[first:stop] for first, stop in pairwise(offsets.tolist())]


def ranges(start: Array, end: Array) -> Array:
    """All of `range(start[0], end[0])`, then of the next pair, and so on."""
    if not len(start):
        return np.zeros(0, np.int64)
    stops = np.add.accumulate(sizes := end - start, dtype=np.int64)
    return np.arange(stops[-1]) + (end - stops).repeat(sizes)


def any_in_group(flags: Array, offsets: Array) -> Array:
    before = flags.nonzero()[0].searchsorted(offsets)
    return before[1:] > before[:-1]


def greatest_per_group(group: Array, values: Array, group_count: int) -> Array:
    """The greatest of each group's non-negative values, or -1 for a group without rows."""
    greatest = np.full(group_count, -1, values.dtype)
    np.maximum.at(greatest, group, values)
    return greatest


def run_starts(values: Array) -> Array:
    """Whether each value differs from the one before it."""
    starts = np.empty(len(values), np.bool_)
    starts[:1], starts[1:] = True, values[1:] != values[:-1]
    return starts


def pair_keys(major: Array, minor: Array) -> Array:
    """One int64 per pair of non-negative 32-bit numbers, ordered as the pairs are."""
    return major.astype(np.int64) << 32 | minor


def chain_ends(links: Array) -> Array:
    """Where each chain of links ends. The end of a chain links to itself."""
    for _ in range(len(links).bit_length()):
        links, shorter = links[links], links
        if np.array_equal(links, shorter):
            break
    return links


def tree_depths(head: Array) -> Array:
    """Given each token's governor or -1: 0 for a root, and so on down; -1 where the heads lead into a cycle."""
    above, depth = np.append(head, -1), np.append(head >= 0, 0)
    for _ in range(len(above).bit_length()):
        if above.max() >= 0:
            above, depth = above[above], depth + depth[above]
    return np.where(above < 0, depth, -1)[:-1]


def group_rows(*columns: Array) -> tuple[Array, Array]:
    """Number the distinct rows in sorted order. Returns each row's group and each group's first row."""
    order = np.lexsort(columns[::-1])
    opens_group = np.logical_or.reduce([run_starts(column[order]) for column in columns])
    group = np.empty(len(order), np.int64)
    group[order] = np.cumsum(opens_group) - 1
    return group, order[opens_group]


def is_first(*columns: Array) -> Array:
    """Whether no earlier row equals each row."""
    flags = np.zeros(len(columns[0]), np.bool_)
    flags[group_rows(*columns)[1]] = True
    return flags


def join_between(values: Array, low: Array, high: Array) -> tuple[Array, Array]:
    """All index pairs (i, j) with `low[j] <= values[i] <= high[j]`."""
    order = np.argsort(values, kind="stable")
    ordered = values[order]
    start, stop = np.searchsorted(ordered, low), np.searchsorted(ordered, high, "right")
    return order[ranges(start, stop)], np.repeat(np.arange(len(low)), stop - start)


def join_equal(left: Array, right: Array) -> tuple[Array, Array]:
    """All index pairs (i, j) with `left[i] == right[j]`."""
    return join_between(left, right, right)
