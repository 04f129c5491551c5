"""The sheet: a row of facts per token, which each stage of the annotator reads and adds to.

Its `rows` are the tokens', and then one of zeros that stands for "no token".
"""

import numpy as np

from coref_kernels.base.hashing import hash_folded
from coref_kernels.jit import Array, helper, kernel, max, min

_SPELLING = ["word", "shape", "prefix", "suffix2", "suffix3", "capital"]
_KNOWLEDGE = ["fine", "coarse", "usual", "tags", "classes", "casing", "name", "animacy", "sense"]
_ANSWERS = ["kind", "tag", "head", "relation", "boundary", "entity"]
# What a stage notes while it works. `left` is the outermost dependent on that side so far, `lefts` and `rights`
# the sets of each side's relations, and `gap` the distance to the next token that still lacks a head.
_NOTES = ["left_tag", "left_relation", "lefts", "rights"]
_NOTES += ["marker", "gap", "enclosed", "next_noun", "next_verb", "ahead", "earlier"]
FIELDS = (*_SPELLING, *_KNOWLEDGE, *_ANSWERS, *_NOTES)
ROW = np.dtype([(name, np.uint32) for name in FIELDS])

# Values of `kind`, a coarse tag.
OTHER, NOUN, NAME, NUMBER, PRONOUN, VERB, MODIFIER, DETERMINER, LINK, CONJUNCTION = range(1, 11)
QUOTE, OPENER, CLOSER, STOP = range(11, 15)
# Values of `capital`.
LOWER, TITLE, UPPER = 1, 2, 3
_SMALL, _CAPITAL, _DIGIT, _APOSTROPHE, _QUOTE = b"xXd'\""
_HTT, _WWW, _SCHEME_LENGTH = int.from_bytes(b"htt"), int.from_bytes(b"www"), len("https://")


@helper
def _character_kind(data: Array, position: int, start: int, stop: int) -> int:
    """`x`, `X` or `d` for a letter or digit, else the byte. Beyond Latin-1, a word's first letter counts as capital."""
    byte = data[position]
    if byte == 0xC3 and position + 1 < stop:
        return _CAPITAL if data[position + 1] < 0x9F else _SMALL
    if 0xC4 <= byte < 0xE0:
        return _CAPITAL if position == start else _SMALL
    if byte == 0xE2 and position + 2 < stop and 0x98 <= data[position + 2] <= 0x9D:
        return _APOSTROPHE if data[position + 2] < 0x9C else _QUOTE
    return _SMALL if 97 <= byte <= 122 else _CAPITAL if 65 <= byte <= 90 else _DIGIT if 48 <= byte <= 57 else byte


@kernel
def describe_strings(data: Array, offsets: Array, known: Array, unseen_tags: tuple[int, int], rows: Array) -> None:
    """Fill in what the letters of each string tell, and what is `known` of it.

    A shape is the first kinds of character, with runs cut to two (`Xxx`, `dd.d`) or, for digits, to four.
    """
    for index in range(len(offsets) - 1):
        start, stop, row = offsets[index], offsets[index + 1], rows[index]
        shape = previous = run = written = capitals = 0
        for position in range(start, stop):
            if data[position] & 0xC0 == 0x80:
                continue
            kind = _character_kind(data, position, start, stop)
            run, previous = run + 1 if kind == previous else 1, kind
            if run <= (4 if kind == _DIGIT else 2) and written < 7:
                shape, written = shape * 131 + kind, written + 1
                capitals += kind == _CAPITAL
        row.shape, row.capital = shape, LOWER + min(capitals, 2)
        row.prefix = hash_folded(data, start, min(start + 3, stop))
        row.suffix2 = hash_folded(data, max(start, stop - 2), stop)
        row.suffix3 = hash_folded(data, max(start, stop - 3), stop)
        word = known[index]
        row.fine, row.coarse, row.classes = word.fine_cluster, word.coarse_cluster, word.word_classes
        row.usual, row.tags, row.name = word.usual_tag, np.int64(word.usual_tag) << 8 | word.second_tag, word.name_kind
        row.casing, row.animacy, row.sense = word.capitalisation, word.animacy, word.supersense
        # Treebanks have too few emoji and addresses to teach their tags.
        opening = np.int64(data[start]) << 8 | data[start + 1] if stop > start + 1 else 0
        if opening == 0xF09F or 0xE298 <= opening <= 0xE29E:
            row.tag = unseen_tags[0]
        elif stop - start > _SCHEME_LENGTH:
            lower_case = opening << 8 | data[start + 2] | 0x202020
            row.tag = unseen_tags[1] if lower_case == _HTT or lower_case == _WWW else row.tag


@helper
def token_at(rows: Array, token: int, start: int, stop: int) -> int:
    """`token` if it is inside the sentence, else the empty row."""
    return token if start <= token < stop else len(rows) - 1


@helper
def look_around(rows: Array, focus: Array, token: int, start: int, stop: int) -> None:
    """Focus on the seven tokens from three before `token` to three after it."""
    for offset in range(7):
        focus[offset] = token_at(rows, token + offset - 3, start, stop)
