"""Parquet files of rows, read in bounded memory however large they are."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from coref_nb.base.ragged import run_starts
from coref_nb.errors import InputError
from coref_nb.formats import Input
from coref_nb.formats.parquet.file import refusing_damage
from coref_nb.formats.rows.columns import holds_turns
from coref_nb.formats.rows.schema import check_text_column

_READ_BYTES = 1 << 20
_MOST_ROWS = 1024


def _lengths(texts: pa.Array) -> list[int | None]:
    if holds_turns(texts.type):  # The mean is near enough to cut batches by.
        return [texts.nbytes // max(len(texts), 1)] * len(texts)
    return pc.binary_length(texts.cast(pa.large_string())).to_pylist()


def table_slices(source: Input, column: str, batch_bytes: int, row_bytes: int) -> Iterator[tuple[pa.Table, int]]:
    """Tables that hold about `batch_bytes` of text, each with its size."""
    with refusing_damage(source.name):
        # Spark's INT96 timestamps are microseconds, and as nanoseconds they would wrap round after the year 2262.
        file = pq.ParquetFile(
            source.stream(), buffer_size=_READ_BYTES, pre_buffer=False, coerce_int96_timestamp_unit="us"
        )
        try:
            check_text_column(file.schema_arrow, column)
        except InputError as error:
            raise InputError(error.cause, source.name) from None
        if not file.metadata.num_rows:
            yield file.schema_arrow.empty_table(), 0
        read_bytes = batch_bytes * max(file.metadata.num_columns // 32, 1)  # A batch has a cost for each column.
        for index in range(file.num_row_groups):
            group = file.metadata.row_group(index)
            rows = min(max(read_bytes * group.num_rows // max(group.total_byte_size, 1), 1), _MOST_ROWS)
            for batch in file.iter_batches(rows, row_groups=[index], use_threads=False):
                lengths = _lengths(batch[column])
                sizes = np.array([row_bytes + (length or 0) for length in lengths], np.int64)
                cuts = np.flatnonzero(run_starts((np.cumsum(sizes) - sizes) // (2 * batch_bytes))).tolist()
                for first, stop in zip(cuts, [*cuts[1:], len(sizes)], strict=True):
                    table = pa.Table.from_batches([batch])
                    yield table if len(cuts) == 1 else _copied(table[first:stop]), int(sizes[first:stop].sum())


def _copied(rows: pa.Table) -> pa.Table:
    """A mere slice would carry all of its parent when pickled. Unlike `take`, this works for every type."""
    return pa.Table.from_arrays([pa.concat_arrays(column.chunks) for column in rows.columns], schema=rows.schema)
