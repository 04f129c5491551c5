"""Products in 16-bit integers, against float64."""

import os
import subprocess
import sys

import numpy as np
import pytest

from coref_kernels.base.products import IntegerLayer


def assert_close(inputs, weights, bias):
    found = IntegerLayer(weights, bias)(inputs)
    lengths = np.outer(np.linalg.norm(inputs, axis=1), np.linalg.norm(weights, axis=1))
    expected = inputs.astype(float) @ weights.T + bias
    assert found.shape == expected.shape and np.all(np.abs(found - expected) <= 1e-4 * lengths + 1e-6)


@pytest.mark.parametrize(
    ("rows", "width", "columns"), [(1, 1, 1), (6, 64, 16), (13, 33, 37), (50, 3072, 48), (0, 4, 3)]
)
def test_a_layer_of_any_shape_multiplies_rows_of_any_scale(rows, width, columns):
    random = np.random.default_rng(width)
    inputs, weights = (
        (random.standard_t(2, (count, width)) * 10.0 ** random.integers(-4, 4, (count, 1))).astype(np.float32)
        for count in (rows, columns)
    )
    assert_close(inputs, weights, random.normal(size=columns))


def test_parallel_rows_do_not_overflow_and_empty_ones_give_the_bias():
    rows = np.zeros((4, 4096), np.float32)
    rows[0], rows[1], rows[2, 7] = 3, -3, -1e6
    assert_close(rows, rows, np.arange(4.0))


def test_a_processor_with_narrower_registers_gives_the_same_numbers_from_the_same_cache():
    code = """
import numpy as np
from coref_kernels.base.products import IntegerLayer
weights = np.random.default_rng(0).standard_normal((70, 33), np.float32)
print(IntegerLayer(weights, np.ones(70))(weights[:13]).tolist())
"""
    own, narrow = (
        subprocess.check_output([sys.executable, "-c", code], env=os.environ | target)
        for target in ({}, {"NUMBA_CPU_NAME": "generic"})
    )
    assert own == narrow
