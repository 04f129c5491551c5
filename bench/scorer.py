"""Speed and memory of the scorer.

python bench/scorer.py versus KEY RESPONSE --scorer-pl PATH    whole processes, against `scorer.pl all`
python bench/scorer.py large                                   one document of 200,000 mentions
python bench/scorer.py assignment                              SciPy and the kernel on one large CEAF component
"""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Annotated, Any, NamedTuple
from unittest import mock

import numpy as np
import typer

from coref_kernels.jit import Array
from coref_nb.formats import open_input
from coref_nb.scoring import assignment

PROGRAM = [sys.executable, Path(__file__).parents[1] / "cli.py"]
app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, help=__doc__)


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:7.2f} s  {self.cpu_seconds:7.2f} CPU s  {self.megabytes:5.0f} MB"


def measure(*command: Any) -> Usage:
    # An installed package has its bytecode, so a checkout may write its own.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=environment)
    _, status, used = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"failed: {' '.join(map(str, command))}")
    megabytes = used.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    return Usage(time.perf_counter() - started, used.ru_utime + used.ru_stime, megabytes)


def measure_warm(*command: Any, runs: int) -> Usage:
    """The median of some runs, after one that fills the caches."""
    measure(*command)
    return Usage(*map(statistics.median, zip(*(measure(*command) for _ in range(runs)), strict=True)))


@app.command()
def versus(
    key: Path,
    response: Path,
    scorer_pl: Annotated[Path, typer.Option(envvar="COREF_SCORER_PL", exists=True)],
    copies: int = 10,
    runs: int = 5,
) -> None:
    """Score copies of a pair of CoNLL-2012 files with every metric."""
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "key.conll"), Path(folder, "response.conll")
        for original, copied in zip((key, response), files, strict=True):
            with open_input(original) as source:
                text = source.text()
            renamed = (re.sub(r"(?m)^#begin document \(?", rf"\g<0>{copy}/", text) for copy in range(copies))
            copied.write_text("".join(renamed), encoding="utf-8")
        official = measure("perl", scorer_pl, "all", *files, "none")
        print(f"{'scorer.pl all':22}{official}")
        for label, arguments in (("score", ["score", *files]), ("scorer all", ["scorer", "all", *files, "none"])):
            ours = measure_warm(*PROGRAM, *arguments, runs=runs)
            ratios = official.seconds / ours.seconds, official.cpu_seconds / ours.cpu_seconds
            print(f"coref-nb {label:13}{ours}  {ratios[0]:.1f} times as fast, {ratios[1]:.1f} by CPU time")


def clusterings(mentions: int) -> dict[str, tuple[Array, Array]]:
    """Each mention's entity in a key and in a response."""
    random, position = np.random.default_rng(0), np.arange(mentions)
    key = position // 100 * 20 + random.integers(20, size=mentions)
    return {
        "local errors": (key, np.where(random.random(mentions) < 0.2, np.roll(key, 7), key)),
        "one entity": (key, np.zeros(mentions, np.int64)),
        "one long chain": (position // 4, (position + 2) // 4),
        "unrelated entities": (key, random.permutation(key)),
    }


@app.command()
def large(mentions: int = 200_000) -> None:
    """Score one very long document, from mild errors to a response that is pure noise."""
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "key.conll"), Path(folder, "response.conll")
        for label, sides in clusterings(mentions).items():
            for file, entities in zip(files, sides, strict=True):
                sentences = "".join(f"d\t0\t0\tit\t({entity})\nd\t0\t1\tworks\t-\n\n" for entity in entities.tolist())
                file.write_text(f"#begin document (d); part 000\n{sentences}#end document\n")
            print(f"{label:22}{measure_warm(*PROGRAM, 'score', *files, runs=1)}")


@app.command("assignment")
def compare_solvers(mentions: int = 200_000) -> None:
    """Show why a component of more than 20,000 cells goes to a kernel instead of SciPy."""
    for size in (mentions // 16, mentions // 4, mentions):
        for label in ("one long chain", "unrelated entities"):
            cells, shared = np.unique(np.stack(clusterings(size)[label]), axis=1, return_counts=True)
            components = assignment.Components(*cells)
            seconds = []
            for most_for_scipy in (0, 0, len(shared)):  # The first run loads the kernel.
                with mock.patch.object(assignment, "_MOST_EDGES_FOR_SCIPY", most_for_scipy):
                    started = time.process_time()
                    components.best_matching(shared)
                    seconds.append(time.process_time() - started)
            print(f"{label:20}{len(shared):8,} cells: SciPy {seconds[2]:6.2f}, kernel {seconds[1]:5.2f} CPU s")


if __name__ == "__main__":
    app()
