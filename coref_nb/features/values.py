"""Array idioms that feature functions share."""

import numpy as np

from coref_kernels.grammar import BUCKETS
from coref_kernels.jit import Array
from coref_nb.mentions.mention_set import MentionSet


def bucketed(counts: Array) -> Array:
    return BUCKETS.take(counts, mode="clip")


def in_sentence(mentions: MentionSet, tokens: Array) -> Array:
    """One token per mention, or -1 where it lies outside the mention's sentence."""
    first, stop = mentions.once(sentence_bounds)
    return np.where((first <= tokens) & (tokens < stop), tokens, -1)


def sentence_bounds(mentions: MentionSet) -> tuple[Array, Array]:
    offsets = mentions.corpus.sentence_tokens
    return offsets[mentions["sentence"]], offsets[mentions["sentence"] + 1]


def nearest_before(mentions: MentionSet, tokens: Array) -> Array:
    """Of the given sorted tokens, the last before each mention in its sentence, or -1."""
    return in_sentence(mentions, np.append(tokens, -1)[np.searchsorted(tokens, mentions.start) - 1])


def nearest_after(mentions: MentionSet, tokens: Array) -> Array:
    return in_sentence(mentions, np.append(tokens, -1)[np.searchsorted(tokens, mentions.end)])
