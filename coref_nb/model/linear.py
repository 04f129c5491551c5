"""A linear stage: templates, and a weight for each of their features."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from coref_kernels.features.scoring import Scorer, add_scores, build_tables
from coref_kernels.features.templates import (
    ROOT_MENTION_VALUE,
    ROOT_PAIR_VALUE,
    BasicFeatures,
    Plan,
    Side,
    feature_keys,
)
from coref_kernels.jit import IS_INTERPRETED, Array
from coref_kernels.linking.arcs import ROOT
from coref_nb.base.ragged import offsets_of
from coref_nb.errors import InputError
from coref_nb.features.catalogue import Catalogue
from coref_nb.features.graph import Graph
from coref_nb.features.templates import Templates, is_root_only, spelled, template_of
from coref_nb.model.stage import Stored, require, stored_vector
from coref_nb.model.stage_rules import check_templates

_LARGEST_WEIGHT = 1e12


@dataclass(frozen=True, eq=False)
class LinearStage:
    kind: ClassVar[str] = "linear"

    templates: Templates
    keys: Array  # uint64, sorted
    weights: Array  # float32 per key
    template_of_key: Array  # uint16

    @staticmethod
    def of(templates: Templates, keys: Array, weights: Array, template_of_key: Array) -> "LinearStage":
        order = np.argsort(keys)
        keys, weights = keys[order], weights[order].astype(np.float32)
        return LinearStage(templates, keys, weights, template_of_key[order])

    @staticmethod
    def restored(meta: Mapping[str, Any], arrays: Mapping[str, Array], catalogue: Catalogue) -> "LinearStage":
        templates = Templates(map(template_of, meta["templates"]), catalogue)
        check_templates(meta["name"], templates)
        keys, weights = stored_vector(arrays, "keys", np.uint64), stored_vector(arrays, "weights", np.float32)
        template_of_key = stored_vector(arrays, "templates", np.uint16)
        require(len(keys) == len(weights) == len(template_of_key) and np.all(keys[:-1] < keys[1:]))
        require(np.all(np.abs(weights) < _LARGEST_WEIGHT) and np.all(template_of_key < len(templates)))
        return LinearStage(templates, keys, weights, template_of_key)

    def stored(self) -> Stored:
        arrays = {"keys": self.keys, "weights": self.weights, "templates": self.template_of_key}
        return {"templates": list(map(spelled, self.templates.items))}, arrays

    @property
    def size(self) -> int:
        return len(self.keys)

    def weights_of(self, keys: Array) -> Array:
        if not self.size:
            return np.zeros(len(keys), np.float32)
        at = self.keys.searchsorted(keys)
        return self.weights.take(at, mode="clip") * (self.keys.take(at, mode="clip") == keys)

    @cached_property
    def scorers(self) -> tuple[Scorer, Scorer]:
        """For links, and for root arcs. A template that has no features is not worth instantiating."""
        items = self.templates.items
        try:
            tables = build_tables(self.keys, self.weights, self.template_of_key, len(items))
        except ValueError:
            raise InputError("the model's features are damaged; copy or train it again") from None
        used = np.flatnonzero(np.bincount(self.template_of_key)).tolist()

        def scorer(of_roots: bool, chosen: list[int]) -> Scorer:
            plan = self.templates.plan_of([items[index] for index in chosen])
            own_tables = tables._replace(of_templates=tables.of_templates[chosen])
            return Scorer(of_roots, _for_root_arcs(plan) if of_roots else plan, own_tables, 0.0)

        of_links = scorer(False, [index for index in used if not is_root_only(items[index])])
        varying = [index for index in used if any(is_root_only((name,)) for name in items[index])]
        nothing, bias = np.zeros((0, 0), np.uint32), np.zeros(1, np.float32)
        any_root = BasicFeatures(np.full(1, ROOT, np.int32), np.zeros(1, np.int32), nothing, nothing)
        add_scores(any_root, scorer(True, sorted({*used} - {*varying})), bias)
        return of_links, scorer(True, varying)._replace(bias=float(bias[0]))

    def score(self, graph: Graph) -> Array:
        basic, scores = self.templates.basic_features(graph), graph.prior_scores().copy()
        for scorer in (self._cut_down_to(basic) if IS_INTERPRETED else self).scorers:
            add_scores(basic, scorer, scores)
        return scores

    def _cut_down_to(self, basic: BasicFeatures) -> "LinearStage":
        """Without the compiler, tables of all the weights would take long to build."""
        keys = feature_keys(basic, self.templates.plan, np.arange(len(basic.anaphor)))
        rows = np.unique(self.keys[:-1].searchsorted(keys))[: self.size]
        return LinearStage(self.templates, self.keys[rows], self.weights[rows], self.template_of_key[rows])


def _for_root_arcs(plan: Plan) -> Plan:
    """On a root arc only the anaphor's values vary, so the other terms can go into the seeds."""
    sides = plan.columns["side"]
    varies = sides == Side.ANAPHOR
    values = np.where(sides == Side.PAIR, ROOT_PAIR_VALUE, ROOT_MENTION_VALUE).astype(np.uint64)
    fixed = offsets_of((plan.columns["multiplier"] * values * ~varies)[plan.parts], np.uint64)
    return plan._replace(
        columns=plan.columns[varies],
        offsets=offsets_of(varies[plan.parts])[plan.offsets],
        parts=offsets_of(varies)[plan.parts[varies[plan.parts]]],
        seeds=plan.seeds + np.diff(fixed[plan.offsets]),
    )
