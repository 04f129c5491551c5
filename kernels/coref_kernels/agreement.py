"""Keep he and she out of one entity. Weights cannot learn this well, since training hardly ever shows the mistake."""

import numpy as np

from coref_kernels.decoding import best_arc
from coref_kernels.grammar import Gender, Kind
from coref_kernels.jit import Array, helper, kernel
from coref_kernels.sieves import Arcs

SURE_PENALTY, LIKELY_PENALTY = 12.0, 2.5
_EITHER = Gender.MASCULINE | Gender.FEMININE
_CLEAR_LEANS = (1, 5)


def gender_marks(mentions: Array) -> Array:
    """Two low bits for a sure gender (a pronoun or a title), and two above them for a likely one (a name or noun)."""
    gender, lean = mentions["gender"], mentions["gender_lean"]
    bits = np.where(gender == Gender.NEUTER, 0, gender).astype(np.uint8)
    is_clear = (lean == _CLEAR_LEANS[0]) | (lean == _CLEAR_LEANS[1])
    is_sure = (mentions["kind"] == Kind.PRONOUN) | (is_clear & (mentions["titled"] != 0))
    return bits * is_sure | (bits * is_clear) << 2


@helper
def _penalty(one: int, other: int) -> float:
    sure, other_sure = one & _EITHER, other & _EITHER
    if sure != 0 and other_sure != 0:
        return SURE_PENALTY if sure != other_sure else 0.0
    gender, other_gender = sure or one >> 2, other_sure or other >> 2
    return LIKELY_PENALTY if gender != 0 and other_gender != 0 and gender & other_gender == 0 else 0.0


@kernel
def penalise_clashes(arcs: Arcs, scores: Array, link_bias: float, marks: Array, leaders: Array) -> None:
    """Going from left to right, lower the scores of arcs into entities of the other gender.

    `leaders` gives each mention's entity by its first mention, whose `marks` become the entity's. Both are updated.
    """
    for index in range(len(arcs.offsets) - 1):
        root, stop = arcs.offsets[index], arcs.offsets[index + 1]
        if stop - root == 1:
            continue
        anaphor = arcs.anaphor[root]
        if marks[anaphor] != 0:
            for arc in range(root + 1, stop):
                scores[arc] -= _penalty(np.int64(marks[leaders[arcs.antecedent[arc]]]), np.int64(marks[anaphor]))
        best = best_arc(scores, root + 1, stop)
        if scores[best] + link_bias > scores[root]:
            leaders[anaphor] = leaders[arcs.antecedent[best]]
            marks[leaders[anaphor]] |= marks[anaphor]
