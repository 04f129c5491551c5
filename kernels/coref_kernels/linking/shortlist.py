"""The second pass's candidates: for each anaphor, the few entities that the first pass found likeliest."""

from typing import NamedTuple

import numpy as np

from coref_kernels.grammar import Kind
from coref_kernels.jit import Array, helper, kernel
from coref_kernels.linking.arcs import ROOT, Arcs, first_arcs, room_for_arcs

SHORTLIST_LENGTH = 5
_LEAST_PROBABILITY = 0.005

# An entity as it stands just after one of its mentions. The last five fields are masks of what its mentions are.
STATE = np.dtype(
    [(name, "i4") for name in ("size", "first", "previous", "last_nominal")]
    + [(name, "u1") for name in ("kinds", "pronouns", "genders", "numbers", "classes")],
    align=True,
)
# The mentions that descend from a mention in the first pass's tree.
FOLLOWERS = np.dtype([("size", "i4"), ("first_nominal", "i4"), ("pronouns", "u1")], align=True)


class Shortlist(NamedTuple):
    arcs: Arcs  # likeliest entity first, each represented by its likeliest mention
    probability: Array  # per arc: the sum over the entity's mentions
    latest: Array  # per arc: the entity's last mention before the anaphor
    states: Array  # STATE per mention
    followers: Array  # FOLLOWERS per mention


@helper
def _bit(code: int) -> int:
    """No bit for 0, which is unknown."""
    return (1 << code) >> 1


@helper
def _pronoun_bit(mention: np.record) -> int:
    return _bit(mention.fine_type) if mention.kind == Kind.PRONOUN else 0


@helper
def _join(mention: np.record, index: int, previous: int, states: Array) -> None:
    state = states[index]
    state.first, state.last_nominal = index, -1
    if previous >= 0:
        states[index] = states[previous]
    state.size += 1
    state.previous = previous
    if mention.kind != Kind.PRONOUN:
        state.last_nominal = index
    state.kinds |= 1 << mention.kind
    state.pronouns |= _pronoun_bit(mention)
    state.genders |= _bit(mention.gender)
    state.numbers |= _bit(mention.number)
    state.classes |= _bit(mention.semantic_class)


@kernel
def _fill(
    mentions: Array, arcs: Arcs, probabilities: Array, cluster_roots: Array, latest: Array, mass: Array, out: Shortlist
) -> None:
    size = 0
    for anaphor in range(len(mentions)):
        root, stop = arcs.offsets[anaphor], arcs.offsets[anaphor + 1]
        out.arcs.antecedent[size], out.arcs.anaphor[size], out.probability[size] = ROOT, anaphor, probabilities[root]
        size += 1
        for arc in range(root + 1, stop):
            mass[cluster_roots[arcs.antecedent[arc]]] += probabilities[arc]
        for _ in range(SHORTLIST_LENGTH):
            best, most = -1, np.float32(_LEAST_PROBABILITY)
            for arc in range(root + 1, stop):
                total = mass[cluster_roots[arcs.antecedent[arc]]]
                if total > most or (total == most and best >= 0 and probabilities[arc] > probabilities[best]):
                    best, most = arc, total
            if best < 0:
                break
            entity = cluster_roots[arcs.antecedent[best]]
            out.arcs.antecedent[size], out.arcs.anaphor[size] = arcs.antecedent[best], anaphor
            out.probability[size], out.latest[size], mass[entity] = most, latest[entity], 0
            size += 1
        for arc in range(root + 1, stop):
            mass[cluster_roots[arcs.antecedent[arc]]] = 0
        out.arcs.offsets[anaphor + 1] = size
        _join(mentions[anaphor], anaphor, latest[cluster_roots[anaphor]], out.states)
        latest[cluster_roots[anaphor]] = anaphor


@kernel
def _gather_followers(mentions: Array, parents: Array, followers: Array) -> None:
    for index in range(len(mentions) - 1, -1, -1):
        if parents[index] != ROOT:
            own, parent = followers[index], followers[parents[index]]
            parent.size += own.size + 1
            parent.pronouns |= own.pronouns | _pronoun_bit(mentions[index])
            nominal = index if mentions[index].kind != Kind.PRONOUN else own.first_nominal
            if nominal >= 0 and (parent.first_nominal < 0 or nominal < parent.first_nominal):
                parent.first_nominal = nominal


def shortlist_entities(
    mentions: Array, arcs: Arcs, probabilities: Array, parents: Array, cluster_roots: Array
) -> Shortlist:
    """`arcs` covers every mention. The first pass gave each its `parents` entry, and so its entity's first mention."""
    count = len(mentions)
    room = count * (SHORTLIST_LENGTH + 1)
    kept = room_for_arcs(count, room)
    states, followers = np.zeros(count, STATE), np.zeros(count, FOLLOWERS)
    followers["first_nominal"] = -1
    out = Shortlist(kept, np.empty(room, np.float32), np.zeros(room, np.int32), states, followers)
    _fill(mentions, arcs, probabilities, cluster_roots, np.full(count, -1, np.int32), np.zeros(count, np.float32), out)
    _gather_followers(mentions, parents, followers)
    size = kept.offsets[-1]
    return Shortlist(first_arcs(kept, count), out.probability[:size], out.latest[:size], states, followers)
