"""From mentions to candidate arcs, and from scored arcs to each mention's antecedent."""

import typing
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from coref_kernels.jit import Array
from coref_kernels.linking.agreement import marks_of, penalise_clashes
from coref_kernels.linking.decoding import Clusterer, choose_arcs, link_margins, softmax
from coref_kernels.linking.shortlist import shortlist_entities
from coref_kernels.linking.sieves import ROOT, Arcs, arc_blocks, join_arcs
from coref_nb.config import Config, SieveName, decodes_entities
from coref_nb.features.graph import Graph
from coref_nb.mentions.mention_set import MentionSet
from coref_nb.model.entity_decoding import decoded, permitted

_NEGLIGIBLE_PROBABILITY = 2e-4
_SIEVE_NAMES = typing.get_args(SieveName)  # in the order of `Sieve`

Scored = tuple[Graph, Array]


class Links(NamedTuple):
    antecedent: Array  # per mention; ROOT for none
    margin: Array  # per mention: the log odds of its link
    joins: Array  # rows of (antecedent, anaphor): those links, and in aggressive merge more


def link_graphs(mentions: MentionSet, config: Config) -> Iterator[Graph]:
    """The candidate arcs of consecutive blocks of anaphors."""
    sieves = sum(1 << _SIEVE_NAMES.index(name) for name in set(config.sieves))
    blocks = arc_blocks(mentions.text.tokens, mentions.rows, sieves, config.window, config.reach, config.skip_embedded)
    return (Graph(mentions, permitted(mentions, arcs) if decodes_entities(config) else arcs) for arcs in blocks)


def whole_link_graph(mentions: MentionSet, config: Config) -> Graph:
    return joined(mentions, link_graphs(mentions, config))


def joined(mentions: MentionSet, graphs: Iterable[Graph]) -> Graph:
    """Consecutive blocks of arcs as one graph. Only plain arcs come in several blocks."""
    blocks = list(graphs)
    return blocks[0] if len(blocks) == 1 else Graph(mentions, join_arcs([graph.arcs for graph in blocks]))


def in_agreement(mentions: MentionSet, blocks: Iterable[Scored], config: Config, bias: float) -> Iterator[Scored]:
    if not config.avoid_clashes:
        yield from blocks
        return
    marks, leaders = marks_of(mentions.text.tokens, mentions.rows), np.arange(len(mentions), dtype=np.int32)
    for graph, scores in blocks:
        scores = scores.copy()
        penalise_clashes(graph.arcs, scores, float(bias), marks, leaders)
        yield graph, scores


def decide(mentions: MentionSet, blocks: Iterable[Scored], config: Config) -> Links:
    if decodes_entities(config):
        nodes = decoded(mentions, blocks, config.link_bias).entities.nodes
        antecedent, linked = nodes["antecedent"].copy(), (nodes["antecedent"] != ROOT).nonzero()[0]
        return Links(antecedent, nodes["margin"].copy(), np.array((antecedent[linked], linked)).T)
    clusterer = Clusterer[config.clusterer.upper().replace("-", "_")]
    antecedent, margin = np.full(len(mentions), ROOT, np.int32), np.zeros(len(mentions), np.float32)
    leaders, joins = np.arange(len(mentions), dtype=np.int32), [np.zeros((0, 2), np.int32)]
    for graph, scores in in_agreement(mentions, blocks, config, config.link_bias):
        arcs = graph.arcs
        biased = scores + np.float32(config.link_bias) * (arcs.antecedent != ROOT)
        chosen, taken = choose_arcs(arcs.offsets, biased, clusterer)
        antecedent[arcs.anaphor[chosen]] = arcs.antecedent[chosen]
        margin[arcs.anaphor[chosen]] = link_margins(arcs, scores, chosen, leaders)
        joins.append(np.column_stack((arcs.antecedent[taken], arcs.anaphor[taken])))
    return Links(antecedent, margin, np.concatenate(joins))


def entity_graph(mentions: MentionSet, blocks: Iterable[Scored], config: Config) -> Graph:
    """The second pass's choices, given the first pass's scores."""
    if not decodes_entities(config):
        return _shortlisted(mentions, *_first_pass(mentions, blocks, config))
    graph, scores, start, entities, history = decoded(mentions, blocks, 0, is_final=False)
    parents, leaders = (entities.nodes[name].copy() for name in ("antecedent", "leader"))
    shortlisted = _shortlisted(mentions, graph.arcs, softmax(graph.arcs.offsets, scores), parents, leaders)
    return replace(shortlisted, start=start, history=history)


def _first_pass(mentions: MentionSet, blocks: Iterable[Scored], config: Config) -> tuple[Arcs, Array, Array, Array]:
    """The plausible arcs with their probabilities, and each mention's antecedent and its entity's first mention."""
    parents, leaders = np.full(len(mentions), ROOT, np.int32), np.arange(len(mentions), dtype=np.int32)
    plausible, probabilities = [], [np.zeros(0, np.float32)]
    for graph, scores in in_agreement(mentions, blocks, config, 0):
        arcs = graph.arcs
        chosen, _ = choose_arcs(arcs.offsets, scores)
        parents[arcs.anaphor[chosen]] = arcs.antecedent[chosen]
        link_margins(arcs, scores, chosen, leaders)
        probability = softmax(arcs.offsets, scores)
        kept = np.flatnonzero((probability >= _NEGLIGIBLE_PROBABILITY) | (arcs.antecedent == ROOT))
        plausible.append(Arcs(np.searchsorted(kept, arcs.offsets), arcs.antecedent[kept], arcs.anaphor[kept]))
        probabilities.append(probability[kept])
    return join_arcs(plausible), np.concatenate(probabilities), parents, leaders


def _shortlisted(mentions: MentionSet, arcs: Arcs, probabilities: Array, parents: Array, leaders: Array) -> Graph:
    shortlist = shortlist_entities(mentions.rows, arcs, probabilities, parents, leaders)
    informed = mentions.with_columns(
        new_probability=shortlist.probability[shortlist.arcs.offsets[:-1]],
        follower_count=shortlist.followers["size"],
        follower_pronouns=shortlist.followers["pronouns"],
    )
    return Graph(informed, shortlist.arcs, shortlist, np.log(np.maximum(shortlist.probability, np.float32(1e-4))))
