"""Wall time, CPU time and peak memory of whole processes. Each command runs alone; see README.md in this folder."""

import json
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from coref_nb.base.parallel import thread_count
from coref_nb.commands.console import print_table
from coref_nb.config import PRESETS
from coref_nb.datasets.sample import SAMPLE_PATH
from coref_nb.model.file import load_model
from measuring import PROGRAM, USAGE_COLUMNS, Usage, measure, measure_median
from peers import Peer, cort_prediction, cort_training, spacy_annotation
from workloads import DISTANT_NAME, RECURRING_NAME, SHORT_TEXT, CorpusFile, Workloads, workloads_of

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, help=__doc__)

Tokens = Annotated[int, typer.Option(min=1, help="The least size of the input, which is copies of the corpus.")]
Runs = Annotated[int, typer.Option(min=1, help="Report the median of so many.")]
Presets = Annotated[list[str] | None, typer.Option("--preset", help="Can be given more than once.")]
CortPython = Annotated[Path | None, typer.Option(exists=True, help="The Python of cort's environment.")]
PeerDocuments = Annotated[int, typer.Option(min=1, help="How many documents to time the peer on.")]


@app.command()
def train(
    corpus: CorpusFile, presets: Presets = None, cort_python: CortPython = None, peer_documents: PeerDocuments = 4
) -> None:
    """Train each preset, warm, on every core."""
    with workloads_of(corpus) as workloads:
        tokens, rows = workloads.corpus.token_count, []
        cort = _shown(cort_training(cort_python, workloads, peer_documents) if cort_python else None)
        for preset in presets or PRESETS:
            usage = _warm_training(workloads, corpus, preset)
            lead = [] if cort is None else [cort.cpu_seconds / cort.tokens * tokens / usage.cpu_seconds]
            rows.append([preset, f"{tokens:,}", *usage, *lead])
    print_table(["train", "tokens", *USAGE_COLUMNS, *["cort's CPU / ours"] * (cort is not None)], rows)


@app.command()
def scale(corpus: CorpusFile, copies: Annotated[int, typer.Option(min=1)] = 10, presets: Presets = None) -> None:
    """Train on copies of the corpus that differ in their rare words."""
    with workloads_of(corpus) as workloads:
        file, rows = workloads.varied(copies), []
        for preset in presets or ["default"]:
            usage = _warm_training(workloads, file, preset)
            model = load_model(workloads.folder / f"{preset}.model")
            features = sum(stage.size for stage in model.stages.values())
            rows.append([preset, f"{model.training['tokens']:,}", f"{features:,}", *usage])
    print_table(["scale", "tokens", "features", *USAGE_COLUMNS], rows)


@app.command()
def predict(
    corpus: CorpusFile,
    tokens: Tokens = 2_000_000,
    runs: Runs = 1,
    sparse_tree: Annotated[Path | None, typer.Option(exists=True, help="A model, to spare its training.")] = None,
    cort_python: CortPython = None,
    peer_documents: PeerDocuments = 4,
) -> None:
    """Annotated input, file to file, with sparse-tree and with the bundled model."""
    with workloads_of(corpus) as workloads:
        cort = _shown(cort_prediction(cort_python, workloads, peer_documents) if cort_python else None)
        if sparse_tree is None:
            sparse_tree = workloads.folder / "sparse-tree.model"
            measure(*PROGRAM, "train", corpus, "--preset", "sparse-tree", "--out", sparse_tree)
        copies = workloads.copies_for(tokens)
        file, usages = workloads.annotated(copies), {}
        for name, model in (("sparse-tree", ["--model", sparse_tree]), ("bundled", [])):
            command = *PROGRAM, "predict", *model, "--out", workloads.folder / f"out{file.suffix}"
            measure(*command, corpus)
            usages[name] = _by_threads(partial(measure, *command, file), runs)
    _print_throughput("predict", usages, copies * workloads.corpus.token_count, cort)


@app.command()
def bulk(
    corpus: CorpusFile,
    tokens: Tokens = 2_000_000,
    runs: Runs = 1,
    spacy: Annotated[str, typer.Option(help="The pipeline to compare with, or '' for none.")] = "en_core_web_sm",
    peer_documents: PeerDocuments = 30,
    columns: Annotated[str, typer.Option(help="Also run with --resolve and these columns, such as entities.")] = "",
) -> None:
    """Raw text in JSON Lines to Parquet."""
    with workloads_of(corpus) as workloads:
        peer = _shown(spacy_annotation(spacy, workloads, peer_documents) if spacy else None)
        added = ["--resolve", "--columns", columns] if columns else []
        _bulk(workloads.raw_text(1), *added)
        copies = workloads.copies_for(tokens)
        file = workloads.raw_text(copies)
        usages = {"raw text": _by_threads(partial(_bulk, file), runs)}
        if columns:
            usages["with columns"] = _by_threads(partial(_bulk, file, *added), runs)
    _print_throughput("bulk", usages, copies * workloads.corpus.token_count, peer)
    for threads, usage in usages.get("with columns", {}).items():
        print(f"\nthreads {threads}: {usages['raw text'][threads].seconds / usage.seconds:.2f} of the plain throughput")


