"""Features of one mention that come from its document's names, speakers and grammar."""

import numpy as np

from coref_kernels.features.naming import NAMING, describe_naming
from coref_kernels.jit import Array
from coref_nb.features.definition import MentionFeature, bucketed
from coref_nb.features.fields import MentionFamily
from coref_nb.mentions.constraints import constraints_of
from coref_nb.mentions.mention_set import MentionSet


def _naming(mentions: MentionSet, rows: Array) -> None:
    names = mentions.text.names
    describe_naming(mentions.rows, *names, np.bincount(names.rows["identity"]), *mentions.text.speech, rows)


OF_NAMING = MentionFamily(NAMING, _naming).features()


def _of_must_linked(mentions: MentionSet, table: str, field: str) -> Array:
    entities = constraints_of(mentions).entities
    return np.asarray(getattr(entities, table)[field][entities.nodes["root"]])


# These need the detected mentions.
OF_CONSTRAINTS = [
    MentionFeature("sorts", lambda mentions: _of_must_linked(mentions, "attributes", "likely")),
    MentionFeature("tied_count", lambda mentions: bucketed(_of_must_linked(mentions, "nodes", "size"))),
    MentionFeature("awaits_subject", lambda mentions: constraints_of(mentions).syntax["postcedent"] >= 0),
    MentionFeature("prominence", lambda mentions: constraints_of(mentions).syntax["prominence"]),
    MentionFeature("follows_pair", lambda mentions: constraints_of(mentions).syntax["follows_pair"]),
]
