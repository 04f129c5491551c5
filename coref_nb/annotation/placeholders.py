"""Showing the annotator a plain name as a placeholder for one that it would misread: Will, greta, IT, [CUSTOMER]."""

import functools
from typing import NamedTuple

import numpy as np

from coref_kernels.grammar import GIVEN_NAME, Gender
from coref_kernels.jit import Array
from coref_nb.corpus.columns import Corpus
from coref_nb.corpus.strings import Strings
from coref_nb.language.given_names import ALSO_WORDS, NAME_GENDERS
from coref_nb.language.knowledge import word_knowledge
from coref_nb.language.placeholders import joined_words
from coref_nb.language.word_lists import WordList, codes

_PLACEHOLDERS = ("Robert", "Susan", "Microsoft", "Lisbon", "Excel", "IBM", "USA", "*")
_MAN, _WOMAN, _FIRM, _PLACE, _PRODUCT, _ACRONYM, _COUNTRY, _NOTHING = range(1, 9)  # The first two are also `Gender`s.
_BY_ENTITY_TYPE = np.array([_NOTHING, _MAN, _FIRM, _PLACE, _PRODUCT])
_ACRONYMS = WordList({"IT": _ACRONYM, "WHO": _ACRONYM, "US": _COUNTRY}, np.uint8, exact=True)
_PRONOUNS = codes({Gender.MASCULINE: "he him his himself", Gender.FEMININE: "she her hers herself"})
_MONTH_VERB, _LEADS_NOUN, _QUESTION, _AND, _QUOTE, _WILL = range(1, 7)
_CUES = codes(
    {
        _MONTH_VERB: "is was has saw brought came marks marked ended began",
        _LEADS_NOUN: "the a an my your his her its our their this that last next in of by for since until from to",
        _QUESTION: "?",
        _AND: "and",
        _QUOTE: "\" '",
        _WILL: "will",
    }
)
_PRONOUN_REACH = 40
_ALWAYS_CAPITALISED, _MALE, _FEMALE = 5, 1, 5  # in the knowledge table


class ShownText(NamedTuple):
    strings: Strings  # the corpus's, and then the placeholders
    words: Array  # an id per token
    quotes: Array  # for each nickname, its opening and closing quotation marks, which are shown as names
    is_noise: Array  # whether a token stands for nothing, as [LAUGHTER] does


def with_placeholders(corpus: Corpus) -> ShownText:
    strings, words = corpus.strings, corpus.tokens.word
    shown, first_words, quotes = words.copy(), [], np.zeros((0, 2), np.int64)
    if _may_mislead(strings):
        rules = _Rules(corpus)
        may_be_name = rules.lower_case_genders | rules.also_word_genders | _ACRONYMS.of(strings) != 0
        cues = (may_be_name | (rules.cue == _QUOTE)).take(words).nonzero()[0]
        for placeholder, is_name in (
            (rules.lower_case_genders, rules.is_in_lower_case_text),
            (rules.also_word_genders, rules.is_subject),
            (_ACRONYMS.of(strings), rules.is_acronym),
        ):
            if len(at := cues.compress(placeholder.take(words.take(cues)))):
                at = at[is_name(at)]
                shown[at] = np.int32(len(strings)) + placeholder[words[at]]
        if len(at := cues.compress(rules.cue.take(words.take(cues)) == _QUOTE)):
            quotes = at[rules.opens_nickname(at), None] + (0, 2)
            shown[quotes] = shown[quotes[:, 0] + 1] = len(strings) + _MAN
    if joined := joined_words(strings):
        ids, first_words = np.arange(len(strings) + 1 + len(_PLACEHOLDERS), dtype=np.int32), joined.first_words
        ids[joined.placeholders] = len(strings) + _BY_ENTITY_TYPE[joined.entity_types]
        ids[joined.names] = len(ids) + np.arange(len(joined.names))
        shown = ids[shown]
    is_noise = shown == len(strings) + _NOTHING
    if np.count_nonzero(shown != words):
        strings = strings.extended(Strings.of((*_PLACEHOLDERS, *first_words)))
    return ShownText(strings, shown, quotes, is_noise)


def _may_mislead(strings: Strings) -> bool:
    """Whether any rule could apply. In most short texts none can."""
    is_name = word_knowledge(strings)["capitalisation"] == _ALWAYS_CAPITALISED
    signs = is_name & (strings.hashes == strings.folded_hashes), _CUES.of(strings) == _QUOTE
    return any(map(np.count_nonzero, (*signs, ALSO_WORDS.of(strings), _ACRONYMS.of(strings))))


