"""One layer of the pronoun ranker. Sums run in a fixed order, so a row's output does not depend on its batch."""

import numpy as np

from coref_kernels.base.simd import gather, load, store, zeros
from coref_kernels.jit import Array, kernel, max, min

UNITS = 32


@kernel
def activate_layer(values: Array, offsets: Array, inputs: Array, weights: Array, outputs: Array) -> None:
    """Add up a row of weights for each feature's value, and one for each numeric input, and rectify the sum.

    `offsets` are the features' into the rows. A value past its feature's last row counts as the last.
    """
    first_lane = zeros(np.uint32, UNITS)
    for row in range(len(outputs)):
        total = zeros(np.float32, UNITS)
        for feature in range(values.shape[1]):
            place = min(offsets[feature] + values[row, feature], offsets[feature + 1] - 1)
            total = total + load(weights, place * UNITS, UNITS)
        for column in range(inputs.shape[1]):
            number = gather(inputs, row * inputs.shape[1] + column, first_lane)
            total = total + number * load(weights, (offsets[values.shape[1]] + column) * UNITS, UNITS)
        store(outputs, row * UNITS, total)
        for unit in range(UNITS):
            outputs[row, unit] = max(outputs[row, unit], np.float32(0))
