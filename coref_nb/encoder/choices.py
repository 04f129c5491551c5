"""What the network decides again: each mention's antecedent, and its span."""

from dataclasses import dataclass

import numpy as np

from coref_kernels.jit import Array
from coref_nb.encoder.windows import Windows
from coref_nb.features.graph import Graph


@dataclass(frozen=True, eq=False, kw_only=True)
class Choices(Graph):
    """A graph of links in which every mention is an anaphor. Its scores are those of its arcs, then those of `spans`.

    The prior shares each entity's probability equally among the arcs to its mentions.
    """

    spans: Graph  # for each mention in turn: the root (no mention), then the spans that it could have, if any
    entity_probability: Array  # per arc: the linear stages' probability of its antecedent's entity
    own_probability: Array  # per arc: theirs of this very arc, which is 0 for most
    doubt: Array  # per mention: the probability that their choice of entity is wrong
    windows: Windows

    def linear_scores(self) -> Array:
        return np.concatenate((np.log(self.own_probability + np.float32(1e-12)), self.spans.prior_scores()))
