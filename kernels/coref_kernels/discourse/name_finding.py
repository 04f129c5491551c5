"""Where the names of a text are. Tags are evidence, and so is how the document uses the same word elsewhere."""

from typing import Any

from coref_kernels.discourse.name_records import COURTESIES, GENERIC, RANKS, NameRole, Shape, claim, slot_of
from coref_kernels.grammar import (
    ADJECTIVES,
    GIVEN_NAME,
    NOUNS,
    PROPER_NOUNS,
    PUNCTUATION,
    VERBS,
    NamedEntity,
    Tag,
    WordClass,
    among,
    members,
)
from coref_kernels.jit import Array, helper, kernel, max, min

LONGEST_NAME = 12
_ENDINGS = members(NameRole.SUFFIX, NameRole.DESIGNATOR)
_COUNTED = NOUNS | ADJECTIVES | members(Tag.CD, Tag.SYM, Tag.HYPH)
_AFTER_PARTICLE = members(NameRole.PARTICLE, NameRole.HYPHEN)
_DETERMINERS = members(Tag.DT, Tag.PRPS, Tag.POS)
_NOT_BEFORE_NAMES = PUNCTUATION & ~members(Tag.COMMA, Tag.HYPH)
_AS_SURNAME = 0x5BD1E995  # Sets a word's use as a surname apart from its use as any name.


@helper
def _capital_is_forced(tokens: Array, at: int) -> bool:
    """Whether a word would have a capital here even if it were no name."""
    opens_sentence = at == 0 or tokens[at - 1].sentence != tokens[at].sentence
    return bool(opens_sentence or among(tokens[at - 1].tag, _NOT_BEFORE_NAMES))


@kernel
def mark_name_words(tokens: Array, words: Array, bounds: Array, likely: Array, seen: Array, marks: Array) -> None:
    """Mark those of the `likely` tokens, which have a capital or a proper noun's tag, that are words of names."""
    for at in likely:
        token = tokens[at]
        word = words[token.string]
        is_plain = among(token.tag, PROPER_NOUNS) and word.shape != Shape.LOWER and not _capital_is_forced(tokens, at)
        if token.entity == NamedEntity.PERSON if word.role == NameRole.MONTH else is_plain:
            claim(seen, token.document, word.key + 0)
    for at in likely:
        token, before, after = tokens[at], tokens[max(at - 1, 0)], tokens[min(at + 1, len(tokens) - 1)]
        word = words[token.string]
        has_before, has_after = at > bounds[token.sentence], at + 1 < bounds[token.sentence + 1]
        next_word = words[after.string if has_after else 0]
        follows_name, precedes_capital = has_before and marks[at - 1], next_word.shape >= Shape.CAPITALISED
        is_forced, is_seen = _capital_is_forced(tokens, at), seen[slot_of(seen, token.document, word.key + 0)] != 0
        if word.role == NameRole.NEVER or word.role >= NameRole.OF or word.shape <= Shape.DIGITS:
            is_name = False
        elif word.shape >= Shape.PLACEHOLDER:
            is_name = True
        elif follows_name and among(words[before.string].role, COURTESIES):
            is_name = token.word_class != WordClass.I
        elif word.role == NameRole.MONTH:
            is_person = token.entity == NamedEntity.PERSON or (follows_name and token.entity != NamedEntity.DATE)
            is_name = is_person and next_word.shape != Shape.DIGITS
        elif among(word.role, RANKS) and precedes_capital:
            is_name = True
        elif word.shape == Shape.LOWER:
            is_careless = words[tokens[bounds[token.sentence]].string].shape == Shape.LOWER
            is_alone = word.kind == GIVEN_NAME and not precedes_capital and not follows_name
            is_name = among(word.role, COURTESIES) if not among(token.tag, PROPER_NOUNS) else is_careless or is_alone
        elif among(token.tag, PROPER_NOUNS):
            is_name = True
        elif word.is_common or word.shape == Shape.INITIALS or among(token.tag, ADJECTIVES):
            opens_name = next_word.role == NameRole.AND and before.word_class == WordClass.THE  # the Oil and Gas Board
            is_name = (follows_name or opens_name) and not is_forced and among(token.tag, NOUNS | ADJECTIVES)
        else:  # The tagger has missed it.
            has_own_capital = not is_forced and word.shape == Shape.CAPITALISED and among(token.tag, NOUNS | VERBS)
            is_name = token.word_class == WordClass.OPEN and (is_seen or has_own_capital)
        marks[at] = is_name


