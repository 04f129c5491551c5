"""Run a model's stages over a corpus."""

import dataclasses
from typing import NamedTuple

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.parallel import ordered_map
from coref_nb.base.ragged import run_starts
from coref_nb.corpus.columns import COREFERENCE_LAYERS, Corpus, Layer, Mentions
from coref_nb.corpus.selection import concatenate, select
from coref_nb.errors import InputError
from coref_nb.mentions.lexicon import check_familiar, note_lexicon_classes
from coref_nb.mentions.mention_set import MentionSet
from coref_nb.mentions.token_facts import prepare_text
from coref_nb.model.clustering import LIKELY_SINGLETON, cluster
from coref_nb.model.detection import given_mentions, propose
from coref_nb.model.file import Model
from coref_nb.model.linking import Scored
from coref_nb.model.pipeline import SPANS, Progress, steps_of

_CHUNK_TOKENS = 1 << 17
TokenRanges = tuple[Array, Array]


class Prediction(NamedTuple):
    corpus: Corpus  # with the model's mentions in place of its own
    found: MentionSet  # what is known of those mentions, row for row


def predict(
    corpus: Corpus, model: Model, *, threshold: float = 0.0, singletons: bool | None = None, threads: int | None = 1
) -> Corpus:
    """`predict_whole` for a corpus of any size, a chunk of documents at a time."""

    def predict_chunk(chunk: Corpus) -> Corpus:
        return predict_whole(chunk, model, threshold=threshold, singletons=singletons).corpus

    # Chunks share one table of strings, and each goes through all of it.
    chunk_of_document = corpus.document_tokens[:-1] // max(_CHUNK_TOKENS, 4 * len(corpus.strings))
    chunks = np.split(np.arange(len(corpus)), np.flatnonzero(run_starts(chunk_of_document))[1:])
    if len(chunks) == 1:
        return predict_chunk(corpus)
    predicted = ordered_map(lambda documents: predict_chunk(select(corpus, documents)), chunks, threads)
    return with_predictions(corpus, concatenate(predicted).mentions)


def predict_whole(
    corpus: Corpus,
    model: Model,
    *,
    threshold: float = 0.0,
    singletons: bool | None = None,
    mentions: TokenRanges | None = None,
) -> Prediction:
    """The corpus must have syntax. `singletons` None follows the model's scheme. Only given `mentions` are linked."""
    if not 0 <= threshold <= 1:
        raise InputError(f"threshold must be from 0 to 1, not {threshold}")
    require_syntax(corpus)
    keep_singletons = model.singletons if singletons is None else singletons
    progress = starting_point(corpus, model, mentions, all_noun_phrases=keep_singletons and not model.singletons)
    for step in steps_of(model.config):
        if mentions is None or step is not SPANS:
            progress = step.run(progress, model.stages[step.name])
    found, links = progress.mentions, progress.links()
    alone = keep_singletons and (not model.singletons or found["mention_probability"] >= LIKELY_SINGLETON)
    confidence = model.calibration.confidence(links.margin)
    clusters, rows = cluster(
        found, links, confidence, threshold=threshold, may_stand_alone=alone, may_cross=mentions is not None
    )
    return Prediction(with_predictions(corpus, clusters), found.take(rows))


def require_syntax(corpus: Corpus) -> None:
    lacking = ~corpus.has(Layer.TAGS) & (corpus.document_tokens[1:] > corpus.document_tokens[:-1])
    if lacking.any():
        name = corpus.names[int(lacking.argmax())]
        raise InputError(f"document {name!r} has no part-of-speech tags; run an annotator over it first")


def with_predictions(corpus: Corpus, mentions: Mentions) -> Corpus:
    layers = corpus.layers | COREFERENCE_LAYERS
    return dataclasses.replace(corpus, mentions=mentions, layers=layers)


def starting_point(
    corpus: Corpus, model: Model, given: TokenRanges | None = None, all_noun_phrases: bool = False
) -> Progress:
    text = prepare_text(corpus, model.language)
    mentions = propose(text, model.config) if given is None else given_mentions(text, *_checked(given, corpus))
    if text.is_universal:
        check_familiar(text, model.lexicon)
    mentions = note_lexicon_classes(mentions, model.lexicon.classify(mentions))
    return Progress.of(model.config, mentions, all_noun_phrases)


def traced(corpus: Corpus, model: Model) -> tuple[Progress, dict[str, list[Scored]]]:
    """Where the steps lead, and every stage's graphs and scores. It keeps all arcs, so it is for one document."""
    progress, seen = starting_point(corpus, model), {}
    for step in steps_of(model.config):
        seen[step.name] = [(graph, model.stages[step.name].score(graph)) for graph in step.graphs(progress)]
        progress = step.conclude(progress, seen[step.name])
    return progress, seen


def _checked(spans: TokenRanges, corpus: Corpus) -> TokenRanges:
    start, end = (np.asarray(column, np.int64) for column in spans)
    if start.ndim != 1 or start.shape != end.shape or np.any((start < 0) | (start >= end) | (end > corpus.token_count)):
        raise InputError("each mention must be a span of at least one of the corpus's tokens")
    if np.any(end > corpus.document_tokens[np.searchsorted(corpus.document_tokens, start, "right")]):
        raise InputError("a mention runs from one document into the next")
    return start, end
