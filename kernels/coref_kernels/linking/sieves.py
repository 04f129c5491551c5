"""The sieves, which propose antecedents: the thesis's five, and three more lenient ones.

Two of them look at a window of mentions. Under each of the others a mention *offers* keys to later mentions and *seeks*
keys among earlier ones, so the work is linear. Such a sieve adds to the `count` rows of `keys`, and returns the sum.
"""

from enum import IntEnum
from typing import Any

import numpy as np

from coref_kernels.grammar import (
    GROUP_NOUN,
    NATURAL_OBJECT_NOUN,
    NOUNS,
    PARTICIPANTS,
    PLACE_NOUN,
    TITLES,
    FineType,
    Gender,
    Kind,
    NamedEntity,
    Number,
    SemanticClass,
    among,
    members,
)
from coref_kernels.jit import Array, helper, max, min


class Sieve(IntEnum):
    DISTANCE, ALIAS, HEAD_MATCH, DISCOURSE, PRONOUN, SHARED_WORD, SALIENT, NEARBY = range(8)


# Kinds of key. They are NumPy's integers, since Numba would compile a function again for each of Python's.
NOTHING, HEAD, NAME_HEAD, NAME_WORD, SPEAKER, AGREEMENT, STEM, MODIFIER = np.arange(-1, 7)
NAME, PERSON, PLURAL, PRONOUN, PREFIX, ENTITY_TYPE = np.arange(7, 13)
MOST_KEYS = 36  # of one mention

_ALIASED = members(NamedEntity.PERSON, NamedEntity.ORG, NamedEntity.GPE)
_PLACES = members(NamedEntity.GPE, NamedEntity.LOC, NamedEntity.FAC)
_POINTING_BACK = members(FineType.DEFINITE, FineType.DEMONSTRATIVE)
# How many quarters of the window the nearby sieve looks back, by anaphor (rows) and antecedent. The order is that of
# Kind, and then first and second person. Further back, hardly any mention corefers unless it shares a word.
_NEARBY_QUARTERS = np.array(
    [
        [3, 1, 2, 0, 0, 2],
        [2, 1, 1, 1, 1, 0],
        [4, 4, 1, 2, 1, 1],
        [1, 2, 1, 2, 2, 0],
        [0, 0, 0, 0, 0, 0],
        [4, 1, 2, 0, 0, 4],
    ]
)


@helper
def _add(keys: Array, count: int, offered: int, sought: int, value: Any) -> int:
    keys[count, 0], keys[count, 1], keys[count, 2] = offered, sought, value
    return count + 1


@helper
def distance_sieve(distance: int, window: int) -> bool:
    """Any of the closest mentions."""
    return distance <= window


@helper
def alias_sieve(tokens: Array, mention: Any, keys: Array, count: int) -> int:
    """Names of one type, of which one holds the other's head or is its acronym."""
    if among(mention.entity, _ALIASED):
        entity = np.int64(mention.entity) << 32
        count = _add(keys, count, NAME_HEAD, NAME_WORD, entity | mention.head_word)
        for at in range(mention.name_start, mention.anchor + 1):
            count = _add(keys, count, NAME_WORD, NAME_HEAD, entity | tokens[at].word)
        if mention.entity == NamedEntity.ORG and mention.acronym != 0:
            count = _add(keys, count, NAME_WORD, NAME_HEAD, entity | mention.acronym)
    return count


@helper
def head_match_sieve(mention: Any, keys: Array, count: int) -> int:
    """Mentions with the same head word."""
    return _add(keys, count, HEAD, HEAD, np.int64(mention.head_word))


@helper
def discourse_sieve(mention: Any, keys: Array, count: int) -> int:
    """One speaker's *I* with *I*, *you* with *you*, and names with *he* and *she*."""
    speaker, fine_type, is_pronoun = np.int64(mention.speaker) << 8, mention.fine_type, mention.kind == Kind.PRONOUN
    if fine_type == FineType.I or fine_type == FineType.YOU:
        return _add(keys, count, SPEAKER, SPEAKER, speaker | fine_type)
    if fine_type == FineType.NAME or fine_type == FineType.HE or fine_type == FineType.SHE:
        count = _add(keys, count, SPEAKER, NOTHING, speaker | (128 + is_pronoun))
        count = _add(keys, count, NOTHING, SPEAKER, speaker | (129 - is_pronoun))
    return count


