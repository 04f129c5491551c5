"""Where the lexicon's counts come from: the pronouns in the training chains, or a file like Bergsma and Lin's."""

import io
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from coref_kernels.grammar import FineType, Kind
from coref_kernels.jit import Array
from coref_kernels.mentions.describe import phrase_hashes
from coref_nb.base.output import StrPath
from coref_nb.base.ragged import offsets_of
from coref_nb.corpus.strings import Strings
from coref_nb.errors import InputError
from coref_nb.formats.streams import open_input
from coref_nb.mentions.lexicon import Lexicon, dominant_classes, head_phrases, lexicon_of_counts
from coref_nb.mentions.mention_set import MentionSet
from coref_nb.training.gold import Gold

_PRONOUNS = (FineType.HE, FineType.SHE, FineType.IT, FineType.THEY)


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
                raise InputError(
                    "expected a phrase, a tab, and masculine, feminine, neuter and plural counts", path, number
                )
            phrases.append(words[:-4])
            counts.append([int(count) for count in fields])
    if not phrases:
        raise InputError("the lexicon is empty; it needs lines of a phrase, a tab and four counts", path)
    words_of = Strings.of(word for phrase in phrases for word in phrase).folded_hashes[1:]
    hashes = phrase_hashes(words_of, offsets_of([len(phrase) for phrase in phrases]))
    return lexicon_of_counts(hashes, np.array(counts, np.int64).reshape(-1, 4))
