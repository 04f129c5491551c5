"""Raw texts whose mentions are given in characters, such as GAP's, as an annotated corpus."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from coref_kernels.base.repeats import number_by_appearance
from coref_kernels.jit import Array
from coref_nb.annotation.annotators import annotate_texts
from coref_nb.base.ragged import owners, pair_keys
from coref_nb.corpus.columns import Corpus, Layer, Mentions
from coref_nb.formats import GapExamples


def corpus_of_texts(
    texts: Sequence[str], names: Sequence[str], mentions: Array, annotator: str | None = None
) -> Corpus:
    """`mentions` has rows of text, start, end and entity within the text. Each is widened to whole tokens."""
    corpus, char_start, char_end = annotate_texts(texts, annotator)
    document, first, stop, entity = mentions.T
    token_document = owners(corpus.document_tokens)
    start = np.searchsorted(pair_keys(token_document, char_end), pair_keys(document, first), side="right")
    end = np.searchsorted(pair_keys(token_document, char_start), pair_keys(document, stop))
    order = np.lexsort((-end, start))
    order = order[(start < end)[order]]
    entities = number_by_appearance(pair_keys(document, entity)[order])
    labelled = Mentions.plain(document[order], start[order], end[order], entities)
    return replace(corpus, names=tuple(names), mentions=labelled, layers=corpus.layers | np.uint8(Layer.COREFERENCE))


def corpus_of_gap(examples: GapExamples, rows: slice = slice(None), annotator: str | None = None) -> Corpus:
    """A document for each example. A name that the pronoun does not refer to is a singleton."""
    count = len(examples.ids[rows])
    spans = np.concatenate((examples.pronoun[rows], examples.a[rows], examples.b[rows]))
    entity = np.concatenate((np.zeros(count, np.int64), ~examples.a_coref[rows], 2 * ~examples.b_coref[rows]))
    mentions = np.column_stack((np.tile(np.arange(count), 3), spans, entity))
    return corpus_of_texts(examples.texts[rows], examples.ids[rows], mentions, annotator)
