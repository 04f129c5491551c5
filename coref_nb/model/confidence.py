"""How likely a model's links are to be right."""

from typing import NamedTuple

import numpy as np

from coref_kernels.grammar import FineType
from coref_kernels.jit import Array
from coref_nb.mentions.mention_set import MentionSet
from coref_nb.model.decoding import Links

# Anaphors are of five sorts: names, nouns, third-person pronouns, other personal pronouns, and the rest.
SORTS, FACTS = 5, 5
_SORT_OF = np.ones(len(FineType), np.intp)
_SORT_OF[FineType.NAME], _SORT_OF[FineType.THIS_THAT :] = 0, 4
_SORT_OF[FineType.HE : FineType.DEFINITE], _SORT_OF[FineType.I : FineType.HE] = 2, 3
Curve = tuple[float, float]  # a slope and an intercept, for log odds


def link_facts(mentions: MentionSet, links: Links) -> tuple[Array, Array]:
    """Each mention's sort; and its margin, 1, how likely it and its antecedent are as mentions, and if they match."""
    likelihood, text = np.log(mentions["mention_probability"] + np.float32(0.01)), mentions["text"]
    facts = np.empty((len(mentions), FACTS), np.float32)
    facts[:, 0], facts[:, 1], facts[:, 2], facts[:, 3] = links.margin, 1, likelihood, likelihood.take(links.antecedent)
    facts[:, 4] = text == text.take(links.antecedent)
    return _SORT_OF.take(mentions["fine_type"]), facts


class Calibration(NamedTuple):
    links: tuple[tuple[float, ...], ...] = ((1.0, 0.0, 0.0, 0.0, 0.0),) * SORTS  # logistic weights of `link_facts`
    replacements: Curve = (1.0, 0.0)  # corrects the confidence of replacements, which was fitted to the fast model

    def confidence(self, mentions: MentionSet, links: Links) -> Array:
        sorts, facts = link_facts(mentions, links)
        odds = np.vecdot(np.array(self.links, np.float32).take(sorts, axis=0), facts)
        confidence: Array = 1 / (1 + np.exp(-np.minimum(np.maximum(odds, -15), 15)))
        return confidence
