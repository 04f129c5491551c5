"""What is known about a word before it is seen in context: a table distilled by `scripts/distil_knowledge.py`."""

import functools
import hashlib

import numpy as np

from coref_kernels.jit import Array
from coref_kernels.mentions.knowledge import VECTOR_SIZE, KnowledgeTable, know_words
from coref_nb.base.archive import read_archive
from coref_nb.base.bundled import DATA_FOLDER
from coref_nb.corpus.strings import Strings

TABLE_PATH = DATA_FOLDER / "knowledge.bin"
TABLE_KIND, TABLE_VERSION = "knowledge table", 1

# In every field 0 means unknown.
KNOWLEDGE = np.dtype(
    [
        ("concept", np.uint32),  # the most frequent noun sense in WordNet; synonyms share it
        ("hypernym", np.uint32),  # that sense's parent, numbered like `concept`
        ("fine_cluster", np.uint16),  # one of 1,000 classes of similar words
        ("coarse_cluster", np.uint8),  # one of 64
        ("gender", np.uint8),  # 1 clearly masculine, 2 leaning so, 3 neutral, 4 leaning feminine, 5 clearly so
        ("animacy", np.uint8),  # from 1, clearly a thing, to 5, clearly a person
        ("name_kind", np.uint8),  # when capitalised: 1 given name, 2 surname, 3 place, 4 organisation, 5 other
        ("supersense", np.uint8),  # WordNet's lexicographer file number for `concept`; 18 is noun.person
        ("capitalisation", np.uint8),  # from 1, hardly ever capitalised, to 5, nearly always
        ("usual_tag", np.uint8),  # the likeliest part of speech, as an opaque number
        ("second_tag", np.uint8),  # the next likeliest, if it is at all likely
        ("word_classes", np.uint8),  # a bit each for noun, verb, adjective and adverb in WordNet
        ("vector", np.int8, VECTOR_SIZE),  # of length 127, or zeros for a rare word
    ],
    align=True,
)


@functools.cache
def knowledge_table() -> KnowledgeTable:
    _, arrays = read_archive(TABLE_PATH, TABLE_KIND, TABLE_VERSION)
    words = np.zeros(len(arrays["name_gender"]) + 1, KNOWLEDGE.descr[: (KNOWLEDGE.names or ()).index("vector")])
    for name in words.dtype.names or ():
        column = arrays.pop(name)  # Words come commonest first, and a column may stop early.
        words[name][: len(column)] = column
    return KnowledgeTable(words=words.view(np.int8).reshape(len(words), -1), **arrays)


@functools.cache
def table_identity() -> str:
    """Features hold the table's codes, so a model is of use only with the table that it was trained with."""
    return hashlib.sha256(TABLE_PATH.read_bytes()).hexdigest()


def word_knowledge(strings: Strings) -> Array:
    """A `KNOWLEDGE` row per string. Only gender and animacy depend on case: `Bill` is a man and `bill` a thing."""
    return np.ndarray(len(strings), KNOWLEDGE, strings.facts(_known))


def _known(strings: Strings) -> Array:
    """As bytes, since NumPy joins records field by field."""
    known = np.empty(len(strings) * KNOWLEDGE.itemsize, np.int8)
    hashes = strings.hashes, strings.folded_hashes
    know_words(
        strings.data, strings.offsets, *hashes, knowledge_table(), np.ndarray(len(strings), KNOWLEDGE, known), known
    )
    return known
