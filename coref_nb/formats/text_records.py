"""JSON records that have a raw text or a flat list of tokens, as `predict` and fastcoref write them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from coref_nb.corpus.building import from_sentences
from coref_nb.corpus.character_spans import with_mentions, with_speakers
from coref_nb.corpus.columns import Corpus, Layer
from coref_nb.corpus.conversation import Conversation
from coref_nb.corpus.selection import take_mentions
from coref_nb.errors import InputError, warn
from coref_nb.formats.common.records import Record
from coref_nb.formats.common.repeats import is_repeat
from coref_nb.language.tokenising import in_sentences, tokenise

Clusters = list[list[Any]] | None

_MOST_SKIPPED = 40  # characters between two tokens


def own_tokens(record: Record) -> list[str] | None:
    """fastcoref reads `tokens`, and writes them as `text`."""
    lists = (record.get("tokens"), record.get("text"))
    return next((words for words in lists if type(words) is list and set(map(type, words)) == {str}), None)


def corpus_of_texts(records: Sequence[Record], clusters: Sequence[Clusters]) -> Corpus:
    """The built-in tokeniser divides the texts, so a key and a response have the same tokens."""
    texts = list(map(_text_of, records))
    for text, entities in zip(texts, clusters, strict=True):
        _check_characters(text, entities or [])
    rows = [(n, *span, k) for n, entities in enumerate(clusters) for k, c in enumerate(entities or ()) for span in c]
    rows.sort(key=lambda row: row[1] - row[2])  # Of those that widen to the same tokens, the longest stays.
    mentions = np.array(rows, np.int64).reshape(-1, 4)
    corpus, char_start, char_end = tokenise(texts)
    corpus = with_mentions(with_speakers(corpus, char_start, char_end, texts), char_start, char_end, mentions)
    found = corpus.mentions
    places = np.column_stack((found.document, char_start[found.start], char_end[found.end - 1])).tolist()
    kept = {(n, texts[n][start:end]) for n, start, end in places}
    if widened := [words for n, start, end, _ in rows if (n, words := texts[n][start:end].strip()) not in kept]:
        warn(f"mentions that start or end inside a token were widened: {len(widened):,}, first {widened[0][:40]!r}")
    if (repeats := is_repeat(found)).any():
        warn(f"mentions with the same tokens as another were left out: {np.count_nonzero(repeats):,}")
    layers = np.array([Layer.COREFERENCE * (given is not None) for given in clusters], np.uint8)
    return replace(corpus, mentions=take_mentions(found, np.flatnonzero(~repeats)), layers=layers)


def corpus_of_tokens(records: Sequence[Record], clusters: Sequence[Clusters]) -> Corpus:
    documents = [own_tokens(record) or [] for record in records]
    spans = [c and _in_tokens(record, words, c) for record, words, c in zip(records, documents, clusters, strict=True)]
    return from_sentences(list(map(in_sentences, documents)), clusters=spans)


def _text_of(record: Record) -> str:
    if isinstance(text := record.get("text"), list):
        return Conversation.of(text)
    if not isinstance(text, str):
        raise InputError("'text' must be a string, or a list of tokens or turns")
    return text


def _check_characters(text: str, clusters: list[list[Any]]) -> None:
    for start, end in (span for spans in clusters for span in spans):
        if not 0 <= start < end <= len(text) or text[start:end].isspace():
            cause = f"the mention {[start, end]} holds no word of the text's {len(text):,} characters"
            raise InputError(f"{cause}; count characters from 0, with the end exclusive")


def _in_tokens(record: Record, words: list[str], clusters: list[list[Any]]) -> list[list[Any]]:
    """Spans of tokens, the end exclusive, from any of the three ways in which fastcoref counts."""
    text = record.get("text")
    if text is words:
        return clusters
    if isinstance(text, str):
        starts, ends = _places(words, text)
        spans, firsts, lasts = [span for spans in clusters for span in spans], set(starts), set(ends)
        at_edges = sum(start < end and start in firsts and end in lasts for start, end in spans)
        if 2 * at_edges > len(spans):  # Numbers of tokens seldom fall on the edges of words by chance.
            _check_characters(text, clusters)
            return [[(bisect_right(ends, start), bisect_left(starts, end)) for start, end in c] for c in clusters]
    return [[(first, last + 1) for first, last in spans] for spans in clusters]


def _places(words: list[str], text: str) -> tuple[list[int], list[int]]:
    """Where each word starts and ends. One that the text spells otherwise takes no room."""
    starts, ends, at = [], [], 0
    for word in words:
        found = text.find(word, at, at + len(word) + _MOST_SKIPPED)
        start, at = (at, at) if found < 0 else (found, found + len(word))
        starts.append(start)
        ends.append(at)
    return starts, ends
