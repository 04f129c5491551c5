"""From batches of rows to their fields and texts. A row that cannot be used is set aside, with the cause."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from coref_nb.corpus.conversation import Conversation
from coref_nb.decoding import decoded
from coref_nb.errors import InputError
from coref_nb.formats import Format
from coref_nb.formats.common.records import ID_FIELDS, id_of
from coref_nb.formats.rows.columns import Record, holds_turns, no_such_column
from coref_nb.formats.rows.cutting import RowBatch
from coref_nb.formats.rows.documents import document_of
from coref_nb.formats.rows.partitions import partition_of

_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")


class Failure(NamedTuple):
    """A document that could not be resolved, or a file that could not be read from this row on."""

    file: str
    row: int  # from 0
    line: int | None  # from 1
    id: str | None
    cause: str

    def to_error(self, in_table: bool = False) -> InputError:
        in_table = in_table or (self.line is None and self.file.lower().endswith(".parquet"))
        place = f"row {self.row + 1}: " if in_table else ""
        return InputError(place + self.cause, self.file or None, self.line)


@dataclass
class ParsedRows:
    """The usable rows of some batches."""

    texts: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)  # in their files, from 0
    parts: list[Any] = field(default_factory=list)  # their fields: Arrow tables, and lists of records
    text_columns: list[str] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)

    def records(self) -> Iterator[Record]:
        for part in self.parts:
            yield from part if isinstance(part, list) else records_of(part)

    def names(self) -> list[str]:
        """A name for each row: its id, else its file and number."""
        places = zip(self.records(), self.files, self.numbers, strict=True)
        return [id_of(record) or f"{file or 'text'}-{number + 1}" for record, file, number in places]


def records_of(table: Any) -> list[Record]:
    """An Arrow table's rows. Python has no type for nanoseconds, so such times become strings."""
    too_fine = "timestamp[ns", "time64[ns", "duration[ns"
    columns = [column.cast("string") if str(column.type).startswith(too_fine) else column for column in table.columns]
    return table.from_arrays(columns, table.column_names).to_pylist()


def parse_rows(batches: Iterable[RowBatch]) -> ParsedRows:
    rows = ParsedRows()
    for batch in batches:
        before = len(rows.texts)
        add = _add_table if batch.format == Format.PARQUET_ROWS else _add_records
        add(rows, batch, partition_of(batch.file, batch.numeric))
        rows.files += [batch.file] * (len(rows.texts) - before)
        rows.text_columns += [batch.text_column] * (len(rows.texts) - before)
    return rows


def usable_rows(batches: Sequence[RowBatch]) -> ParsedRows:
    """For a job that a bad row stops."""
    rows = parse_rows(batches)
    if rows.failures:
        raise rows.failures[0].to_error(in_table=batches[0].format == Format.PARQUET_ROWS)
    return rows


def _add_records(rows: ParsedRows, batch: RowBatch, partition: Record) -> None:
    if not rows.parts or not isinstance(rows.parts[-1], list):
        rows.parts.append([])
    for number, (line, content) in enumerate(batch.content, batch.first_row):
        record: Record = {"id": batch.file} if batch.format == Format.TEXT else {}
        try:
            if isinstance(content, InputError):
                raise content
            record = content if isinstance(content, dict) else _PARSERS[batch.format](content, batch)
            rows.texts.append(_text_of(record, batch.text_column))
        except InputError as error:
            rows.failures.append(Failure(batch.file, number, line or error.line, id_of(record), error.cause))
        else:
            rows.parts[-1].append(record | {key: partition[key] for key in partition if key not in record})
            rows.numbers.append(number)


def _add_table(rows: ParsedRows, batch: RowBatch, partition: Record) -> None:
    import pyarrow as pa  # Importing Arrow would slow the other formats.

    table, kept = batch.content, []
    for key, value in partition.items():
        if table.schema.get_field_index(key) < 0:
            constant = pa.scalar(value, pa.int32() if isinstance(value, int) else None)
            table = table.append_column(key, pa.repeat(constant, len(table)))
    column = table[batch.text_column]
    encoded = (column if holds_turns(column.type) else column.cast("large_string").cast("large_binary")).to_pylist()
    for index, text in enumerate(encoded):
        try:
            record = {batch.text_column: decoded(text) if isinstance(text, bytes) else text}
            rows.texts.append(_text_of(record, batch.text_column))
        except InputError as error:
            ids = table.select([name for name in ID_FIELDS if name in table.column_names and name != batch.text_column])
            name = id_of(ids.slice(index, 1).to_pylist()[0]) if ids.num_columns else None
            rows.failures.append(Failure(batch.file, batch.first_row + index, None, name, error.cause))
        else:
            kept.append(index)
    rows.numbers += [batch.first_row + index for index in kept]
    if len(kept) < len(table):  # `take` does not know every type.
        table = pa.concat_tables([table[:0], *(table[index : index + 1] for index in kept)]).combine_chunks()
    rows.parts.append(table)


def _text_of(record: Record, column: str) -> str:
    if column not in record:
        raise InputError(no_such_column(column, record))
    if isinstance(text := record[column], list):
        return Conversation.of(text)
    if not isinstance(text, str):
        found = "null" if text is None else f"a value of type {type(text).__name__}"
        raise InputError(f"{column!r} is {found}, not a string; give it a text or remove the row")
    return text


def _json_record(content: bytes, batch: RowBatch) -> Record:
    cure = "write one JSON object on each line"
    try:
        record = json.loads(decoded(content), strict=False)
    except json.JSONDecodeError as error:
        raise InputError(f"invalid JSON at column {error.pos + 1} ({error.msg}); {cure}") from None
    except InputError:
        raise
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply or holds too long a number; simplify it") from None
    if not isinstance(record, dict):
        raise InputError(f"this is a JSON {type(record).__name__}, not an object; {cure}")
    return record


def _csv_record(cells: list[str], batch: RowBatch) -> Record:
    width = len(batch.header)
    if len(cells) < width or any(map(str.strip, cells[width:])):
        cause = f"expected {width} fields but found {len(cells)}"
        raise InputError(f"{cause}; put quotes around a field that holds the separator or a line break")
    if any(not cell.isascii() and _ESCAPED_BYTE.search(cell) for cell in cells):
        decoded("".join(cells).encode("utf-8", "surrogateescape"))
    return dict(zip(batch.header, cells, strict=False))


def _file_record(content: bytes, batch: RowBatch) -> Record:
    # A name that is not UTF-8 would be written as lone surrogates, for which JSON readers refuse the whole output.
    return {"id": _ESCAPED_BYTE.sub("\ufffd", batch.file), batch.text_column: document_of(content, batch.file)}


_PARSERS: dict[Format, Callable[[Any, RowBatch], Record]] = {
    Format.JSON_ROWS: _json_record,
    Format.CSV_ROWS: _csv_record,
    Format.TEXT: _file_record,
}
