"""Cutting texts into pieces that stand alone, for retrieval."""

import numbers
import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from coref_kernels.grammar import Kind
from coref_kernels.jit import Array
from coref_kernels.results.records import Naming
from coref_nb.base.ragged import group_offsets, offsets_of, owners, pair_keys
from coref_nb.errors import InputError
from coref_nb.resolver.entities import Entities
from coref_nb.resolver.layout import Layout
from coref_nb.resolver.nested import Joined, Lists
from coref_nb.resolver.rewriting import Edits

_WHOLE_WORDS = re.compile(r".*\S(?=\s)", re.DOTALL)
_WORD_START = re.compile(r"\S|\Z")


def checked_chunk_size(size: int) -> int:
    if not isinstance(size, numbers.Integral) or isinstance(size, bool) or size < 1:
        raise InputError(f"the chunk size is {size!r}; give a whole number of characters, at least 1")
    return min(int(size), 2**31)


def chunk_column(layout: Layout, entities: Entities, edits: Edits, size: int) -> Lists:
    table, records = entities.table, entities.table.records
    start, end, bounds = _cut(table.texts, layout, size)
    shift = table.joined.offsets[owners(bounds)]
    chunk = np.searchsorted(start + shift, table.place(slice(None), "head_start"), "right") - 1
    pair = pair_keys(chunk, entities.entity)

    # A hard cut can part a pronoun from its verb, and then neither may change.
    edit_rows = edits.records["row"]
    is_edited = np.bincount(edit_rows, minlength=len(records)) > 0
    astray = (edits.place("start") < (start + shift)[chunk[edit_rows]]) | (
        edits.place("end") > (end + shift)[chunk[edit_rows]]
    )
    is_edited[edit_rows[astray]] = False
    is_nominal = records["kind"] <= Kind.NOUN
    names_it = is_nominal & (records["kind"] <= records["kind"][entities.chosen][entities.entity])
    wanted = is_edited & (records["naming"] == Naming.OWN_WORDS)
    wanted[_first_of_each(pair, is_edited | names_it)] = True
    about = _first_of_each(pair, is_edited | is_nominal & ~records["unfit"])
    about = about[np.argsort(chunk[about], kind="stable")]
    about_offsets = group_offsets(chunk[about], len(start))
    fields = {
        "text": edits.where((wanted & is_edited)[edit_rows]).applied(start + shift, end + shift),
        "start": start,
        "end": end,
        "entities": Lists(about_offsets, Joined(entities.names).picked(entities.entity[about])),
        "clusters": Lists(about_offsets, records["cluster"][about]),
    }
    return Lists(bounds, fields)


def _first_of_each(keys: Array, among: Array) -> Array:
    rows = np.flatnonzero(among)
    return np.sort(rows[np.unique(keys[rows], return_index=True)[1]])


def _cut(texts: Sequence[str], layout: Layout, size: int) -> tuple[Array, Array, Array]:
    """The chunks' starts and ends, and the texts' offsets into them."""
    starts, ends = layout.sentences["start"].tolist(), layout.sentences["end"].tolist()
    paragraph = np.maximum.accumulate(np.where(layout.sentences["opens_paragraph"], np.arange(len(starts)), 0)).tolist()
    spans: list[tuple[int, int]] = []
    counts = []
    for text, (sentence, last) in zip(texts, pairwise(layout.sentence_bounds.tolist()), strict=True):
        before, start = len(spans), 0
        while sentence < last:
            start = max(start, starts[sentence])
            stop = bisect_right(ends, start + size, sentence, last)
            if stop == sentence:  # A sentence that is too long is cut between words, if it has any.
                words = _WHOLE_WORDS.match(text, start, start + size + 1)
                spans.append((start, words.end() if words else start + size))
                start = next(_WORD_START.finditer(text, spans[-1][1])).start()
                continue
            if stop < last and paragraph[stop] > sentence and ends[paragraph[stop] - 1] - start >= size / 2:
                stop = paragraph[stop]
            spans.append((start, ends[stop - 1]))
            sentence = stop
        counts.append(len(spans) - before)
    start_end = np.array(spans, np.int64).reshape(-1, 2)
    return start_end[:, 0], start_end[:, 1], offsets_of(counts)
