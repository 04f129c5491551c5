"""Cutting a file of rows into batches, cheaply. `parsing` does the rest, on any thread or machine."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from coref_nb.base.parallel import in_batches
from coref_nb.decoding import decoded
from coref_nb.errors import InputError
from coref_nb.formats import Format, Input, format_of_name, read_gap
from coref_nb.formats.common import limits
from coref_nb.formats.common.delimited import DELIMITERS, Records, find_header
from coref_nb.formats.common.kinds import target_of_name
from coref_nb.formats.rows.columns import TEXT, no_such_column
from coref_nb.formats.rows.json_values import SPREAD_JSON, json_values
from coref_nb.formats.splitting import split_documents

BATCH_BYTES = 1 << 17
ROW_BYTES = 64  # Even an empty row is some work, and some memory.


@dataclass(frozen=True)
class RowBatch:
    """Consecutive rows of one file. It can be pickled."""

    file: str
    format: Format
    first_row: int  # from 0
    size: int  # about its bytes
    text_column: str
    content: Any  # an Arrow table; or per row, its line number and its bytes, cells, fields or error
    header: tuple[str, ...] = ()  # of a CSV file
    numeric: frozenset[str] = frozenset()  # the partition columns that hold numbers

    def __len__(self) -> int:
        return len(self.content)

    def split(self) -> list["RowBatch"]:
        """A batch for each row."""
        return [replace(self, first_row=self.first_row + n, content=self.content[n : n + 1]) for n in range(len(self))]


def format_to_read(source: Input, text_column: str | None) -> Format:
    """The input's format. Naming a text column says that it holds rows, where the content leaves that open."""
    named = format_of_name(source.name)
    if source.format == Format.JSONLINES and (text_column or not source.head.strip()):
        return Format.JSON_ROWS
    if source.format != Format.TEXT:
        return source.format
    if named == Format.JSONLINES:
        return Format.JSON_ROWS
    if named is not None and named.is_corpus:
        raise InputError(f"this is not the {named} that its name says; if it is plain text, name it .txt", source.name)
    return Format.CSV_ROWS if text_column and named != Format.TEXT else Format.TEXT


def mixed_inputs(file: str) -> InputError:
    return InputError("raw text and tokenised corpora cannot go into one output; give them in separate runs", file)


def text_batch(text: str, number: int = 0) -> RowBatch:
    """A text that came from no file."""
    return RowBatch("", Format.TEXT, number, len(text), TEXT, [(None, {TEXT: text})])


def row_batches(
    source: Input, text_column: str | None, batch_bytes: int = BATCH_BYTES, numeric: frozenset[str] = frozenset()
) -> Iterator[RowBatch]:
    format, column = format_to_read(source, text_column), text_column or TEXT
    header: tuple[str, ...] = ()
    rows: Iterable[tuple[int | None, Any]]
    if format == Format.PARQUET_ROWS:
        from coref_nb.formats.rows.parquet_rows import table_slices  # Importing Arrow would slow the other formats.

        done = 0
        for table, size in table_slices(source, column, batch_bytes, ROW_BYTES):
            yield RowBatch(source.name, format, done, size, column, table, numeric=numeric)
            done += len(table)
        return
    if format == Format.JSON_ROWS and SPREAD_JSON.match(source.head):
        rows = json_values(source)
    elif format == Format.JSON_ROWS:
        rows = ((line, record.text) for line, record in split_documents(source))
    elif format == Format.CSV_ROWS:
        header, column, rows = _csv_rows(source, column)
    elif format == Format.GAP:
        rows = _gap_rows(source, column)
    else:
        rows = [(None, _whole_file(source))]
    done = 0
    for batch in in_batches(_until_error(rows), _size_of, batch_bytes):
        yield RowBatch(source.name, format, done, sum(map(_size_of, batch)), column, batch, header, numeric)
        done += len(batch)


def _until_error(rows: Iterable[tuple[int | None, Any]]) -> Iterator[tuple[int | None, Any]]:
    """A file that breaks off keeps its earlier rows, and has the error as its last."""
    try:
        yield from rows
    except InputError as error:
        yield error.line, error


def _size_of(row: tuple[int | None, Any]) -> int:
    content = row[1]
    if isinstance(content, bytes):
        return ROW_BYTES + len(content)
    if isinstance(content, InputError):
        return ROW_BYTES
    return ROW_BYTES + sum(map(len, map(str, content.values()) if isinstance(content, dict) else content))


def _whole_file(source: Input) -> bytes:
    content = source.stream().read(limits.DOCUMENT_BYTES + 1)
    if len(content) > limits.DOCUMENT_BYTES:
        cause = f"a text file is one document, and this is over the limit of {limits.DOCUMENT_BYTES:,} bytes"
        raise InputError(f"{cause}; divide it into files or JSON Lines", source.name)
    return content


def _gap_rows(source: Input, column: str) -> Iterator[tuple[None, dict[str, Any]]]:
    examples = read_gap(source, labelled=False)
    for row, (name, text) in enumerate(zip(examples.ids, examples.texts, strict=True)):
        spans = {span: getattr(examples, span)[row].tolist() for span in ("pronoun", "a", "b")}
        yield None, {"id": name, column: text, **spans}


def _csv_rows(source: Input, column: str) -> tuple[tuple[str, ...], str, Records]:
    """The header, its spelling of the text column, and the rows after it."""
    delimiters = "\t" * (target_of_name(source.name) == "tsv") + DELIMITERS  # One column shows no delimiter.
    if header := find_header(source.lines(), lambda names: column.lower() in map(str.lower, names), delimiters):
        decoded("".join(header.names).encode(errors="surrogateescape"), source.name, header.line)
        matches = [name for name in header.names if name.lower() == column.lower()]
        return _distinct(header.names), column if column in matches else matches[0], header.records
    if found := source.head.strip().splitlines()[:1]:
        raise InputError(no_such_column(column, [decoded(found[0], source.name)]), source.name, 1)
    return (), column, iter(())


def _distinct(header: list[str]) -> tuple[str, ...]:
    """A column with no name, or with an earlier one's, is named by its place."""
    first = {name: n for n, name in reversed(list(enumerate(header)))}
    return tuple(name if name and first[name] == n else f"{name}_{n + 1}" for n, name in enumerate(header))
