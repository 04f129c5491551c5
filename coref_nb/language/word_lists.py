"""Word lists, looked up for all of a corpus's strings at once."""

import functools
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from coref_kernels.base.key_table import KeyTable, build_table, find_all
from coref_kernels.jit import Array
from coref_nb.corpus.strings import Strings

_LISTED: tuple[list[str], list[str]] = [], []  # the words of all lists, and of all exact ones: one search serves each


class WordList:
    """A number for each of some words. Unless it is `exact`, it ignores case and the curl of quotes."""

    def __init__(self, values: Mapping[str, int], dtype: type, default: int = 0, exact: bool = False) -> None:
        self._words, self._exact, self._default = list(values), exact, default
        self._values: Array = np.array([0, *values.values()], dtype)
        self._by_row: dict[int, Array] = {}
        _LISTED[exact].extend(values)

    def of(self, strings: Strings) -> Array:
        """A number per string; the empty string gets 0."""
        if (by_row := self._by_row.get(listed := len(_LISTED[self._exact]))) is None:
            by_row = np.full(listed + 2, self._default, self._values.dtype)
            by_row[_rows(Strings.of(self._words), self._exact, listed)[::-1]] = self._values[::-1]
            self._by_row[listed] = by_row
        return by_row.take(strings.facts(_rows, self._exact, listed))


def _rows(strings: Strings, exact: bool, listed: int) -> Array:
    return find_all(_joint_table(exact, listed), strings.hashes if exact else strings.folded_hashes).astype(np.intp)


@functools.lru_cache(maxsize=2)
def _joint_table(exact: bool, listed: int) -> KeyTable:
    words = Strings.of(_LISTED[exact][:listed])
    return _places(words.hashes if exact else words.folded_hashes, 1)


def _places(hashes: Array, start: int) -> KeyTable:
    distinct, first = np.unique(hashes, return_index=True)
    return build_table(distinct, (first + start).astype(np.uint32))


def codes(spellings: Mapping[int, str], default: int = 0) -> WordList:
    """From the space-separated spellings of each uint8 code."""
    return WordList({word: code for code, words in spellings.items() for word in words.split()}, np.uint8, default)


def flags_by_word(spellings: Mapping[int, str]) -> dict[str, int]:
    """From the space-separated spellings of each bit."""
    flags: dict[str, int] = defaultdict(int)
    for flag, words in spellings.items():
        for word in words.split():
            flags[word] |= flag
    return flags


def label_numbers(strings: Strings, labels: Sequence[str]) -> Array:
    """For each string, its place among `labels` counted from 1, or 0."""
    return find_all(_label_table(tuple(labels)), strings.hashes).astype(np.int32)


@functools.lru_cache(maxsize=32)
def _label_table(labels: tuple[str, ...]) -> KeyTable:
    return _places(Strings.of(labels).hashes, 0)
