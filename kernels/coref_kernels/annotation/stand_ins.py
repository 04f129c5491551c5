"""Names that a tagger takes for other words. The annotator is shown a plain name in the place of each."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from coref_kernels.grammar import GIVEN_NAME as GIVEN_KIND
from coref_kernels.grammar import SURNAME, Gender
from coref_kernels.jit import Array, helper, kernel


class Doubt(IntEnum):
    """Why a word may be a name, whatever it looks like."""

    NONE, CERTAIN, ALSO_WORD, ALSO_THING, SMALL_GIVEN_NAME, SMALL_SURNAME, ACRONYM, QUOTE = range(8)


# What a word tells about its neighbours, as bits.
FINITE, PAST, BE, ADVERB, LEADS_NOUN, CAPITAL, UPPER, SMALL, GIVEN_NAME, QUESTION, HE, SHE, AND = (
    1 << bit for bit in range(13)
)
# `pronouns` is HE or SHE: one of them must follow a name that is also a word.
CLUES = np.dtype([("stand_in", "i4"), ("clues", "u2"), ("pronouns", "u2"), ("doubt", "u1")], align=True)
_PRONOUN_REACH = 40
# The usual stand-ins, as they follow a corpus's strings.
MAN, WOMAN, FAMILY, FIRM, PLACE, ACRONYM, COUNTRY, THING, NOTHING = range(1, 10)
# The codes of listed words: those of LISTED_CLUES, from 1, and then two that give no clue.
LISTED_CLUES = np.array([0, BE, LEADS_NOUN, QUESTION, HE, SHE, AND, 0, 0], np.uint16)
QUOTE, WILL = len(LISTED_CLUES) - 2, len(LISTED_CLUES) - 1
_OFTEN_CAPITALISED, _MALE, _FEMALE = 4, 1, 5  # in the knowledge table
_CAPITAL_Z, _A, _Z, _APOSTROPHE = b"Zaz'"


class Lists(NamedTuple):
    """What word lists say of each string."""

    listed: Array
    given_gender: Array
    also_word: Array  # the gender of a given name that is also a word
    acronym: Array  # its stand-in


@helper
def _spelled_clues(data: Array, start: int, stop: int, has_capitals: bool, of_tags: int) -> int:
    first = data[start] if stop > start else 0
    if has_capitals and stop > start + 1 and (first <= _CAPITAL_Z or first == 0xC3):
        return CAPITAL | UPPER * (data[start + 1] <= _CAPITAL_Z) | of_tags * (first == _APOSTROPHE)
    if _A <= first <= _Z:
        return SMALL | of_tags
    return of_tags * (first == _APOSTROPHE or first == 0xE2)  # but not for Will Rogers or May Day


@helper
def _doubt(word: np.record, known: np.record, lists: Lists, index: int) -> tuple[int, int | np.int64]:
    """Why a word may be a name, and its stand-in."""
    if lists.acronym[index]:
        return Doubt.ACRONYM.value, np.int64(lists.acronym[index])
    if lists.listed[index] == QUOTE:
        return Doubt.QUOTE.value, MAN
    if lists.also_word[index]:
        doubt = Doubt.ALSO_WORD.value if known.name_kind == GIVEN_KIND else Doubt.ALSO_THING.value
        return doubt, MAN if lists.also_word[index] == Gender.MASCULINE else WOMAN
    if word.clues & SMALL and known.capitalisation > _OFTEN_CAPITALISED:
        gender = known.gender * (known.name_kind == GIVEN_KIND)  # The table's gender for `tom` is the cat's.
        if gender == _FEMALE or lists.given_gender[index] == Gender.FEMININE:
            return Doubt.SMALL_GIVEN_NAME.value, WOMAN
        if gender == _MALE or lists.given_gender[index] == Gender.MASCULINE:
            return Doubt.SMALL_GIVEN_NAME.value, MAN
    is_surname = word.clues & SMALL and known.name_kind == SURNAME and known.capitalisation >= _OFTEN_CAPITALISED
    return Doubt.SMALL_SURNAME.value if is_surname else Doubt.NONE.value, FAMILY


@kernel
def describe_types(
    data: Array, offsets: Array, has_capitals: Array, knowledge: Array, of_tags: Array, lists: Lists, types: Array
) -> None:
    """A CLUES row per string. `of_tags` has the clues of each of the knowledge table's tags."""
    for index in range(1, len(types)):
        word, known = types[index], knowledge[index]
        clues = of_tags[known.usual_tag] | of_tags[known.second_tag] & FINITE
        clues = _spelled_clues(data, offsets[index], offsets[index + 1], has_capitals[index], clues)
        word.clues = clues | GIVEN_NAME * (known.name_kind == GIVEN_KIND) | LISTED_CLUES[lists.listed[index]]
        word.doubt, stand_in = _doubt(word, known, lists, index)
        word.stand_in = len(types) + stand_in
        if lists.also_word[index] and not (lists.listed[index] == WILL and word.clues & CAPITAL):
            word.pronouns = HE if lists.also_word[index] == Gender.MASCULINE else SHE


