"""Running the sieves over all mentions, with an index of the keys that earlier ones offer."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from coref_kernels.base.hashing import combine
from coref_kernels.base.repeats import slot_of
from coref_kernels.grammar import THIRD_PERSON, among, members
from coref_kernels.jit import Array, helper, kernel, max, min
from coref_kernels.linking import sieves
from coref_kernels.linking.arcs import ROOT, Arcs, first_arcs, insert_antecedent, room_for_arcs
from coref_kernels.linking.sieves import MOST_KEYS, NOTHING, Sieve

_FOR_SAME_HEAD = 7


class Sieving(NamedTuple):
    chosen: int  # a mask of Sieve codes
    window: int  # in mentions
    reach: int  # the most antecedents that any one key contributes
    skip_embedded: bool
    threshold: float = 0.0  # for the probability that both ends are mentions; a third-person pronoun has none
    pronoun_window: int = 0  # A third-person pronoun has all the mentions within it, for a ranker to choose from.


class _Index(NamedTuple):
    slots: Array
    keys: Array  # per posting
    owners: Array  # per posting: the mention that offered the key
    earlier: Array  # per posting: the previous one with the same key
    size: Array  # the current document's postings so far, and how many of the slots it uses


@helper
def _keys_of(tokens: Array, mention: Any, chosen: int, keys: Array) -> Any:
    count = np.int64(0)
    if chosen >> Sieve.ALIAS.value & 1:
        count = sieves.alias_sieve(tokens, mention, keys, count)
    if chosen >> Sieve.HEAD_MATCH.value & 1:
        count = sieves.head_match_sieve(mention, keys, count)
    if chosen >> Sieve.DISCOURSE.value & 1:
        count = sieves.discourse_sieve(mention, keys, count)
    if chosen >> Sieve.PRONOUN.value & 1:
        count = sieves.pronoun_sieve(mention, keys, count)
    if chosen >> Sieve.SHARED_WORD.value & 1:
        count = sieves.shared_word_sieve(tokens, mention, keys, count)
    if chosen >> Sieve.SALIENT.value & 1:
        count = sieves.salient_sieve(tokens, mention, keys, count)
    return count


@helper
def _begin_document(mentions: Array, first: int, index: _Index) -> None:
    """An index of one document at a time stays in the processor's cache."""
    stop, keys, slots = first, 0, 1
    while stop < len(mentions) and mentions[stop].document == mentions[first].document:
        keys += min(4 * (mentions[stop].end - mentions[stop].start) + 14, MOST_KEYS)
        stop += 1
    while slots <= keys + keys // 2:
        slots *= 2
    for slot in range(slots):
        index.slots[slot] = 0
    index.size[0], index.size[1] = 0, slots


@kernel
def _fill_arcs(
    tokens: Array,
    mentions: Array,
    probabilities: Array,
    rules: Sieving,
    index: _Index,
    first: int,
    keys: Array,
    arcs: Arcs,
) -> int:
    """Write the arcs of anaphors from `first` until the buffers are nearly full; return how many anaphors fitted."""
    (offsets, antecedents, anaphors), size, arc = arcs, index.size, np.int64(0)
    distance_window = rules.window * (rules.chosen >> Sieve.DISTANCE.value & 1)
    for anaphor in range(first, len(mentions)):
        if arc + rules.window + rules.pronoun_window + rules.reach * MOST_KEYS + 1 > len(antecedents):
            return anaphor - first
        mention, root_arc = mentions[anaphor], arc
        if anaphor == 0 or mention.document != mentions[anaphor - 1].document:
            _begin_document(mentions, anaphor, index)
        antecedents[arc] = ROOT
        arc += 1
        is_pronoun = among(mention.fine_type, THIRD_PERSON)
        widest = max(distance_window, rules.pronoun_window * is_pronoun)
        for distance in range(1, min(max(rules.window, widest), anaphor) + 1):
            if mentions[anaphor - distance].document != mention.document:
                break
            antecedents[arc] = anaphor - distance
            is_nearby = sieves.nearby_sieve(mentions[anaphor - distance], mention, distance, rules.window)
            arc += is_nearby or sieves.distance_sieve(distance, widest)
        slots, count = index.slots[: size[1]], _keys_of(tokens, mention, rules.chosen, keys)
        for row in range(2 * count):  # Seek all keys before offering any.
            is_offer = row >= count
            kind, value = keys[row % count, 0 if is_offer else 1], keys[row % count, 2]
            if kind == NOTHING:
                continue
            key = combine(np.uint64(kind), np.int64(value))
            slot = slot_of(slots, index.keys, key)
            posting = slots[slot] - 1
            if not is_offer:
                for _ in range(rules.reach):
                    if posting < 0:
                        break
                    arc = insert_antecedent(antecedents, root_arc, arc, index.owners[posting])
                    posting = index.earlier[posting]
            elif posting < 0 or index.owners[posting] != anaphor:
                index.keys[size[0]], index.owners[size[0]], index.earlier[size[0]] = key, anaphor, posting
                slots[slot] = size[0] = size[0] + 1
        stop, arc = arc, root_arc
        for candidate in antecedents[root_arc:stop]:
            other = mentions[candidate]
            is_embedded = rules.skip_embedded and other.end > mention.start
            lenience = 1 + _FOR_SAME_HEAD * (other.prefix == mention.prefix)
            joint = probabilities[anaphor] * probabilities[candidate] * lenience
            if candidate == ROOT or not (is_embedded or (joint < rules.threshold and not is_pronoun)):
                antecedents[arc], anaphors[arc] = candidate, anaphor
                arc += 1
        offsets[anaphor - first + 1] = arc
    return len(mentions) - first


def arc_blocks(
    tokens: Array, mentions: Array, probabilities: Array, rules: Sieving, block_arcs: int = 1 << 17
) -> Iterator[Arcs]:
    """All arcs, a block at a time."""
    rules = rules if rules.chosen & members(Sieve.DISTANCE, Sieve.NEARBY) else rules._replace(window=0)
    postings, keys = len(mentions) * MOST_KEYS, np.empty((MOST_KEYS, 3), np.int64)
    slots, owners = np.empty(1 << (postings + postings // 2).bit_length(), np.int32), np.empty(postings, np.int32)
    index = _Index(slots, np.empty(postings, np.uint64), owners, np.empty_like(owners), np.zeros(2, np.int64))
    first, capacity = 0, block_arcs + rules.window + rules.pronoun_window + rules.reach * MOST_KEYS + 1
    while first < len(mentions):
        arcs = room_for_arcs(min(len(mentions) - first, capacity), capacity)
        count = _fill_arcs(tokens, mentions, probabilities, rules, index, first, keys, arcs)
        yield first_arcs(arcs, count)
        first += count
