"""Train a model: each stage in turn, on what the stage before it made of the training corpus."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from coref_kernels.jit import Array
from coref_kernels.sieves import ROOT
from coref_nb.config import Config
from coref_nb.corpus import Corpus
from coref_nb.corpus_tools import concatenate
from coref_nb.errors import InputError
from coref_nb.features.catalogue import Catalogue, OwnFeatures
from coref_nb.features.graph import Graph
from coref_nb.features.sets import default_templates, link_templates
from coref_nb.features.templates import Template, Templates
from coref_nb.learning.calibration import calibrate
from coref_nb.learning.fitting import Fitter
from coref_nb.learning.gold import Gold
from coref_nb.learning.induction import induce_templates
from coref_nb.learning.lexicon_counts import ChainCounts
from coref_nb.mentions.lexicon import Lexicon, note_lexicon_classes
from coref_nb.mentions.mention_set import MentionSet
from coref_nb.mentions.text import prepare_text
from coref_nb.model import Model
from coref_nb.resolution.clustering import LIKELY_SINGLETON, Calibration, cluster
from coref_nb.resolution.detection import likely_spans, propose, span_graph
from coref_nb.resolution.linking import decide, entity_graph, whole_link_graph
from coref_nb.resolution.prediction import with_predictions
from coref_nb.resolution.stage import Stage
from coref_nb.resolution.stage_rules import check_templates, needs_first_pass
from coref_nb.scoring import score

DEFAULT_MEMORY_MB = 1024


class Epoch(NamedTuple):
    """What training reports as it goes."""

    stage: str  # spans, links or entities
    number: int
    total: int
    dev_conll: float | None  # CoNLL F1, if there is a dev corpus and the stage makes links


def train_model(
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
) -> Model:
    """All corpora must have syntax, and `corpus` must have clusters."""
    catalogue = base.catalogue if base is not None and features is None else Catalogue(features)
    templates = _starting_templates(config, base, catalogue)
    whole = corpus if partial is None else concatenate([corpus, partial])
    text, groups = prepare_text(whole), _document_groups(whole)
    gold = Gold.of(text, np.arange(len(whole)) >= len(corpus))
    mentions, lexicon = _with_lexicon(propose(text, config), ChainCounts(gold, groups), lexicon, base)
    dev_mentions = None
    if dev is not None:
        dev_mentions = propose(prepare_text(dev), config)
        dev_mentions = note_lexicon_classes(dev_mentions, lexicon.classify(dev_mentions))
    singletons = gold.has_singletons if config.singletons == "auto" else config.singletons == "keep"
    fitter = Fitter(groups % config.folds, memory_mb << 20, threads)
    run = _Run(config, gold, fitter, templates, catalogue, base, singletons, on_epoch)
    calibration = run.through_stages(mentions, dev_mentions)
    counts = {"documents": len(whole), "tokens": whole.token_count, **run.counts}
    return Model(config, run.stages, lexicon, calibration, singletons, counts, catalogue)


@dataclass
class _Run:
    config: Config
    gold: Gold
    fitter: Fitter
    templates: dict[str, Templates]
    catalogue: Catalogue
    base: Model | None
    singletons: bool
    on_epoch: Callable[[Epoch], None]

    def __post_init__(self) -> None:
        self.stages: dict[str, Stage] = {}
        self.counts: dict[str, int] = {}

    def through_stages(self, mentions: MentionSet, dev: MentionSet | None) -> Calibration:
        config = self.config
        if "spans" in self.templates:
            graph = span_graph(mentions)
            scores = self._fit("spans", graph, self.gold.span_labels(graph), _for_detection(config), None)
            mentions = likely_spans(graph, scores, config.mention_threshold)
            if dev is not None:
                graph = span_graph(dev)
                dev = likely_spans(graph, self.stages["spans"].score(graph), config.mention_threshold)
        graph, dev_graph = whole_link_graph(mentions, config), None if dev is None else whole_link_graph(dev, config)
        if config.induced_templates and self.base is None:
            basic = self.templates["links"]
            induced = induce_templates(graph, self.gold, basic, config, self.fitter.threads)
            self.templates["links"] = Templates([*basic.items, *induced], self.catalogue)
        scores = self._fit("links", graph, self.gold.link_labels(graph, config), config, dev_graph)
        if "entities" in self.templates:
            graph = entity_graph(mentions, [(graph, scores)])
            if dev_graph is not None:
                dev_graph = entity_graph(dev_graph.mentions, [(dev_graph, self.stages["links"].score(dev_graph))])
            second = _for_entity_pass(config)
            scores = self._fit("entities", graph, self.gold.link_labels(graph, second), second, dev_graph)
        return self._calibration(graph, scores)

    def _fit(self, name: str, graph: Graph, labels: Array, config: Config, dev: Graph | None) -> Array:
        def report(epoch: int, dev_scores: Array | None) -> None:
            conll = None if dev is None or dev_scores is None else self._conll_f1(dev, dev_scores)
            self.on_epoch(Epoch(name, epoch, config.epochs, conll))

        base = self.base.stages.get(name) if self.base is not None else None
        fit = self.fitter.fit(graph, labels, self.templates[name], config, base, dev, report)
        self.stages[name] = fit.stage
        self.counts |= {f"{name}_arcs": len(labels), f"{name}_candidate_features": fit.candidate_features}
        return fit.training_scores

    def _conll_f1(self, graph: Graph, scores: Array) -> float:
        mentions = graph.mentions
        links = decide(mentions, [(graph, scores)], self.config)
        alone = self.singletons and mentions["mention_probability"] >= LIKELY_SINGLETON
        clusters = cluster(mentions, links, Calibration().confidence(links.margin), may_stand_alone=alone)
        response = with_predictions(mentions.corpus, clusters)
        return score(mentions.corpus, response, match="exact", singletons="keep" if self.singletons else "drop").conll

    def _calibration(self, graph: Graph, scores: Array) -> Calibration:
        links, entities = decide(graph.mentions, [(graph, scores)], self.config), self.gold.entities(graph.mentions)
        linked = np.flatnonzero((links.antecedent != ROOT) & ~self.gold.is_partial[graph.mentions["document"]])
        is_right = (entities[linked] >= 0) & (entities[linked] == entities[links.antecedent[linked]])
        return calibrate(links.margin[linked], is_right)


def _for_detection(config: Config) -> Config:
    """Detection must give probabilities, whatever learns the links."""
    return Config(epochs=3, margin=0, rate=0.06, folds=config.folds, seed=config.seed)


def _for_entity_pass(config: Config) -> Config:
    """The second pass corrects log probabilities, in small steps."""
    return Config(epochs=2, rate=0.03, margin=0, folds=config.folds, seed=config.seed)


def _starting_templates(config: Config, base: Model | None, catalogue: Catalogue) -> dict[str, Templates]:
    chosen: dict[str, list[Template]] = {"links": link_templates(config)}
    if config.mentions == "learned":
        chosen["spans"] = default_templates("spans")
    if config.entity_pass:
        of_entities = [template for template in chosen["links"] if any(map(needs_first_pass, template))]
        chosen["links"] = [template for template in chosen["links"] if template not in of_entities]
        chosen["entities"] = default_templates("entities") + of_entities
    if not chosen["links"]:
        raise InputError("there are no templates; choose a feature_set or list some")
    if base is not None:
        inherited = {name: list(stage.templates.items) for name, stage in base.stages.items()}
        chosen = {name: inherited.get(name, []) + own for name, own in chosen.items()}
    templates = {name: Templates(items, catalogue) for name, items in chosen.items()}
    for name, stage_templates in templates.items():
        check_templates(name, stage_templates)
    return templates


def require_clusters(corpus: Corpus, role: str, file: str | None = None) -> None:
    if not np.any(corpus.mentions.start < corpus.mentions.end):
        where = "a last CoNLL column with mentions, Entity attributes in CoNLL-U, or `clusters` in jsonlines"
        raise InputError(f"the {role} corpus has no gold clusters; it needs {where}", file)


def _document_groups(corpus: Corpus) -> Array:
    """A number per document, shared by the parts and copies of one name: they must be held out together."""
    names = [name or f"\0{index}" for index, name in enumerate(corpus.names)]
    return np.unique(np.array(names, object), return_inverse=True)[1]


def _with_lexicon(
    mentions: MentionSet, chains: ChainCounts, given: Lexicon | None, base: Model | None
) -> tuple[MentionSet, Lexicon]:
    """The lexicon to store, and the training mentions with their classes. A given or inherited entry comes first."""
    classes, lexicon = chains.classes_without_own_document(mentions), chains.lexicon()
    for prior in (base.lexicon if base is not None else None, given):
        if prior is not None:
            known = prior.classify(mentions)
            classes, lexicon = np.where(known != 0, known, classes), prior.over(lexicon)
    return note_lexicon_classes(mentions, classes), lexicon
