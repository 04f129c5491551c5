"""Predicting from files to a file, a batch at a time. Reading and writing stay on one thread; workers do the rest."""

import itertools
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from coref_nb import formats
from coref_nb.annotation import annotate
from coref_nb.base.output import StrPath
from coref_nb.base.parallel import in_batches, ordered_map
from coref_nb.corpus.columns import Corpus
from coref_nb.errors import InputError
from coref_nb.formats import Batch, Format
from coref_nb.formats.common.kinds import target_of_name
from coref_nb.formats.rows.cutting import BATCH_BYTES, RowBatch, format_to_read, mixed_inputs, row_batches, text_batch
from coref_nb.formats.rows.parsing import Rows, parse_rows
from coref_nb.formats.rows.partitions import numeric_keys
from coref_nb.jobs import sinks
from coref_nb.jobs.added import Added
from coref_nb.jobs.resolved_rows import ResolvedRows
from coref_nb.jobs.sinks import Sink
from coref_nb.resolver.length_limit import check_corpus_length
from coref_nb.resolver.located import LocatedCorpus
from coref_nb.resolver.resolver import Resolver, result_columns

_CORPUS_TARGETS = ("conll", "conllu", "jsonlines")
_SAME_AS_INPUT = {Format.JSON_ROWS: "jsonl", Format.CSV_ROWS: "csv", Format.PARQUET_ROWS: "parquet", Format.GAP: "tsv"}


