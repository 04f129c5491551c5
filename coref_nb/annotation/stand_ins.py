"""Showing the annotator a plain name in the place of one that it would misread: Will, greta, IT, [CUSTOMER]."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coref_kernels.annotation import stand_ins as clue
from coref_kernels.annotation.stand_ins import CLUES, Doubt, describe_types, join_subjects, place_stand_ins
from coref_kernels.discourse.name_records import Sort
from coref_kernels.jit import Array
from coref_nb.annotation.tagset import TAGS
from coref_nb.annotation.vocabulary import label_numbers
from coref_nb.base.ragged import owners
from coref_nb.corpus.columns import Corpus
from coref_nb.corpus.strings import Strings
from coref_nb.language.english import Codes
from coref_nb.language.given_names import ALSO_WORDS, look_up_given_names
from coref_nb.language.knowledge import word_knowledge
from coref_nb.language.placeholders import joined_words

_STAND_INS = ("Robert", "Susan", "Henderson", "Microsoft", "Lisbon", "IBM", "USA", "Excel", "*")
_BY_SORT = np.zeros(len(Sort), np.int32)
_BY_SORT[: Sort.FAMILY] = clue.NOTHING, clue.MAN, clue.FIRM, clue.PLACE, clue.THING
_ACRONYMS, _FOR_ACRONYMS = ("IT", "WHO", "US"), np.array([0, clue.ACRONYM, clue.ACRONYM, clue.COUNTRY])
_ALSO_WORDS = Codes(ALSO_WORDS)
_SMALL_WORDS = {
    clue.BE: "is was has saw brought came marks marked ended began",  # what months do too
    clue.LEADS_NOUN: "the a an my your his her its our their this that last next in of by for since until from to",
    clue.QUESTION: "?",
    clue.HE: "he him his himself",
    clue.SHE: "she her hers herself",
    clue.AND: "and",
}
_CLUE_WORDS = Codes(
    {clue.LISTED_CLUES.tolist().index(bit): words for bit, words in _SMALL_WORDS.items()}
    | {clue.QUOTE: "\" '", clue.WILL: "will"}
)
_PROPER_NOUN = 1 + TAGS.index("NNP")


class Shown(NamedTuple):
    strings: Strings  # the corpus's, and then the stand-ins
    words: Array  # an id per token
    quotes: Array  # the quotation marks among the tokens that were replaced
    asides: Array  # the tokens that stand for nothing, such as [LAUGHTER]


def with_stand_ins(corpus: Corpus) -> Shown:
    strings, words = corpus.strings, corpus.tokens.word
    types, further = _word_types(strings)
    doubtful = np.ascontiguousarray(types["doubt"]).take(words).nonzero()[0]
    if not len(doubtful):
        return Shown(strings, words, doubtful, doubtful)
    ends, shown = corpus.document_tokens[1:][owners(corpus.document_sentences)], words.copy()
    place_stand_ins(words, types, doubtful, corpus.sentence_tokens, ends, shown)
    replaced = doubtful[shown[doubtful] != words[doubtful]]
    quotes = replaced[types["doubt"][words[replaced]] == Doubt.QUOTE.value]
    asides = replaced[shown[replaced] == len(strings) + clue.NOTHING]
    return Shown(strings.extended(Strings.of((*_STAND_INS, *further))), shown, quotes, asides)


def mend_names(shown: Shown, relations: Sequence[str], tag: Array, head: Array, relation: Array) -> None:
    """Make quotation marks of those that were shown as words, and one subject of a name that was parsed as two."""
    number = {label: at for at, label in enumerate(relations)}
    tag[shown.asides] = 1 + TAGS.index("SYM")
    if len(shown.quotes):
        tag[shown.quotes[::2]], tag[shown.quotes[1::2]] = 1 + TAGS.index("``"), 1 + TAGS.index("''")
        relation[shown.quotes[relation[shown.quotes] != 0]] = number.get("punct", number["dep"])
        below = np.flatnonzero(np.isin(head, shown.quotes[relation[shown.quotes] != 0]) & (relation != 0))
        head[below] = head[head[below]]
    if "nsubj" in number and "compound" in number:
        join_subjects(tag, head, relation, _PROPER_NOUN, number["nsubj"], number["compound"])


def _word_types(strings: Strings) -> tuple[Array, list[str]]:
    """A CLUES row per string, and the stand-ins that it needs after the usual ones."""
    acronyms = _FOR_ACRONYMS.take(label_numbers(strings, _ACRONYMS))
    lists = clue.Lists(_CLUE_WORDS.of(strings), look_up_given_names(strings)[1], _ALSO_WORDS.of(strings), acronyms)
    types, has_capitals = np.zeros(len(strings), CLUES), strings.hashes != strings.folded_hashes
    describe_types(strings.data, strings.offsets, has_capitals, word_knowledge(strings), _clues_by_tag(), lists, types)
    if (joined := joined_words(strings)) is None:
        return types, []
    of_names = len(_STAND_INS) + 1 + np.arange(len(joined.names))
    for ids, stand_ins in ((joined.placeholders, _BY_SORT[joined.sorts]), (joined.names, of_names)):
        types["doubt"][ids], types["stand_in"][ids] = Doubt.CERTAIN, len(strings) + stand_ins
    return types, joined.first_words


@functools.cache
def _clues_by_tag() -> Array:
    """The knowledge table's tags are opaque numbers, so typical words show which is which."""
    typical = {"said": clue.FINITE | clue.PAST, "taken": clue.FINITE, "would": clue.FINITE | clue.PAST}
    typical |= {"says": clue.FINITE, "also": clue.ADVERB}
    by_tag = np.zeros(256, np.uint16)
    by_tag[word_knowledge(Strings.of(typical))["usual_tag"][1:]] = list(typical.values())
    return by_tag
