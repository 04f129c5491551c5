"""Word lists, looked up for all of a corpus's strings at once."""

import functools
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from coref_kernels.base.key_table import KeyTable, build_table, find_all
from coref_kernels.jit import Array
from coref_nb.corpus.strings import Strings


class WordList:
    """A number for each of some words. Unless it is `exact`, it ignores case and the curl of quotes."""

    def __init__(self, values: Mapping[str, int], dtype: type, default: int = 0, exact: bool = False) -> None:
        self._words, self._exact = list(values), exact
        self._values: Array = np.array([default, 0, *values.values()], dtype)

    def _hashes(self, strings: Strings) -> Array:
        return strings.hashes if self._exact else strings.folded_hashes

    @functools.cached_property
    def _rows(self) -> KeyTable:
        hashes, first = np.unique(self._hashes(Strings.of(self._words)), return_index=True)
        return build_table(hashes, first.astype(np.uint32) + 1)

    def of(self, strings: Strings) -> Array:
        """A number per string; the empty string gets 0."""
        return self._values.take(find_all(self._rows, self._hashes(strings)))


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
    return _numbered(tuple(labels)).of(strings)


@functools.lru_cache(maxsize=32)
def _numbered(labels: tuple[str, ...]) -> WordList:
    return WordList({label: number for number, label in enumerate(labels, start=1)}, np.int32, exact=True)
