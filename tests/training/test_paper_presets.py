"""The choices that the papers leave open: phrase edges, the baseline, and what induction sees."""

import numpy as np
import pytest

import coref_nb
from coref_nb.features.catalogue import Catalogue
from coref_nb.features.sets import ROOT_FEATURES, link_templates
from coref_nb.features.templates import Templates, is_root_only
from coref_nb.mentions.document import analyse
from coref_nb.model.detection import propose
from coref_nb.model.graphs import link_graph
from coref_nb.training.induction import pooled
from resolver_support import of_dependencies, of_trees, proposed, words_of

THESIS = coref_nb.preset("sparse-tree")


@pytest.mark.parametrize("preset", ["sparse-tree", "ranking-latent"])
@pytest.mark.parametrize(
    "tree, found",
    [
        ("(TOP (NP (NP the/DT map/NN) (PP of/IN (NP rivers/NNS))))", ["the map of rivers", "rivers"]),
        ("(TOP (NP good/JJ news/NN !/.))", ["good news"]),
        ("(TOP (S (NP there/EX) (VP is/VBZ (NP rain/NN))))", ["rain"]),
        ("(TOP (NP a/DT Vega/NNP ship/NN))", ["a Vega ship"]),
        ("(TOP (S (NP Vega/NNP) (VP built/VBD (NP a/DT Vega/NNP ship/NN))))", ["Vega", "a Vega ship", "Vega"]),
    ],
)
def test_each_phrase_has_one_reading(preset, tree, found):
    assert words_of(propose(analyse(of_trees(tree)), coref_nb.preset(preset))) == found


@pytest.mark.parametrize(
    "pronoun, antecedents",
    [("him/PRP/2/obj", []), ("himself/PRP/2/obj", ["uncle"]), ("herself/PRP/2/obj", []), ("itself/PRP/2/obj", [])],
)
def test_the_baseline_minds_agreement_and_reflexives(pronoun, antecedents):
    mentions = proposed(of_dependencies(f"uncle/NN/2/nsubj hurt/VBD/0/root {pronoun}"), THESIS)
    graph, templates = link_graph(mentions, THESIS), Templates([("baseline_link",)], Catalogue())
    links = np.flatnonzero(graph.arcs.antecedent >= 0)
    accepted = links[templates.values(templates.basic_features(graph), "baseline_link", links) == 1]
    assert words_of(mentions.take(graph.arcs.antecedent[accepted])) == antecedents


def test_only_many_valued_features_are_pooled():
    assert pooled(np.array([9, 4, 9, 7, 9, 4]), 1).tolist() == [1, 2, 1, 3, 1, 2]
    words = np.array([70, 70, 70, 80, 80, *range(60)])
    assert pooled(words, 2).tolist() == [1, 1, 1, 2, 2] + [0] * 60


@pytest.mark.parametrize("depth", [2, 5])
def test_root_features_are_induced_for_root_arcs_only(depth):
    config = THESIS.replace(epochs=1, induced_templates=24, induction_depth=depth)
    basic = link_templates(config)
    induced = coref_nb.train(coref_nb.read_sample(), config).stages["links"].templates.items[len(basic) :]
    assert 0 < len(induced) <= 24 and all(2 <= len(template) <= depth for template in induced)
    extras = {f"anaphor.{name}" for name in (*ROOT_FEATURES, "fine_type")}
    with_extras = [template for template in induced if extras & set(template)]
    assert len(with_extras) == 3 and all(map(is_root_only, with_extras))
