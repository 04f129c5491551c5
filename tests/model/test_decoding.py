"""From scores to trees, clusters, margins and the second pass's shortlist."""

import itertools

import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.special import logsumexp
from scipy.special import softmax as plain_softmax

from coref_kernels.base.components import first_connected
from coref_kernels.grammar import Kind
from coref_kernels.linking.arcs import ROOT
from coref_kernels.linking.decoding import Clusterer, choose_arcs, softmax
from coref_kernels.linking.shortlist import SHORTLIST_LENGTH, shortlist_entities
from coref_nb import preset
from coref_nb.features.graph import Graph, Scored
from coref_nb.model.decoding import decode_links
from coref_nb.model.graphs import link_graph
from resolver_support import plain, plain_sample, sample_mentions


@pytest.fixture(scope="module")
def arcs():
    return link_graph(sample_mentions(), preset(sieves=["distance"], window=12)).arcs


def choices(arcs):
    return [list(range(*bounds)) for bounds in itertools.pairwise(arcs.offsets.tolist())]


def random_scores(arcs, scale=2):
    scores = np.random.default_rng(0).normal(0, 1, len(arcs.anaphor)) + 1.2 * (arcs.antecedent == ROOT)
    return (scale * scores).astype(np.float32)


def greedy_tree(arcs, scores):
    parents, leaders = [int(arcs.antecedent[max(row, key=scores.__getitem__)]) for row in choices(arcs)], []
    for mention, parent in enumerate(parents):
        leaders.append(mention if parent == ROOT else leaders[parent])
    return np.array(parents, np.int32), np.array(leaders, np.int32)


@pytest.mark.parametrize("clusterer", Clusterer)
def test_clusterers(arcs, clusterer):
    scores = random_scores(arcs).round()  # with many ties
    chosen, taken = choose_arcs(arcs.offsets, scores, clusterer)
    for choice, (root, *links) in zip(chosen, choices(arcs), strict=True):
        positive = [arc for arc in links if scores[arc] > scores[root]]
        best = max([root, *links], key=scores.__getitem__)
        assert choice == (min(positive, default=root) if clusterer == Clusterer.CLOSEST_FIRST else best)
        joined = positive if clusterer == Clusterer.AGGRESSIVE_MERGE else [choice] * int(choice != root)
        assert [arc for arc in (root, *links) if taken[arc]] == joined


@pytest.mark.parametrize("seed", range(5))
def test_clusters_are_connected_components(seed):
    one, other = np.random.default_rng(seed).integers(0, 60, (2, 45))
    _, component = connected_components(coo_array((np.ones(45), (one, other)), (60, 60)), directed=False)
    assert first_connected(60, one, other).tolist() == [component.tolist().index(label) for label in component]


@pytest.mark.parametrize("scale", [2, 5000])
def test_probabilities_and_margins(arcs, scale):
    scores = random_scores(arcs, scale)
    parents, leaders = greedy_tree(arcs, scores)
    probabilities = softmax(arcs.offsets, scores)
    antecedents, margins, _ = decode_links(Scored(Graph(sample_mentions(), arcs), scores), preset("ranking-latent"))
    assert np.array_equal(antecedents, parents)
    for anaphor, row in enumerate(choices(arcs)[:200]):
        np.testing.assert_allclose(probabilities[row], plain_softmax(scores[row]), atol=1e-6)
        inside = (arcs.antecedent[row] != ROOT) & (leaders[arcs.antecedent[row]] == leaders[anaphor])
        odds = logsumexp(scores[row][inside]) - logsumexp(scores[row][~inside]) if inside.any() else 0
        assert margins[anaphor] == pytest.approx(odds, rel=0.05 if odds > 20 else 0, abs=1e-5 * scale)


def mask(codes):
    return sum({1 << code for code in codes})


def test_the_shortlist_holds_the_likeliest_entities_and_what_they_are(arcs):
    scores, (_, mentions) = random_scores(arcs), plain_sample()
    probabilities, (parents, leaders) = softmax(arcs.offsets, scores), greedy_tree(arcs, scores)
    shortlist = shortlist_entities(sample_mentions().rows, arcs, probabilities, parents, leaders)
    descendants = [[] for _ in mentions]
    for mention in range(len(mentions)):
        ancestor = mention
        while (ancestor := parents[ancestor]) != ROOT:
            descendants[ancestor].append(mention)

    def nominals(members):
        return [member for member in members if mentions[member].kind != Kind.PRONOUN]

    def pronouns(members):
        return mask(mentions[member].fine_type for member in members if mentions[member].kind == Kind.PRONOUN) >> 1

    tables = choices(arcs), choices(shortlist.arcs), plain(shortlist.states), shortlist.followers.tolist()
    for anaphor, ((root, *links), kept, state, followers) in enumerate(zip(*tables, strict=True)):
        by_entity = {}
        for arc in links:
            by_entity.setdefault(leaders[arcs.antecedent[arc]], []).append(arc)
        ranked = sorted(by_entity.values(), key=lambda own: -probabilities[own].sum())[:SHORTLIST_LENGTH]
        ranked = [[root], *(own for own in ranked if probabilities[own].sum() > 0.005)]
        likeliest = [arcs.antecedent[max(own, key=probabilities.__getitem__)] for own in ranked]
        assert shortlist.arcs.antecedent[kept].tolist() == likeliest
        assert shortlist.probability[kept] == pytest.approx([probabilities[own].sum() for own in ranked], abs=1e-6)
        latest = [np.flatnonzero(leaders[:anaphor] == leaders[antecedent])[-1] for antecedent in likeliest[1:]]
        assert shortlist.latest[kept[1:]].tolist() == latest

        members = np.flatnonzero(leaders[: anaphor + 1] == leaders[anaphor]).tolist()
        assert (state.size, state.first, state.previous) == (len(members), members[0], [-1, *members][-2])
        assert (state.last_nominal, state.pronouns) == (max(nominals(members), default=-1), pronouns(members))
        assert state.kinds == mask(mentions[member].kind for member in members)
        for found, name in ((state.genders, "gender"), (state.numbers, "number"), (state.classes, "semantic_class")):
            assert found == mask(getattr(mentions[member], name) for member in members) >> 1
        below = descendants[anaphor]
        assert followers == (len(below), min(nominals(below), default=-1), pronouns(below))
