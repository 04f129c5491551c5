"""Where a document is cut into chunks."""

import numbers
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from coref_kernels.jit import Array
from coref_nb.corpus.prose import Layout
from coref_nb.errors import InputError
from coref_nb.resolver.structure import TextStructure

INSIDE, CHARACTER, EDGE, WORD, LINE, SENTENCE, BLOCK, HEADING = range(8)  # how good a place is for a cut
# The ranks in order of choice, each with how full it must leave the chunk.
_CHOICES = ((HEADING, 0.25), (BLOCK, 0.5), (SENTENCE, 0), (LINE, 0.5), (WORD, 0), (EDGE, 0), (CHARACTER, 0))


@dataclass(frozen=True)
class Chunking:
    size: int
    overlap: int = 0
    length: Callable[[str], int] = len

    def __post_init__(self) -> None:
        for name, value, least in (("size", self.size, 1), ("overlap", self.overlap, 0)):
            if not isinstance(value, numbers.Integral) or isinstance(value, bool) or value < least:
                raise InputError(f"the chunk {name} is {value!r}; give a whole number, at least {least}")
        if self.overlap >= self.size:
            raise InputError(f"the chunk overlap is {self.overlap}; give less than the chunk size, {self.size}")
        if not callable(self.length) or not isinstance(self.length("a"), numbers.Real):
            raise InputError("length must be a function from a text to a number, such as its count of tokens")


class Cuts:
    """Place `n` is before the source's `n`th character that is not white space."""

    def __init__(self, source: str, structure: TextStructure, layout: Layout, chunking: Chunking) -> None:
        self._source, self._chunking = source, chunking
        characters = np.frombuffer(source.encode("utf-32-le", "surrogatepass"), "<U1")
        self._offsets = np.flatnonzero(~np.strings.isspace(characters))
        self.last = len(self._offsets)
        self.ranks = np.full(self.last + 1, CHARACTER, np.uint8)
        self.ranks[1:-1][np.diff(self._offsets) > 1] = WORD
        self.ranks[self._places(np.flatnonzero(characters == "\n"))] = LINE
        self._rank_structure(structure, layout)
        self.ranks[-1] = HEADING

    def _places(self, offsets: object) -> Array:
        return self._offsets.searchsorted(np.array(offsets, np.int64))

    def _rank_structure(self, structure: TextStructure, layout: Layout) -> None:
        ranks, blocks = self.ranks, self._places(layout.blocks)
        for first, stop in self._places(layout.wholes).reshape(-1, 2).tolist():
            ranks[[first, stop]] = np.where(ranks[[first, stop]] == CHARACTER, EDGE, ranks[[first, stop]])
            if first < stop and self._fits(first, stop, self._chunking.size):
                ranks[first + 1 : stop] = INSIDE
        is_inside = ranks == INSIDE
        # A sentence takes the marks that open it, as far back as the start of its block or of its word.
        starts, ends = self._places(structure.sentences).reshape(-1, 2).T
        after, cuts = np.append(0, ends)[:-1], starts
        for earlier in (np.flatnonzero(ranks >= WORD), blocks):
            nearest = np.append(-1, earlier)[earlier.searchsorted(starts, "right")]
            cuts = np.where(nearest >= after, nearest, cuts)
        is_in_sentence = starts.searchsorted(blocks) > ends.searchsorted(blocks, "right")
        ranks[cuts] = np.where(structure.opens_paragraph, BLOCK, SENTENCE)
        ranks[blocks] = np.where(is_in_sentence, LINE, BLOCK)
        ranks[self._places([heading[0] for heading in layout.headings])] = HEADING
        ranks[is_inside] = INSIDE

    def span(self, first: int, stop: int) -> tuple[int, int]:
        return self._offsets.item(first), self._offsets.item(stop - 1) + 1

    def _fits(self, first: int, stop: int, size: int) -> bool:
        return self._chunking.length(self._source[slice(*self.span(first, stop))]) <= size

    def following(self, first: int, done: int) -> tuple[int, int]:
        """The chunk after the one from `first` to `done`. It does without an overlap that would spoil its end."""
        stop = self.best(done, done, self._reach(done))
        if not self._chunking.overlap or first == done or self.ranks[done] == HEADING:
            return done, stop
        too_early = range(first + 1, done)
        least = first + 1 + bisect_right(too_early, False, key=lambda at: self._fits(at, done, self._chunking.overlap))
        for rank in (SENTENCE, WORD):
            for start in (least + np.flatnonzero(self.ranks[least:done] >= rank)[:1]).tolist():
                own = self.best(start, done, self._reach(start))
                if own > done and self.ranks[own] >= min(self.ranks[stop], SENTENCE):
                    return start, own
        return done, stop

    def _reach(self, first: int) -> int:
        """The last place that fits. Doubling first keeps `length` from reading the rest of the document."""
        size, step = self._chunking.size, min(self._chunking.size, self.last)
        while first + step < self.last and self._fits(first, first + step, size):
            step *= 2
        stops = range(first + 1, min(first + step, self.last) + 1)
        return first + max(bisect_right(stops, False, key=lambda stop: not self._fits(first, stop, size)), 1)

    def best(self, first: int, done: int, reach: int) -> int:
        """Where to end a chunk that starts at `first`: after `done`, and at `reach` at the latest."""
        for rank, share in _CHOICES:
            least = max(done + 1, first + int(share * (reach - first)))
            if len(found := np.flatnonzero(self.ranks[least : reach + 1] >= rank)):
                return least + found.item(-1)
        return reach
