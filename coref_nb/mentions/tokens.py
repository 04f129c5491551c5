"""Tokens as the resolver's kernels see them: one kind of tree, whatever the source had, and codes for labels."""

import functools

import numpy as np

from coref_kernels.grammar import TOKEN, WORD
from coref_kernels.jit import Array
from coref_kernels.mentions.head_rules import derive_dependencies
from coref_kernels.mentions.tokens import copy_word_facts, link_trees, read_columns
from coref_kernels.mentions.words import describe_words
from coref_nb.base.ragged import run_starts
from coref_nb.corpus.columns import Corpus, Layer, Spans
from coref_nb.corpus.strings import Strings
from coref_nb.language import english


def english_tokens(corpus: Corpus, knowledge: Array) -> tuple[Array, Spans]:
    """TOKEN rows, and the constituents of the documents that have no dependencies, labelled with Phrase codes."""
    tokens, phrases = tokens_as_read(corpus), corpus.constituents
    copy_word_facts(tokens, word_facts(corpus.strings, knowledge))
    if len(phrases.start):
        used = ~corpus.has(Layer.DEPENDENCIES)[tokens["document"][phrases.start]]
        phrases = Spans(phrases.start[used], phrases.end[used], english.PHRASES.of(corpus.strings)[phrases.label[used]])
        derive_dependencies(tokens, phrases.start, phrases.end, phrases.label)
    link_trees(tokens)
    return tokens, phrases


def tokens_as_read(corpus: Corpus) -> Array:
    strings, source, tokens = corpus.strings, corpus.tokens, np.zeros(corpus.token_count, TOKEN)
    sentences = corpus.document_sentences, corpus.sentence_tokens, corpus.starts_paragraph
    columns = source.word, source.tag, source.universal_tag, source.head, source.relation
    codes = english.TAGS.of(strings), english.RELATIONS.of(strings), english.NAMED_ENTITIES.of(strings)
    entities = corpus.named_entities.start, corpus.named_entities.end, corpus.named_entities.label
    read_columns(columns, sentences, entities, codes, tokens)
    if np.count_nonzero(source.speaker):
        _note_turns(corpus, tokens)
    return tokens


def _note_turns(corpus: Corpus, tokens: Array) -> None:
    """Each token's given speaker, and those of the turns around it. Features take these for the hearer."""
    speaker = corpus.strings.hashes.astype(np.uint32)[corpus.tokens.speaker] * (corpus.tokens.speaker != 0)
    starts_turn = run_starts(speaker) | run_starts(tokens["document"])
    tokens["speaker"], tokens["turn"] = speaker, (turn := np.cumsum(starts_turn) - 1)
    of_turns, follows = speaker[starts_turn], ~run_starts(tokens["document"][starts_turn])
    tokens["previous_speaker"] = (np.roll(of_turns, 1) * follows)[turn]
    tokens["next_speaker"] = np.roll(of_turns * follows, -1)[turn]
    if corpus.hearers is not None:
        told = np.flatnonzero(corpus.hearers)
        tokens["previous_speaker"][told] = tokens["next_speaker"][told] = corpus.strings.hashes[corpus.hearers[told]]


def word_facts(strings: Strings, knowledge: Array) -> Array:
    """A WORD row per string."""
    words = np.zeros(len(strings), WORD)
    codes = english.WORD_CLASSES.of(strings), english.REFLEXIVES.of(strings), english.ESCAPES.of(strings)
    describe_words(strings.data, strings.offsets, strings.folded_hashes, knowledge, codes, _plain_hashes(), words)
    return words


@functools.cache
def _plain_hashes() -> Array:
    return Strings.of(english.PLAIN_SPELLINGS).folded_hashes
