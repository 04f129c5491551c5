"""Learned detection as a graph, in which each head chooses one of its spans or none."""

from typing import NamedTuple

import numpy as np

from coref_kernels.grammar import Kind
from coref_kernels.jit import Array, kernel, max, min
from coref_kernels.linking.arcs import ROOT, Arcs, first_arcs, room_for_arcs
from coref_kernels.linking.decoding import best_arc
from coref_kernels.mentions.spans import MAIN_SUBTREE

_LEAST_BEFORE_PRONOUN = 0.0025


class Keeping(NamedTuple):
    """Which of the heads' best spans are kept."""

    threshold: float
    by_head: bool  # a span is as likely as its head's being a mention at all
    all_noun_phrases: bool
    people: bool  # are kept however unlikely, since constraints need them
    antecedents: Array  # bool per span: a pronoun that follows could refer to it, so it needs less than the threshold


@kernel
def _group(spans: Array, origins: Array, places: Array, arcs: Arcs) -> int:
    for span in range(len(spans)):
        places[2 * spans[span].head + spans[span].coordinated] += 1
    heads = 0
    for group in range(len(places)):
        if places[group]:
            root, heads = arcs.offsets[heads], heads + 1
            arcs.antecedent[root], arcs.offsets[heads], places[group] = ROOT, root + 1 + places[group], root + 1
    for wanted in (MAIN_SUBTREE, 0):
        for span in range(len(spans)):
            if origins[span] & MAIN_SUBTREE == wanted:
                group = 2 * spans[span].head + spans[span].coordinated
                arcs.antecedent[places[group]] = span
                places[group] += 1
    for head in range(heads):
        for arc in range(arcs.offsets[head], arcs.offsets[head + 1]):
            arcs.anaphor[arc] = arcs.antecedent[arcs.offsets[head] + 1]
    return heads


def span_arcs(spans: Array, origins: Array, token_count: int) -> Arcs:
    """Each head's arcs are the root and its spans, of which the main one comes first and stands for it as the anaphor.

    A coordination is not its first conjunct.
    """
    arcs = room_for_arcs(len(spans), 2 * len(spans))
    return first_arcs(arcs, _group(spans, origins, np.zeros(2 * token_count, np.int32), arcs))


@kernel
def keep_likely(
    spans: Array, arcs: Arcs, scores: Array, probabilities: Array, keeping: Keeping, of_names: Array, of_spans: Array
) -> None:
    """Give each kept span its probability. `of_spans`, and `of_names` after one spare item, start below 0."""
    for head in range(len(arcs.offsets) - 1):
        root = arcs.offsets[head]
        best = best_arc(scores, root + 1, arcs.offsets[head + 1])
        span = arcs.antecedent[best]
        of_spans[span] = np.float32(1) - probabilities[root] if keeping.by_head else probabilities[best]
        name = spans[span].name + 1
        of_names[name] = max(of_names[name], of_spans[span]) if name else of_names[name]
    for span in range(len(spans)):
        # A name that the parser broke up has several heads. Only the likeliest stands for it.
        is_kept = keeping.people and spans[span].is_person and of_spans[span] >= of_names[spans[span].name + 1]
        is_kept = is_kept or (keeping.all_noun_phrases and spans[span].kind <= Kind.NOUN)
        least = min(keeping.threshold, _LEAST_BEFORE_PRONOUN) if keeping.antecedents[span] else keeping.threshold
        if not is_kept and of_spans[span] < np.float32(least):
            of_spans[span] = -1
