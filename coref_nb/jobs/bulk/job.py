"""The work on one group of pieces. Threads and Dask workers run the same function."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pyarrow as pa

from coref_nb import formats
from coref_nb.corpus.selection import concatenate
from coref_nb.corpus.strings import storable
from coref_nb.errors import InputError
from coref_nb.formats import Batch, Format
from coref_nb.formats.reading import first_name
from coref_nb.formats.rows.columns import kept_name
from coref_nb.formats.rows.cutting import RowBatch
from coref_nb.formats.rows.parsing import Failure, id_of, parse_rows
from coref_nb.formats.rows.partitions import partition_of
from coref_nb.jobs.added import Added
from coref_nb.jobs.bulk.pieces import Content
from coref_nb.jobs.resolved_rows import ResolvedRows
from coref_nb.resolver.resolver import Resolver

SOURCE_FIELDS = [pa.field("source_file", pa.string()), pa.field("source_row", pa.int64())]


class Outcome(NamedTuple):
    tables: list[pa.Table]
    tokens: int
    failures: list[Failure]


@dataclass(frozen=True)
class Job:
    resolver: Resolver
    added: Added
    schema: pa.Schema

    def __call__(self, contents: Sequence[Content]) -> Outcome:
        batches = [content for content in contents if not isinstance(content, Failure)]
        unread = Outcome([], 0, [content for content in contents if isinstance(content, Failure)])
        return _joined([self._sparing_the_rest(batches), unread]) if batches else unread

    def _sparing_the_rest(self, batches: Sequence[Any]) -> Outcome:
        """Halve what fails until the documents at fault stand alone."""
        try:
            return self._rows(batches) if isinstance(batches[0], RowBatch) else self._corpus(batches)
        except (MemoryError, OSError):
            raise  # The machine's trouble, not the document's: stop, so that a resumed run tries again.
        except Exception as error:
            self.resolver.with_options(max_length=100).locate(["If this fails too, no document is to blame."])
            singles = [single for batch in batches for single in batch.split()]
            if len(singles) <= 1:
                return Outcome([], 0, [_failure(single, error) for single in singles])
        half = len(singles) // 2
        return _joined([self._sparing_the_rest(singles[:half]), self._sparing_the_rest(singles[half:])])

    def _rows(self, batches: Sequence[RowBatch]) -> Outcome:
        rows = parse_rows(batch.with_numeric(self._numeric_keys(batch.file)) for batch in batches)
        resolved = ResolvedRows.of(rows, self.resolver, self.added)
        table = resolved.table(self.schema, source_file=rows.files, source_row=rows.numbers)
        return Outcome([table], resolved.located.corpus.token_count, rows.failures)

    def _numeric_keys(self, file: str) -> frozenset[str]:
        keys, ours = partition_of(file), [*self.added.names, *(field.name for field in SOURCE_FIELDS)]
        indices = {key: self.schema.get_field_index(kept_name(key, keys, ours)) for key in keys}
        return frozenset(key for key, at in indices.items() if at >= 0 and pa.types.is_integer(self.schema[at].type))

    def _corpus(self, batches: Sequence[Batch]) -> Outcome:
        corpus = self.resolver.predict_corpus(concatenate(batch.parse() for batch in batches))
        table = formats.render(corpus, Format.PARQUET).content
        if table.schema != self.schema:  # A folder of an earlier release has fewer fields.
            table = table.select(self.schema.names).cast(self.schema)
        return Outcome([table], corpus.token_count, [])


def _joined(outcomes: Sequence[Outcome]) -> Outcome:
    return Outcome(
        [table for outcome in outcomes for table in outcome.tables],
        sum(outcome.tokens for outcome in outcomes),
        [failure for outcome in outcomes for failure in outcome.failures],
    )


def _failure(document: RowBatch | Batch, error: Exception) -> Failure:
    cause, line = (error.cause, error.line) if isinstance(error, InputError) else (repr(error), None)
    if not isinstance(document, RowBatch):
        return Failure(document.file, document.first_document, line, first_name(document), storable(cause))
    is_table = document.format == Format.PARQUET_ROWS
    cause, name = cause.removeprefix(f"row {document.first_row + 1}: "), None
    with contextlib.suppress(ValueError, OverflowError, pa.ArrowException):  # Its fields may be what is at fault.
        name = next(map(id_of, parse_rows([document]).records()), None)
    return Failure(document.file, document.first_row, None if is_table else document.content[0][0], name, cause)
