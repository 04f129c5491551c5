"""The work on one group of pieces. Threads and Dask workers run the same function."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pyarrow as pa

from coref_nb import formats
from coref_nb.corpus.selection import concatenate
from coref_nb.corpus.strings import storable
from coref_nb.errors import InputError
from coref_nb.formats import CorpusBatch, Format
from coref_nb.formats.reading import first_name
from coref_nb.formats.rows.cutting import RowBatch
from coref_nb.formats.rows.parsing import Failure, id_of, parse_rows
from coref_nb.jobs.added import Added
from coref_nb.jobs.bulk.pieces import Cutting, Piece, Position, size_of
from coref_nb.jobs.pseudonymous_rows import without_names
from coref_nb.jobs.resolved import ResolvedRows
from coref_nb.resolver.resolver import Resolver


@dataclass
class Totals:
    """Of a group or a shard. A shard's footer holds them."""

    end: Position
    documents: int = 0
    tokens: int = 0
    failures: list[Failure] = field(default_factory=list)

    def add(self, later: "Totals") -> None:
        self.end = later.end
        self.documents += later.documents
        self.tokens += later.tokens
        self.failures += later.failures


class ResolvedGroup(NamedTuple):
    tables: list[pa.Table]
    totals: Totals
    size: int
    bytes_read: int  # of its last file


@dataclass(frozen=True)
class Job:
    resolver: Resolver
    added: Added
    cutting: Cutting
    schema: pa.Schema

    def __call__(self, group: list[Piece]) -> ResolvedGroup:
        totals = Totals(group[-1].end)
        batches = [piece.content for piece in group if not isinstance(piece.content, Failure)]
        tables = list(self._sparing_the_rest(batches, totals)) if batches else []
        totals.documents = sum(map(len, tables))
        totals.failures += [piece.content for piece in group if isinstance(piece.content, Failure)]
        if self.added.pseudonymise:
            totals.failures = [Failure(*without_names(list(failure))[0]) for failure in totals.failures]
        return ResolvedGroup(tables, totals, size_of(group), group[-1].bytes_read)

    def _sparing_the_rest(self, batches: Sequence[Any], totals: Totals) -> Iterator[pa.Table]:
        """Halve what fails until the documents at fault stand alone."""
        try:
            yield (self._rows if isinstance(batches[0], RowBatch) else self._corpus)(batches, totals)
            return
        except (MemoryError, OSError):
            raise  # The machine's trouble, not the document's: stop, so that a resumed run tries again.
        except Exception as error:
            self.resolver.with_options(max_length=100).locate(["If this fails too, no document is to blame."])
            singles = [single for batch in batches for single in batch.split()]
            if len(singles) <= 1:
                totals.failures += [_failure(single, error) for single in singles]
                return
        yield from self._sparing_the_rest(singles[: len(singles) // 2], totals)
        yield from self._sparing_the_rest(singles[len(singles) // 2 :], totals)

    def _rows(self, batches: Sequence[RowBatch], totals: Totals) -> pa.Table:
        rows = parse_rows(batches)
        resolved = ResolvedRows.of(rows, self.resolver, self.added)
        table = resolved.table(self.schema, source_file=rows.files, source_row=rows.numbers)
        totals.tokens += resolved.located.corpus.token_count
        totals.failures += rows.failures
        return table

    def _corpus(self, batches: Sequence[CorpusBatch], totals: Totals) -> pa.Table:
        corpus = self.resolver.predict_corpus(concatenate(batch.parse() for batch in batches))
        table = formats.render(corpus, Format.PARQUET).content
        totals.tokens += corpus.token_count
        return table


def _failure(document: RowBatch | CorpusBatch, error: Exception) -> Failure:
    cause, line = (error.cause, error.line) if isinstance(error, InputError) else (repr(error), None)
    if not isinstance(document, RowBatch):
        return Failure(document.file, document.first_document, line, first_name(document), storable(cause))
    is_table = document.format == Format.PARQUET_ROWS
    cause, name = cause.removeprefix(f"row {document.first_row + 1}: "), None
    with contextlib.suppress(ValueError, OverflowError, pa.ArrowException):  # Its fields may be what is at fault.
        name = next(map(id_of, parse_rows([document]).records()), None)
    return Failure(document.file, document.first_row, None if is_table else document.content[0][0], name, cause)
