"""The pair features that every preset shares: distance, string match and agreement."""

from enum import IntEnum

import numpy as np

from coref_kernels.grammar import Kind, NamedEntity, Relation, bucket, record_of_bytes
from coref_kernels.jit import Array, helper, kernel
from coref_kernels.linking.arcs import ROOT
from coref_kernels.mentions.describe import word_bits

SURFACE = record_of_bytes(
    *("sentence_distance", "mention_distance", "token_distance", "embedded", "apposition", "same_speaker"),
    *("text_match", "head_match", "relaxed_match", "alias", "containment", "modifier_agreement"),
    *("gender_agreement", "number_agreement", "class_agreement", "same_entity_type"),
)


class Ternary(IntEnum):
    NO, YES, NOT_APPLICABLE = range(3)


class Overlap(IntEnum):
    """How the anaphor's set of words stands to the antecedent's."""

    BOTH_EMPTY, EQUAL, DROPS_ALL, DROPS_SOME, ADDS_TO_NONE, ADDS_SOME, PARTLY_SHARED, DISJOINT = range(8)


# Pairs differ at random, so these comparisons avoid branches. This table is by three bits, the lowest first: the
# earlier has more, the later has more, and they share some.
_OVERLAPS = np.array(
    [
        *(Overlap.BOTH_EMPTY, Overlap.DROPS_ALL, Overlap.ADDS_TO_NONE, Overlap.DISJOINT),
        *(Overlap.EQUAL, Overlap.DROPS_SOME, Overlap.ADDS_SOME, Overlap.PARTLY_SHARED),
    ],
    np.uint8,
)


@helper
def ternary(applies: bool, holds: bool) -> int | np.int64:
    return Ternary.NOT_APPLICABLE.value + np.int64(applies) * (np.int64(holds) - Ternary.NOT_APPLICABLE.value)


@helper
def agreement(one: int, other: int) -> int:
    """Compare two values of which 0 is unknown."""
    return ternary((one != 0) & (other != 0), one == other)


@helper
def overlap(earlier: np.uint64, later: np.uint64) -> int | np.int64:
    """Compare two Bloom filters. A word has two bits, so where each has its own, one shared bit is chance."""
    shared = earlier & later
    more = (earlier != shared) + 2 * (later != shared)
    return np.int64(_OVERLAPS[np.uint64(more + 4 * (shared & (shared - np.uint64(more == 3)) != 0))])


@helper
def holds_word(words: np.uint64, stem: int) -> bool:
    return words & word_bits(stem) == word_bits(stem)


@helper
def _name_holds(tokens: Array, name: np.record, word: int) -> bool:
    found = False
    for at in range(name.name_start, name.anchor + 1):
        found |= tokens[at].word == word
    return found


@helper
def is_acronym(one: np.record, other: np.record) -> bool:
    spells = (one.acronym == other.head_word) | (other.acronym == one.head_word)
    are_names = (one.kind == Kind.NAME) & (other.kind == Kind.NAME)
    return spells | are_names & ((one.acronym == other.prefix) | (other.acronym == one.prefix))


@helper
def is_alias(tokens: Array, one: np.record, other: np.record) -> bool:
    """Two names of one type, of which one holds the other's head or is its acronym."""
    if (one.kind != Kind.NAME) | (other.kind != Kind.NAME) or agreement(one.entity, other.entity) == Ternary.NO:
        return False
    if one.entity != NamedEntity.PERSON and is_acronym(one, other):
        return True
    return _name_holds(tokens, one, other.head_word) or _name_holds(tokens, other, one.head_word)


@kernel
def compare_surface(tokens: Array, mentions: Array, antecedents: Array, anaphors: Array, pairs: Array) -> None:
    for arc in range(len(pairs)):
        if antecedents[arc] == ROOT:
            continue
        i, j, pair = mentions[antecedents[arc]], mentions[anaphors[arc]], pairs[arc]
        pair.sentence_distance = bucket(j.sentence - i.sentence)
        pair.mention_distance = bucket(anaphors[arc] - antecedents[arc] - 1)
        pair.token_distance = bucket(j.start - i.end)
        pair.embedded = j.start < i.end
        pair.apposition = (j.relation == Relation.APPOS) & (j.governor == i.head)
        pair.same_speaker = agreement(i.speaker, j.speaker)
        pair.text_match = i.text == j.text
        pair.head_match = i.head_word == j.head_word
        pair.relaxed_match = i.text_to_head == j.text_to_head
        pair.alias = is_alias(tokens, i, j)
        pair.containment = overlap(i.words, j.words)
        pair.modifier_agreement = overlap(i.modifiers, j.modifiers)
        pair.gender_agreement = agreement(i.gender, j.gender)
        pair.number_agreement = agreement(i.number, j.number)
        pair.class_agreement = agreement(i.semantic_class, j.semantic_class)
        pair.same_entity_type = agreement(i.entity, j.entity)
