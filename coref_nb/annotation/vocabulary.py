"""From a corpus's strings to rows of the annotator's sheet."""

from collections.abc import Sequence

import numpy as np

from coref_kernels.annotation.sheet import FIELDS, ROW, Sheet, spell
from coref_kernels.jit import Array
from coref_kernels.key_table import KeyTable, find_all
from coref_nb.knowledge import word_knowledge
from coref_nb.strings import Strings

# How treebanks write some punctuation, and what it is in text.
ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
ESCAPES |= {"``": '"', "''": '"', "`": "'", "/.": ".", "/?": "?", "/-": "--"}
_KNOWN = {
    "fine": "fine_cluster",
    "coarse": "coarse_cluster",
    "usual": "usual_tag",
    "classes": "word_classes",
    "casing": "capitalisation",
    "name": "name_kind",
    "animacy": "animacy",
    "sense": "supersense",
}


def label_numbers(strings: Strings, labels: Sequence[str]) -> Array:
    """For each string, its place among `labels` counted from 1, or 0."""
    hashes = Strings.of(labels).hashes
    order = np.argsort(hashes)
    nearest = order.take(np.searchsorted(hashes, strings.hashes, sorter=order), mode="clip")
    return np.where(hashes[nearest] == strings.hashes, nearest, 0).astype(np.int32)


def describe_words(strings: Strings, sure_tags: KeyTable) -> Array:
    """For each string, the cells of a sheet's row that do not depend on context."""
    escape = label_numbers(strings, list(ESCAPES))
    escaped = np.flatnonzero(escape)
    words = strings.extended(Strings.of(ESCAPES.values())) if len(escaped) else strings
    rows, cells = sheet_of(np.zeros((len(words), len(FIELDS)), np.uint32))
    spell(words.data, words.offsets, rows)
    known = word_knowledge(words)
    for field, source in _KNOWN.items():
        rows[field] = known[source]
    rows["tags"] = rows["usual"] << 8 | known["second_tag"]
    rows["word"] = words.folded_hashes
    rows["tag"] = find_all(sure_tags, words.hashes)
    cells[escaped] = cells[len(strings) + escape[escaped]]
    return cells


def sheet_of(cells: Array) -> Sheet:
    return Sheet(cells.view(ROW).reshape(-1), cells)


def new_sheet(descriptions: Array, words: Array) -> Sheet:
    cells = descriptions.take(np.append(words, 0), axis=0)
    cells[-1] = 0
    return sheet_of(cells)