@helper
def pronoun_sieve(mention: Any, keys: Array, count: int) -> int:
    """A pronoun, and a mention of the same gender, number and speaker."""
    value = np.int64(mention.speaker) << 8 | (4 * mention.gender + mention.number)
    return _add(keys, count, AGREEMENT, AGREEMENT if mention.kind == Kind.PRONOUN else NOTHING, value)


@helper
def nearby_sieve(antecedent: Any, anaphor: Any, distance: int, window: int) -> bool:
    """Close mentions, as far back as their kinds are likely to corefer."""
    row = -1 if among(anaphor.fine_type, PARTICIPANTS) else np.int64(anaphor.kind)
    column = -1 if among(antecedent.fine_type, PARTICIPANTS) else np.int64(antecedent.kind)
    return bool(4 * distance <= _NEARBY_QUARTERS[row, column] * window)


@helper
def shared_word_sieve(tokens: Array, mention: Any, keys: Array, count: int) -> int:
    """Phrases whose heads begin alike, or of which one's head modifies the other's."""
    if mention.kind == Kind.PRONOUN:
        return count
    count = _add(keys, count, STEM, STEM, np.int64(mention.stem))
    count = _add(keys, count, PREFIX, PREFIX, np.int64(mention.prefix))
    count = _add(keys, count, NOTHING, MODIFIER, np.int64(mention.stem))
    for at in range(max(mention.start + 0, mention.anchor - 3), min(mention.end + 0, mention.anchor + 4)):
        if at != mention.anchor and among(tokens[at].tag, NOUNS) and not among(tokens[at].word_class, TITLES):
            sought = STEM if mention.name_start <= at < mention.anchor else NOTHING
            count = _add(keys, count, MODIFIER, sought, np.int64(tokens[at].stem))
    if mention.kind == Kind.NAME:
        count = _add(keys, count, NAME, NAME, np.int64(mention.bare_text))
        count = _add(keys, count, NAME, NAME, np.int64(mention.acronym or mention.prefix))
    return count


@helper
def salient_sieve(tokens: Array, mention: Any, keys: Array, count: int) -> int:
    """The latest mentions of the same pronoun, speaker, gender, plural number or entity type."""
    is_pronoun, noun = mention.kind == Kind.PRONOUN, tokens[mention.anchor].supersense
    if is_pronoun:
        count = _add(keys, count, PRONOUN, PRONOUN, np.int64(mention.fine_type))
    elif mention.kind == Kind.NAME and mention.entity != NamedEntity.NONE:
        entity_type = GROUP_NOUN if mention.entity == NamedEntity.ORG else PLACE_NOUN * among(mention.entity, _PLACES)
        count = _add(keys, count, ENTITY_TYPE, NOTHING, np.int64(entity_type))
    elif among(mention.fine_type, _POINTING_BACK) and mention.end - mention.start <= 3:
        if noun == GROUP_NOUN or noun == PLACE_NOUN or noun == NATURAL_OBJECT_NOUN:
            count = _add(keys, count, NOTHING, ENTITY_TYPE, np.int64(GROUP_NOUN if noun == GROUP_NOUN else PLACE_NOUN))
    if among(mention.fine_type, PARTICIPANTS):
        count = _add(keys, count, SPEAKER, SPEAKER, np.int64(mention.speaker) << 8 | mention.fine_type)
        if mention.fine_type == FineType.YOU:
            for hearer in (tokens[mention.head].previous_speaker, tokens[mention.head].next_speaker):
                count = _add(keys, count, NOTHING, SPEAKER, np.int64(hearer) << 8 | FineType.I.value)
    elif mention.number == Number.PLURAL:
        count = _add(keys, count, PLURAL, PLURAL if is_pronoun else NOTHING, NOTHING)
    elif mention.semantic_class == SemanticClass.PERSON:
        count = _add(keys, count, NOTHING if is_pronoun else PERSON, PERSON, np.int64(mention.gender))
        if mention.gender != Gender.UNKNOWN and is_pronoun:
            count = _add(keys, count, NOTHING, PERSON, np.int64(Gender.UNKNOWN.value))
    return count
