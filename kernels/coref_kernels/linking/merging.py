"""Entity with entity: which earlier entities each one might be, however far back they are."""

from typing import NamedTuple

import numpy as np

from coref_kernels.grammar import Kind
from coref_kernels.jit import Array, helper, kernel
from coref_kernels.linking.arcs import ROOT, Arcs, first_arcs, room_for_arcs
from coref_kernels.linking.compatibility import PERSON, WOMAN, Compatibility
from coref_kernels.linking.entities import Entities, entity_compatibility

MOST_CANDIDATES = 8
_MEMBERS_READ, _SAME_HEAD_READ, _PEOPLE_READ, _PEOPLE_PROPOSED = 12, 6, 24, 3
_LEAST_PROBABILITY = 0.01

# Per mention, the next in its entity. The rest is about the whole entity, at its first mention.
SUMMARY = np.dtype(
    [(name, "i4") for name in ("next", "last", "latest", "nominal", "previous_person")]
    + [("kinds", "u1"), ("pronouns", "u1")],
    align=True,
)
_LARGE, _LARGE_BIAS = 4, 1.4  # One person in two large halves costs more than a pair of mentions left apart.
_NAMELESS_BIAS = 3.0  # A *he* or *she* that nothing names is somebody already met.


class Proposals(NamedTuple):
    """An anaphor is an entity's first mention, and an antecedent the last mention of another entity before it."""

    arcs: Arcs
    probability: Array  # per arc: what the stage before gave to the links between the two entities
    summaries: Array
    entities: Entities


@helper
def _propose(out: Proposals, root: int, size: int, own: int, mention: int, probability: float) -> int:
    other = np.int64(out.entities.nodes[mention].root)
    if other >= own:
        return size
    latest = out.summaries[other].latest
    for arc in range(root + 1, size):
        if out.arcs.antecedent[arc] == latest:
            out.probability[arc] += probability
            return size
    if size - root > MOST_CANDIDATES or entity_compatibility(out.entities, other, own) < Compatibility.KNOWN_OTHERWISE:
        return size
    out.arcs.antecedent[size], out.arcs.anaphor[size], out.probability[size] = latest, own, probability
    return size + 1


@kernel
def _fill(
    mentions: Array, linked: Arcs, probabilities: Array, same_head: Array, found: Array, out: Proposals
) -> np.int64:
    nodes, attributes, summaries = out.entities.nodes, out.entities.attributes, out.summaries
    person = -1
    for index in range(len(mentions)):
        mention, own, whole = mentions[index], summaries[index], summaries[nodes[index].root]
        own.next = own.nominal = -1
        if nodes[index].root != index:
            summaries[whole.last].next = index
        whole.last, whole.kinds = index, whole.kinds | 1 << mention.kind
        if mention.kind == Kind.PRONOUN:
            whole.pronouns |= (1 << mention.fine_type) >> 1
        elif whole.nominal < 0:
            whole.nominal = index
        own.previous_person = person if person >= 0 and mentions[person].document == mention.document else -1
        if attributes[nodes[index].root].likely & ~PERSON == 0:
            person = index
    size = anaphors = np.int64(0)
    for own in range(len(mentions)):
        summaries[nodes[own].root].latest = own
        is_person = attributes[own].likely & ~PERSON == 0
        if nodes[own].root != own or not (nodes[own].size > 1 or is_person):
            continue
        count, member = 0, own
        for _ in range(_MEMBERS_READ):
            for arc in range(linked.offsets[member] + 1, linked.offsets[member + 1]):
                if probabilities[arc] > _LEAST_PROBABILITY and count < len(found) // 2:
                    found[count, 0], found[count, 1], count = linked.antecedent[arc], probabilities[arc], count + 1
            member = summaries[member].next
            if member < 0:
                break
        earlier = summaries[own].nominal
        for _ in range(_SAME_HEAD_READ):
            earlier = same_head[earlier] if earlier >= 0 else -1
            if earlier >= 0:
                found[count, 0], found[count, 1], count = earlier, 0, count + 1
        by_words, earlier = count, summaries[own].previous_person if is_person else -1
        while earlier >= 0 and count < by_words + _PEOPLE_READ:
            found[count, 0], found[count, 1], count = earlier, 0, count + 1
            earlier = summaries[earlier].previous_person
        root, room = size, np.int64(MOST_CANDIDATES)
        out.arcs.antecedent[root], out.arcs.anaphor[root], out.probability[root], size = ROOT, own, 0, size + 1
        for at in range(count):
            room = size - root - 1 + _PEOPLE_PROPOSED if at == by_words else room
            if size - root <= room or at < by_words:
                size = _propose(out, root, size, np.int64(own), np.int64(found[at, 0]), found[at, 1])
        if size == root + 1:
            size = root
        else:
            anaphors += 1
            out.arcs.offsets[anaphors] = size
    return anaphors


def propose_merges(
    mentions: Array, entities: Entities, linked: Arcs, probabilities: Array, same_head: Array
) -> Proposals:
    """`linked` has arcs into every mention. `same_head` gives each mention the one before it with its head, or -1."""
    arcs = room_for_arcs(len(mentions), len(mentions) * (MOST_CANDIDATES + 1))
    out = Proposals(arcs, np.empty(len(arcs.anaphor), np.float32), np.zeros(len(mentions), SUMMARY), entities)
    found = np.empty((2 * (_SAME_HEAD_READ + _PEOPLE_READ), 2))
    arcs = first_arcs(arcs, _fill(mentions, linked, probabilities, same_head, found, out))
    return out._replace(arcs=arcs, probability=out.probability[: len(arcs.anaphor)])


@kernel
def reopen(entities: Entities, summaries: Array) -> None:
    """Let each entity's first mention choose again, with a bias that suits its entity."""
    for mention in range(len(entities.nodes)):
        node, attributes = entities.nodes[mention], entities.attributes[mention]
        node.must_link, node.postcedent = 0, -1
        is_nameless = attributes.possible <= WOMAN and summaries[mention].nominal < 0
        is_large_person = node.size >= _LARGE and attributes.likely <= PERSON
        node.anaphoricity_bias = _NAMELESS_BIAS * is_nameless + _LARGE_BIAS * is_large_person
