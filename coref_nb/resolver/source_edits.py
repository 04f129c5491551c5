"""Edits of prose as edits of its source, which leave all markup as it is."""

import html
import re
from collections.abc import Container

import numpy as np

from coref_nb.corpus.prose import Prose, Role
from coref_nb.resolver.mention_table import MentionTable
from coref_nb.resolver.parts import Edit
from coref_nb.resolver.rewriting import Rewriting

# Marks that could begin or end something anywhere, and those that could at the start of a line.
_MARKDOWN = re.compile(r"[][\\*<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|\A[-+#>=]|(?<=\d)[.)](?= |\Z)|#\Z")


def source_edits(table: MentionTable, options: Rewriting) -> list[dict[int, list[Edit]]]:
    """For each text, the edits of each mention that is replaced, by its row."""
    edits = options.edits(table)
    for number, text in enumerate(table.texts):
        if isinstance(text, Prose):
            labels = table.own_words.get(number, {})
            edits[number] = {row: _in_source(text, own, labels) for row, own in edits[number].items()}
    return edits


def _in_source(prose: Prose, edits: list[Edit], labels: Container[int]) -> list[Edit]:
    """One mention's edits. Where markup divides the mention it stays, unless a label can hide each of its parts."""
    carried = []
    for edit in edits:
        starts, ends = prose.starts[edit.start : edit.end], prose.ends[edit.start : edit.end]
        gaps = np.flatnonzero(starts[1:] > ends[:-1]) + 1
        if len(gaps) and edit.cluster not in labels:
            return []
        words = _escaped(edit.text, prose.roles[edit.start], prose.source[ends[-1] : ends[-1] + 1])
        for first, stop in zip([0, *gaps], [*gaps, len(starts)], strict=True):
            part = prose[edit.start + first : edit.start + stop]
            if part.strip():
                first, stop = first + len(part) - len(part.lstrip()), first + len(part.rstrip())
                carried.append(edit._replace(start=int(starts[first]), end=int(ends[stop - 1]), text=words))
    return carried


def _escaped(words: str, roles: int, following: str) -> str:
    if roles & (Role.HTML | Role.MARKDOWN):
        words = re.sub(r"\s+", " ", words.replace("`", ""))
    if roles & Role.MARKDOWN:
        words = _MARKDOWN.sub(r"\\\g<0>", words)
        return f"{words[:-1]}\\!" if words[-1:] + following == "![" else words
    return html.escape(words, quote=False) if roles & Role.HTML else words
