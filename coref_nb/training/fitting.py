"""Learn one stage's weights.

With several folds, one learner per fold goes through the examples in step, each leaving its own documents out. The
stage is their mean. The training documents are scored by the learner that never saw them, so the next stage learns
from mistakes like those that it will meet.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from coref_kernels.base.key_table import build_table
from coref_kernels.jit import Array
from coref_kernels.learning.blocks import Block
from coref_kernels.linking.decoding import Label, softmax
from coref_nb.base.parallel import ordered_map
from coref_nb.base.ragged import any_in_group
from coref_nb.config import Config
from coref_nb.features.graph import Graph
from coref_nb.features.templates import Templates
from coref_nb.model.linear import LinearStage
from coref_nb.training.dictionary import collect_features
from coref_nb.training.examples import Examples
from coref_nb.training.learners import Learner, costs_of, make_learner

_SHARES = np.linspace(0, 1, 11, dtype=np.float32)
_EXCLUDED = -1e4


class Fitted(NamedTuple):
    stage: LinearStage
    training_scores: Array
    candidate_features: int


@dataclass(frozen=True)
class Fitter:
    """What the stages of one training have in common."""

    fold_of_document: Array
    memory: int  # bytes of instantiated features to keep between epochs
    threads: int | None

    def fit(
        self,
        graph: Graph,
        labels: Array,
        templates: Templates,
        config: Config,
        base: LinearStage | None = None,
        watched: Graph | None = None,
        on_epoch: Callable[[int, Array | None], None] = lambda epoch, scores: None,
    ) -> Fitted:
        """After each epoch, `on_epoch` gets its number and the scores of the `watched` graph's arcs."""
        basic = templates.basic_features(graph)
        graph.mentions.forget()
        dictionary = collect_features(basic, labels, templates, config, base, self.threads)
        ids = build_table(dictionary.keys, np.arange(1, len(dictionary.keys) + 1, dtype=np.uint32))
        examples = Examples(graph, templates, basic, ids, self.memory, self.threads)
        if watched is not None:
            of_watched = templates.basic_features(watched)
            shown = Examples(watched, templates, of_watched, ids, self.memory // 4, self.threads)
        folds = config.folds if np.ptp(self.fold_of_document) else 1  # A lone document cannot be held out.
        learners = [make_learner(config, dictionary.initial_weights) for _ in range(folds)]
        random, initial = np.random.default_rng(config.seed), dictionary.initial_weights
        for epoch in range(1, config.epochs + 1):
            self._run_epoch(learners, examples, labels, random.permutation(len(examples)))
            if watched is not None or epoch == config.epochs:
                fold_weights = [learner.weights() for learner in learners]
                if base is not None and folds > 1 and config.update == "softmax":
                    before, after = examples.scores([initial]), examples.scores(fold_weights, self.fold_of_document)
                    share = best_share(graph.arcs.offsets, labels, before + costs_of(config)[labels], after - before)
                    fold_weights = [initial + share * (weights - initial) for weights in fold_weights]
            on_epoch(epoch, None if watched is None else shown.scores([np.mean(fold_weights, axis=0)]))
        weights = np.mean(fold_weights, axis=0)[1:]
        kept = np.flatnonzero(np.abs(weights) > config.least_weight)
        stage = LinearStage.of(templates, dictionary.keys[kept], weights[kept], dictionary.template_of_key[kept])
        return Fitted(stage, examples.scores(fold_weights, self.fold_of_document), len(dictionary.keys))

    def _run_epoch(self, learners: Sequence[Learner], examples: Examples, labels: Array, order: Array) -> None:
        def teach(step: list[Block], fold: int) -> None:
            for block in step:
                is_seen = (self.fold_of_document[block.examples["document"]] != fold) | (len(learners) == 1)
                learners[fold].learn(block._replace(examples=block.examples[is_seen]), labels)

        for step in examples.steps(order):
            list(ordered_map(partial(teach, step), range(len(learners)), self.threads if len(learners) > 1 else 1))
        for learner in learners:
            learner.end_epoch()


def best_share(offsets: Array, labels: Array, scores: Array, change: Array) -> np.float32:
    """How far to move a trained model: the share of a held-out `change` that makes the correct arcs likeliest.

    A new scheme needs all of the change. A few documents like those that the model knows would only add noise.
    """
    if len(labels) == 0:
        return _SHARES[0]
    is_correct = labels == Label.CORRECT
    is_taught = any_in_group(is_correct, offsets)

    def likelihood(share: np.float32) -> float:
        probabilities = softmax(offsets, np.where(labels == Label.IGNORED, _EXCLUDED, scores + share * change))
        return float(np.log(np.add.reduceat(probabilities * is_correct, offsets[:-1])[is_taught] + 1e-9).sum())

    best: np.float32 = max(_SHARES, key=likelihood)
    return best
