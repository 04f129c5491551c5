"""Predicted clusters as character offsets, in the nested shape of the `clusters` column."""

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.ragged import cut, group_offsets
from coref_nb.resolver.located import LocatedCorpus


def cluster_spans(located: LocatedCorpus) -> tuple[Array, Array, Array]:
    """Rows of `[start, end]`, cluster by cluster; the clusters' offsets into those; and the texts' into clusters."""
    mentions, (start, end) = located.corpus.mentions, located.in_source
    order, cluster_mentions = np.argsort(mentions.entity, kind="stable"), group_offsets(mentions.entity, 0)
    text_clusters = group_offsets(mentions.document[order[cluster_mentions[:-1]]], len(located.texts))
    return np.stack((start[mentions.start[order]], end[mentions.end[order] - 1]), 1), cluster_mentions, text_clusters


def cluster_column(located: LocatedCorpus) -> list[list[list[list[int]]]]:
    """For each text, its clusters in order of first mention, and the `[start, end]` of their mentions in text order."""
    spans, cluster_mentions, text_clusters = cluster_spans(located)
    return cut(cut(spans.tolist(), cluster_mentions), text_clusters)
