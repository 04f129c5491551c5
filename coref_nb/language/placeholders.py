"""Tokens that stand for a name, such as [CUSTOMER], {userName} and PERSON_1, and names such as Alice_Reed."""

import functools
import re
from typing import NamedTuple

import numpy as np

from coref_kernels.discourse.name_records import EntityType
from coref_kernels.jit import Array
from coref_nb.corpus.strings import Strings

_WORDS = {
    EntityType.PERSON: """
        agent applicant author caller candidate client contact customer doctor employee individual interviewee
        interviewer manager member owner participant patient per person recipient sender speaker student
        user witness""",
    EntityType.ORGANISATION: """
        agency bank brand business company employer firm hospital institution org organisation organization school
        team university vendor""",
    EntityType.PLACE: "city country county gpe loc location place region state street town",
    EntityType.OTHER: """
        account address age amount app card code count date day device email event file id image ip item link month
        number order password phone price product project service ssn text ticket time title url value version year""",
    # Sounds, notes and mark-up stand for nothing.
    EntityType.UNKNOWN: """
        applause crosstalk inaudible laughs laughter music noise pause silence unintelligible debug edit error info note
        todo update warn warning body div head html img span table""",
}
PLACEHOLDER_WORDS = f"name {_WORDS[EntityType.PERSON]} {_WORDS[EntityType.ORGANISATION]}"
_SORTS = {word: entity_type for entity_type, words in _WORDS.items() for word in words.split()}
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_BRACKETED = re.compile(r"[\[{<]+\w+[\]}>]+")
_LABEL = re.compile(r"[A-Z][A-Z_]+\d*|[A-Za-z_]+_\d+")
_MARKS = np.isin(np.arange(256), list(b"[{<_`("))


class JoinedWords(NamedTuple):
    placeholders: Array  # string ids
    entity_types: Array  # what each stands for
    numbered: Array  # whether it has a number, which tells it from others of its kind
    names: Array  # the ids of names with underscores for spaces
    first_words: list[str]  # of those


def joined_words(strings: Strings) -> JoinedWords | None:
    """None if there are neither placeholders nor such names."""
    marks = _MARKS.take(strings.data[: strings.offsets[-1]]).nonzero()[0]
    entity_types, first_words = {}, {}
    for after in set(strings.offsets.searchsorted(marks, "right").tolist()):
        text = strings[index := after - 1]
        parts = text.split("_")
        if (entity_type := _sort_of(text)) is not None:
            entity_types[index] = entity_type
        elif "_" in text and not text.isupper() and all(part.isalpha() and part[0].isupper() for part in parts):
            first_words[index] = parts[0]
    if not entity_types and not first_words:
        return None
    placeholders, names = (np.array(list(found), np.int64) for found in (entity_types, first_words))
    numbered = np.array([any(map(str.isdigit, strings[index])) for index in entity_types], np.bool_)
    types = np.array(list(entity_types.values()), np.uint8)
    return JoinedWords(placeholders, types, numbered, names, list(first_words.values()))


@functools.lru_cache(1 << 10)
def _sort_of(text: str) -> EntityType | None:
    """The last word that tells decides: CUSTOMER_EMAIL is no customer. In brackets, any other word is a person."""
    if len(text) > 2 and (text[0] == text[-1] == "`" != text[1] or text.endswith("()")):  # inline code
        return EntityType.OTHER
    is_bracketed = _BRACKETED.fullmatch(text)
    if not is_bracketed and not _LABEL.fullmatch(text):
        return None
    parts = [part.lower() for part in _PART.findall(text)]
    told = [_SORTS[part] for part in parts if part in _SORTS]
    if is_bracketed or parts == ["name"]:
        return told[-1] if told else EntityType.PERSON
    is_label = told and (parts[-1] == "name" or not text.rpartition("_")[2][1:].isalpha())  # not MAX_USER_COUNT
    return told[-1] if is_label else None
