"""Whether one form of a name is a way to name an entity that fuller forms have founded."""

from enum import IntEnum
from typing import Any, NamedTuple

from coref_kernels.discourse.name_clash import differ, ranks_differ, share_a_group
from coref_kernels.discourse.name_parsing import COUNT, QUOTES, THINGLIKE
from coref_kernels.discourse.name_records import EntityType, NameRole, Shape
from coref_kernels.discourse.name_spelling import LETTER_BITS
from coref_kernels.grammar import GIVEN_NAME, PLACE_NAME, Relation, Tag, WordClass, among, members
from coref_kernels.jit import Array, helper, max, min

LONGEST_ASIDE = 8
_NEIGHBOURS, _FARTHEST = 3, 100  # names, and tokens
_USES_PER_CONTRAST = 30  # Fewer contrasts than this may be slips of the sentence splitter or the tagger.
# Mr. Evans is any man called Evans. Mrs. Evans is as likely Mary Evans's mother, and Dr. Evans her father.
_FOR_ANY_BEARER = members(NameRole.MR, NameRole.MISS, NameRole.MS)


class NameMatch(IntEnum):
    """How well a form fits an entity. Only the best fits compete."""

    NONE, WEAK, PLAIN, CLOSE = range(4)


class Forms(NamedTuple):
    """Rows with the same title and words are one form, which has the number of the first of them."""

    form: Array  # per row
    following: Array  # per row: the next of its form, or -1
    votes: Array  # per form, and summed in each entity's founder
    entity: Array  # per form: the founder of its entity
    contenders: Array  # per form: the two best bearers, if its rows must choose between them


@helper
def _full_name_match(row: Any, bearer: Any) -> NameMatch:
    if row.surname != bearer.surname or differ(row.middle + 0, bearer.middle + 0):
        return NameMatch.NONE
    if row.suffix != bearer.suffix:  # John Hale Jr. may be John Hale's son.
        return NameMatch.NONE
    if row.given and bearer.given:
        is_variant = row.given == bearer.nickname or row.given == bearer.middle
        is_variant |= share_a_group(row.groups, bearer.groups)
        return NameMatch.PLAIN if row.given == bearer.given else NameMatch.WEAK if is_variant else NameMatch.NONE
    return NameMatch.WEAK if row.initial == bearer.initial else NameMatch.NONE


@helper
def _one_word_match(row: Any, bearer: Any, is_later: bool) -> NameMatch:
    same_title = row.title != 0 and (row.title == bearer.title or (row.rank == bearer.rank and row.rank <= NameRole.MS))
    if row.suffix and row.suffix != bearer.suffix:
        return NameMatch.NONE
    if row.word == bearer.given or row.word == bearer.nickname:
        if row.given or row.rank == NameRole.NONE:
            return NameMatch.CLOSE if same_title else NameMatch.PLAIN
    if row.given:
        return NameMatch.WEAK if bearer.surname and share_a_group(row.groups, bearer.groups) else NameMatch.NONE
    if row.word != bearer.surname:
        return NameMatch.NONE
    is_titled_woman = bearer.rank == NameRole.MRS or bearer.rank == NameRole.MISS
    if row.rank == NameRole.NONE and is_titled_woman:  # Where women have titles, a bare surname is a man's.
        return NameMatch.WEAK if bearer.length > 1 and is_later else NameMatch.NONE
    if row.rank == NameRole.NONE:
        return NameMatch.PLAIN
    if same_title:  # Miss Jane Bennet is called so because Miss Bennet is her sister.
        return NameMatch.PLAIN if among(row.rank, _FOR_ANY_BEARER) else NameMatch.CLOSE
    may_be_wife = row.rank == NameRole.MRS and not bearer.gender_is_clear
    is_other_gender = differ(row.gender + 0, bearer.gender + 0) or may_be_wife
    if bearer.length == 1 or is_titled_woman or (row.gender_is_sure and is_other_gender):
        return NameMatch.NONE
    return NameMatch.PLAIN


