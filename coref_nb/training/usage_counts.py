"""Learning the universal profile's lexicon from the training chains."""

import numpy as np

from coref_kernels.grammar import SemanticClass
from coref_kernels.jit import Array
from coref_nb.mentions.lexicon import Lexicon, head_phrases, word_phrases
from coref_nb.mentions.mention_set import MentionSet
from coref_nb.mentions.universal_description import MentionType
from coref_nb.mentions.usage import ATTRIBUTES, function_words
from coref_nb.training.gold import Gold
from coref_nb.training.lexicon_counts import totals_of, with_number

_LEAST_SHARE = 0.6
_ONLY_BIT = np.array([0, 1, 2, 0, 3, 0, 0, 0])


class UsageCounts:
    """Each gold mention gives its head word a vote for the attributes of the nearest personal pronoun in its chain."""

    def __init__(self, gold: Gold, document_groups: Array) -> None:
        mentions = gold.mentions
        partner = _nearest_pronouns(mentions)
        voters = np.flatnonzero(
            (partner >= 0) & (mentions["coordinated"] == 0) & (mentions["mention_type"] != MentionType.ZERO)
        )
        values = [_ONLY_BIT[mentions[name]] for name in ATTRIBUTES[:-1]]
        values.append(np.where(mentions["semantic_class"] == SemanticClass.PERSON, 1, 2))
        self._votes = np.hstack([column[partner[voters], None] == np.arange(1, 4) for column in values])
        self._groups, self._phrases = document_groups, head_phrases(mentions)[voters]
        self._group_phrases = with_number(self._phrases, document_groups[mentions["document"][voters]])
        self._function_words = word_phrases(function_words(mentions.text))

    def lexicon(self) -> Lexicon:
        """It lists all function words too, by which a model knows its languages."""
        phrases = np.union1d(self._phrases, self._function_words)
        return Lexicon(phrases, _classes(totals_of(self._phrases, self._votes, phrases)))

    def classes_without_own_document(self, mentions: MentionSet) -> Array:
        keys = with_number(head_phrases(mentions), self._groups[mentions["document"]])
        _, first, row = np.unique(keys, return_index=True, return_inverse=True)
        everywhere = totals_of(self._phrases, self._votes, head_phrases(mentions)[first])
        return _classes(everywhere - totals_of(self._group_phrases, self._votes, keys[first]))[row]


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
