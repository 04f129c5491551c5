"""How well one annotation of some tokens agrees with another."""

import numpy as np

from coref_kernels.jit import Array
from coref_nb.corpus import Corpus


def agreement(gold: Corpus, guess: Corpus) -> dict[str, float]:
    """Percentages for tags, unlabelled and labelled attachment (with punctuation) and, if `gold` has any, entities."""

    def same(column: str) -> Array:
        ours, theirs = (corpus.strings.hashes[getattr(corpus.tokens, column)] for corpus in (gold, guess))
        return np.asarray(ours == theirs)

    attached = gold.tokens.head == guess.tokens.head
    scores = {"tags": same("tag").mean(), "uas": attached.mean(), "las": (attached & same("relation")).mean()}
    if len(gold.named_entities.start):
        scores["entities"] = overlap_f1(_entities(gold), _entities(guess))
    return {name: 100 * float(share) for name, share in scores.items()}


def overlap_f1(first: set[tuple[int, ...]], second: set[tuple[int, ...]]) -> float:
    return 2 * len(first & second) / max(len(first) + len(second), 1)


def _entities(corpus: Corpus) -> set[tuple[int, ...]]:
    spans = corpus.named_entities
    return set(zip(spans.start.tolist(), spans.end.tolist(), corpus.strings.hashes[spans.label].tolist(), strict=True))
