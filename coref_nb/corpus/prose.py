"""The prose of a marked-up document, which remembers where each of its characters came from."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from coref_kernels.jit import Array
from coref_nb.corpus.conversation import Conversation


class Role(IntEnum):
    """Bits for a character of prose."""

    FIXED = 1  # never edited
    UNFIT = 2  # never copied into a replacement
    CODE = 4  # part of one token
    HTML, MARKDOWN = 8, 16  # how words that go in its place are escaped


class Layout(NamedTuple):
    """A document's structure, by offsets into the source."""

    blocks: Sequence[int] = ()  # where they start
    wholes: Sequence[tuple[int, int]] = ()  # what must not be cut: code, tags, links, rows and cues
    headings: Sequence[tuple[int, int, int, str]] = ()  # start, end, level and title


class Prose(Conversation):
    """It goes wherever a text does. Its `turns` count characters of the source, and its `utterances` its own."""

    source: str
    starts: Array  # for each character, the range of the source that it stands for
    ends: Array
    roles: Array
    layout: Layout

    def own_spans(self, start: Array, end: Array) -> tuple[Array, Array]:
        """The characters that ranges of the source touch."""
        return self.ends.searchsorted(start, "right"), self.starts.searchsorted(end)

    def has_role(self, role: Role, start: Array, end: Array) -> Array:
        """For each span, whether any of its characters has the role."""
        places = np.flatnonzero(self.roles & role.value)
        return places.searchsorted(start) < places.searchsorted(end)


def source_of(text: str) -> str:
    return text.source if isinstance(text, Prose) else str(text)


def source_spans(texts: Sequence[str], bounds: Array, start: Array, end: Array) -> tuple[Array, Array]:
    """Non-empty spans of texts as spans of their sources. `bounds` are the offsets of the texts into the spans."""
    start, end = start.copy(), end.copy()
    for number, text in enumerate(texts):
        if isinstance(text, Prose):
            own = slice(*bounds[number : number + 2])
            start[own], end[own] = text.starts[start[own]], text.ends[end[own] - 1]
    return start, end
