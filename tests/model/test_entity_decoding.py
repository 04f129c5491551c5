"""Entity decoding against a plain reference that keeps each entity as a set."""

import functools
import itertools

import numpy as np
import pytest
from scipy.special import logsumexp

from coref_kernels.discourse.name_records import NAME
from coref_kernels.linking.arcs import ROOT, Arcs
from coref_kernels.linking.compatibility import ANYTHING, ATTRIBUTES, MAN, WOMAN, Compatibility
from coref_kernels.linking.constraints import PAIR, apply_constraints
from coref_kernels.linking.decoding import softmax
from coref_kernels.linking.entities import (
    CANNOT_LINK,
    NODE,
    REFUSED,
    Constraint,
    Decoding,
    Entities,
    agree_on_genders,
    decode,
    permit_arcs,
)
from coref_kernels.linking.merging import MOST_CANDIDATES
from coref_nb.base.ragged import offsets_of, owners
from coref_nb.features.catalogue import Catalogue
from coref_nb.features.templates import Templates
from coref_nb.mentions.constraints import constraints_of
from coref_nb.mentions.document import analyse
from coref_nb.model.prediction import detect_mentions, scored_by_stage
from resolver_support import plain, sample, trained

COUNT = 60


def arcs_of(candidates):
    offsets = offsets_of([1 + len(own) for own in candidates], np.int64)
    return Arcs(offsets, np.array([each for own in candidates for each in (ROOT, *own)], np.int32), owners(offsets))


def candidates_of(arcs):
    return [arcs.antecedent[first + 1 : stop].tolist() for first, stop in itertools.pairwise(arcs.offsets)]


class Plain:
    """Random mentions, with entities as sets."""

    def __init__(self, seed):
        random = self.random = np.random.default_rng(seed)
        self.possible = random.choice([MAN, WOMAN, MAN | WOMAN, ANYTHING], COUNT, p=[0.15, 0.15, 0.2, 0.5])
        self.speaker = random.choice(3, COUNT, p=[0.8, 0.1, 0.1])
        self.entity = [{mention} for mention in range(COUNT)]
        self.cannot_links = [tuple(random.choice(COUNT, 2, replace=False)) for _ in range(25)]
        self.must_links = [tuple(random.choice(COUNT, 2, replace=False)) for _ in range(10)]
        self.arcs = arcs_of([sorted(random.permutation(own)[:6], reverse=True) for own in range(COUNT)])
        self.must_linked = {
            other for one, other in self.must_links if other in self.entity[one] or self.join(one, other)
        }

    def fits(self, one, other):
        both = list(self.entity[one] | self.entity[other])
        agrees = np.bitwise_and.reduce(self.possible[both]) and len(set(self.speaker[both]) - {0}) < 2
        return agrees and not any(a in both and b in both for a, b in self.cannot_links)

    def join(self, one, other):
        if fits := self.fits(one, other):
            both = self.entity[one] | self.entity[other]
            self.entity = [both if mention in both else own for mention, own in enumerate(self.entity)]
        return fits

    def open_to(self, anaphor, antecedent):
        return (
            anaphor not in self.must_linked
            and antecedent not in self.entity[anaphor]
            and self.fits(antecedent, anaphor)
        )

    def roots(self):
        return [min(entity) for entity in self.entity]

    def compiled(self):
        nodes, attributes = np.zeros(COUNT, NODE), np.zeros(COUNT, ATTRIBUTES)
        nodes["root"], nodes["size"] = range(COUNT), 1
        nodes["antecedent"] = nodes["postcedent"] = attributes["name"] = -1
        attributes["possible"], attributes["likely"], attributes["speaker"] = self.possible, self.possible, self.speaker
        pairs = np.array(
            [(*pair, Constraint.SPEAKER) for pair in self.must_links]
            + [(*pair, Constraint.CANNOT_LINK) for pair in self.cannot_links],
            PAIR,
        )
        entities = Entities(nodes, attributes, np.zeros(2 * len(pairs), CANNOT_LINK), np.zeros(0, NAME))
        apply_constraints(entities, pairs)
        return entities


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("pools_arcs", [False, True])
def test_constraints_and_choices_equal_the_reference(seed, pools_arcs):
    reference = Plain(seed)
    entities, arcs = reference.compiled(), reference.arcs
    assert entities.nodes["root"].tolist() == reference.roots()
    scores = reference.random.normal(size=len(arcs.anaphor)).astype(np.float32)
    expected, margins = scores.copy(), {}
    for anaphor, (root, stop) in enumerate(itertools.pairwise(arcs.offsets)):
        links = [arc for arc in range(root + 1, stop) if reference.open_to(anaphor, arcs.antecedent[arc])]
        expected[[arc for arc in range(root + 1, stop) if arc not in links]] = REFUSED
        merits = {root: (scores[root] - 0.5,)}
        for arc in links:
            alike = [each for each in links if arcs.antecedent[each] in reference.entity[arcs.antecedent[arc]]]
            merits[arc] = logsumexp(scores[alike if pools_arcs else [arc]]), scores[arc]
        best = max(merits, key=merits.get)
        if best != root:
            joined = reference.entity[arcs.antecedent[best]]
            inside = [arc for arc in links if arcs.antecedent[arc] in joined]
            later = max(min(joined), min(reference.entity[anaphor]))
            margins[later] = logsumexp(scores[inside]) - logsumexp(scores[np.setdiff1d([root, *links], inside)])
            reference.join(arcs.antecedent[best], anaphor)
    decode(
        entities,
        arcs,
        scores,
        Decoding(0.5, np.zeros(len(Compatibility), np.float32), pools_arcs),
        np.zeros(COUNT),
        np.zeros(COUNT, ATTRIBUTES),
    )
    roots, antecedents = entities.nodes["root"], entities.nodes["antecedent"]
    assert roots.tolist() == reference.roots() and (expected == REFUSED).any()
    np.testing.assert_array_equal(scores, expected)
    np.testing.assert_allclose(entities.nodes["margin"][list(margins)], list(margins.values()), atol=1e-4)
    for mention, antecedent in enumerate(antecedents):
        assert antecedent == ROOT if roots[mention] == mention else antecedent in range(mention)
        assert antecedent == ROOT or roots[antecedent] == roots[mention]


