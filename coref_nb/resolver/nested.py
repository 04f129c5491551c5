"""Columns of lists, records and strings over flat arrays, which become Python values or Arrow arrays whole."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from coref_kernels.base.interning import copy_ranges
from coref_kernels.jit import Array
from coref_nb.base.ragged import offsets_of
from coref_nb.corpus.strings import storable

if TYPE_CHECKING:
    import pyarrow as pa


class Joined:
    """Texts end to end."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.text = "".join(texts)
        self.offsets = offsets_of(np.fromiter(map(len, texts), np.int64, len(texts)), np.int64)

    def picked(self, numbers: Array | None = None) -> "Excerpts":
        """The texts with the given numbers, or all. -1 is null."""
        if numbers is None:
            return Excerpts(self, self.offsets[:-1], self.offsets[1:])
        return Excerpts(self, self.offsets[numbers] * (numbers >= 0), self.offsets[numbers + 1], missing=numbers < 0)

    @cached_property
    def encoded(self) -> tuple[Array, Array | None]:
        """UTF-8, and where each character begins unless all take one byte."""
        try:
            data = np.frombuffer(bytearray(self.text, "utf-8"), np.uint8)
        except UnicodeEncodeError:
            data = np.frombuffer(bytearray(storable(self.text), "utf-8"), np.uint8)
        return data, None if len(data) == len(self.text) else np.append(np.flatnonzero(data & 0xC0 != 0x80), len(data))


class Excerpts(NamedTuple):
    """Strings that are ranges of a text, or with `groups`, several ranges joined."""

    source: Joined
    start: Array
    end: Array
    groups: Array | None = None  # offsets into the ranges
    missing: Array | None = None


class Nullable(NamedTuple):
    values: Array
    missing: Array


class Lists(NamedTuple):
    offsets: Array
    items: "Column"


Column = Array | Nullable | Excerpts | Lists | dict[str, Any]


def to_python(column: Column) -> list[Any]:
    if isinstance(column, np.ndarray):
        return column.tolist()
    if isinstance(column, dict):
        return [dict(zip(column, values, strict=True)) for values in zip(*map(to_python, column.values()), strict=True)]
    if isinstance(column, Lists):
        return cut(to_python(column.items), column.offsets)
    if isinstance(column, Nullable):
        values = column.values.tolist()
    else:
        values = list(map(column.source.text.__getitem__, map(slice, column.start.tolist(), column.end.tolist())))
        if column.groups is not None:
            values = list(map("".join, cut(values, column.groups)))
    if column.missing is None:
        return values
    return [None if missing else value for value, missing in zip(values, column.missing.tolist(), strict=True)]


def cut(items: list[Any], offsets: Array) -> list[list[Any]]:
    return [items[first:stop] for first, stop in pairwise(offsets.tolist())]


def to_arrow(column: Column, kind: "pa.DataType") -> "pa.Array":
    """Made from buffers, since `pa.array` would import pandas where that is installed."""
    import pyarrow as pa  # Slow to import, and a single text does not need it.

    def buffer(values: Array, dtype: type) -> pa.Buffer:
        return pa.py_buffer(np.ascontiguousarray(values, dtype))

    if isinstance(column, dict):
        return pa.StructArray.from_arrays([to_arrow(column[f.name], f.type) for f in kind], fields=list(kind))
    if isinstance(column, Lists):
        return pa.ListArray.from_arrays(to_arrow(column.offsets, pa.int32()), to_arrow(column.items, kind.value_type))
    missing = None if isinstance(column, np.ndarray) else column.missing
    present = None if missing is None else pa.py_buffer(np.packbits(~missing, bitorder="little"))
    if isinstance(column, Excerpts):
        data, offsets = _utf8(column)
        large = pa.Array.from_buffers(
            pa.large_string(), len(offsets) - 1, [present, buffer(offsets, np.int64), pa.py_buffer(data)]
        )
        return large.cast(kind)
    values = column if isinstance(column, np.ndarray) else column.values
    dtype = np.int32 if pa.types.is_integer(kind) else np.float32
    return pa.Array.from_buffers(kind, len(values), [present, buffer(values, dtype)])


def _utf8(column: Excerpts) -> tuple[Array, Array]:
    data, places = column.source.encoded
    start, end = (np.array(at if places is None else places[at], np.int64) for at in (column.start, column.end))
    offsets = offsets_of(end - start, np.int64)
    content = np.empty(offsets[-1], np.uint8)
    copy_ranges(data, start, end, offsets, content)
    return content, offsets if column.groups is None else offsets[column.groups]
