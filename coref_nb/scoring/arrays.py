"""Grouping and joining rows of integer columns."""

import numpy as np

from coref_kernels.jit import Array
from coref_nb.ragged import ranges


def group_rows(*columns: Array) -> tuple[Array, Array]:
    """Number the distinct rows in sorted order. Returns each row's group and each group's first row."""
    order = np.lexsort(columns[::-1])
    opens_group = np.zeros(len(order), np.bool_)
    opens_group[:1] = True
    for column in columns:
        values = column[order]
        opens_group[1:] |= values[1:] != values[:-1]
    group = np.empty(len(order), np.int64)
    group[order] = np.cumsum(opens_group) - 1
    return group, order[opens_group]


def join_between(values: Array, low: Array, high: Array) -> tuple[Array, Array]:
    """All index pairs (i, j) with `low[j] <= values[i] <= high[j]`."""
    order = np.argsort(values, kind="stable")
    ordered = values[order]
    start, stop = np.searchsorted(ordered, low), np.searchsorted(ordered, high, "right")
    return order[ranges(start, stop)], np.repeat(np.arange(len(low)), stop - start)


def join_equal(left: Array, right: Array) -> tuple[Array, Array]:
    """All index pairs (i, j) with `left[i] == right[j]`."""
    return join_between(left, right, right)


def greatest_per_group(group: Array, values: Array, group_count: int) -> Array:
    """The greatest of each group's non-negative values, or -1 for a group without rows."""
    greatest = np.full(group_count, -1, values.dtype)
    np.maximum.at(greatest, group, values)
    return greatest
