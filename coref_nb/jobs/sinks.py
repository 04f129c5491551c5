"""The outputs of `predict`. Each renders a resolved batch on any thread, and appends batches in order."""

import contextlib
import csv
import io
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from coref_nb import formats
from coref_nb.base.output import StrPath, open_output
from coref_nb.corpus.columns import Corpus
from coref_nb.corpus.conversation import Conversation
from coref_nb.corpus.prose import source_of
from coref_nb.corpus.selection import concatenate
from coref_nb.corpus.strings import storable
from coref_nb.formats.rows.columns import OTHER_FIELDS, Record, column_names, jsonable, making_way
from coref_nb.formats.rows.formulas import indexing_inert_text, inert
from coref_nb.formats.rows.parsing import ParsedRows
from coref_nb.jobs.added import Added
from coref_nb.jobs.resolved import ResolvedCorpus, ResolvedRows
from coref_nb.resolver import display
from coref_nb.resolver.gap_answers import gap_answers
from coref_nb.resolver.located import cluster_column
from coref_nb.resolver.resolver import Resolver

_to_json = json.JSONEncoder(ensure_ascii=False, default=jsonable).encode

Sink = tuple[Callable[[Any], Any], Callable[[Any], Any]]  # render, append


@contextlib.contextmanager
def corpus_sink(path: StrPath, format: str) -> Iterator[Sink]:
    with formats.open_writer(path, format, report_layers=False) as writer:
        yield lambda resolved: formats.render(resolved.corpus, writer.format), writer.append


@contextlib.contextmanager
def html_sink(path: StrPath) -> Iterator[Sink]:
    """A page is made of all the documents at once."""
    from coref_nb.analysis import html_report

    corpora: list[Corpus] = []
    yield lambda resolved: replace(resolved.corpus, sources=None), corpora.append
    with open_output(path) as file:
        file.write(html_report(concatenate(corpora)).encode())


@contextlib.contextmanager
def text_sink(path: StrPath, resolver: Resolver, added: Added) -> Iterator[Sink]:
    """Each text starts on a line of its own."""
    to_screen = str(path) == "-"
    coloured = to_screen and sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    line_end = b""

    def render(resolved: ResolvedRows | ResolvedCorpus) -> list[bytes]:
        located = resolved.located
        if added.resolve:
            shown = [display.resolved_text(result, coloured) for result in resolver.results(located)]
        else:  # Brackets need none of the kernels behind results, which a first run would wait for.
            clusters = zip(map(source_of, located.texts), cluster_column(located), strict=True)
            shown = [text if added.pseudonymise else display.marked_text(text, own, coloured) for text, own in clusters]
        return [storable(text).encode() for text in shown]

    def append(texts: list[bytes]) -> None:
        nonlocal line_end
        for text in texts:
            file.write(line_end + text)
            line_end = b"" if text.endswith(b"\n") else b"\n"

    with open_output(path) as file:
        yield render, append
        file.write(line_end * to_screen)


@contextlib.contextmanager
def json_sink(path: StrPath) -> Iterator[Sink]:
    def render(resolved: ResolvedRows) -> bytes:
        # What UTF-8 cannot hold comes out as JSON's own escape.
        return "".join(f"{_to_json(record)}\n" for record in resolved.records()).encode(errors="backslashreplace")

    with open_output(path) as file:
        yield render, file.write


@contextlib.contextmanager
def gap_sink(path: StrPath) -> Iterator[Sink]:
    """The lines that GAP's own scorer reads."""

    def render(resolved: ResolvedRows) -> bytes:
        records = list(resolved.rows.records())
        spans = ([record[name] for record in records] for name in ("pronoun", "a", "b"))
        answers = zip(records, *gap_answers(resolved.located, *spans), strict=True)
        return "".join(f"{record['id']}\t{str(a).upper()}\t{str(b).upper()}\n" for record, a, b in answers).encode()

    with open_output(path) as file:
        yield render, file.write


@contextlib.contextmanager
def csv_sink(
    path: StrPath, delimiter: str, sample: ParsedRows, added: Added, open_ended: bool, verbatim: bool
) -> Iterator[Sink]:
    """The sample's fields are the columns. With `open_ended`, a last column holds any others."""
    last = [OTHER_FIELDS] * open_ended
    ours = [*added.names, *last]
    names = dict.fromkeys([*column_names([making_way(record, ours) for record in sample.records()]), *ours])

    def lines(rows: Iterable[Iterable[Any]]) -> bytes:
        buffer = io.StringIO()
        csv.writer(buffer, delimiter=delimiter).writerows(rows if verbatim else (map(inert, row) for row in rows))
        return storable(buffer.getvalue()).encode()

    def cells(record: Record, text: str) -> list[Any]:
        if not verbatim and (not isinstance(text, Conversation) or text.markup):  # Turns are written as a JSON list.
            record = indexing_inert_text(record, text, added.names)
        others = {name: value for name, value in record.items() if name not in names}
        values = map((record | {OTHER_FIELDS: others or None} if open_ended else record).get, names)
        return [_to_json(value) if isinstance(value, dict | list | bool | bytes) else value for value in values]

    with open_output(path) as file:
        file.write(lines([names]))
        yield lambda resolved: lines(map(cells, resolved.records(*last), resolved.rows.texts)), file.write


@contextlib.contextmanager
def parquet_sink(path: StrPath, sample: ParsedRows, added: Added, open_ended: bool) -> Iterator[Sink]:
    from coref_nb.formats.parquet.row_groups import RowGroupWriter  # Importing Arrow would slow the other formats.
    from coref_nb.formats.rows.schema import inferred_schema, joined_schema

    schema = joined_schema(map(inferred_schema, sample.parts), added.fields(), open_ended)
    with open_output(path) as file, RowGroupWriter(file, schema) as writer:
        yield lambda resolved: resolved.table(schema), writer.append
