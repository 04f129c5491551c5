"""Entropy-guided feature induction: each path from a decision tree's root is a template."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from coref_kernels.decision_tree import LEAF, grow_tree
from coref_kernels.decoding import Label
from coref_kernels.jit import Array
from coref_kernels.sieves import ROOT
from coref_nb.config import Config
from coref_nb.features.graph import Graph
from coref_nb.features.templates import Template, Templates, template_of
from coref_nb.learning.gold import Gold
from coref_nb.parallel import ordered_map
from coref_nb.resolution.linking import whole_link_graph

_MOST_CASES = 600_000  # Trees of this depth hardly change with more.
_MOST_VALUES = 1 << 16


def induce_templates(graph: Graph, gold: Gold, basic: Templates, config: Config, threads: int | None) -> list[Template]:
    """Merge two runs: on the arcs of the distance and head sieves, and on all of `graph`'s arcs."""
    narrow = config.replace(sieves=[sieve for sieve in config.sieves if sieve in ("distance", "head-match")])

    def run(arcs: Graph) -> Counter[Template]:
        data, labels = _data_set(arcs, gold.link_labels(arcs, config), basic, config.seed)
        return templates_of_tree(grow_tree(data, labels, config.induction_depth), basic.features)

    coverage = sum(ordered_map(run, (whole_link_graph(graph.mentions, narrow), graph), threads), Counter[Template]())
    return sorted(coverage, key=lambda template: (-coverage[template], template))[: config.induced_templates]


def _data_set(graph: Graph, labels: Array, basic: Templates, seed: int) -> tuple[Array, Array]:
    arcs = np.flatnonzero((graph.arcs.antecedent != ROOT) & (labels != Label.IGNORED))
    if len(arcs) > _MOST_CASES:
        arcs = np.sort(np.random.default_rng(seed).choice(arcs, _MOST_CASES, replace=False))
    features = basic.basic_features(graph)
    numbered = [np.unique(values, return_inverse=True)[1] % _MOST_VALUES for values in features.of_mentions]
    features = features._replace(of_mentions=np.array(numbered, np.uint16))
    data = np.empty((len(basic.features), len(arcs)), np.uint16)
    for row, name in zip(data, basic.features, strict=True):
        row[:] = basic.values(features, name, arcs)
    return data, (labels[arcs] == Label.CORRECT).astype(np.uint8)


def templates_of_tree(nodes: Array, names: Sequence[str]) -> Counter[Template]:
    """The templates of two features or more, with the number of cases that their nodes hold."""
    paths: dict[int, Template] = {-1: ()}
    coverage = Counter[Template]()
    for index in np.flatnonzero(nodes["feature"] != LEAF).tolist():
        node = nodes[index]
        paths[index] = template = template_of((*paths[int(node["parent"])], names[node["feature"]]))
        if len(template) > 1:
            coverage[template] += int(node["stop"] - node["start"])
    return coverage
