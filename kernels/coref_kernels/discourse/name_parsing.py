"""The parts of each name, and what the whole document says about its type and gender."""

from typing import Any

import numpy as np

from coref_kernels.discourse.name_records import COURTESIES, GENERIC, EntityType, NameRole, Shape, claim
from coref_kernels.discourse.name_spelling import LETTER_BITS, MOST_LETTERS
from coref_kernels.grammar import (
    GIVEN_NAME,
    NOUNS,
    ORGANISATION_NAME,
    PLACE_NAME,
    SURNAME,
    Gender,
    NamedEntity,
    Relation,
    Tag,
    WordClass,
    among,
    members,
)
from coref_kernels.jit import Array, helper, kernel, max, min

# Columns of the votes, after one for each type.
HE, SHE, THINGLIKE, COUNT, COLUMNS = range(len(EntityType), len(EntityType) + 5)
_TYPE_OF_ENTITY = np.full(len(NamedEntity), EntityType.OTHER, np.int64)
_TYPE_OF_ENTITY[NamedEntity.NONE] = EntityType.UNKNOWN
_TYPE_OF_ENTITY[[NamedEntity.PERSON, NamedEntity.ORG]] = EntityType.PERSON, EntityType.ORGANISATION
_TYPE_OF_ENTITY[[NamedEntity.GPE, NamedEntity.LOC, NamedEntity.FAC]] = EntityType.PLACE
_TYPE_OF_KIND = np.zeros(6, np.int64)
_TYPE_OF_KIND[[GIVEN_NAME, SURNAME]] = EntityType.PERSON
_TYPE_OF_KIND[[PLACE_NAME, ORGANISATION_NAME]] = EntityType.PLACE, EntityType.ORGANISATION
_JOINERS = members(NameRole.PARTICLE, *range(NameRole.OF, NameRole.ALIAS + 1))
MODIFIED = NOUNS | members(Tag.POS)  # after a name, these show that the phrase is about something else
QUOTES = members(Tag.OPEN_QUOTE, Tag.CLOSE_QUOTE)
_PRONOUN_REACH = 25
_ROOT_LETTERS = 5  # Albania and Albanian are one word.
_PRIME, _MASK = 0x9E3779B1, 0xFFFFFFFF


@helper
def first_letters(word: Any, count: int) -> int:
    return word.letters >> LETTER_BITS * max(min(word.length, MOST_LETTERS) - count, 0)  # type: ignore[no-any-return]


@kernel
def parse_names(tokens: Array, words: Array, rows: Array) -> None:
    """Read every name both as a person's and as a thing's, for its type is not yet known."""
    for index in range(len(rows)):
        row = rows[index]
        for at in range(row.start, row.first):
            title = words[tokens[at].string]
            if row.rank == NameRole.NONE or row.rank == NameRole.OFFICE:
                row.title, row.rank = title.key, title.role
            if title.gender != Gender.UNKNOWN:
                row.gender, row.gender_is_sure = title.gender, True
        text = acronym = distinguishing = 0
        is_quoted = is_hyphenated = False
        for at in range(row.first, row.end):
            word = words[tokens[at].string]
            is_quoted ^= word.role == NameRole.QUOTE
            is_joiner = among(word.role, _JOINERS) and row.first < at < row.end - 1
            is_joiner |= word.role == NameRole.PARTICLE and at < row.stop - 1 and word.kind != GIVEN_NAME
            if is_joiner or tokens[at].word_class == WordClass.THE:
                is_hyphenated = word.role == NameRole.HYPHEN
                continue
            if is_quoted:
                row.nickname = word.key
                continue
            if word.role == NameRole.DESIGNATOR and at > row.first:
                continue
            is_split = word.front != word.key
            text = (text * _PRIME + word.front) & _MASK if is_split else text
            text = (text * _PRIME + (word.back if is_split else word.key)) & _MASK
            if at > row.first and (word.role == NameRole.SUFFIX or word.shape == Shape.DIGITS):
                row.suffix = word.key
                continue
            root = first_letters(word, np.int64(_ROOT_LETTERS)) * _PRIME
            row.words |= np.uint64(1) << np.uint64(root >> 26 & 63) | np.uint64(1) << np.uint64(root >> 18 & 63)
            is_spelt = word.shape == Shape.INITIALS or (word.shape == Shape.UPPER and word.length < 5)
            spelt = word.length if is_spelt else 1
            acronym = (acronym << LETTER_BITS * spelt | first_letters(word, spelt)) & _MASK
            if among(word.role, GENERIC) and at < row.stop and not among(row.rank, COURTESIES):
                row.generic = word.key
            else:
                distinguishing, row.word = distinguishing + 1, word.key
            if at >= row.stop:
                continue
            if row.length == 0:
                row.shape, row.kind, row.groups = word.shape, word.kind, word.groups
                row.initial = first_letters(word, np.int64(1))
                row.given = word.front if is_split else 0
                if word.shape == Shape.UPPER and row.end == at + 1 and word.length <= MOST_LETTERS:
                    acronym = word.letters
                if not row.gender_is_sure and not among(word.role, GENERIC) and word.shape != Shape.INITIALS:
                    row.gender, row.gender_is_clear = word.gender, word.gender_is_clear
            elif is_hyphenated:
                row.surname, is_hyphenated = (row.surname * _PRIME + word.key) & _MASK, False
                continue
            elif row.length == 1:
                is_initial = row.shape == Shape.INITIALS
                row.given = 0 if is_initial else row.surname
            else:
                row.middle = row.surname
            row.surname, row.length = word.back if is_split else word.key, row.length + 1 + is_split
            is_hyphenated = word.role == NameRole.PREFIX
        row.text, row.acronym = text, acronym
        if row.end > row.stop:
            row.given = row.surname = 0
        if row.length == 1 and row.end == row.stop:
            row.word, row.surname = row.surname, 0
        elif distinguishing != 1 or not row.generic or row.end > row.stop:
            row.word = 0


