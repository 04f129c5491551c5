"""What its spelling and the word lists tell about a word as part of a name, computed once per word type."""

from typing import Any

import numpy as np

from coref_kernels.discourse.name_records import RANKS, NameRole, Shape
from coref_kernels.grammar import GIVEN_NAME, SURNAME, Gender, among
from coref_kernels.jit import Array, kernel, min

LETTER_BITS, MOST_LETTERS = 5, 6
_DOT, _APOSTROPHE, _UNDERSCORE = b".'_"
_SEED, _PRIME, _MASK = 0x811C9DC5, 0x01000193, 0xFFFFFFFF
# By code point, for those of one or two bytes.
_IS_CAPITAL = np.array([chr(point).isupper() for point in range(0x800)])
_IS_LETTER = np.array([chr(point).isalpha() for point in range(0x800)])
_FOLDED = np.array([ord(chr(point).lower()[0]) for point in range(0x800)], np.int16)
_FOLDED[0xC0:0x100] = 2 * list(b"aaaaaaaceeeeiiiidnoooooxouuuuyps")
# These two are by the knowledge table's gender.
_GENDERS = np.array([0, Gender.MASCULINE, Gender.MASCULINE, 0, Gender.FEMININE, Gender.FEMININE], np.uint8)
_CLEAR = np.array([0, 1, 0, 0, 0, 1], np.bool_)
_MOSTLY_LOWER_CASE = 2


@kernel
def spell_name_words(data: Array, offsets: Array, words: Array) -> None:
    for index in range(len(words)):
        start, stop, word = offsets[index], offsets[index + 1], words[index]
        key = back = _SEED
        front = lead = letters = length = capitals = digits = dots = 0
        for at in range(start, stop):
            point: Any = np.int64(data[at])
            if point < 0xE0 and point & 0xC0 == 0xC0 and at + 1 < stop:
                point = (point & 31) << 6 | data[at + 1] & 63
            elif point & 0xC0 == 0x80 and at > start and data[at - 1] & 0xE0 == 0xC0:
                continue
            elif point >= 0x80:  # A byte of a longer character. Those from E2 are punctuation, and from F0 emoji.
                lead = point if point >= 0xE0 else lead
                length += point >= 0xE0 and point != 0xE2 and point < 0xF0
                key = back = key if lead == 0xE2 else (key ^ point) * _PRIME & _MASK
                continue
            folded: Any = np.int64(_FOLDED[point])
            if _IS_LETTER[point]:
                letters = letters << LETTER_BITS | folded & 31 if length < MOST_LETTERS else letters
                length, capitals = length + 1, capitals + _IS_CAPITAL[point]
            digits, dots = digits + (48 <= point <= 57), dots + (point == _DOT)
            if point == _UNDERSCORE and length:
                front, back = front or key, _SEED
            elif point != _DOT and point != _APOSTROPHE:
                key, back = (key ^ folded) * _PRIME & _MASK, (back ^ folded) * _PRIME & _MASK
        word.key, word.front, word.back = key, front or key, back
        word.letters, word.length = letters, min(length or digits, MOST_LETTERS + 1)
        if length == 0:
            word.shape = Shape.DIGITS if digits else Shape.SIGN
        elif capitals == length and not digits:
            word.shape = Shape.INITIALS if dots >= length - 1 else Shape.UPPER
        else:
            word.shape = Shape.CAPITALISED if capitals else Shape.LOWER


@kernel
def classify_name_words(
    knowledge: Array, roles: Array, title_genders: Array, groups: Array, listed_genders: Array, words: Array
) -> None:
    """The last two inputs come from the list of given names."""
    for index in range(len(words)):
        word, known, listed_gender = words[index], knowledge[index], listed_genders[index]
        word.role, word.groups = roles[index], groups[index]
        kind = GIVEN_NAME if listed_gender or word.groups else known.name_kind
        word.kind = 0 if word.role == NameRole.PREFIX else kind
        word.gender_is_clear, word.is_common = listed_gender != 0, 0 < known.capitalisation <= _MOSTLY_LOWER_CASE
        if among(word.role, RANKS):
            word.gender = title_genders[index]
        elif listed_gender:
            word.gender = listed_gender
        elif known.name_kind <= SURNAME:
            word.gender = _GENDERS[known.gender]
            word.gender_is_clear = _CLEAR[known.gender] and known.name_kind == GIVEN_NAME
