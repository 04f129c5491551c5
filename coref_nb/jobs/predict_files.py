"""Predicting from files to a file, a batch at a time. Reading and writing stay on one thread; workers do the rest."""

import itertools
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

from coref_nb import formats
from coref_nb.base.output import StrPath
from coref_nb.base.parallel import Outcome, in_batches, ordered_map
from coref_nb.errors import InputError
from coref_nb.formats import Format
from coref_nb.formats.common.kinds import target_of_name
from coref_nb.formats.rows.cutting import BATCH_BYTES, RowBatch, format_to_read, mixed_inputs, row_batches, text_batch
from coref_nb.formats.rows.parsing import usable_rows
from coref_nb.formats.rows.partitions import numeric_keys
from coref_nb.jobs import sinks
from coref_nb.jobs.added import Added
from coref_nb.jobs.resolved import ResolvedCorpus, ResolvedRows
from coref_nb.resolver.resolver import Resolver

_SAME_AS_INPUT = {Format.JSON_ROWS: "jsonl", Format.CSV_ROWS: "csv", Format.PARQUET_ROWS: "parquet", Format.GAP: "tsv"}
_ROW_TARGETS = ("jsonl", "csv", "tsv", "parquet")
OnProgress = Callable[[int, int], None]  # the documents and tokens done


@dataclass(frozen=True)
class FilePrediction:
    resolver: Resolver
    output: StrPath = "-"
    target: str | None = None  # the format to write; by default the extension's, else the first input's
    added: Added = field(default_factory=Added)
    text_column: str | None = None
    encoding: str | None = None  # of the inputs
    threads: int | None = 1
    verbatim: bool = False  # whether CSV may hold cells that a spreadsheet would run

    def run(self, files: Sequence[str], texts: Sequence[str] = (), progress: OnProgress = lambda *_: None) -> None:
        """Write the predictions for `texts`, then for the files."""
        read: list[Format] = [Format.TEXT] * bool(texts)  # the format of each file opened so far
        groups = _grouped(itertools.chain(map(text_batch, texts, itertools.count()), self._batches(files, read)))
        first = list(itertools.islice(groups, 1))
        target = self.target or self._default_target(read[0], "" if texts else files[0])
        with self._sink(target, read[0], first[0] if first else [], len(files) + bool(texts) > 1) as (render, append):
            for rendered in self._map(render, itertools.chain(first, groups), progress):
                append(rendered)

    def map(self, function: Callable[[Any], Outcome], files: Sequence[str], progress: OnProgress) -> Iterator[Outcome]:
        """Write nothing, but give `function` of each batch's ResolvedRows or ResolvedCorpus."""
        return self._map(function, _grouped(self._batches(files, [])), progress)

    def _map(
        self, function: Callable[[Any], Outcome], groups: Iterable[Any], progress: OnProgress
    ) -> Iterator[Outcome]:
        def work(group: list[Any]) -> tuple[int, int, Outcome]:
            if isinstance(group[0], RowBatch):
                resolved = ResolvedRows.of(usable_rows(group), self.resolver, self.added)
                return len(resolved.rows.texts), resolved.located.corpus.token_count, function(resolved)
            corpus = group[0].parse()
            return len(corpus), corpus.token_count, function(ResolvedCorpus(corpus, self.resolver))

        all_documents = all_tokens = 0
        for documents, tokens, outcome in ordered_map(work, groups, self.threads):
            yield outcome
            all_documents, all_tokens = all_documents + documents, all_tokens + tokens
            progress(all_documents, all_tokens)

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

    def _default_target(self, format: Format, first_file: str) -> str:
        if named := target_of_name(self.output):
            if named == target_of_name(first_file) == "html" and (self.added.resolve or self.added.pseudonymise):
                return "text"  # the page itself
            return "jsonl" if named == "jsonlines" and format == Format.JSON_ROWS else named
        if format in (Format.PARQUET, Format.PARQUET_ROWS) and str(self.output) == "-" and sys.stdout.isatty():
            return "jsonl"
        if self.added.further and format in (Format.TEXT, Format.GAP):
            return "jsonl"
        is_tsv = format == Format.CSV_ROWS and target_of_name(first_file) == "tsv"
        return "tsv" if is_tsv else _SAME_AS_INPUT.get(format, str(format))

    def _sink(
        self, target: str, format: Format, sample: list[Any], several: bool
    ) -> AbstractContextManager[sinks.Sink]:
        output, added, answers_gap = self.output, self.added, (format, target) == (Format.GAP, "tsv")
        if format.is_corpus:
            if target in ("csv", "tsv"):
                raise InputError(f"a corpus cannot be written as {target}; choose conll, conllu, jsonlines or parquet")
            added.refuse("a corpus", "give raw text", holds_text=target == "text", text_cure="add --to text")
        elif answers_gap or target not in _ROW_TARGETS:
            added.refuse(f"{target} output", "add --to jsonl", holds_text=target == "text")
        elif target == "jsonl":
            return sinks.json_sink(output)
        else:
            rows, open_ended = usable_rows(sample), format == Format.JSON_ROWS or several
            if target == "parquet":
                return sinks.parquet_sink(output, rows, added, open_ended)
            return sinks.csv_sink(output, "," if target == "csv" else "\t", rows, added, open_ended, self.verbatim)
        if answers_gap:
            return sinks.gap_sink(output)
        if target == "text":
            return sinks.text_sink(output, self.resolver, added)
        if target == "html":
            return sinks.html_sink(output)
        return sinks.corpus_sink(output, "jsonlines" if target == "jsonl" else target)


def _grouped(batches: Iterable[Any]) -> Iterator[list[Any]]:
    """Small batches of rows are resolved together. A corpus's batch stands alone."""
    return in_batches(batches, lambda batch: batch.size if isinstance(batch, RowBatch) else BATCH_BYTES, BATCH_BYTES)
