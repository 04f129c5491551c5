"""Whether one form of a name is a way to name an entity that fuller forms have founded."""

from enum import IntEnum
from typing import Any, NamedTuple

from coref_kernels.discourse.name_clash import differ, ranks_differ, share_a_group
from coref_kernels.discourse.name_parsing import BY_GIVEN_NAME, COUNT, NARRATED, THINGLIKE
from coref_kernels.discourse.name_records import Role, Shape, Sort
from coref_kernels.discourse.name_spelling import LETTER_BITS
from coref_kernels.grammar import GIVEN_NAME, PLACE_NAME, SURNAME, Gender, Relation, Tag, WordClass, among, members
from coref_kernels.jit import Array, helper

LONGEST_ASIDE = 8
_NEIGHBOURS = 3
# Mr. Evans is any man called Evans. Mrs. Evans is as likely Mary Evans's mother, and Dr. Evans her father.
_FOR_ANY_BEARER = members(Role.MR, Role.MISS, Role.MS)


class Match(IntEnum):
    """How well a form fits an entity. Only the best fits compete."""

    NONE, WEAK, PLAIN, CLOSE = range(4)


class Forms(NamedTuple):
    """Rows with the same title and words are one form, which has the number of the first of them."""

    form: Array  # per row
    following: Array  # per row: the next of its form, or -1
    votes: Array  # per form, and summed in each entity's founder
    entity: Array  # per form: the founder of its entity
    rivals: Array  # per form: the two best bearers, if its rows must choose between them


@helper
def _full_name_match(row: Any, bearer: Any) -> Match:
    is_wife, bearer_is_wife = (
        row.rank == Role.MRS and row.kind == SURNAME,
        bearer.rank == Role.MRS and bearer.kind == SURNAME,
    )
    if row.surname != bearer.surname or differ(row.middle, bearer.middle) or is_wife != bearer_is_wife:
        return Match.NONE
    if row.suffix != bearer.suffix:  # John Hale Jr. may be John Hale's son.
        return Match.NONE
    if row.given and bearer.given:
        is_variant = row.given == bearer.nickname or row.given == bearer.middle
        is_variant |= share_a_group(row.groups, bearer.groups)
        return Match.PLAIN if row.given == bearer.given else Match.WEAK if is_variant else Match.NONE
    return Match.WEAK if row.initial == bearer.initial else Match.NONE


@helper
def _one_word_match(row: Any, bearer: Any, is_later: bool) -> Match:
    same_title = row.title != 0 and (row.title == bearer.title or (row.rank == bearer.rank and row.rank <= Role.MS))
    if (row.rank == Role.ROYAL and not same_title) or (row.suffix and row.suffix != bearer.suffix):
        return Match.NONE
    if row.word == bearer.given or row.word == bearer.nickname:
        if row.given or row.rank == Role.NONE:
            return Match.CLOSE if same_title else Match.PLAIN
    if row.given:
        return Match.WEAK if share_a_group(row.groups, bearer.groups) else Match.NONE
    if row.word != bearer.surname:  # President Xi is Xi Jinping.
        is_first = row.word == bearer.given and bearer.kind != GIVEN_NAME and row.rank == Role.OFFICE
        return Match.WEAK if is_first and is_later else Match.NONE
    if row.rank == Role.NONE:  # Where women have titles, a bare surname is a man's.
        is_titled_woman = bearer.rank == Role.MRS or bearer.rank == Role.MISS
        return Match.PLAIN if not is_titled_woman else Match.WEAK if bearer.length > 1 and is_later else Match.NONE
    if same_title:  # Miss Jane Bennet is called so because Miss Bennet is her sister.
        return Match.PLAIN if among(row.rank, _FOR_ANY_BEARER) else Match.CLOSE
    if bearer.length == 1 or bearer.rank == Role.MRS or bearer.rank == Role.MISS:
        return Match.NONE
    if row.gender_is_sure and (
        differ(row.gender, bearer.gender) or (row.rank == Role.MRS and not bearer.gender_is_clear)
    ):
        return Match.NONE
    return Match.PLAIN


