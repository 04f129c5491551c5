"""One record per predicted mention, holding all that results and resolved text need to know of the tokens."""

import functools
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from coref_kernels.jit import Array
from coref_kernels.results.phrases import describe_phrases
from coref_kernels.results.places import describe_places
from coref_kernels.results.pronouns import describe_forms
from coref_kernels.results.records import MENTION_RECORD, Code
from coref_kernels.results.representatives import TALLY, choose_representatives
from coref_kernels.results.words import find_cues
from coref_nb.base.ragged import group_offsets, owners
from coref_nb.corpus.strings import Strings
from coref_nb.discourse.names import names_of
from coref_nb.discourse.speech import speech_of
from coref_nb.language.wording import CUES
from coref_nb.resolver.code_spans import mark_code, may_hold_code
from coref_nb.resolver.located import LocatedCorpus
from coref_nb.resolver.nested import Joined


@dataclass(frozen=True, eq=False)
class MentionTable:
    """The mentions of many texts. A cluster's *slot* is its number plus the row of its text's first mention."""

    texts: Sequence[str]
    records: Array  # MENTION_RECORD, in text order
    bounds: Array  # offsets of the texts into records
    own_words: Mapping[int, str] = field(default_factory=dict)  # by slot: what the user has chosen to replace with

    @staticmethod
    def of(located: LocatedCorpus) -> "MentionTable":
        mentions = located.corpus.mentions
        records = np.zeros(len(mentions), MENTION_RECORD)
        bounds = group_offsets(mentions.document, len(located.texts))
        if len(mentions):
            _describe(located, records)
            for number, text in enumerate(located.texts):
                if may_hold_code(text):
                    mark_code(text, records[bounds[number] : bounds[number + 1]])
            slots = np.zeros(2 << len(records).bit_length(), np.int32)
            choose_representatives(records, slots, np.zeros(len(records), TALLY))
            if located.is_foreign is not None:  # Like code, another language is never rewritten.
                records["code"][located.is_foreign[mentions.document]] = Code.BLOCK
        return MentionTable(located.texts, records, bounds)

    @cached_property
    def joined(self) -> Joined:
        return Joined(self.texts)

    @cached_property
    def owner(self) -> Array:
        """Each row's text."""
        return owners(self.bounds)

    @cached_property
    def base(self) -> Array:
        """For each row, that of its text's first mention."""
        return self.bounds[self.owner]

    @cached_property
    def slot(self) -> Array:
        return self.base + self.records["cluster"]

    def place(self, rows: Array | slice, field: str) -> Array:
        """An offset of the given mentions, in the joined texts."""
        return self.joined.offsets[self.owner[rows]] + self.records[field][rows]


def _describe(located: LocatedCorpus, records: Array) -> None:
    corpus, mentions = located.corpus, located.corpus.mentions
    found = located.described
    records["cluster"] = mentions.entity
    records["antecedent"] = -1 if mentions.antecedent is None else mentions.antecedent
    records["confidence"] = np.nan if mentions.confidence is None else mentions.confidence
    records["probability"] = found.columns.get("mention_probability", 1)
    strings, tokens = found.corpus.strings, found.text.tokens
    cues = np.empty(len(strings), np.int32)
    find_cues(strings.data, strings.offsets, strings.folded_hashes, *_listed_cues(), cues)
    places = [np.ascontiguousarray(column, np.int32) for column in (located.char_start, located.char_end)]
    describe_places(tokens, *places, *speech_of(found.text), found.rows, np.empty((2, 4), np.int32), records)
    describe_forms(tokens, cues, corpus.sentence_tokens, *places, found.rows, records)
    describe_phrases(tokens, cues, corpus.sentence_tokens, *places, *names_of(found.text), found.rows, records)


@functools.cache
def _listed_cues() -> tuple[Array, Array]:
    cues: dict[str, int] = defaultdict(int)
    for cue, words in CUES.items():
        for word in words.split():
            cues[word] |= cue
    hashes = Strings.of(cues).folded_hashes[1:]
    order = np.argsort(hashes)
    return hashes[order], np.array(list(cues.values()), np.int32)[order]
