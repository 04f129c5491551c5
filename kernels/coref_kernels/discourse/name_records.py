"""The codes and record types of names."""

from enum import IntEnum

import numpy as np

from coref_kernels.base.hashing import mix
from coref_kernels.grammar import members
from coref_kernels.jit import Array, helper


class EntityType(IntEnum):
    """What a name stands for."""

    UNKNOWN, PERSON, ORGANISATION, PLACE, OTHER = range(5)


ORDINAL, NAMING = len(EntityType), len(EntityType) + 1  # kinds of word, beside the entity types that nouns may have


class NameRole(IntEnum):
    """What a word does in or beside a name. From `MR` to `OFFICE` they are the ranks of titles."""

    NONE, MR, MRS, MISS, MS, NOBLE, KNIGHT, ROYAL, KIN, OFFICE = range(10)
    PARTICLE, PREFIX, SUFFIX, DESIGNATOR, ORGANISATION, PLACE, MONTH, NEVER, ANYONE = range(10, 19)
    OF, AND, AMPERSAND, HYPHEN, QUOTE, COMMA, BRACKET, LOCATIVE, KNOWN, AS, ALIAS = range(19, 30)


class Shape(IntEnum):
    """Caseless scripts are `LOWER`. `INITIALS` are J and J.K., and so U.S. too. PERSON_1 is `NUMBERED`."""

    SIGN, DIGITS, LOWER, CAPITALISED, UPPER, INITIALS, PLACEHOLDER, NUMBERED = range(8)


COURTESIES = members(NameRole.MR, NameRole.MRS, NameRole.MISS, NameRole.MS)
RANKS = members(*range(NameRole.MR, NameRole.OFFICE + 1))
GENERIC = members(NameRole.DESIGNATOR, NameRole.ORGANISATION, NameRole.PLACE)
GROUP_BITS = 16

# Facts about a word type. A key is a hash that ignores case, dots, apostrophes and Latin-1 accents, and 0 is "none".
NAME_WORD = np.dtype(
    [("groups", "u8")]  # the numbers of up to four groups of given names that stand for each other
    + [("key", "u4"), ("front", "u4"), ("back", "u4")]  # of Alice_Reed, Alice and Reed; else both are `key`
    + [("letters", "u4")]  # the first six, five bits each, the first of them highest
    + [(name, "u1") for name in ("length", "shape", "role", "gender", "gender_is_clear", "kind", "is_common")]
    + [("entity_type", "u1")],  # of a placeholder
    align=True,
)

# An occurrence of a name. `first` to `stop` are its own words: without titles before them or "of Ohio" after them.
NAME = np.dtype(
    [("words", "u8")]  # a Bloom filter of its words, less designators such as Inc.
    + [("groups", "u8")]  # those of the given name
    + [(name, "u4") for name in ("text", "title", "given", "middle", "surname", "nickname", "suffix")]
    + [("word", "u4")]  # a name of one word, which may be a given name or a surname; what Acme Bank adds to Bank
    + [("generic", "u4")]  # the word that says what it is: Court, River
    + [("acronym", "u4")]  # its initials, as `letters`
    + [(name, "i4") for name in ("start", "end", "first", "stop", "document", "identity")]
    + [(name, "u1") for name in ("entity_type", "type_is_sure", "gender", "gender_is_sure", "gender_is_clear")]
    + [(name, "u1") for name in ("rank", "initial", "length", "shape", "kind")],
    align=True,
)


@helper
def slot_of(keys: Array, document: int, key: int) -> int:
    """Where a document's non-zero 32-bit key is in an open table, or else the empty slot where it belongs."""
    sought = entry_of(document, key)
    slot = np.int64(mix(sought) & np.uint64(len(keys) - 1))
    while keys[slot] != 0 and keys[slot] != sought:
        slot = (slot + 1) & (len(keys) - 1)
    return slot  # type: ignore[return-value]


@helper
def entry_of(document: int, key: int) -> np.uint64:
    return np.uint64(document + 1) << np.uint64(32) | np.uint64(key)


@helper
def claim(keys: Array, document: int, key: int) -> int:
    """The key's slot, which is taken if it was empty."""
    slot: int = slot_of(keys, document, key)
    keys[slot] = entry_of(document, key)
    return slot


def open_table(entries: int) -> Array:
    """Keys for `slot_of`: more than twice as many slots as entries."""
    return np.zeros(2 << int(entries).bit_length(), np.uint64)
