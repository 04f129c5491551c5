"""For each token, the closest token of each kind that a feature looks for."""

import numpy as np

from coref_kernels.base.simd import load, lowest_bit, store
from coref_kernels.grammar import VERBS, Tag, WordClass, flags_by_code, members
from coref_kernels.jit import Array, kernel

# All but the last lie ahead, from the token itself on.
HE, SHE, IT, THEY, DEMONSTRATIVE = range(5)
NEXT_VERB, FINITE_VERB, COMMA, RELATIVE, CONJUNCTION, BRACKET, PREVIOUS_VERB, KINDS = range(5, 13)

_CLASSES = {
    HE: members(WordClass.HE),
    SHE: members(WordClass.SHE),
    IT: members(WordClass.IT),
    THEY: members(WordClass.THEY),
    DEMONSTRATIVE: members(WordClass.THIS, WordClass.THESE),
}
_TAGS = {
    NEXT_VERB: VERBS,
    FINITE_VERB: members(Tag.VBD, Tag.VBZ, Tag.VBP, Tag.MD),
    COMMA: members(Tag.COMMA, Tag.COLON),
    RELATIVE: members(Tag.WP, Tag.WDT, Tag.WRB, Tag.WPS),
    CONJUNCTION: members(Tag.CC),
    BRACKET: members(Tag.OPEN_BRACKET),
}
_OF_CLASS = flags_by_code({1 << kind: mask for kind, mask in _CLASSES.items()}, WordClass)
_OF_TAG = flags_by_code({1 << kind: mask for kind, mask in _TAGS.items()}, Tag)


@kernel
def _find(tokens: Array, nearest: Array) -> None:
    for at in range(len(tokens) - 1, -1, -1):
        store(nearest, at * KINDS, load(nearest, (at + 1) * KINDS, KINDS))
        kinds = _OF_CLASS[tokens[at].word_class] | _OF_TAG[tokens[at].tag]
        while kinds:
            nearest[at, lowest_bit(kinds)], kinds = at, kinds & (kinds - 1)
    verb = -1
    for at in range(len(tokens)):
        nearest[at, PREVIOUS_VERB] = verb = at if nearest[at, NEXT_VERB] == at else verb


def find_next_tokens(tokens: Array) -> Array:
    """A row per token, and one for the place after the last. "None" is that place, or -1 for PREVIOUS_VERB."""
    nearest = np.empty((len(tokens) + 1, KINDS), np.int32)
    nearest[-1] = len(tokens)
    _find(tokens, nearest)
    return nearest
