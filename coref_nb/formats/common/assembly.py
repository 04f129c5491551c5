"""Building text a column at a time. A column is an array of `bytes` objects, so `+` joins two row by row."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from coref_kernels.base.interning import copy_ranges
from coref_kernels.jit import Array
from coref_nb.base.ragged import offsets_of
from coref_nb.corpus.columns import Source
from coref_nb.formats.common.cells import Cells


def column_of(texts: Iterable[bytes]) -> Array:
    return np.fromiter(texts, object)


def numerals(numbers: Array, form: bytes = b"%d") -> Array:
    """Small numbers that are not negative."""
    return column_of(form % number for number in range(numbers.max(initial=0) + 1)).take(numbers)


def where(rows: Array, text: bytes, otherwise: bytes = b"") -> Array:
    return column_of((otherwise, text)).take(rows)


def tabbed(*columns: Array) -> Array:
    return column_of(map(b"\t".join, zip(*(column.tolist() for column in columns), strict=True)))


def gathered(texts: Array, rows: Array, count: int) -> Array:
    """A column of `count` rows, each with the texts that name it, in order."""
    column = column_of([b""]).repeat(count)
    np.add.at(column, rows, texts)
    return column


def joined(column: Array, offsets: Array) -> list[bytes]:
    """One text for each group of rows."""
    return [b"".join(column[first:stop].tolist()) for first, stop in pairwise(offsets.tolist())]


def spliced(sources: Sequence[Source], start: Array, end: Array, texts: list[bytes]) -> list[bytes]:
    """The documents with the texts in place of ranges, which run in order through them and start inside one."""
    data, new = np.frombuffer(bytearray().join(source.text for source in sources), np.uint8), Cells.of(texts)
    document_bytes = offsets_of([len(source.text) for source in sources], np.int64)
    growth = offsets_of(new.sizes - (end - start), np.int64)
    out = np.empty(len(data) + growth[-1], np.uint8)
    kept = np.append(0, end)
    copy_ranges(data, kept, np.append(start, len(data)), kept + growth, out)
    copy_ranges(new.data, new.start, new.end, start + growth[:-1], out)
    bounds = document_bytes + growth[start.searchsorted(document_bytes)]
    return [text.tobytes() for text in np.split(out, bounds[1:-1])]
