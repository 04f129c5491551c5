"""Where a document is cut into chunks."""

import numbers
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from coref_nb.corpus.prose import Layout
from coref_nb.errors import InputError
from coref_nb.resolver.structure import TextStructure

INSIDE, CHARACTER, WORD, LINE, SENTENCE, BLOCK, HEADING = range(7)  # how good a place is for a cut
# The ranks in order of choice, each with how full it must leave the chunk.
_CHOICES = ((HEADING, 0.25), (BLOCK, 0.5), (SENTENCE, 0), (LINE, 0.5), (WORD, 0), (CHARACTER, 0))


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
        characters = np.frombuffer(source.encode("utf-32-le", "surrogatepass"), "<U1")
        self._source, self._chunking, self._offsets = source, chunking, np.flatnonzero(~np.strings.isspace(characters))
        self.last, places = len(self._offsets), self._offsets.searchsorted
        self.ranks = ranks = np.full(self.last + 1, CHARACTER, np.uint8)
        ranks[1:-1][np.diff(self._offsets) > 1] = WORD
        ranks[places(np.flatnonzero(characters == "\n"))] = LINE
        is_inside, blocks = np.zeros(len(ranks), np.bool_), np.sort(places(layout.blocks))
        for first, stop in places(layout.wholes).tolist():
            is_inside[first + 1 : stop] |= first < stop and self._fits(first, stop, chunking.size)
        # A sentence takes the marks that open it, as far back as the start of its block or of its word.
        cuts, starts, ends = places(structure.sentences).reshape(-1, 2).T[[0, 0, 1]]
        for earlier in (np.flatnonzero((ranks >= WORD) & ~is_inside), blocks):
            nearest = np.append(-1, earlier)[earlier.searchsorted(starts, "right")]
            cuts = np.where(nearest >= np.append(0, ends)[:-1], nearest, cuts)
        ranks[cuts] = np.where(structure.opens_paragraph, BLOCK, SENTENCE)
        ranks[blocks] = np.where(starts.searchsorted(blocks) > ends.searchsorted(blocks, "right"), LINE, BLOCK)
        ranks[places([*(start for start, _ in layout.headings), len(source)])] = HEADING
        ranks[is_inside] = INSIDE

    def span(self, first: int, stop: int) -> tuple[int, int]:
        return self._offsets.item(first), self._offsets.item(stop - 1) + 1

    def _fits(self, first: int, stop: int, size: int) -> bool:
        return self._chunking.length(self._source[slice(*self.span(first, stop))]) <= size

    def following(self, first: int, done: int) -> tuple[int, int]:
        """The chunk after the one from `first` to `done`. It does without an overlap that would spoil its end."""
        stop, overlap = self.best(done, done), self._chunking.overlap
        if overlap and done and self.ranks[done] < HEADING:
            least = bisect_right(range(done), False, first + 1, key=lambda at: self._fits(at, done, overlap))
            near = self.ranks[least:done]
            for start in least + np.concatenate([np.flatnonzero(near >= rank)[:1] for rank in (SENTENCE, WORD)]):
                if (own := self.best(start, done)) > done and self.ranks[own] >= min(self.ranks[stop], SENTENCE):
                    return start, own
        return done, stop

    def best(self, first: int, done: int, latest: int | None = None) -> int:
        """Where to end a chunk that starts at `first`: after `done`, and within its size."""
        latest, size, step = self.last if latest is None else latest, self._chunking.size, 64
        while first + step < latest and self._fits(first, first + step, size):  # `length` must not read all the rest.
            step *= 2
        stops = range(first + 2, min(first + step, latest) + 1)
        reach = first + 1 + bisect_right(stops, False, key=lambda stop: not self._fits(first, stop, size))
        for rank, share in _CHOICES:
            least = max(done + 1, first + int(share * (reach - first)))
            if len(found := np.flatnonzero(self.ranks[least : reach + 1] >= rank)):
                return least + found.item(-1)
        return reach
