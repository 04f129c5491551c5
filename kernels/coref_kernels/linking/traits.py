"""What a mention shows of its entity, and when two sets of such traits cannot be one entity's."""

from enum import IntEnum
from typing import Any

import numpy as np

from coref_kernels.discourse.name_clash import Clash, names_clash
from coref_kernels.discourse.name_records import Sort
from coref_kernels.grammar import FineType, Gender, Kind, Number, Relation, SemanticClass, Tag, among, members
from coref_kernels.jit import Array, helper
from coref_kernels.linking.cues import Cue

# What an entity may be. A set of these holds gender, number and animacy at once. SOMEONE is singular *they*.
MAN, WOMAN, SOMEONE, THING, GROUP, PEOPLE, THINGS = (1 << bit for bit in range(7))
ANYTHING = 127
PERSON = MAN | WOMAN | SOMEONE

TRAITS = np.dtype(
    [
        ("modifiers", "u8"),  # a Bloom filter of the words before `noun`
        ("name", "i4"),  # a row of the document's names, or -1
        ("speaker", "i4"),  # 1 + the voice of the labelled turn in which it is *I*
        ("noun", "u4"),  # the stem of its first modified noun
        ("mark", "u4"),  # the modifier that tells it from others of its kind: first, second, two
        ("calling", "u4"),  # the stem of the noun that says what a person is: plumber, widow
        ("sort", "u1"),  # the `Sort` of its name, or of the name that a noun such as "the city" points back to
        ("possible", "u1"),  # what it can be
        ("likely", "u1"),  # what it would usually be
    ],
    align=True,
)


class Fit(IntEnum):
    IMPOSSIBLE, UNLIKELY, KNOWN_OTHERWISE, POSSIBLE, SAME_GENDER, SAME_SORT = range(6)


_PRONOUN_SORTS = np.array(
    [0, PERSON, PEOPLE | GROUP, ANYTHING & ~THINGS, MAN, WOMAN, THING | GROUP, SOMEONE | GROUP | PEOPLE | THINGS]
)
_UNSPECIFIC = members(FineType.INDEFINITE, FineType.QUANTIFIED, FineType.BARE)
_ANIMAL, _GROUP, PERSON_NOUN = 5, 14, 18  # WordNet's supersenses
_MOST_MODIFIERS = 4


@helper
def note_sorts(tokens: Array, mention: Any, traits: Any) -> None:
    traits.possible = traits.likely = ANYTHING
    if mention.kind == Kind.PRONOUN:
        traits.possible = traits.likely = _PRONOUN_SORTS[mention.fine_type]
        return
    supersense, is_person = tokens[mention.anchor].supersense, mention.semantic_class == SemanticClass.PERSON
    if mention.number == Number.PLURAL:
        traits.possible = ANYTHING if mention.kind == Kind.NAME and not mention.coordinated else ANYTHING & ~PERSON
        if mention.kind == Kind.NAME or supersense == _GROUP:
            traits.likely = PEOPLE | GROUP | (0 if is_person else THINGS | THING)
        elif is_person:
            traits.likely = PEOPLE | GROUP
        else:
            traits.likely = THINGS | PEOPLE * (mention.semantic_class != SemanticClass.OBJECT or supersense == _ANIMAL)
    elif is_person:
        if mention.kind == Kind.NOUN and supersense == PERSON_NOUN:
            traits.possible = PERSON | THING
            is_role = mention.gender == Gender.UNKNOWN and mention.fine_type != FineType.POSSESSED
            traits.calling = mention.stem * (is_role and not mention.predicative)
        traits.likely = MAN | WOMAN | SOMEONE * (mention.kind == Kind.NOUN and among(mention.fine_type, _UNSPECIFIC))
        if mention.gender == Gender.MASCULINE or mention.gender == Gender.FEMININE:
            other = WOMAN if mention.gender == Gender.MASCULINE else MAN
            traits.likely &= ~other
            traits.possible &= ~other if mention.kind == Kind.NOUN else ANYTHING
    elif mention.semantic_class == SemanticClass.UNKNOWN or supersense == _ANIMAL:
        traits.likely = MAN | WOMAN | THING | GROUP * (supersense != _ANIMAL)
    else:
        traits.likely = THING | GROUP * (supersense == _GROUP or mention.kind == Kind.NAME)
        traits.likely |= (THINGS | PEOPLE) * (mention.semantic_class == SemanticClass.NUMERIC)


