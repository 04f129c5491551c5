import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from coref_kernels.base import assignment as kernel
from coref_nb.scoring import assignment


@pytest.mark.parametrize("with_ties", [False, True])
def test_matching_is_as_heavy_as_the_dense_optimum(with_ties):
    random = np.random.default_rng(0)
    for _ in range(150):
        shape = random.integers(1, 50, 2)
        table = random.integers(1, 4, shape) / 3 if with_ties else random.random(shape)
        table *= random.random(shape) < random.choice([0.02, 0.05, 0.3])
        left, right = np.nonzero(table)
        edges = assignment.best_matching(left, right, table[left, right])
        assert len(set(left[edges])) == len(set(right[edges])) == edges.sum()
        best = table[linear_sum_assignment(table, maximize=True)].sum()
        assert table[left, right][edges].sum() == pytest.approx(best)


def test_kernel_carries_on_across_calls():
    rows = kernel._STEPS_PER_CALL // 4 + 1000
    shared = np.arange(rows)[:, None] + np.arange(3)
    targets = np.column_stack((shared, rows + 2 + np.arange(rows)))
    costs = np.tile([5, 1, 5, 9], rows)
    assigned = kernel.assign(np.arange(rows + 1) * 4, targets.ravel(), costs, 2 * rows + 2)
    assert np.array_equal(assigned, np.arange(rows) + 1)
