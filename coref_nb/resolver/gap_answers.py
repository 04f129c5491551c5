"""Answers to GAP: a name is the answer when a mention in the pronoun's cluster has its head inside that name."""

import numpy as np
from numpy.typing import ArrayLike

from coref_kernels.jit import Array
from coref_nb.resolver.located import LocatedCorpus


def gap_answers(located: LocatedCorpus, pronoun: ArrayLike, a: ArrayLike, b: ArrayLike) -> tuple[Array, Array]:
    """Whether each text's pronoun refers to A, and to B. Each span argument has a `start, end` per text."""
    mentions = located.corpus.mentions

    def headed_inside(spans: ArrayLike) -> Array:
        start, end = np.reshape(spans, (-1, 2))[mentions.document].T
        return (located.in_source[0][mentions.head] < end) & (located.in_source[1][mentions.head] > start)

    # "Her" may also head "her and her team".
    is_pronoun = headed_inside(pronoun) & (mentions.end - mentions.start == 1)
    in_cluster = np.isin(mentions.entity, mentions.entity[is_pronoun])

    def refers_to(name: ArrayLike) -> Array:
        return np.bincount(mentions.document[in_cluster & headed_inside(name)], minlength=len(located.texts)) > 0

    return refers_to(a), refers_to(b)