@app.command()
def memory(corpus: CorpusFile, tokens: Tokens = 2_000_000, times: Annotated[int, typer.Option(min=1)] = 10) -> None:
    """Peak memory on an input and on one many times its size, with the bundled model on every core."""
    with workloads_of(corpus) as workloads:

        def run_predict(copies: int) -> Usage:
            return measure(*PROGRAM, "predict", workloads.annotated(copies), "--out", out)

        def run_bulk(copies: int) -> Usage:
            return _bulk(workloads.raw_text(copies))

        out, rows = workloads.folder / f"out.{workloads.format}", []
        for name, run in (("predict, annotated", run_predict), ("bulk, raw text", run_bulk)):
            run(1)
            for copies in (workloads.copies_for(tokens), workloads.copies_for(tokens * times)):
                size, usage = copies * workloads.corpus.token_count, run(copies)
                rows.append([name, f"{size:,}", *usage, f"{size / usage.seconds:,.0f}"])
    print_table(["memory", "tokens", *USAGE_COLUMNS, "tokens/s"], rows)


@app.command()
def start(runs: Runs = 5, cold: Annotated[bool, typer.Option(help="Also run with nothing compiled.")] = True) -> None:
    """Commands with next to no work, warm and with an empty cache of kernels."""
    with tempfile.TemporaryDirectory() as folder:
        commands: dict[str, list[object]] = {
            "--help": ["--help"],
            "predict, one short text": ["predict", "--text", SHORT_TEXT, "--resolve"],
            "train, on the sample": ["train", "--out", Path(folder, "model")],
            "score, on the sample": ["score", SAMPLE_PATH, SAMPLE_PATH],
        }
        rows = []
        for number, (name, arguments) in enumerate(commands.items()):
            measure(*PROGRAM, *arguments)
            rows.append([name, "warm", *measure_median(*PROGRAM, *arguments, runs=runs)])
            if cold:
                rows.append([name, "cold", *measure(*PROGRAM, *arguments, cache=Path(folder, f"cache-{number}"))])
    print_table(["start", "cache", *USAGE_COLUMNS], rows, labels=2)


@app.command()
def long(
    corpus: CorpusFile,
    words: Annotated[int, typer.Option(min=10)] = 500_000,
    pronouns: Annotated[int, typer.Option(min=10)] = 200_000,
) -> None:
    """A book and a repeated pronoun, each as one document of raw text, beside a tenth of the same."""
    with workloads_of(corpus) as workloads:
        out, rows = workloads.folder / "out.jsonl", []
        measure(*PROGRAM, "predict", workloads.book(10), "--out", out)
        for name, size, make, followed in (
            ("book", words, workloads.book, [RECURRING_NAME, DISTANT_NAME]),
            ("one pronoun", pronouns, workloads.pronouns, ["he"]),
        ):
            for count in (size // 10, size):
                usage = measure(*PROGRAM, "predict", make(count), "--out", out)
                result = json.loads(out.read_text(encoding="utf-8"))
                linked = ", ".join(_linked(phrase, result["text"], result["clusters"]) for phrase in followed)
                rows.append([name, f"{count:,}", *usage, linked])
    print_table(["one document", "words", *USAGE_COLUMNS, "in one cluster"], rows)


def _linked(phrase: str, text: str, clusters: list[list[list[int]]]) -> str:
    places = {match.span() for match in re.finditer(phrase, text)}
    found = Counter(number for number, spans in enumerate(clusters) for span in spans if tuple(span) in places)
    return f"{phrase} {max(found.values(), default=0):,} of {len(places):,}"


def _warm_training(workloads: Workloads, file: Path, preset: str) -> Usage:
    command = *PROGRAM, "train", "--preset", preset, "--out", workloads.folder / f"{preset}.model"
    measure(*command, workloads.written("few", workloads.few_documents(3)), "--epochs", 1)
    return measure(*command, file)


def _bulk(file: Path, *options: object) -> Usage:
    usage = measure(*PROGRAM, "bulk", file, "--out", shards := file.with_name("shards"), *options)
    shutil.rmtree(shards)  # A second run would find its work done.
    return usage


def _by_threads(run: Callable[..., Usage], runs: int) -> dict[int, Usage]:
    """The median run for each number of threads. They take turns, since a shared machine's speed drifts."""
    rounds = [{threads: run("--threads", threads) for threads in _thread_counts()} for _ in range(runs)]
    return {threads: sorted(usages[threads] for usages in rounds)[runs // 2] for threads in _thread_counts()}


def _thread_counts() -> list[int]:
    return sorted({1, 2, thread_count(None)})


def _shown(peer: Peer | None) -> Peer | None:
    if peer is not None:
        print(peer, flush=True)
    return peer


def _print_throughput(title: str, usages: dict[str, dict[int, Usage]], tokens: int, peer: Peer | None) -> None:
    rows = []
    for name, by_threads in usages.items():
        for threads, usage in by_threads.items():
            rate, speed_up = tokens / usage.seconds, by_threads[1].seconds / usage.seconds
            lead = [] if peer is None else [rate * peer.seconds / peer.tokens]
            rows.append([name, threads, f"{tokens:,}", *usage, f"{rate:,.0f}", speed_up, *lead])
    ratios = ["× one thread", *["× peer"] * (peer is not None)]
    print_table([title, "threads", "tokens", *USAGE_COLUMNS, "tokens/s", *ratios], rows)


if __name__ == "__main__":
    app()
