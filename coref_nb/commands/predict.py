"""`predict`."""

import glob
import os
import sys
from typing import Annotated, Any, Literal

import typer

from coref_nb.commands.console import progress_bar
from coref_nb.commands.resolver_options import ResultOptions, counting
from coref_nb.commands.settings import with_options_of
from coref_nb.commands.starting import start_arrow
from coref_nb.errors import InputError
from coref_nb.resolver.compiling import interpret_if_quicker

Target = Literal["text", "jsonl", "csv", "tsv", "parquet", "conll", "conllu", "jsonlines", "html"]


@with_options_of(ResultOptions)
def predict(
    inputs: Annotated[
        list[str] | None, typer.Argument(metavar="[INPUT]...", help="Files, folders, patterns, or - for stdin.")
    ] = None,
    text: Annotated[list[str] | None, typer.Option(help="A text to resolve. Can be given more than once.")] = None,
    out: Annotated[str, typer.Option(metavar="FILE", help="The file to write, or - for stdout.")] = "-",
    to: Annotated[
        Target | None, typer.Option(help="The format to write. [default: by extension, else the input's]")
    ] = None,
    verbatim: Annotated[
        bool, typer.Option("--verbatim", help="In CSV and TSV, put no ' before text that starts with = + - or @.")
    ] = False,
    **shared: Any,
) -> None:
    """Find the coreference in raw text, in rows of JSON Lines, CSV or Parquet, in GAP, or in a corpus."""
    if not inputs and not text:
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError('there is nothing to resolve; name a file, or give --text "..."')
        inputs = ["-"]
    if prose := next(filter(_is_prose, inputs or ()), None):
        raise InputError("no such file or folder; to resolve the words themselves, put --text before them", prose)
    options = ResultOptions(**shared)
    # Among columns, a confidence's last digit could differ.
    if text and not (inputs or options.columns or options.model or options.features):
        interpret_if_quicker(sum(map(len, text)))
    from coref_nb import formats
    from coref_nb.base.output import check_output
    from coref_nb.formats.common.kinds import target_of_name
    from coref_nb.jobs.predict_files import FilePrediction

    if (to or target_of_name(out)) == "parquet":
        start_arrow()
    files = formats.expand(inputs or [])
    check_output(out, [*files, options.model, options.features])
    resolver = options.resolver(expects_text=bool(text))
    job = FilePrediction(
        resolver, out, to, options.added(resolver), options.text_column, options.encoding, options.threads, verbatim
    )
    # A bar would be drawn over results that go to the same terminal.
    with progress_bar("Predicting", hidden=not files or (out == "-" and sys.stdout.isatty())) as update:
        job.run(files, text or (), counting(update))


def _is_prose(argument: str) -> bool:
    """Whether what was given as a file is the text itself."""
    named_as_file = os.sep in argument or os.path.splitext(argument)[1][1:].isalnum()
    return " " in argument and not (named_as_file or os.path.exists(argument) or glob.glob(argument))
