"""Edits of prose as edits of its source, which leave all markup as it is."""

import html
import re
from collections.abc import Container

import numpy as np

from coref_nb.corpus.prose import FIXED, HTML, MARKDOWN, Prose
from coref_nb.resolver.mention_table import MentionTable
from coref_nb.resolver.parts import Edit
from coref_nb.resolver.rewriting import Rewriting

# Marks that could begin or end something anywhere, and those that could at the start of a line.
_MARKDOWN = re.compile(r"[][\\*<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^([-+#]+\B|[>=])|(?<=\d)[.)]\B|[#!]$")
_ALL, _NAME_PART = re.compile("(?s).+"), re.compile(r"(?s)(?<![\w'’&#])(?!&\S*;s\b)[\w&].*?(?=(['’]s?)?\s*\Z)")


def source_edits(table: MentionTable, options: Rewriting) -> list[dict[int, list[Edit]]]:
    """For each text, the edits of each mention that is replaced, by its row."""
    edits = options.edits(table)
    for number, (text, found) in enumerate(zip(table.texts, edits, strict=True)):
        if isinstance(text, Prose):
            edits[number] = {row: _in_source(text, own, table.own_words.get(number, ())) for row, own in found.items()}
    return edits


def _in_source(prose: Prose, edits: list[Edit], labels: Container[int]) -> list[Edit]:
    """One mention's edits. Where markup divides the mention it stays, unless a label can hide each of its parts."""
    carried = []
    for edit in edits:
        starts, ends = prose.starts[edit.start : edit.end], prose.ends[edit.start : edit.end]
        gaps, roles = np.flatnonzero(starts[1:] > ends[:-1]) + 1, prose.roles[edit.start]
        if (prose.roles[edit.start : edit.end] & FIXED).any() or (len(gaps) and edit.cluster not in labels):
            return []
        words = re.sub(r"\s+", " ", re.sub("['’]s?$", "", edit.text) if len(gaps) else edit.text)
        words = words.replace("`", "") if roles & (HTML | MARKDOWN) else words
        words = html.escape(words, quote=False) if roles & HTML else words
        words = _MARKDOWN.sub(r"\\\g<0>", words) if roles & MARKDOWN else words
        for start, end in zip(starts[[0, *gaps]].tolist(), ends[[*gaps - 1, -1]].tolist(), strict=True):
            if part := (_NAME_PART if len(gaps) else _ALL).search(prose.source, start, end):
                carried.append(edit._replace(start=part.start(), end=part.end(), text=words))
    return carried
