"""Features of one mention that need the rest of its document: what recurs, and what earlier stages found."""

import numpy as np

from coref_kernels.features.recurrences import RECURRENCES, find_recurrences
from coref_kernels.jit import Array
from coref_nb.features.definition import MentionFeature, bucketed
from coref_nb.features.fields import MentionFamily
from coref_nb.mentions.mention_set import MentionSet

PROBABILITY_STEPS = (0.01, 0.03, 0.07, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99)
_STEPS = np.array(PROBABILITY_STEPS)


def _recurrences(mentions: MentionSet, rows: Array) -> None:
    find_recurrences(mentions.text.tokens, mentions.rows, rows)


RECURRENCE = MentionFamily(RECURRENCES, _recurrences).features()


def _probability_step(name: str) -> MentionFeature:
    return MentionFeature(name, lambda mentions: _STEPS.searchsorted(mentions[name]))


# The first comes from learned mention detection, and the others from the pass before the entity pass.
FROM_DETECTION = [_probability_step("mention_probability")]
FROM_FIRST_PASS = [
    _probability_step("new_probability"),
    MentionFeature("follower_count", lambda mentions: bucketed(mentions["follower_count"])),
    MentionFeature("follower_pronouns", lambda mentions: mentions["follower_pronouns"]),
]
