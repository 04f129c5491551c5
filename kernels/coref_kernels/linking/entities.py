"""Entities as they grow. Two that contradict each other never join, whichever of their mentions a link would tie."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from coref_kernels.base.records import copied
from coref_kernels.jit import Array, helper, kernel
from coref_kernels.linking.sieves import ROOT, Arcs
from coref_kernels.linking.traits import MAN, WOMAN, Fit, absorb, fit

REFUSED = -1e4  # the score of an arc that may not be taken
# Added to an arc's score, by `Fit`, and last for the topic.
# Training hardly shows such mistakes, so weights do not learn how bad they are.
FIT_SCORES = np.array([REFUSED, -1.2, -2.5, 0, 0, 1.0, 1.5], np.float32)
_ESTABLISHED = 20  # Two names of this many mentions each, which the names' own evidence left apart, stay apart.
_MOST_RIVALS_READ = 256
_LEAST_VOTES, _GIVEN_NAME_VOTES = 1.5, 2.0


class Tie(IntEnum):
    """Why a mention makes no choice of its own."""

    NONE, NAME, SPEAKER, HEARER, REFLEXIVE, AWAITED, EMPTY, LABEL = range(8)


# One per mention. An entity is known by its first mention, the only one without an antecedent.
NODE = np.dtype(
    [(name, "i4") for name in ("leader", "antecedent", "size")]
    + [(name, "i4") for name in ("first_rival", "last_rival", "rivals")]  # a list of mentions that it is not
    + [("awaits", "i4")]  # the later mention that a pronoun stands for if nothing before it fits, or -1
    + [("topic", "i4")]  # the subject that a *he* or *she* most plainly goes on from, or -1
    + [("eagerness", "f4")]  # added to the link bias: *he*, *she* and possessives are hardly ever new
    + [("margin", "f4")]  # the log odds of the link to its antecedent
    + [("tie", "u1")],
    align=True,
)
RIVAL = np.dtype([("mention", "i4"), ("next", "i4")])
AWAITED_MARGIN = 2.0


class Entities(NamedTuple):
    nodes: Array
    traits: Array  # TRAITS per mention; a first mention has its whole entity's
    rivals: Array
    names: Array

    def copy(self) -> "Entities":
        return Entities(copied(self.nodes), copied(self.traits), copied(self.rivals), self.names)


@helper
def leader_of(nodes: Array, mention: int) -> int:
    while nodes[mention].leader != mention:
        nodes[mention].leader = nodes[nodes[mention].leader].leader
        mention = nodes[mention].leader
    return mention


@helper
def entity_fit(entities: Entities, one: int, other: int) -> int:
    """How two entities, given by their first mentions, go together."""
    nodes, rivals = entities.nodes, entities.rivals
    verdict = fit(entities.names, entities.traits[one], entities.traits[other])
    if verdict == Fit.IMPOSSIBLE:
        return verdict
    are_named = min(entities.traits[one].name, entities.traits[other].name) >= 0
    if are_named and min(nodes[one].size, nodes[other].size) >= _ESTABLISHED:
        return Fit.IMPOSSIBLE.value
    if nodes[one].rivals > nodes[other].rivals:
        one, other = other, one
    rival = nodes[one].first_rival
    for _ in range(min(nodes[one].rivals, _MOST_RIVALS_READ)):
        if leader_of(nodes, np.int64(rivals[rival].mention)) == other:
            return Fit.IMPOSSIBLE.value
        rival = rivals[rival].next
    return verdict


@helper
def join(entities: Entities, one: int, other: int, margin: float) -> None:
    """Make one entity of two mentions' entities. Links point backwards, so the later entity's first mention gets it."""
    nodes = entities.nodes
    first, second = leader_of(nodes, one), leader_of(nodes, other)
    if first > second:
        first, second, one = second, first, other
    whole, part = nodes[first], nodes[second]
    part.leader, part.antecedent, part.margin = first, one if one < second else first, margin
    whole.size += part.size
    if part.rivals:
        entities.rivals[part.last_rival].next = whole.first_rival
        whole.first_rival = part.first_rival
        if whole.rivals == 0:
            whole.last_rival = part.last_rival
        whole.rivals += part.rivals
    absorb(entities.traits[first], entities.traits[second])


@kernel
def decode(entities: Entities, arcs: Arcs, scores: Array, link_bias: float, fit_scores: Array, history: Array) -> None:
    """From left to right, join each anaphor's entity with the likeliest that does not contradict it.

    `scores` become what the choice was made by. `history` gets each anaphor's entity's traits just after its choice.
    """
    nodes = entities.nodes
    for index in range(len(arcs.offsets) - 1):
        root, stop = arcs.offsets[index], arcs.offsets[index + 1]
        anaphor = np.int64(arcs.anaphor[root])
        own, best = leader_of(nodes, anaphor), root
        topic = np.int64(nodes[anaphor].topic)
        for arc in range(root + 1, stop):
            other = leader_of(nodes, np.int64(arcs.antecedent[arc]))
            verdict = Fit.IMPOSSIBLE.value if other == own or nodes[anaphor].tie else entity_fit(entities, other, own)
            if verdict == Fit.IMPOSSIBLE:
                scores[arc] = REFUSED
                continue
            is_topic = verdict >= Fit.POSSIBLE and topic >= 0 and leader_of(nodes, topic) == other
            weight = 1 + nodes[anaphor].eagerness * (verdict == Fit.UNLIKELY)  # Eagerness is no reason for a misfit.
            scores[arc] += weight * fit_scores[verdict] + fit_scores[-1] * is_topic
            best = arc if best == root or scores[arc] > scores[best] else best
        partner, margin = np.int64(ROOT), AWAITED_MARGIN
        if best != root:
            entity, inside, outside = leader_of(nodes, np.int64(arcs.antecedent[best])), 0.0, 1e-13
            for arc in range(root, stop):
                weight = np.exp(min(scores[arc] - scores[best], 30.0))
                if arc > root and leader_of(nodes, np.int64(arcs.antecedent[arc])) == entity:
                    inside += weight
                else:
                    outside += weight
            if scores[best] + link_bias + nodes[anaphor].eagerness > scores[root]:
                partner, margin = np.int64(arcs.antecedent[best]), np.log(inside / outside)
        if partner == ROOT and nodes[anaphor].awaits >= 0:
            awaited = leader_of(nodes, np.int64(nodes[anaphor].awaits))
            if awaited != own and entity_fit(entities, awaited, own) >= Fit.POSSIBLE:
                partner = np.int64(nodes[anaphor].awaits)
        if partner != ROOT:
            join(entities, partner, anaphor, margin)
        history[anaphor] = entities.traits[leader_of(nodes, anaphor)]
    for mention in range(len(nodes)):
        nodes[mention].leader = nodes[nodes[mention].leader].leader


@kernel
def permit_arcs(entities: Entities, arcs: Arcs, hints: Array, kept: Arcs) -> int:
    """Copy arcs, with more to each anaphor's `hints`, less those that `decode` is sure to refuse. Returns the count."""
    nodes, size = entities.nodes, 0
    for index in range(len(arcs.offsets) - 1):
        first, stop, root = arcs.offsets[index] + 1, arcs.offsets[index + 1], size
        anaphor = arcs.anaphor[first - 1]
        own = nodes[anaphor].leader
        kept.antecedent[size], kept.anaphor[size], size = ROOT, anaphor, size + 1
        for arc in range(first, first if nodes[anaphor].tie else stop + hints.shape[1]):
            antecedent = arcs.antecedent[arc] if arc < stop else hints[anaphor, arc - stop]
            if antecedent < 0 or nodes[antecedent].leader == own:
                continue
            place = size
            while place > root + 1 and kept.antecedent[place - 1] < antecedent:
                place -= 1
            if kept.antecedent[place - 1] == antecedent:
                continue
            if entity_fit(entities, np.int64(nodes[antecedent].leader), np.int64(own)) != Fit.IMPOSSIBLE:
                for moved in range(size, place, -1):
                    kept.antecedent[moved] = kept.antecedent[moved - 1]
                kept.antecedent[place], kept.anaphor[size], size = antecedent, anaphor, size + 1
        kept.offsets[index + 1] = size
    return size


@kernel
def settle_genders(entities: Entities, arcs: Arcs, probabilities: Array, votes: Array) -> None:
    """Give a name the gender that the whole document's pronouns agree on, so that one early mistake cannot set it."""
    nodes, traits = entities.nodes, entities.traits
    for arc in range(len(probabilities)):
        sorts = traits[arcs.anaphor[arc]].possible
        if arcs.antecedent[arc] != ROOT and (sorts == MAN or sorts == WOMAN):
            votes[nodes[arcs.antecedent[arc]].leader, sorts - 1] += probabilities[arc]
    for entity in range(len(nodes)):
        own = traits[entity]
        if own.name >= 0 and own.possible & MAN and own.possible & WOMAN:
            man = votes[entity, 0] + _GIVEN_NAME_VOTES * (own.likely == MAN)
            woman = votes[entity, 1] + _GIVEN_NAME_VOTES * (own.likely == WOMAN)
            if max(man, woman) > max(_LEAST_VOTES, 3 * min(man, woman)):
                own.likely = MAN if man > woman else WOMAN
                own.possible &= ~(MAN + WOMAN - own.likely)
