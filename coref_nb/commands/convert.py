"""`convert`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from coref_nb.commands.console import Threads
from coref_nb.commands.resolver_options import Encoding
from coref_nb.errors import InputError

FormatChoice = Literal["conll", "conllu", "jsonlines", "parquet"]


def convert(
    inputs: Annotated[list[str], typer.Argument(metavar="INPUT...", help="Files, folders, patterns, or - for stdin.")],
    output: Annotated[str, typer.Argument(help="The file to write, or - for stdout. A name with .gz is compressed.")],
    to: Annotated[
        FormatChoice | None, typer.Option(help="The format to write. [default: by extension, else the input's]")
    ] = None,
    heads: Annotated[
        bool | None,
        typer.Option(
            "--heads/--no-heads",
            help="Give a head to each mention that has none. [default: when another format becomes CoNLL-U]",
            show_default=False,
        ),
    ] = None,
    predicted: Annotated[
        bool, typer.Option("--predicted", help="From jsonlines, take predicted_clusters rather than clusters.")
    ] = False,
    encoding: Encoding = None,
    threads: Threads = None,
) -> None:
    """Convert between CoNLL-2012, CoNLL-U, jsonlines and Parquet, or from GAP, and say what the target cannot hold."""
    from coref_nb.jobs import conversion

    _refuse_forgotten_output(inputs, Path(output))
    conversion.convert(inputs, output, to, heads=heads, predicted=predicted, encoding=encoding, threads=threads)


def _refuse_forgotten_output(inputs: list[str], output: Path) -> None:
    """After `convert folder/*.conllu` or `convert */*.conllu`, the last match stands where the output should."""
    from coref_nb.formats.common.kinds import target_of_name

    def extension(path: Path) -> str:
        return target_of_name(path) or path.suffix

    alike = [path for path in map(Path, inputs) if path.is_file() and extension(path) == extension(output)]
    folders = {path.parent.resolve() for path in alike}
    if output.is_file() and len(alike) > 1 and (len(folders) > 1 or output.parent.resolve() in folders):
        cause = "this file exists and looks like one more input, so it is not overwritten"
        raise InputError(f"{cause}; name the output last, or remove this file if it is the output", output)
