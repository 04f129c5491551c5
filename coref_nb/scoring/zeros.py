"""The CorefUD scorer's anaphor-decomposable score for zero mentions (Žabokrtský et al. 2022).

An anaphor is a mention that is not the first of its entity. A zero anaphor is resolved if it is an anaphor on both
sides and its response entity holds one of the mentions that precede it in its key entity. A response
mention in the same position stands for a key mention, even if the alignment by dependencies chose another.
"""

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.ragged import is_first, run_starts
from coref_nb.scoring.alignment import Alignment, ScoredSide
from coref_nb.scoring.node_sets import NodeSets


def zero_counts(alignment: Alignment) -> tuple[Array, Array, Array, Array]:
    """Per document: resolved anaphors, the key's zero anaphors, resolved ones again, and the response's."""
    key, response, documents = alignment.key, alignment.response, len(alignment.partner)
    if not any((sets.empty_head >= 0).any() for sets in alignment.node_sets):
        none = np.zeros(documents)
        return none, none, none, none
    (order, due), (response_order, given) = map(_zero_anaphors, (key, response), alignment.node_sets)
    entity_of, in_place = alignment.look_up(response), alignment.renamed[key.identity[order]]
    identity = np.where(entity_of[in_place] >= 0, in_place, key.identity[order])
    answer = entity_of[identity]
    openers = response.identity[response_order[run_starts(response.entity[response_order])]]
    is_attempted = due & (answer >= 0) & ~np.isin(identity, openers)
    is_resolved = is_attempted & ~is_first(key.entity[order], answer)  # An earlier mention has both its entities.
    is_spurious = given & ~np.isin(response.identity[response_order], np.append(identity[due], openers))
    resolved, wanted, attempted = (
        np.bincount(key.document[order], flags, documents) for flags in (is_resolved, due, is_attempted)
    )
    spurious = np.bincount(response.document[response_order], is_spurious, documents)
    return resolved, wanted, resolved, attempted + spurious


def _zero_anaphors(side: ScoredSide, sets: NodeSets) -> tuple[Array, Array]:
    """The mentions by entity and then in text order, the shorter first; and which of them, so ordered, are such."""
    order = np.lexsort((sets.size[side.row], sets.last[side.row], sets.first[side.row], side.entity))
    return order, ~run_starts(side.entity[order]) & (sets.empty_head[side.row[order]] >= 0)
