"""The choices that a stage makes."""

from dataclasses import dataclass

import numpy as np

from coref_kernels.jit import Array
from coref_kernels.shortlist import Shortlist
from coref_kernels.sieves import Arcs
from coref_nb.mentions.mention_set import MentionSet


@dataclass(frozen=True, eq=False)
class Graph:
    """Each anaphor chooses one of its arcs. In mention detection a head chooses one of its spans, or the root."""

    mentions: MentionSet
    arcs: Arcs
    shortlist: Shortlist | None = None  # in the entity pass

    @property
    def roots(self) -> Array:
        return self.arcs.offsets[:-1]

    def prior_scores(self) -> Array:
        """What the arcs score before any feature: in the entity pass, the first pass's log probabilities."""
        if self.shortlist is None:
            return np.zeros(len(self.arcs.anaphor), np.float32)
        return np.log(np.maximum(self.shortlist.probability, np.float32(1e-4)))
