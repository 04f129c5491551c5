"""The names of each document, parsed and clustered before any mention is."""

from typing import NamedTuple

import numpy as np

from coref_kernels.discourse.name_clustering import (
    KEYS_PER_FORM,
    Bearers,
    Uses,
    assign_entities,
    join_forms,
    order_forms,
)
from coref_kernels.discourse.name_finding import find_names, mark_name_words
from coref_kernels.discourse.name_matching import Forms
from coref_kernels.discourse.name_parsing import COLUMNS, gather_votes, parse_names, settle_forms
from coref_kernels.discourse.name_records import NAME, open_table
from coref_kernels.discourse.name_rows import chain_forms, find_likely_words, settle_rows
from coref_kernels.jit import Array
from coref_nb.discourse.name_words import name_words
from coref_nb.mentions.token_facts import Text


class Names(NamedTuple):
    """A row's place is its own; all its other fields are those of its whole cluster."""

    name_at: Array  # per token, the row of the innermost name that holds it, or -1
    rows: Array  # NAME rows in text order


def names_of(text: Text) -> Names:
    names: Names = text.once(_names)
    return names


def _names(text: Text) -> Names:
    words = name_words(text.corpus.strings, text.knowledge)
    rows = _occurrences(text, words)
    parse_names(text.tokens, words, rows)
    entity, name_at = _entities(text.tokens, words, rows), np.full(len(text.tokens), -1, np.int32)
    settled = rows.take(entity)
    settle_rows(rows, entity, np.zeros(len(rows), np.int32), settled, name_at)
    return Names(name_at, settled)


def _occurrences(text: Text, words: Array) -> Array:
    tokens, corpus = text.tokens, text.corpus
    likely = np.empty(len(tokens), np.int64)
    likely = likely[: find_likely_words(tokens, words, likely)]
    seen, marks = open_table(min(len(likely), 2 * len(corpus) * len(words))), np.zeros(len(tokens), np.bool_)
    mark_name_words(tokens, words, corpus.sentence_tokens, likely, seen, marks)
    marked = marks.nonzero()[0]
    rows = np.zeros(len(marked), NAME)
    rows["apart_from"] = -1
    return rows[
        : find_names(tokens, words, marks, corpus.tokens.space_after, corpus.sentence_tokens, marked, seen, rows)
    ]


def _entities(tokens: Array, words: Array, rows: Array) -> Array:
    """For each row, the row that holds the facts of its entity."""
    form, votes, keys = np.empty(len(rows), np.int64), np.zeros((len(rows), COLUMNS), np.int32), open_table(len(rows))
    gather_votes(tokens, words, rows, keys, np.zeros(len(keys), np.int32), form, votes)
    distinct = (form == np.arange(len(rows))).nonzero()[0]
    settle_forms(rows, distinct, votes)
    keys, turns = open_table(2 * len(distinct)), np.zeros(len(distinct), np.int64)
    uses = Uses(keys, np.zeros(len(keys), np.uint8), np.zeros(len(keys), np.int32))
    order_forms(rows, distinct, votes, uses, turns)

    blank = np.full((7, len(rows)), -1)
    chain_forms(form, blank[0])
    forms = Forms(form, blank[0], votes, blank[1], blank[2:4].reshape(-1, 2))
    keys = open_table(KEYS_PER_FORM * len(distinct))
    bearers = Bearers(keys, np.zeros(len(keys), np.int32), np.zeros((KEYS_PER_FORM * len(distinct) + 1, 2), np.int64))
    join_forms(tokens, rows, distinct[np.lexsort((rows["rank"][distinct] == 0, turns))], forms, uses, bearers, blank[4])
    entity = np.empty(len(rows), np.int64)
    assign_entities(tokens, words, rows, forms, blank[5:], entity)
    return entity
