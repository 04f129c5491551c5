"""What each mention shows of its entity, and how well two entities' attributes go together."""

from enum import IntEnum
from typing import Any

import numpy as np

from coref_kernels.discourse.name_clash import Clash, differ, names_clash
from coref_kernels.discourse.name_records import ORDINAL, EntityType
from coref_kernels.grammar import (
    ANIMAL_NOUN,
    GROUP_NOUN,
    PERSON_NOUN,
    FineType,
    Gender,
    Kind,
    Number,
    Relation,
    SemanticClass,
    among,
    members,
)
from coref_kernels.jit import Array, helper, kernel, max

# Agreement classes. A set of them holds gender, number and animacy at once. SOMEONE is singular *they*.
MAN, WOMAN, SOMEONE, THING, GROUP, PEOPLE, THINGS = (1 << bit for bit in range(7))
ANYTHING = 127
PERSON = MAN | WOMAN | SOMEONE

ATTRIBUTES = np.dtype(
    [
        ("name", "i4"),  # a row of the document's names, or -1
        ("speaker", "i4"),  # 1 + the speaker of the labelled turn in which it is *I*
        ("participant_for", "i4"),  # 1 + the first speaker who calls it *I* or *you*
        ("third_party_for", "i4"),  # 1 + the first speaker who talks about it in the third person
        ("occupation", "u4"),  # the stem of the noun that says what a person is: plumber, widow
        ("noun", "u4"),  # the stem of its first noun with an `ordinal`
        ("ordinal", "u4"),  # the word that tells it from others of its kind: first, left, two
        ("entity_type", "u1"),  # that of its name, or of the name that a noun such as "the city" points back to
        ("possible", "u1"),  # the agreement classes that it can have
        ("likely", "u1"),  # those that it would usually have
    ],
    align=True,
)


class Compatibility(IntEnum):
    IMPOSSIBLE, UNLIKELY, KNOWN_OTHERWISE, POSSIBLE, SAME_GENDER, SAME_TYPE = range(6)


_OF_PRONOUNS = np.array(
    [0, PERSON, PEOPLE | GROUP, ANYTHING & ~THINGS, MAN, WOMAN, THING | GROUP, SOMEONE | GROUP | PEOPLE | THINGS]
)
_UNSPECIFIC = members(FineType.INDEFINITE, FineType.QUANTIFIED, FineType.BARE)


@helper
def _agreement_classes(mention: Any, supersense: int) -> tuple[Any, Any]:
    """The possible ones, and the likely ones."""
    is_person, is_noun = mention.semantic_class == SemanticClass.PERSON, mention.kind == Kind.NOUN
    if mention.kind == Kind.PRONOUN:
        return _OF_PRONOUNS[mention.fine_type], _OF_PRONOUNS[mention.fine_type]
    if mention.number == Number.PLURAL:
        possible = ANYTHING if mention.kind == Kind.NAME and not mention.coordinated else ANYTHING & ~PERSON
        if is_person or mention.kind == Kind.NAME or supersense == GROUP_NOUN:
            return possible, PEOPLE | GROUP | (0 if is_person else THINGS | THING)
        return possible, THINGS | PEOPLE * (mention.semantic_class != SemanticClass.OBJECT or supersense == ANIMAL_NOUN)
    if is_person:
        other = WOMAN * (mention.gender == Gender.MASCULINE) + MAN * (mention.gender == Gender.FEMININE)
        possible = PERSON | THING if is_noun and supersense == PERSON_NOUN else ANYTHING
        likely = MAN | WOMAN | SOMEONE * (is_noun and among(mention.fine_type, _UNSPECIFIC))
        return possible & ~(other * is_noun), likely & ~other
    if mention.semantic_class == SemanticClass.UNKNOWN or supersense == ANIMAL_NOUN:
        return ANYTHING, MAN | WOMAN | THING | GROUP * (supersense != ANIMAL_NOUN)
    likely = THING | GROUP * (supersense == GROUP_NOUN or mention.kind == Kind.NAME)
    return ANYTHING, likely | (THINGS | PEOPLE) * (mention.semantic_class == SemanticClass.NUMERIC)


