"""Which linked mentions are reported, and their numbers among those."""

import numpy as np

from coref_kernels.jit import Array, helper, kernel
from coref_kernels.linking.arcs import ROOT


@helper
def _drop_lone(cluster_roots: Array, may_stand_alone: Array, sizes: Array, kept: Array) -> None:
    for mention in range(len(kept)):  # A cluster root is its entity's first mention.
        sizes[mention] = 0
        sizes[cluster_roots[mention]] += kept[mention]
    for mention in range(len(kept)):
        kept[mention] &= sizes[cluster_roots[mention]] > 1 or may_stand_alone[mention]


@helper
def _drop_crossing(mentions: Array, merits: Array, stack: Array, kept: Array) -> None:
    """Of two spans that cross, which brackets could not express, the better stays."""
    depth = 0
    for span in range(len(kept)):
        while kept[span] and depth > 0 and mentions[stack[depth - 1]].end < mentions[span].end:
            rival = stack[depth - 1]
            if mentions[rival].end > mentions[span].start:
                kept[span if merits[rival] >= merits[span] else rival] = False
            depth -= kept[span]
        if kept[span]:
            stack[depth] = span
            depth += 1


@kernel
def choose_reported(
    mentions: Array, cluster_roots: Array, may_stand_alone: Array, merits: Array, work: Array, kept: Array
) -> None:
    """Clear `kept` for entities of one mention and, unless `merits` is empty, for spans that cross."""
    _drop_lone(cluster_roots, may_stand_alone, work, kept)
    if len(merits):
        _drop_crossing(mentions, merits, work, kept)
        _drop_lone(cluster_roots, may_stand_alone, work, kept)


@kernel
def list_reported(
    mentions: Array, rows: Array, cluster_roots: Array, antecedents: Array, work: Array, columns: Array
) -> None:
    """Columns of the document, start, end, entity, head and antecedent of `rows`. `work` is two rows of zeros.

    A link to a dropped mention passes on to that one's antecedent.
    """
    entities = 0
    for place in range(len(rows)):
        row, antecedent = rows[place], np.int64(antecedents[rows[place]])
        mention, work[0, row] = mentions[row], place + 1
        if work[1, cluster_roots[row]] == 0:
            work[1, cluster_roots[row]] = entities = entities + 1
        while antecedent != ROOT and work[0, antecedent] == 0:
            antecedent = np.int64(antecedents[antecedent])
        columns[0, place], columns[1, place], columns[2, place] = mention.document, mention.start, mention.end
        columns[3, place], columns[4, place] = work[1, cluster_roots[row]] - 1, mention.head
        columns[5, place] = work[0, antecedent] - 1 if antecedent != ROOT else ROOT
