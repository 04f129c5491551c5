"""Which names of a document are one entity's.

Forms are taken from the fullest to the barest. Each either joins an entity that bears one of its words, or founds
one. An entity's facts gather in the row of its founder.
"""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from coref_kernels.discourse.name_clash import differ
from coref_kernels.discourse.name_matching import LONGEST_ASIDE, Forms, Match, match_of
from coref_kernels.discourse.name_parsing import (
    BY_GIVEN_NAME,
    COUNT,
    MODIFIED,
    NARRATED,
    THINGLIKE,
    first_letters,
    is_thinglike,
    tag_near,
)
from coref_kernels.discourse.name_records import GROUP_BITS, Role, Shape, Sort, claim, slot_of
from coref_kernels.grammar import GIVEN_NAME, PLACE_NAME, SURNAME, Gender, NamedEntity, Tag, WordClass, among, members
from coref_kernels.jit import Array, helper, kernel

MOST_BEARERS = 16  # Only the latest bearers of a word are looked at, which keeps the work linear.
KEYS_PER_FORM = 9
_WITH_GIVEN_NAME = members(Role.KNIGHT, Role.ROYAL, Role.KIN)
_WITH_EITHER = members(Role.MISS, Role.NOBLE)
_GROUP = np.uint64((1 << GROUP_BITS) - 1)
_STALE = 150  # tokens after which a bearer gives up a short form to one who was named since


class Turn(IntEnum):
    """The order in which forms are taken."""

    FULL, GIVEN, NICKNAME, TITLED, BARE = range(5)


class Bearers(NamedTuple):
    """For each word of a document, a linked list of the entities that bear it, from entry 1 on."""

    keys: Array
    latest: Array  # by slot of `keys`
    entries: Array  # the entity and the entry before; row 0 holds the number in use


class Uses(NamedTuple):
    """How a document uses each word of a person's name."""

    keys: Array
    parts: Array  # by slot: GIVEN_NAME and SURNAME, as bits
    titled: Array  # by slot: how often it follows a title


@kernel
def order_forms(rows: Array, forms: Array, votes: Array, uses: Uses, turns: Array) -> None:
    """Decide whether a person's only word is a given name or a surname, and give each form its turn."""
    keys, parts, titled = uses
    for index in forms:
        row = rows[index]
        if row.sort == Sort.PERSON and row.length > 1:
            parts[claim(keys, row.document, row.given)] |= GIVEN_NAME * (row.kind != SURNAME or row.rank != Role.MRS)
            parts[claim(keys, row.document, row.surname)] |= SURNAME
    for is_titled in (True, False):
        for at, index in enumerate(forms):
            row = rows[index]
            if row.length != 1 or not row.word or row.end > row.stop or (row.rank != Role.NONE) != is_titled:
                continue
            slot = claim(keys, row.document, row.word)
            part = parts[slot]
            if is_titled:
                if (row.rank == Role.MRS and row.kind == SURNAME) or (row.rank == Role.OFFICE and part != GIVEN_NAME):
                    part = SURNAME
                elif row.rank == Role.OFFICE and not row.groups:
                    part = SURNAME
                elif part != GIVEN_NAME and part != SURNAME:
                    is_given = row.kind == GIVEN_NAME and among(row.rank, _WITH_EITHER)
                    part = GIVEN_NAME if is_given or among(row.rank, _WITH_GIVEN_NAME) else SURNAME
                parts[slot] |= part if row.rank != Role.MRS or not parts[slot] else 0
                titled[slot] += votes[index, COUNT]
            elif part == 0 and votes[index, THINGLIKE] and parts[slot_of(keys, row.document, row.singular)] & SURNAME:
                row.sort, row.sort_is_sure = Sort.FAMILY, True
            elif part == 0 and row.sort == Sort.PERSON:
                part = row.kind
            turns[at] = Turn.TITLED if is_titled else Turn.BARE
            if part == GIVEN_NAME:
                row.given, turns[at] = row.word, Turn.NICKNAME if row.groups and not parts[slot] else Turn.GIVEN
                votes[index, BY_GIVEN_NAME] = 0 if is_titled else votes[index, NARRATED]
                continue
            row.initial = 0
            if part == SURNAME:
                row.surname, row.groups = row.word, 0
            if not row.gender_is_sure and row.kind != 0 and parts[slot] & SURNAME:
                row.gender, row.gender_is_clear = Gender.UNKNOWN, False


