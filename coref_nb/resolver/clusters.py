"""Predicted clusters as character offsets, in the nested shape of the `clusters` column."""

import numpy as np

from coref_nb.base.ragged import cut, group_offsets
from coref_nb.resolver.located import LocatedCorpus


def cluster_column(located: LocatedCorpus) -> list[list[list[list[int]]]]:
    """For each text, its clusters in order of first mention, and the `[start, end]` of their mentions in text order."""
    mentions = located.corpus.mentions
    order = np.argsort(mentions.entity, kind="stable")
    cluster_mentions = group_offsets(mentions.entity, 0)
    text_clusters = group_offsets(mentions.document[order[cluster_mentions[:-1]]], len(located.texts))
    start, end = located.in_source
    spans = np.stack((start[mentions.start[order]], end[mentions.end[order] - 1]), 1)
    return cut(cut(spans.tolist(), cluster_mentions), text_clusters)