@helper
def _match_by_parts(row: Any, bearer: Any, is_later: bool, is_thing: bool) -> Match:
    is_spelt = row.shape == Shape.UPPER or row.shape == Shape.INITIALS
    is_long = bearer.length > 1 or bearer.end > bearer.stop
    if row.end - row.start == 1 and is_spelt and is_long and row.acronym == bearer.acronym:
        return Match.CLOSE if bearer.sort != Sort.PERSON or row.acronym >> 2 * LETTER_BITS else Match.NONE
    if ranks_differ(row, bearer) or differ(row.suffix, bearer.suffix):
        return Match.NONE
    if differ(row.gender, bearer.gender) and row.gender_is_clear and bearer.gender_is_clear:
        return Match.NONE
    if row.text == bearer.text and row.length > 1:
        return Match.CLOSE if row.kind == bearer.kind else Match.NONE
    if bearer.sort == Sort.PERSON and not is_thing:
        return _full_name_match(row, bearer) if row.length > 1 else _one_word_match(row, bearer, is_later)  # type: ignore[no-any-return]
    if (
        row.length == 1
        and row.rank == Role.NONE
        and row.word == bearer.word
        and bearer.generic
        and bearer.sort != Sort.PERSON
    ):  # Acme, Acme Bank
        if row.kind != PLACE_NAME and is_later and (row.kind != GIVEN_NAME or row.sort != Sort.PERSON):
            return Match.CLOSE if row.sort == bearer.sort else Match.WEAK
    return Match.NONE


@helper
def _meetings(tokens: Array, rows: Array, forms: Forms, form: int, entity: int) -> tuple[int, int]:
    """How often the form is near the entity, and how often one voice uses both in a sentence without equating them."""
    near, apart, index = 0, 0, form
    while index >= 0:
        token = tokens[rows[index].first]
        for neighbour in range(max(index - _NEIGHBOURS, 0), min(index + _NEIGHBOURS + 1, len(rows))):
            if forms.entity[forms.form[neighbour]] == entity:
                other, gap, second = (
                    tokens[rows[neighbour].first],
                    rows[min(index, neighbour)].end,
                    max(index, neighbour),
                )
                is_apart = other.sentence == token.sentence and other.quote == token.quote
                for at in range(gap, min(rows[second].start, gap + LONGEST_ASIDE)):
                    is_apart &= tokens[at].word_class != WordClass.BE and tokens[at].tag != Tag.OPEN_BRACKET
                near, apart = near + 1, apart + (is_apart and tokens[rows[second].start].relation != Relation.APPOS)
        index = forms.following[index]
    return near, apart


@helper
def match_of(tokens: Array, rows: Array, forms: Forms, form: int, entity: int) -> Match:
    """Parts propose a match, and the way in which the document uses the two names may refuse it."""
    row, bearer, votes = rows[form], rows[entity], forms.votes
    count, narrated, by_given_name = votes[form, COUNT], votes[form, NARRATED], votes[entity, BY_GIVEN_NAME]
    is_thing = row.rank == Role.NONE and (
        3 * votes[form, THINGLIKE] > count + 1
        or (row.sort != Sort.PERSON and (votes[form, THINGLIKE] == count or (row.generic != 0 and row.length > 1)))
    )
    match: Match = _match_by_parts(row, bearer, entity < form, is_thing)
    if match == Match.NONE or row.length > 1 or bearer.sort != Sort.PERSON:
        return match
    is_nickname = match == Match.WEAK and row.given != 0
    if row.rank == Role.NONE and not is_nickname:
        is_known_otherwise = row.word == bearer.surname and bearer.gender == Gender.FEMININE and by_given_name > 1
        return Match.NONE if is_known_otherwise else match
    if match == Match.CLOSE or (row.given and not is_nickname):
        return match
    near, apart = _meetings(tokens, rows, forms, form, entity)
    is_spoken = is_nickname and 4 * narrated < count  # The rest may be speech whose marks were missed.
    if (10 if is_spoken else 30) * apart > min(count, votes[entity, COUNT]):
        row.apart_from = entity if not is_nickname and (apart > 1 or row.rank == Role.MRS) else row.apart_from
        return Match.NONE
    # A narrator keeps to one name for a person.
    if is_nickname:
        is_mixed = 4 * min(narrated, votes[entity, NARRATED]) > count
        is_refused = 10 * near < count or (is_mixed and (count > 8 or bearer.length == 1 or entity > form))
    else:
        is_mixed = 3 * narrated > count and 4 * by_given_name > narrated + 4
        is_refused = is_mixed or ((by_given_name > 0 or entity > form) and not among(row.rank, _FOR_ANY_BEARER))
    return Match.NONE if is_refused else match
