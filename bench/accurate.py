"""The accurate model's accuracy and speed at each effort.

    python bench/accurate.py DATA accuracy [--encodings FOLDER]   # a few CPU minutes; writes accurate.json
    python bench/accurate.py DATA speed                           # three more; draws docs/accurate.png from that file
    python bench/accurate.py DATA versus --other PYTHONPATH       # speed and start-up, in turns with another checkout

DATA holds ontogum/dev.conllu.gz and gap/validation.tsv.gz. Speed is that of one thread, in CPU time.
"""

import argparse
import json
import os
import sys
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np

import coref_nb
from coref_nb.annotation import annotate
from coref_nb.commands.console import print_table
from coref_nb.corpus.columns import Corpus
from coref_nb.encoder.stage import EncoderStage, doubtful_windows
from coref_nb.formats import read_gap
from coref_nb.mentions.document import analyse
from coref_nb.model.network_choices import choices_of
from coref_nb.model.pipeline import NETWORK
from coref_nb.model.prediction import before, detect_mentions, score_arcs
from coref_nb.resolver.gap_answers import gap_answers
from coref_nb.scoring import score_gap
from measuring import cpu_seconds, output_of

EFFORTS = (0.0, 0.1, 0.2, 0.3, 1.0)
FIGURES = Path(__file__).with_suffix(".json")
PLOT = Path(__file__).parents[1] / "docs" / "accurate.png"
_TIMING = """
import sys, time, coref_nb
resolver = coref_nb.load("accurate", annotator="builtin")
resolver.resolve("The police chased the thieves until they were caught.").clusters
first_answer, corpus = time.process_time(), coref_nb.read(sys.argv[1])
started = time.process_time()
resolver.predict_corpus(corpus)
print(first_answer, corpus.token_count / (time.process_time() - started))
"""


def stage_of(model: coref_nb.Model) -> EncoderStage:
    stage = model.stages["network"]
    assert isinstance(stage, EncoderStage)
    return stage


def resolver_of(model: coref_nb.Model, effort: float, encodings: Path | None = None) -> coref_nb.Resolver:
    stages = {**model.stages, "network": replace(stage_of(model), encodings=encodings)}
    return coref_nb.load(replace(model, stages=stages), annotator="builtin", effort=effort)


def shares_read(model: coref_nb.Model, corpus: Corpus) -> list[float]:
    """The percentage of tokens in the windows that each effort reads."""
    mentions = detect_mentions(analyse(annotate(corpus, "builtin")), model)
    choices = choices_of(score_arcs(mentions, before(NETWORK, model)), model.config)
    sizes = choices.windows.end - choices.windows.start
    return [float(100 * sizes[doubtful_windows(choices, effort)].sum() / sizes.sum()) for effort in EFFORTS]


def conll(resolver: coref_nb.Resolver, key: Corpus) -> float:
    response = resolver.predict_corpus(key)
    return coref_nb.score(
        key, response, match="exact", singletons="keep" if resolver.model.singletons else "drop"
    ).conll


def accuracy(data: Path, model: coref_nb.Model, encodings: Path) -> None:
    key, gap = coref_nb.read(data / "ontogum" / "dev.conllu.gz"), read_gap(data / "gap" / "validation.tsv.gz")
    snippets, rows = resolver_of(model, 0).locate(gap.texts).corpus, []
    for effort, of_key, of_gap in zip(EFFORTS, shares_read(model, key), shares_read(model, snippets), strict=True):
        resolver = resolver_of(model, effort, encodings)
        scores = score_gap(gap, gap_answers(resolver.locate(gap.texts), gap.pronoun, gap.a, gap.b))
        figures = (effort, conll(resolver, key), of_key, scores.overall.f1, scores.bias, of_gap)
        names = ("effort", "OntoGUM", "OntoGUM read %", "GAP", "GAP bias", "GAP read %")
        rows.append({name: round(float(figure or 0), 2) for name, figure in zip(names, figures, strict=True)})
    print_table(names, [tuple(row.values()) for row in rows])
    if _is_bundled(model):
        FIGURES.write_text("[\n" + ",\n".join(map(json.dumps, rows)) + "\n]\n")


def _is_bundled(model: coref_nb.Model) -> bool:
    return model.fingerprint == coref_nb.load_model("accurate").fingerprint


def speed(data: Path, model: coref_nb.Model) -> None:
    corpus, speeds = coref_nb.read(data / "ontogum" / "dev.conllu.gz"), []
    for effort in EFFORTS:
        resolver = resolver_of(model, effort)
        resolver.resolve("Omar showed Ivo his boat. He is proud of it.")
        speeds.append(corpus.token_count / cpu_seconds(lambda each=resolver: each.predict_corpus(corpus)))  # type: ignore[misc]
    rows = zip(EFFORTS, shares_read(model, corpus), map(round, speeds), strict=True)
    print_table(("Effort", "Read %", "Tokens/s"), list(rows))
    if _is_bundled(model):
        draw(speeds, PLOT)


def draw(speeds: list[float], path: Path) -> None:
    from matplotlib.figure import Figure

    figures, figure = json.loads(FIGURES.read_text()), Figure(figsize=(8, 3), layout="constrained")
    for axes, name in zip(figure.subplots(1, 2), ("OntoGUM", "GAP"), strict=True):
        axes.semilogx(speeds, [row[name] for row in figures], "o-")
        for at, row in zip(speeds, figures, strict=True):
            axes.annotate(f"{row['effort']:g}", (at, row[name]), (5, 2), textcoords="offset points", fontsize=8)
        axes.set(xlabel="Tokens a second (OntoGUM, one thread)", ylabel=f"{name} F1")
    figure.savefig(path, dpi=90)


def versus(data: Path, other: str, runs: int) -> None:
    def timed(path: str) -> list[float]:
        variables = os.environ | {"PYTHONPATH": path, "OMP_NUM_THREADS": "1"}
        printed = output_of(sys.executable, "-P", "-c", _TIMING, data / "ontogum" / "dev.conllu.gz", env=variables)
        return list(map(float, printed.split()))

    root = Path(__file__).parents[1]
    turns = [[timed(path) for path in (f"{root}{os.pathsep}{root / 'kernels'}", other)] for _ in range(runs)]
    ours, theirs = np.median(turns, 0).tolist()
    names = "Seconds to the first answer", "Tokens/s"
    rows = [(name, one, another, one / another) for name, one, another in zip(names, ours, theirs, strict=True)]
    print_table(("", "This", "Other", "Ratio"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("section", choices=("accuracy", "speed", "versus"))
    parser.add_argument("--model", default="accurate")
    parser.add_argument("--encodings", type=Path, default=Path("accurate.encodings"))
    parser.add_argument("--other", metavar="PYTHONPATH")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    warnings.simplefilter("ignore", coref_nb.InputWarning)
    model = coref_nb.load_model(options.model)
    if options.section == "speed":
        speed(options.data, model)
    elif options.section == "versus":
        versus(options.data, options.other or parser.error("versus needs --other"), options.runs)
    else:
        options.encodings.mkdir(exist_ok=True)
        accuracy(options.data, model, options.encodings)


if __name__ == "__main__":
    main()