@dataclass(frozen=True)
class FilePrediction:
    resolver: Resolver
    output: StrPath = "-"
    target: str | None = None  # the format to write; by default the extension's, else the first input's
    added: Added = field(default_factory=Added)
    text_column: str | None = None
    threads: int | None = 1
    progress: Callable[[int, int], None] = lambda documents, tokens: None
    verbatim: bool = False  # whether CSV may hold cells that a spreadsheet would run
    encoding: str | None = None  # of the inputs

    def run(self, files: Sequence[str], texts: Sequence[str] = ()) -> None:
        """Write the predictions for `texts`, then for the files."""
        read: list[Format] = [Format.TEXT] * bool(texts)  # the format of each file opened so far
        batches: Iterator[Any] = itertools.chain(map(text_batch, texts, itertools.count()), self._batches(files, read))
        first = list(itertools.islice(batches, 1))
        batches, target = itertools.chain(first, batches), self._target(read[0], "" if texts else files[0])
        if read[0].is_corpus:
            self._predict_corpora(batches, target)
        else:
            self._predict_rows(batches, target, read[0], len(files) + bool(texts) > 1)

    def into(self, sink: Sink, files: Sequence[str]) -> None:
        """Write nothing, but give each batch's `ResultColumns` to the sink."""

        def predicted(group: list[Any]) -> tuple[Corpus, Any]:
            if isinstance(group[0], RowBatch):
                located = ResolvedRows.of(usable_rows(group), self.resolver, self.added).located
            else:
                located = self._located(*group)
            return located.corpus, result_columns(self.resolver, located)

        def size_of(batch: RowBatch | Batch) -> int:
            return batch.size if isinstance(batch, RowBatch) else BATCH_BYTES

        self._stream(in_batches(self._batches(files, []), size_of, BATCH_BYTES), predicted, sink)

    def _located(self, batch: Batch) -> LocatedCorpus:
        check_corpus_length(corpus := batch.parse(), self.resolver.max_length)
        parsed = annotate(corpus, self.resolver.annotator, self.resolver.model.language)
        return self.resolver.link(LocatedCorpus.spelled_out(parsed))

    def _batches(self, files: Sequence[str], read: list[Format]) -> Iterator[Any]:
        numeric = numeric_keys(files)
        for file in files:
            with formats.open_input(file, self.encoding) as source:
                format = format_to_read(source, self.text_column)
                if read and format.is_corpus != read[0].is_corpus:
                    raise mixed_inputs(source.name)
                if read and (format == Format.GAP) != (read[0] == Format.GAP):
                    raise InputError("GAP files and other text cannot go into one output; run them apart", source.name)
                read.append(format)
                if format.is_corpus:
                    yield from formats.batches_of(source)
                else:
                    yield from row_batches(source, self.text_column, numeric=numeric)

    def _target(self, format: Format, first_file: str) -> str:
        named = target_of_name(self.output)
        if self.target is not None:
            return self.target
        if named == "jsonlines" and format == Format.JSON_ROWS:
            return "jsonl"
        if named is not None:
            return named
        if format in (Format.PARQUET, Format.PARQUET_ROWS) and str(self.output) == "-" and sys.stdout.isatty():
            return "jsonl"
        if self.added.further and format in (Format.TEXT, Format.GAP):
            return "jsonl"
        is_tsv = format == Format.CSV_ROWS and target_of_name(first_file) == "tsv"
        return "tsv" if is_tsv else _SAME_AS_INPUT.get(format, str(format))

    def _predict_corpora(self, batches: Iterable[Batch], target: str) -> None:
        self.added.refuse_further("a corpus", "give raw text, or leave out --columns and --chunk-size")
        if target in ("csv", "tsv"):
            raise InputError(f"a corpus cannot be written as {target}; choose {', '.join(_CORPUS_TARGETS)} or parquet")
        if self.added.resolve and target != "text":
            raise InputError("a corpus has no place for resolved text; add --to text, or leave out --resolve")

        def predicted(batch: Batch) -> tuple[Corpus, Any]:
            if target != "text":
                return (corpus := self.resolver.predict_corpus(batch.parse())), corpus
            return (located := self._located(batch)).corpus, located

        with self._plain_sink("jsonlines" if target == "jsonl" else target) as sink:
            self._stream(batches, predicted, sink)

    def _predict_rows(self, batches: Iterable[RowBatch], target: str, format: Format, several: bool) -> None:
        if self.added.resolve and (target in (*_CORPUS_TARGETS, "html") or (format, target) == (Format.GAP, "tsv")):
            raise InputError(f"{target} output has no place for resolved text; add --to jsonl, or leave out --resolve")
        groups = in_batches(batches, lambda batch: batch.size, BATCH_BYTES)
        first = list(itertools.islice(groups, 1))
        prepare = attrgetter("located") if target == "text" else sinks.named_corpus

        def predicted(group: list[RowBatch]) -> tuple[Corpus, Any]:
            resolved = ResolvedRows.of(usable_rows(group), self.resolver, self.added)
            return resolved.located.corpus, resolved if row_sink else prepare(resolved)

        row_sink = self._row_sink(target, format, first[0] if first else [], several)
        if row_sink is None or (format, target) == (Format.GAP, "tsv"):
            self.added.refuse_further(f"{target} output", "add --to jsonl, or leave out --columns and --chunk-size")
        with row_sink or self._plain_sink(target) as sink:
            self._stream(itertools.chain(first, groups), predicted, sink)

    def _row_sink(
        self, target: str, format: Format, sample: list[RowBatch], several: bool
    ) -> AbstractContextManager[Sink] | None:
        """For the formats that keep a row's other fields, and for answers to GAP."""
        open_ended = format == Format.JSON_ROWS or several
        if target == "jsonl":
            return sinks.json_sink(self.output)
        if target == "tsv" and format == Format.GAP:
            return sinks.gap_sink(self.output)
        if target in ("csv", "tsv"):
            delimiter = "," if target == "csv" else "\t"
            return sinks.csv_sink(self.output, delimiter, usable_rows(sample), self.added, open_ended, self.verbatim)
        if target == "parquet":
            return sinks.parquet_sink(self.output, usable_rows(sample), self.added, open_ended)
        return None

    def _plain_sink(self, target: str) -> AbstractContextManager[Sink]:
        if target == "text":
            return sinks.text_sink(self.output, self.resolver, self.added.resolve)
        return sinks.html_sink(self.output) if target == "html" else sinks.corpus_sink(self.output, target)

    def _stream(self, batches: Iterable[Any], predicted: Callable[[Any], tuple[Corpus, Any]], sink: Sink) -> None:
        def work(batch: Any) -> tuple[int, int, Any]:
            corpus, prediction = predicted(batch)
            return len(corpus), corpus.token_count, sink.render(prediction)

        all_documents = all_tokens = 0
        for documents, tokens, rendered in ordered_map(work, batches, self.threads):
            sink.append(rendered)
            all_documents, all_tokens = all_documents + documents, all_tokens + tokens
            self.progress(all_documents, all_tokens)


def usable_rows(batches: Sequence[RowBatch]) -> Rows:
    rows = parse_rows(batches)
    if rows.failures:
        raise rows.failures[0].to_error(in_table=batches[0].format == Format.PARQUET_ROWS)
    return rows
