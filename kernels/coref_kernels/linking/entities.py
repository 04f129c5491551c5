"""Entities as they grow. Two that contradict each other never join, whichever of their mentions an arc would link."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from coref_kernels.base.records import copied
from coref_kernels.jit import Array, helper, kernel, min
from coref_kernels.linking.arcs import ROOT, Arcs, insert_antecedent
from coref_kernels.linking.compatibility import MAN, WOMAN, Compatibility, absorb, compatibility
from coref_kernels.linking.decoding import best_arc

REFUSED = -1e9  # the score of an arc that may not be taken
_MOST_REFUSALS_READ = 256
_CATAPHORA_MARGIN = 2.0
_ESTABLISHED = 20  # Two names of this many mentions each, which the names' own evidence left apart, stay apart.
_LEAST_VOTES, _GIVEN_NAME_VOTES = 1.5, 2.0


class Constraint(IntEnum):
    """All but the first are the reasons for a must-link."""

    CANNOT_LINK, NAME, SPEAKER, HEARER, REFLEXIVE, CATAPHORA = range(6)


# One per mention. An entity is known by its cluster root: its first mention, the only one without an antecedent.
NODE = np.dtype(
    [(name, "i4") for name in ("root", "antecedent", "size")]
    + [(name, "i4") for name in ("first_refused", "last_refused", "refused")]  # its list of cannot-links and its length
    + [("postcedent", "i4")]  # the later mention that a pronoun stands for if nothing before it fits, or -1
    + [("anaphoricity_bias", "f4")]  # added to the link bias, in the merge pass
    + [("margin", "f4")]  # the log odds of the link to its antecedent
    + [("must_link", "u1")],  # the Constraint by which it makes no choice of its own, or 0
    align=True,
)
CANNOT_LINK = np.dtype([("mention", "i4"), ("next", "i4")])


class Entities(NamedTuple):
    nodes: Array
    attributes: Array  # ATTRIBUTES per mention; a cluster root has its whole entity's
    cannot_links: Array
    names: Array

    def copy(self) -> "Entities":
        return Entities(copied(self.nodes), copied(self.attributes), copied(self.cannot_links), self.names)


class Decoding(NamedTuple):
    link_bias: float
    penalties: Array  # added to an arc's score, by Compatibility
    pools_arcs: bool  # an entity is as likely as all the arcs into it, and not as its best one


@helper
def cluster_root(nodes: Array, mention: int) -> int:
    while nodes[mention].root != mention:
        nodes[mention].root = nodes[nodes[mention].root].root
        mention = nodes[mention].root
    return mention


@helper
def entity_compatibility(entities: Entities, one: int, other: int) -> int:
    """How two entities, given by their cluster roots, go together."""
    nodes, cannot_links = entities.nodes, entities.cannot_links
    verdict = compatibility(entities.names, entities.attributes[one], entities.attributes[other])
    if nodes[one].size >= _ESTABLISHED <= nodes[other].size:
        verdict *= entities.attributes[one].name < 0 or entities.attributes[other].name < 0
    if nodes[one].refused > nodes[other].refused:
        one, other = other, one
    entry = nodes[one].first_refused
    for _ in range(min(nodes[one].refused + 0, _MOST_REFUSALS_READ) if verdict else 0):
        if cluster_root(nodes, np.int64(cannot_links[entry].mention)) == other:
            return Compatibility.IMPOSSIBLE.value
        entry = cannot_links[entry].next
    return verdict


@helper
def join(entities: Entities, one: int, other: int, margin: float) -> None:
    """Make one entity of two mentions' entities. Links point backwards, so the later entity's root gets the link."""
    nodes = entities.nodes
    first, second = cluster_root(nodes, one), cluster_root(nodes, other)
    if first == second:
        return
    if first > second:
        first, second, one = second, first, other
    whole, part = nodes[first], nodes[second]
    part.root, part.antecedent, part.margin = first, one if one < second else first, margin
    whole.size += part.size
    if part.refused:
        entities.cannot_links[part.last_refused].next = whole.first_refused
        whole.first_refused = part.first_refused
        if whole.refused == 0:
            whole.last_refused = part.last_refused
        whole.refused += part.refused
    absorb(entities.attributes[first], entities.attributes[second])


@helper
def _best_link(
    nodes: Array, arcs: Arcs, scores: Array, index: int, pools: bool, mass: Array
) -> tuple[int, float, float]:
    """An anaphor's best arc but the root's; its score; and the log odds of its entity against all other choices.

    `mass` is room for a number per entity, and is all zeros between calls.
    """
    root, stop = arcs.offsets[index], arcs.offsets[index + 1]
    best = best_arc(scores, root + 1, stop)
    highest, total, rival = scores[best], 0.0, scores[root]
    for arc in range(root + 1, stop):
        weight = np.exp(scores[arc] - highest)
        mass[nodes[arcs.antecedent[arc]].root] += weight
        total += weight
    for arc in range(root + 1, stop if pools else root):
        lead = mass[nodes[arcs.antecedent[arc]].root] - mass[nodes[arcs.antecedent[best]].root]
        best = arc if lead > 0 or (lead == 0 and scores[arc] > scores[best]) else best
    entity = nodes[arcs.antecedent[best]].root
    inside = mass[entity]
    for arc in range(root + 1, stop):
        mass[nodes[arcs.antecedent[arc]].root] = 0
        rival = scores[arc] if scores[arc] > rival and nodes[arcs.antecedent[arc]].root != entity else rival
    outside = total - inside + np.exp(min(scores[root] - highest, 30.0))
    # A perceptron's scores are too far apart for exponentials.
    margin = np.log(inside / outside) if outside > 1e-9 else np.float64(highest - rival)
    return best, highest + np.log(inside) * pools, margin


@kernel
def decode(entities: Entities, arcs: Arcs, scores: Array, rules: Decoding, mass: Array, history: Array) -> None:
    """From left to right, join each anaphor's entity with the likeliest that does not contradict it.

    `scores` become what the choice was made by. `history` gets each anaphor's entity's attributes after its choice.
    """
    nodes = entities.nodes
    for index in range(len(arcs.offsets) - 1):
        root, anaphor = arcs.offsets[index], np.int64(arcs.anaphor[arcs.offsets[index]])
        own, node, has_choice = cluster_root(nodes, anaphor), nodes[anaphor], False
        for arc in range(root + 1, arcs.offsets[index + 1]):
            other = nodes[arcs.antecedent[arc]].root = cluster_root(nodes, np.int64(arcs.antecedent[arc]))
            verdict = 0 if other == own or node.must_link else entity_compatibility(entities, other, own)
            scores[arc] = scores[arc] + rules.penalties[verdict] if verdict else REFUSED
            has_choice |= verdict != Compatibility.IMPOSSIBLE
        if has_choice:
            best, score, margin = _best_link(nodes, arcs, scores, index, rules.pools_arcs, mass)
            has_choice = score + rules.link_bias + node.anaphoricity_bias > scores[root]
            if has_choice:
                join(entities, np.int64(arcs.antecedent[best]), anaphor, margin)
        if not has_choice and node.postcedent >= 0:
            later = cluster_root(nodes, np.int64(node.postcedent))
            if entity_compatibility(entities, later, own) >= Compatibility.POSSIBLE:
                join(entities, np.int64(node.postcedent), anaphor, np.float64(_CATAPHORA_MARGIN))
        history[anaphor] = entities.attributes[cluster_root(nodes, anaphor)]
    for mention in range(len(nodes)):
        nodes[mention].root = nodes[nodes[mention].root].root


@kernel
def permit_arcs(entities: Entities, arcs: Arcs, further: Array, kept: Arcs) -> None:
    """Copy arcs, with more to each anaphor's `further` antecedents, less those that `decode` is sure to refuse."""
    nodes, size = entities.nodes, np.int64(0)
    for index in range(len(arcs.offsets) - 1):
        first, stop, root = arcs.offsets[index] + 1, arcs.offsets[index + 1], size
        anaphor = arcs.anaphor[first - 1]
        own = np.int64(nodes[anaphor].root)
        kept.antecedent[size], size = ROOT, size + 1
        for arc in range(first, first if nodes[anaphor].must_link else stop + further.shape[1]):
            antecedent = arcs.antecedent[arc] if arc < stop else further[anaphor, arc - stop]
            if antecedent >= 0 and nodes[antecedent].root != own:
                if entity_compatibility(entities, np.int64(nodes[antecedent].root), own) != Compatibility.IMPOSSIBLE:
                    size = insert_antecedent(kept.antecedent, root, size, antecedent)
        for arc in range(root, size):
            kept.anaphor[arc] = anaphor
        kept.offsets[index + 1] = size


