"""Resolved text: which mentions are replaced, and in what form."""

import numbers
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from coref_kernels.base.records import taken
from coref_kernels.grammar import FineType
from coref_kernels.jit import Array
from coref_kernels.results.records import Naming
from coref_kernels.results.replacements import REPLACEMENT, Replacement, list_replacements
from coref_nb.base.ragged import cut
from coref_nb.errors import InputError
from coref_nb.model.confidence import Curve
from coref_nb.resolver.confidence import replacement_confidence
from coref_nb.resolver.edit_wording import EditWriter
from coref_nb.resolver.mention_table import MentionTable
from coref_nb.resolver.parts import Edit

Replace = Literal["third-person", "pronouns", "all"]
_REPLACES = get_args(Replace)

DEFAULT_MIN_CONFIDENCE = 0.7


@dataclass(frozen=True)
class Rewriting:
    """What to replace."""

    replace: Replace = "third-person"
    min_confidence: float | None = None
    keep_quotations: bool = False
    language: str = "en"
    curve: Curve = (1.0, 0.0)  # the model's correction to the confidence

    def __post_init__(self) -> None:
        if self.replace not in _REPLACES:
            raise InputError(f"replace is {self.replace!r}; choose from {', '.join(_REPLACES)}")
        least = self.min_confidence
        if least is not None and not (isinstance(least, numbers.Real) and 0 <= least <= 1):
            raise InputError(f"min_confidence is {least!r}; give a confidence from 0 to 1")
        if self.keep_quotations not in (True, False):
            raise InputError(f"keep_quotations is {self.keep_quotations!r}; give True or False")

    def check_language(self) -> None:
        if self.language != "en":
            cause = f"text can be rewritten only in English, and this model's language is {self.language!r}"
            raise InputError(f"{cause}; ask for clusters or entities, without resolved text, edits or chunks")

    def replaceable(self, records: Array) -> tuple[Array, Array]:
        """The rows that a name could replace, however doubtful the link, and a REPLACEMENT for each."""
        lowest = FineType.HE if self.replace == "third-person" else FineType.I
        rows, found = np.empty(len(records), np.int32), np.empty(len(records), REPLACEMENT)
        count = list_replacements(records, lowest.value, self.replace == "all", bool(self.keep_quotations), rows, found)
        return rows[:count], found[:count]

    def edits(self, table: MentionTable) -> list[dict[int, list[Edit]]]:
        """For each text, the edits of each mention that is replaced, by its row: in order, without overlap."""
        self.check_language()
        rows, found = self.replaceable(table.records)
        if not len(rows):
            return [{} for _ in table.texts]
        confidence = found["confidence"] = replacement_confidence(table.records, rows, self.curve)
        kept = confidence >= np.float64(DEFAULT_MIN_CONFIDENCE if self.min_confidence is None else self.min_confidence)
        if self.min_confidence is None and table.own_words:  # Labels that hide names must not miss any.
            kept |= table.records["naming"][rows] == Naming.OWN_WORDS.value
        made = list(map(Replacement._make, taken(found, kept.nonzero()[0]).tolist()))
        wanted = cut(made, rows[kept].searchsorted(table.bounds))
        return [
            EditWriter(text, own, table.own_words.get(number, {})).edits()
            for number, (text, own) in enumerate(zip(table.texts, wanted, strict=True))
        ]
