"""The features that may get a weight, numbered densely from 1."""

from typing import NamedTuple

import numpy as np

from coref_kernels.features.templates import BasicFeatures, feature_keys
from coref_kernels.jit import Array
from coref_kernels.linking.arcs import ROOT
from coref_kernels.linking.decoding import Label
from coref_nb.base.parallel import ordered_map
from coref_nb.base.ragged import run_starts
from coref_nb.config import Config
from coref_nb.features.templates import Templates, is_root_only
from coref_nb.model.linear import LinearStage

_TEMPLATES_AT_ONCE = 4
_WRONG_ARC_STRIDE = 5  # Wrong links are many and alike, so in a large graph a sample of them shows their features.
_LARGE_GRAPH_ARCS_PER_ANAPHOR = 8


class Dictionary(NamedTuple):
    keys: Array  # the feature with id k has keys[k - 1]
    template_of_key: Array
    initial_weights: Array  # by id


def collect_features(
    basic: BasicFeatures,
    labels: Array,
    templates: Templates,
    config: Config,
    base: LinearStage | None,
    threads: int | None,
) -> Dictionary:
    """The base stage's features, and then the new ones that the arcs show often enough."""
    is_root = basic.antecedent == ROOT
    shown = labels == Label.CORRECT
    if config.features_from == "all":
        stride = _WRONG_ARC_STRIDE if len(labels) > _LARGE_GRAPH_ARCS_PER_ANAPHOR * np.count_nonzero(is_root) else 1
        shown[::stride] = True
        shown = (shown | is_root) & (labels != Label.IGNORED)
    arcs = {False: np.flatnonzero(shown), True: np.flatnonzero(shown & is_root)}

    def frequent_keys(batch: list[int]) -> list[Array]:
        chosen = [templates.items[index] for index in batch]
        keys = feature_keys(basic, templates.plan_of(chosen), arcs[is_root_only(chosen[0])])
        return [_at_least(config.min_count, row) for row in keys]

    batches = []
    for root_only in (False, True):
        alike = [index for index, template in enumerate(templates.items) if is_root_only(template) == root_only]
        batches += [alike[first : first + _TEMPLATES_AT_ONCE] for first in range(0, len(alike), _TEMPLATES_AT_ONCE)]
    found = [keys for batch in ordered_map(frequent_keys, batches, threads) for keys in batch]
    keys = np.concatenate([np.zeros(0, np.uint64), *found])
    numbers = np.array([index for batch in batches for index in batch], np.uint16)
    template_of_key = np.repeat(numbers, np.array([len(row) for row in found], np.intp))
    if base is None:
        return Dictionary(keys, template_of_key, np.zeros(len(keys) + 1, np.float32))
    new = ~np.isin(keys, base.keys)
    weights = np.pad(base.weights.astype(np.float32), (1, int(new.sum())))
    return Dictionary(np.append(base.keys, keys[new]), np.append(base.template_of_key, template_of_key[new]), weights)


def _at_least(count: int, keys: Array) -> Array:
    keys.sort()
    firsts = np.flatnonzero(run_starts(keys))
    return keys[firsts[np.diff(firsts, append=len(keys)) >= count]]
