"""The choices that the linear stages score: links between mentions, and for two optional passes, between entities."""

import typing
from collections.abc import Iterator

import numpy as np

from coref_kernels.base.repeats import find_repeats
from coref_kernels.linking.arcs import Arcs, first_arcs, join_arcs, room_for_arcs
from coref_kernels.linking.decoding import softmax
from coref_kernels.linking.entities import permit_arcs
from coref_kernels.linking.merging import propose_merges, reopen
from coref_kernels.linking.participants import ANTECEDENTS
from coref_kernels.linking.shortlist import shortlist_entities
from coref_kernels.linking.sieving import Sieving, arc_blocks
from coref_nb.config import Config, SieveName, decodes_entities
from coref_nb.features.graph import Graph, Scored
from coref_nb.mentions.constraints import constraints_of
from coref_nb.mentions.mention_set import MentionSet
from coref_nb.model.decoding import decoded

_SIEVE_NAMES = typing.get_args(SieveName)  # in the order of `Sieve`
_PRONOUN_WINDOW = 18
_LEAST_PRIOR = np.float32(1e-4)


def link_blocks(mentions: MentionSet, config: Config) -> Iterator[Arcs]:
    """The candidate arcs of consecutive blocks of anaphors, whose features stay in the processor's cache."""
    sieves = sum(1 << _SIEVE_NAMES.index(name) for name in set(config.sieves))
    pronoun_window = _PRONOUN_WINDOW * config.pronoun_ranker
    rules = Sieving(sieves, config.window, config.reach, config.skip_embedded, config.arc_threshold, pronoun_window)
    blocks = arc_blocks(mentions.text.tokens, mentions.rows, mentions["mention_probability"], rules)
    return (permitted(mentions, arcs, config) for arcs in blocks)


def link_graph(mentions: MentionSet, config: Config) -> Graph:
    return Graph(mentions, join_arcs(list(link_blocks(mentions, config))))


def permitted(mentions: MentionSet, arcs: Arcs, config: Config) -> Arcs:
    """With arcs to the participants that speech points to. Arcs against the constraints are not scored or learned."""
    if not decodes_entities(config):
        return arcs
    constraints, anaphors = constraints_of(mentions), len(arcs.offsets) - 1
    kept = room_for_arcs(anaphors, len(arcs.anaphor) + ANTECEDENTS * anaphors)
    permit_arcs(constraints.entities, arcs, constraints.participants["antecedents"], kept)
    return first_arcs(kept, anaphors)


def entity_graph(links: Scored, config: Config) -> Graph:
    """Each anaphor chooses again, among the few entities that a first decoding found likeliest."""
    entities, scores, history = decoded(links, config, is_final=False)
    mentions, arcs = links.mentions, links.graph.arcs
    parents, roots = entities.nodes["antecedent"].copy(), entities.nodes["root"].copy()
    shortlist = shortlist_entities(mentions.rows, arcs, softmax(arcs.offsets, scores), parents, roots)
    mentions = mentions.with_columns(
        new_probability=shortlist.probability[shortlist.arcs.offsets[:-1]],
        follower_count=shortlist.followers["size"],
        follower_pronouns=shortlist.followers["pronouns"],
    )
    prior = np.log(np.maximum(shortlist.probability, _LEAST_PRIOR))
    return Graph(mentions, shortlist.arcs, prior, shortlist=shortlist, history=history)


def merge_graph(links: Scored, config: Config) -> Graph:
    """Each entity's first mention chooses among earlier entities, and decoding goes on from where it stopped."""
    (entities, scores, _), mentions, arcs = decoded(links, config), links.mentions, links.graph.arcs
    same_head = np.ascontiguousarray(find_repeats(mentions["stem"], mentions["document"])["previous"])
    proposals = propose_merges(mentions.rows, entities, arcs, softmax(arcs.offsets, scores), same_head)
    reopen(entities, proposals.summaries)
    return Graph(mentions, proposals.arcs, proposals=proposals)
