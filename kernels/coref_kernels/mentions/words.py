"""Facts about a word, computed once per word type."""

import numpy as np

from coref_kernels.base.hashing import EMPTY_HASH, extend_by_byte, hash_folded, mix
from coref_kernels.grammar import WordClass
from coref_kernels.jit import Array, helper, kernel

_D, _E, _G, _I, _N, _S, _Y, _PERIOD = b"deginsy."
_PREFIX_LETTERS = 4
_OPENING_CURL = "“".encode()[-1]


@helper
def _stem_end(data: Array, start: int, stop: int) -> int:
    """Strip inflection crudely, so that input with and without lemmas is treated alike."""
    if stop - start > 3 and data[stop - 1] == _S and data[stop - 2] != _S:
        stop -= 1
    if stop - start > 5 and data[stop - 3] == _I and data[stop - 2] == _N and data[stop - 1] == _G:
        stop -= 3
    elif stop - start > 4 and data[stop - 2] == _E and data[stop - 1] == _D:
        stop -= 2
    elif stop - start > 3 and data[stop - 1] == _E:
        stop -= 1
    if stop - start > 3 and (data[stop - 1] == _I or data[stop - 1] == _Y):
        stop -= 1
    return stop


@helper
def _prefix(data: Array, start: int, stop: int) -> np.uint64:
    """A hash of the first letters. It joins Barb with Barbara, donate with donation, and US with U.S."""
    state, letters = EMPTY_HASH, 0
    while start < stop and letters < _PREFIX_LETTERS:
        if data[start] != _PERIOD:
            state, letters = extend_by_byte(state, data[start] | 32), letters + 1
        start += 1
    return mix(state)


@kernel
def describe_words(
    data: Array,
    offsets: Array,
    folded: Array,
    knowledge: Array,
    codes: tuple[Array, Array, Array],
    plain: Array,
    words: Array,
) -> None:
    """`codes` are each string's class, whether it is reflexive, and which escape it is, of those in `plain`."""
    classes, reflexives, escapes = codes
    for index in range(len(words)):
        start, stop, word, known = offsets[index], offsets[index + 1], words[index], knowledge[index]
        word.word = plain[escapes[index]] if escapes[index] else folded[index]
        word.word_class, word.reflexive = classes[index], reflexives[index]
        if word.word_class == WordClass.QUOTE and stop > start + 1:
            word.word_class = WordClass.OPEN_QUOTE if data[stop - 1] == _OPENING_CURL else WordClass.CLOSE_QUOTE
        word.gender, word.animacy = known.gender, known.animacy
        word.name_kind, word.supersense = known.name_kind, known.supersense
        if stop > start:
            word.stem = np.uint32(hash_folded(data, start, _stem_end(data, start, stop)))
            word.prefix, word.initial = np.uint32(_prefix(data, start, stop)), data[start]
