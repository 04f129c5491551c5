"""A look at the start of every input, to fix the one schema that all shards share and to refuse a hopeless run."""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import pyarrow as pa

from coref_nb.errors import InputError
from coref_nb.formats import Format
from coref_nb.formats.parquet.schema import SCHEMA
from coref_nb.formats.rows.cutting import BATCH_BYTES, RowBatch, mixed_inputs
from coref_nb.formats.rows.parsing import Failure, parse_rows
from coref_nb.formats.rows.partitions import numeric_keys
from coref_nb.formats.rows.schema import inferred_schema, joined_schema
from coref_nb.jobs.added import Added
from coref_nb.jobs.bulk.inputs import InputFile
from coref_nb.jobs.bulk.job import SOURCE_FIELDS
from coref_nb.jobs.bulk.pieces import contents_of


class _Sample(NamedTuple):
    format: Format | None = None  # None for a file with nothing usable at its start
    schema: pa.Schema | None = None  # of rows
    failure: Failure | None = None


def output_schema(
    files: Sequence[InputFile],
    text_column: str | None,
    encoding: str | None,
    added: Added,
    map_files: Callable[..., Iterable[_Sample]],
) -> pa.Schema:
    first_file_of: dict[Format, str] = {}
    schemas: list[pa.Schema] = []
    failure = None
    numeric = numeric_keys(file.name for file in files)
    samples = map_files(functools.partial(_sample, text_column=text_column, encoding=encoding, numeric=numeric), files)
    for file, sample in zip(files, samples, strict=True):
        failure = failure or sample.failure
        if sample.format is not None:
            if any(format.is_corpus != sample.format.is_corpus for format in first_file_of):
                raise mixed_inputs(file.name)
            first_file_of.setdefault(sample.format, file.name)
        if sample.schema is not None and sample.schema not in schemas[-10:]:
            schemas.append(sample.schema)
    if failure is not None and not first_file_of:
        raise failure.to_error()
    if any(format.is_corpus for format in first_file_of):
        added.refuse_further("a corpus", "leave out --columns and --chunk-size")
        if added.resolve:
            raise InputError("a corpus has no place for resolved text; leave out --resolve")
        return SCHEMA
    open_ended = failure is not None or Format.JSON_ROWS in first_file_of
    return joined_schema(schemas, [*added.fields(), *SOURCE_FIELDS], open_ended)


def _sample(file: InputFile, text_column: str | None, encoding: str | None, numeric: frozenset[str]) -> _Sample:
    with file.open() as stream:
        first = next(contents_of(stream, file.name, text_column, encoding, BATCH_BYTES), None)
    if first is None or isinstance(first, Failure):
        return _Sample(failure=first)
    if not isinstance(first, RowBatch):
        return _Sample(first.format)
    rows = parse_rows([first.with_numeric(numeric)])
    if rows.failures and not rows.texts and first.format != Format.PARQUET_ROWS:
        return _Sample(failure=rows.failures[0])
    return _Sample(first.format, inferred_schema(rows.parts[0]))
