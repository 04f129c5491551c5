"""Which names of a document are one entity's.

Forms are taken from the fullest to the barest. Each either joins an entity that bears one of its words, or founds
one. An entity's facts gather in the row of its founder.
"""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from coref_kernels.discourse.name_clash import differ
from coref_kernels.discourse.name_matching import LONGEST_ASIDE, Forms, NameMatch, match_of
from coref_kernels.discourse.name_parsing import COUNT, MODIFIED, first_letters, tag_near
from coref_kernels.discourse.name_records import GROUP_BITS, EntityType, NameRole, Shape, claim, slot_of
from coref_kernels.grammar import GIVEN_NAME, SURNAME, WordClass, among, members
from coref_kernels.jit import Array, helper, kernel, max

MOST_BEARERS = 16  # Only the latest bearers of a word are looked at, which keeps the work linear.
KEYS_PER_FORM = 9
_WITH_GIVEN_NAME = members(NameRole.KNIGHT, NameRole.ROYAL, NameRole.KIN)
_WITH_EITHER = members(NameRole.MISS, NameRole.NOBLE)
_GROUP = np.uint64((1 << GROUP_BITS) - 1)
_STALE = 150  # tokens after which a bearer gives up a short form to one who was named since


class Priority(IntEnum):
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
def order_forms(rows: Array, forms: Array, votes: Array, uses: Uses, priorities: Array) -> None:
    """Decide whether a person's only word is a given name or a surname, and give each form its priority."""
    keys, parts, titled = uses
    for index in forms:
        row = rows[index]
        if row.entity_type == EntityType.PERSON and row.length > 1:
            parts[claim(keys, row.document, row.given + 0)] |= GIVEN_NAME
            parts[claim(keys, row.document, row.surname + 0)] |= SURNAME
    for is_titled in (True, False):
        for at, index in enumerate(forms):
            row = rows[index]
            if row.length != 1 or not row.word or row.end > row.stop or (row.rank != NameRole.NONE) != is_titled:
                continue
            slot = claim(keys, row.document, row.word + 0)
            part = parts[slot]
            if is_titled:
                if row.rank == NameRole.OFFICE and (part != GIVEN_NAME or not row.groups):
                    part = SURNAME
                elif part != GIVEN_NAME and part != SURNAME:
                    is_given = row.kind == GIVEN_NAME and among(row.rank, _WITH_EITHER)
                    part = GIVEN_NAME if is_given or among(row.rank, _WITH_GIVEN_NAME) else SURNAME
                parts[slot] |= part if row.rank != NameRole.MRS or not parts[slot] else 0
                titled[slot] += votes[index, COUNT]
            elif part == 0 and row.entity_type == EntityType.PERSON:
                part = row.kind
            priorities[at] = Priority.TITLED if is_titled else Priority.BARE
            if part == GIVEN_NAME:
                row.given = row.word
                priorities[at] = Priority.NICKNAME if row.groups and not parts[slot] else Priority.GIVEN
                continue
            row.initial = 0
            if part == SURNAME:
                row.surname, row.groups = row.word, 0


@helper
def _absorb(entity: Any, row: Any) -> None:
    if entity.rank == NameRole.NONE or (entity.rank == NameRole.OFFICE and row.rank != NameRole.NONE):
        entity.title, entity.rank = row.title, row.rank
    if row.gender_is_sure > entity.gender_is_sure or row.gender_is_clear > entity.gender_is_clear or not entity.gender:
        entity.gender, entity.gender_is_sure = row.gender, row.gender_is_sure
        entity.gender_is_clear = row.gender_is_clear
    if differ(row.given + 0, entity.given + 0) and not entity.nickname:
        entity.nickname = row.given
    if not entity.given:
        entity.given, entity.groups = row.given, row.groups
    entity.surname, entity.middle = entity.surname or row.surname, entity.middle or row.middle
    entity.nickname, entity.suffix = entity.nickname or row.nickname, entity.suffix or row.suffix
    entity.type_is_sure |= row.type_is_sure and row.entity_type == entity.entity_type


@helper
def _key(row: Any, which: int) -> int:
    """The words under which a form seeks and is sought: its parts, its acronym and its groups of given names."""
    if which >= 5:
        return np.int64(row.groups >> np.uint64(GROUP_BITS * (which - 5)) & _GROUP) << 5  # type: ignore[return-value]
    return (row.word or row.surname or row.text, row.given, row.nickname, row.acronym, row.surname)[which]  # type: ignore[no-any-return]


