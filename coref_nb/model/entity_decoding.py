"""Decoding with entities as its unit, from the ties that names and speakers give to the merging of whole entities."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from coref_kernels.base.repeats import find_repeats
from coref_kernels.jit import Array
from coref_kernels.linking.decoding import softmax
from coref_kernels.linking.entities import FIT_SCORES, Entities, decode, permit_arcs, settle_genders
from coref_kernels.linking.merging import propose_merges, reopen
from coref_kernels.linking.parties import HINTS
from coref_kernels.linking.sieves import Arcs, join_arcs
from coref_kernels.linking.traits import TRAITS
from coref_nb.discourse.grounds import grounds_of
from coref_nb.features.graph import Graph
from coref_nb.mentions.mention_set import MentionSet

_MERGE_BIAS = -0.5  # A wrong merge spoils two entities.


class Decoded(NamedTuple):
    graph: Graph
    scores: Array  # after refusals and penalties
    start: Entities  # before the first choice
    entities: Entities
    history: Array  # TRAITS per mention: its entity's, just after its choice


def permitted(mentions: MentionSet, arcs: Arcs) -> Arcs:
    """With arcs to the parties that speech points to. Arcs that decoding would refuse are not scored or learned."""
    grounds, room = grounds_of(mentions), len(arcs.anaphor) + HINTS * len(arcs.offsets)
    kept = Arcs(np.zeros_like(arcs.offsets), np.empty(room, np.int32), np.empty(room, np.int32))
    size = permit_arcs(grounds.entities, arcs, grounds.parties["hints"], kept)
    return Arcs(kept.offsets, kept.antecedent[:size], kept.anaphor[:size])


def decoded(
    mentions: MentionSet, blocks: Iterable[tuple[Graph, Array]], link_bias: float, is_final: bool = True
) -> Decoded:
    """Only a final decoding adds the fixed scores: a stage that followed would learn to undo them."""
    scored = list(blocks)
    graph = scored[0][0] if len(scored) == 1 else Graph(mentions, join_arcs([graph.arcs for graph, _ in scored]))
    scores = np.concatenate([np.zeros(0, np.float32), *(scores for _, scores in scored)], dtype=np.float32)
    if (start := graph.start) is None:
        start = grounds_of(mentions).entities.copy()
        settle_genders(start, graph.arcs, softmax(graph.arcs.offsets, scores), np.zeros((len(mentions), 2), np.float32))
    entities, history = start.copy(), np.zeros(len(mentions), TRAITS)
    decode(
        entities,
        graph.arcs,
        scores,
        float(link_bias if graph.proposals is None else _MERGE_BIAS),
        FIT_SCORES * is_final,
        history,
    )
    return Decoded(graph, scores, start, entities, history)


def merge_graph(mentions: MentionSet, linked: Decoded) -> Graph:
    """Each entity's first mention chooses among earlier entities, and decoding goes on from where it stopped."""
    arcs, entities = linked.graph.arcs, linked.entities
    same_head = np.ascontiguousarray(find_repeats(mentions["stem"], mentions["document"])["previous"])
    proposals = propose_merges(mentions.rows, entities, arcs, softmax(arcs.offsets, linked.scores), same_head)
    reopen(entities, proposals.summaries)
    return Graph(mentions, proposals.arcs, start=entities, proposals=proposals)
