"""Gold mentions as spans that a model can propose. One that no candidate equals is learned by its head."""

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.ragged import is_first, owners, ranges
from coref_nb.corpus.columns import Mentions
from coref_nb.corpus.zeros import places_of
from coref_nb.errors import InputError, warn
from coref_nb.mentions.candidates import candidate_spans, head_groups
from coref_nb.mentions.document import Document
from coref_nb.mentions.mention_set import MentionSet, describe


def learnable(gold: Mentions, text: Document) -> Mentions:
    """Plain mentions of the text's tokens, with a warning for those that had to be left out.

    The English profile learns exact spans, so it moves only mentions with gaps. The universal one moves any.
    """
    start, end, head, has_gaps = _spans_in(gold, text)
    is_zero = start == end
    moved = np.flatnonzero(~is_zero & (has_gaps | text.is_universal))
    is_stranded = np.zeros(len(gold), np.bool_)
    if len(moved):
        candidates = candidate_spans(text)
        headless = moved[head[moved] < 0]
        head[headless] = describe(text, start[headless], end[headless]).head
        rows = _closest_candidates(candidates, start[moved], end[moved], head[moved])
        is_stranded[moved], found = rows < 0, rows >= 0
        start[moved[found]], end[moved[found]] = candidates.start[rows[found]], candidates.end[rows[found]]
    reasons = {
        "are zero mentions, which only the universal profile learns (--language universal)": is_zero.sum(),
        "have a head that starts no candidate, or that other mentions have taken": is_stranded.sum(),
    }
    for reason, count in reasons.items():
        if count:
            warn(f"training leaves out {count:,} of {len(gold):,} gold mentions: they {reason}")
    kept = ~is_zero & ~is_stranded
    if not kept.any():
        raise InputError("training can use none of the gold mentions; check that they fit the corpus's trees")
    return Mentions.plain(gold.document[kept], start[kept], end[kept], gold.entity[kept])


def entities_by_head(gold: MentionSet, mentions: MentionSet) -> Array:
    """The entity of the gold mention with each mention's head, or -1.

    A coordination and its first conjunct share a head, so one stands for the other where that was not detected.
    """
    entity = np.full(2 * len(gold.text.tokens), -1, np.int32)
    entity[head_groups(gold)] = gold["gold_entity"]
    groups = head_groups(mentions)
    own = entity[groups]
    entity[groups] = -1
    return np.where(own >= 0, own, entity[groups ^ 1])


def _spans_in(gold: Mentions, text: Document) -> tuple[Array, Array, Array, Array]:
    """Starts, ends and heads (or -1) among the text's tokens, and whether each span has words of no concern to it."""
    owner = owners(gold.node_offsets)
    written = np.bincount(owner[gold.nodes >= 0], minlength=len(gold))
    has_gaps = (written > 0) & (written < gold.end - gold.start)
    if text.nodes is None:
        return gold.start.copy(), gold.end.copy(), np.maximum(gold.head, -1), has_gaps
    places = places_of(text.nodes)
    start, end = text.spans_of(gold.start, gold.end)
    listed = np.unique(owner)
    start[listed] = places[gold.nodes[gold.node_offsets[listed]]]
    end[listed] = places[gold.nodes[gold.node_offsets[listed + 1] - 1]] + 1
    return start, end, places[gold.head], has_gaps


def _closest_candidates(candidates: MentionSet, start: Array, end: Array, head: Array) -> Array:
    """For each span, the candidate with its head that differs by the fewest words, or -1.

    Detection keeps one span for each group of candidates, so a group serves only the mention that it fits best.
    """
    by_head = np.argsort(candidates.head, kind="stable")
    first, stop = (np.searchsorted(candidates.head[by_head], head, side) for side in ("left", "right"))
    span, row = np.repeat(np.arange(len(head)), stop - first), by_head[ranges(first, stop)]
    misfit = np.abs(candidates.start[row] - start[span]) + np.abs(candidates.end[row] - end[span])
    order = np.argsort(misfit, kind="stable")
    span, row, group = span[order], row[order], head_groups(candidates)[row[order]]
    chosen = np.full(len(head), -1)
    while len(span):
        settled = is_first(span) & is_first(group)
        chosen[span[settled]] = row[settled]
        is_open = (chosen[span] < 0) & ~np.isin(group, group[settled])
        span, row, group = span[is_open], row[is_open], group[is_open]
    return chosen
