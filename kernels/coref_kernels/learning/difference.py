"""The difference between two structures' feature vectors, as a short list of ids and their changes."""

from typing import Any, NamedTuple

import numpy as np

from coref_kernels.features.templates import BUNDLE, Bundles
from coref_kernels.jit import Array, helper


class FeatureDifference(NamedTuple):
    pending: Array  # int32 per id, and all zeros between examples
    changed: Array  # int32 rows of an id and its net change


def no_difference(features: int) -> FeatureDifference:
    return FeatureDifference(np.zeros(features, np.int32), np.empty((features + 1, 2), np.int32))


@helper
def add_features(pending: Array, ids: Array, first: int, stop: int, change: int) -> None:
    for at in range(np.uint64(first), np.uint64(stop)):
        pending[ids[at]] += change


@helper
def collect(difference: FeatureDifference, ids: Array, first: int, stop: int, size: int) -> Any:
    """Move these features' pending changes to the list, which has `size` rows so far."""
    pending, changed = difference
    row = np.uint64(size)
    for at in range(np.uint64(first), np.uint64(stop)):
        change, pending[ids[at]] = pending[ids[at]], 0
        changed[row, 0], changed[row, 1] = ids[at], change
        row += np.uint64(change != 0)
    return np.int64(row)


@helper
def subtract_trees(
    difference: FeatureDifference, bundles: Bundles, arcs: int, gold: Array, predicted: Array, work: Array
) -> Any:
    """List the features of one tree's arcs less those of the other's. `work` is two rows of zeros, by bundle."""
    (of_arcs, ids), shares, changing, runs = bundles, work[0], work[1], len(bundles.of_arcs) // arcs
    for anaphor in range(len(gold)):
        if gold[anaphor] != predicted[anaphor]:
            add_features(shares, of_arcs, gold[anaphor] * runs, (gold[anaphor] + 1) * runs, np.int64(1))
            add_features(shares, of_arcs, predicted[anaphor] * runs, (predicted[anaphor] + 1) * runs, np.int64(-1))
    count = size = np.int64(0)
    for bundle in range(len(ids) // BUNDLE):
        changing[count] = bundle
        count += shares[bundle] != 0
    for bundle in changing[:count]:
        add_features(difference.pending, ids, bundle * BUNDLE, (bundle + 1) * BUNDLE, np.int64(shares[bundle]))
        shares[bundle] = 0
    difference.pending[0] = 0  # the id of no feature
    for bundle in changing[:count]:
        size = collect(difference, ids, bundle * BUNDLE, (bundle + 1) * BUNDLE, size)
    return size