@helper
def tag_near(tokens: Array, row: Any, at: int) -> int:
    """A token's tag if it is in the name's sentence, else 0."""
    return tokens[at].tag if 0 <= at < len(tokens) and tokens[at].sentence == tokens[row.start].sentence else 0  # type: ignore[no-any-return]


@helper
def is_thinglike(tokens: Array, words: Array, row: Any) -> bool:
    """Whether the name is used as a person's hardly is: the Gazette, in Paris."""
    if row.rank != NameRole.NONE or tag_near(tokens, row, row.start - 1) == Tag.NONE:
        return False
    if among(tag_near(tokens, row, row.end + 0), MODIFIED):
        return False
    before = tokens[row.start - 1]
    return bool(before.word_class == WordClass.THE or words[before.string].role == NameRole.LOCATIVE)


@kernel
def gather_votes(
    tokens: Array, words: Array, rows: Array, keys: Array, firsts: Array, form: Array, votes: Array
) -> None:
    """Give each name its `form`, the first row with its title and words, and add up the evidence there."""
    for index in range(len(rows)):
        row = rows[index]
        head, last = tokens[row.first], words[tokens[row.stop - 1].string]
        slot = claim(keys, row.document, (np.int64(row.title) * _PRIME + row.text) & _MASK)
        if firsts[slot] == 0 or last.role == NameRole.ANYONE:
            firsts[slot] = index + 1
        own = form[index] = firsts[slot] - 1
        votes[own, COUNT] += 1
        votes[own, _TYPE_OF_ENTITY[tokens[row.stop - 1].entity]] += 2
        if row.rank != NameRole.NONE or row.nickname or (row.end > row.stop and not row.generic):
            votes[own, EntityType.PERSON.value] += 1 if row.rank > NameRole.MS and row.kind > SURNAME else 8
        elif row.shape >= Shape.PLACEHOLDER:
            votes[own, last.entity_type] += 16
        elif among(last.role, GENERIC) and row.end - row.start > 1:
            votes[own, EntityType.PLACE.value if last.role == NameRole.PLACE else EntityType.ORGANISATION.value] += 3
        elif row.length == 1 or (row.kind == GIVEN_NAME and not row.generic):
            votes[own, _TYPE_OF_KIND[row.kind]] += 3 if row.kind == GIVEN_NAME and row.gender_is_clear else 1
        if is_thinglike(tokens, words, row):
            votes[own, THINGLIKE] += 1
        while row.start <= head.head < row.stop:
            head = tokens[head.head]
        if head.relation != Relation.NSUBJ or head.head < 0:
            continue
        limit = rows[index + 1].start if index + 1 < len(rows) else len(tokens)
        for at in range(row.end, min(limit, row.end + _PRONOUN_REACH)):
            token = tokens[at]
            if token.sentence > head.sentence + 1 or token.document != head.document or among(token.tag, QUOTES):
                break
            is_object = token.tag == Tag.PRP and token.relation != Relation.NSUBJ and not token.reflexive
            if (token.word_class == WordClass.HE or token.word_class == WordClass.SHE) and not is_object:
                votes[own, HE if token.word_class == WordClass.HE else SHE] += 1
                break


@kernel
def settle_forms(rows: Array, forms: Array, votes: Array) -> None:
    """Decide the type and gender of each form, and which part a person's only word is."""
    for index in forms:
        row, count = rows[index], votes[index, COUNT]
        he, she, thinglike = votes[index, HE], votes[index, SHE], votes[index, THINGLIKE]
        votes[index, EntityType.PERSON.value] += min(he + she, count) - 4 * max(thinglike - count // 8, 0)
        best = total = 0
        for entity_type in range(EntityType.PERSON.value, EntityType.OTHER.value + 1):
            total += max(votes[index, entity_type], 0)
            if votes[index, entity_type] > best:
                best, row.entity_type = votes[index, entity_type], entity_type
        row.type_is_sure = 2 * best >= 5 * count and 4 * best >= 3 * total
        if not row.gender_is_sure and max(he, she) >= (6 if row.gender_is_clear else 2) + 4 * min(he, she):
            row.gender = Gender.MASCULINE if he > she else Gender.FEMININE
            row.gender_is_clear = max(he, she) >= 4
        row.gender_is_clear |= row.gender_is_sure
