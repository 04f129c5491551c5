"""The table of distinct strings that a corpus's columns point into."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np

from coref_kernels.base.hashing import hash_strings
from coref_kernels.base.interning import copy_ranges, intern_ranges
from coref_kernels.jit import Array

_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, eq=False)
class Strings:
    """UTF-8 strings by id. Id 0 is the empty string and stands for "no value".

    One text may have several ids (tables are joined by appending), so compare hashes, not ids.
    """

    data: Array  # uint8
    offsets: Array  # int64, one more than there are strings
    parts: tuple["Strings", ...] = field(default=(), repr=False)  # the tables that `extended` made it from
    _facts: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)

    @staticmethod
    def of(texts: Iterable[str]) -> "Strings":
        """A table in which the given texts have the ids 1, 2, 3 and so on."""
        encoded = [text.encode("utf-8", "surrogatepass") for text in texts]
        offsets = np.array([0, *accumulate(map(len, encoded), initial=0)], np.int64)
        return Strings(np.frombuffer(bytearray(b"".join(encoded)), np.uint8), offsets)

    @staticmethod
    def interned(data: Array, *columns: tuple[Array, Array]) -> tuple["Strings", list[Array]]:
        """A table of the distinct byte ranges of `data`, and the ids in it of each column of starts and ends."""
        start, end, ids = intern_ranges(data, columns)
        offsets = np.zeros(len(start) + 2, np.int64)
        np.add.accumulate(end - start, out=offsets[2:])
        content = np.empty(offsets[-1], np.uint8)
        copy_ranges(data, start, end, offsets[1:], content)
        return Strings(content, offsets), ids

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:
        return self.data[self.offsets[index] : self.offsets[index + 1]].tobytes().decode("utf-8", "surrogatepass")

    def extended(self, *others: "Strings") -> "Strings":
        """The tables in one: the next one's id k becomes `len(self) + k`."""
        data, offsets = [self.data[: self.offsets[-1]]], [self.offsets]
        for other in others:
            data.append(other.data[: other.offsets[-1]])
            offsets.append(other.offsets[1:] + offsets[-1][-1])
        return Strings(np.concatenate(data), np.concatenate(offsets), (self, *others))

    def once(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """`function(self, *arguments)`, computed the first time that it is asked for. It must not be changed."""
        if (key := (function, *arguments)) not in self._facts:
            self._facts[key] = function(self, *arguments)
        return self._facts[key]

    def facts(self, function: Callable[..., Array], *arguments: Any) -> Any:
        """`once`, for an array whose last axis is the strings. What was found before a table was extended is kept."""
        if (found := self._facts.get(key := (function, *arguments))) is not None:
            return found
        if self.parts and key in self.parts[0]._facts:
            found = np.concatenate([part.facts(function, *arguments) for part in self.parts], -1)
        return self._facts.setdefault(key, function(self, *arguments) if found is None else found)

    def __reduce__(self) -> tuple[type, tuple[Array, Array]]:
        return Strings, (self.data, self.offsets)

    @cached_property
    def hashes(self) -> Array:
        """A uint64 content hash per string, the same in every process."""
        return self.facts(_hashes)[0]

    @cached_property
    def folded_hashes(self) -> Array:
        """Like `hashes`, ignoring case and the curl of quotes. For plain lower-case text the two agree."""
        return self.facts(_hashes)[1]


def _hashes(strings: Strings) -> Array:
    both = np.empty((2, len(strings)), np.uint64)
    hash_strings(strings.data, strings.offsets, both[0], both[1])
    return both


def storable(text: str) -> str:
    """With U+FFFD for half of a surrogate pair, which JSON allows and UTF-8 does not. Offsets stay right."""
    return _SURROGATE.sub("\ufffd", text)
