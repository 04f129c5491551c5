"""Train a model: each stage in turn, on what the stage before it made of the training corpus."""

from collections import deque
from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from coref_kernels.jit import Array
from coref_kernels.linking.sieves import ROOT
from coref_nb.config import Config
from coref_nb.corpus.columns import Corpus
from coref_nb.corpus.selection import concatenate
from coref_nb.features.catalogue import Catalogue, OwnFeatures
from coref_nb.features.graph import Graph
from coref_nb.features.templates import Templates
from coref_nb.language.profiles import ENGLISH
from coref_nb.mentions.lexicon import Lexicon, note_lexicon_classes
from coref_nb.mentions.mention_set import MentionSet
from coref_nb.mentions.token_facts import prepare_text
from coref_nb.model.clustering import LIKELY_SINGLETON, Calibration, cluster
from coref_nb.model.detection import propose
from coref_nb.model.file import Model, linear_stages
from coref_nb.model.linking import joined
from coref_nb.model.pipeline import NETWORK, SPANS, Progress, Step, steps_of
from coref_nb.model.prediction import starting_point, with_predictions
from coref_nb.model.stage import Stage
from coref_nb.scoring import score
from coref_nb.scoring.rules import Match, Singletons
from coref_nb.training.calibration import calibrate
from coref_nb.training.fitting import Fitter
from coref_nb.training.gold import Gold
from coref_nb.training.head_matching import learnable
from coref_nb.training.induction import induce_templates
from coref_nb.training.lexicon_counts import ChainCounts
from coref_nb.training.stage_plans import stage_config, starting_templates
from coref_nb.training.usage_counts import UsageCounts

DEFAULT_MEMORY_MB = 1024


class Epoch(NamedTuple):
    """What training reports as it goes."""

    stage: str  # spans, links or entities
    number: int
    total: int
    dev_conll: float | None  # CoNLL F1, if there is a dev corpus and the stage makes links


class Lesson(NamedTuple):
    """One trained stage's view of the training corpus. With folds, each document's scores are held-out ones."""

    stage: str
    graph: Graph
    labels: Array
    scores: Array
    config: Config  # the settings that the stage learned with
    outcome: Progress  # what follows from those scores


