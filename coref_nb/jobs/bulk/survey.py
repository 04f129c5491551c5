"""A look at the start of every input, to fix the one schema that all shards share and to refuse a hopeless run."""

from collections.abc import Iterable, Sequence

import pyarrow as pa

from coref_nb.formats import Format
from coref_nb.formats.parquet.schema import SCHEMA
from coref_nb.formats.rows.cutting import RowBatch, mixed_inputs
from coref_nb.formats.rows.parsing import Failure, parse_rows
from coref_nb.formats.rows.schema import inferred_schema, joined_schema
from coref_nb.jobs.added import Added
from coref_nb.jobs.bulk.inputs import InputFile
from coref_nb.jobs.bulk.pieces import Cutting

_SOURCE_FIELDS = [pa.field("source_file", pa.string()), pa.field("source_row", pa.int64())]
Sample = tuple[Format, pa.Schema] | Failure | None  # None for an empty file


def sample_of(cutting: Cutting, file: InputFile) -> Sample:
    first = next((piece.content for piece in cutting.pieces([file])), None)
    if first is None or isinstance(first, Failure):
        return first
    if not isinstance(first, RowBatch):
        return first.format, SCHEMA
    rows = parse_rows([first])
    if rows.failures and not rows.texts and first.format != Format.PARQUET_ROWS:
        return rows.failures[0]
    return first.format, inferred_schema(rows.parts[0])


def output_schema(files: Sequence[InputFile], samples: Iterable[Sample], added: Added) -> pa.Schema:
    formats: set[Format] = set()
    schemas: list[pa.Schema] = []
    failure = None
    for file, sample in zip(files, samples, strict=True):
        if isinstance(sample, Failure):
            failure = failure or sample
        elif sample is not None:
            format, schema = sample
            if any(earlier.is_corpus != format.is_corpus for earlier in formats):
                raise mixed_inputs(file.name)
            formats.add(format)
            if schema not in schemas[-10:]:
                schemas.append(schema)
    if failure is not None and not formats:
        raise failure.to_error()
    if any(format.is_corpus for format in formats):
        added.refuse("a corpus", "give raw text")
        return SCHEMA
    open_ended = failure is not None or Format.JSON_ROWS in formats
    return joined_schema(schemas, [*added.fields(), *_SOURCE_FIELDS], open_ended)
