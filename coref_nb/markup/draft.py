"""Prose as a reader collects it, in the order of the source."""

import html
import re

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.ragged import offsets_of, owners
from coref_nb.corpus.conversation import turns_of, utterances_of
from coref_nb.corpus.prose import Layout, Prose, Role
from coref_nb.markup.pages import word_breaks

ENTITY = r"&(?:\#[0-9]{1,7}|\#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]\w{1,31});"
_ENTITY_OR_SPACES = re.compile(rf"{ENTITY}|[ \t\r\n\f]{{2,}}|[\t\r\n\f]")
_BREAK = "\n\n"


class Draft:
    def __init__(self, source: str) -> None:
        self.source, self.roles = source, np.zeros(len(source) + 1, np.uint8)
        self.blocks: list[int] = []
        self.wholes: list[tuple[int, int]] = []
        self.headings: list[tuple[int, int, int]] = []  # start, end and level
        self.turns: list[tuple[int, int, str]] = []
        self._pieces = [(0, 0, "")]

    def put(self, start: int, end: int, words: str) -> None:
        """Words that stand for a range of the source."""
        if words:
            self._pieces.append((start, end, words))

    def copy(self, start: int, end: int) -> None:
        self.put(start, end, self.source[start:end])

    def flow(self, start: int, end: int) -> None:
        """Text as a browser shows it."""
        for found in _ENTITY_OR_SPACES.finditer(self.source, start, end):
            self.copy(start, found.start())
            if found[0].startswith("&"):
                self.entity(*found.span())
            else:
                self.space(*found.span())
            start = found.end()
        self.copy(start, end)

    def entity(self, start: int, end: int) -> None:
        self.put(start, end, html.unescape(self.source[start:end]))
        self.wholes.append((start, end))

    def space(self, start: int, end: int) -> None:
        """A wrapped line ends no sentence. It is kept only where it may break a word, or come before a turn's label."""
        is_kept = self._pieces[-1][2].endswith(("-", "\xad", ".", "!", "?")) and self.source[start:end].strip(" \t")
        self.put(start, end, "\n" if is_kept else " ")

    def code(self, start: int, end: int, content: str) -> None:
        """Inline code is one token, which is parsed as a name. Only a single word can serve as one."""
        words = content.replace("`", "").split()
        self.put(start, end, f"`{'_'.join(words)}`" if words else "")
        self.mark(start, end, Role.CODE | Role.FIXED | Role.UNFIT * (len(words) > 1))
        self.wholes.append((start, end))

    def mark(self, start: int, end: int, roles: int) -> None:
        self.roles[start:end] |= int(roles)

    def end_paragraph(self, at: int) -> None:
        if self._pieces[-1][2] != _BREAK:
            self.put(at, at, _BREAK)

    def block(self, start: int, whole_to: int | None = None) -> None:
        self.end_paragraph(start)
        self.blocks.append(start)
        if whole_to is not None:
            self.wholes.append((start, whole_to))

    def heading(self, start: int, end: int, level: int) -> None:
        self.headings.append((start, end, level))
        self.mark(start, end, Role.UNFIT)

    def finished(self) -> Prose:
        text, starts, ends = _with_whole_words(*self._characters())
        prose = Prose(text)
        prose.source, prose.starts, prose.ends = str(self.source), starts, ends
        prose.roles = self.roles[starts] * (starts < ends)
        prose.turns = turns_of(self.source) or self.turns
        said = utterances_of(self.source) or [(*turn, "") for turn in self.turns]
        prose.utterances = [(*_own_span(prose, start, end), speaker, hearer) for start, end, speaker, hearer in said]
        titles = (text[slice(*_own_span(prose, start, end))].replace("`", "") for start, end, _ in self.headings)
        headings = [(*heading, " ".join(title.split())) for heading, title in zip(self.headings, titles, strict=True)]
        prose.layout = Layout(self.blocks, self.wholes, headings)
        return prose

    def _characters(self) -> tuple[str, Array, Array]:
        """Words as long as their range are mapped one to one. Otherwise each character stands for all of the range."""
        first, stop, words = zip(*self._pieces, strict=True)
        start, end, bounds = np.array(first, np.int32), np.array(stop, np.int32), offsets_of(list(map(len, words)))
        piece = owners(bounds)
        is_copy = (end - start == np.diff(bounds))[piece]
        starts = start[piece] + is_copy * (np.arange(len(piece), dtype=np.int32) - bounds[piece])
        return "".join(words), starts, np.where(is_copy, starts + 1, end[piece])


def _own_span(prose: Prose, start: int, end: int) -> tuple[int, int]:
    first, stop = prose.own_spans(*np.array([start, end], np.int32))
    return int(first), int(max(first, stop))


def _with_whole_words(text: str, starts: Array, ends: Array) -> tuple[str, Array, Array]:
    is_kept, parts, done = np.ones(len(text), np.bool_), [], 0
    for first, stop in word_breaks(text):
        if (starts[first:stop] <= ends[first - 1 : stop - 1]).all():  # An edit of the word takes its break with it.
            ends[first - 1] = ends[stop - 1]
        is_kept[first:stop] = False
        parts.append(text[done:first])
        done = stop
    return "".join((*parts, text[done:])), starts[is_kept], ends[is_kept]
