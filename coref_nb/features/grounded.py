"""Features of one mention that come from its document's names, speakers and grammar."""

import numpy as np

from coref_kernels.features.standing import STANDING, describe_standing
from coref_kernels.jit import Array
from coref_nb.discourse.grounds import grounds_of, name_rows
from coref_nb.discourse.names import names_of
from coref_nb.discourse.speech import speech_of
from coref_nb.features.definition import MentionFeature
from coref_nb.features.readings import MentionFamily
from coref_nb.features.values import bucketed
from coref_nb.mentions.mention_set import MentionSet


def _standing(mentions: MentionSet, rows: Array) -> None:
    names, speech = names_of(mentions.text), speech_of(mentions.text)
    describe_standing(mentions.rows, name_rows(mentions), *names, np.bincount(names.rows["identity"]), *speech, rows)


OF_STANDING = MentionFamily(STANDING, _standing).features()


def _of_tied(mentions: MentionSet, table: str, field: str) -> Array:
    entities = grounds_of(mentions).entities
    return np.asarray(getattr(entities, table)[field][entities.nodes["leader"]])


# These need the detected mentions.
OF_DETECTED = [
    MentionFeature("sorts", lambda mentions: _of_tied(mentions, "traits", "likely")),
    MentionFeature("tied_count", lambda mentions: bucketed(_of_tied(mentions, "nodes", "size"))),
    MentionFeature("awaits_subject", lambda mentions: grounds_of(mentions).entities.nodes["awaits"] >= 0),
    MentionFeature("prominence", lambda mentions: grounds_of(mentions).roles["prominence"]),
    MentionFeature("follows_pair", lambda mentions: grounds_of(mentions).roles["follows_pair"]),
]