@helper
def _match_by_parts(row: Any, bearer: Any, is_later: bool, is_thing: bool) -> NameMatch:
    is_spelt = row.shape == Shape.UPPER or row.shape == Shape.INITIALS
    is_long = bearer.length > 1 or bearer.end > bearer.stop
    if row.end - row.start == 1 and is_spelt and is_long and row.acronym == bearer.acronym:
        is_telling = bearer.entity_type != EntityType.PERSON or row.acronym >> 2 * LETTER_BITS != 0
        return NameMatch.CLOSE if is_telling else NameMatch.NONE
    if ranks_differ(row, bearer) or differ(row.suffix + 0, bearer.suffix + 0):
        return NameMatch.NONE
    if differ(row.gender + 0, bearer.gender + 0) and row.gender_is_clear and bearer.gender_is_clear:
        return NameMatch.NONE
    if row.text == bearer.text and row.length > 1:
        return NameMatch.CLOSE if row.kind == bearer.kind else NameMatch.NONE
    if bearer.entity_type == EntityType.PERSON and not is_thing:
        return _full_name_match(row, bearer) if row.length > 1 else _one_word_match(row, bearer, is_later)  # type: ignore[no-any-return]
    is_same_word = row.length == 1 and row.rank == NameRole.NONE and row.word == bearer.word
    if is_same_word and bearer.generic and bearer.entity_type != EntityType.PERSON:  # Acme, Acme Bank
        if row.kind != PLACE_NAME and is_later and (row.kind != GIVEN_NAME or row.entity_type != EntityType.PERSON):
            return NameMatch.CLOSE if row.entity_type == bearer.entity_type else NameMatch.WEAK
    return NameMatch.NONE


@helper
def _contrasts(tokens: Array, rows: Array, forms: Forms, form: int, entity: int) -> int:
    """How often one speaker uses the form and a name of the entity in one sentence, without equating them."""
    count, index = 0, form
    while index >= 0:
        for neighbour in range(max(index - _NEIGHBOURS, 0), min(index + _NEIGHBOURS + 1, len(rows))):
            first, second = rows[min(index, neighbour)], rows[max(index, neighbour)]
            is_near = tokens[first.start].sentence == tokens[second.start].sentence
            if is_near and forms.entity[forms.form[neighbour]] == entity:
                is_apart = tokens[second.start].relation != Relation.APPOS
                for at in range(first.end, min(second.start, first.end + _FARTHEST)):
                    equates = tokens[at].word_class == WordClass.BE or tokens[at].tag == Tag.OPEN_BRACKET
                    is_apart &= not (among(tokens[at].tag, QUOTES) or (equates and at < first.end + LONGEST_ASIDE))
                count += is_apart
        index = forms.following[index]
    return count


@helper
def match_of(tokens: Array, rows: Array, forms: Forms, form: int, entity: int) -> NameMatch:
    """Parts propose a match. A nickname or a titled surname loses it if the document contrasts the two names."""
    row, bearer, votes = rows[form], rows[entity], forms.votes
    count = votes[form, COUNT]
    thinglike, is_generic = votes[form, THINGLIKE], row.generic != 0 and row.length > 1
    is_no_person = row.entity_type != EntityType.PERSON and (thinglike == count or is_generic)
    is_thing = row.rank == NameRole.NONE and (3 * thinglike > count + 1 or is_no_person)
    match: NameMatch = _match_by_parts(row, bearer, entity < form, is_thing)
    is_doubtful = match == NameMatch.WEAK if row.given else row.rank != NameRole.NONE and match == NameMatch.PLAIN
    if is_doubtful and row.length == 1 and bearer.entity_type == EntityType.PERSON:
        if _USES_PER_CONTRAST * _contrasts(tokens, rows, forms, form, entity) > min(count, votes[entity, COUNT]):
            return NameMatch.NONE
    return match
