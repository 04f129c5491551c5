"""Run a model's stages over a corpus."""

import dataclasses
from collections.abc import Iterator

import numpy as np

from coref_kernels.jit import Array
from coref_nb.corpus import Corpus, Layer, Mentions
from coref_nb.corpus_tools import concatenate, select
from coref_nb.errors import InputError
from coref_nb.mentions.lexicon import note_lexicon_classes
from coref_nb.mentions.mention_set import MentionSet
from coref_nb.mentions.text import prepare_text
from coref_nb.model import Model
from coref_nb.parallel import ordered_map
from coref_nb.ragged import run_starts
from coref_nb.resolution.clustering import LIKELY_SINGLETON, cluster
from coref_nb.resolution.detection import given_mentions, likely_spans, propose, span_graph
from coref_nb.resolution.linking import Scored, decide, entity_graph, link_graphs

_CHUNK_TOKENS = 1 << 17
Spans = tuple[Array, Array]


def predict(
    corpus: Corpus,
    model: Model,
    *,
    threshold: float = 0.0,
    singletons: bool | None = None,
    mentions: Spans | None = None,
    threads: int | None = 1,
) -> Corpus:
    """The corpus, which must have syntax, with the model's mentions in place of its own.

    `singletons` None follows the model's scheme. `mentions` gives the starts and ends of the only spans to link.
    """
    if not 0 <= threshold <= 1:
        raise InputError(f"threshold must be from 0 to 1, not {threshold}")
    require_syntax(corpus)
    keep_singletons = model.singletons if singletons is None else singletons

    def predict_chunk(chunk: Corpus) -> Corpus:
        found = detect(chunk, model, mentions, all_noun_phrases=keep_singletons and not model.singletons)
        links = decide(found, final_scores(found, model), model.config)
        alone = keep_singletons and (not model.singletons or found["mention_probability"] >= LIKELY_SINGLETON)
        confidence = model.calibration.confidence(links.margin)
        clusters = cluster(
            found, links, confidence, threshold=threshold, may_stand_alone=alone, may_cross=mentions is not None
        )
        return with_predictions(chunk, clusters)

    # Chunks share one table of strings, and each goes through all of it.
    chunk_of_document = corpus.document_tokens[:-1] // max(_CHUNK_TOKENS, 4 * len(corpus.strings))
    chunks = np.split(np.arange(len(corpus)), np.flatnonzero(run_starts(chunk_of_document))[1:])
    if mentions is not None or len(chunks) == 1:
        return predict_chunk(corpus)
    predicted = ordered_map(lambda documents: predict_chunk(select(corpus, documents)), chunks, threads)
    return with_predictions(corpus, concatenate(predicted).mentions)


def require_syntax(corpus: Corpus) -> None:
    lacking = ~corpus.has(Layer.TAGS) & (np.diff(corpus.document_tokens) > 0)
    if lacking.any():
        name = corpus.names[int(lacking.argmax())]
        raise InputError(f"document {name!r} has no part-of-speech tags; run an annotator over it first")


def with_predictions(corpus: Corpus, mentions: Mentions) -> Corpus:
    layers = corpus.layers | np.uint8(Layer.COREFERENCE | Layer.MENTION_HEADS)
    return dataclasses.replace(corpus, mentions=mentions, layers=layers)


def detect(corpus: Corpus, model: Model, given: Spans | None = None, all_noun_phrases: bool = False) -> MentionSet:
    text = prepare_text(corpus)
    mentions = propose(text, model.config) if given is None else given_mentions(text, *_checked(given, corpus))
    mentions = note_lexicon_classes(mentions, model.lexicon.classify(mentions))
    if given is not None or "spans" not in model.stages:
        return mentions
    graph = span_graph(mentions)
    return likely_spans(graph, model.stages["spans"].score(graph), model.config.mention_threshold, all_noun_phrases)


def first_pass_scores(mentions: MentionSet, model: Model) -> Iterator[Scored]:
    return ((graph, model.stages["links"].score(graph)) for graph in link_graphs(mentions, model.config))


def final_scores(mentions: MentionSet, model: Model) -> Iterator[Scored]:
    if "entities" not in model.stages:
        return first_pass_scores(mentions, model)
    graph = entity_graph(mentions, first_pass_scores(mentions, model), model.config)
    return iter([(graph, model.stages["entities"].score(graph))])


def _checked(spans: Spans, corpus: Corpus) -> Spans:
    start, end = (np.asarray(column, np.int64) for column in spans)
    if start.ndim != 1 or start.shape != end.shape or np.any((start < 0) | (start >= end) | (end > corpus.token_count)):
        raise InputError("each mention must be a span of at least one of the corpus's tokens")
    if np.any(end > corpus.document_tokens[np.searchsorted(corpus.document_tokens, start, "right")]):
        raise InputError("a mention runs from one document into the next")
    return start, end