@helper
def _is_subject(words: Array, types: Array, at: int, start: int, stop: int) -> bool:
    """Will phoned; May often sings; Mark and Ann left. But not: in May sales rose; Will plans change?"""
    if at + 1 == stop or (at > start and types[words[at - 1]].clues & LEADS_NOUN):
        return False
    verb = at + 1 + (at + 2 < stop and types[words[at + 1]].clues & ADVERB != 0)
    clues = types[words[verb]].clues
    if clues & AND:
        return bool(verb + 1 < stop and types[words[verb + 1]].clues & GIVEN_NAME)
    if clues & BE and types[words[at]].doubt == Doubt.ALSO_THING:
        return False
    return bool(clues & PAST or (clues & FINITE and not types[words[stop - 1]].clues & QUESTION))


@kernel
def place_stand_ins(words: Array, types: Array, doubtful: Array, bounds: Array, ends: Array, shown: Array) -> None:
    """`bounds` are the sentences' offsets, and `ends` the end of each sentence's document."""
    sentence, start, stop, capitals, small = 0, 0, 0, 0, 0
    for at in doubtful:
        if at >= stop:
            while bounds[sentence + 1] <= at:
                sentence += 1
            start, stop, capitals, small = bounds[sentence], bounds[sentence + 1], 0, 0
            for other in range(start, stop):
                capitals += types[words[other]].clues & CAPITAL != 0 and other > start
                small += types[words[other]].clues & SMALL != 0
        word = types[words[at]]
        before, after = types[words[at - 1] if at > start else 0], types[words[at + 1] if at + 1 < stop else 0]
        is_name = word.doubt == Doubt.CERTAIN
        if word.doubt == Doubt.ACRONYM:
            is_asking = at == start and types[words[stop - 1]].clues & QUESTION
            is_name = small > 0 and not is_asking and (capitals < small or not (before.clues | after.clues) & UPPER)
        elif word.doubt == Doubt.SMALL_GIVEN_NAME:
            is_name = capitals == 0
        elif word.doubt == Doubt.SMALL_SURNAME:
            is_name = capitals == 0 and before.clues & SMALL != 0 and shown[at - 1] != words[at - 1]
        elif word.doubt == Doubt.QUOTE:  # Walter "Tiny" Boyd
            is_paired = at + 3 < stop and types[words[at + 2]].doubt == Doubt.QUOTE and shown[at] == words[at]
            if is_paired and before.clues & GIVEN_NAME:
                if before.clues & after.clues & types[words[at + 3]].clues & CAPITAL:
                    shown[at] = shown[at + 1] = shown[at + 2] = word.stand_in
        elif not is_name and (word.clues & CAPITAL or capitals == 0) and _is_subject(words, types, at, start, stop):
            is_name = word.pronouns == 0
            for other in range(at + 1, min(at + _PRONOUN_REACH, ends[sentence])):
                is_name |= types[words[other]].clues & word.pronouns != 0
        if is_name:
            shown[at] = word.stand_in


@kernel
def join_subjects(tags: Array, heads: Array, relations: Array, proper_noun: int, subject: int, compound: int) -> None:
    """Make one subject of a name that was parsed as two."""
    for at in range(len(tags) - 1):
        if relations[at] == relations[at + 1] == subject and tags[at] == tags[at + 1] == proper_noun:
            if heads[at] == heads[at + 1]:
                heads[at], relations[at] = at + 1, compound
