"""The words of edits, made once for each cluster and shape and not for each mention."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from coref_kernels.jit import Array
from coref_kernels.results.records import Shape
from coref_nb.language import wording
from coref_nb.resolver.mention_table import MentionTable

_MOST_INNER_CHARACTERS = 200
_MOST_NESTING = 4  # "it" becomes "Omar's sister's dog's bowl", and no more


class _Name(NamedTuple):
    """The fields of a representative's record that say how to word it."""

    row: int
    name_start: int
    name_end: int
    core_end: int
    common_start: bool
    counted: bool
    ends_plural: bool


class _Planned(NamedTuple):
    start: int
    end: int
    row: int
    cluster: int
    shape: int


def edited(text: str, edits: Iterable[tuple[int, int, str, int]], start: int = 0, end: int | None = None) -> str:
    pieces: list[str] = []
    for first, stop, words, _ in edits:
        pieces += (text[start:first], words)
        start = stop
    return "".join((*pieces, text[start:end]))


def wordings_of(table: MentionTable, edits: Array, examples: Array) -> list[str]:
    """The text of each of the `examples` among the planned edits. It is empty where there is nothing to say."""
    writer = _Writer(table, edits)
    return [writer.words(_Planned._make(edit), ()) for edit in writer.edits[examples].tolist()]


class _Writer:
    def __init__(self, table: MentionTable, edits: Array) -> None:
        self.table, self.edits, self.rows = table, edits[list(_Planned._fields)], edits["row"].tolist()
        self.names, self.representative = table.records[list(_Name._fields)], table.records["representative"]
        self.apostrophes: dict[int, str] = {}
        self.worded: dict[tuple[int, int, tuple[int, ...]], str] = {}

    def words(self, edit: _Planned, naming: tuple[int, ...]) -> str:
        """`naming` lists the clusters whose names are being worded, which must not come to hold themselves."""
        owner, base = self.table.owner.item(edit.row), self.table.base.item(edit.row)
        text, shape = self.table.texts[owner], edit.shape
        if shape & Shape.VERB:
            return _verb(text[edit.start : edit.end], shape)
        words, plural = self.table.own_words.get(base + edit.cluster), bool(shape & Shape.PLURAL)
        if words is None:
            name = _Name._make(self.names.item(base + self.representative.item(edit.row)))
            end = name.core_end if shape & Shape.POSSESSIVE else name.name_end
            if (key := (base, end, (*naming, edit.cluster))) not in self.worded:
                self.worded[key] = self._name(text, name, *key)
            words, plural = self.worded[key], name.ends_plural
        if not words.strip():
            return ""
        if shape & Shape.POSSESSIVE:
            if owner not in self.apostrophes:
                self.apostrophes[owner] = "’" if text.count("’") > text.count("'") else "'"
            words = wording.possessive(words, plural, self.apostrophes[owner])
        return wording.capitalised(words) if shape & Shape.CAPITAL else words

    def _name(self, text: str, name: _Name, base: int, end: int, naming: tuple[int, ...]) -> str:
        """As it reads in mid-sentence, with the pronouns inside it replaced."""
        inner = []
        for index in range(bisect_left(self.rows, base + name.row + 1), len(self.rows)):
            edit = _Planned._make(self.edits.item(index))
            if edit.end > end or self.table.base.item(edit.row) != base or len(naming) >= _MOST_NESTING:
                break
            if edit.start >= name.name_start and edit.cluster not in naming:
                shape = edit.shape & ~Shape.CAPITAL if edit.start == name.name_start else edit.shape
                if words := self.words(edit._replace(shape=shape), naming):
                    inner.append((edit.start, edit.end, words, edit.cluster))
        if sum(len(words) for _, _, words, _ in inner) > _MOST_INNER_CHARACTERS:
            inner = []
        words = wording.tidy(text, name.name_start, end, edited(text, inner, name.name_start, end))
        if wording.is_only_marks(words):
            return ""
        if name.common_start and not (inner and inner[0][0] == name.name_start):
            words = wording.mid_sentence(words)
        return wording.definite(words, name.counted)


def _verb(verb: str, shape: int) -> str:
    if not any(map(str.isalpha, verb)):  # A tagger may take any token for a verb.
        return ""
    full = wording.spelled_out(verb, bool(shape & Shape.PERFECT))
    agreeing = wording.third_person_singular(full) if shape & Shape.SINGULAR else "are" if full == "am" else full
    return " " * bool(shape & Shape.CONTRACTED) + agreeing
