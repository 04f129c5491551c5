"""Entropy-guided feature induction: each path from a decision tree's root is a template."""

import operator
from collections import Counter
from collections.abc import Sequence

import numpy as np

from coref_kernels.jit import Array
from coref_kernels.learning.decision_tree import LEAF, grow_tree
from coref_kernels.linking.arcs import ROOT
from coref_kernels.linking.decoding import Label
from coref_nb.base.parallel import ordered_map
from coref_nb.config import Config
from coref_nb.features.catalogue import SIDES, Catalogue
from coref_nb.features.graph import Graph
from coref_nb.features.sets import ROOT_FEATURES
from coref_nb.features.templates import Template, Templates, is_root_only, template_of
from coref_nb.model.graphs import link_graph
from coref_nb.training.gold import Gold

_MOST_CASES = 600_000  # Trees of this depth hardly change with more.
# A split on a word leaves branches so small that all below it is noise, so a tree sees only the commonest words.
_MOST_CATEGORIES = 50  # A feature with more values is taken for a word.
_WORDS_ON_LINKS, _WORDS_ON_ROOTS = 1, 20
_ROOT_SPLIT = "anaphor.fine_type"
_ROOT_DEPTH = 3
_ROOT_SHARE = 8  # One template in this many is for root arcs.


def induce_templates(
    graph: Graph, gold: Gold, basic: Templates, catalogue: Catalogue, config: Config, threads: int | None
) -> list[Template]:
    """The templates whose tree nodes hold the most cases: some for root arcs, and the rest for links."""
    narrow = config.replace(sieves=[sieve for sieve in config.sieves if sieve in ("distance", "head-match")])
    runs = (  # Those for links are merged: on all of `graph`'s arcs, and on those of the distance and head sieves.
        lambda: _link_templates(graph, gold, basic, config),
        lambda: _link_templates(link_graph(graph.mentions, narrow), gold, basic, config),
        lambda: _root_templates(graph, gold, basic, catalogue, config),
    )
    on_all, on_near, on_roots = ordered_map(operator.call, runs, threads)
    of_roots = _widest(on_roots, config.induced_templates // _ROOT_SHARE)
    return _widest(on_all + on_near, config.induced_templates - len(of_roots)) + of_roots


def _widest(coverage: Counter[Template], count: int) -> list[Template]:
    return sorted(coverage, key=lambda template: (-coverage[template], template))[:count]


def _link_templates(graph: Graph, gold: Gold, basic: Templates, config: Config) -> Counter[Template]:
    labels = gold.link_labels(graph, config)
    arcs = _sample(np.flatnonzero(graph.arcs.antecedent != ROOT), labels, config.seed)
    data = _data_set(graph, arcs, basic, _WORDS_ON_LINKS)
    return templates_of_tree(grow_tree(data, labels[arcs] == Label.CORRECT, config.induction_depth), basic.features)


def _root_templates(
    graph: Graph, gold: Gold, basic: Templates, catalogue: Catalogue, config: Config
) -> Counter[Template]:
    """What tells a new mention depends on its type, so each type has a shallow tree of its own.

    Most types are nearly always new or nearly always not, and pruning would leave nothing of their trees.
    """
    names = {*basic.features, _ROOT_SPLIT, *(f"anaphor.{name}" for name in ROOT_FEATURES)}
    of_anaphor = Templates([(name,) for name in sorted(names) if is_root_only((name,))], catalogue)
    labels = gold.link_labels(graph, config)
    arcs = _sample(graph.roots, labels, config.seed)
    data, classes = _data_set(graph, arcs, of_anaphor, _WORDS_ON_ROOTS), labels[arcs] == Label.CORRECT
    types, depth = data[of_anaphor.features.index(_ROOT_SPLIT)], min(config.induction_depth, _ROOT_DEPTH) - 1
    coverage = Counter[Template]()
    for cases in (types == value for value in np.unique(types)):
        tree = grow_tree(np.ascontiguousarray(data[:, cases]), classes[cases], depth, prune=False)
        coverage += templates_of_tree(tree, of_anaphor.features, above=(_ROOT_SPLIT,))
    return coverage


def _sample(arcs: Array, labels: Array, seed: int) -> Array:
    arcs = arcs[labels[arcs] != Label.IGNORED]
    if len(arcs) <= _MOST_CASES:
        return arcs
    return np.sort(np.random.default_rng(seed).choice(arcs, _MOST_CASES, replace=False))


def _data_set(graph: Graph, arcs: Array, templates: Templates, words: int) -> Array:
    """A row per basic feature and a column per arc."""
    features = templates.basic_features(graph)
    # A feature of one mention is pooled once for each mention, weighted by its arcs. The root comes last.
    width = len(graph.mentions) + 1
    every = np.append(np.arange(width - 1), ROOT)
    of_mentions = features._replace(antecedent=every, anaphor=every)
    sides = {side: getattr(features, side)[arcs] % np.intp(width) for side in SIDES}
    uses = {side: np.bincount(mentions, minlength=width) for side, mentions in sides.items()}
    data = np.empty((len(templates.features), len(arcs)), np.uint16)
    for row, name in zip(data, templates.features, strict=True):
        if (side := name.partition(".")[0]) in sides:
            row[:] = pooled(_numbered(templates.values(of_mentions, name, every)), words, uses[side]).take(sides[side])
        else:
            row[:] = pooled(templates.values(features, name, arcs), words)
    return data


def _numbered(values: Array) -> Array:
    """Small numbers in the same order as the values, of which the last is the root's."""
    largest = int(values[:ROOT].max(initial=0))
    return np.minimum(values, largest + 1) if largest < len(values) else np.unique(values, return_inverse=True)[1]


def pooled(values: Array, words: int, repeats: Array | None = None) -> Array:
    """Small codes for the values. Where there are many values, all but the `words` commonest share the code 0."""
    counts = np.bincount(values, repeats)
    distinct = np.count_nonzero(counts)
    commonest = np.argsort(-counts, kind="stable")[: words if distinct > _MOST_CATEGORIES else distinct]
    codes = np.zeros(len(counts), np.uint16)
    codes[commonest] = np.arange(1, len(commonest) + 1)
    return codes.take(values)


def templates_of_tree(nodes: Array, names: Sequence[str], above: Template = ()) -> Counter[Template]:
    """The templates of two features or more, with the number of cases that their nodes hold.

    `above` holds the features that chose the tree's cases.
    """
    paths: dict[int, Template] = {-1: above}
    coverage = Counter[Template]()
    for index in np.flatnonzero(nodes["feature"] != LEAF).tolist():
        node = nodes[index]
        paths[index] = template = template_of((*paths[int(node["parent"])], names[node["feature"]]))
        if len(template) > 1:
            coverage[template] += int(node["stop"] - node["start"])
    return coverage
