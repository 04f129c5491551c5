"""The choices that a stage makes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from coref_kernels.jit import Array
from coref_kernels.linking.arcs import Arcs
from coref_kernels.linking.entities import Entities
from coref_kernels.linking.merging import Proposals
from coref_kernels.linking.shortlist import Shortlist
from coref_nb.base.frozen import changed
from coref_nb.mentions.mention_set import MentionSet


@dataclass(frozen=True, eq=False)
class Graph:
    """Each anaphor chooses one of its arcs. In mention detection a head chooses one of its spans, or the root."""

    mentions: MentionSet
    arcs: Arcs
    prior: Array | None = None  # float32 per arc: what the stage before gave it, which this one corrects
    shortlist: Shortlist | None = None  # in the entity pass
    history: Array | None = None  # in the entity pass: ATTRIBUTES of each mention's entity just after it
    proposals: Proposals | None = None  # in the merge pass

    @property
    def start(self) -> Entities | None:
        """What decoding goes on from, in the merge pass."""
        return None if self.proposals is None else self.proposals.entities

    @property
    def roots(self) -> Array:
        return self.arcs.offsets[:-1]

    def prior_scores(self) -> Array:
        return np.zeros(len(self.arcs.anaphor), np.float32) if self.prior is None else self.prior


class Scored(NamedTuple):
    graph: Graph
    scores: Array  # float32 per arc

    @property
    def mentions(self) -> MentionSet:
        return self.graph.mentions


@dataclass(frozen=True, eq=False, kw_only=True)
class PronounChoices(Graph):
    """Some arcs of third-person pronouns. The prior is the log probability that the stage before gave each."""

    whole: Scored  # every anaphor's arcs, likewise with log probabilities
    ranked: Array  # RANKED_ARC per arc

    def blocks(self, pronouns: int) -> Iterator["PronounChoices"]:
        for first in range(0, len(self.arcs.offsets) - 1, pronouns):
            offsets = self.arcs.offsets[first : first + pronouns + 1]
            own = slice(offsets[0], offsets[-1])
            arcs = Arcs(offsets - offsets[0], self.arcs.antecedent[own], self.arcs.anaphor[own])
            yield changed(self, arcs=arcs, prior=self.prior_scores()[own], ranked=self.ranked[own])
