"""The gender and number lexicon: how often each phrase is referred to as he, she, it and they."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coref_kernels.base.key_table import KeyTable, build_table, find_all
from coref_kernels.grammar import Kind, Relation
from coref_kernels.jit import Array
from coref_kernels.mentions.attributes import assign_attributes
from coref_kernels.mentions.describe import phrase_hashes
from coref_nb.errors import warn
from coref_nb.language.english import WORD_KINDS
from coref_nb.mentions.document import Document
from coref_nb.mentions.mention_set import MentionSet
from coref_nb.mentions.usage import function_words, note_usage

_LEAST_SHARE = 2 / 3
_FEWEST_TO_JUDGE, _LEAST_FAMILIAR_SHARE = 50, 0.4


@dataclass(frozen=True, eq=False)
class Lexicon:
    phrases: Array  # sorted uint64 hashes, as in a mention's `text`
    classes: Array  # uint8 LexiconClass

    @cached_property
    def _table(self) -> KeyTable:
        return build_table(self.phrases, self.classes.astype(np.uint32))

    def find(self, phrases: Array) -> Array:
        return find_all(self._table, phrases).astype(np.uint8)

    def classify(self, mentions: MentionSet) -> Array:
        """The class of each mention's whole text or, failing that, of its head word."""
        if mentions.text.is_universal:
            return self.find(head_phrases(mentions))
        whole = self.find(mentions["text"])
        return np.where(whole != 0, whole, self.find(head_phrases(mentions)))

    def over(self, other: "Lexicon") -> "Lexicon":
        """Both lexicons; where they differ, this one wins."""
        phrases, first = np.unique(np.concatenate((self.phrases, other.phrases)), return_index=True)
        return Lexicon(phrases, np.concatenate((self.classes, other.classes))[first])


def head_phrases(mentions: MentionSet) -> Array:
    return word_phrases(mentions["head_word"])


def word_phrases(words: Array) -> Array:
    return phrase_hashes(words, np.arange(len(words) + 1))


def check_familiar(text: Document, lexicon: Lexicon) -> None:
    """Warn of input that the universal profile would misread: it knows a language by its function words."""
    words = word_phrases(function_words(text))
    if len(words) >= _FEWEST_TO_JUDGE and np.isin(words, lexicon.phrases).mean() < _LEAST_FAMILIAR_SHARE:
        warn("the model's training corpus has few of this text's function words; it seems to be in another language")
    if len(words) >= _FEWEST_TO_JUDGE and np.mean(text.column("relation") == Relation.DEP) > _LEAST_FAMILIAR_SHARE:
        warn("many relations in these trees are not those of Universal Dependencies; expect poor results")


def dominant_classes(counts: Array) -> Array:
    """For rows of masculine, feminine, neuter and plural counts, the class that clearly leads, if one does."""
    leads = (counts.max(axis=1) > 0) & (counts.max(axis=1) >= _LEAST_SHARE * counts.sum(axis=1))
    return np.where(leads, counts.argmax(axis=1) + 1, 0).astype(np.uint8)


def lexicon_of_counts(phrases: Array, counts: Array) -> Lexicon:
    distinct, rows = np.unique(phrases, return_inverse=True)
    totals = np.zeros((len(distinct), 4), np.int64)
    np.add.at(totals, rows, counts)
    classes = dominant_classes(totals)
    return Lexicon(distinct[classes != 0], classes[classes != 0])


def with_attributes(mentions: MentionSet, classes: Array, trusts_names: bool = True) -> MentionSet:
    """Give newly described mentions their gender, number and semantic class. `classes` are the lexicon's."""
    text, rows = mentions.text, mentions.rows
    if text.is_universal:
        rows["name"], rows["naming_head"] = -1, rows["head"]
        return note_usage(mentions, classes)
    is_participant, utterances = np.zeros(len(text.tokens) + 1, np.bool_), text.speech.utterances
    is_participant[utterances["speaker"]] = is_participant[utterances["hearer"]] = True
    rows["lexicon_class"] = classes * (rows["kind"] <= Kind.NOUN.value)
    word_kinds = WORD_KINDS.of(mentions.corpus.strings)
    assign_attributes(text.tokens, word_kinds, text.names.rows, text.names.name_at, is_participant, trusts_names, rows)
    return MentionSet(text, rows, mentions.columns)