@helper
def _absorb(entity: Any, row: Any) -> None:
    if entity.rank == Role.NONE or (entity.rank == Role.OFFICE and row.rank != Role.NONE):
        entity.title, entity.rank = row.title, row.rank
    if row.gender_is_sure > entity.gender_is_sure or row.gender_is_clear > entity.gender_is_clear or not entity.gender:
        entity.gender, entity.gender_is_sure = row.gender, row.gender_is_sure
        entity.gender_is_clear = row.gender_is_clear
    if differ(row.given, entity.given) and not entity.nickname:
        entity.nickname = row.given
    if not entity.given:
        entity.given, entity.groups, entity.opening = row.given, row.groups, row.opening
    entity.surname, entity.middle = entity.surname or row.surname, entity.middle or row.middle
    entity.nickname, entity.suffix = entity.nickname or row.nickname, entity.suffix or row.suffix
    entity.sort_is_sure |= row.sort_is_sure and row.sort == entity.sort


@helper
def _key(row: Any, which: int) -> int:
    """The words under which a form seeks and is sought: its parts, its acronym and its groups of given names."""
    if which >= 5:
        return np.int64(row.groups >> np.uint64(GROUP_BITS * (which - 5)) & _GROUP) << 5  # type: ignore[return-value]
    return (row.word or row.surname or row.text, row.given, row.nickname, row.acronym, row.surname)[which]  # type: ignore[no-any-return]


@helper
def _weight(rows: Array, votes: Array, uses: Uses, row: Any, entity: int) -> int:
    """A given name is likelier to be that of a member of a family that the document often names."""
    family = uses.titled[slot_of(uses.keys, row.document, rows[entity].surname)] if row.given else 0
    return votes[entity, COUNT] + family  # type: ignore[no-any-return]


@kernel
def join_forms(
    tokens: Array, rows: Array, ordered: Array, forms: Forms, uses: Uses, bearers: Bearers, weighed: Array
) -> None:
    """`weighed` starts as -1 for each row."""
    keys, latest, entries = bearers
    votes = forms.votes
    for form in ordered:
        row = rows[form]
        best, first, second, most, next_most, total = Match.WEAK, -1, -1, 0, 0, 0
        for which in range(KEYS_PER_FORM):
            key = _key(row, which)
            entry = latest[slot_of(keys, row.document, key)] if key else 0
            for _ in range(MOST_BEARERS):
                if entry == 0:
                    break
                entity, entry = entries[entry, 0], entries[entry, 1]
                match = Match.NONE if weighed[entity] == form else match_of(tokens, rows, forms, form, entity)
                weighed[entity] = form
                if match > best:
                    best, first, second, most, next_most, total = match, -1, -1, 0, 0, 0
                if match == best:
                    weight = _weight(rows, votes, uses, row, entity)
                    total += weight
                    if weight > most:
                        first, second, most, next_most = entity, first, weight, most
                    elif weight > next_most:
                        second, next_most = entity, weight
        is_contested = most < (4 if row.rank == Role.NONE else 10) * (total - most)
        is_main_name = votes[form, COUNT] > 8 + 4 * (votes[first, COUNT] + votes[second, COUNT])
        if is_contested and row.rank == Role.NONE and row.length == 1 and best > Match.WEAK and not is_main_name:
            forms.rivals[form, 0], forms.rivals[form, 1] = first, second
        entity = forms.entity[form] = form if first < 0 or is_contested else first
        if entity != form:
            _absorb(rows[entity], row)
            for column in range(NARRATED, COUNT + 1):
                votes[entity, column] += votes[form, column]
        for which in range(KEYS_PER_FORM if entity == form or row.length > 1 else 0):
            key = _key(row, which)
            if key:
                slot, entries[0, 0] = claim(keys, row.document, key), entries[0, 0] + 1
                entries[entries[0, 0], 0], entries[entries[0, 0], 1] = entity, latest[slot]
                latest[slot] = entries[0, 0]


