"""The heaviest one-to-one matching of a bipartite graph, whose distinct edges are `row[e]`-`column[e]`."""

import numpy as np

from coref_kernels.base.assignment import assign
from coref_kernels.jit import Array
from coref_nb.base.ragged import group_offsets

_WEIGHT_UNITS = 2.0**40  # Whole-number weights keep the kernel clear of rounding.


def best_matching(row: Array, column: Array, weights: Array) -> Array:
    """Which edges are matched, given positive weights. SciPy's solvers take quadratic time on a long document."""
    if not len(weights):
        return np.zeros(0, np.bool_)
    row, column = sorted((row, column), key=np.max)
    # Each row gets a spare column of its own, which stands for leaving it unmatched.
    spare, column_count = np.arange(row.max() + 1), column.max() + 1
    gains = np.append(np.rint(weights / weights.max() * _WEIGHT_UNITS), np.zeros(len(spare)))
    rows, columns = np.append(row, spare), np.append(column, column_count + spare)
    order, costs = np.argsort(rows, kind="stable"), _WEIGHT_UNITS + 1 - gains
    return assign(group_offsets(rows, 0), columns[order], costs[order], column_count + len(spare))[row] == column


def dense_matching(shape: tuple[int, int], row: Array, column: Array, weights: Array) -> Array:
    """The same by SciPy's solver on the whole table, which breaks ties as the CorefUD scorer does."""
    from scipy.optimize import linear_sum_assignment  # slow to import, and many runs never need it

    costs = np.zeros(shape)
    costs[row, column] = -weights
    partner = np.full(shape[0], -1)
    rows, columns = linear_sum_assignment(costs)
    partner[rows] = columns
    return partner[row] == column
