"""Reading the bracket notations that both CoNLL formats use."""

from typing import NamedTuple

import numpy as np

from coref_kernels.base.repeats import number_by_appearance
from coref_kernels.formats.brackets import BRACKET, CLOSING, TREE_SPAN, pair_brackets, read_brackets, read_trees
from coref_kernels.jit import Array
from coref_nb.base.ragged import pair_keys
from coref_nb.formats.common import limits
from coref_nb.formats.common.cells import Cells, intern
from coref_nb.formats.common.table import Table


class NestedSpans(NamedTuple):
    """Spans over cells, in pre-order."""

    start: Array
    end: Array
    label: Cells


def read_nested(
    table: Table, cells: Cells, lines: Array, groups: Array, what: str, outermost: bool = False
) -> NestedSpans:
    """The spans in a column such as `(S(NP*)`, whose brackets balance within each group of cells."""
    spans, stack = np.empty(cells.sizes.sum(), TREE_SPAN), np.empty(limits.NESTING, np.int32)
    count, faulty = read_trees(cells.data, cells.start, cells.end, groups.astype(np.int32), spans, stack)
    spans = spans[:count]
    if faulty >= 0 and count and spans["depth"][-1] == limits.NESTING - 1:
        table.fail(lines[faulty], f"the {what} is nested deeper than the limit of {limits.NESTING:,}")
    if faulty >= 0:
        cause = f"unbalanced bracket in the {what} {cells.shown(faulty)}"
        table.fail(lines[faulty], f"{cause}; open and close each bracket within its sentence")
    if outermost:
        spans = spans[spans["depth"] == 0]
    label = Cells(cells.data, spans["label_start"].astype(np.int64), spans["label_end"].astype(np.int64))
    return NestedSpans(spans["first"].copy(), spans["last"] + 1, label)


class Brackets(NamedTuple):
    """The brackets of coreference cells."""

    row: Array
    line: Array
    kind: Array
    text: Cells


def find_brackets(table: Table, cells: Cells, lines: Array) -> Brackets:
    found = np.empty(cells.sizes.sum() // 2 + 1, BRACKET)
    count, faulty = read_brackets(cells.data, cells.start, cells.end, found)
    if faulty >= 0:
        cause = f"{cells.shown(faulty)} is not coreference annotation"
        table.fail(lines[faulty], f"{cause}; write brackets such as (1), (1 and 1)")
    found = found[:count]
    text = Cells(cells.data, found["start"].astype(np.int64), found["end"].astype(np.int64))
    return Brackets(found["cell"].copy(), lines[found["cell"]], found["kind"].copy(), text)


def number_ids(table: Table, ids: Cells, lines: Array) -> Array:
    """A number for each distinct id of each document, in order of first appearance."""
    return number_by_appearance(pair_keys(table.line_document[lines], intern([ids])[1][0]))


def pair_up(table: Table, brackets: Brackets, ids: Cells, keys: Array) -> tuple[Array, Array]:
    """The brackets that open a span, and the one that closes each. `keys` are the numbers of `ids`."""
    top, below, partner = np.full((3, len(keys)), -1, np.int32)
    faulty = pair_brackets(brackets.kind, keys, limits.NESTING, top, below, partner)
    if faulty >= 0 and brackets.kind[faulty] != CLOSING:
        cause = f"more than the limit of {limits.NESTING:,} mentions are open at once"
        table.fail(brackets.line[faulty], f"{cause}; look for missing closing brackets")
    if faulty >= 0:
        cause = f"unbalanced bracket: a mention of entity {ids.shown(faulty)} closes here but was never opened"
        table.fail(brackets.line[faulty], f"{cause}; add the opening bracket or remove this one")
    opening = np.flatnonzero(brackets.kind != CLOSING)
    if len(unclosed := opening[partner[opening] < 0]):
        cause = f"unbalanced bracket: a mention of entity {ids.shown(unclosed[0])} opens here and is never closed"
        table.fail(brackets.line[unclosed[0]], f"{cause}; add the closing bracket or remove this one")
    return opening, partner[opening]
