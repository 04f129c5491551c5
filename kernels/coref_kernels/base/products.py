"""Matrix products in 16-bit integers, of which x86 processors multiply twice as many at once as of floats."""

import numba
import numpy as np
from llvmlite.binding import get_host_cpu_features

from coref_kernels.base.simd import aligned_empty, load, pair_products, store, zeros
from coref_kernels.jit import Array, kernel, min

_CHOSEN_FEATURES = getattr(numba.config, "CPU_FEATURES", None)
# Numba keys its cache by the same features, so cached code always has the width that the panels were laid out for.
_FEATURES = get_host_cpu_features().flatten() if _CHOSEN_FEATURES is None else _CHOSEN_FEATURES
_ROWS, _COLUMNS = 6, 32 if "+avx512bw" in _FEATURES else 16  # The sums of such a tile stay in twelve registers.
_BOTH = 2 * _COLUMNS
_LENGTH = 32767  # Rows are scaled to this length, so that no sum of products can overflow (Cauchy and Schwarz).


@kernel
def _round(values: Array, steps: Array, out: Array) -> None:
    for row in range(len(values)):
        scale = np.float32(1) / steps[row]
        for column in range(values.shape[1]):
            out[row, column] = np.int32(np.rint(values[row, column] * scale))


def _rounded(values: Array, multiple: int) -> tuple[Array, Array]:
    """Rows of integers, and what a unit of each is worth. Zeros fill them to whole pairs, and to a `multiple`."""
    steps = np.sqrt(np.vecdot(values, values)) / _LENGTH + np.float32(1e-20)
    rows = np.zeros([size + -size % unit for size, unit in zip(values.shape, (multiple, 2), strict=True)], np.int16)
    _round(np.require(values, np.float32, ["C", "W"]), steps, rows)
    return rows, steps


@kernel
def _multiply(rows: Array, row_steps: Array, panels: Array, steps: Array, bias: Array, tile: Array, out: Array) -> None:
    width = rows.shape[1]
    for left in range(0, out.shape[1], _COLUMNS):
        for top in range(0, len(out), _ROWS):
            a = b = c = d = e = f = zeros(np.int32, _COLUMNS)
            for pair in range(width // 2):
                weights, at = load(panels, left * width + pair * _BOTH, _BOTH), top * width + 2 * pair
                a, b = a + pair_products(rows, at, weights), b + pair_products(rows, at + width, weights)
                c = c + pair_products(rows, at + 2 * width, weights)
                d = d + pair_products(rows, at + 3 * width, weights)
                e = e + pair_products(rows, at + 4 * width, weights)
                f = f + pair_products(rows, at + 5 * width, weights)
            for row, sums in enumerate((a, b, c, d, e, f)):
                store(tile, row * _COLUMNS, sums)
            for row in range(min(_ROWS, len(out) - top)):
                for column in range(min(_COLUMNS, out.shape[1] - left)):
                    at = np.uint64(left + column)
                    out[top + row, at] = np.float32(tile[row, column]) * row_steps[top + row] * steps[at] + bias[at]


class IntegerLayer:
    """`inputs @ weights.T + bias`, to about three digits, as in float16."""

    def __init__(self, weights: Array, bias: Array) -> None:
        (rows, self._steps), self._bias = _rounded(weights, _COLUMNS), np.array(bias, np.float32)
        pairs = rows.view(np.int32).reshape(len(rows) // _COLUMNS, _COLUMNS, -1).swapaxes(1, 2)
        self._panels = aligned_empty(rows.shape, np.int16)
        self._panels.view(np.int32).reshape(pairs.shape)[:] = pairs

    def __call__(self, inputs: Array) -> Array:
        out, tile = np.empty((len(inputs), len(self._bias)), np.float32), np.empty((_ROWS, _COLUMNS), np.int32)
        _multiply(*_rounded(inputs, _ROWS), self._panels, self._steps, self._bias, tile, out)
        return out
