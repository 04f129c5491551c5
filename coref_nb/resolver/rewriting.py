"""Resolved text: which mentions are replaced, by what, and the text that results."""

import numbers
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from coref_kernels.grammar import FineType
from coref_kernels.jit import Array
from coref_kernels.results.edits import find_replaceable, plan_edits
from coref_kernels.results.records import EDIT, Naming, Shape
from coref_nb.base.ragged import offsets_of, ranges
from coref_nb.errors import InputError
from coref_nb.resolver.confidence import replacement_confidence
from coref_nb.resolver.edit_wording import wordings_of
from coref_nb.resolver.mention_table import MentionTable
from coref_nb.resolver.nested import Excerpts, Joined, to_python

Replace = Literal["third-person", "pronouns", "all"]

DEFAULT_MIN_CONFIDENCE = 0.5


@dataclass(frozen=True)
class Rewriting:
    """What to replace."""

    replace: Replace = "third-person"
    min_confidence: float | None = None
    keep_quotations: bool = False
    language: str = "en"

    def __post_init__(self) -> None:
        if self.replace not in get_args(Replace):
            raise InputError(f"replace is {self.replace!r}; choose from {', '.join(get_args(Replace))}")
        line = self.min_confidence
        if line is not None and not (isinstance(line, numbers.Real) and 0 <= line <= 1):
            raise InputError(f"min_confidence is {line!r}; give a confidence from 0 to 1")
        if self.keep_quotations not in (True, False):
            raise InputError(f"keep_quotations is {self.keep_quotations!r}; give True or False")

    def check_language(self) -> None:
        if self.language != "en":
            cause = f"text can be rewritten only in English, and this model's language is {self.language!r}"
            raise InputError(f"{cause}; ask for clusters or entities, without resolved text, edits or chunks")

    def replaceable(self, records: Array) -> Array:
        """The rows that a name could replace, however doubtful the link."""
        rows = np.empty(len(records), np.int32)
        lowest = FineType.HE if self.replace == "third-person" else FineType.I
        return rows[: find_replaceable(records, lowest.value, self.replace == "all", not self.keep_quotations, rows)]


class _EditFields(NamedTuple):
    start: int
    end: int
    text: str
    cluster: int


class Edit(_EditFields):
    """Characters of the original text, and what resolved text has in their place. It unpacks as those four values."""

    confidence: float = 1.0  # that the mention and the cluster's representative are one entity

    def __new__(cls, start: int, end: int, text: str, cluster: int, confidence: float = 1.0) -> "Edit":
        edit = super().__new__(cls, start, end, text, cluster)
        edit.confidence = confidence
        return edit

    def _replace(self, **changes: Any) -> "Edit":
        fields: dict[str, Any] = {**self._asdict(), "confidence": self.confidence, **changes}
        return Edit(**fields)

    def __repr__(self) -> str:
        return f"{super().__repr__()[:-1]}, confidence={self.confidence:.2f})"


class Edits(NamedTuple):
    """The changes that resolve a table's texts, in order. They never overlap."""

    table: MentionTable
    records: Array  # EDIT, in which `wording` is an index into `wordings`
    wordings: list[str]

    @staticmethod
    def of(table: MentionTable, options: Rewriting) -> "Edits":
        options.check_language()
        if not len(rows := options.replaceable(table.records)):
            return Edits(table, np.zeros(0, EDIT), [])
        confidence = replacement_confidence(table.records, rows)
        line = DEFAULT_MIN_CONFIDENCE if options.min_confidence is None else options.min_confidence
        kept = confidence >= np.float64(line)
        if table.own_words and options.min_confidence is None:  # Labels that hide names must not miss any.
            kept |= table.records["naming"][rows] == Naming.OWN_WORDS
        records = np.empty(2 * len(rows), EDIT)
        records = records[: plan_edits(table.records, rows[kept], confidence[kept], records)]
        _, examples, records["wording"] = np.unique(records["wording"], return_index=True, return_inverse=True)
        edits = Edits(table, records, wordings_of(table, records, examples))
        edits = edits if all(edits.wordings) else edits._that_have_words()
        return edits._that_change_something() if options.replace == "all" or table.own_words else edits

    def where(self, kept: Array) -> "Edits":
        return self._replace(records=self.records[kept])

    def listed(self) -> list[Edit]:
        fields = self.records[["start", "end", "wording", "cluster", "confidence"]].tolist()
        return [Edit(start, end, self.wordings[words], *rest) for start, end, words, *rest in fields]

    def place(self, field: str) -> Array:
        """`start` or `end`, in the joined texts."""
        return self.table.joined.offsets[self.table.owner[self.records["row"]]] + self.records[field]

    def applied(self, start: Array, end: Array) -> Excerpts:
        """Ranges of the joined texts, each with the edits that lie inside it."""
        source, edit_start, edit_end = (
            Joined([self.table.joined.text, *self.wordings]),
            *map(self.place, ("start", "end")),
        )
        first = np.searchsorted(edit_start, start)
        stop = np.maximum(np.searchsorted(edit_end, end, "right"), first)
        inside, groups = ranges(first, stop), offsets_of(2 * (stop - first) + 1, np.int64)
        at = 2 * np.arange(len(inside)) + np.repeat(np.arange(len(start)), stop - first) + 1
        piece_start, piece_end = np.empty((2, groups[-1]), np.int64)
        piece_start[groups[:-1]], piece_end[groups[1:] - 1] = start, end
        piece_end[at - 1], piece_start[at + 1] = edit_start[inside], edit_end[inside]
        words = self.records["wording"][inside]
        piece_start[at], piece_end[at] = source.offsets[words + 1], source.offsets[words + 2]
        return Excerpts(source, piece_start, piece_end, groups)

    def _that_have_words(self) -> "Edits":
        """A mention that no words can replace stays, and so does its verb."""
        is_empty = (np.array(self.wordings, object) == "")[self.records["wording"]]
        nameless = self.records["row"][is_empty & (self.records["shape"] & Shape.VERB == 0)]
        return self.where(~is_empty & ~np.isin(self.records["row"], nameless))

    def _that_change_something(self) -> "Edits":
        start, end, words = self.place("start"), self.place("end"), self.records["wording"]
        changes = np.diff(Joined(self.wordings).offsets)[words] != end - start
        alike = np.flatnonzero(~changes)
        originals = to_python(Excerpts(self.table.joined, start[alike], end[alike]))
        changes[alike] = np.array(originals, object) != np.array(self.wordings, object)[words[alike]]
        return self.where(changes)
