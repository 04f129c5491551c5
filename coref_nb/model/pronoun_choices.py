"""What the pronoun ranker decides again: each third-person pronoun's choice among its plausible arcs."""

import numpy as np

from coref_kernels.features.chains import CHAIN, RANKED_ARC, follow_chains
from coref_kernels.jit import Array
from coref_kernels.linking.arcs import ROOT, Arcs
from coref_kernels.linking.decoding import softmax
from coref_nb.config import Config
from coref_nb.features.graph import PronounChoices, Scored
from coref_nb.mentions.constraints import constraints_of


def pronoun_choices(scored: Scored, config: Config) -> PronounChoices:
    mentions, arcs = scored.mentions, scored.graph.arcs
    probabilities, ranked = softmax(arcs.offsets, scored.scores), np.zeros(len(arcs.anaphor), RANKED_ARC)
    roots = constraints_of(mentions).entities.nodes["root"].copy()
    ranked = ranked[: follow_chains(mentions.rows, roots, arcs, probabilities, np.zeros(len(mentions), CHAIN), ranked)]
    antecedent, anaphor = arcs.antecedent.take(ranked["arc"]), arcs.anaphor.take(ranked["arc"])
    own = Arcs(np.append(antecedent == ROOT, True).nonzero()[0], antecedent, anaphor)
    whole = Scored(scored.graph, _logarithm(probabilities))
    return PronounChoices(mentions, own, whole.scores.take(ranked["arc"]), whole=whole, ranked=ranked)


def with_ranked_pronouns(choices: PronounChoices, scores: Array) -> Scored:
    whole = choices.whole.scores.copy()
    whole[choices.ranked["arc"]] = _logarithm(softmax(choices.arcs.offsets, scores))
    return Scored(choices.whole.graph, whole)


def _logarithm(probabilities: Array) -> Array:
    return np.log(probabilities + np.float32(1e-12))
