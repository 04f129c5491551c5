"""Copying what the knowledge table holds of words."""

from typing import NamedTuple

import numpy as np

from coref_kernels.base.key_table import find
from coref_kernels.base.simd import load, store
from coref_kernels.jit import Array, helper, kernel

VECTOR_SIZE = 32
_BEFORE_A = ord("a") - 1


class KnowledgeTable(NamedTuple):
    displacements: Array  # with `slots`, a key table from a folded hash to a row; row 0 is the unknown word
    slots: Array
    words: Array  # int8: each row's record up to its vector, and a spare row so that a load may overrun
    vector: Array  # int8 [row, number], for the commonest words
    name_gender: Array  # per row, for the word when it is capitalised
    name_animacy: Array
    ending_gender: Array  # for a capitalised word without a row, by its last letters: 1 to 26 for a to z, else 0


@helper
def _letter(data: Array, start: int, position: int) -> int:
    letter = data[position] - _BEFORE_A if position >= start else 0
    return letter if 0 < letter <= 26 else 0


@kernel
def know_words(
    data: Array, offsets: Array, exact: Array, folded: Array, table: KnowledgeTable, known: Array, cells: Array
) -> None:
    """`cells` are the bytes of `known`."""
    width = table.words.shape[1]
    for index in range(len(known)):
        row, at = np.int64(find(table.displacements, table.slots, folded[index])), index * known.itemsize
        store(cells, at, load(table.words, row * width, VECTOR_SIZE))
        store(cells, at + width, load(table.vector, row * (row < len(table.vector)) * VECTOR_SIZE, VECTOR_SIZE))
        if exact[index] != folded[index]:
            word, start, stop = known[index], offsets[index], offsets[index + 1]
            word.gender, word.animacy = table.name_gender[row], table.name_animacy[row]
            if row == 0:
                third, second = _letter(data, start, stop - 3), _letter(data, start, stop - 2)
                word.gender = table.ending_gender[third, second, _letter(data, start, stop - 1)]
