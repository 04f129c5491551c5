"""Array idioms that feature functions share."""

from coref_kernels.grammar import BUCKETS
from coref_kernels.jit import Array
from coref_nb.mentions.mention_set import MentionSet


def bucketed(counts: Array) -> Array:
    return BUCKETS.take(counts, mode="clip")


def sentence_bounds(mentions: MentionSet) -> tuple[Array, Array]:
    offsets = mentions.corpus.sentence_tokens
    return offsets[mentions["sentence"]], offsets[mentions["sentence"] + 1]
