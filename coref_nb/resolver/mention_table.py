"""One record per predicted mention, holding all that results and resolved text need to know of the tokens."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from coref_kernels.base.records import filled
from coref_kernels.jit import Array
from coref_kernels.results.phrases import describe_phrases
from coref_kernels.results.places import describe_places
from coref_kernels.results.pronouns import describe_forms
from coref_kernels.results.records import MENTION_RECORD, Code, WordCue
from coref_kernels.results.representatives import TALLY, choose_representatives
from coref_nb.base.ragged import offsets_of, owners, pair_keys
from coref_nb.corpus.prose import FIXED, UNFIT, Prose, source_spans
from coref_nb.corpus.strings import Strings
from coref_nb.language.word_lists import WordList, flags_by_word
from coref_nb.language.wording import CUES
from coref_nb.resolver.located import LocatedCorpus

_CUES = WordList(flags_by_word(CUES), np.int32)

_LETTER_CASE = np.array([byte.isupper() - (byte.islower() << 30) for byte in (bytes([code]) for code in range(256))])


@dataclass(frozen=True, eq=False)
class MentionTable:
    """The mentions of many texts."""

    texts: Sequence[str]
    records: Array  # MENTION_RECORD, in text order
    bounds: Array  # offsets of the texts into records
    own_words: Mapping[int, Mapping[int, str]] = field(default_factory=dict)  # the user's, by text and cluster

    @staticmethod
    def of(located: LocatedCorpus) -> "MentionTable":
        mentions = located.corpus.mentions
        records = filled(len(mentions), MENTION_RECORD, 0)
        table = MentionTable(located.texts, records, mentions.document.searchsorted(np.arange(len(located.texts) + 1)))
        if not len(mentions):
            return table
        _describe_mentions(located, table.base, records)
        for number, text in enumerate(located.texts):
            if isinstance(text, Prose):
                own = records[table.rows_of(number)]
                for flag, role in (("code", FIXED), ("unfit", UNFIT)):
                    before = offsets_of(text.roles & role != 0)
                    own[flag] |= before[own["name_end"]] > before[own["name_start"]]
        first: dict[int, int] = {}
        keys = pair_keys(table.base + records["cluster"], records["words"]).tolist()
        records["spelling"] = list(map(first.setdefault, keys, records["row"].tolist()))
        choose_representatives(records, np.zeros(len(records), TALLY))
        if located.is_foreign is not None and np.count_nonzero(located.is_foreign):  # Like code, it is left alone.
            records["code"][located.is_foreign[mentions.document]] = Code.BLOCK
        return table

    @cached_property
    def owner(self) -> Array:
        """Each row's text."""
        return owners(self.bounds)

    @cached_property
    def base(self) -> Array:
        """For each row, that of its text's first mention."""
        return self.bounds[self.owner]

    @cached_property
    def in_source(self) -> Array:
        """Where each mention starts and ends in its text's source. The records count characters of the prose."""
        return np.array(source_spans(self.texts, self.bounds, self.records["start"], self.records["end"])).T

    def rows_of(self, text: int) -> slice:
        return slice(*self.bounds[text : text + 2].tolist())


def _describe_mentions(located: LocatedCorpus, base: Array, records: Array) -> None:
    """`base` has, for each mention, the row of its text's first."""
    corpus, links, found = located.corpus, located.corpus.mentions, located.found
    assert found is not None
    records["row"], records["cluster"] = np.arange(len(records)) - base, links.entity - links.entity[base]
    records["antecedent"] = -1 if links.antecedent is None else np.maximum(links.antecedent - base, -1)
    records["confidence"] = np.nan if links.confidence is None else links.confidence
    records["probability"] = found.columns.get("mention_probability", 1)

    tokens, cues = found.text.tokens, _word_cues(found.corpus.strings)
    places = [np.ascontiguousarray(column, np.int32) for column in (located.char_start, located.char_end)]
    describe_places(tokens, corpus.document_tokens, *places, *found.text.speech, found.rows, records)
    describe_forms(tokens, cues, corpus.sentence_tokens, *places, found.rows, records)
    describe_phrases(tokens, cues, corpus.sentence_tokens, *places, *found.text.names, found.rows, records)


def _word_cues(strings: Strings) -> Array:
    """The `WordCue` bits of each string."""

    # One sum counts capitals, and a small letter outweighs any number of them.
    letters = offsets_of(_LETTER_CASE.take(strings.data), np.int64)[strings.offsets]
    is_shouted = letters[1:] - letters[:-1] > 1
    return _CUES.of(strings) | is_shouted * np.int32(WordCue.SHOUTED)