@kernel
def agree_on_genders(entities: Entities, arcs: Arcs, scores: Array, votes: Array) -> None:
    """Narrow a named entity to the gender that all its likely pronouns agree on, so that one mistake cannot set it."""
    nodes, attributes = entities.nodes, entities.attributes
    for index in range(len(arcs.offsets) - 1):
        root, stop, total = arcs.offsets[index], arcs.offsets[index + 1], 0.0
        classes = attributes[arcs.anaphor[root]].possible
        if classes == MAN or classes == WOMAN:
            highest = scores[best_arc(scores, root, stop)]
            for arc in range(root, stop):
                total += np.exp(scores[arc] - highest)
            for arc in range(root + 1, stop):
                votes[nodes[arcs.antecedent[arc]].root, classes - 1] += np.exp(scores[arc] - highest) / total
    for entity in range(len(nodes)):
        own = attributes[entity]
        if own.name >= 0 and own.possible & MAN and own.possible & WOMAN:
            man = votes[entity, 0] + _GIVEN_NAME_VOTES * (own.likely == MAN)
            woman = votes[entity, 1] + _GIVEN_NAME_VOTES * (own.likely == WOMAN)
            if (man > _LEAST_VOTES and man > 3 * woman) or (woman > _LEAST_VOTES and woman > 3 * man):
                own.likely = MAN if man > woman else WOMAN
                own.possible &= ~(MAN + WOMAN - own.likely)
