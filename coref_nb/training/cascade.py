"""Train a model: each stage in turn, on what the stage before it made of the training corpus."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from coref_kernels.grammar import Kind
from coref_kernels.jit import Array
from coref_kernels.linking.arcs import ROOT
from coref_nb.config import Config, decodes_entities
from coref_nb.corpus.columns import Corpus
from coref_nb.corpus.selection import concatenate
from coref_nb.features.catalogue import Catalogue, OwnFeatures
from coref_nb.features.graph import Graph, Scored
from coref_nb.features.templates import Templates
from coref_nb.language.profiles import ENGLISH
from coref_nb.mentions.document import analyse
from coref_nb.mentions.lexicon import Lexicon, with_attributes
from coref_nb.mentions.mention_set import MentionSet
from coref_nb.model.confidence import Calibration, link_facts
from coref_nb.model.decoding import decode_links
from coref_nb.model.detection import likely_spans, propose, span_graph
from coref_nb.model.file import Model, linear_stages
from coref_nb.model.graphs import link_graph
from coref_nb.model.pipeline import LINKS, NETWORK, PRONOUNS, SPANS, Rescoring, rescorings_of
from coref_nb.model.prediction import before, decode_entities, detect_mentions, score_arcs, with_predictions
from coref_nb.model.pronoun_choices import pronoun_choices
from coref_nb.model.stage import Stage
from coref_nb.scoring import score
from coref_nb.scoring.rules import Match, Singletons
from coref_nb.training.calibration import calibrate
from coref_nb.training.fitting import Fitter
from coref_nb.training.gold import Gold
from coref_nb.training.head_matching import learnable
from coref_nb.training.induction import induce_templates
from coref_nb.training.lexicon_counts import PronounCounts, chain_counts, usage_counts
from coref_nb.training.ranker_fitting import fit_ranker
from coref_nb.training.stage_plans import stage_config, starting_templates

DEFAULT_MEMORY_MB = 1024


class Epoch(NamedTuple):
    """What training reports as it goes."""

    stage: str  # its name, such as spans or links
    number: int
    total: int
    dev_conll: float | None  # CoNLL F1, if there is a dev corpus and the stage makes links


class FittedStage(NamedTuple):
    """One trained stage's view of the training corpus. With folds, each document's scores are held-out ones."""

    name: str
    scored: Scored
    labels: Array
    config: Config  # the settings that the stage learned with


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
        text, groups = analyse(whole, language), document_groups(whole)
        self.gold = Gold.of(learnable(whole.mentions, text), text, np.arange(len(whole)) >= len(corpus))
        self.fitter = Fitter(groups % config.folds, memory_mb << 20, threads)
        chains = (usage_counts if text.is_universal else chain_counts)(self.gold)
        candidates = propose(text, config)
        classes, self._lexicon = _lexicon_classes(candidates, chains, groups, lexicon, base)
        # They are many, so `stages` takes them away.
        self._candidates = [with_attributes(candidates, classes, trusts_names=decodes_entities(config))]
        self._dev = dev
        self._singletons = self.gold.has_singletons if config.singletons == "auto" else config.singletons == "keep"
        self._stages: dict[str, Stage] = {}
        self._counts = {"documents": len(whole), "tokens": whole.token_count}

    def train(self) -> Model:
        (last,) = deque(self.stages(), maxlen=1)
        return self.model(last.scored)

    def stages(self) -> Iterator[FittedStage]:
        """Train the linear stages in turn, once. `encoder_fitting` adds a network afterwards."""
        config, mentions = self.config, self._candidates.pop()
        if config.mentions == "learned":
            graph = span_graph(mentions)
            yield (fitted := self._fit(SPANS, graph, self.gold.span_labels(graph)))
            mentions = likely_spans(fitted.scored, config)
            del fitted
        graph = link_graph(mentions, config)
        if config.induced_templates and self._base is None:
            basic = self.templates[LINKS]
            induced = induce_templates(graph, self.gold, basic, self._catalogue, config, self.fitter.threads)
            self.templates[LINKS] = Templates([*basic.items, *induced], self._catalogue)
        watched = None if self._dev is None else link_graph(self._mentions_of(self._dev), config)
        yield (fitted := self._fit(LINKS, graph, self.gold.link_labels(graph, config), watched))
        for step in rescorings_of(config):
            if step is PRONOUNS:
                yield (fitted := self._fit_ranker(fitted))
            elif step is not NETWORK:
                graph = step.graph(fitted.scored, config)
                watched = None if self._dev is None else step.graph(self.scored_before(step, self._dev), config)
                labels = self.gold.link_labels(graph, stage_config(step.name, config))
                yield (fitted := self._fit(step.name, graph, labels, watched))

    def model(self, held_out: Scored) -> Model:
        return self._model_so_far(self.calibration(held_out, np.ones_like(self.gold.is_partial)))

    def calibration(self, scored: Scored, is_counted: Array) -> Calibration:
        """From the links of some documents. Those of a partial one count if they join a pronoun to a known mention."""
        mentions, links = scored.mentions, decode_links(scored, self.config)
        entities, document = self.gold.entities(mentions), mentions["document"]
        is_known = (mentions["kind"] == Kind.PRONOUN) & (np.minimum(entities, entities[links.antecedent]) >= 0)
        linked = (links.antecedent != ROOT) & is_counted[document] & (is_known | ~self.gold.is_partial[document])
        is_right = (entities >= 0) & (entities == entities[links.antecedent])
        return calibrate(*(column[linked] for column in (*link_facts(mentions, links), is_right)))

    def conll_f1(self, key: Corpus, scored: Scored) -> float:
        clusters = decode_entities(scored, self._model_so_far(Calibration())).mentions
        if len(clusters) == 0:  # Usual in early epochs; the scorer would suspect the input.
            return 0.0
        match, singletons = self._dev_options
        return score(key, with_predictions(key, clusters), match=match, singletons=singletons).conll

    def scored_before(self, step: Rescoring, corpus: Corpus) -> Scored:
        return score_arcs(self._mentions_of(corpus), before(step, self._model_so_far(Calibration())))

    def _mentions_of(self, corpus: Corpus) -> MentionSet:
        return detect_mentions(analyse(corpus, self._language), self._model_so_far(Calibration()))

    def _model_so_far(self, calibration: Calibration) -> Model:
        stages, counts = dict(self._stages), dict(self._counts)
        return Model(
            self.config, stages, self._lexicon, calibration, self._singletons, counts, self._catalogue, self._language
        )

    def _fit(self, name: str, graph: Graph, labels: Array, watched: Graph | None = None) -> FittedStage:
        """`watched` is the dev corpus's graph, to score after each epoch."""
        config = stage_config(name, self.config)

        def report(epoch: int, scores: Array | None) -> None:
            conll = None
            if self._dev is not None and watched is not None and scores is not None:
                conll = self.conll_f1(self._dev, Scored(watched, scores))
            self._on_epoch(Epoch(name, epoch, config.epochs, conll))

        base = linear_stages(self._base).get(name)
        fit = self.fitter.fit(graph, labels, self.templates[name], config, base, watched, report)
        self._stages[name] = fit.stage
        self._counts |= {f"{name}_arcs": len(labels), f"{name}_candidate_features": fit.candidate_features}
        return FittedStage(name, Scored(graph, fit.training_scores), labels, config)

    def _fit_ranker(self, links: FittedStage) -> FittedStage:
        choices = pronoun_choices(links.scored, self.config)
        labels, base = links.labels[choices.ranked["arc"]], self._base and self._base.stages.get(PRONOUNS.name)
        stage, scores = fit_ranker(choices, labels, self.config, self._catalogue, self.fitter, base)
        self._stages[PRONOUNS.name] = stage
        model, dev = self._model_so_far(Calibration()), self._dev
        conll = None if dev is None else self.conll_f1(dev, score_arcs(self._mentions_of(dev), model))
        self._on_epoch(Epoch(PRONOUNS.name, 1, 1, conll))
        return FittedStage(PRONOUNS.name, PRONOUNS.conclude(choices, scores), links.labels, self.config)


def document_groups(corpus: Corpus) -> Array:
    """A number per document, shared by the parts and copies of one name: they must be held out together."""
    names = [name or f"\0{index}" for index, name in enumerate(corpus.names)]
    return np.unique(np.array(names, object), return_inverse=True)[1]


def _lexicon_classes(
    mentions: MentionSet, chains: PronounCounts, groups: Array, given: Lexicon | None, base: Model | None
) -> tuple[Array, Lexicon]:
    """The training mentions' classes, and the lexicon to store. A given or inherited entry comes first."""
    classes, lexicon = chains.classes_without_own_document(mentions, groups), chains.lexicon
    for prior in (base.lexicon if base is not None else None, given):
        if prior is not None:
            known = prior.classify(mentions)
            classes, lexicon = np.where(known != 0, known, classes), prior.over(lexicon)
    return classes, lexicon
