"""Columns of byte strings that point into one buffer: what text formats are read from and assembled with."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from coref_kernels.formats.fields import NEWLINE, find_attribute, find_byte, read_numbers
from coref_kernels.jit import Array
from coref_nb.base.ragged import offsets_of
from coref_nb.corpus.strings import Strings


def byte_array(text: bytes) -> Array:
    return np.frombuffer(text, np.uint8).copy()


@dataclass(frozen=True, eq=False)
class Cells:
    data: Array  # uint8
    start: Array  # int64
    end: Array  # int64

    @staticmethod
    def of(texts: Sequence[bytes]) -> "Cells":
        offsets = offsets_of(np.fromiter(map(len, texts), np.int64, len(texts)), np.int64)
        return Cells(byte_array(b"".join(texts) + b"\n"), offsets[:-1], offsets[1:])  # A buffer is never empty.

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, rows: Any) -> "Cells":
        return Cells(self.data, self.start[rows], self.end[rows])

    @cached_property
    def sizes(self) -> Array:
        return self.end - self.start

    @cached_property
    def _first_bytes(self) -> Array:
        return self.data.take(self.start, mode="clip")

    def raw(self, row: int) -> bytes:
        return self.data[self.start[row] : self.end[row]].tobytes()

    def texts(self) -> list[bytes]:
        data = self.data.tobytes()
        return [data[start:end] for start, end in zip(self.start.tolist(), self.end.tolist(), strict=True)]

    def shown(self, row: int) -> str:
        """One cell, quoted and cut short for a message."""
        text = self.raw(row).decode(errors="replace")
        return repr(text if len(text) <= 40 else text[:40] + "...")

    def only(self, kept: Array) -> "Cells":
        """The same rows, empty except where `kept`."""
        return Cells(self.data, self.start, np.where(kept, self.end, self.start)) if not np.all(kept) else self

    def after(self, count: int) -> "Cells":
        return Cells(self.data, np.minimum(self.start + count, self.end), self.end)

    def begins_with(self, text: bytes) -> Array:
        matches = self.sizes >= len(text)
        if not matches.any():
            return matches
        for step, byte in enumerate(text):
            matches &= (self.data.take(self.start + step, mode="clip") if step else self._first_bytes) == byte
        return matches

    def equals(self, text: bytes) -> Array:
        return (self.sizes == len(text)) & self.begins_with(text)

    def contains(self, character: bytes) -> Array:
        found = np.empty(len(self), np.bool_)
        find_byte(self.data, self.start, self.end, ord(character), found)
        return found

    def without(self, placeholders: bytes) -> "Cells":
        """The same rows, empty where the cell is just one of the given characters."""
        is_placeholder = np.logical_or.reduce([self._first_bytes == byte for byte in placeholders])
        return Cells(self.data, self.start, self.end - (is_placeholder & (self.sizes == 1)))

    def leading_numbers(self) -> tuple[Array, "Cells"]:
        """The number that each cell begins with, or -1, and the rest of the cell."""
        value, rest = np.empty(len(self), np.int32), np.empty(len(self), np.int64)
        read_numbers(self.data, self.start, self.end, value, rest)
        return value, Cells(self.data, rest, self.end)

    def numbers(self) -> Array:
        """Each cell as a number, or -1 if it is anything else."""
        value, rest = self.leading_numbers()
        return np.where(rest.sizes == 0, value, -1)

    def attribute(self, key: bytes, separator: int = NEWLINE) -> tuple["Cells", "Cells"]:
        """The item `key=value` in each cell, and its value. Both are empty where the key is absent."""
        found = np.tile(self.end, (3, 1))
        find_attribute(self.data, self.start, self.end, byte_array(key), separator, found)
        return Cells(self.data, found[0], found[2]), Cells(self.data, found[1], found[2])


def intern(columns: Sequence[Cells]) -> tuple[Strings, list[Array]]:
    """One table of strings for columns over the same buffer, and each column's ids."""
    return Strings.interned(columns[0].data, *((cells.start, cells.end) for cells in columns))
