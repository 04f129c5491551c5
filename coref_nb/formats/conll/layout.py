"""Which lines of a CoNLL-2012 file, or of one of its short relatives, are tokens, and which column is which."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coref_kernels.formats.fields import SPACE, TAB
from coref_kernels.jit import Array
from coref_nb.base.ragged import any_in_group, greatest_per_group, group_offsets, owners, run_starts
from coref_nb.corpus.columns import Source
from coref_nb.errors import InputError
from coref_nb.formats.common.cells import Cells, intern
from coref_nb.formats.common.table import Table

BEGIN = re.compile(rb"[ \t]*#[ \t]*begin[ \t]+document\b(.*)")
END = re.compile(rb"[ \t]*#[ \t]*end[ \t]+document\b")
WORD, TAG, PARSE, LEMMA, FRAMESET, SENSE, SPEAKER, NAMED_ENTITY, FIRST_ROLE = range(3, 12)
_NEVER = 1 << 30
_EXPECTED = (  # by the place of the word
    "word and coreference",
    "word number, word and coreference",
    "document, word number, word and coreference",
    "CoNLL-2012's (document, part, word number, word, tag and so on, with coreference last)",
)


def _group_maximum(values: Array, offsets: Array) -> Array:
    """For each value, the largest in its group."""
    sizes = np.diff(offsets)
    return np.repeat(np.maximum.reduceat(values, offsets[:-1][sizes > 0]), sizes[sizes > 0])


def _is_bracketed(cells: Cells) -> Array:
    return (cells.sizes > 1) & (cells.begins_with(b"(") | (cells.data[cells.end - 1] == ord(")")))


def _looks_like_coreference(cells: Cells) -> Array:
    return (cells.without(b"-_").sizes == 0) | _is_bracketed(cells)


class CoreferenceColumn(NamedTuple):
    """All of a layout that writing other mentions into the same text needs."""

    document_tokens: Array
    start: Array  # per token: the bytes to replace
    end: Array
    separator: Array  # per token: the byte that goes first where the line lacks the column, or 0
    blank: Array  # per document: the byte that stands for no mention, or 0
    headers: list[bytes]
    lacks_end: Array


class ParsedSources(tuple[Source, ...]):
    """Sources that spare the writer a second parse. Any selection from them is a plain tuple again."""

    column: CoreferenceColumn


class ConllLayout:
    """Arrays have a row per token. In a `ragged` layout, every line ends in its coreference, however wide it is."""

    def __init__(self, table: Table, ragged: bool = False) -> None:
        self.table = table
        self.headers = [b""] * len(table.sources)
        self.end_lines = np.full(len(table.sources), _NEVER)
        self.lines = self._token_lines()
        self.lacks_end = self.end_lines == _NEVER
        self.document = table.line_document[self.lines]
        self.document_tokens = group_offsets(self.document, len(table.sources))
        cause = "this token follows '#end document'; put a '#begin document (NAME); part 000' line before it"
        table.refuse(self.lines > self.end_lines[self.document], self.lines, cause)
        self._fields, self._first_field = table.widths[self.lines], table.first_field.take(self.lines)
        self.last = self._field(self._fields - 1)
        self.document_sentences, self.sentence_tokens = table.sentence_offsets(self._sentence_starts(), self.lines)
        self.width = self._fields if ragged else self._widths()  # counting the coreference column, even if empty
        self.has_cell = self._fields == self.width
        self._check_widths()
        narrowest = -_group_maximum(-self.width, self.document_tokens)
        self._word = np.clip(narrowest - 2, 0, WORD)

    @staticmethod
    def of(sources: Sequence[Source]) -> "ConllLayout":
        """Let tabs alone separate columns if that works, so that words and speakers may hold spaces."""
        try:
            return ConllLayout(Table(sources, fewest_tabbed=3))
        except InputError as error:
            try:
                return ConllLayout(Table(sources, fewest_tabbed=_NEVER))
            except InputError:
                raise error from None

    def columns(self, *columns: tuple[int, bool]) -> list[Cells]:
        """Standard columns, each with whether - and _ stand for nothing. Those that the file lacks are empty."""
        return self.table.spread(self._first_field, np.minimum(self._fields, self.width - 1), columns)

    def words(self) -> Cells:
        return self._field(self._word)

    def check_words(self) -> None:
        """Words follow their numbers, or else only columns that number or name something. Refuse any other layout."""
        documents, steps = self.document_tokens, ~run_starts(owners(self.sentence_tokens))

        def counts(cells: Cells) -> Array:
            number = cells.numbers()
            return ~any_in_group((number < 0) | (steps & (np.diff(number, prepend=0) != 1)), documents)

        numbered = counts(self._field(np.maximum(self._word - 1, 0)))[self.document] & (self._word > 0)
        if numbered.all():
            return
        faulty = counts(self.words()) & any_in_group(steps, documents)
        for index in range(WORD):
            cells = self._field(np.minimum(index, self._word))
            _, (ids,) = intern([cells])
            has_digit = np.isin(self.table.data[[cells.start, cells.end - 1]], list(b"0123456789")).any(axis=0)
            varies = any_in_group(ids != ids[documents[self.document]], documents)
            faulty |= varies & any_in_group(~has_digit & (index < self._word), documents)
        if len(rows := np.flatnonzero(faulty[self.document] & ~numbered)):
            row, word = rows[0], self._word[rows[0]]
            cause = f"column {word + 1} ({self.words().shown(row)}) does not seem to hold the words"
            cure = "so rearrange them, or keep only the words and the coreference"
            self.table.fail(self.lines[row], f"{cause}; {self.width[row]} columns must be {_EXPECTED[word]}, {cure}")

    def _field(self, index: Array | int) -> Cells:
        return self.table.fields(self._first_field + index)

    def coreference_column(self) -> CoreferenceColumn:
        table, last, has_cell, documents = self.table, self.last, self.has_cell, self.document_tokens
        # Tokens outside mentions keep their document's habit: `_`, LitBank's empty column, or else `-`.
        underscored, lacking = last.equals(b"_"), np.flatnonzero(~has_cell)
        blank = np.where(any_in_group(has_cell & underscored, documents), ord("_"), ord("-")).astype(np.uint8)
        is_litbank = ~has_cell & underscored & (table.data[last.end] == TAB) & (self.width > FIRST_ROLE)
        blank[any_in_group(is_litbank, documents) & ~any_in_group(~has_cell & ~is_litbank, documents)] = 0
        is_tabbed = (table.data[table.column(self.lines[lacking], 0).end] == TAB) | (self._fields[lacking] == 1)
        places = np.where(has_cell, last.start, last.end), table.newlines[self.lines]
        separator = np.zeros(len(last), np.uint8)
        separator[lacking] = np.where(is_tabbed, TAB, SPACE)
        return CoreferenceColumn(documents, *places, separator, blank, self.headers, self.lacks_end)

    def _token_lines(self) -> Array:
        table = self.table
        lines = np.flatnonzero(table.widths)
        hashed = table.first_bytes(lines) == ord("#")
        is_token = ~hashed
        rows = np.flatnonzero(hashed)
        texts, documents = table.whole(lines[rows]), table.line_document[lines[rows]]
        tokens = lines[is_token]
        widest = greatest_per_group(table.line_document[tokens], table.widths[tokens], len(table.sources))
        # Where the word or the document's name comes first, a line that starts with # can be a token.
        fields = table.widths[lines[rows]]
        fits = ((fields == widest[documents]) & (fields != 3)) | ((fields == 2) & (widest[documents] < 0))
        is_token[rows] = fits & _looks_like_coreference(table.column(lines[rows], fields - 1))
        for row in np.flatnonzero(texts.contains(b"d")).tolist():
            if begin := BEGIN.match(texts.raw(row)):
                self.headers[documents[row]], is_token[rows[row]] = begin[0], False
            elif END.match(texts.raw(row)):
                self.end_lines[documents[row]] = lines[rows[row]]
        return lines[is_token]

    def _sentence_starts(self) -> Array:
        """Empty lines end sentences. In a document that has none, so does a fall in the word number."""
        starts = run_starts(self.table.blocks()[self.lines])
        unbroken = ~any_in_group(starts & ~run_starts(self.document), self.document_tokens)
        rows = np.flatnonzero(unbroken[self.document])
        index = np.clip(_group_maximum(self._fields, self.document_tokens)[rows] - 3, 0, WORD - 1)
        number = self.table.column(self.lines[rows], np.minimum(index, self._fields[rows] - 1)).numbers()
        starts[rows[1:]] |= (number[1:] >= 0) & (number[1:] <= 1) & (number[1:] < number[:-1])
        return starts

    def _widths(self) -> Array:
        fields, documents, last = self._fields, self.document_tokens, self.last
        width = _group_maximum(fields, documents)
        # Each predicate adds a column to its sentence, and a starred cell is never the coreference column.
        entities = self._field(np.minimum(NAMED_ENTITY, fields - 1))
        has_roles = (fields > NAMED_ENTITY) & (entities.contains(b"*") | entities.begins_with(b"("))
        needed = np.maximum(fields + last.contains(b"*"), FIRST_ROLE + 1)
        by_sentence = any_in_group(has_roles, documents)[self.document]
        # A document without mentions may leave its last column empty throughout.
        widest = fields == width
        fits = _looks_like_coreference(last)
        if not fits.all():  # Some programs repeat an id on the words inside its mention, or write O outside.
            has_mentions = any_in_group(_is_bracketed(last), documents)[self.document]
            fits |= has_mentions & ((last.leading_numbers()[0] >= 0) | last.equals(b"O"))
        plausible = np.bincount(self.document[widest & fits], minlength=len(documents))
        ends_in_words = 2 * plausible < np.bincount(self.document[widest], minlength=len(documents))
        if (ends_in_tab := last.equals(b"_")).any():
            ends_in_tab &= self.table.data[last.end] == TAB
        empty = ends_in_words[self.document] & ((width == 2) | (width == WORD + 1))
        empty |= (width == 1) | ~any_in_group(~ends_in_tab, documents)[self.document]
        return np.where(by_sentence, _group_maximum(needed, self.sentence_tokens), width + empty)

    def _check_widths(self) -> None:
        fields, last = self._fields, self.last
        if self.has_cell.all():
            return
        numbered = last.begins_with(b"(") & (last.after(1).leading_numbers()[0] >= 0)
        number, rest = last.leading_numbers()
        shifted = numbered | ((self.width > PARSE) & (last.equals(b"-") | ((number >= 0) & rest.begins_with(b")"))))
        faulty = (fields < self.width - 1) | (~self.has_cell & shifted & (self.width > 2))
        if not faulty.any():
            return
        row = int(faulty.argmax())
        sentence = owners(self.sentence_tokens)
        peers = sentence == sentence[row]
        if np.ptp(fields[peers]) == 0:
            peers = self.document == self.document[row]
        usual = np.bincount(fields[peers]).argmax()
        if usual == fields[row] and fields[peers].max() > usual:
            row = int(np.where(peers, fields, 0).argmax())
        expected = usual if usual != fields[row] else self.width[row]
        cause = f"expected {expected} columns but found {fields[row]}"
        self.table.fail(self.lines[row], f"{cause}; give every token the same columns, with - for no value")