@helper
def _next_word(tokens: Array, words: Array, marks: Array, spaces: Array, start: int, at: int, limit: int) -> int:
    """The next word of the name that runs from `start` to before `at`, perhaps beyond a joining word; or -1."""
    word, last = words[tokens[at].string], words[tokens[at - 1].string]
    has_next = at + 1 < limit and marks[at + 1]
    following = words[tokens[at + 1].string if has_next else 0]
    if marks[at]:
        opens_another = among(word.role, RANKS) and not among(last.role, RANKS) and has_next
        if opens_another and not among(following.role, GENERIC | _ENDINGS):
            return -1
        return -1 if word.shape >= Shape.PLACEHOLDER and not among(last.role, RANKS) else at
    if word.shape == Shape.DIGITS or (word.role == NameRole.SUFFIX and word.shape != Shape.LOWER):
        is_year = word.shape == Shape.DIGITS and word.length == 4
        counts_nothing = last.kind != GIVEN_NAME and (at + 1 == limit or not among(tokens[at + 1].tag, _COUNTED))
        return at if (start <= tokens[at].head < at or counts_nothing) and not is_year else -1
    if not has_next:
        has_two = word.role == NameRole.PARTICLE and at + 2 < limit and marks[at + 2]
        return at + 2 if has_two and among(words[tokens[at + 1].string].role, _AFTER_PARTICLE) else -1
    if word.role == NameRole.QUOTE:  # Walter "Tiny" Boyd
        is_nickname = at + 3 < limit and words[tokens[at + 2].string].role == NameRole.QUOTE and marks[at + 3]
        return at + 3 if is_nickname else -1
    joins = (
        word.role == NameRole.PARTICLE
        or (word.role == NameRole.AMPERSAND and last.kind != GIVEN_NAME and not among(last.role, RANKS))
        or (word.role == NameRole.HYPHEN and not spaces[at - 1] and not spaces[at])
        or (word.role == NameRole.COMMA and among(following.role, _ENDINGS) and following.shape != Shape.INITIALS)
        or (word.role == NameRole.AND and last.is_common and following.is_common and not (last.role or following.role))
    )
    return at + 1 if joins else -1


@kernel
def delimit_names(
    tokens: Array, words: Array, marks: Array, spaces: Array, bounds: Array, marked: Array, seen: Array, rows: Array
) -> int:
    """Fill in where each name is, and return how many there are. `bounds` are the sentences' offsets."""
    count = stop = 0
    for start in marked:
        if start < stop:
            continue
        document, limit = tokens[start].document, bounds[tokens[start].sentence + 1]
        stop = start + 1
        while stop < limit and stop - start < LONGEST_NAME:
            at: Any = _next_word(tokens, words, marks, spaces, start, stop, limit)
            if at < 0:
                break
            stop = at + 1
        first, last = start, words[tokens[stop - 1].string]
        if among(words[tokens[start].string].role, COURTESIES) or not among(last.role, GENERIC):  # not King Street
            while first < stop - 1 and among(words[tokens[first].string].role, RANKS):
                first += 1
        inner = stop + 1 + (stop + 1 < limit and tokens[stop + 1].word_class == WordClass.THE)
        has_of = inner < limit and marks[inner] and words[tokens[stop].string].role == NameRole.OF
        is_bare = first == stop - 1 and (among(last.role, RANKS | GENERIC | _ENDINGS) or last.length == 1)
        has_of = has_of and (among(last.role, GENERIC) or (is_bare and last.role != NameRole.KIN))
        if first > start and among(words[tokens[first - 1].string].role, COURTESIES) and last.role != NameRole.OFFICE:
            is_bare = False  # Miss King
        if is_bare and not has_of:  # the Queen and the Court are no names, but King is one after Stephen King
            has_determiner = start > bounds[tokens[start].sentence] and among(tokens[start - 1].tag, _DETERMINERS)
            if has_determiner or seen[slot_of(seen, document, last.key ^ _AS_SURNAME)] == 0:
                continue
        opens_as_person = first > start or words[tokens[start].string].kind == GIVEN_NAME
        if stop - start > 1 and last.role != NameRole.OFFICE and opens_as_person:
            claim(seen, document, words[tokens[stop - 1 - (last.role == NameRole.SUFFIX)].string].key ^ _AS_SURNAME)
        row = rows[count]
        row.start, row.first, row.stop, row.document = start, first, stop, document
        row.end = inner + 1 if has_of else stop
        count += 1
    for index in range(count - 2, -1, -1):
        if rows[index + 1].start < rows[index].end and rows[index + 1].end - rows[index].start <= 2 * LONGEST_NAME:
            rows[index].end = rows[index + 1].end
    return count
