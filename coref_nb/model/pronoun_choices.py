"""What the pronoun ranker decides again: each third-person pronoun's choice among its plausible arcs."""

import numpy as np

from coref_kernels.discourse.utterances import UtteranceKind
from coref_kernels.features.chains import CHAIN, RANKED_ARC, follow_chains
from coref_kernels.grammar import FineType, NamedEntity, Relation, members
from coref_kernels.jit import Array
from coref_kernels.linking.arcs import ROOT, Arcs
from coref_kernels.linking.compatibility import ANYTHING, PERSON
from coref_kernels.linking.decoding import softmax
from coref_nb.config import Config
from coref_nb.features.graph import PronounChoices, Scored
from coref_nb.mentions.candidates import in_mask
from coref_nb.mentions.constraints import constraints_of

# People ask again about what they asked about before. The corpora hold too few such questions to teach that.
_TOPIC_BIAS, _SHORT_TURN = np.float32(3), 25
# Nor do they hold many an *it* of the weather or the time. These are the knowledge table's classes of such words.
_AMBIENT_BIAS, _AMBIENT_CLUSTERS = np.float32(5), np.array([231, 290, 344, 750, 863])  # day, noon, dusk, Monday, rain
_SUBJECTS, _COMPLEMENT_REACH = members(Relation.NSUBJ, Relation.EXPL), np.arange(4)
_TINY = np.float32(1e-12)


def pronoun_choices(scored: Scored, config: Config) -> PronounChoices:
    mentions, arcs = scored.mentions, scored.graph.arcs
    probabilities, ranked = softmax(arcs.offsets, scored.scores), np.zeros(len(arcs.anaphor), RANKED_ARC)
    roots = constraints_of(mentions).entities.nodes["root"].copy()
    ranked = ranked[: follow_chains(mentions.rows, roots, arcs, probabilities, np.zeros(len(mentions), CHAIN), ranked)]
    antecedent, anaphor = arcs.antecedent.take(ranked["arc"]), arcs.anaphor.take(ranked["arc"])
    own = Arcs(np.concatenate(((antecedent == ROOT).nonzero()[0], [len(ranked)])), antecedent, anaphor)
    whole = Scored(scored.graph, logarithm(probabilities))
    return PronounChoices(mentions, own, whole.scores.take(ranked["arc"]), whole=whole, ranked=ranked)


def with_ranked_pronouns(choices: PronounChoices, scores: Array) -> Scored:
    (scores := scores.copy())[_ambient_roots(choices)] += _AMBIENT_BIAS
    if choices.mentions.text.speech.has_turns:
        scores = scores + _TOPIC_BIAS * _follows_up(choices)
    scores = logarithm(softmax(choices.arcs.offsets, scores))
    (whole := choices.whole.scores.copy())[choices.ranked["arc"]] = scores
    return Scored(choices.whole.graph, whole)


def _ambient_roots(choices: PronounChoices) -> Array:
    """The root arc of each *it* whose predicate, or its complement, is of weather or time: "it began to snow"."""
    text, rows, pronouns = choices.mentions.text, choices.mentions.rows, choices.arcs.anaphor.take(choices.roots)
    is_subject_it = (rows["fine_type"][pronouns] == FineType.IT.value) & in_mask(rows["relation"][pronouns], _SUBJECTS)
    if not len(roots := choices.roots[is_subject_it]):
        return roots
    tokens, governor = text.tokens, rows["governor"][pronouns[is_subject_it], None]
    near = np.minimum(governor + _COMPLEMENT_REACH, len(tokens) - 1)
    is_complement = (tokens["head"][near] == governor) & (tokens["relation"][near] == Relation.XCOMP.value)
    is_ambient = (text.knowledge["fine_cluster"][tokens["string"][near], None] == _AMBIENT_CLUSTERS).any(2)
    is_ambient |= tokens["entity"][near] == NamedEntity.TIME.value
    return np.asarray(roots[(is_ambient & ((near == governor) | is_complement)).any(1)])


def _follows_up(choices: PronounChoices) -> Array:
    """Whether an arc leads from a short turn to what agrees with it in that speaker's earlier turn."""
    (utterance, _, said), head, arcs = choices.mentions.text.speech, choices.mentions.head, choices.arcs
    is_short = (said["kind"] > UtteranceKind.QUOTATION.value) & (said["end"] - said["start"] <= _SHORT_TURN)
    own, earlier = utterance.take(head.take(arcs.anaphor)), utterance.take(head.take(arcs.antecedent))
    is_same_speaker = said["speaker_id"][earlier] == said["speaker_id"][own]
    attributes = constraints_of(choices.mentions).entities.attributes
    likely = np.where(attributes["entity_type"], ANYTHING & ~PERSON, attributes["likely"])
    agrees = (likely[arcs.anaphor] & likely[arcs.antecedent] != 0) & (arcs.antecedent != ROOT)
    return np.asarray(is_short[own] & is_same_speaker & (earlier < own) & agrees)


def logarithm(probabilities: Array) -> Array:
    """In their own memory, since a long document has many arcs."""
    return np.log(np.add(probabilities, _TINY, out=probabilities), out=probabilities)
