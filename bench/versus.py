"""This checkout beside another installation: each row's runs take turns, since a shared machine's speed drifts."""

import os
import shutil
import statistics
import sys
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from coref_nb.commands.console import print_table
from measuring import PROGRAM, Usage, measure, output_of
from workloads import SHORT_TEXT, CorpusFile, Workloads, workloads_of

_MAIN = "from coref_nb.commands.app import main; main()"
_TIME_RESOLVE = """
import statistics, sys, timeit, coref_nb
resolver = coref_nb.load()
print(statistics.median(timeit.repeat(lambda: resolver.resolve(sys.argv[1]).clusters, number=1, repeat=200)))
"""
_README_EXAMPLE = """
import coref_nb
result = coref_nb.load().resolve("Nora opened the door.\\n\\nShe smiled as she left.")
print(result.get_clusters(), result.resolved_text, result.clusters[0].name, result.chunks(30))
"""


class Section(StrEnum):
    FIRST = "first"
    START = "start"
    BULK = "bulk"
    PREDICT = "predict"
    RESOLVE = "resolve"
    TRAIN = "train"
    MEMORY = "memory"


class Installation(NamedTuple):
    python: tuple[object, ...]
    program: tuple[object, ...]
    cache: Path

    def run(self, *arguments: object) -> Usage:
        return measure(*self.program, *arguments, cache=self.cache)

    def cold(self, *command: object) -> float:
        shutil.rmtree(self.cache, ignore_errors=True)
        return measure(*command, cache=self.cache).seconds


class Contest:
    """Each section is the method of its name. A ratio, the median over turns, is above 1 if we do better."""

    def __init__(self, other: Path, workloads: Workloads, caches: Path, tokens: int, runs: int) -> None:
        self.workloads, self.copies, self.runs = workloads, workloads.copies_for(tokens), runs
        isolated = other, "-I"  # It sees neither PYTHONPATH nor the working folder.
        self.theirs = Installation(isolated, (*isolated, "-c", _MAIN), caches / "other")
        self.ours = Installation((sys.executable,), PROGRAM, caches / "this")
        self.rows: list[list[object]] = []

    def first(self) -> None:
        self._row("the README's example, empty cache, s", lambda one: one.cold(*one.python, "-c", _README_EXAMPLE))
        self._row("predict --text, empty cache, s", lambda one: one.cold(*one.program, "predict", "--text", SHORT_TEXT))
        self._row("compile, empty cache, s", lambda one: one.cold(*one.program, "compile"))

    def start(self) -> None:
        for installation in (self.theirs, self.ours):
            installation.run("compile")
        self._rows("predict --text", lambda one: one.run("predict", "--text", SHORT_TEXT))

    def bulk(self) -> None:
        def run(installation: Installation, file: Path, threads: int) -> Usage:
            shards = file.with_name("shards")
            usage = installation.run("bulk", file, "--resolve", "--out", shards, "--threads", threads)
            shutil.rmtree(shards)
            return usage

        small, file = self.workloads.raw_text(1), self.workloads.raw_text(self.copies)
        for installation in (self.theirs, self.ours):
            run(installation, small, 1)
        self._rows("bulk --resolve, two threads", lambda installation: run(installation, file, 2))

    def predict(self) -> None:
        file = self.workloads.annotated(self.copies)
        self._warmed_row("predict, corpus", file, "predict", "--out", file.with_stem("out"))

    def resolve(self) -> None:
        def milliseconds(installation: Installation) -> float:
            environment = os.environ | {"COREF_NB_CACHE": str(installation.cache)}
            return 1e3 * float(output_of(*installation.python, "-c", _TIME_RESOLVE, SHORT_TEXT, env=environment))

        self._row("resolve, one short text, ms", milliseconds)

    def train(self) -> None:
        options = "--preset", "sparse-tree", "--out", self.workloads.folder / "model"
        self._warmed_row("train sparse-tree", self.workloads.path, "train", *options)

    def memory(self) -> None:
        file, out = self.workloads.varied(10), self.workloads.folder / "model"
        self._row("train on ten copies, peak MB", lambda one: one.run("train", file, "--out", out).megabytes, runs=1)

    def _warmed_row(self, name: str, file: Path, *command: object) -> None:
        few = self.workloads.written("few", self.workloads.few_documents(40))
        for installation in (self.theirs, self.ours):
            installation.run(*command, few)
        self._rows(name, lambda installation: installation.run(*command, file))

    def _rows(self, name: str, usage: Callable[[Installation], Usage]) -> None:
        turns = [(usage(self.theirs), usage(self.ours)) for _ in range(self.runs)]
        self._add(f"{name}, s", [(theirs.seconds, ours.seconds) for theirs, ours in turns])
        self._add(f"{name}, peak MB", [(theirs.megabytes, ours.megabytes) for theirs, ours in turns])

    def _row(self, name: str, cost: Callable[[Installation], float], runs: int = 0) -> None:
        self._add(name, [(cost(self.theirs), cost(self.ours)) for _ in range(runs or self.runs)])

    def _add(self, name: str, turns: list[tuple[float, float]]) -> None:
        theirs, ours = map(statistics.median, zip(*turns, strict=True))
        self.rows.append([name, theirs, ours, statistics.median(other / own for other, own in turns)])
        print(f"{name}: {theirs:.2f} and {ours:.2f}", file=sys.stderr, flush=True)


def main(
    python: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="Of the other installation.")],
    corpus: CorpusFile,
    sections: Annotated[list[Section] | None, typer.Option("--section", help="Can be given more than once.")] = None,
    tokens: Annotated[int, typer.Option(min=1, help="The least size of the input to bulk and predict.")] = 2_000_000,
    runs: Annotated[int, typer.Option(min=1, help="Report the median of so many.")] = 1,
    caches: Annotated[Path | None, typer.Option(help="A folder that keeps compiled kernels for later runs.")] = None,
) -> None:
    with workloads_of(corpus) as workloads:
        contest = Contest(python, workloads, caches or workloads.folder, tokens, runs)
        for section in sections or Section:
            getattr(contest, section)()
    print_table(["versus", "other", "this", "ratio"], contest.rows)


if __name__ == "__main__":
    typer.run(main)
