"""From links between candidates to the mentions and entities that are reported."""

import numpy as np

from coref_kernels.base.components import first_connected
from coref_kernels.jit import Array
from coref_kernels.linking.arcs import ROOT
from coref_kernels.linking.reporting import choose_reported, list_reported
from coref_nb.corpus.columns import NO_MENTIONS, Mentions
from coref_nb.corpus.zeros import as_nodes
from coref_nb.mentions.mention_set import MentionSet
from coref_nb.model.decoding import Links

LIKELY_SINGLETON = 0.35  # A mention raises F1 once its probability passes about half of that F1.


def cluster(
    mentions: MentionSet,
    links: Links,
    confidence: Array,
    *,
    threshold: float = 0.0,
    may_stand_alone: Array | bool = False,
    may_cross: bool = False,
) -> tuple[Mentions, Array]:
    """Follow the links of at least `threshold` confidence. Drop entities of one mention, except those allowed.

    Returns the reported mentions, and their rows among `mentions`.
    """
    count, joins, antecedent = len(mentions), links.joins, links.antecedent
    if threshold:
        joins = joins[confidence[joins[:, 1]] >= threshold]
        antecedent = np.where(confidence >= threshold, antecedent, ROOT)
    leaders, is_kept = first_connected(count, joins[:, 0], joins[:, 1]), np.ones(count, np.bool_)
    merits = (mentions["mention_probability"] + confidence * (antecedent != ROOT))[: 0 if may_cross else count]
    choose_reported(mentions.rows, leaders, is_kept & may_stand_alone, merits, np.empty(count, np.int32), is_kept)
    kept = is_kept.nonzero()[0]
    columns = np.empty((6, len(kept)), np.int32)
    list_reported(mentions.rows, kept, leaders, antecedent, np.zeros((2, count), np.int32), columns)
    document, start, end, entity, head, antecedent = columns
    no_nodes = np.zeros(len(kept) + 1, np.int32), NO_MENTIONS.nodes
    confidence = confidence.take(kept) * (antecedent != ROOT)
    reported = Mentions(document, start, end, entity, head, *no_nodes, antecedent, confidence)
    nodes = mentions.text.nodes
    return reported if nodes is None else as_nodes(reported, nodes), kept
