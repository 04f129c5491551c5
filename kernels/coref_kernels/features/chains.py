"""Features of a pronoun's candidate that come from the chain of likeliest links behind it. Nothing is decoded."""

import numpy as np

from coref_kernels.grammar import THIRD_PERSON, FineType, Kind, Relation, among, bucket, record_of_bytes
from coref_kernels.jit import Array, helper, kernel, max, min
from coref_kernels.linking.arcs import ROOT, Arcs

CHAIN_FEATURES = record_of_bytes(
    *("arc_odds", "chain_odds", "chain_size", "chain_share", "chain_salience", "chain_opening", "chain_subjects"),
    *("chain_pronouns", "chain_noun_distance", "chain_last_distance", "is_chain_end"),
)
# `arc` is its place among all arcs, and `noun` the latest name or noun of its antecedent's chain.
RANKED_ARC = np.dtype([("arc", "i4"), ("noun", "i4"), ("features", CHAIN_FEATURES)])
# One per mention. `chain` is its chain's first mention, whose row has the other fields.
CHAIN = np.dtype(
    [(name, "i4") for name in ("chain", "size", "subjects", "pronouns", "last", "noun")]
    + [("salience", "f4"), ("probability", "f4")]
)
_PLAUSIBLE = 0.01
_FADING, _LINK_ODDS = 0.7, 2.0  # of salience, each sentence; in favour of a link


@helper
def _odds_step(probability: float) -> int:
    return min(max(np.int64(1.5 * np.log(probability / (1.001 - probability) + 1e-9) + 12), 0), 20)


@helper
def _salience(mentions: Array, chain: np.record, sentence: int) -> float:
    return chain.salience * np.exp(np.log(_FADING) * (sentence - mentions[chain.last].sentence))


@kernel
def follow_chains(mentions: Array, roots: Array, arcs: Arcs, probabilities: Array, chains: Array, ranked: Array) -> int:
    """List third-person pronouns' root arcs and plausible links, and return how many. `roots` come from must-links."""
    row = opening = 0
    for index in range(len(mentions)):
        mention, first, stop = mentions[index], arcs.offsets[index], arcs.offsets[index + 1]
        opening = opening if mention.document == mentions[opening].document else index
        is_ranked, best = among(mention.fine_type, THIRD_PERSON) and stop > first + 1, first
        for arc in range(first + 1, stop):
            best = arc if probabilities[arc] > probabilities[best] / (_LINK_ODDS if best == first else 1) else best
            chains[chains[arcs.antecedent[arc]].chain].probability += probabilities[arc] * is_ranked
        for arc in range(first, stop if is_ranked else first):
            antecedent = arcs.antecedent[arc]
            if antecedent != ROOT and probabilities[arc] < _PLAUSIBLE:
                continue
            listed, own, row = ranked[row], ranked[row].features, row + 1
            listed.arc, listed.noun = arc, index
            own.arc_odds = _odds_step(np.float64(probabilities[arc]))
            if antecedent != ROOT:
                chain = chains[chains[antecedent].chain]
                own.chain_odds, listed.noun = _odds_step(np.float64(chain.probability)), chain.noun
                own.chain_size, own.chain_subjects = bucket(chain.size + 0), bucket(chain.subjects + 0)
                own.chain_share = bucket(64 * chain.size // (index - opening + 1))
                own.chain_salience = bucket(np.int64(4 * _salience(mentions, chain, mention.sentence)))
                own.chain_opening = bucket(chain.chain - opening)
                own.chain_pronouns, own.is_chain_end = chain.pronouns, chain.last == antecedent
                own.chain_noun_distance = bucket(mention.sentence - mentions[chain.noun].sentence)
                own.chain_last_distance = bucket(mention.sentence - mentions[chain.last].sentence)
        for arc in range(first + 1, stop if is_ranked else first):
            chains[chains[arcs.antecedent[arc]].chain].probability = 0
        linked = roots[index] if roots[index] < index else arcs.antecedent[best]
        chains[index].chain = chains[linked].chain if linked != ROOT else index
        chain, is_subject = chains[chains[index].chain], mention.relation == Relation.NSUBJ
        chain.salience = 1 + is_subject + (_salience(mentions, chain, mention.sentence) if chain.size else 0.0)
        chain.noun = index if mention.kind <= Kind.NOUN or chain.size == 0 else chain.noun
        chain.size, chain.subjects, chain.last = chain.size + 1, chain.subjects + is_subject, index
        if mention.kind == Kind.PRONOUN:  # A bit for the first and second person, and one each for the others.
            chain.pronouns |= 1 << max(mention.fine_type - FineType.YOU.value, 0)
    return row
