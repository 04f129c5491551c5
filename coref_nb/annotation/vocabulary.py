"""From a corpus's strings to rows of the annotator's sheet."""

import functools
from collections.abc import Sequence

import numpy as np

from coref_kernels.annotation.sheet import FIELDS, ROW, Sheet, note_knowledge, spell
from coref_kernels.base.key_table import KeyTable
from coref_kernels.base.sorted_table import look_up
from coref_kernels.jit import Array
from coref_nb.annotation.tagset import TAGS
from coref_nb.corpus.strings import Strings
from coref_nb.language.knowledge import word_knowledge

# How treebanks write some punctuation, and what it is in text.
ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
ESCAPES |= {"``": '"', "''": '"', "`": "'", "/.": ".", "/?": "?", "/-": "--"}
_ESCAPED = tuple(ESCAPES)


def label_numbers(strings: Strings, labels: Sequence[str]) -> Array:
    """For each string, its place among `labels` counted from 1, or 0."""
    return look_up(*_label_table(tuple(labels)), strings.hashes)


@functools.lru_cache(maxsize=32)
def _label_table(labels: tuple[str, ...]) -> tuple[Array, Array]:
    hashes = fixed_strings(labels).hashes
    order = np.argsort(hashes)
    return hashes[order], order


@functools.lru_cache(maxsize=32)
def fixed_strings(texts: tuple[str, ...]) -> Strings:
    """`Strings.of`, for the few lists that every call needs."""
    return Strings.of(texts)


def describe_words(strings: Strings, sure_tags: KeyTable) -> Array:
    """For each string, the cells of a sheet's row that do not depend on context."""
    cells, escape = _described(strings, sure_tags), label_numbers(strings, _ESCAPED)
    if len(escaped := escape.nonzero()[0]):  # They keep their own `string`, which is the first field.
        cells[escaped, 1:] = _described(fixed_strings(tuple(ESCAPES.values())), sure_tags)[escape[escaped], 1:]
    return cells


def _described(words: Strings, sure_tags: KeyTable) -> Array:
    rows, cells = sheet_of(np.zeros((len(words), len(FIELDS)), np.uint32))
    spell(words.data, words.offsets, rows)
    hashes = words.hashes, words.folded_hashes
    note_knowledge(words.data, words.offsets, hashes, word_knowledge(words), sure_tags, _rare_tags(), rows)
    return cells


@functools.cache
def _rare_tags() -> tuple[int, ...]:
    return (
        1 + TAGS.index("NFP"),
        1 + TAGS.index("ADD"),
        *Strings.of(("htt", "www")).hashes[1:].astype(np.uint32).tolist(),
    )


def sheet_of(cells: Array) -> Sheet:
    return Sheet(np.ndarray(len(cells), ROW, cells), cells)


def new_sheet(descriptions: Array, words: Array) -> Sheet:
    cells = descriptions.take(np.concatenate((words, [0])), axis=0)
    cells[-1] = 0
    return sheet_of(cells)