@helper
def _is_alias(tokens: Array, words: Array, before: Any, row: Any) -> bool:
    """Margaret Voss, known to her family as Peggy; Acme Holdings ("Acme"); the Bank of Ohio (BOH)."""
    if not 0 < row.start - before.end <= LONGEST_ASIDE or tokens[before.start].sentence != tokens[row.start].sentence:
        return False
    opener, is_known, at = words[tokens[before.end].string].role, False, row.start - 1
    is_quoted = False
    while at > before.end and (words[tokens[at].string].role == Role.QUOTE or tokens[at].word_class == WordClass.THE):
        is_quoted |= tokens[at].word_class != WordClass.THE
        at -= 1
    for between in range(before.end, at):
        is_known |= words[tokens[between].string].role == Role.KNOWN
    cue = words[tokens[at].string].role
    if tag_near(tokens, before, before.start - 1) == Tag.IN:  # a nurse from Ohio, known as Peggy
        if before.sort != row.sort or words[tokens[before.start - 1].string].role == Role.OF:
            return False
    if among(tag_near(tokens, row, row.end), MODIFIED):
        return False
    if opener == Role.BRACKET and at == before.end:
        long, short = words[tokens[before.first].string], words[tokens[row.first].string]
        is_short = short.shape == Shape.UPPER and long.shape != Shape.UPPER and row.length == 1
        return (
            is_quoted or (is_short and first_letters(long, 1) == first_letters(short, 1))
        ) and before.sort != Sort.PERSON
    is_aside = opener == Role.COMMA or opener == Role.BRACKET
    return bool(is_aside and (cue == Role.ALIAS or (is_known and cue == Role.AS)))


@kernel
def assign_entities(tokens: Array, words: Array, rows: Array, forms: Forms, blank: Array, entity: Array) -> None:
    """Join declared aliases, then give every row its entity: that of its form, or the bearer who was named last."""
    founder = forms.entity
    for index in range(1, len(rows)):
        before = index - 1 - (index > 1 and rows[index - 2].end == rows[index - 1].end)  # not Ohio, but Bank of Ohio
        one, other = founder[forms.form[before]], founder[forms.form[index]]
        if founder[one] == one and founder[other] == other and _is_alias(tokens, words, rows[before], rows[index]):
            founder[other] = one
            _absorb(rows[one], rows[other])
    named_at, holder = blank[0], blank[1]  # -1 for each row
    for index in range(len(rows)):
        row, form = rows[index], forms.form[index]
        chosen, first, second = founder[form], forms.rivals[form, 0], forms.rivals[form, 1]
        if first >= 0 and max(named_at[first], named_at[second]) >= 0:
            chosen = first if named_at[first] > named_at[second] else second
            if holder[form] >= 0 and named_at[chosen] - named_at[holder[form]] < _STALE:
                chosen = holder[form]
            holder[form] = chosen
        named_at[chosen] = row.start
        while founder[chosen] != chosen:
            founder[chosen] = founder[founder[chosen]]
            chosen = founder[chosen]
        is_place = row.kind == PLACE_NAME and tokens[row.start].entity == NamedEntity.GPE and row.length == 1
        if is_place and rows[chosen].sort == Sort.PERSON and index != chosen and is_thinglike(tokens, words, row):
            chosen, row.sort, row.gender = index, Sort.PLACE, Gender.UNKNOWN  # Washington died in Washington.
        entity[index] = chosen
