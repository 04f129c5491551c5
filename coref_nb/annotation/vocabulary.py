"""From a corpus's strings to rows of the annotator's sheet."""

import numpy as np

from coref_kernels.annotation.sheet import ROW, describe_strings
from coref_kernels.base.key_table import KeyTable, find_all
from coref_kernels.base.records import filled, taken
from coref_kernels.jit import Array
from coref_nb.annotation.tagset import TAGS
from coref_nb.corpus.strings import Strings
from coref_nb.language.knowledge import word_knowledge
from coref_nb.language.word_lists import label_numbers

# How treebanks write some punctuation, and what it is in text.
ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
ESCAPES |= {"``": '"', "''": '"', "`": "'", "/.": ".", "/?": "?", "/-": "--"}
_UNESCAPED, _ESCAPES = Strings.of(ESCAPES.values()), tuple(ESCAPES)
_EMOJI_AND_ADDRESS = 1 + TAGS.index("NFP"), 1 + TAGS.index("ADD")


def describe_words(strings: Strings, sure_tags: KeyTable) -> Array:
    """For each string, a row of the sheet with the fields that do not depend on context."""
    rows, escape = _described(strings, sure_tags), label_numbers(strings, _ESCAPES)
    if len(escaped := escape.nonzero()[0]):
        rows[escaped] = _described(_UNESCAPED, sure_tags)[escape[escaped]]
    return rows


def _described(words: Strings, sure_tags: KeyTable) -> Array:
    rows = filled(len(words), ROW, 0)
    rows["word"], rows["tag"] = words.folded_hashes, find_all(sure_tags, words.hashes)
    describe_strings(words.data, words.offsets, word_knowledge(words), _EMOJI_AND_ADDRESS, rows)
    return rows


def new_sheet(descriptions: Array, words: Array) -> Array:
    rows = taken(descriptions, np.concatenate((words, [0])))
    rows[-1] = 0
    return rows
