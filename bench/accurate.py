"""The accurate model's accuracy and speed at each effort.

    python bench/accurate.py DATA accuracy [--encodings FOLDER]   # a few CPU minutes; writes accurate.json
    python bench/accurate.py DATA speed                           # under two; draws docs/accurate.png from that file
    python bench/accurate.py DATA litbank [--encodings FOLDER]    # trains on LitBank alone

DATA holds ontogum/dev.conllu.gz, gap/validation.tsv.gz and litbank/{train,dev}.conll.gz. Speed is that of one thread.
"""

import argparse
import json
import warnings
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

import numpy as np

import coref_nb
from coref_nb.annotation import annotate
from coref_nb.commands.tables import print_table
from coref_nb.corpus.columns import Corpus
from coref_nb.encoder.choices import Choices
from coref_nb.encoder.inputs import Inputs
from coref_nb.encoder.stage import DEFAULT_EFFORT, EncoderStage, doubtful_windows
from coref_nb.encoder.windows import passage_of, windows_of
from coref_nb.formats import read_gap
from coref_nb.mentions.document import analyse
from coref_nb.model.pipeline import NETWORK
from coref_nb.model.prediction import detect_mentions, score_arcs
from coref_nb.resolver.gap_answers import gap_answers
from coref_nb.scoring import score_gap
from measuring import cpu_seconds

EFFORTS = (0.0, 0.35, 0.5, DEFAULT_EFFORT, 1.0)
FIGURES = Path(__file__).with_suffix(".json")
PLOT = Path(__file__).parents[1] / "docs" / "accurate.png"
TIMED_DOCUMENTS = range(2, 30, 5)


def stage_of(model: coref_nb.Model) -> EncoderStage:
    stage = model.stages["network"]
    assert isinstance(stage, EncoderStage)
    return stage


def resolver_of(model: coref_nb.Model, effort: float, encodings: Path | None = None) -> coref_nb.Resolver:
    stages = {**model.stages, "network": replace(stage_of(model), encodings=encodings)}
    return coref_nb.load(replace(model, stages=stages), annotator="builtin", effort=effort)


def shares_read(model: coref_nb.Model, corpus: Corpus) -> list[float]:
    """The percentage of tokens in the windows that each effort reads."""
    before = replace(model, stages=dict(takewhile(lambda item: item[0] != NETWORK.name, model.stages.items())))
    choices = NETWORK.graph(
        score_arcs(detect_mentions(analyse(annotate(corpus, "builtin")), model), before), model.config
    )
    assert isinstance(choices, Choices)
    inputs = Inputs(choices, stage_of(model).features, model.catalogue)
    sizes = inputs.windows.end - inputs.windows.start
    return [float(100 * sizes[doubtful_windows(inputs, effort)].sum() / sizes.sum()) for effort in EFFORTS]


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


def plain_pass_seconds(source: str, corpus: Corpus) -> float:
    """All the layers in float32, over the same windows without their overlap, and nothing else."""
    import torch
    import transformers

    tokenizer, encoder = (
        transformers.AutoTokenizer.from_pretrained(source),
        transformers.AutoModel.from_pretrained(source),
    )
    _, starts, ends = windows_of(corpus, is_english=True)
    texts = [passage_of(corpus, start, end).text for start, end in zip(starts, ends, strict=True)]
    with torch.inference_mode():
        encoder(**tokenizer(texts[0], return_tensors="pt"))
        return cpu_seconds(lambda: [encoder(**tokenizer(text, return_tensors="pt")) for text in texts])


def speed(data: Path, model: coref_nb.Model) -> None:
    import torch

    torch.set_num_threads(1)
    corpus = coref_nb.select(coref_nb.read(data / "ontogum" / "dev.conllu.gz"), TIMED_DOCUMENTS)
    plain, speeds = corpus.token_count / plain_pass_seconds(stage_of(model).source, corpus), []
    for effort in EFFORTS:
        resolver = resolver_of(model, effort)
        resolver.resolve("Omar showed Ivo his boat. He is proud of it.")
        speeds.append(corpus.token_count / cpu_seconds(lambda each=resolver: each.predict_corpus(corpus)))  # type: ignore[misc]
    rows = zip(EFFORTS, shares_read(model, corpus), map(round, speeds), np.divide(speeds, plain).tolist(), strict=True)
    print(f"A plain float32 pass over {corpus.token_count:,} tokens: {plain:.0f} tokens/s")
    print_table(("Effort", "Read %", "Tokens/s", "Times the plain pass"), list(rows))
    if _is_bundled(model):
        draw(speeds, plain, PLOT)


def draw(speeds: list[float], plain: float, path: Path) -> None:
    from matplotlib.figure import Figure

    figures, figure = json.loads(FIGURES.read_text()), Figure(figsize=(8, 3), layout="constrained")
    for axes, name in zip(figure.subplots(1, 2), ("OntoGUM", "GAP"), strict=True):
        axes.semilogx(speeds, [row[name] for row in figures], "o-")
        axes.axvline(plain, color="grey", linestyle=":", label="a plain float32 pass")
        for at, row in zip(speeds, figures, strict=True):
            axes.annotate(f"{row['effort']:g}", (at, row[name]), (5, 2), textcoords="offset points", fontsize=8)
        axes.set(xlabel="Tokens a second (OntoGUM, one thread)", ylabel=f"{name} F1")
    axes.legend()
    figure.savefig(path, dpi=90)


def litbank(data: Path, model: coref_nb.Model, encodings: Path) -> None:
    config = coref_nb.preset(encoder=model.config.encoder)
    trained = coref_nb.train(data / "litbank" / "train.conll.gz", config, encodings=encodings)
    key = coref_nb.read(data / "litbank" / "dev.conll.gz")
    scores = [conll(resolver_of(trained, effort, encodings), key) for effort in EFFORTS]
    print_table(("Effort", "LitBank dev", "Read %"), list(zip(EFFORTS, scores, shares_read(trained, key), strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("section", choices=("accuracy", "speed", "litbank"))
    parser.add_argument("--model", default="accurate")
    parser.add_argument("--encodings", type=Path, default=Path("accurate.encodings"))
    options = parser.parse_args()
    warnings.simplefilter("ignore", coref_nb.InputWarning)
    model = coref_nb.load_model(options.model)
    if options.section == "speed":
        speed(options.data, model)
    else:
        options.encodings.mkdir(exist_ok=True)
        (accuracy if options.section == "accuracy" else litbank)(options.data, model, options.encodings)


if __name__ == "__main__":
    main()
