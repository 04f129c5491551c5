"""`predict`."""

import contextlib
import glob
import os
import sys
from typing import Annotated, Literal

import typer

from coref_nb.commands import resolver_options as options
from coref_nb.commands.console import Threads, progress_bar
from coref_nb.config import MAX_LENGTH
from coref_nb.errors import InputError
from coref_nb.jobs.compiling import interpret_if_quicker, share_compiling

Target = Literal["text", "jsonl", "csv", "tsv", "parquet", "conll", "conllu", "jsonlines", "html"]


def predict(
    context: typer.Context,
    inputs: Annotated[
        list[str] | None, typer.Argument(metavar="[INPUT]...", help="Files, folders, patterns, or - for stdin.")
    ] = None,
    text: Annotated[list[str] | None, typer.Option(help="A text to resolve. Can be given more than once.")] = None,
    model: options.ModelFile = None,
    out: Annotated[str, typer.Option(metavar="FILE", help="The file to write, or - for stdout.")] = "-",
    to: Annotated[
        Target | None, typer.Option(help="The format to write. [default: by extension, else the input's]")
    ] = None,
    annotator: options.Annotator = None,
    resolve: options.Resolve = False,
    replace: options.Replace = "third-person",
    min_confidence: options.MinConfidence = None,
    keep_quotations: options.KeepQuotations = False,
    columns: options.Columns = None,
    chunk_size: options.ChunkSize = None,
    threshold: options.Threshold = 0.0,
    singletons: options.Singletons = None,
    text_column: options.TextColumn = None,
    encoding: options.Encoding = None,
    features: options.Features = None,
    effort: options.Effort = None,
    device: options.Device = None,
    encoder: options.Encoder = None,
    threads: Threads = None,
    max_length: options.MaxLength = MAX_LENGTH,
    verbatim: Annotated[
        bool, typer.Option("--verbatim", help="In CSV and TSV, put no ' before text that starts with = + - or @.")
    ] = False,
) -> None:
    """Find the coreference in raw text, in rows of JSON Lines, CSV or Parquet, in GAP, or in a corpus."""
    if not inputs and not text:
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError('there is nothing to resolve; name a file, or give --text "..."')
        inputs = ["-"]
    if prose := next(filter(_is_prose, inputs or ()), None):
        raise InputError("no such file or folder; to resolve the words themselves, put --text before them", prose)
    if text and not (inputs or columns or model or features):  # Among columns, a confidence's last digit could differ.
        interpret_if_quicker(sum(map(len, text)))
    from coref_nb import formats
    from coref_nb.base.output import check_output
    from coref_nb.jobs.added import Added
    from coref_nb.jobs.predict_files import FilePrediction

    files = formats.expand(inputs or [])
    check_output(out, [*files, model, features])
    share_compiling(threads)
    resolver = options.resolver_from(context)
    added = Added.of(resolver, resolve, columns or (), chunk_size)
    options.check_rewriting_is_wanted(replace, min_confidence, keep_quotations, added.rewrites)
    # A bar would be drawn over results that go to the same terminal.
    quiet = not files or (out == "-" and sys.stdout.isatty())
    with contextlib.nullcontext(lambda *_: None) if quiet else progress_bar("Predicting") as update:
        job = FilePrediction(
            resolver, out, to, added, text_column, threads, options.counting(update), verbatim, encoding
        )
        job.run(files, text or ())


def _is_prose(argument: str) -> bool:
    """Whether what was given as a file is the text itself."""
    named_as_file = os.sep in argument or os.path.splitext(argument)[1][1:].isalnum()
    return " " in argument and not (named_as_file or os.path.exists(argument) or glob.glob(argument))
