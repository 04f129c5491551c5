"""The prose of a marked-up document, which remembers where each of its characters came from."""

from collections.abc import Sequence
from typing import NamedTuple

from coref_kernels.jit import Array
from coref_nb.corpus.conversation import Conversation

# A character's roles: it is never edited; never copied; part of one token of code; replaced by words escaped as either.
FIXED, UNFIT, CODE, HTML, MARKDOWN = (1 << bit for bit in range(5))


class Layout(NamedTuple):
    blocks: Sequence[int] = ()  # where they start in the source
    wholes: Sequence[tuple[int, int]] = ()  # what must not be cut: code, tags, links, rows and cues
    headings: Sequence[tuple[int, dict[int, str]]] = ()  # where each starts, and the titles in force there, by level


class Prose(Conversation):
    """It goes wherever a text does. Its `turns` count characters of the source, and its `utterances` its own."""

    source: str
    starts: Array  # for each character, the range of the source that it stands for
    ends: Array
    roles: Array
    layout: Layout


def source_of(text: str) -> str:
    return text.source if isinstance(text, Prose) else text


def source_spans(texts: Sequence[str], bounds: Array, start: Array, end: Array) -> tuple[Array, Array]:
    """Non-empty spans of texts as spans of their sources. `bounds` are the offsets of the texts into the spans."""
    start, end = start.copy(), end.copy()
    for number, text in enumerate(texts):
        if isinstance(text, Prose):
            own = slice(*bounds[number : number + 2])
            start[own], end[own] = text.starts[start[own]], text.ends[end[own] - 1]
    return start, end
