"""The names of each document, parsed and clustered before any mention is."""

from typing import NamedTuple

import numpy as np

from coref_kernels.base.records import copied
from coref_kernels.discourse import name_clustering as clustering
from coref_kernels.discourse.name_finding import delimit_names, mark_name_words
from coref_kernels.discourse.name_matching import Forms
from coref_kernels.discourse.name_parsing import COLUMNS, gather_votes, parse_names, settle_forms
from coref_kernels.discourse.name_records import COURTESIES, NAME, NAME_WORD, EntityType, NameRole, Shape, open_table
from coref_kernels.discourse.name_spelling import classify_name_words, spell_name_words
from coref_kernels.grammar import PROPER_NOUNS, Gender
from coref_kernels.jit import Array
from coref_nb.base.ragged import nowhere
from coref_nb.corpus.columns import Corpus
from coref_nb.corpus.strings import Strings
from coref_nb.language import english_names, given_names
from coref_nb.language.knowledge import word_knowledge
from coref_nb.language.placeholders import joined_words

_IS_COURTESY, _IS_PROPER = (mask >> np.arange(64) & 1 != 0 for mask in (COURTESIES, PROPER_NOUNS))


class Names(NamedTuple):
    """A row's place is its own; all its other fields are those of its whole cluster."""

    name_at: Array  # per token, the row of the innermost name that holds it, or -1
    rows: Array  # NAME rows in text order


def find_names(corpus: Corpus, tokens: Array, knowledge: Array) -> Names:
    words = name_words(corpus.strings, knowledge)
    rows = _occurrences(corpus, tokens, words)
    parse_names(tokens, words, rows)
    names = Names(nowhere(len(tokens), np.int32), copied(rows))
    clustering.spread_entities(rows, _entities(tokens, words, rows), np.zeros(len(rows), np.int32), *names)
    return names


def _occurrences(corpus: Corpus, tokens: Array, words: Array) -> Array:
    may_be_name = (words["shape"] >= Shape.CAPITALISED.value) | _IS_COURTESY.take(words["role"])
    likely = (may_be_name.take(corpus.tokens.word) | _IS_PROPER.take(tokens["tag"])).nonzero()[0]
    seen, marks = open_table(min(len(likely), 2 * len(corpus) * len(words))), np.zeros(len(tokens), np.bool_)
    mark_name_words(tokens, words, corpus.sentence_tokens, likely, seen, marks)
    marked = marks.nonzero()[0]
    rows, spaces = np.zeros(len(marked), NAME), corpus.tokens.space_after
    return rows[: delimit_names(tokens, words, marks, spaces, corpus.sentence_tokens, marked, seen, rows)]


def _entities(tokens: Array, words: Array, rows: Array) -> Array:
    """For each row, the row that holds the facts of its entity."""
    form, votes, keys = np.empty(len(rows), np.int64), np.zeros((len(rows), COLUMNS), np.int32), open_table(len(rows))
    gather_votes(tokens, words, rows, keys, np.zeros(len(keys), np.int32), form, votes)
    distinct = (form == np.arange(len(rows))).nonzero()[0]
    settle_forms(rows, distinct, votes)
    keys, priorities = open_table(2 * len(distinct)), np.zeros(len(distinct), np.int64)
    uses = clustering.Uses(keys, np.zeros(len(keys), np.uint8), np.zeros(len(keys), np.int32))
    clustering.order_forms(rows, distinct, votes, uses, priorities)
    if len(distinct) < 2:
        return form

    blank = nowhere((7, len(rows)))
    by_form = np.argsort(form, kind="stable")
    blank[0, by_form[:-1]] = np.where(form[by_form[1:]] == form[by_form[:-1]], by_form[1:], -1)
    forms = Forms(form, blank[0], votes, blank[1], blank[2:4].reshape(-1, 2))
    keys = open_table(entries := clustering.KEYS_PER_FORM * len(distinct))
    bearers = clustering.Bearers(keys, np.zeros(len(keys), np.int32), np.zeros((entries + 1, 2), np.int64))
    ordered = distinct[np.lexsort((rows["rank"][distinct] == 0, priorities))]
    clustering.join_forms(tokens, rows, ordered, forms, uses, bearers, blank[4])
    entity = np.empty(len(rows), np.int64)
    clustering.assign_entities(tokens, words, rows, forms, blank[5:], entity)
    return entity


def name_words(strings: Strings, knowledge: Array) -> Array:
    """A NAME_WORD row per string."""
    words, joined = _plain_words(strings, knowledge), joined_words(strings)
    if joined is None:
        return words
    if joined.first_words:
        first_words = Strings.of(joined.first_words)
        facts = _plain_words(first_words, word_knowledge(first_words))[1:]
        for field in ("groups", "kind", "gender", "gender_is_clear"):
            words[field][joined.names] = facts[field]
    at = joined.placeholders
    words["shape"][at] = np.where(joined.numbered, Shape.NUMBERED, Shape.PLACEHOLDER)
    words["entity_type"][at] = joined.entity_types
    words["role"][at[joined.entity_types == EntityType.UNKNOWN]] = NameRole.NEVER
    words["front"][at], words["gender"][at] = words["key"][at], Gender.UNKNOWN
    return words


def _plain_words(strings: Strings, knowledge: Array) -> Array:
    words = np.zeros(len(strings), NAME_WORD)
    spell_name_words(strings.data, strings.offsets, words)
    roles, title_genders = english_names.ROLES.of(strings), english_names.TITLE_GENDERS.of(strings)
    groups, genders = given_names.NAME_GROUPS.of(strings), given_names.NAME_GENDERS.of(strings)
    classify_name_words(knowledge, roles, title_genders, groups, genders, words)
    return words
