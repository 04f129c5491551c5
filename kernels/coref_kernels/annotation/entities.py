"""Named entities in two steps: find their boundaries from left to right, then label each whole span."""

import numpy as np

from coref_kernels.annotation.classifier import Classifier, Scratch, SparseLearner, decide
from coref_kernels.annotation.sheet import (
    DETERMINER,
    LOWER,
    MODIFIER,
    NAME,
    NOUN,
    NUMBER,
    OTHER,
    QUOTE,
    VERB,
    look_around,
    token_at,
)
from coref_kernels.annotation.templates import add_boundary_atoms, add_entity_atoms
from coref_kernels.jit import Array, helper, kernel, min

OUTSIDE, BEGIN, INSIDE = range(3)
# A name's label is remembered for the rest of its document, in a slot chosen by the word's hash.
MEMORY = np.dtype([("document", np.int64), ("word", np.uint32), ("label", np.uint32)])
_QUANTITY, _TIME = 23, 28  # WordNet's lexicographer files
_FULL_NAME = 64


@helper
def _stands_out(rows: Array, token: int) -> bool:
    """Whether a token could be the reason for an entity. Most are not, and are never scored."""
    row = rows[token]
    if row.kind == NAME or row.kind == NUMBER:
        return True
    content = row.kind == NOUN or row.kind == MODIFIER
    return bool(content and (row.capital > LOWER or row.sense == _TIME or row.sense == _QUANTITY))


@kernel
def find_boundaries(
    rows: Array, starts: Array, stops: Array, classifier: Classifier, scratch: Scratch, learner: SparseLearner | None
) -> None:
    for sentence in range(len(starts)):
        start, stop, boundary = starts[sentence], stops[sentence], OUTSIDE
        for token in range(start, stop):
            kind = rows[token].kind
            leads = kind != VERB and OTHER < kind < QUOTE and token + 1 < stop and _stands_out(rows, token + 1)
            if boundary != OUTSIDE or leads or _stands_out(rows, token):
                look_around(rows, scratch.focus, token, start, stop)
                add_boundary_atoms(rows, scratch.focus, scratch.keys)
                allowed = INSIDE + (boundary != OUTSIDE)  # INSIDE is the last class.
                correct = 0 if learner is None else learner.gold[token]
                boundary = decide(classifier, scratch, allowed, correct, learner)
                if learner is not None:  # Learn from the true history, or a missed start hides the rest.
                    boundary = learner.gold[token]
            rows[token].boundary = boundary


@helper
def _recall(memory: Array, document: int, word: int) -> int:
    entry = memory[word % len(memory)]
    return entry.label if entry.document == document and entry.word == word else 0


@kernel
def label_entities(
    rows: Array,
    starts: Array,
    stops: Array,
    documents: Array,
    memory: Array,
    classifier: Classifier,
    scratch: Scratch,
    learner: SparseLearner | None,
) -> None:
    """Set `entity` on the first token of each span. `documents` numbers each sentence's document."""
    focus = scratch.focus
    for sentence in range(len(starts)):
        start, stop, document = starts[sentence], stops[sentence], documents[sentence]
        for token in range(start, stop):
            if rows[token].boundary != BEGIN:
                continue
            end = token + 1
            while end < stop and rows[end].boundary == INSIDE:
                end += 1
            first = token + (end - token > 1 and rows[token].kind == DETERMINER)
            focus[0], focus[1] = token_at(rows, token - 2, start, stop), token_at(rows, first - 1, start, stop)
            focus[2], focus[3] = first, token_at(rows, first + 1, first, end)
            focus[4], focus[5] = token_at(rows, end - 2, first, end), end - 1
            focus[6], focus[7] = token_at(rows, end, start, stop), token_at(rows, end + 1, start, stop)
            rows[first].gap = min(end - first, 4)
            for edge in (first, end - 1):
                rows[edge].earlier = _recall(memory, document, rows[edge].word)
            add_entity_atoms(rows, focus, scratch.keys)
            correct = 0 if learner is None else learner.gold[token]
            label = decide(classifier, scratch, classifier.classes, correct, learner)
            rows[token].entity = label
            for edge in (first, end - 1):
                word, remembered = rows[edge].word, 1 + label + _FULL_NAME * (end - first > 1)
                if remembered > _FULL_NAME or _recall(memory, document, word) < _FULL_NAME:
                    entry = memory[word % len(memory)]
                    entry.document, entry.word, entry.label = document, word, remembered