@kernel
def join_forms(
    tokens: Array, rows: Array, ordered: Array, forms: Forms, uses: Uses, bearers: Bearers, weighed: Array
) -> None:
    """`weighed` starts as -1 for each row."""
    keys, latest, entries = bearers
    votes = forms.votes
    for form in ordered:
        row = rows[form]
        best, first, second, most, next_most, total = NameMatch.WEAK, -1, -1, 0, 0, 0
        for which in range(KEYS_PER_FORM):
            key = _key(row, which)
            entry = latest[slot_of(keys, row.document, key)] if key else 0
            for _ in range(MOST_BEARERS):
                if entry == 0:
                    break
                entity, entry = entries[entry, 0], entries[entry, 1]
                match = NameMatch.NONE if weighed[entity] == form else match_of(tokens, rows, forms, form, entity)
                weighed[entity] = form
                if match > best:
                    best, first, second, most, next_most, total = match, -1, -1, 0, 0, 0
                if match == best:
                    # A given name is likelier to be that of a member of a family that is often named.
                    family = uses.titled[slot_of(uses.keys, row.document, rows[entity].surname + 0)] if row.given else 0
                    weight = votes[entity, COUNT] + family
                    total += weight
                    if weight > most:
                        first, second, most, next_most = entity, first, weight, most
                    elif weight > next_most:
                        second, next_most = entity, weight
        is_contested = most < (4 if row.rank == NameRole.NONE else 10) * (total - most)
        if is_contested and row.rank == NameRole.NONE and row.length == 1 and best > NameMatch.WEAK:
            forms.contenders[form, 0], forms.contenders[form, 1] = first, second
        entity = forms.entity[form] = form if first < 0 or is_contested else first
        if entity != form:
            _absorb(rows[entity], row)
            votes[entity, COUNT] += votes[form, COUNT]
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
    opener, at = words[tokens[before.end].string].role, row.start - 1
    is_known = is_quoted = False
    while at > before.end and (
        words[tokens[at].string].role == NameRole.QUOTE or tokens[at].word_class == WordClass.THE
    ):
        is_quoted |= tokens[at].word_class != WordClass.THE
        at -= 1
    for between in range(before.end, at):
        is_known |= words[tokens[between].string].role == NameRole.KNOWN
    cue = words[tokens[at].string].role
    if among(tag_near(tokens, row, row.end + 0), MODIFIED):
        return False
    if opener == NameRole.BRACKET and at == before.end:
        long, short = words[tokens[before.first].string], words[tokens[row.first].string]
        is_short = short.shape == Shape.UPPER and long.shape != Shape.UPPER and row.length == 1
        is_acronym = is_short and first_letters(long, np.int64(1)) == first_letters(short, np.int64(1))
        return (is_quoted or is_acronym) and before.entity_type != EntityType.PERSON
    is_aside = opener == NameRole.COMMA or opener == NameRole.BRACKET
    return bool(is_aside and (cue == NameRole.ALIAS or (is_known and cue == NameRole.AS)))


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
        chosen, first, second = founder[form], forms.contenders[form, 0], forms.contenders[form, 1]
        if first >= 0 and max(named_at[first], named_at[second]) >= 0:
            chosen = first if named_at[first] > named_at[second] else second
            if holder[form] >= 0 and named_at[chosen] - named_at[holder[form]] < _STALE:
                chosen = holder[form]
            holder[form] = chosen
        named_at[chosen] = row.start
        while founder[chosen] != chosen:
            founder[chosen] = founder[founder[chosen]]
            chosen = founder[chosen]
        entity[index] = chosen


@kernel
def spread_entities(rows: Array, entity: Array, first_rows: Array, name_at: Array, named: Array) -> None:
    """Give each name the facts of its entity, and each token its innermost name. `first_rows` starts at zero."""
    for index in range(len(rows)):
        named[index], row = rows[entity[index]], rows[index]
        name, first_rows[entity[index]] = named[index], first_rows[entity[index]] or index + 1
        name.start, name.end, name.first, name.stop = row.start, row.end, row.first, row.stop
        name.identity = first_rows[entity[index]] - 1
        if name.entity_type != EntityType.PERSON:
            name.gender = name.gender_is_sure = name.gender_is_clear = 0
        for at in range(row.start, row.end):
            name_at[at] = index
