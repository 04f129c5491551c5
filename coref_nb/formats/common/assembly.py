"""Building text a column at a time."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from coref_kernels.base.interning import copy_ranges
from coref_kernels.jit import Array
from coref_nb.base.ragged import group_offsets, offsets_of
from coref_nb.corpus.columns import Source
from coref_nb.formats.common.cells import Cells


def numerals(numbers: Array, form: bytes = b"%d") -> Cells:
    """Small numbers that are not negative."""
    return Cells.of([form % number for number in range(numbers.max(initial=0) + 1)])[numbers]


def repeated(text: bytes, counts: Array) -> Cells:
    """In each row, `text` so many times. A flag counts as 0 or 1."""
    data = Cells.of([text * int(counts.max(initial=0))]).data
    return Cells(data, np.zeros(len(counts), np.int64), counts * np.int64(len(text)))


def joined(*columns: Cells | bytes) -> Cells:
    """Each row's cells end to end, and the rows end to end in a new buffer. Bytes stand for the same in every row."""
    every_row = np.ones(next(len(column) for column in columns if isinstance(column, Cells)), np.bool_)
    pieces = [column if isinstance(column, Cells) else repeated(column, every_row) for column in columns]
    offsets = offsets_of(sum(piece.sizes for piece in pieces), np.int64)
    data, cursor = np.empty(offsets[-1] + 1, np.uint8), offsets[:-1].copy()  # A buffer is never empty.
    for piece in pieces:
        copy_ranges(piece.data, piece.start, piece.end, cursor, data)
        cursor += piece.sizes
    return Cells(data, offsets[:-1], offsets[1:])


def gathered(rows: Array, count: int, *columns: Cells | bytes) -> Cells:
    """A column of `count` rows, each with the joined cells that name it. `rows` are in order."""
    cells = joined(*columns)
    offsets = np.append(0, cells.end)[group_offsets(rows, count)]
    return Cells(cells.data, offsets[:-1], offsets[1:])


def listed(*columns: Cells) -> Cells:
    """Each row's cells that are not empty, with bars between them, or else `_`."""
    pieces, begun = [columns[0]], columns[0].sizes > 0
    for column in columns[1:]:
        pieces += [repeated(b"|", begun & (column.sizes > 0)), column]
        begun = begun | (column.sizes > 0)
    return joined(*pieces, repeated(b"_", ~begun))


def spliced(sources: Sequence[Source], start: Array, end: Array, new: Cells) -> list[bytes]:
    """The documents with the cells in place of ranges, which run in order through them and start inside one."""
    data = np.frombuffer(bytearray().join(source.text for source in sources), np.uint8)
    document_bytes = offsets_of([len(source.text) for source in sources], np.int64)
    growth = offsets_of(new.sizes - (end - start), np.int64)
    out = np.empty(len(data) + growth[-1], np.uint8)
    kept = np.append(0, end)
    copy_ranges(data, kept, np.append(start, len(data)), kept + growth, out)
    copy_ranges(new.data, new.start, new.end, start + growth[:-1], out)
    bounds = document_bytes + growth[start.searchsorted(document_bytes)]
    return [out[first:stop].tobytes() for first, stop in pairwise(bounds.tolist())]
