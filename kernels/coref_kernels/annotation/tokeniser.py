"""Splitting text into the tokens of the English Universal Dependencies treebanks.

`text` is in the alphabet of `characters`, with `PADDING` page breaks before and after every document, so that a
look at a few neighbouring characters needs no bounds.
"""

import numpy as np

from coref_kernels.annotation.characters import (
    ALPHANUMERIC,
    AMPERSAND,
    APOSTROPHE,
    AT,
    ATTACHED,
    BLANK,
    DIGIT,
    DOT,
    ENDING,
    ENDS_ADDRESS,
    EYES,
    HASH,
    HYPHEN,
    IN_MAIL,
    IN_NUMBER,
    IN_WORD,
    LETTER,
    LOWER,
    MOUTH,
    PICTURE,
    SETS,
    SINGLE,
    SPACE,
    TRAILING,
    UPPER,
)
from coref_kernels.base.hashing import hash_folded
from coref_kernels.base.key_table import KeyTable, find
from coref_kernels.jit import Array, helper, kernel

PADDING = 4
# What the lexicon says of a word, as bits. The lowest three hold where to cut a fused word such as `cannot`.
CUT = 7
TITLE, ABBREVIATION, BEFORE_NUMBER, PREFIX, CLITIC, SCHEME, STARTER, UNFINISHED, SAYING = (8 << bit for bit in range(9))
OPENER, DOMAIN, PLACEHOLDER = (SAYING << bit for bit in range(1, 4))
_LONGEST_ENTRY = 14
_LONGEST_MAILBOX = _LONGEST_PLACEHOLDER = 64
_N, _T, _I, _OPEN, _CLOSE, _UNDERSCORE = b"ntI()_"
_SQUARE, _CURLY, _ANGLE = b"[{<"
_TO_CLOSER = 2  # from any of those three
_TO_LOWER = 32


@helper
def _look_up(text: Array, start: int, end: int, lexicon: KeyTable) -> np.int64:
    if end - start > _LONGEST_ENTRY:
        return np.int64(0)
    return np.int64(find(lexicon.displacements, lexicon.slots, hash_folded(text, start, end)))


@helper
def _run_end(text: Array, at: int) -> int:
    while SETS[text[at]] & IN_WORD:
        at += 1
    return at


@helper
def _address_end(text: Array, start: int) -> int:
    """A web address runs to the next space, less the punctuation of the sentence around it."""
    end, brackets = start, np.int64(0)
    while not SETS[text[end]] & ENDS_ADDRESS:
        brackets += np.int64(text[end] == _OPEN) - np.int64(text[end] == _CLOSE)
        end += 1
    while SETS[text[end - 1]] & TRAILING and (text[end - 1] != _CLOSE or brackets < 0):
        brackets += text[end - 1] == _CLOSE
        end -= 1
    return end


@helper
def _mail_end(text: Array, start: int) -> int:
    """The end of the e-mail address that begins at `start`, or 0."""
    end = start
    while SETS[text[end]] & (IN_WORD | IN_MAIL) and end - start < _LONGEST_MAILBOX:
        end += 1
    if text[end] != AT or not SETS[text[end + 1]] & ALPHANUMERIC:
        return 0
    while (text[end] == AT or SETS[text[end]] & IN_MAIL) and SETS[text[end + 1]] & ALPHANUMERIC:
        end = _run_end(text, end + 1)
    return end


@helper
def _joins(text: Array, piece: int, at: int, entry: int, next_entry: int) -> bool:
    """Whether the character at `at`, between two runs of letters or digits, is part of their word."""
    character, before, after = text[at], SETS[text[at - 1]], SETS[text[at + 1]]
    if before & after & DIGIT and SETS[character] & IN_NUMBER:
        return True
    if character == DOT:  # `example.org`, `Blue.Net` and `Ph.D`, but not two sentences that lack a space
        if next_entry & (DOMAIN | OPENER) and at - piece > 1:
            return bool(next_entry & DOMAIN)
        return not (at - piece > 1 and after & UPPER and (at - piece > 2 or SETS[text[at + 2]] & LOWER))
    if character == AMPERSAND:
        return bool(before & after & UPPER)
    return bool(character == _UNDERSCORE or (character == HYPHEN and entry & PREFIX and after & LETTER))


@helper
def _keeps_dot(text: Array, start: int, piece: int, end: int, entry: int, lexicon: KeyTable) -> bool:
    """Whether the dot at `end` belongs to the word, whose last run of letters begins at `piece`."""
    if text[end + 1] == DOT and text[end + 2] == DOT:
        return False
    if piece > start:
        return bool(text[piece - 1] == DOT and end - piece == 1 and SETS[text[piece]] & LETTER)
    following = end + 1 + (text[end + 1] == SPACE)
    if entry & BEFORE_NUMBER and SETS[text[following]] & DIGIT:
        return True
    if end - start == 1 and SETS[text[start]] & UPPER and text[start] != _I:  # `J. Smith`, but `plan B. It failed`
        following += SETS[text[following]] & BLANK != 0
        word_end = _run_end(text, following)
        starts_sentence = _look_up(text, following, word_end, lexicon) & STARTER and text[word_end] != DOT
        return bool(SETS[text[following]] & UPPER and not starts_sentence)
    return bool(entry & ABBREVIATION or (entry & TITLE and (SETS[text[start]] & UPPER or not entry & BEFORE_NUMBER)))