@kernel
def note_attributes(tokens: Array, word_kinds: Array, names: Array, mentions: Array, attributes: Array) -> None:
    for index in range(len(mentions)):
        mention, own, anchor = mentions[index], attributes[index], tokens[mentions[index].anchor]
        own.name, (own.possible, own.likely) = mention.name, _agreement_classes(mention, anchor.supersense)
        if mention.kind == Kind.NOUN and not mention.coordinated:
            is_role = mention.gender == Gender.UNKNOWN and mention.fine_type != FineType.POSSESSED
            own.occupation = mention.stem * (own.possible == PERSON | THING and is_role and not mention.predicative)
            if mention.fine_type == FineType.DEFINITE and mention.inner_relations == 1 << Relation.DET.value:
                own.entity_type = word_kinds[anchor.string] * (word_kinds[anchor.string] < ORDINAL)
        if mention.kind <= Kind.NOUN and mention.start < mention.anchor and not mention.coordinated:
            before = tokens[mention.anchor - 1]
            if before.relation == Relation.NUMMOD or word_kinds[before.string] == ORDINAL:
                own.noun, own.ordinal = mention.stem, before.word
        if own.name >= 0:
            name = names[own.name]
            if name.gender_is_sure:
                own.possible = MAN if name.gender == Gender.MASCULINE else WOMAN
            elif name.entity_type == EntityType.PERSON:
                own.possible &= PERSON | THING
            elif not name.type_is_sure:
                own.likely |= (THING | GROUP) * (mention.start < mention.anchor)
                may_be_person = name.entity_type == EntityType.UNKNOWN and mention.number == Number.SINGULAR
                own.likely |= (MAN | WOMAN) * may_be_person
            if name.entity_type == EntityType.ORGANISATION or name.entity_type == EntityType.PLACE:
                own.entity_type = name.entity_type


@helper
def compatibility(names: Array, one: Any, other: Any) -> int:
    are_told_apart = differ(one.speaker + 0, other.speaker + 0)
    are_told_apart |= (one.noun == other.noun) & (one.ordinal != other.ordinal)
    are_told_apart |= (one.participant_for == other.third_party_for) & (one.participant_for != 0)
    are_told_apart |= (other.participant_for == one.third_party_for) & (other.participant_for != 0)
    if (one.possible & other.possible == 0) | are_told_apart:
        return Compatibility.IMPOSSIBLE.value
    shared = one.likely & other.likely
    if differ(one.name + 1, other.name + 1):
        clash = names_clash(names[one.name], names[other.name])
        if clash == Clash.CONTRADICTORY:
            return Compatibility.IMPOSSIBLE.value
        if clash == Clash.UNRELATED and shared:
            return Compatibility.KNOWN_OTHERWISE.value
    # Pairs differ at random, so there are no branches from here on: each verdict overrules those before it.
    is_gendered = (one.likely == other.likely) & ((shared == MAN) | (shared == WOMAN))
    is_same_type = (one.entity_type == other.entity_type) & (one.entity_type != 0) & ((one.name ^ other.name) < 0)
    verdict = Compatibility.POSSIBLE.value + max(is_gendered + 0, 2 * is_same_type)
    is_other = differ(one.occupation + 0, other.occupation + 0) & (one.name < 0) & (other.name < 0)
    verdict += is_other * (Compatibility.KNOWN_OTHERWISE.value - verdict)
    return verdict + (shared == 0) * (Compatibility.UNLIKELY.value - verdict)


@helper
def absorb(whole: Any, part: Any) -> None:
    whole.name = whole.name if whole.name >= 0 else part.name
    whole.speaker, whole.occupation = whole.speaker or part.speaker, whole.occupation or part.occupation
    whole.noun, whole.ordinal = whole.noun or part.noun, whole.ordinal or part.ordinal
    whole.participant_for = whole.participant_for or part.participant_for
    whole.third_party_for = whole.third_party_for or part.third_party_for
    whole.entity_type = whole.entity_type or part.entity_type
    whole.possible = (whole.possible & part.possible) or whole.possible
    likely = whole.likely & part.likely or (whole.likely | part.likely)
    whole.likely = (likely & whole.possible) or whole.possible
