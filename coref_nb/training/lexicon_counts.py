"""Where either profile's lexicon comes from: the pronouns in the training chains, or a file like Bergsma and Lin's."""

import io
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from coref_kernels.grammar import FineType, Kind, SemanticClass
from coref_kernels.jit import Array
from coref_kernels.mentions.describe import phrase_hashes
from coref_nb.base.output import StrPath
from coref_nb.base.ragged import offsets_of
from coref_nb.corpus.strings import Strings
from coref_nb.errors import InputError
from coref_nb.formats.streams import open_input
from coref_nb.mentions.lexicon import Lexicon, dominant_classes, head_phrases, lexicon_of_counts, word_phrases
from coref_nb.mentions.mention_set import MentionSet
from coref_nb.mentions.universal_description import MentionType
from coref_nb.mentions.usage import ATTRIBUTES, function_words
from coref_nb.training.gold import Gold

_PRONOUNS = (FineType.HE, FineType.SHE, FineType.IT, FineType.THEY)
_LEAST_SHARE = 0.6
_ONLY_BIT = np.array([0, 1, 2, 0, 3, 0, 0, 0])


class PronounCounts(NamedTuple):
    """What the pronouns of the training chains say of head words."""

    lexicon: Lexicon
    voters: Array  # gold mentions' `head_phrases`
    documents: Array
    votes: Array  # a row for each voter
    classes_of: Callable[[Array], Array]  # from rows of summed votes

    def classes_without_own_document(self, mentions: MentionSet, document_groups: Array) -> Array:
        """What the lexicon would say of training mentions had it not seen their documents, which hold the answer."""
        phrases = head_phrases(mentions)
        keys = _with_number(phrases, document_groups[mentions["document"]])
        keys, first, row = np.unique(keys, return_index=True, return_inverse=True)
        own = totals_of(_with_number(self.voters, document_groups[self.documents]), self.votes, keys)
        return self.classes_of(totals_of(self.voters, self.votes, phrases[first]) - own)[row]


def chain_counts(gold: Gold) -> PronounCounts:
    """For each head word, the entities that it names and that have each kind of third-person pronoun."""
    mentions, entity = gold.mentions, gold.mentions["gold_entity"]
    has_pronoun = np.zeros((entity.max() + 1, len(_PRONOUNS)), np.int64)
    for column, pronoun in enumerate(_PRONOUNS):
        has_pronoun[entity[mentions["fine_type"] == pronoun], column] = 1
    named = np.flatnonzero((mentions["kind"] <= Kind.NOUN) & (mentions["coordinated"] == 0))
    phrases = head_phrases(mentions)
    rows = named[np.unique(_with_number(phrases[named], entity[named]), return_index=True)[1]]
    voters, votes = phrases[rows], has_pronoun[entity[rows]]
    return PronounCounts(lexicon_of_counts(voters, votes), voters, mentions["document"][rows], votes, dominant_classes)


def totals_of(keys: Array, counts: Array, sought: Array) -> Array:
    """For each sought key, the sum of the rows of `counts` that have it."""
    order = np.argsort(keys)
    running = np.vstack((np.zeros((1, counts.shape[1]), np.int64), np.cumsum(counts[order], axis=0)))
    return running[np.searchsorted(keys[order], sought, "right")] - running[np.searchsorted(keys[order], sought)]


def _with_number(hashes: Array, numbers: Array) -> Array:
    return hashes + numbers.astype(np.uint64)


def read_lexicon(path: StrPath) -> Lexicon:
    """Lines of a noun phrase, a tab, and its masculine, feminine, neuter and plural counts."""
    phrases, counts = [], []
    with open_input(path) as source:
        for number, line in enumerate(io.StringIO(source.text(), newline=None), start=1):
            words = line.split()
            if not words:
                continue
            fields = line.strip().partition("\t")[2].split() or words[1:][-4:]  # A phrase may end in a number.
            if len(fields) != 4 or not all(count.isdecimal() and len(count) < 16 for count in fields):
                cause = "expected a phrase, a tab, and masculine, feminine, neuter and plural counts"
                raise InputError(cause, path, number)
            phrases.append(words[:-4])
            counts.append([int(count) for count in fields])
    if not phrases:
        raise InputError("the lexicon is empty; it needs lines of a phrase, a tab and four counts", path)
    words_of = Strings.of(word for phrase in phrases for word in phrase).folded_hashes[1:]
    hashes = phrase_hashes(words_of, offsets_of([len(phrase) for phrase in phrases]))
    return lexicon_of_counts(hashes, np.array(counts, np.int64).reshape(-1, 4))


def usage_counts(gold: Gold) -> PronounCounts:
    """The universal lexicon: a mention's head word gets a vote for the attributes of its chain's nearest pronoun."""
    mentions = gold.mentions
    partner = _nearest_pronouns(mentions)
    has_vote = (partner >= 0) & (mentions["coordinated"] == 0) & (mentions["mention_type"] != MentionType.ZERO)
    values = [_ONLY_BIT[mentions[name]] for name in ATTRIBUTES[:-1]]
    values.append(np.where(mentions["semantic_class"] == SemanticClass.PERSON, 1, 2))
    votes = np.hstack([column[partner[has_vote], None] == np.arange(1, 4) for column in values])
    voters = head_phrases(mentions)[has_vote]
    phrases = np.union1d(voters, word_phrases(function_words(mentions.text)))  # By these a model knows its languages.
    lexicon = Lexicon(phrases, _usage_classes(totals_of(voters, votes, phrases)))
    return PronounCounts(lexicon, voters, mentions["document"][has_vote], votes, _usage_classes)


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


def _usage_classes(votes: Array) -> Array:
    votes = votes.reshape(len(votes), len(ATTRIBUTES), 3)
    leads = votes.max(axis=2) > _LEAST_SHARE * votes.sum(axis=2)
    return ((votes.argmax(axis=2) + 1) * leads << 2 * np.arange(len(ATTRIBUTES))).sum(axis=1).astype(np.uint8)
