"""The layers of the pronoun ranker. Sums run in a fixed order, so a row's output does not depend on its batch."""

import numpy as np

from coref_kernels.base.simd import gather, load, store, zeros
from coref_kernels.jit import Array, kernel, max, min

LANES = 32  # A layer has a multiple of so many units.


@kernel
def activate_layer(values: Array, offsets: Array, inputs: Array, weights: Array, outputs: Array) -> None:
    """Add up a row of weights for each feature's value, and one for each numeric input, and rectify the sum.

    `offsets` are the features' into the rows. A value past its feature's last row counts as the last.
    """
    first_lane, units = zeros(np.uint32, LANES), weights.shape[1]
    for row in range(len(outputs)):
        for unit in range(0, units, LANES):
            total = other = zeros(np.float32, LANES)  # Two sums keep the processor's adders busy.
            numeric = offsets[values.shape[1]] * units + unit
            for feature in range(values.shape[1]):
                place = min(offsets[feature] + values[row, feature], offsets[feature + 1] - 1)
                total, other = other + load(weights, place * units + unit, LANES), total
            for column in range(inputs.shape[1]):
                number = gather(inputs, row * inputs.shape[1] + column, first_lane)
                total, other = other + number * load(weights, numeric + column * units, LANES), total
            store(outputs, row * units + unit, total + other)
        for unit in range(units):
            outputs[row, unit] = max(outputs[row, unit], np.float32(0))


@kernel
def pair_units(offsets: Array, ends: Array, anaphors: Array, antecedents: Array, inputs: Array) -> None:
    """For each arc: its anaphor's units, the sum of those of its two `ends` (none for the root), and their product."""
    units = anaphors.shape[1]
    for anaphor in range(len(anaphors)):
        for arc in range(offsets[anaphor], offsets[anaphor + 1]):
            for unit in range(0, units, LANES):
                own, other = load(anaphors, anaphor * units + unit, LANES), zeros(np.float32, LANES)
                for end in range(2 * (arc > offsets[anaphor])):
                    other = other + load(antecedents, ends[end, arc] * units + unit, LANES)
                store(inputs, 3 * arc * units + unit, own)
                store(inputs, (3 * arc + 1) * units + unit, other)
                store(inputs, (3 * arc + 2) * units + unit, own * other)
