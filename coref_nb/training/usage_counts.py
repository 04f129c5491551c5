"""Learning the universal profile's lexicon from the training chains."""

import numpy as np

from coref_kernels.grammar import SemanticClass
from coref_kernels.jit import Array
from coref_nb.mentions.lexicon import Lexicon, head_phrases, word_phrases
from coref_nb.mentions.mention_set import MentionSet
from coref_nb.mentions.universal_description import MentionType
from coref_nb.mentions.usage import ATTRIBUTES, function_words
from coref_nb.training.gold import Gold
from coref_nb.training.lexicon_counts import PronounCounts, totals_of

_LEAST_SHARE = 0.6
_ONLY_BIT = np.array([0, 1, 2, 0, 3, 0, 0, 0])


def usage_counts(gold: Gold) -> PronounCounts:
    """Each gold mention gives its head word a vote for the attributes of the nearest personal pronoun in its chain."""
    mentions = gold.mentions
    partner = _nearest_pronouns(mentions)
    has_vote = (partner >= 0) & (mentions["coordinated"] == 0) & (mentions["mention_type"] != MentionType.ZERO)
    values = [_ONLY_BIT[mentions[name]] for name in ATTRIBUTES[:-1]]
    values.append(np.where(mentions["semantic_class"] == SemanticClass.PERSON, 1, 2))
    votes = np.hstack([column[partner[has_vote], None] == np.arange(1, 4) for column in values])
    voters = head_phrases(mentions)[has_vote]
    phrases = np.union1d(voters, word_phrases(function_words(mentions.text)))  # By these a model knows its languages.
    lexicon = Lexicon(phrases, _classes(totals_of(voters, votes, phrases)))
    return PronounCounts(lexicon, voters, mentions["document"][has_vote], votes, _classes)


def _nearest_pronouns(mentions: MentionSet) -> Array:
    """For each mention, the closest other one of its entity that is a personal pronoun or a zero, or -1."""
    order = np.argsort(mentions["gold_entity"], kind="stable")
    pronouns = np.flatnonzero(np.isin(mentions["mention_type"], (MentionType.PERSONAL, MentionType.ZERO))[order])
    places, rows = np.arange(len(order)), np.append(order[pronouns], -1)
    sides = np.stack((rows[np.searchsorted(pronouns, places) - 1], rows[np.searchsorted(pronouns, places, "right")]))
    sides[mentions["gold_entity"][sides] != mentions["gold_entity"][order]] = -1
    distance = np.where(sides >= 0, np.abs(mentions.head[sides] - mentions.head[order]), len(mentions.text.tokens))
    nearest = np.empty(len(order), np.int64)
    nearest[order] = sides[distance.argmin(axis=0), places]
    return nearest


def _classes(votes: Array) -> Array:
    votes = votes.reshape(len(votes), len(ATTRIBUTES), 3)
    leads = votes.max(axis=2) > _LEAST_SHARE * votes.sum(axis=2)
    return ((votes.argmax(axis=2) + 1) * leads << 2 * np.arange(len(ATTRIBUTES))).sum(axis=1).astype(np.uint8)