@helper
def note_description(tokens: Array, cues: Array, mention: Any, traits: Any) -> None:
    if mention.kind > Kind.NOUN or mention.coordinated:
        return
    cue = cues[tokens[mention.anchor].string] * (mention.kind == Kind.NOUN)
    if cue == Cue.OFFICE:
        traits.likely |= MAN | WOMAN
    elif mention.fine_type == FineType.DEFINITE and mention.inner_relations == 1 << Relation.DET.value:
        traits.sort = Sort.ORGANISATION.value * (cue == Cue.ORGANISATION) + Sort.PLACE.value * (cue == Cue.PLACE)
    if mention.premodifiers and mention.semantic_class != SemanticClass.PERSON:
        traits.noun, traits.modifiers = mention.stem, mention.premodifiers
    for at in range(max(mention.start, mention.anchor - _MOST_MODIFIERS), mention.anchor):
        token = tokens[at]
        if token.head == mention.head and (
            token.tag == Tag.JJ or token.tag == Tag.JJR or token.relation == Relation.NUMMOD
        ):
            cue = cues[token.string]
            if cue == Cue.ORDINAL or cue == Cue.OTHER or token.relation == Relation.NUMMOD:
                traits.noun, traits.mark = mention.stem, token.word


@helper
def _differ(one: int, other: int) -> bool:
    """0 is unknown."""
    return (one != other) & (one != 0) & (other != 0)


@helper
def fit(names: Array, one: Any, other: Any) -> int:
    is_same_noun = one.noun == other.noun
    are_told_apart = _differ(one.speaker, other.speaker) | is_same_noun & _differ(one.mark, other.mark)
    if (one.possible & other.possible == 0) | are_told_apart:
        return Fit.IMPOSSIBLE.value
    shared = one.likely & other.likely
    if _differ(one.name + 1, other.name + 1):
        clash = names_clash(names[one.name], names[other.name])
        if clash == Clash.CONTRADICTORY:
            return Fit.IMPOSSIBLE.value
        if clash == Clash.UNRELATED and shared:
            return Fit.KNOWN_OTHERWISE.value
    # Pairs differ at random, so there are no branches from here on: each verdict overrules those before it.
    is_gendered = (one.likely == other.likely) & ((shared == MAN) | (shared == WOMAN))
    is_same_sort = (one.sort == other.sort) & (one.sort != 0) & ((one.name >= 0) != (other.name >= 0))
    verdict = max(Fit.POSSIBLE.value, Fit.SAME_GENDER.value * is_gendered, Fit.SAME_SORT.value * is_same_sort)
    common = one.modifiers & other.modifiers  # A word has two bits, so a single one is chance.
    is_other = is_same_noun & (one.modifiers != 0) & (other.modifiers != 0) & (common & (common - np.uint64(1)) == 0)
    is_other |= _differ(one.calling, other.calling) & (max(one.name, other.name) < 0)
    verdict += is_other * (Fit.KNOWN_OTHERWISE.value - verdict)
    return verdict + (shared == 0) * (Fit.UNLIKELY.value - verdict)


@helper
def absorb(whole: Any, part: Any) -> None:
    whole.name = whole.name if whole.name >= 0 else part.name
    whole.speaker = whole.speaker or part.speaker
    whole.sort = whole.sort or part.sort
    whole.calling = whole.calling or part.calling
    if whole.noun == 0 or whole.noun == part.noun:
        whole.noun, whole.mark, whole.modifiers = part.noun, whole.mark or part.mark, whole.modifiers | part.modifiers
    whole.possible = (whole.possible & part.possible) or whole.possible
    likely = whole.likely & part.likely or (whole.likely | part.likely)
    whole.likely = (likely & whole.possible) or whole.possible
