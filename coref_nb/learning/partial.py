"""Partial supervision: documents in which only some pronouns are annotated, such as GAP's."""

import dataclasses
import re

import numpy as np

from coref_nb.annotation import annotate_texts
from coref_nb.corpus import Corpus, Layer, Mentions
from coref_nb.formats import GapExamples
from coref_nb.ragged import number_by_appearance


def corpus_of_gap(examples: GapExamples, annotator: str | None = None) -> Corpus:
    """Each snippet with two entities, one per name, wherever it is repeated. The pronoun joins the right one."""
    corpus, starts, ends = annotate_texts(list(examples.texts), annotator)
    rows = []
    for document, text in enumerate(examples.texts):
        first, stop = corpus.document_tokens[document : document + 2]
        spans = {}
        for entity, (start, end) in enumerate((examples.a[document], examples.b[document])):
            name = text[start:end]
            spans |= {found.span(): entity for found in re.finditer(rf"\b{re.escape(name)}(?!\w)", text)}
        spans |= {tuple(examples.a[document]): 0, tuple(examples.b[document]): 1}
        if examples.a_coref[document] or examples.b_coref[document]:
            spans[tuple(examples.pronoun[document])] = int(examples.b_coref[document])
        for (start, end), entity in sorted(spans.items()):
            low = first + np.searchsorted(ends[first:stop], start, "right")
            high = first + np.searchsorted(starts[first:stop], end)
            if low < high:
                rows.append((document, low, high, 2 * document + entity))
    documents, lows, highs, entities = np.array(rows, np.int64).reshape(-1, 4).T
    return dataclasses.replace(
        corpus,
        names=examples.ids,
        mentions=Mentions.plain(documents, lows, highs, number_by_appearance(entities)),
        layers=corpus.layers | np.uint8(Layer.COREFERENCE),
    )
