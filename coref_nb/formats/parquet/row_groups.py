"""Writing Parquet a table at a time, in row groups of a useful size."""

from typing import Any, BinaryIO, Self

import pyarrow as pa
import pyarrow.parquet as pq

_GROUP_BYTES = 8 << 20


class RowGroupWriter:
    """Gathers small tables into row groups. Leaving its `with` block finishes the file."""

    def __init__(self, file: BinaryIO, schema: pa.Schema, **options: Any) -> None:
        self._writer = pq.ParquetWriter(file, schema, compression="zstd", write_page_checksum=True, **options)
        self._pending: list[pa.Table] = []
        self._pending_bytes = 0

    def append(self, table: pa.Table) -> None:
        if len(table):
            self._pending.append(table)
            self._pending_bytes += table.nbytes
        if self._pending_bytes >= max(_GROUP_BYTES, 4096 * table.num_columns):  # A group has a cost for each column.
            self._flush()

    def _flush(self) -> None:
        if self._pending:
            self._writer.write_table(pa.concat_tables(self._pending))
        self._pending, self._pending_bytes = [], 0

    def add_to_footer(self, key: str | bytes, value: str) -> None:
        self._writer.add_key_value_metadata({key: value})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type | None, *_: object) -> None:
        with self._writer:
            if error_type is None:
                self._flush()
