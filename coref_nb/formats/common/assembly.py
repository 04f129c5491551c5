"""Building text a column at a time."""

from collections.abc import Iterable

import numpy as np

from coref_kernels.base.interning import copy_ranges, splice
from coref_kernels.jit import Array
from coref_nb.base.ragged import group_offsets, offsets_of
from coref_nb.corpus.strings import Strings
from coref_nb.formats.common.cells import Cells, byte_array


def cells_of(texts: Iterable[bytes]) -> Cells:
    listed = list(texts)
    return _packed(byte_array(b"".join(listed)), offsets_of([len(text) for text in listed], np.int64))


def string_cells(strings: Strings) -> Cells:
    return _packed(strings.data, strings.offsets)


def _packed(data: Array, offsets: Array) -> Cells:
    return Cells(data, offsets[:-1], offsets[1:])


def where(rows: Array, text: bytes) -> Cells:
    """`text` in the flagged rows, and nothing in the others."""
    return Cells(byte_array(text), np.zeros(len(rows), np.int64), rows * np.int64(len(text)))


def repeated(character: bytes, counts: Array) -> Cells:
    return Cells(
        byte_array(character * int(counts.max(initial=0))), np.zeros(len(counts), np.int64), counts + np.int64(0)
    )


def decimal(values: Array) -> Cells:
    """Numbers that are not negative, as text."""
    width = len(str(values.max(initial=0)))
    digits, sizes = np.empty((len(values), width), np.uint8), np.ones(len(values), np.int64)
    rest = values.astype(np.uint32)
    for place in reversed(range(width)):
        tens = rest // 10
        digits[:, place], rest = rest - tens * 10 + ord("0"), tens
        sizes += rest > 0
    end = np.arange(1, len(values) + 1) * width
    return Cells(digits.ravel(), end - sizes, end)


def joined(*columns: Cells | bytes) -> Cells:
    """Each row's cells end to end, and the rows end to end in a new buffer. Bytes stand for the same in every row."""
    every_row = np.ones(next(len(column) for column in columns if isinstance(column, Cells)), np.bool_)
    pieces = [column if isinstance(column, Cells) else where(every_row, column) for column in columns]
    offsets = offsets_of(sum(piece.sizes for piece in pieces), np.int64)
    data, cursor = np.empty(offsets[-1] + 1, np.uint8), offsets[:-1].copy()  # A buffer is never empty.
    for piece in pieces:
        copy_ranges(piece.data, np.ascontiguousarray(piece.start), np.ascontiguousarray(piece.end), cursor, data)
        cursor += piece.sizes
    return _packed(data, offsets)


def separated(separator: bytes, *columns: Cells) -> Cells:
    """Each row's cells that are not empty, with `separator` between them."""
    pieces, begun = [columns[0]], columns[0].sizes > 0
    for column in columns[1:]:
        pieces += [where(begun & (column.sizes > 0), separator), column]
        begun = begun | (column.sizes > 0)
    return joined(*pieces)


def filled(cells: Cells, placeholder: bytes) -> Cells:
    """The cells, with `placeholder` for those that are empty."""
    empty, size = cells.sizes == 0, len(cells.data)
    data = np.concatenate((cells.data, byte_array(placeholder)))
    return Cells(data, np.where(empty, size, cells.start), np.where(empty, len(data), cells.end))


def stacked(*columns: Cells) -> Cells:
    """The rows of each column in turn."""
    shifts = offsets_of([len(column.data) for column in columns], np.int64)
    return Cells(
        np.concatenate([column.data for column in columns]),
        np.concatenate([column.start + shift for column, shift in zip(columns, shifts, strict=False)]),
        np.concatenate([column.end + shift for column, shift in zip(columns, shifts, strict=False)]),
    )


def merged(rows: Cells, owner: Array, groups: int) -> Cells:
    """One cell per group from the result of `joined`, whose rows are ordered by `owner`."""
    return _packed(rows.data, np.append(np.int64(0), rows.end)[group_offsets(owner, groups)])


def texts_of(cells: Cells) -> list[bytes]:
    return [cells.raw(row) for row in range(len(cells))]


def spliced(data: Array, document_bytes: Array, start: Array, end: Array, text: Cells) -> list[bytes]:
    """Each document with `text` in place of ranges that are in order, do not overlap, and start inside a document."""
    growth = offsets_of(text.sizes - (end - start), np.int64)
    out = np.empty(len(data) + growth[-1], np.uint8)
    start, end, text_start, text_end = (np.ascontiguousarray(at, np.int64) for at in (start, end, text.start, text.end))
    splice(data, start, end, text.data, text_start, text_end, out)
    return texts_of(_packed(out, document_bytes + growth[start.searchsorted(document_bytes)]))
