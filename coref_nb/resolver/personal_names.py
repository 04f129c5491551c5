"""Which words may be parts of people's names. A doubtful one counts, since a leak is worse than a loss."""

import re
from itertools import pairwise

from coref_kernels.discourse.name_records import EntityType, NameRole
from coref_kernels.grammar import GIVEN_NAME, SURNAME, Tag
from coref_nb.resolver.source_words import Word

_JOINT = re.compile(r"[-_+.'’]?|[^\S\r\n]{1,2}|%20|&nbsp;|((?<=\b[A-Z])|(?<=\b[DM][rs])|(?<=\bMrs))\. ")
_JOINT_IN_NAME = re.compile(r"[-\s.,_'’\"“”]*")


def are_joined(text: str, first: Word, second: Word) -> bool:
    return bool((_JOINT_IN_NAME if first.name == second.name >= 0 else _JOINT).fullmatch(text, first.end, second.start))


def name_words(text: str, words: list[Word], given: set[Word]) -> list[Word]:
    """Those of the words that are to be hidden, the `given` among them."""
    is_careless = sum(word.spelling.istitle() for word in words) < 0.04 * len(words)  # Its case tells nothing.
    hidden = given | {word for word in words if _is_name(word, is_careless)}
    pairs = [pair for pair in pairwise(words) if are_joined(text, *pair)]
    for first, last in (*pairs, *reversed(pairs)):
        hidden.update(_of_one_name(first, last, first in hidden or last in hidden))
    keys = {word.key for word in hidden if word.role != NameRole.PARTICLE and len(word.key.encode()) > 1}
    full_names = {(first.key, last.key) for first, last in pairs if {first, last} <= hidden and first.kind <= SURNAME}
    hidden.update(word for pair in pairs if (pair[0].key, pair[1].key) in full_names for word in pair)
    keys |= {key for first, last in full_names for key in (first + last, first[:1] + last)}
    return [word for word in words if word in hidden or _repeats(word, keys)]


def _is_name(word: Word, is_careless: bool) -> bool:
    """By what is known of it in this place."""
    is_personal, is_doubtful = GIVEN_NAME <= word.kind <= SURNAME, word.kind <= SURNAME and not word.is_common
    if word.type == EntityType.PERSON:
        return word.role < NameRole.OF
    is_acronym = word.spelling.isupper() and not word.kind and (len(word.key) < 5 or not word.tag)
    if word.role or is_acronym or len(word.key.encode()) < 3:
        return is_personal and word.tag == Tag.NNP and word.is_bare  # Hall, Jo
    if word.spelling.islower() and not (is_careless and word.tag and (word.tag <= Tag.NNPS or not word.kind)):
        return is_personal and word.is_proper and not word.is_common
    if word.name < 0 or word.spelling.islower():
        is_nationality = word.tag == Tag.JJ and word.spelling.istitle() and not is_personal
        return (is_personal and word.is_bare) or (is_doubtful and not is_nationality)
    if word.is_sure:
        return (is_doubtful and word.kind == GIVEN_NAME) or (word.kind <= SURNAME and word.is_bare)
    is_nickname = word.is_bare and word.is_common and word.spelling.istitle() and word.type != EntityType.PLACE
    return word.kind <= SURNAME or is_nickname


def _of_one_name(first: Word, last: Word, has_name: bool) -> list[Word]:
    """Those of two joined words that their neighbour shows to be names, as in Will Baker, Dr. Green and N. Berg."""
    rare = [word for word in (first, last) if not (word.role or word.key == "i" or (word.is_common and word.key[1:]))]
    if not (first.spelling.istitle() and last.spelling.istitle()):
        is_alike = has_name and first.spelling.istitle() == last.spelling.istitle()
        return [word for word in rare if is_alike and word.kind <= SURNAME and len(word.key) > 3]
    is_unsure_name = has_name and first.name == last.name >= 0 and not (first.is_sure or first.role or last.role)
    is_given_name = first.kind == GIVEN_NAME and len(first.key) > 1 and not first.role
    if is_unsure_name or (is_given_name and (has_name or not first.tag)):
        return [first, last]
    return [last] if first.key in ("mr", "mrs", "ms", "dr") else rare if has_name and first.name == last.name else []


def _repeats(word: Word, keys: set[str]) -> bool:
    """Whether it is a word of a name that the text has elsewhere, perhaps run together with more."""
    if word.is_common:
        is_named = word.tag == Tag.NNP or (not word.tag and word.kind <= SURNAME) or not word.spelling.islower()
        return not keys.isdisjoint((word.key, word.key.removesuffix("s"))) and is_named and word.tag != Tag.MD
    ends = (end for size in range(4, 16) if word.kind <= SURNAME for end in (word.key[:size], word.key[-size:]))
    return not keys.isdisjoint((word.key, word.key.removesuffix("s"), *ends))
