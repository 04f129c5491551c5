"""From a corpus's strings to rows of the annotator's sheet."""

import numpy as np

from coref_kernels.annotation.sheet import ROW, spell
from coref_kernels.base.key_table import KeyTable, find_all
from coref_kernels.jit import Array
from coref_nb.annotation.tagset import TAGS
from coref_nb.corpus.strings import Strings
from coref_nb.language.knowledge import word_knowledge
from coref_nb.language.word_lists import label_numbers

# How treebanks write some punctuation, and what it is in text.
ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
ESCAPES |= {"``": '"', "''": '"', "`": "'", "/.": ".", "/?": "?", "/-": "--"}
_UNESCAPED, _ADDRESS_PREFIXES = Strings.of(ESCAPES.values()), Strings.of(("htt", "www"))
_KNOWN = {"fine": "fine_cluster", "coarse": "coarse_cluster", "usual": "usual_tag", "classes": "word_classes"}
_KNOWN |= {"casing": "capitalisation", "name": "name_kind", "animacy": "animacy", "sense": "supersense"}
_EMOJI_TAG, _ADDRESS_TAG = 1 + TAGS.index("NFP"), 1 + TAGS.index("ADD")


def describe_words(strings: Strings, sure_tags: KeyTable) -> Array:
    """For each string, a row of the sheet with the fields that do not depend on context."""
    rows, escape = _described(strings, sure_tags), label_numbers(strings, tuple(ESCAPES))
    if len(escaped := escape.nonzero()[0]):
        rows[escaped] = _described(_UNESCAPED, sure_tags)[escape[escaped]]
    return rows


def _described(words: Strings, sure_tags: KeyTable) -> Array:
    rows = np.zeros(len(words), ROW)
    spell(words.data, words.offsets, rows)
    known = word_knowledge(words)
    for field, name in _KNOWN.items():
        rows[field] = known[name]
    rows["word"], rows["tags"] = words.folded_hashes, rows["usual"] << 8 | known["second_tag"]
    rows["tag"] = find_all(sure_tags, words.hashes)
    # Treebanks have too few emoji and addresses to teach their tags.
    sizes, (http, www) = words.offsets[1:] - words.offsets[:-1], _ADDRESS_PREFIXES.hashes[1:].astype(np.uint32)
    rows["tag"][(sizes > len("https://")) & ((rows["prefix"] == http) | (rows["prefix"] == www))] = _ADDRESS_TAG
    long = (sizes > 1).nonzero()[0]
    opening = words.data[words.offsets[long]].astype(np.int32) << 8 | words.data[words.offsets[long] + 1]
    rows["tag"][long[(opening == 0xF09F) | ((opening >= 0xE298) & (opening <= 0xE29E))]] = _EMOJI_TAG
    return rows


def new_sheet(descriptions: Array, words: Array) -> Array:
    rows = descriptions.take(np.concatenate((words, [0])))
    rows[-1] = 0
    return rows
