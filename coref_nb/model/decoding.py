"""From scored arcs to entities, under the constraints."""

from typing import NamedTuple

import numpy as np

from coref_kernels.jit import Array
from coref_kernels.linking.arcs import ROOT
from coref_kernels.linking.compatibility import ATTRIBUTES
from coref_kernels.linking.decoding import Clusterer, choose_arcs
from coref_kernels.linking.entities import Decoding, Entities, agree_on_genders, decode
from coref_nb.config import Config, decodes_entities
from coref_nb.features.graph import Scored
from coref_nb.mentions.constraints import constraints_of, lone_entities
from coref_nb.mentions.mention_set import MentionSet

# Added to an arc's score, by `Compatibility`. Training hardly shows such mistakes, so weights do not learn their cost.
_PENALTIES = np.array([0, -1.2, -2.5, 0, 0, 1.0], np.float32)
_MERGE_BIAS = -0.5  # A wrong merge spoils two entities.


class Decoded(NamedTuple):
    entities: Entities
    scores: Array  # after refusals and penalties
    history: Array  # ATTRIBUTES per mention: its entity's, just after its choice


class Links(NamedTuple):
    antecedent: Array  # per mention; ROOT for none
    margin: Array  # per mention: the log odds of its link
    joins: Array  # rows of (antecedent, anaphor): those links, and in aggressive merge more


def starting_entities(mentions: MentionSet, config: Config) -> Entities:
    if decodes_entities(config):
        return constraints_of(mentions).entities
    return lone_entities(mentions, must_agree=config.avoid_clashes)


def decoded(scored: Scored, config: Config, is_final: bool = True) -> Decoded:
    """Only a final decoding has the link bias and the penalties: a stage that followed would learn to undo them."""
    graph, scores, count = scored.graph, scored.scores.astype(np.float32), len(scored.graph.mentions)
    entities, history = (graph.start or starting_entities(graph.mentions, config)).copy(), np.zeros(count, ATTRIBUTES)
    if decodes_entities(config) and graph.start is None:
        agree_on_genders(entities, graph.arcs, scores, np.zeros((count, 2)))
    link_bias = config.link_bias * is_final if graph.proposals is None else _MERGE_BIAS
    pools_arcs = decodes_entities(config) or bool(config.encoder)
    rules = Decoding(link_bias, _PENALTIES * is_final, pools_arcs)
    decode(entities, graph.arcs, scores, rules, np.zeros(count), history)
    return Decoded(entities, scores, history)


def decode_links(scored: Scored, config: Config) -> Links:
    entities, scores, _ = decoded(scored, config)
    if config.clusterer == "best-first":
        antecedent, linked = entities.nodes["antecedent"].copy(), (entities.nodes["antecedent"] != ROOT).nonzero()[0]
        return Links(antecedent, entities.nodes["margin"].copy(), np.array((antecedent[linked], linked)).T)
    arcs, clusterer = scored.graph.arcs, Clusterer[config.clusterer.upper().replace("-", "_")]
    chosen, taken = choose_arcs(arcs.offsets, scores + config.link_bias * (arcs.antecedent != ROOT), clusterer)
    joins = np.column_stack((arcs.antecedent[taken], arcs.anaphor[taken]))
    return Links(arcs.antecedent[chosen], scores[chosen] - scores[scored.graph.roots], joins)
