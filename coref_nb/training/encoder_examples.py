"""What an encoder's network is taught, and in what order."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from coref_kernels.jit import Array
from coref_kernels.linking.decoding import Label, softmax
from coref_nb.base.ragged import greatest_per_group
from coref_nb.config import Config
from coref_nb.corpus.columns import Layer
from coref_nb.encoder.inputs import Inputs, Store
from coref_nb.features.graph import Graph
from coref_nb.training.cascade import document_groups
from coref_nb.training.gold import Gold

if TYPE_CHECKING:
    from coref_nb.encoder.learning import TrainingBatch

_HELD_OUT_EVERY = 12  # The network never sees these documents, so that they can calibrate its confidences.
_LEAST_HELD_OUT = 1000  # mentions; with fewer, the linear stages' calibration stays
_RUN, _RUNS_PER_BATCH = 24, 8  # Neighbouring anaphors share their antecedents, and so the work.
_FORGETFUL_SHARE = 0.1  # It must cope with antecedents in windows that were not worth encoding.
_SPARSE_DOCUMENT, _MOST_WEIGHT = 9, 3  # A partial document with fewer anaphors was labelled because they are hard.
_EASY_RISK, _EASY_SHARE = 0.03, 1 / 3  # An epoch samples what the linear stages already have right.


class TrainingSet:
    """What is taught, and in what order."""

    def __init__(self, inputs: Inputs, gold: Gold, config: Config) -> None:
        choices, corpus = inputs.choices, inputs.choices.mentions.corpus
        self._inputs, self._config, self._document = inputs, config, choices.mentions["document"]
        self._links = gold.link_labels(choices, config, choices.spans)
        self._spans = gold.span_labels(choices.spans, choices.mentions)
        risk = _risk(choices, self._links) + _risk(choices.spans, self._spans)
        self._share = np.where(risk < _EASY_RISK, _EASY_SHARE, 1) * (risk > 0)
        taught = np.bincount(self._document[risk > 0], minlength=len(corpus))
        self._weights = np.where(gold.is_partial, np.clip(_SPARSE_DOCUMENT / np.maximum(taught, 1), 1, _MOST_WEIGHT), 1)
        groups = document_groups(corpus)
        self.is_held_out = groups % _HELD_OUT_EVERY == _HELD_OUT_EVERY - 1
        self.is_held_out &= self.is_held_out[self._document].sum() >= _LEAST_HELD_OUT
        texts = np.column_stack((groups, corpus.parts, np.diff(corpus.document_tokens)))
        self._text = np.unique(texts, axis=0, return_inverse=True)[1].ravel()
        self._odds = 1 + corpus.has(Layer.MODEL_SYNTAX)

    def batches(self, epoch: int, seed: int, store: Store) -> Iterator["TrainingBatch"]:
        """Of the copies of a document that differ in syntax an epoch takes one, by preference an annotator's."""
        from coref_nb.encoder.learning import TrainingBatch

        random = np.random.default_rng([seed, epoch])
        draws = random.random(len(self._text)) ** (1 / self._odds)
        is_drawn = (draws == greatest_per_group(self._text, draws, len(draws))[self._text]) & ~self.is_held_out
        anaphors = np.flatnonzero((random.random(len(self._share)) < self._share) & is_drawn[self._document])
        runs = random.permutation(np.arange(0, len(anaphors), _RUN))
        for first in range(0, len(runs), _RUNS_PER_BATCH):
            taken = [anaphors[start : start + _RUN] for start in runs[first : first + _RUNS_PER_BATCH]]
            forgetful = np.repeat(random.random(len(taken)) < _FORGETFUL_SHARE, list(map(len, taken)))
            chosen = np.concatenate(taken)
            batch = self._inputs.batch(chosen, store, forgetful)
            weights = (self._weights[self._document[chosen]] / self._share[chosen]).astype(np.float32)
            done = (epoch + first / len(runs)) / self._config.encoder_epochs
            yield TrainingBatch(batch, self._links[batch.links.arcs], self._spans[batch.spans.arcs], weights, done)


def _risk(graph: Graph, labels: Array) -> Array:
    """Per anaphor: the prior probability of its wrong arcs."""
    wrong = softmax(graph.arcs.offsets, graph.prior_scores()) * ~np.isin(labels, (Label.CORRECT, Label.IGNORED))
    return np.bincount(graph.arcs.anaphor, wrong, len(graph.roots))
