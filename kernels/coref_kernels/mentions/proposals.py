"""Candidate spans that need no tree, and the merging of all. A span is a row of a start, an end and an `Origin`."""

import numpy as np

from coref_kernels.grammar import PRONOUNS, NamedEntity, Tag, among
from coref_kernels.jit import Array, helper, kernel
from coref_kernels.mentions.spans import LONGEST_MENTION, Origin, add_span

_PRONOUN, _NAMED_ENTITY = Origin.PRONOUN.value, Origin.NAMED_ENTITY.value


@helper
def takes_possessive(tokens: Array, start: int, end: int) -> bool:
    return end < len(tokens) and tokens[end].tag == Tag.POS and tokens[end].sentence == tokens[start].sentence


@kernel
def _mark(tokens: Array, starts: Array, ends: Array, labels: Array, spans: Array) -> int | np.int64:
    count = np.int64(0)
    for at in range(len(tokens)):
        if among(tokens[at].tag, PRONOUNS):
            count = add_span(spans, count, at, at + 1, np.int64(_PRONOUN))
    for entity in range(len(starts)):
        start, end = np.int64(starts[entity]), np.int64(ends[entity])
        if labels[entity] <= NamedEntity.DATE:
            count = add_span(spans, count, start, end + takes_possessive(tokens, start, end), np.int64(_NAMED_ENTITY))
    return count


def marked_spans(tokens: Array, starts: Array, ends: Array, labels: Array) -> Array:
    """Pronouns, and those of the given named entities that are no numbers."""
    spans = np.empty((len(tokens) + len(starts), 3), np.int32)
    return spans[: _mark(tokens, starts, ends, labels, spans)]


@kernel
def _merge(spans: Array, longest: Array, shorter: Array, starts: Array, ends: Array, origins: Array) -> int:
    """Each token has a list of the spans that start there, the longest first. Links count from 1."""
    for span in range(len(spans)):
        start, end = spans[span, 0], spans[span, 1]
        before, after = 0, longest[start]
        while after and spans[after - 1, 1] > end:
            before, after = after, shorter[after - 1]
        if after and spans[after - 1, 1] == end:
            spans[after - 1, 2] |= spans[span, 2]
        elif end - start <= LONGEST_MENTION:
            shorter[span] = after
            if before:
                shorter[before - 1] = span + 1
            else:
                longest[start] = span + 1
    count = 0
    for start in range(len(longest)):
        link = longest[start]
        while link:
            starts[count], ends[count], origins[count] = start, spans[link - 1, 1], spans[link - 1, 2]
            count, link = count + 1, shorter[link - 1]
    return count


def distinct_spans(spans: Array, token_count: int) -> tuple[Array, Array, Array]:
    """Those that are short enough, in text order and the outer first, each with all its origins. It changes `spans`."""
    shorter, starts, ends = np.empty((3, len(spans)), np.int32)
    origins = np.empty(len(spans), np.uint8)
    count = _merge(spans, np.zeros(token_count, np.int32), shorter, starts, ends, origins)
    return starts[:count], ends[:count], origins[:count]
