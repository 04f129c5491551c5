"""The words that replace the mentions of one text, and the verbs that change with them."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from typing import Any

from coref_kernels.results.replacements import Replacement
from coref_nb.language import wording
from coref_nb.resolver.parts import Edit

_MOST_INNER_CHARACTERS = 200
_MOST_NESTING = 4  # "it" becomes "Omar's sister's dog's bowl", and no more


def edited(text: str, edits: Iterable[tuple[Any, ...]], start: int = 0, end: int | None = None) -> str:
    pieces: list[str] = []
    for edit in edits:
        pieces += (text[start : edit[0]], edit[2])
        start = edit[1]
    return "".join((*pieces, text[start:end]))


class EditWriter:
    def __init__(self, text: str, wanted: list[Replacement], own_words: Mapping[int, str]) -> None:
        self._text, self._own_words = text, own_words
        self._apostrophe = "’" if "’" in text and text.count("’") > text.count("'") else "'"
        self._names: dict[tuple[int, int, tuple[int, ...]], str] = {}
        self._replacements: list[Replacement] = []
        done = 0
        for one in wanted:  # Of two that overlap, the first is made.
            if one.start >= done and not 0 <= one.verb_start < done:
                self._replacements.append(one)
                done = max(one.end, one.verb_end)

    def edits(self) -> dict[int, list[Edit]]:
        """By the mention's row, in text order: the edits that change something."""
        return {
            one.row: [edit for edit in self._edits(one, ()) if edit.text != self._text[edit.start : edit.end]]
            for one in self._replacements
        }

    def _edits(self, one: Replacement, naming: tuple[int, ...]) -> list[Edit]:
        """`naming` lists the clusters whose names are being worded, which must not come to hold themselves."""
        words, plural = self._own_words.get(one.cluster), one.plural
        if words is None:
            if (words := self._names.get(key := (one.representative, one.name_end, naming))) is None:
                words = self._names[key] = self._name(one, (*naming, one.cluster))
            words, plural = wording.definite(words, one.needs_article) if words else words, one.ends_plural
        if not words.strip():  # A mention that no words can replace stays, and so does its verb.
            return []
        if one.possessive:
            words = wording.possessive(words, plural, self._apostrophe)
        words = wording.capitalised(words) if one.capital else words
        edit = Edit(one.start, one.end, words, one.cluster, one.confidence)
        if one.verb_start < 0 or not (verb := self._verb(one)):
            return [edit]
        return sorted((edit, Edit(one.verb_start, one.verb_end, verb, one.cluster, one.confidence)))

    def _name(self, named: Replacement, naming: tuple[int, ...]) -> str:
        """The representative as it reads in mid-sentence, with its pronouns replaced."""
        row, start, end = named.representative, named.name_start, named.name_end
        inner: list[Edit] = []
        for index in range(bisect_left(self._replacements, (row + 1,)), len(self._replacements)):
            one = self._replacements[index]
            if one.end > end or len(naming) >= _MOST_NESTING:
                break
            if one.cluster not in naming:
                edits = self._edits(one._replace(capital=one.capital and one.start != start), naming)
                inner += (edit for edit in edits if start <= edit.start and edit.end <= end)
        if inner and sum(len(edit.text) for edit in inner) > _MOST_INNER_CHARACTERS:
            inner = []
        words = wording.tidy(self._text, start, end, edited(self._text, inner, start, end) if inner else None)
        if not words[:1].isalnum() and wording.is_only_marks(words):
            return ""
        if named.common_start and not (inner and inner[0].start == start):
            words = wording.mid_sentence(words)
        return wording.definite(words, named.counted)

    def _verb(self, one: Replacement) -> str:
        verb = self._text[one.verb_start : one.verb_end]
        if not any(map(str.isalpha, verb)):  # A tagger may take any token for a verb.
            return ""
        full = wording.spelled_out(verb, one.perfect)
        agreeing = wording.third_person_singular(full) if one.singular_verb else "are" if full == "am" else full
        return " " * (one.verb_start == one.end) + agreeing