@pytest.mark.parametrize("seed", range(10))
def test_permitted_arcs_equal_the_reference(seed):
    reference = Plain(seed)
    hints = np.array([reference.random.integers(-1, own, 2) for own in range(COUNT)], np.int32)
    kept = Arcs(np.zeros(COUNT + 1, np.int64), np.empty(10 * COUNT, np.int32), np.empty(10 * COUNT, np.int32))
    permit_arcs(reference.compiled(), reference.arcs, hints, kept)
    assert candidates_of(kept) == [
        [each for each in sorted({*own, *hints[anaphor]} - {-1}, reverse=True) if reference.open_to(anaphor, each)]
        for anaphor, own in enumerate(candidates_of(reference.arcs))
    ]


@pytest.mark.parametrize(
    "pronouns, possible",
    [([MAN], MAN | WOMAN), ([MAN, MAN], MAN), ([MAN, *[WOMAN] * 4], WOMAN), ([MAN, MAN, WOMAN, WOMAN], MAN | WOMAN)],
)
def test_a_name_takes_the_gender_that_its_pronouns_agree_on(pronouns, possible):
    nodes, attributes = np.zeros(1 + len(pronouns), NODE), np.zeros(1 + len(pronouns), ATTRIBUTES)
    nodes["root"], attributes["name"][1:] = range(len(nodes)), -1
    attributes["possible"] = attributes["likely"] = [MAN | WOMAN, *pronouns]
    arcs = arcs_of([[], *[[0]] * len(pronouns)])
    scores = np.float32(20) * (arcs.antecedent == 0)
    entities = Entities(nodes, attributes, np.zeros(0, CANNOT_LINK), np.zeros(1, NAME))
    agree_on_genders(entities, arcs, scores, np.zeros((len(nodes), 2)))
    assert attributes["possible"][0] == possible


@functools.cache
def sample_run():
    model = trained(entity_pass=True, merge_pass=True)
    return scored_by_stage(detect_mentions(analyse(sample()), model), model)


def features_of(graph, *names):
    templates = Templates([(name,) for name in names], Catalogue())
    basic, arcs = templates.basic_features(graph), np.flatnonzero(graph.arcs.antecedent != ROOT)
    return zip(
        arcs,
        graph.arcs.antecedent[arcs],
        graph.arcs.anaphor[arcs],
        *(templates.values(basic, name, arcs) for name in names),
        strict=True,
    )


def test_merges_are_proposed_between_whole_entities_as_they_are():
    seen = sample_run()
    (graph, _), (linked, scores) = seen["merges"], seen["entities"]
    roots, mentions = graph.start.nodes["root"], plain(graph.mentions.rows)
    assert len(graph.roots) > 50 and np.diff(graph.arcs.offsets).max() <= MOST_CANDIDATES + 1
    for _, latest, later, earlier_kinds, later_kinds, interleaving in features_of(
        graph, "earlier_kinds", "later_kinds", "merge_interleaving"
    ):
        one, other = (np.flatnonzero(roots == roots[mention]) for mention in (latest, later))
        assert (
            other[0] == later
            and one[one < later][-1] == latest
            and mentions[latest].document == mentions[later].document
        )
        assert [earlier_kinds, later_kinds] == [sum({1 << mentions[each].kind for each in own}) for own in (one, other)]
        assert interleaving == (2 if any(later < each < other[-1] for each in one) else one[-1] > later)
    assert (
        graph.proposals.probability.sum() < softmax(linked.arcs.offsets, scores)[linked.arcs.antecedent != ROOT].sum()
    )


def test_cohesion_and_focus_equal_the_reference():
    seen = sample_run()
    (links, _), (graph, _) = seen["links"], seen["entities"]
    mentions, constraints = plain(links.mentions.rows), constraints_of(links.mentions)
    attributes, fitting = constraints.entities.attributes[constraints.entities.nodes["root"]], {}
    for _, i, j, fit, rank, names in features_of(links, "fit", "fitting_rank", "name_relation"):
        assert fit != Compatibility.IMPOSSIBLE and (fit == Compatibility.UNLIKELY) == (
            attributes["likely"][i] & attributes["likely"][j] == 0
        )
        assert min(names, 3) == (attributes["name"][i] >= 0) + 2 * (attributes["name"][j] >= 0)
        fits = fit > Compatibility.UNLIKELY and mentions[i].kind != 4
        assert min(rank, 6) == fits * min(1 + fitting.get(j, 0), 6)
        fitting[j] = fitting.get(j, 0) + fits
    by_anaphor, states = {}, graph.shortlist.states
    for arc, _, j, fit, rank in features_of(graph, "entity_fit", "focus_rank"):
        members = np.flatnonzero(states["first"][:j] == states["first"][graph.shortlist.latest[arc]])[-8:]
        distances = np.minimum(mentions[j].sentence - graph.mentions["sentence"][members], 11)
        focus = (fit > Compatibility.UNLIKELY) * (constraints.syntax["prominence"][members] * 0.5**distances).sum()
        by_anaphor.setdefault(j, []).append((focus, rank))
    assert max(map(len, by_anaphor.values())) > 2
    for choices in by_anaphor.values():
        assert [rank for _, rank in choices] == [sum(other > own for other, _ in choices) for own, _ in choices]
