"""The heaviest one-to-one matching of a sparse bipartite graph, one connected component at a time."""

import numpy as np

from coref_kernels.jit import Array
from coref_nb.scoring.arrays import group_rows

# scipy spends time on every column for every row: small components go to it in batches, and huge ones to a kernel.
_BATCH_EDGES = 1_000
_MOST_EDGES_FOR_SCIPY = 20_000
_WEIGHT_UNITS = 2.0**40  # Whole-number weights keep both solvers clear of rounding.


class Components:
    """A graph of distinct edges `left[e]`-`right[e]`, split up once to be matched under any weights."""

    def __init__(self, left: Array, right: Array) -> None:
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        self._left, self._right = left, right
        left_count = int(left.max(initial=0)) + 1
        size = left_count + int(right.max(initial=0)) + 1
        ends = left.astype(np.int32), (right + left_count).astype(np.int32)
        count, component = connected_components(coo_array((np.ones(len(left)), ends), (size, size)), directed=False)
        self._component = component[left]
        narrow_side = np.minimum(*(np.bincount(side, minlength=count) for side in np.split(component, [left_count])))
        is_star = narrow_side[self._component] == 1
        self._star_edges = np.flatnonzero(is_star)

        tangled = np.flatnonzero(~is_star)
        tangled = tangled[np.argsort(self._component[tangled], kind="stable")]
        batch = np.searchsorted(self._component[tangled], self._component[tangled]) // _BATCH_EDGES
        self._batches = np.split(tangled, np.flatnonzero(np.diff(batch)) + 1) if len(tangled) else []

    def best_matching(self, weights: Array) -> Array:
        """The edges of a matching with the greatest sum of the positive `weights`."""
        stars = self._star_edges[np.argsort(-weights[self._star_edges], kind="stable")]
        chosen = [stars[group_rows(self._component[stars])[1]]]
        chosen += [edges[_solve(self._left[edges], self._right[edges], weights[edges])] for edges in self._batches]
        return np.sort(np.concatenate(chosen))


def _solve(left: Array, right: Array, weights: Array) -> Array:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    from coref_kernels.assignment import assign

    row, column = sorted((group_rows(left)[0], group_rows(right)[0]), key=np.max)
    row_count, column_count = int(row.max()) + 1, int(column.max()) + 1
    # Each row gets a spare column of its own, which stands for leaving it unmatched.
    spare = np.arange(row_count)
    gains = np.concatenate((np.rint(weights / weights.max() * _WEIGHT_UNITS), np.zeros(row_count)))
    ends = np.concatenate((row, spare)).astype(np.int32), np.append(column, column_count + spare).astype(np.int32)
    costs = csr_array((_WEIGHT_UNITS + 1 - gains, ends))
    if len(weights) <= _MOST_EDGES_FOR_SCIPY:
        partner = min_weight_full_bipartite_matching(costs)[1]
    else:
        partner = assign(costs.indptr, costs.indices, costs.data, costs.shape[1])
    return np.asarray(partner[row] == column)
