"""Where the time and memory of one job go, on one thread. See README.md in this folder."""

import os
import statistics
import sys
import tempfile
import warnings
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from captured_call import CapturedCall
from coref_nb.commands.console import print_table
from coref_nb.errors import InputWarning
from coref_nb.jobs.bulk.run import run_bulk
from coref_nb.jobs.predict_files import FilePrediction
from coref_nb.resolver.resolver import load
from coref_nb.training.api import train
from limits import bandwidth, gather_seconds
from measuring import output_of
from tracing import OTHER, STAGES, Trace
from workloads import CorpusFile, Workloads, workloads_of

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, help=__doc__)


class Job(StrEnum):
    ANNOTATED = "annotated"  # predict, file to file
    TEXT = "text"  # bulk, from raw text
    TRAIN = "train"


Copies = Annotated[int, typer.Option(min=1, help="Of the corpus.")]
ModelFile = Annotated[Path | None, typer.Option(exists=True, help="To predict with. [default: the bundled model]")]
Preset = Annotated[str, typer.Option(help="To train.")]


def _input_for(job: Job, workloads: Workloads, copies: int) -> Path:
    return workloads.raw_text(copies) if job == Job.TEXT else workloads.annotated(copies)


def _run(job: Job, file: Path, model: Path | None, preset: str) -> None:
    if job == Job.TRAIN:
        train(file, preset, threads=1).save(file.with_name("model"))
    elif job == Job.TEXT:
        run_bulk(file, tempfile.mkdtemp(dir=file.parent), load(model), threads=1)
    else:
        FilePrediction(load(model), file.with_stem("out")).run([str(file)])


@app.command()
def table(
    job: Job,
    corpus: CorpusFile,
    copies: Copies = 1,
    model: ModelFile = None,
    preset: Preset = "default",
    cold: Annotated[bool, typer.Option(help="Start from an empty cache, so that compiling is measured.")] = False,
    kernels: Annotated[int, typer.Option(min=1, help="How many of the slowest kernels to list.")] = 15,
) -> None:
    """Tables by stage and by kernel, from three runs of a job: the first, a warm one, and one with memory traced."""
    with workloads_of(corpus) as workloads:
        file, tokens = _input_for(job, workloads, copies), copies * workloads.corpus.token_count
        cache = {"COREF_NB_CACHE": str(workloads.folder / "cache")} if cold else {}
        arguments = job, file, tokens, kernels, "cold" if cold else "first", preset, *([model] if model else [])
        print(output_of(sys.executable, __file__, "trace", *arguments, env=os.environ | cache), end="")


@app.command(hidden=True)
def trace(
    job: Job,
    file: Path,
    tokens: int,
    kernels: int,
    first_label: str,
    preset: str,
    model: Annotated[Path | None, typer.Argument()] = None,
) -> None:
    """The work of `table`, in a process that has not yet loaded any kernel."""
    warnings.simplefilter("ignore", InputWarning)
    run = partial(_run, job, file, model, preset)
    first, warm, traced = Trace(run), Trace(run), Trace(run, memory=True)
    in_kernels = sum(cost.seconds for cost in warm.kernels.values())
    print(
        f"{job}: {tokens:,} tokens; {first.seconds:.2f} CPU s {first_label}, {warm.seconds:.2f} warm "
        f"({tokens / warm.seconds:,.0f} tokens/s), {in_kernels / warm.seconds:.0%} of it in kernels"
    )
    gathers = ", ".join(f"{gather_seconds(size << 20) * 1e9:.2f} ns in {size} MiB" for size in (1, 8, 64))
    print(f"limits: memory reads at {bandwidth() / 1e9:.1f} GB/s; one gather takes {gathers}\n")
    times = [f"{first_label} ms", "warm ms", "share %"]
    print_table(["stage", *times, "kernels %", "peak MB", "ns/token", "limit"], stage_rows(first, warm, traced, tokens))
    print()
    rows = kernel_rows(first, warm, tokens)
    print_table(["kernel", "unit", "calls", *times, "args MB", "units/token", "ns/unit", "limit"], rows[:kernels], 2)
    slowest = sorted(first.kernels, key=lambda name: warm.kernels[name].seconds - first.kernels[name].seconds)
    extra = (f"{name} {(first.kernels[name].seconds - warm.kernels[name].seconds) * 1e3:.0f}" for name in slowest[:8])
    print(f"\n{len(slowest)} kernels. Slowest to load or compile, in ms: {', '.join(extra)}")


def stage_rows(first: Trace, warm: Trace, traced: Trace, tokens: int) -> list[list[Any]]:
    rows = []
    for name in (name for name in (*STAGES, OTHER) if name in warm.stages):
        cost, memory = warm.stages[name], traced.stages[name]
        least = max(sum(work.least_seconds() for work in cost.work), memory.allocated_bytes / bandwidth())
        times = _times(first.stages[name].seconds, cost.seconds, warm)
        in_kernels, megabytes = round(100 * cost.kernel_seconds / (cost.seconds or 1)), memory.peak_bytes / 1e6
        rows.append([name, *times, in_kernels, round(megabytes), cost.seconds / tokens * 1e9, least / tokens * 1e9])
    return rows


def kernel_rows(first: Trace, warm: Trace, tokens: int) -> list[list[Any]]:
    rows = []
    for name, cost in sorted(warm.kernels.items(), key=lambda item: -item[1].seconds):
        if cost.work:
            unit, least = cost.work[0].unit, sum(work.least_seconds() for work in cost.work)
            count = tokens if unit == "token" else max(sum(work.units for work in cost.work), 1)
            times = _times(first.kernels[name].seconds, cost.seconds, warm)
            per_unit = cost.seconds / count * 1e9, least / count * 1e9
            rows.append([name, unit, len(cost.work), *times, cost.largest_call_bytes / 1e6, count / tokens, *per_unit])
    return rows


def _times(first_seconds: float, warm_seconds: float, warm: Trace) -> tuple[float, float, float]:
    return first_seconds * 1e3, warm_seconds * 1e3, 100 * warm_seconds / warm.seconds


@app.command()
def kernel(
    name: Annotated[str, typer.Argument(help="As `table` lists it, such as features.scoring._add_scores.")],
    job: Job,
    corpus: CorpusFile,
    model: ModelFile = None,
    preset: Preset = "default",
    seconds: Annotated[float, typer.Option(min=0, help="How long to repeat it.")] = 10,
) -> None:
    """Repeat the largest call that a job makes of one kernel, for a profiler to watch."""
    with workloads_of(corpus) as workloads:
        call = CapturedCall(name, partial(_run, job, _input_for(job, workloads, 1), model, preset))
    print(f"repeating it for {seconds:g} s in process {os.getpid()}", flush=True)
    times = call.repeat(seconds)
    unit, count = (call.work.unit, call.work.units) if call.work.units else ("call", 1)
    print(
        f"{len(times):,} calls: least {min(times) / count * 1e9:,.2f} ns per {unit}, "
        f"median {statistics.median(times) / count * 1e9:,.2f}, limit {call.work.least_seconds() / count * 1e9:,.2f}"
    )


if __name__ == "__main__":
    app()
