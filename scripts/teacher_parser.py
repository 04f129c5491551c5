"""Text for the built-in annotator to learn from, labelled by the accurate model's kind of parser."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from parser_training import ENCODER, parsed, sentences_of, train_parser

from coref_kernels.jit import Array
from coref_nb.base.ragged import offsets_of, owners
from coref_nb.corpus.columns import Corpus, Layer, Mentions, Spans
from coref_nb.corpus.selection import select
from coref_nb.encoder.arithmetic import Arithmetic
from coref_nb.encoder.parser import arc_scores
from coref_nb.encoder.pretrained import Encoder, load_encoder
from coref_nb.training.encoder_fitting import encodings_folder

_LEAST_CONFIDENCE = 0.85


def taught(treebank: Corpus, texts: list[Corpus], seed: int, encodings: Path | None) -> list[Corpus]:
    """The texts, model-labelled by a teacher that learns from the treebank."""
    encoder = load_encoder(ENCODER)
    with encodings_folder(encodings) as folder:
        teacher = train_parser(treebank, encoder, Path(folder), seed)
        return [model_labelled(text, teacher, encoder, Path(folder)) for text in texts]


def model_labelled(corpus: Corpus, teacher: dict[str, Array], encoder: Encoder, encodings: Path) -> Corpus:
    """The sentences that the teacher is fairly sure of, with its tags and trees."""
    net, confidence = Arithmetic(teacher), np.zeros(corpus.token_count)
    for tokens, vectors, attention in sentences_of(corpus, encoder, encodings):
        confidence[tokens] = net.softmax(arc_scores(net, vectors, attention, 0 * tokens)[0]).max(1).mean()
    labelled = parsed(corpus, teacher, encoder, encodings)
    labelled = replace(labelled, named_entities=Spans(), layers=labelled.layers & ~np.uint8(Layer.NAMED_ENTITIES))
    return _only_sentences(labelled, np.flatnonzero(confidence[corpus.sentence_tokens[:-1]] >= _LEAST_CONFIDENCE))


def _only_sentences(corpus: Corpus, sentences: Array) -> Corpus:
    """The same documents with fewer sentences, and without mentions."""
    document = owners(corpus.document_sentences)
    one_each = replace(
        corpus,
        names=("",) * len(document),
        parts=corpus.parts[document],
        layers=corpus.layers[document],
        document_sentences=np.arange(len(document) + 1, dtype=np.int32),
        mentions=Mentions.plain([], [], [], []),
        sources=None,
    )
    bounds = offsets_of(np.bincount(document[sentences], minlength=len(corpus)))
    kept = select(one_each, sentences)
    return replace(kept, names=corpus.names, parts=corpus.parts, layers=corpus.layers, document_sentences=bounds)
