"""Questions about the words around a mention. A token outside the sentence has no tag and no cues."""

import numpy as np

from coref_kernels.grammar import PROPER_NOUNS, among
from coref_kernels.jit import Array, helper


@helper
def tag_at(tokens: Array, at: int, sentence: int) -> int:
    return tokens[at].tag if 0 <= at < len(tokens) and tokens[at].sentence == sentence else 0


@helper
def cue_at(tokens: Array, cues: Array, at: int, sentence: int) -> int:
    return cues[tokens[at].string] if 0 <= at < len(tokens) and tokens[at].sentence == sentence else 0


@helper
def is_capitalised(token: np.record) -> bool:
    """Of letters beyond ASCII, only the tag can tell."""
    return 65 <= token.initial <= 90 or (token.initial > 127 and among(token.tag, PROPER_NOUNS))
