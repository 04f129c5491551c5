"""Sentences for the documents of a corpus that has none."""

from dataclasses import replace

import numpy as np

from coref_nb.annotation.layers import missing_layers
from coref_nb.base.ragged import ranges
from coref_nb.corpus.columns import Corpus
from coref_nb.language.tokenising import in_sentences


def with_sentences(corpus: Corpus) -> Corpus:
    """The corpus with sentences for the unparsed documents in which a file marked none."""
    if corpus.sources is None:
        return corpus
    bounds, entities = corpus.document_tokens, corpus.named_entities
    unsplit = (np.diff(corpus.document_sentences) == 1) & missing_layers(corpus).syntax
    # Empty nodes and semantic roles belong to the sentence that the file gave them.
    unsplit &= np.diff(corpus.empty_nodes.sentence.searchsorted(corpus.document_sentences)) == 0
    unsplit &= np.diff(corpus.roles.predicate.searchsorted(bounds)) == 0
    unsplit &= np.diff(np.flatnonzero(corpus.tokens.head >= 0).searchsorted(bounds)) == 0
    if not (unsplit := unsplit & np.array([source is not None for source in corpus.sources], np.bool_)).any():
        return corpus
    ends = []
    for document in np.flatnonzero(unsplit).tolist():
        words = [corpus.strings[word] for word in corpus.tokens.word[bounds[document] : bounds[document + 1]]]
        ends.append(bounds[document] + np.cumsum(list(map(len, in_sentences(words)))))
    cuts = np.setdiff1d(np.concatenate(ends), ranges(entities.start + 1, entities.end))
    sentence_tokens = np.union1d(corpus.sentence_tokens, cuts).astype(np.int32)
    return replace(
        corpus,
        sentence_tokens=sentence_tokens,
        document_sentences=sentence_tokens.searchsorted(bounds).astype(np.int32),
        starts_paragraph=np.isin(sentence_tokens[:-1], corpus.sentence_tokens[:-1][corpus.starts_paragraph]),
        empty_nodes=replace(
            corpus.empty_nodes,
            sentence=sentence_tokens.searchsorted(corpus.sentence_tokens[corpus.empty_nodes.sentence]).astype(np.int32),
        ),
    )
