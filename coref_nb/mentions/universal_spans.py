"""The universal profile's further candidates. Schemes differ on edges, and some let clauses and adverbs corefer."""

import numpy as np

from coref_kernels.grammar import PUNCTUATION, Relation, members
from coref_kernels.jit import Array
from coref_nb.language.universal import Upos
from coref_nb.mentions.document import Document

_INTRODUCERS = members(Relation.CASE, Relation.MARK, Relation.CC, Relation.PUNCT)
_NEVER_HEADS = _INTRODUCERS | members(Relation.AUX, Relation.COP)


def subtree_spans(text: Document) -> tuple[Array, Array]:
    """Each content word alone, with its whole subtree, and with that less what introduces it."""
    upos, relation = text.column("upos")[:-1], text.column("relation")[:-1].astype(np.int64)
    is_article = (upos == Upos.DET) & (text.column("is_pronoun")[:-1] == 0)
    is_content = (upos <= Upos.SYM) & (_NEVER_HEADS >> relation & 1 == 0) & ~is_article
    heads = np.flatnonzero(is_content | (text.column("is_zero")[:-1] != 0))
    left, right = text.column("left")[heads], text.column("right")[heads]

    def first_from(tokens: Array, name: str, skipped: int) -> Array:
        others = _other_than(text, name, skipped)
        return np.minimum(np.append(others, len(upos))[others.searchsorted(tokens)], heads)

    words = _other_than(text, "tag", PUNCTUATION)
    end = 1 + np.maximum(np.append(words, -1)[words.searchsorted(right, "right") - 1], heads)
    starts = (heads, first_from(left, "tag", PUNCTUATION), first_from(left, "relation", _INTRODUCERS))
    return np.concatenate(starts).astype(np.int32), np.concatenate((heads + 1, end, end)).astype(np.int32)


def _other_than(text: Document, name: str, codes: int) -> Array:
    """The tokens whose field is not among the mask `codes`."""
    return np.flatnonzero(codes >> text.column(name)[:-1].astype(np.int64) & 1 == 0)
