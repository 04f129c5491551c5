"""What each of the project's patches to Numba is worth: the same command with and without it."""

import statistics
import sys
from pathlib import Path
from typing import Annotated

import typer

from coref_nb.commands.console import print_table
from measuring import measure
from workloads import SHORT_TEXT, CorpusFile, workloads_of

_PROGRAM = "{}\nfrom coref_nb.commands.app import main; main()"
_NO_QUICK_LOAD = "from coref_kernels import jit; jit._load_quickly = lambda cache: None"
_NO_OPTIONS = "from coref_kernels import jit; jit._if_known = lambda **options: {}"


def main(
    corpus: CorpusFile,
    tokens: Annotated[int, typer.Option(min=1, help="The least size of the raw text.")] = 2_000_000,
    runs: Annotated[int, typer.Option(min=1, help="Report the median of so many.")] = 3,
) -> None:
    with workloads_of(corpus) as workloads:
        folder, rows = workloads.folder, []
        short = "predict", "--text", SHORT_TEXT
        long = "predict", workloads.raw_text(workloads.copies_for(tokens)), "--out", folder / "out.jsonl"

        def seconds(prelude: str, arguments: tuple[object, ...], cache: str = "usual") -> float:
            command = sys.executable, "-c", _PROGRAM.format(prelude), *arguments
            return measure(*command, cache=Path(folder, cache)).seconds

        def compare(name: str, prelude: str, arguments: tuple[object, ...], cache: str = "usual") -> None:
            # An early import changes how the process starts, so both sides make it.
            same_import = prelude.partition(";")[0]
            turns = [(seconds(same_import, arguments), seconds(prelude, arguments, cache)) for _ in range(runs)]
            patched, plain = map(statistics.median, zip(*turns, strict=True))
            rows.append([name, patched, plain, plain / patched])

        alone = "predict", workloads.raw_text(1), "--out", folder / "out.jsonl", "--threads", 1
        patched, plain = seconds("", alone), seconds(_NO_OPTIONS, alone, "plain")
        rows.append(["private options: compiling", patched, plain, plain / patched])
        compare("private options: raw text", _NO_OPTIONS, long, "plain")
        compare("quick load: one short text", _NO_QUICK_LOAD, short)
    print_table(["patch", "with, s", "without, s", "ratio"], rows)


if __name__ == "__main__":
    typer.run(main)
