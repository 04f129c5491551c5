"""Short passages of a corpus that can be read alone, as extra training data for the bundled model.

Corpora hold long documents. From those alone a model does not learn how few choices a pronoun has in three sentences.
"""

from dataclasses import replace

import numpy as np

from coref_kernels.base.repeats import number_by_appearance
from coref_kernels.grammar import FineType, Kind, WordClass
from coref_nb.base.ragged import owners, pair_keys
from coref_nb.corpus.columns import Corpus
from coref_nb.corpus.selection import concatenate, select, take_mentions
from coref_nb.language.english import WORD_CLASSES
from coref_nb.mentions.mention_set import span_facts

_SENTENCES, _MOST_TOKENS = (1, 2, 3, 5), 90


def excerpts(corpus: Corpus, dangling: float = 0) -> Corpus:
    """Runs of sentences with third-person pronouns, each pleonastic or with its noun or name in the run by then.

    A share of the others are kept too. Their `dangling` pronouns teach that the only noun in sight may not fit.
    Each keeps its document's name, and so is held out with it.
    """
    passages = [_readable(_cut(corpus, size), dangling) for size in _SENTENCES]
    return concatenate(passages)


def _cut(corpus: Corpus, size: int) -> Corpus:
    """Every `size` sentences as a document, without the entities that it mentions only once."""
    bounds = np.union1d(corpus.document_sentences, np.arange(0, corpus.document_sentences[-1], size)).astype(np.int32)
    source = np.searchsorted(corpus.document_sentences, bounds[:-1], "right") - 1
    mentions = corpus.mentions
    document = np.searchsorted(corpus.sentence_tokens[bounds], mentions.start, "right").astype(np.int32) - 1
    entity = number_by_appearance(pair_keys(document, mentions.entity))
    kept = np.flatnonzero((np.bincount(entity)[entity] > 1) | _is_third_person(corpus))
    return replace(
        corpus,
        names=tuple(corpus.names[index] for index in source),
        parts=corpus.parts[source],
        layers=corpus.layers[source],
        document_sentences=bounds,
        mentions=take_mentions(replace(mentions, document=document, entity=entity), kept),
        sources=None,
    )


def _is_third_person(corpus: Corpus) -> np.ndarray:
    return span_facts(corpus, corpus.mentions.start, corpus.mentions.end)[2] >= FineType.HE


def _readable(passages: Corpus, dangling: float) -> Corpus:
    mentions, is_pronoun = passages.mentions, _is_third_person(passages)
    is_nominal = span_facts(passages, mentions.start, mentions.end)[1] <= Kind.NOUN
    sentence = np.searchsorted(passages.sentence_tokens, mentions.start, "right")
    introduced = np.full(len(mentions), len(passages.sentence_tokens))
    np.minimum.at(introduced, mentions.entity[is_nominal], sentence[is_nominal])
    is_named = introduced[mentions.entity] <= sentence
    is_excused = np.random.default_rng(0).random(len(passages))[mentions.document] < dangling
    wanted = np.setdiff1d(mentions.document[is_pronoun], mentions.document[is_pronoun & ~is_named & ~is_excused])
    is_it = WORD_CLASSES.of(passages.strings)[passages.tokens.word] == WordClass.IT
    pleonastic = owners(passages.document_tokens)[np.setdiff1d(np.flatnonzero(is_it), mentions.start)]
    wanted = np.union1d(wanted, np.setdiff1d(pleonastic, mentions.document[is_pronoun & ~is_named]))
    return select(passages, wanted[np.diff(passages.document_tokens)[wanted] <= _MOST_TOKENS])


def stitched(passages: Corpus) -> Corpus:
    """Unrelated passages in pairs that have the same pronoun. They teach that a new subject takes it over."""
    mentions, pronoun = passages.mentions, np.zeros(len(passages))
    np.maximum.at(pronoun, mentions.document, span_facts(passages, mentions.start, mentions.end)[2])
    order = np.argsort(pronoun + np.random.default_rng(0).random(len(passages)))
    paired = select(passages, order[: len(passages) // 2 * 2])
    return replace(
        paired,
        names=paired.names[::2],
        parts=paired.parts[::2],
        layers=paired.layers[::2],
        document_sentences=paired.document_sentences[::2].copy(),
        mentions=replace(paired.mentions, document=paired.mentions.document // 2),
    )
