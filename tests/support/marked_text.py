"""Results with given clusters, so that what is done with them can be tested apart from the model."""

import re
from dataclasses import replace

import numpy as np

import coref_nb
from coref_kernels.base.repeats import number_by_appearance
from coref_nb.annotation import annotate_texts
from coref_nb.corpus.columns import Mentions
from coref_nb.markup.reading import prose_of
from coref_nb.mentions.document import analyse
from coref_nb.mentions.lexicon import with_attributes
from coref_nb.mentions.mention_set import describe
from coref_nb.resolver.located import LocatedCorpus


def result_of(marked, links=None, **options):
    """In `marked`, `[1 some words]` is a mention of entity 1. `links` has each one's antecedent and confidence."""
    text, opened, spans = "", [], []
    for piece in re.split(r"(\[\d+ |\])", marked):
        if piece.startswith("["):
            opened.append((len(text), int(piece[1:])))
        elif piece == "]":
            start, entity = opened.pop()
            spans.append((start, len(text), entity))
        else:
            text += piece
    spans.sort(key=lambda span: (span[0], -span[1]))
    located = LocatedCorpus([prose_of(text, is_tokenised=True)], *annotate_texts([text]))
    start, end = located.tokens_of([span[:2] for span in spans])
    entity = number_by_appearance(np.array([span[2] for span in spans], int))
    columns = {} if links is None else dict(zip(("antecedent", "confidence"), np.array(links).T, strict=True))
    corpus = replace(located.corpus, mentions=Mentions.plain([0] * len(spans), start, end, entity, **columns))
    found = with_attributes(describe(analyse(corpus), start, end), np.zeros(len(start), np.uint8))
    return coref_nb.load(**options).results(replace(located, corpus=corpus, found=found))[0]
