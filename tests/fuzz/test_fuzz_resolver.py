"""Random trees of random words go through training and prediction, where bounds checks can watch."""

import dataclasses

import numpy as np
import pytest

from coref_kernels.base.repeats import number_by_appearance
from coref_nb import preset, train
from coref_nb.base.ragged import owners
from coref_nb.corpus.columns import Mentions
from coref_nb.corpus.selection import concatenate
from coref_nb.model.prediction import predict
from random_documents import random_documents


@pytest.mark.parametrize("name", ["default", "sparse-tree", "pair"])
def test_nonsense_gives_well_formed_clusters(name):
    corpus = concatenate(random_documents(7, 40))
    document, start = owners(corpus.document_tokens), np.arange(corpus.token_count)
    entity = number_by_appearance(document * len(corpus.strings) + corpus.tokens.tag)
    corpus = dataclasses.replace(corpus, mentions=Mentions.plain(document, start, start + 1, entity))
    model = train(corpus, preset(name, epochs=3, threshold=0, margin=1), threads=1)
    found = predict(corpus, model, singletons=True).mentions
    linked = np.flatnonzero(found.antecedent >= 0)
    assert len(linked) > 0 and np.all(found.antecedent[linked] < linked)
    assert np.array_equal(found.entity[linked], found.entity[found.antecedent[linked]])
    assert np.array_equal(document[found.start], found.document)
    assert np.array_equal(document[found.end - 1], found.document)
    assert np.all((found.start <= found.head) & (found.head < found.end))
    start, end = found.start[:, None], found.end[:, None]
    assert not np.any((start < start.T) & (start.T < end) & (end < end.T))
