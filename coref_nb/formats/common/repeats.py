"""Mentions that repeat the span of an earlier one."""

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.ragged import is_first, pair_keys
from coref_nb.corpus.columns import Corpus, Mentions
from coref_nb.errors import warn


def is_repeat(mentions: Mentions) -> Array:
    keys = pair_keys(mentions.start, mentions.end)
    known: dict[bytes, int] = {}
    for row in np.flatnonzero(np.diff(mentions.node_offsets)):
        nodes = mentions.nodes[mentions.node_offsets[row] : mentions.node_offsets[row + 1]]
        keys[row] = known.setdefault(nodes.tobytes(), -1 - len(known))
    return ~is_first(keys)


def warn_of_repeats(corpus: Corpus, file: str) -> None:
    mentions = corpus.mentions
    rows = np.flatnonzero(is_repeat(mentions))
    if len(rows):
        start, end, name = mentions.start[rows[0]], mentions.end[rows[0]], corpus.names[mentions.document[rows[0]]]
        count = "1 mention repeats" if len(rows) == 1 else f"{len(rows):,} mentions repeat"
        warn(f"{file}: {count} the span of another, first {corpus.text(start, min(end, start + 8))!r} in {name!r}")
