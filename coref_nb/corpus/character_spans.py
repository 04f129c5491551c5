"""Putting what is given in characters, such as mentions and turns, on a corpus's tokens."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from coref_kernels.base.repeats import number_by_appearance
from coref_kernels.jit import Array
from coref_nb.base.ragged import owners, pair_keys, ranges
from coref_nb.corpus.columns import Corpus, Layer, Mentions
from coref_nb.corpus.conversation import utterances_of
from coref_nb.corpus.strings import Strings


def with_mentions(corpus: Corpus, char_start: Array, char_end: Array, mentions: Array) -> Corpus:
    """`mentions` has rows of document, start, end and entity within the document. Each is widened to whole tokens."""
    document, first, stop, entity = mentions.T
    start, end = _touched_tokens(corpus, char_start, char_end, document, first, stop)
    order = np.lexsort((-end, start))
    order = order[(start < end)[order]]
    entities = number_by_appearance(pair_keys(document, entity)[order])
    labelled = Mentions.plain(document[order], start[order], end[order], entities)
    return replace(corpus, mentions=labelled, layers=corpus.layers | np.uint8(Layer.COREFERENCE))


def with_speakers(corpus: Corpus, char_start: Array, char_end: Array, texts: Sequence[str]) -> Corpus:
    """With each turn of the texts that are conversations given to its speaker, and to its hearer if known."""
    turns = [(number, *turn) for number, text in enumerate(texts) for turn in utterances_of(text)]
    if not turns:
        return corpus
    *places, speakers, hearers = zip(*turns, strict=True)
    first, stop = _touched_tokens(corpus, char_start, char_end, *np.array(places))
    names = list(dict.fromkeys(filter(None, speakers + hearers)))
    ids = {"": 0} | {name: number for number, name in enumerate(names, len(corpus.strings) + 1)}
    speaker, hearer = np.zeros((2, corpus.token_count), np.int32)
    for column, parties in ((speaker, speakers), (hearer, hearers)):
        column[ranges(first, stop)] = np.repeat([ids[name] for name in parties], stop - first)
    tokens = replace(corpus.tokens, speaker=speaker)
    return replace(corpus, strings=corpus.strings.extended(Strings.of(names)), tokens=tokens, hearers=hearer)


def _touched_tokens(
    corpus: Corpus, char_start: Array, char_end: Array, document: Array, start: Array, end: Array
) -> tuple[Array, Array]:
    owner = owners(corpus.document_tokens)
    first = np.searchsorted(pair_keys(owner, char_end), pair_keys(document, start), "right")
    return first, np.searchsorted(pair_keys(owner, char_start), pair_keys(document, end))
