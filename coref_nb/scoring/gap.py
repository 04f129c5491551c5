"""GAP's own measure: F1 over the pronoun-name pairs, by the pronoun's gender, and the ratio of the two."""

import io
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from coref_kernels.jit import Array
from coref_nb.base.output import StrPath
from coref_nb.errors import InputError, warn
from coref_nb.formats import Format, GapExamples, Input, open_input, read_gap
from coref_nb.formats.common.delimited import find_header
from coref_nb.formats.gap import LABELS
from coref_nb.scoring.explanations import counted, listing
from coref_nb.scoring.scores import recall_precision_f1

_MASCULINE = ("he", "him", "his", "himself")
_FEMININE = ("she", "her", "hers", "herself")
_ANSWER_COLUMNS = ["id", "a-coref", "b-coref"]


class GapScore(NamedTuple):
    """Percentages, and the counts behind them."""

    recall: float
    precision: float
    f1: float
    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int


@dataclass(frozen=True)
class GapScores:
    overall: GapScore
    masculine: GapScore
    feminine: GapScore

    @property
    def bias(self) -> float | None:
        """Feminine over masculine F1; None where either is 0."""
        return self.feminine.f1 / self.masculine.f1 if self.feminine.f1 and self.masculine.f1 else None

    def to_dict(self) -> dict[str, Any]:
        return {name: group._asdict() for name, group in vars(self).items()} | {"bias": self.bias}


def score_gap(key: GapExamples | StrPath, response: StrPath | tuple[ArrayLike, ArrayLike]) -> GapScores:
    """Score answers to GAP.

    `response` is a file of `ID, A-coref, B-coref`, a GAP file with predicted labels, or two boolean arrays: for
    each example of the key, whether the pronoun refers to A, and whether it refers to B.
    """
    examples = key if isinstance(key, GapExamples) else read_gap(key)
    if isinstance(response, tuple | list):
        if len(response) != 2 or any(np.shape(labels) != (len(examples),) for labels in response):
            raise InputError(f"give two arrays of {len(examples)} booleans, one for A and one for B")
        predicted, answered = np.array(response, np.bool_).T, np.ones(len(examples), np.bool_)
    else:
        predicted, answered = _answers_in(response, examples.ids)
    gold = np.stack((examples.a_coref, examples.b_coref), axis=1)
    pronouns = [text[start:end].lower() for text, (start, end) in zip(examples.texts, examples.pronoun, strict=True)]
    groups = [np.isin(np.array(pronouns, str), words) for words in (pronouns, _MASCULINE, _FEMININE)]
    return GapScores(*(_score(gold[rows & answered], predicted[rows & answered], rows & ~answered) for rows in groups))


def _score(gold: Array, predicted: Array, unanswered: Array) -> GapScore:
    rejected, invented, missed, found = np.bincount((2 * gold + predicted).ravel(), minlength=4).tolist()
    missed += 2 * int(unanswered.sum())  # GAP's scorer counts both names of an unanswered example as missed.
    counts = np.array([found, found + missed, found, found + invented])
    recall, precision, f1 = (100 * recall_precision_f1(counts)).tolist()
    return GapScore(recall, precision, f1, found, invented, missed, rejected)


def _answers_in(path: StrPath, ids: tuple[str, ...]) -> tuple[Array, Array]:
    answers: dict[str, tuple[bool, bool]] = {}
    repeated = []
    with open_input(path) as source:
        for example, a, b in _rows(source):
            if example in answers:
                repeated.append(example)
            answers.setdefault(example, (a, b))
    for examples, message in (
        ([example for example in ids if example not in answers], "the response lacks {}; both names count as missed"),
        (sorted(answers.keys() - set(ids)), "the key lacks {}; ignored"),
        (repeated, "the response answers again for {}; the first answer counts"),
    ):
        if examples:
            warn(message.format(f"{counted(len(examples), 'example')}: {listing(examples, len(examples))}"))
    predicted = np.array([answers.get(example, (False, False)) for example in ids], np.bool_).reshape(-1, 2)
    return predicted, np.array([example in answers for example in ids], np.bool_)


def _rows(source: Input) -> Iterator[tuple[str, bool, bool]]:
    if source.format == Format.GAP:
        examples = read_gap(source)
        yield from zip(examples.ids, examples.a_coref.tolist(), examples.b_coref.tolist(), strict=True)
        return
    text, columns = source.text(), [0, 1, 2]
    cause = "this is no answer to a GAP example; write its ID, then TRUE or FALSE for A and for B, between tabs"
    delimiters = "".join(mark for mark in "\t,;" if mark in text) or " "
    first = find_header(io.StringIO(text, newline=""), lambda cells: True, delimiters)
    for line, row in itertools.chain([(first.line, first.names)], first.records) if first else ():
        cells = [] if isinstance(row, InputError) else [cell.strip() for cell in row]
        if set(_ANSWER_COLUMNS) <= set(names := [cell.lower() for cell in cells]):
            columns = [names.index(name) for name in _ANSWER_COLUMNS]
            continue
        example, a, b = (cells[column] if column < len(cells) else "" for column in columns)
        if not {a.upper(), b.upper()} <= LABELS.keys():
            raise InputError(cause, source.name, line)
        yield example, LABELS[a.upper()], LABELS[b.upper()]
