"""Greedy left-to-right part-of-speech tagging."""

import numpy as np

from coref_kernels.annotation.classifier import Classifier, Scratch, SparseLearner, decide
from coref_kernels.annotation.sheet import VERB, look_around
from coref_kernels.annotation.templates import add_tag_atoms
from coref_kernels.jit import Array, kernel


@kernel
def tag_sentences(
    rows: Array,
    starts: Array,
    stops: Array,
    kinds: Array,
    classifier: Classifier,
    scratch: Scratch,
    learner: SparseLearner | None,
) -> None:
    """Give each token that has no `tag` one, counted from 1, and every token its `kind`.

    `earlier` and `marker` note the tag and word of the last verb.
    """
    for sentence in range(len(starts)):
        verb = np.uint32(len(rows) - 1)
        for token in range(starts[sentence], stops[sentence]):
            rows[token].earlier, rows[token].marker = rows[verb].tag, rows[verb].word
            if rows[token].tag == 0:
                look_around(rows, scratch.focus, token, starts[sentence], stops[sentence])
                add_tag_atoms(rows, scratch.focus, scratch.keys)
                correct = 0 if learner is None else learner.gold[token]
                rows[token].tag = 1 + decide(classifier, scratch, classifier.classes, correct, learner)
            rows[token].kind = kinds[rows[token].tag]
            if rows[token].kind == VERB:
                verb = np.uint32(token)
