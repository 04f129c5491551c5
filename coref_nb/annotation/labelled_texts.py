"""GAP's examples as an annotated corpus."""

from dataclasses import replace

import numpy as np

from coref_nb.annotation.annotators import annotate_texts
from coref_nb.corpus.character_spans import with_mentions
from coref_nb.corpus.columns import Corpus
from coref_nb.formats import GapExamples


def corpus_of_gap(examples: GapExamples, rows: slice = slice(None), annotator: str | None = None) -> Corpus:
    """A document for each example. A name that the pronoun does not refer to is a singleton."""
    count = len(examples.ids[rows])
    spans = np.concatenate((examples.pronoun[rows], examples.a[rows], examples.b[rows]))
    entity = np.concatenate((np.zeros(count, np.int64), ~examples.a_coref[rows], 2 * ~examples.b_coref[rows]))
    mentions = np.column_stack((np.tile(np.arange(count), 3), spans, entity))
    corpus = with_mentions(*annotate_texts(examples.texts[rows], annotator), mentions)
    return replace(corpus, names=examples.ids[rows])
