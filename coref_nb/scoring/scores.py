"""A score is a set of counts that add up over documents; ratios come last."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from coref_kernels.jit import Array
from coref_nb.scoring.rules import ScoringRules

TALLIES = ("muc", "bcub", "ceafm", "ceafe", "lea", "mentions", "coreference_links", "non_coreference_links", "zero")
_LINKS = slice(TALLIES.index("coreference_links"), TALLIES.index("non_coreference_links") + 1)
METRICS = ("muc", "bcub", "ceafm", "ceafe", "blanc", "lea", "mentions")
_WITH_ZEROS = (*METRICS, "zero")
LABELS = dict(zip(METRICS, ("MUC", "B-cubed", "CEAFm", "CEAFe", "BLANC", "LEA", "Mentions"), strict=True))
LABELS |= {"zero": "Zeros", "conll": "CoNLL"}


class Score(NamedTuple):
    """Percentages."""

    recall: float
    precision: float
    f1: float


def ratio(numerator: Any, denominator: Any) -> Array:
    """Division in which 0/0 is 0."""
    return np.asarray(numerator / np.where(denominator == 0, 1, denominator))


def recall_precision_f1(counts: Array) -> Array:
    """Fractions, from the four counts on the last axis."""
    recall, precision = ratio(counts[..., 0], counts[..., 1]), ratio(counts[..., 2], counts[..., 3])
    return np.stack((recall, precision, ratio(2 * precision * recall, precision + recall)), axis=-1)


def fractions(counts: Array, rules: ScoringRules) -> dict[str, Array]:
    """Each metric's recall, precision and F1, from counts of shape (..., `TALLIES`, 4)."""
    figures = recall_precision_f1(counts)
    by_name = {name: figures[..., index, :] for index, name in enumerate(TALLIES)}
    links = counts[..., _LINKS, :]
    counted_half = (links[..., 1] > 0) | ((links[..., 3] > 0) & (rules.scorer == "corefud"))
    halves = figures[..., _LINKS, :] * counted_half[..., None]
    by_name["blanc"] = ratio(halves.sum(axis=-2), counted_half.sum(axis=-1)[..., None])
    return by_name


def f1_percentages(counts: Array, rules: ScoringRules) -> dict[str, Array]:
    """The F1 of each metric, and the CoNLL mean."""
    by_name = fractions(counts, rules)
    f1 = {name: 100 * by_name[name][..., 2] for name in _WITH_ZEROS}
    return f1 | {"conll": (f1["muc"] + f1["bcub"] + f1["ceafe"]) / 3}


def _metric(name: str) -> cached_property[Score]:
    return cached_property(lambda scores: scores._metrics[name])


@dataclass(frozen=True, eq=False, repr=False)
class Scores:
    """Every metric for one response."""

    documents: tuple[str, ...]  # the key's
    counts: Array  # per document and tally: recall's numerator and denominator, then precision's
    rules: ScoringRules

    muc = _metric("muc")
    bcub = _metric("bcub")
    ceafm = _metric("ceafm")
    ceafe = _metric("ceafe")
    blanc = _metric("blanc")
    lea = _metric("lea")
    mentions = _metric("mentions")
    zero = _metric("zero")  # the CorefUD scorer's, for zero anaphora

    @cached_property
    def _metrics(self) -> dict[str, Score]:
        by_name = fractions(self.counts.sum(axis=0), self.rules)
        return {name: Score(*(100 * by_name[name]).tolist()) for name in _WITH_ZEROS}

    @property
    def conll(self) -> float:
        """The mean F1 of MUC, B³ and CEAFe."""
        return (self.muc.f1 + self.bcub.f1 + self.ceafe.f1) / 3

    def subset(self, documents: Any) -> "Scores":
        """The scores of some documents taken together, chosen by their indices or by a mask."""
        chosen = np.arange(len(self.documents))[documents]
        return Scores(tuple(self.documents[index] for index in chosen), self.counts[chosen], self.rules)

    def per_document(self) -> list["Scores"]:
        """The scores of each of `documents` alone."""
        return [Scores((name,), self.counts[i : i + 1], self.rules) for i, name in enumerate(self.documents)]

    def to_dict(self) -> dict[str, Any]:
        return {name: self._metrics[name]._asdict() for name in reported(self)} | {"conll": self.conll}

    def __repr__(self) -> str:
        figures = ", ".join(f"{name}={self._metrics[name].f1:.2f}" for name in reported(self))
        return f"<Scores F1: conll={self.conll:.2f}, {figures}>"


def reported(*scores: Scores) -> tuple[str, ...]:
    """The metrics that say something: that of zeros only where a key or a response has a zero anaphor."""
    has_zeros = any(each.counts[:, TALLIES.index("zero")].any() for each in scores)
    return _WITH_ZEROS if has_zeros else METRICS
