"""A corpus as the resolver's kernels see it: one kind of tree, whatever the source had, and codes for labels."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from coref_kernels.grammar import TOKEN, WORD
from coref_kernels.jit import Array
from coref_kernels.mentions.head_rules import derive_dependencies
from coref_kernels.mentions.repairs import join_split_subjects
from coref_kernels.mentions.tokens import copy_word_facts, link_trees, mark_speech, place_tokens, read_columns
from coref_kernels.mentions.words import describe_words
from coref_nb.corpus.columns import COREFERENCE_LAYERS, NO_MENTIONS, Corpus, Layer, Spans
from coref_nb.corpus.strings import Strings
from coref_nb.corpus.zeros import node_order, places_of, with_zeros_as_words
from coref_nb.language import english
from coref_nb.language.knowledge import KNOWLEDGE, word_knowledge
from coref_nb.language.profiles import ENGLISH
from coref_nb.mentions.universal_tokens import read_universally


@dataclass(frozen=True, eq=False)
class Text:
    corpus: Corpus
    tokens: Array  # TOKEN rows
    knowledge: Array  # KNOWLEDGE rows, by string id
    constituents: Spans  # labelled with Phrase codes; none for a document that has dependencies
    grammar: Array | None = None  # GRAMMAR rows, under the universal profile
    nodes: Array | None = None  # where `corpus` is a copy with empty nodes as words: each token's node in the original

    @property
    def is_universal(self) -> bool:
        return self.grammar is not None

    def spans_of(self, start: Array, end: Array) -> tuple[Array, Array]:
        """Where spans of the original corpus's tokens lie among this text's."""
        if self.nodes is None:
            return start, end
        places = places_of(self.nodes)
        return places[start], places[end - 1] + 1

    @cached_property
    def vectors(self) -> Array:
        return np.ascontiguousarray(self.knowledge["vector"])

    def column(self, name: str) -> Array:
        """A field of the tokens, contiguous, with a 0 after the last token so that the index -1 means "no token"."""
        if name not in self._columns:
            source = self.tokens if self.grammar is None or name in (TOKEN.names or ()) else self.grammar
            self._columns[name] = np.zeros(len(source) + 1, source.dtype[name])
            self._columns[name][:-1] = source[name]
        return self._columns[name]

    def once(self, function: Callable[["Text"], Any]) -> Any:
        """`function(self)`, computed the first time that it is asked for."""
        if function not in self._remembered:
            self._remembered[function] = function(self)
        return self._remembered[function]

    def forget(self, function: Callable[["Text"], Any]) -> None:
        self._remembered.pop(function, None)

    @cached_property
    def _columns(self) -> dict[str, Array]:
        return {}

    @cached_property
    def _remembered(self) -> dict[Any, Any]:
        return {}


def prepare_text(corpus: Corpus, language: str = ENGLISH) -> Text:
    """Features see a corpus only through this, so its coreference, and the file's text that holds it, stay outside."""
    layers = corpus.layers & ~COREFERENCE_LAYERS
    corpus = replace(corpus, mentions=NO_MENTIONS, sources=None, layers=layers)
    if language != ENGLISH:
        return _universal_text(replace(corpus, hearers=None))
    knowledge = word_knowledge(corpus.strings)
    tokens = _tokens_as_read(corpus)
    copy_word_facts(tokens, word_facts(corpus.strings, knowledge))
    constituents = _constituents_in_use(corpus, tokens["document"])
    if len(constituents.start):
        derive_dependencies(tokens, constituents.start, constituents.end, constituents.label)
    join_split_subjects(tokens, corpus.sentence_tokens)
    link_trees(tokens)
    mark_speech(tokens)
    if corpus.hearers is not None:  # The features take whoever speaks before and after for the hearer.
        told = np.flatnonzero(corpus.hearers)
        tokens["previous_speaker"][told] = tokens["next_speaker"][told] = corpus.strings.hashes[corpus.hearers[told]]
    return Text(corpus, tokens, knowledge, constituents)


def _universal_text(corpus: Corpus) -> Text:
    order = node_order(corpus)
    working = with_zeros_as_words(corpus, order)
    tokens, knowledge = _tokens_as_read(working), np.zeros(len(working.strings), KNOWLEDGE)
    grammar = read_universally(tokens, working, is_zero=order < 0)
    return Text(working, tokens, knowledge, Spans(), grammar, None if working is corpus else order)


def _tokens_as_read(corpus: Corpus) -> Array:
    strings, source, tokens = corpus.strings, corpus.tokens, np.zeros(corpus.token_count, TOKEN)
    place_tokens(corpus.document_sentences, corpus.sentence_tokens, corpus.starts_paragraph, tokens)
    columns = source.word, source.tag, source.universal_tag, source.head, source.relation, source.speaker
    codes = english.TAGS.of(strings), english.RELATIONS.of(strings), english.NAMED_ENTITIES.of(strings)
    entities = corpus.named_entities
    read_columns(columns, (entities.start, entities.end, entities.label), codes, strings.hashes, tokens)
    return tokens


def word_facts(strings: Strings, knowledge: Array) -> Array:
    """A WORD row per string."""
    words = np.zeros(len(strings), WORD)
    codes = english.WORD_CLASSES.of(strings), english.REFLEXIVES.of(strings), english.ESCAPES.of(strings)
    describe_words(strings.data, strings.offsets, strings.folded_hashes, knowledge, codes, _plain_hashes(), words)
    return words


@functools.cache
def _plain_hashes() -> Array:
    return Strings.of(english.PLAIN_SPELLINGS).folded_hashes


def _constituents_in_use(corpus: Corpus, document_of_token: Array) -> Spans:
    phrases = corpus.constituents
    if len(phrases.start) == 0:
        return phrases
    used = ~corpus.has(Layer.DEPENDENCIES)[document_of_token[phrases.start]]
    return Spans(phrases.start[used], phrases.end[used], english.PHRASES.of(corpus.strings)[phrases.label[used]])
