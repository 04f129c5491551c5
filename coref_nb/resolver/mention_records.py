"""Filling in mention records from the tokens: positions, links and the form of a replacement."""

import numpy as np

from coref_kernels.jit import Array
from coref_kernels.results.phrases import describe_phrases
from coref_kernels.results.places import describe_places
from coref_kernels.results.pronouns import describe_forms
from coref_kernels.results.records import WordCue
from coref_nb.base.ragged import offsets_of
from coref_nb.corpus.strings import Strings
from coref_nb.language.word_lists import WordList, flags_by_word
from coref_nb.language.wording import CUES
from coref_nb.resolver.located import LocatedCorpus

_CUES = WordList(flags_by_word(CUES), np.int32)

_LETTER_CASE = np.array([byte.isupper() - (byte.islower() << 30) for byte in (bytes([code]) for code in range(256))])


def describe_mentions(located: LocatedCorpus, base: Array, records: Array) -> None:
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