@helper
def _word_end(text: Array, start: int, lexicon: KeyTable) -> int:
    piece, end = start, _run_end(text, start + 1)
    entry = _look_up(text, start, end, lexicon)
    if not SETS[text[end]] & BLANK:
        if entry & SCHEME and not SETS[text[end + 1]] & BLANK and _look_up(text, start, end + 1, lexicon) & SCHEME:
            return _address_end(text, start)
        mail_end = _mail_end(text, start)
        if mail_end:
            return mail_end
    while not SETS[text[end]] & BLANK and SETS[text[end + 1]] & ALPHANUMERIC:
        next_end = _run_end(text, end + 1)
        next_entry = _look_up(text, end + 1, next_end, lexicon)
        goes_on = SETS[text[next_end]] & BLANK or text[next_end] == APOSTROPHE
        if next_entry & OPENER and not (piece == start and goes_on and SETS[text[next_end + 1]] & LETTER):
            next_entry ^= OPENER  # `example.it` ends its phrase
        if text[end] == APOSTROPHE:
            if text[end - 1] | _TO_LOWER == _N and text[end + 1] | _TO_LOWER == _T and next_end == end + 2:
                return end - 1 if end - 1 > start else next_end
            if next_entry & CLITIC:
                break
        elif not _joins(text, piece, end, entry, next_entry):
            break
        piece, end, entry = end + 1, next_end, np.int64(0)
    if text[end] == _OPEN and text[end + 1] == _CLOSE:  # a function's name
        return end + 2
    if entry & CUT:
        return start + (entry & CUT)
    return end + (text[end] == DOT and _keeps_dot(text, start, piece, end, entry, lexicon))


@helper
def _placeholder_end(text: Array, start: int, lexicon: KeyTable) -> int:
    """The end of `[CUSTOMER]`, `{{user}}` or `<first_name>`, or 0. `[sic]`, `<b>` and `[FAQ](faq.html)` are none."""
    depth = 1 + (text[start + 1] == text[start])
    first = end = start + depth
    small = inner_marks = 0
    while (SETS[text[end]] & IN_WORD or text[end] == _UNDERSCORE) and end - first < _LONGEST_PLACEHOLDER:
        small += SETS[text[end]] & LOWER != 0
        inner_marks += text[end] == _UNDERSCORE or (SETS[text[end]] & UPPER != 0 and SETS[text[end - 1]] & LOWER != 0)
        end += 1
    is_closed = text[end] == text[end + depth - 1] == text[start] + _TO_CLOSER and text[end + depth] != _OPEN
    if not is_closed or end - first < 3 or not SETS[text[first]] & LETTER or SETS[text[start - 1]] & IN_WORD:
        return 0
    is_plain = text[start] == _CURLY or small == 0 or inner_marks or _look_up(text, first, end, lexicon) & PLACEHOLDER
    return end + depth if is_plain else 0


@helper
def _symbol_end(text: Array, start: int, lexicon: KeyTable) -> int:
    character, end = text[start], start + 1
    if character == _SQUARE or character == _CURLY or character == _ANGLE:
        placeholder_end = _placeholder_end(text, start, lexicon)
        if placeholder_end:
            return placeholder_end
    if character == APOSTROPHE:
        clitic_end = _run_end(text, end)
        if _look_up(text, end, clitic_end, lexicon) & CLITIC:
            return clitic_end
    if SETS[character] & EYES:
        mouth = end + (text[end] == HYPHEN)
        if SETS[text[start - 1]] & BLANK and SETS[text[mouth]] & MOUTH and not SETS[text[mouth + 1]] & IN_WORD:
            return mouth + 1
    while not SETS[character] & SINGLE and (
        text[end] == character
        or SETS[text[end]] & SETS[character] & ENDING
        or (character == PICTURE and SETS[text[end]] & ATTACHED)
    ):
        end += 1
    return end


@kernel
def split_tokens(text: Array, at: int, lexicon: KeyTable, starts: Array, ends: Array, entries: Array) -> int:
    """Find tokens from `at` on, until the text or the room for them ends, and return how many.

    `entries` gets what the lexicon says of each, without any final dot.
    """
    count = 0
    while at < len(text) and count < len(starts):
        character = text[at]
        if SETS[character] & (BLANK | ATTACHED):
            at += 1
            continue
        after, is_apart = SETS[text[at + 1]], SETS[text[at - 1]] & BLANK
        is_handle = (character == AT or character == HASH) and after & LETTER and is_apart
        if SETS[character] & ALPHANUMERIC or is_handle or (character == DOT and after & DIGIT and is_apart):
            end = _word_end(text, at, lexicon)
        else:
            end = _symbol_end(text, at, lexicon)
        starts[count], ends[count] = at, end
        entries[count] = _look_up(text, at, end - (text[end - 1] == DOT), lexicon)
        count, at = count + 1, end
    return count