class _Rules:
    """Facts about each string, and the tests by which the tokens `at` some places are names."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.words, strings = corpus, corpus.tokens.word, corpus.strings
        self.known, self.cue = word_knowledge(strings), _CUES.of(strings)
        data, start = np.concatenate((strings.data, np.zeros(2, np.uint8))), strings.offsets[:-1]
        self.initial, is_long = data[start], strings.offsets[1:] > start + 1
        is_letter = (self.initial <= ord("Z")) | (self.initial == 0xC3)
        self.is_capitalised = (strings.hashes != strings.folded_hashes) & is_long & is_letter
        self.is_upper = self.is_capitalised & (data[start + 1] <= ord("Z"))
        self.is_lower = (self.initial >= ord("a")) & (self.initial <= ord("z")) & (strings.offsets[1:] > start)
        self.is_given_name = self.known["name_kind"] == GIVEN_NAME
        self.also_word_genders = ALSO_WORDS.of(strings)
        gender = self.known["gender"] * self.is_given_name  # The table's gender for `tom` is the cat's.
        gender = np.where(gender == _FEMALE, _WOMAN, np.where(gender == _MALE, _MAN, NAME_GENDERS.of(strings)))
        is_only_a_name = (self.known["capitalisation"] == _ALWAYS_CAPITALISED) & (self.also_word_genders == 0)
        self.lower_case_genders = gender * (self.is_lower & is_only_a_name)

    def is_in_lower_case_text(self, at: Array) -> Array:
        start, stop = self._sentences(at)
        return self._count(self.is_capitalised, start + 1, stop) == 0

    def is_acronym(self, at: Array) -> Array:
        """But not in "I LOVE IT" or "WHO did this?"."""
        start, stop = self._sentences(at)
        lower, is_asking = self._count(self.is_lower, start, stop), (at == start) & self._is_question(stop)
        before, after = self._neighbours(at, -1, 1)
        is_alone = ~self.is_upper[before] & ~self.is_upper[after]
        return (lower > 0) & ~is_asking & (is_alone | (self._count(self.is_capitalised, start + 1, stop) < lower))

    def opens_nickname(self, at: Array) -> Array:
        """Walter "Tiny" Boyd."""
        given, nickname, quote, surname = self._neighbours(at, -1, 1, 2, 3)
        are_capitalised = self.is_capitalised[given] & self.is_capitalised[nickname] & self.is_capitalised[surname]
        return self.is_given_name[given] & (self.cue[quote] == _QUOTE) & are_capitalised

    def is_subject(self, at: Array) -> Array:
        """Will phoned; May often sings; Mark and Ann left. But not: in May sales rose; Will plans change?"""
        past, participle, modal, present, adverb = _typical_tags()
        before, own, *ahead = self._neighbours(at, -1, 0, 1, 2, 3)
        has_adverb = self.is_lower[ahead[0]] & (self.known["usual_tag"][ahead[0]] == adverb)
        verb, partner = np.where(has_adverb, ahead[1:], ahead[:-1])
        may_be_verb = self.is_lower[verb] | (self.initial[verb] == ord("'")) | (self.initial[verb] == 0xE2)
        tags = np.array([self.known["usual_tag"][verb], self.known["second_tag"][verb]]) * may_be_verb
        is_finite = (tags[..., None] == (past, participle, modal, present)).any(axis=(0, 2))
        is_verb = (tags[0] == past) | (tags[0] == modal) | (is_finite & ~self._is_question(self._sentences(at)[1]))
        is_verb &= self.is_given_name[own] | (self.cue[verb] != _MONTH_VERB)
        is_subject = np.where(self.cue[verb] == _AND, self.is_given_name[partner], is_verb)
        is_subject &= (self.cue[before] != _LEADS_NOUN) & (self.is_capitalised[own] | self.is_in_lower_case_text(at))
        return is_subject & ((self.is_capitalised[own] & (self.cue[own] == _WILL)) | self._has_pronoun(at))

    def _has_pronoun(self, at: Array) -> Array:
        """Whether a pronoun of the name's gender follows soon."""
        bounds, genders = self.corpus.document_tokens, _PRONOUNS.of(self.corpus.strings)
        near = np.minimum(at[:, None] + np.arange(_PRONOUN_REACH), bounds[bounds.searchsorted(at, "right"), None] - 1)
        return (genders[self.words[near]] == self.also_word_genders[self.words[at], None]).any(axis=1)

    def _is_question(self, stop: Array) -> Array:
        return self.cue[self.words[stop - 1]] == _QUESTION

    def _sentences(self, at: Array) -> tuple[Array, Array]:
        following = self.corpus.sentence_tokens.searchsorted(at, "right")
        return self.corpus.sentence_tokens[following - 1], self.corpus.sentence_tokens[following]

    def _neighbours(self, at: Array, *distances: int) -> Array:
        """A row of string ids for each distance, with 0 beyond the sentence."""
        (start, stop), places = self._sentences(at), np.add.outer(distances, at)
        return self.words.take(places, mode="clip") * ((start <= places) & (places < stop))

    def _count(self, flags: Array, start: Array, stop: Array) -> Array:
        flagged = flags.take(self.words).nonzero()[0]
        return flagged.searchsorted(stop) - flagged.searchsorted(start)


@functools.cache
def _typical_tags() -> Array:
    """The knowledge table's tags are opaque numbers, so typical words show which is which."""
    return word_knowledge(Strings.of(("said", "taken", "would", "says", "also")))["usual_tag"][1:]
