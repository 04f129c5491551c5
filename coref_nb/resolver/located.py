"""A corpus tied to the texts that it was made from, and spans carried between characters and tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.arguments import listed
from coref_nb.base.frozen import changed
from coref_nb.base.ragged import cut, group_offsets, offsets_of, owners
from coref_nb.corpus.columns import NO_MENTIONS, Corpus, EmptyNodes
from coref_nb.corpus.conversation import Conversation
from coref_nb.corpus.messages import Label
from coref_nb.corpus.prose import source_of, source_spans
from coref_nb.errors import InputError
from coref_nb.markup.reading import prose_of
from coref_nb.mentions.mention_set import MentionSet
from coref_nb.model.prediction import Prediction, with_predictions


@dataclass(frozen=True, eq=False)
class LocatedCorpus:
    """One document per text or `Prose`. Each token has code-point offsets into its own text, the end exclusive."""

    texts: Sequence[str]
    corpus: Corpus
    char_start: Array
    char_end: Array
    found: MentionSet | None = None  # once it is linked: what is known of the corpus's mentions
    is_foreign: Array | None = None  # once an English model has seen it: the texts that are in another language

    @staticmethod
    def spelled_out(corpus: Corpus, paragraphs: bool = False) -> "LocatedCorpus":
        """Make the texts of a tokenised corpus by joining its words. Empty nodes have no place in a text."""
        corpus = changed(corpus, empty_nodes=EmptyNodes(), mentions=NO_MENTIONS)
        types, word = np.unique(corpus.tokens.word, return_inverse=True)
        spellings = [corpus.strings[string] for string in types.tolist()]
        bounds = corpus.document_tokens
        gap = corpus.tokens.space_after.astype(int)
        gap[corpus.sentence_tokens[:-1][corpus.starts_paragraph & paragraphs] - 1] = 2
        gap[bounds[bounds > 0] - 1] = 0
        pieces = np.array([[each + space for each in spellings] for space in ("", " ", "\n\n")], object)[gap, word]
        length = np.fromiter(map(len, spellings), np.int64, len(spellings))[word]
        position = offsets_of(length + gap, np.int64)
        start = position[:-1] - position[bounds][owners(bounds)]
        texts = ["".join(pieces[first:stop]) for first, stop in zip(bounds[:-1], bounds[1:], strict=True)]
        return LocatedCorpus([prose_of(text, is_tokenised=True) for text in texts], corpus, start, start + length)

    @cached_property
    def in_source(self) -> tuple[Array, Array]:
        """Where each token starts and ends in its text's source, which is what users see."""
        return source_spans(self.texts, self.corpus.document_tokens, self.char_start, self.char_end)

    def with_entities(self, entities: Prediction) -> "LocatedCorpus":
        entities.decoded.forget()  # A long document's memory would peak here, beside features that are done with.
        found = entities.decoded.take(entities.rows)
        named = changed(entities.mentions, head=found["naming_head"])
        return changed(self, corpus=with_predictions(self.corpus, named), found=found)

    def tokens_of(self, spans: Sequence[Sequence[int]]) -> tuple[Array, Array]:
        """For character spans of the only text, the tokens that each one touches."""
        start, end = checked_spans(spans, len(source_of(self.texts[0])), "a mention", "characters")
        first, stop = np.searchsorted(self.in_source[1], start, "right"), np.searchsorted(self.in_source[0], end)
        if (first >= stop).any():
            raise InputError("a mention holds only white space or markup; check its offsets")
        return first.astype(np.int32), stop.astype(np.int32)


def spoken(text: str, speakers: Sequence[tuple[int, int, str]]) -> Conversation:
    """The text with a user's `(start, end, speaker)` ranges of characters as its turns."""
    speakers = listed(speakers, "speakers")
    if not all(isinstance(turn, tuple | list) and len(turn) == 3 and isinstance(turn[2], Label) for turn in speakers):
        raise InputError("give each speaker as (start, end, name), with offsets in characters")
    start, end = checked_spans([turn[:2] for turn in speakers], len(text), "a speaker's turn", "characters")
    names = (str(turn[2]) for turn in speakers)
    return Conversation.with_turns(text, list(zip(start.tolist(), end.tolist(), names, strict=True)))


def checked_spans(spans: Sequence[Any], size: int, what: str, unit: str) -> tuple[Array, Array]:
    """A user's `(start, end)` pairs as two arrays, if all are non-empty ranges within `size`."""
    spans = listed(spans, "the spans")
    try:
        pairs = np.array([tuple(span) for span in spans]).reshape(len(spans), 2)
        if len(spans) and pairs.dtype.kind not in "iu":
            raise TypeError
    except (TypeError, ValueError):
        raise InputError(f"give {what} as a pair of whole numbers, (start, end)") from None
    start, end = pairs.T
    if len(wrong := np.flatnonzero((start < 0) | (start >= end) | (end > size))):
        span = tuple(pairs[wrong[0]].tolist())
        raise InputError(f"{what} at {span} does not fit {size} {unit}; count from 0, with the end exclusive")
    return start.astype(np.int32), end.astype(np.int32)


def cluster_spans(located: LocatedCorpus) -> tuple[Array, Array, Array]:
    """Rows of `[start, end]`, cluster by cluster; the clusters' offsets into those; and the texts' into clusters."""
    mentions, (start, end) = located.corpus.mentions, located.in_source
    order, cluster_mentions = np.argsort(mentions.entity, kind="stable"), group_offsets(mentions.entity, 0)
    text_clusters = group_offsets(mentions.document[order[cluster_mentions[:-1]]], len(located.texts))
    return np.stack((start[mentions.start[order]], end[mentions.end[order] - 1]), 1), cluster_mentions, text_clusters


def cluster_column(located: LocatedCorpus) -> list[list[list[list[int]]]]:
    """For each text, its clusters in order of first mention, and the `[start, end]` of their mentions in text order."""
    spans, cluster_mentions, text_clusters = cluster_spans(located)
    return cut(cut(spans.tolist(), cluster_mentions), text_clusters)
