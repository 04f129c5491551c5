"""Carrying spans between a text and its edited form."""

import numbers
from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from coref_nb.errors import InputError

Spans = list[tuple[int, int]]


def edited_spans(edits: Iterable[tuple[int, int, str, int]]) -> tuple[Spans, Spans]:
    """Each edit's place in the original and in the edited text, after an empty one at the start."""
    old, new = [(0, 0)], [(0, 0)]
    for start, end, words, _ in edits:
        new_start = start + new[-1][1] - old[-1][1]
        old.append((start, end))
        new.append((new_start, new_start + len(words)))
    return old, new


def carried(start: int, end: int, length: int, source: Spans, target: Spans) -> tuple[int, int]:
    if not (all(isinstance(at, numbers.Integral) for at in (start, end)) and 0 <= start <= end <= length):
        raise InputError(f"the span {(start, end)} does not fit {length} characters; give whole numbers from 0")
    first, last = bisect_right(source, (start + 1,)) - 1, max(bisect_left(source, (end,)) - 1, 0)
    new_start = target[first][0] if start < source[first][1] else target[first][1] + start - source[first][1]
    return new_start, new_start if start == end else target[last][1] + max(end - source[last][1], 0)
