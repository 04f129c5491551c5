"""Platt's method, with more facts than the margin: fit the probability that a link is right."""

import numpy as np

from coref_kernels.jit import Array
from coref_nb.model.confidence import FACTS, SORTS, Calibration

_NEWTON_STEPS = 25
_RIDGE = 1.0


def calibrate(sorts: Array, facts: Array, is_right: Array) -> Calibration:
    """Each sort of anaphor has weights of its own, which are drawn towards those that all share."""
    scale = np.ones(FACTS)
    scale[0] += np.abs(facts[:, 0]).sum() / max(len(facts), 1)  # A perceptron's margins are in the thousands.
    blocks = [facts / scale * (sorts == sort)[:, None] for sort in range(SORTS)]
    shared, *own = logistic_weights(np.hstack([facts / scale, *blocks]), is_right).reshape(-1, FACTS) / scale
    return Calibration(tuple(tuple(float(f"{weight:.5g}") for weight in shared + row) for row in own))


def logistic_weights(inputs: Array, is_right: Array) -> Array:
    weights = np.zeros(inputs.shape[1])
    for _ in range(_NEWTON_STEPS):
        fitted = 1 / (1 + np.exp(-np.clip(inputs @ weights, -30, 30)))
        bend = inputs.T * (fitted * (1 - fitted)) @ inputs + _RIDGE * np.eye(len(weights))
        weights -= np.linalg.solve(bend, (fitted - is_right) @ inputs + _RIDGE * weights)
    return weights
