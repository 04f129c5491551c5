"""Mentions as sets of nodes, on one axis that the key and the response share."""

from dataclasses import dataclass

import numpy as np

from coref_kernels.jit import Array
from coref_nb.corpus.columns import Corpus

# A node's code sorts in text order. Tokens are whole steps apart, and empty nodes take the codes between them.
_STEP = 1 << 24


@dataclass(frozen=True, eq=False)
class NodeSets:
    """One row per mention."""

    first: Array  # node code
    last: Array
    head: Array  # the first node where the source names no head
    size: Array
    shape: Array  # 0 for an unbroken run of tokens, else a number that only equal sets share
    empty_head: Array  # the empty node that heads a zero mention, else -1
    sentence: Array  # for a zero mention, where its sentence starts on the axis
    listed: dict[int, tuple[int, ...]]  # the node codes of each mention that has a shape

    def nodes(self, mention: int) -> set[int]:
        return set(self.listed.get(mention) or range(self.first[mention], self.last[mention] + 1, _STEP))

    def shared_nodes(self, ours: Array, other: "NodeSets", theirs: Array) -> Array:
        """How many nodes each pair of mentions has in common."""
        overlap = np.minimum(self.last[ours], other.last[theirs]) - np.maximum(self.first[ours], other.first[theirs])
        shared = np.maximum(overlap // _STEP + 1, 0)
        for pair in np.flatnonzero(self.shape[ours] | other.shape[theirs]):
            shared[pair] = len(self.nodes(ours[pair]) & other.nodes(theirs[pair]))
        return shared

    def holds(self, mentions: Array, codes: Array) -> Array:
        """Whether each mention includes a node that lies between its first and last."""
        held = codes % _STEP == 0
        for pair in np.flatnonzero(self.shape[mentions]):
            held[pair] = codes[pair] in self.listed[mentions[pair]]
        return held


def node_sets(corpus: Corpus, origin: Array, shapes: dict[tuple[int, ...], int], with_empty_nodes: bool) -> NodeSets:
    """Lay a corpus's mentions on the axis, where each document starts at its `origin`.

    `shapes` numbers the irregular sets, and is shared by the corpora to be compared. Without `with_empty_nodes`,
    a mention that has tokens is taken to be only those.
    """
    mentions, empty = corpus.mentions, corpus.empty_nodes
    shift = (origin - corpus.document_tokens[:-1]).astype(np.int64)[mentions.document]
    first, last = (mentions.start + shift) * _STEP, (mentions.end - 1 + shift) * _STEP
    size, shape = (mentions.end - mentions.start).astype(np.int64), np.zeros(len(mentions), np.int64)

    sentence_start = corpus.sentence_tokens[empty.sentence].astype(np.int64)
    within_step = np.clip(empty.rank, 1, _STEP // 2 - 1) + (empty.after == 0) * (_STEP // 2)
    empty_codes = (sentence_start + empty.after - 1) * _STEP + within_step

    def encode(nodes: Array, shifts: Array) -> Array:
        codes = nodes.astype(np.int64) * _STEP
        codes[nodes < -1] = empty_codes[-2 - nodes[nodes < -1]]
        return codes + shifts * _STEP

    listed = {}
    node_counts = np.diff(mentions.node_offsets)
    codes = encode(mentions.nodes, np.repeat(shift, node_counts)).tolist()
    # A predicted span holds the empty nodes between its words, as it does once it is written.
    places = sentence_start + empty.after if mentions.antecedent is not None else sentence_start[:0]
    low, high = places.searchsorted(mentions.start, "right"), places.searchsorted(mentions.end)
    for mention in np.flatnonzero((node_counts > 0) | (low < high)).tolist():
        nodes = tuple(codes[mentions.node_offsets[mention] : mentions.node_offsets[mention + 1]])
        if not nodes:
            inner = empty_codes[low[mention] : high[mention]] + shift[mention] * _STEP
            nodes = tuple(sorted([*range(first[mention], last[mention] + 1, _STEP), *inner.tolist()]))
        tokens = tuple(code for code in nodes if code % _STEP == 0)
        nodes = nodes if with_empty_nodes else tokens or nodes
        first[mention], last[mention], size[mention] = nodes[0], nodes[-1], len(nodes)
        if nodes != tokens or nodes[-1] - nodes[0] != (len(nodes) - 1) * _STEP:
            listed[mention] = nodes
            shape[mention] = shapes.setdefault(nodes, len(shapes) + 1)

    head_node = mentions.head.copy()
    headless = np.flatnonzero((head_node == -1) & (node_counts > 0))
    head_node[headless] = mentions.nodes[mentions.node_offsets[headless]]
    head = np.where(head_node == -1, first, encode(head_node, shift))
    empty_head = np.where(head_node < -1, -2 - head_node, -1)
    sentence = np.append(sentence_start, 0)[empty_head] + shift
    return NodeSets(first, last, head, size, shape, empty_head, sentence, listed)
