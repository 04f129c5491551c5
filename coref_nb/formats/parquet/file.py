"""Opening Parquet files that may be damaged, or made to exhaust memory."""

import contextlib
from collections.abc import Iterator
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from coref_nb.errors import InputError, printable
from coref_nb.formats.common import limits
from coref_nb.formats.common.watched import is_read_failure
from coref_nb.formats.parquet.schema import LATER_FIELDS, SCHEMA, TABLES, VERSION, VERSION_KEY

_ITEM_BYTES = 72  # about what a token takes while it is read


@contextlib.contextmanager
def refusing_damage(name: str) -> Iterator[None]:
    """Turn whatever Arrow raises for a bad file into an InputError. The machine's own trouble is not the file's."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        if is_read_failure(error):
            raise
        detail = printable(str(error).strip().partition("\n")[0][:120])
        cause = f"the Parquet file is truncated or corrupted ({detail})"
        raise InputError(f"{cause}; copy or make it again", name) from None


def holds_corpus(stream: IO[bytes], name: str) -> bool:
    """DuckDB and pandas drop a file's metadata when they copy it, so the columns can tell too."""
    with refusing_damage(name):
        file = pq.ParquetFile(stream)
        marked = VERSION_KEY in (file.metadata.metadata or {})
        found = marked or {"sentences", "tokens", "mentions"} <= set(file.schema_arrow.names)
    stream.seek(0)
    return found


def row_groups(stream: IO[bytes], name: str) -> Iterator[pa.Table]:
    """The corpus's columns, a row group at a time, with strings as dictionaries so that repeats take no room."""
    with refusing_damage(name):
        size = stream.seek(0, 2)
        footer = pq.ParquetFile(stream)
        _check_version(footer.metadata.metadata or {}, name)
        _check_columns(footer.schema_arrow, name)
        leaves = [footer.schema.column(index) for index in range(footer.metadata.num_columns)]
        repetitive = [leaf.path for leaf in leaves if leaf.physical_type == "BYTE_ARRAY"]
        file = pq.ParquetFile(stream, read_dictionary=repetitive, page_checksum_verification=True, pre_buffer=False)
        # A run of one value takes no room in the file, so each list is first measured by one narrow field.
        # The footer has these counts, but `RowGroupMetaData.column` aborts the process if the footer is damaged.
        narrow = {leaf.path.partition(".")[0]: leaf.path for leaf in leaves if leaf.physical_type != "BYTE_ARRAY"}
        rows = 0
        for index in range(file.num_row_groups):
            group = file.metadata.row_group(index)
            _check_size(claimed := group.total_byte_size + _ITEM_BYTES * group.num_rows, size, name)
            lists = file.read_row_group(index, [narrow[key] for key in TABLES if key in narrow], use_threads=False)
            items = sum(len(getattr(chunk, "values", ())) for column in lists.columns for chunk in column.chunks)
            _check_size(claimed + _ITEM_BYTES * items, size, name)
            table = file.read_row_group(index, SCHEMA.names, use_threads=False)
            table.validate(full=True)
            rows += len(table)
            yield table
        if rows != file.metadata.num_rows:
            raise ValueError("rows are missing")


def _check_version(metadata: dict[bytes, bytes], name: str) -> None:
    version = int(metadata.get(VERSION_KEY, b"1"))
    if version > VERSION:
        cause = f"this corpus has format version {version}, and this release reads up to {VERSION}"
        raise InputError(f"{cause}; upgrade coref-nb", name)


def _fits(found: pa.DataType, due: pa.DataType, optional: tuple[str, ...] = ()) -> bool:
    """Other programs write the same values with wider types."""
    kinds = pa.types
    if kinds.is_null(found):
        return True
    if kinds.is_list(due):
        is_list = kinds.is_list(found) or kinds.is_large_list(found)
        return is_list and _fits(found.value_type, due.value_type, optional)
    if kinds.is_struct(due):
        return kinds.is_struct(found) and all(
            _fits(found.field(field.name).type, field.type)
            if found.get_field_index(field.name) >= 0
            else field.name in optional
            for field in due
        )
    if kinds.is_string(due):
        values = found.value_type if kinds.is_dictionary(found) else found
        return kinds.is_string(values) or kinds.is_large_string(values)
    return kinds.is_boolean(found) if kinds.is_boolean(due) else kinds.is_integer(found) or kinds.is_floating(found)


def _check_columns(schema: pa.Schema, name: str) -> None:
    for field in SCHEMA:
        index = schema.get_field_index(field.name)
        if index < 0 or not _fits(schema.field(index).type, field.type, LATER_FIELDS.get(field.name, ())):
            cause = f"the column {field.name!r} of this Parquet corpus is missing or has another type"
            raise InputError(f"{cause}; it must be {field.type}", name)


def _check_size(claimed: int, file_size: int, name: str) -> None:
    if claimed > min(limits.ROW_GROUP_BYTES, limits.ROW_GROUP_FREE_BYTES + limits.ROW_GROUP_INFLATION * file_size):
        cause = f"a row group claims to hold {claimed:,} bytes, beyond the limit for a file of this size"
        raise InputError(f"{cause}; if the file is not corrupted, write it with smaller row groups", name)
