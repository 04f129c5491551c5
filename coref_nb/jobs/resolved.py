"""A batch with its results: as a corpus, located in its texts, and for rows as records or Arrow columns."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from coref_nb.corpus.columns import Corpus
from coref_nb.errors import InputError
from coref_nb.formats import Format, format_of_name
from coref_nb.formats.rows.columns import CLUSTERS, Record, making_way
from coref_nb.formats.rows.parsing import ParsedRows
from coref_nb.jobs.added import Added
from coref_nb.jobs.pseudonymous_rows import pseudonymise_rows
from coref_nb.resolver.columns import STRUCTURAL
from coref_nb.resolver.length_limit import too_long
from coref_nb.resolver.located import LocatedCorpus, cluster_column, cluster_spans
from coref_nb.resolver.resolver import Resolver, prepared_for, result_columns
from coref_nb.resolver.source_words import token_facts

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class ResolvedCorpus:
    given: Corpus
    resolver: Resolver

    @property
    def corpus(self) -> Corpus:
        return self.resolver.predict_corpus(self.given)

    @property
    def located(self) -> LocatedCorpus:
        return self.resolver.link(LocatedCorpus.spelled_out(prepared_for(self.resolver, self.given)))


@dataclass(frozen=True)
class ResolvedRows:
    rows: ParsedRows
    located: LocatedCorpus
    resolver: Resolver
    added: Added
    labels: list[Any]

    @staticmethod
    def of(rows: ParsedRows, resolver: Resolver, added: Added) -> "ResolvedRows":
        for text, file, number in zip(rows.texts, rows.files, rows.numbers, strict=False):
            if len(text) > resolver.max_length:
                is_whole_file = number == 0 and format_of_name(file) in (None, Format.TEXT)
                row = "" if is_whole_file else f"row {number + 1}: "
                raise InputError(row + too_long(len(text), resolver.max_length), file or None)
        if not added.pseudonymise:
            return ResolvedRows(rows, resolver.locate(rows.texts), resolver, added, [])
        labels, genders = pseudonymise_rows(rows, token_facts(resolver.locate(rows.texts)))
        return ResolvedRows(rows, resolver.locate(rows.texts, genders), resolver, added, labels)

    @property
    def corpus(self) -> Corpus:
        return replace(self.located.corpus, names=tuple(self.rows.names()))

    def records(self, *reserved: str) -> Iterator[Record]:
        """`reserved` names the columns that the caller will add."""
        ours = {*self.added.names, *reserved}
        columns = self.columns()
        for record, *values in zip(self.rows.records(), *columns.values(), strict=True):
            yield making_way(record, ours) | dict(zip(columns, values, strict=True))

    def table(self, schema: "pa.Schema", **more_columns: list[Any]) -> "pa.Table":
        from coref_nb.formats.rows.schema import nested_array, table_of  # Importing Arrow would slow the other formats.

        clusters = {CLUSTERS: nested_array(*cluster_spans(self.located))}
        return table_of(self.rows.parts, clusters | self._further_columns() | more_columns, schema)

    def columns(self) -> dict[str, list[Any]]:
        return {CLUSTERS: cluster_column(self.located)} | self._further_columns()

    def _further_columns(self) -> dict[str, Any]:
        if not (names := self.added.names[1:]):
            return {}
        found = result_columns(self.resolver, self.located, not STRUCTURAL.isdisjoint(names))
        sizes = self.added.chunk_size, self.added.chunk_overlap
        return {name: self.labels if name == "labels" else found.plain(name, *sizes) for name in names}
