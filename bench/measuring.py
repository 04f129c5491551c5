"""Time and peak memory of a whole process, and CPU time of a call.

Run as a script, this is the go-between that starts the measured command. A child's peak memory counts from its
parent's, so a benchmark that holds a corpus cannot start the command itself.
"""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

PROGRAM = (sys.executable, Path(__file__).parents[1] / "cli.py")
USAGE_COLUMNS = ("wall s", "CPU s", "peak MB")


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: int

    def __str__(self) -> str:
        return f"{self.seconds:7.2f} s  {self.cpu_seconds:7.2f} CPU s  {self.megabytes:5} MB"


def measure(*command: object, cache: Path | None = None) -> Usage:
    """One run. `cache` replaces the folder of compiled kernels."""
    # An installed package has its bytecode, so a checkout may write its own.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    if cache is not None:
        environment["COREF_NB_CACHE"] = str(cache)
    seconds, cpu_seconds, megabytes = output_of(sys.executable, "-S", __file__, *command, env=environment).split()
    return Usage(float(seconds), float(cpu_seconds), int(megabytes))


def measure_median(*command: object, runs: int) -> Usage:
    seconds, cpu_seconds, megabytes = zip(*(measure(*command) for _ in range(runs)), strict=True)
    return Usage(statistics.median(seconds), statistics.median(cpu_seconds), max(megabytes))


def measure_warm(*command: object, runs: int) -> Usage:
    """The median of some runs, after one that fills the caches."""
    measure(*command)
    return measure_median(*command, runs=runs)


def output_of(*command: object, env: dict[str, str] | None = None) -> str:
    """A command's standard output. If it fails, the benchmark stops with its message."""
    words = list(map(str, command))
    done = subprocess.run(words, capture_output=True, encoding="utf-8", errors="replace", env=env)
    if done.returncode:
        raise SystemExit(f"failed with status {done.returncode}: {' '.join(words)}\n{done.stderr[-2000:]}")
    return done.stdout


def cpu_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The least CPU time of several runs."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def _run_and_report(command: list[str]) -> int:
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    megabytes = round(used.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)
    print(time.perf_counter() - started, used.ru_utime + used.ru_stime, megabytes)
    return process.returncode


if __name__ == "__main__":
    sys.exit(_run_and_report(sys.argv[1:]))
