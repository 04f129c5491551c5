"""Documents of a CoNLL format, split into lines and fields."""

from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import numpy as np

from coref_kernels.formats.fields import NEWLINE, STRIDE, pick_columns, pick_fields, places_of_byte, split_fields
from coref_kernels.jit import Array
from coref_nb.base.ragged import offsets_of, owners
from coref_nb.corpus.columns import Source
from coref_nb.errors import InputError
from coref_nb.formats.common import limits
from coref_nb.formats.common.cells import Cells


class Table:
    """Lines count from 0 through the documents. An error names that line plus one, and no file."""

    def __init__(self, sources: Sequence[Source], fewest_tabbed: int) -> None:
        self.sources = tuple(sources)
        padded = np.frombuffer(bytearray().join([*(source.text for source in sources), bytes(STRIDE)]), np.uint8)
        self.data = padded[:-STRIDE]
        self.newlines = places_of_byte(padded, NEWLINE)
        too_long = np.diff(self.newlines, prepend=-1) > limits.LINE_BYTES
        self.refuse(too_long, range(len(too_long)), f"the line is longer than the limit of {limits.LINE_BYTES:,} bytes")
        document_bytes = offsets_of([len(source.text) for source in sources], np.int64)
        self.document_lines = np.searchsorted(self.newlines, document_bytes)
        self.line_document = owners(self.document_lines)
        self.first_field = np.zeros(len(self.newlines) + 1, np.int64)
        edges = np.empty(len(self.data) // 2 * 2 + 2, np.int32)
        split_fields(padded, self.newlines, fewest_tabbed, self.first_field, edges)
        self._edges = edges.reshape(-1, 2)
        self.widths = np.diff(self.first_field)

    def column(self, lines: Array, index: Any) -> Cells:
        """Field `index` of each line, which the line must have."""
        return self.fields(self.first_field.take(lines) + index)

    def first_bytes(self, lines: Array) -> Array:
        """Of lines that are not blank."""
        return self.data.take(self._edges.reshape(-1).take(2 * self.first_field.take(lines)))

    def fields(self, numbers: Array) -> Cells:
        """Fields count from 0 through the lines."""
        start, end = np.empty((2, len(numbers)), np.int64)
        pick_fields(self._edges, numbers, start, end)
        return Cells(self.data, start, end)

    def spread(self, firsts: Array, counts: Array, columns: Sequence[tuple[int, bool]]) -> list[Cells]:
        """Several columns of the lines that have `counts` fields from `firsts`. See `pick_columns`."""
        cells = np.empty((len(columns), 2, len(firsts)), np.int64)
        pick_columns(self.data, self._edges, firsts, counts, np.array(columns, np.int64), cells)
        return [Cells(self.data, start, end) for start, end in cells]

    def columns(self, lines: Array, first: Any, last: Any) -> Cells:
        """The text from field `first` to field `last` of each line."""
        return Cells(self.data, self.column(lines, first).start, self.column(lines, last).end)

    def whole(self, lines: Array) -> Cells:
        """Lines that are not blank, without the blanks around them."""
        return self.columns(lines, 0, self.widths[lines] - 1)

    def is_padded(self) -> Array:
        """For each line, whether it has blanks other than one between each two fields."""
        fields = self.first_field[-1]
        content = np.diff(offsets_of(self._edges[:fields, 1] - self._edges[:fields, 0])[self.first_field])
        return np.diff(self.newlines, prepend=-1) - 1 > content + np.maximum(self.widths - 1, 0)

    def sentence_offsets(self, starts: Array, token_lines: Array) -> tuple[Array, Array]:
        """`document_sentences` and `sentence_tokens`, given which tokens start a sentence."""
        sentence_tokens = np.append(np.flatnonzero(starts), len(starts)).astype(np.int32)
        first_lines = token_lines[sentence_tokens[:-1]]
        cause = f"the sentence is longer than the limit of {limits.SENTENCE_TOKENS:,} tokens; split it with empty lines"
        self.refuse(np.diff(sentence_tokens) > limits.SENTENCE_TOKENS, first_lines, cause)
        return np.searchsorted(first_lines, self.document_lines).astype(np.int32), sentence_tokens

    def blocks(self) -> Array:
        """A number per line that changes at each empty line and each document."""
        return np.cumsum(self.widths == 0) + self.line_document

    def refuse(self, faulty: Array, lines: Any, cause: str | Callable[[int], str]) -> None:
        """Fail at the first faulty row, if there is one."""
        if faulty.any():
            row = int(faulty.argmax())
            self.fail(lines[row], cause if isinstance(cause, str) else cause(row))

    def fail(self, line: Any, cause: str) -> NoReturn:
        raise InputError(cause, line=int(line) + 1)
