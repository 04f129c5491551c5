"""From what the linear stages found to the network's choices, and from its scores back to mentions and arcs."""

import numpy as np

from coref_kernels.base.components import first_connected
from coref_kernels.grammar import Kind
from coref_kernels.jit import Array
from coref_kernels.linking.arcs import ROOT, Arcs
from coref_kernels.linking.decoding import choose_arcs, softmax
from coref_nb.base.ragged import group_offsets, offsets_of, owners, pair_keys, ranges
from coref_nb.config import Config
from coref_nb.encoder.choices import Choices
from coref_nb.encoder.windows import windows_of
from coref_nb.features.graph import Graph, Scored
from coref_nb.mentions.candidates import head_groups, text_order_keys
from coref_nb.mentions.mention_set import MentionSet
from coref_nb.model.decoding import decode_links
from coref_nb.model.graphs import link_blocks, permitted

# How many preceding mentions each kind of anaphor may choose from, besides those that sieves propose.
_NEARBY = {Kind.NAME: 8, Kind.NOUN: 6, Kind.PRONOUN: 24, Kind.DEMONSTRATIVE: 8, Kind.VERB: 0}
_LEAST_ENTITY_PROBABILITY, _LEAST_SPAN_PROBABILITY, _NEGLIGIBLE_PROBABILITY = 2e-3, 2e-3, 1e-4
_LAST = np.iinfo(np.int32).max


def choices_of(scored: Scored, config: Config) -> Choices:
    mentions, linear, joins = scored.mentions, scored.graph.arcs, decode_links(scored, config).joins
    entity = np.append(first_connected(len(mentions), joins[:, 0], joins[:, 1]), ROOT)
    probability = softmax(linear.offsets, scored.scores)
    plausible = np.flatnonzero((probability >= _NEGLIGIBLE_PROBABILITY) | (linear.antecedent == ROOT))
    known = _arc_keys(linear.anaphor[plausible], linear.antecedent[plausible])
    sieved = (_arc_keys(arcs.anaphor, arcs.antecedent) for arcs in link_blocks(mentions, config))
    keys = np.unique(np.concatenate([known, _nearby(mentions, config), *sieved]))
    arcs = _arcs_of(keys, len(mentions))
    own = np.zeros(len(keys), np.float32)
    own[np.searchsorted(keys, known)] = probability[plausible]
    entity_keys = _arc_keys(arcs.anaphor, entity[arcs.antecedent])
    _, group, sizes = np.unique(entity_keys, return_inverse=True, return_counts=True)
    of_entity = np.bincount(group, own).astype(np.float32)[group]
    prior = np.log((of_entity + _LEAST_ENTITY_PROBABILITY) / sizes[group]).astype(np.float32)
    return Choices(
        *(mentions, arcs, prior),
        spans=_span_choices(mentions),
        entity_probability=of_entity,
        own_probability=own,
        doubt=1 - of_entity[choose_arcs(arcs.offsets, of_entity)[0]],
        windows=windows_of(mentions.corpus, not mentions.text.is_universal),
    )


def _arc_keys(anaphor: Array, antecedent: Array) -> Array:
    """They sort as arcs do: by anaphor, then the root, then the nearest."""
    return pair_keys(anaphor, np.where(antecedent == ROOT, 0, anaphor - antecedent))


def _arcs_of(keys: Array, mention_count: int) -> Arcs:
    anaphor, distance = (keys >> 32).astype(np.int32), (keys & _LAST).astype(np.int32)
    offsets = group_offsets(anaphor, mention_count).astype(np.int64)
    return Arcs(offsets, np.where(distance == 0, np.int32(ROOT), anaphor - distance), anaphor)


def _nearby(mentions: MentionSet, config: Config) -> Array:
    earlier = np.arange(len(mentions)) - np.searchsorted(mentions["document"], mentions["document"])
    counts = np.minimum(np.array([_NEARBY[kind] for kind in Kind])[mentions["kind"]], earlier) + 1
    arcs = _arcs_of(pair_keys(owners(offsets_of(counts)), ranges(np.zeros_like(counts), counts)), len(mentions))
    arcs = permitted(mentions, arcs, config)
    return _arc_keys(arcs.anaphor, arcs.antecedent)


def _span_choices(mentions: MentionSet) -> Graph:
    every = np.arange(len(mentions), dtype=np.int32)
    if mentions.candidates is None:
        lone = Arcs(np.arange(len(mentions) + 1), np.full(len(mentions), ROOT, np.int32), every)
        return Graph(mentions, lone, prior=np.zeros(len(mentions), np.float32))
    graph, offsets, scores = Graph(*mentions.candidates[:2]), mentions.candidates[1].offsets, mentions.candidates[2]
    heads = head_groups(graph.mentions)[graph.arcs.anaphor[graph.roots]]
    group = np.searchsorted(heads, head_groups(mentions))
    arcs, mention = ranges(offsets[group], offsets[group + 1]), np.repeat(every, np.diff(offsets)[group])
    span, probability = graph.arcs.antecedent[arcs], softmax(offsets, scores)[arcs]
    stands = graph.mentions.start[span] == mentions.start[mention]
    stands &= graph.mentions.end[span] == mentions.end[mention]
    kept = (span == ROOT) | stands | (probability >= _LEAST_SPAN_PROBABILITY)
    chosen = Arcs(group_offsets(mention[kept], len(mentions)).astype(np.int64), span[kept], mention[kept])
    return Graph(graph.mentions, chosen, prior=np.log(probability[kept] + np.float32(1e-6)))


def rescored(choices: Choices, scores: Array) -> Scored:
    """The links between the mentions with their new spans."""
    arcs, count = choices.arcs, len(choices.mentions)
    of_links, of_spans = np.split(scores, [len(arcs.anaphor)])
    mentions = _with_best_spans(choices, of_spans)
    order = np.argsort(text_order_keys(mentions.start, mentions.end), kind="stable")
    row = np.append(np.argsort(order), ROOT)
    backward = np.flatnonzero(row[arcs.antecedent] < row[arcs.anaphor])
    keys = _arc_keys(row[arcs.anaphor[backward]], row[arcs.antecedent[backward]])
    in_order = np.argsort(keys)
    return Scored(Graph(mentions.take(order), _arcs_of(keys[in_order], count)), of_links[backward[in_order]])


def _with_best_spans(choices: Choices, scores: Array) -> MentionSet:
    mentions, spans = choices.mentions, choices.spans
    if spans.mentions is mentions:
        return mentions
    without_root = scores.copy()
    without_root[spans.roots] = -np.inf
    best, _ = choose_arcs(spans.arcs.offsets, without_root)
    chosen = spans.mentions.take(spans.arcs.antecedent[best])
    probability = softmax(spans.arcs.offsets, scores)[best]
    return chosen.with_columns(**{**mentions.columns, **chosen.columns, "mention_probability": probability})