class Cascade:
    """One training. All corpora must have syntax, and `corpus` must have clusters."""

    def __init__(
        self,
        corpus: Corpus,
        config: Config,
        *,
        dev: Corpus | None = None,
        partial: Corpus | None = None,
        base: Model | None = None,
        features: OwnFeatures = None,
        lexicon: Lexicon | None = None,
        memory_mb: int = DEFAULT_MEMORY_MB,
        threads: int | None = None,
        on_epoch: Callable[[Epoch], None] = lambda epoch: None,
        language: str = ENGLISH,
        dev_match: Match | None = None,
        dev_singletons: Singletons | None = None,
    ) -> None:
        self._language, self._dev_options = language, (dev_match, dev_singletons)
        self.config, self._base, self._on_epoch = config, base, on_epoch
        self._catalogue = base.catalogue if base is not None and features is None else Catalogue(features)
        self.templates = starting_templates(config, base, self._catalogue, language)
        whole = corpus if partial is None else concatenate([corpus, partial])
        text, groups = prepare_text(whole, language), document_groups(whole)
        self.gold = Gold.of(learnable(whole.mentions, text), text, np.arange(len(whole)) >= len(corpus))
        self.fitter = Fitter(groups % config.folds, memory_mb << 20, threads)
        chains = (UsageCounts if text.is_universal else ChainCounts)(self.gold, groups)
        candidates, self._lexicon = _with_lexicon(propose(text, config), chains, lexicon, base)
        self._start = [Progress.of(config, candidates)]  # It is large, so `lessons` takes it away.
        self._dev = dev
        self._singletons = self.gold.has_singletons if config.singletons == "auto" else config.singletons == "keep"
        self._stages: dict[str, Stage] = {}
        self._counts = {"documents": len(whole), "tokens": whole.token_count}

    def train(self) -> Model:
        (outcome,) = deque(map(attrgetter("outcome"), self.lessons()), maxlen=1)  # A stage's graph is soon let go.
        return self.model(outcome)

    def lessons(self) -> Iterator[Lesson]:
        """Train the stages in turn, once."""
        progress = self._start.pop()
        dev = None if self._dev is None else starting_point(self._dev, self._model_so_far(Calibration()))
        for step in steps_of(self.config):
            if step is NETWORK:  # `encoder_fitting` adds that stage afterwards.
                continue
            lesson, dev = self._teach(step, progress, dev)
            progress = lesson.outcome
            yield lesson
            del lesson

    def model(self, outcome: Progress) -> Model:
        return self._model_so_far(self.calibration(outcome, ~self.gold.is_partial))

    def calibration(self, outcome: Progress, is_counted: Array) -> Calibration:
        """From the links of some documents."""
        mentions = outcome.mentions
        links, entities = outcome.links(), self.gold.entities(mentions)
        linked = np.flatnonzero((links.antecedent != ROOT) & is_counted[mentions["document"]])
        is_right = (entities[linked] >= 0) & (entities[linked] == entities[links.antecedent[linked]])
        return calibrate(links.margin[linked], is_right)

    def conll_f1(self, key: Corpus, progress: Progress) -> float:
        mentions, links = progress.mentions, progress.links()
        alone = self._singletons and mentions["mention_probability"] >= LIKELY_SINGLETON
        clusters, _ = cluster(mentions, links, Calibration().confidence(links.margin), may_stand_alone=alone)
        if len(clusters) == 0:  # Usual in early epochs; the scorer would suspect the input.
            return 0.0
        match, singletons = self._dev_options
        return score(key, with_predictions(key, clusters), match=match, singletons=singletons).conll

    def _model_so_far(self, calibration: Calibration) -> Model:
        stages, counts = dict(self._stages), dict(self._counts)
        return Model(
            self.config, stages, self._lexicon, calibration, self._singletons, counts, self._catalogue, self._language
        )

    def _teach(self, step: Step, progress: Progress, dev: Progress | None) -> tuple[Lesson, Progress | None]:
        """Fit one stage, and take the dev corpus through it."""
        name, config = step.name, stage_config(step.name, self.config)
        graph = joined(progress.mentions, step.graphs(progress))
        dev_graph = None if dev is None else joined(dev.mentions, step.graphs(dev))

        def dev_outcome(scores: Array) -> Progress:
            assert dev is not None and dev_graph is not None
            return step.conclude(dev, [(dev_graph, scores)])

        def report(epoch: int, scores: Array | None) -> None:
            conll = None if self._dev is None or scores is None else self.conll_f1(self._dev, dev_outcome(scores))
            self._on_epoch(Epoch(name, epoch, config.epochs, conll))

        if name == "links" and config.induced_templates and self._base is None:
            basic = self.templates[name]
            induced = induce_templates(graph, self.gold, basic, self._catalogue, config, self.fitter.threads)
            self.templates[name] = Templates([*basic.items, *induced], self._catalogue)
        labels = self.gold.span_labels(graph) if step is SPANS else self.gold.link_labels(graph, config)
        base = linear_stages(self._base).get(name)
        watched = None if step is SPANS else dev_graph
        fit = self.fitter.fit(graph, labels, self.templates[name], config, base, watched, report)
        self._stages[name] = fit.stage
        self._counts |= {f"{name}_arcs": len(labels), f"{name}_candidate_features": fit.candidate_features}
        outcome = step.conclude(progress, [(graph, fit.training_scores)])
        lesson = Lesson(name, graph, labels, fit.training_scores, config, outcome)
        return lesson, None if dev_graph is None else dev_outcome(fit.stage.score(dev_graph))


def document_groups(corpus: Corpus) -> Array:
    """A number per document, shared by the parts and copies of one name: they must be held out together."""
    names = [name or f"\0{index}" for index, name in enumerate(corpus.names)]
    return np.unique(np.array(names, object), return_inverse=True)[1]


def _with_lexicon(
    mentions: MentionSet, chains: ChainCounts | UsageCounts, given: Lexicon | None, base: Model | None
) -> tuple[MentionSet, Lexicon]:
    """The lexicon to store, and the training mentions with their classes. A given or inherited entry comes first."""
    classes, lexicon = chains.classes_without_own_document(mentions), chains.lexicon()
    for prior in (base.lexicon if base is not None else None, given):
        if prior is not None:
            known = prior.classify(mentions)
            classes, lexicon = np.where(known != 0, known, classes), prior.over(lexicon)
    return note_lexicon_classes(mentions, classes), lexicon
