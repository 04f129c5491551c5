"""All that is known of some documents before any mention is: their tokens and trees, their names, and who speaks."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from coref_kernels.features.next_tokens import find_next_tokens
from coref_kernels.grammar import TOKEN
from coref_kernels.jit import Array
from coref_nb.base.frozen import changed
from coref_nb.corpus.columns import COREFERENCE_LAYERS, NO_MENTIONS, Corpus, Spans
from coref_nb.corpus.zeros import node_order, places_of, with_zeros_as_words
from coref_nb.discourse.names import Names, find_names
from coref_nb.discourse.speech import Speech, find_speech, note_quotations
from coref_nb.language.knowledge import KNOWLEDGE, word_knowledge
from coref_nb.language.profiles import ENGLISH
from coref_nb.mentions.tokens import english_tokens, tokens_as_read
from coref_nb.mentions.universal_tokens import read_universally


@dataclass(frozen=True, eq=False)
class Document:
    """One document, or a batch of them side by side. No fact about one depends on another."""

    corpus: Corpus
    tokens: Array  # TOKEN rows
    knowledge: Array  # KNOWLEDGE rows, by string id
    constituents: Spans  # labelled with Phrase codes; none for a document that has dependencies
    names: Names
    speech: Speech
    grammar: Array | None = None  # GRAMMAR rows, under the universal profile
    nodes: Array | None = None  # where `corpus` is a copy with empty nodes as words: each token's node in the original
    _columns: dict[str, Array] = field(default_factory=dict, init=False)

    @property
    def is_universal(self) -> bool:
        return self.grammar is not None

    def spans_of(self, start: Array, end: Array) -> tuple[Array, Array]:
        """Where spans of the original corpus's tokens lie among these."""
        if self.nodes is None:
            return start, end
        places = places_of(self.nodes)
        return places[start], places[end - 1] + 1

    @cached_property
    def vectors(self) -> Array:
        return np.ascontiguousarray(self.knowledge["vector"])

    @cached_property
    def next_tokens(self) -> Array:
        return find_next_tokens(self.tokens)

    def column(self, name: str) -> Array:
        """A field of the tokens, contiguous, with a 0 after the last token so that the index -1 means "no token"."""
        if name not in self._columns:
            source = self.tokens if self.grammar is None or name in (TOKEN.names or ()) else self.grammar
            self._columns[name] = np.zeros(len(source) + 1, source.dtype[name])
            self._columns[name][:-1] = source[name]
        return self._columns[name]


def analyse(corpus: Corpus, language: str = ENGLISH) -> Document:
    """Features see a corpus only through this, so its coreference, and the file's text that holds it, stay outside."""
    corpus = changed(corpus, mentions=NO_MENTIONS, sources=None, layers=corpus.layers & ~COREFERENCE_LAYERS)
    grammar = nodes = None
    if language == ENGLISH:
        knowledge = word_knowledge(corpus.strings)
        tokens, constituents = english_tokens(corpus, knowledge)
    else:
        order = node_order(corpus)
        nodes = order if len(order) > corpus.token_count else None
        corpus = with_zeros_as_words(changed(corpus, hearers=None), order)
        knowledge, tokens, constituents = np.zeros(len(corpus.strings), KNOWLEDGE), tokens_as_read(corpus), Spans()
        grammar = read_universally(tokens, corpus, is_zero=order < 0)
    names = find_names(corpus, tokens, knowledge)
    speech = find_speech(corpus, tokens, knowledge, names)
    note_quotations(speech, tokens)
    return Document(corpus, tokens, knowledge, constituents, names, speech, grammar, nodes)
