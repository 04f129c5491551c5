"""A model's steps from a Document to Mentions, to scored Arcs, and to Entities."""

import dataclasses
from typing import Literal, NamedTuple

import numpy as np

from coref_kernels.jit import Array
from coref_kernels.linking.arcs import join_arcs
from coref_nb.annotation.annotators import completed
from coref_nb.annotation.layers import missing_layers
from coref_nb.base.frozen import changed
from coref_nb.base.parallel import ordered_map
from coref_nb.base.ragged import run_starts
from coref_nb.config import decodes_entities
from coref_nb.corpus.columns import COREFERENCE_LAYERS, Corpus, Layer, Mentions
from coref_nb.corpus.selection import concatenate, select
from coref_nb.encoder.stage import EncoderStage
from coref_nb.errors import InputError
from coref_nb.features.graph import Graph, Scored
from coref_nb.mentions.document import Document, analyse
from coref_nb.mentions.lexicon import check_familiar, with_attributes
from coref_nb.mentions.mention_set import MentionSet
from coref_nb.model.clustering import LIKELY_SINGLETON, cluster
from coref_nb.model.decoding import decode_links
from coref_nb.model.detection import given_mentions, likely_spans, propose, span_graph
from coref_nb.model.file import Model
from coref_nb.model.graphs import link_blocks
from coref_nb.model.network_choices import choices_of
from coref_nb.model.pipeline import LINKS, NETWORK, SPANS, Rescoring, rescorings_of, stage_names

_CHUNK_TOKENS, _ENCODED_CHUNK_TOKENS = 1 << 17, 1 << 13
TokenRanges = tuple[Array, Array]
Singletons = bool | Literal["names"] | None


class Prediction(NamedTuple):
    mentions: Mentions  # those that are reported, with their entities and links
    decoded: MentionSet  # all that were decoded
    rows: Array  # the reported ones among those


def predict(
    corpus: Corpus, model: Model, *, threshold: float = 0.0, singletons: bool | None = None, threads: int | None = 1
) -> Corpus:
    """The corpus with the model's mentions in place of its own. It may be of any size."""

    def predict_chunk(chunk: Corpus) -> Corpus:
        chunk, reader = with_syntax(chunk, model, singletons=singletons)
        mentions = detect_mentions(analyse(chunk, model.language), model, singletons=singletons)
        prediction = decode_entities(score_arcs(mentions, reader), model, threshold, singletons)
        return with_predictions(chunk, prediction.mentions)

    # Chunks share one table of strings, and each goes through all of it.
    size = _ENCODED_CHUNK_TOKENS if model.config.encoder else max(_CHUNK_TOKENS, 4 * len(corpus.strings))
    chunk_of_document = corpus.document_tokens[:-1] // size
    chunks = np.split(np.arange(len(corpus)), np.flatnonzero(run_starts(chunk_of_document))[1:])
    if len(chunks) == 1:
        return predict_chunk(corpus)
    return concatenate(ordered_map(lambda documents: predict_chunk(select(corpus, documents)), chunks, threads))


def with_syntax(
    corpus: Corpus, model: Model, given: TokenRanges | None = None, singletons: bool | None = None
) -> tuple[Corpus, Model]:
    """The corpus with what it lacks, and the model to link it with, which keeps what its encoder read for that."""
    draft, stage = completed(corpus, model.language), model.stages.get(NETWORK.name)
    if not (isinstance(stage, EncoderStage) and stage.parser and stage.effort and missing_layers(corpus).syntax.any()):
        return draft, model
    mentions = detect_mentions(analyse(draft, model.language), model, given, singletons)
    corpus, stage = stage.parse(corpus, choices_of(score_arcs(mentions, before(NETWORK, model)), model.config))
    return corpus, dataclasses.replace(model, stages={**model.stages, NETWORK.name: stage})


def before(step: Rescoring, model: Model) -> Model:
    earlier = (names := stage_names(model.config))[: names.index(step.name)]
    return dataclasses.replace(model, stages={name: stage for name, stage in model.stages.items() if name in earlier})


def detect_mentions(
    document: Document, model: Model, given: TokenRanges | None = None, singletons: Singletons = None
) -> MentionSet:
    """The `given` spans, or else those that the model takes for mentions. `singletons` None follows its scheme."""
    corpus, config = document.corpus, model.config
    for at in (~corpus.has(Layer.TAGS)).nonzero()[0]:
        if corpus.document_tokens[at] < corpus.document_tokens[at + 1]:
            raise InputError(f"document {corpus.names[at]!r} has no part-of-speech tags; annotate it first")
    if document.is_universal:
        check_familiar(document, model.lexicon)
    spans = propose(document, config) if given is None else given_mentions(document, *given)
    spans = with_attributes(spans, model.lexicon.classify(spans), trusts_names=decodes_entities(config))
    if given is not None or SPANS not in model.stages:
        return spans
    graph = span_graph(spans)
    scored = Scored(graph, model.stages[SPANS].score(graph))
    return likely_spans(scored, config, all_noun_phrases=bool(singletons) and not model.singletons)


def score_arcs(mentions: MentionSet, model: Model) -> Scored:
    return [*scored_by_stage(mentions, model).values()][-1]


def scored_by_stage(mentions: MentionSet, model: Model) -> dict[str, Scored]:
    """By all the stages that the model has, which in training may not yet be all that its config asks for."""
    blocks = list(link_blocks(mentions, model.config))
    scores = [np.zeros(0, np.float32), *(model.stages[LINKS].score(Graph(mentions, arcs)) for arcs in blocks)]
    scored = {LINKS: (last := Scored(Graph(mentions, join_arcs(blocks)), np.concatenate(scores)))}
    del blocks, scores
    for step in rescorings_of(model.config):
        if step.name in model.stages:
            scored[step.name] = last = rescore(last, step, model)
    return scored


def rescore(scored: Scored, step: Rescoring, model: Model) -> Scored:
    graph = step.graph(scored, model.config)
    return step.conclude(graph, model.stages[step.name].score(graph))


def decode_entities(
    scored: Scored, model: Model, threshold: float = 0.0, singletons: Singletons = None, may_cross: bool = False
) -> Prediction:
    """Links of less confidence than `threshold` are dropped. Unless spans `may_cross`, so is one of two that do."""
    found, links = scored.mentions, decode_links(scored, model.config)
    keeps = model.singletons if singletons is None else singletons
    alone = bool(keeps) and (not model.singletons or found["mention_probability"] >= LIKELY_SINGLETON)
    alone = found["name"] >= 0 if singletons == "names" else alone
    confidence = model.calibration.confidence(found, links)
    reported, rows = cluster(found, links, confidence, threshold=threshold, may_stand_alone=alone, may_cross=may_cross)
    return Prediction(reported, found, rows)


def with_predictions(corpus: Corpus, mentions: Mentions) -> Corpus:
    return changed(corpus, mentions=mentions, layers=corpus.layers | COREFERENCE_LAYERS)
