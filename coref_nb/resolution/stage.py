"""A stage of a model: templates, and a weight for each of their features."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coref_kernels.jit import Array
from coref_kernels.key_table import KeyTable, build_table
from coref_kernels.templates import Plan, score_arcs
from coref_nb.features.graph import Graph
from coref_nb.features.templates import Templates, is_root_only


@dataclass(frozen=True, eq=False)
class Stage:
    templates: Templates
    keys: Array  # uint64, sorted
    weights: Array  # float32 per key
    template_of_key: Array  # uint16
    table: KeyTable  # from key to weight

    @staticmethod
    def of(templates: Templates, keys: Array, weights: Array, template_of_key: Array) -> "Stage":
        order = np.argsort(keys)
        keys, weights = keys[order], weights[order].astype(np.float32)
        return Stage(templates, keys, weights, template_of_key[order], build_table(keys, weights))

    @cached_property
    def _plans(self) -> tuple[Plan, Plan]:
        """For all arcs, and for root arcs only. A template that has no features is not worth instantiating."""
        sizes = np.bincount(self.template_of_key, minlength=len(self.templates))
        used = [template for template, size in zip(self.templates.items, sizes, strict=True) if size]
        of_all = self.templates.plan_of([template for template in used if not is_root_only(template)])
        return of_all, self.templates.plan_of([template for template in used if is_root_only(template)])

    def score(self, graph: Graph) -> Array:
        basic = self.templates.basic_features(graph)
        of_all, of_roots = self._plans
        scores = score_arcs(basic, of_all, self.table, np.arange(len(basic.anaphor)))
        scores[graph.roots] += score_arcs(basic, of_roots, self.table, graph.roots)
        return scores + graph.prior_scores()
