"""Accuracy of a model, and of the `default` preset with parts taken away.

    python bench/accuracy.py DATA [SECTION...] [--model FILE]

DATA holds ontogum/, gum/ and litbank/ with train and dev files, gap/validation.tsv.gz, and for `texts`
books/dev.jsonl.gz, winobias/dev.jsonl.gz, cases/texts.jsonl and litbank/dev.quotations.jsonl.gz.
"""

import argparse
import functools
import warnings
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

import coref_nb
from coref_nb.annotation import annotate
from coref_nb.commands.console import print_table
from coref_nb.corpus.columns import Corpus, Layer
from coref_nb.corpus.selection import select
from coref_nb.features.sets import default_templates
from coref_nb.features.templates import spelled
from coref_nb.formats import read_gap
from coref_nb.mentions.document import analyse
from coref_nb.mentions.mention_set import describe, span_facts
from coref_nb.resolver.gap_answers import gap_answers
from coref_nb.scoring import Scores, score_gap
from coref_nb.scoring.rules import Singletons
from coref_nb.training.cascade import Cascade
from coref_nb.training.gold import Gold
from measures import BookScores, book_scores, holds, read_records
from speakers import quotation_speakers

SEEDS = (0, 1, 2)
THRESHOLDS = (0.0, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
KNOWLEDGE = "cluster supersense animacy name_kind gender_lean capitalisation hypernym wordnet similarity fit".split()


@functools.cache
def corpus(data: Path, name: str) -> Corpus:
    return annotate(coref_nb.read(data / f"{name}.gz"))


def scores_of(resolver: coref_nb.Resolver, key: Corpus) -> Scores:
    singletons: Singletons = "keep" if resolver.model.singletons else "drop"
    return coref_nb.score(key, resolver.predict_corpus(key), match="exact", singletons=singletons)


def inputs(data: Path, resolver: coref_nb.Resolver) -> None:
    rows = []
    for name, annotator in (
        ("conllu", None),
        ("conll", None),
        ("conllu", "builtin"),
        ("conllu", "spacy:en_core_web_sm"),
    ):
        try:
            scores = scores_of(resolver.with_options(annotator=annotator), corpus(data, f"ontogum/dev.{name}"))
        except coref_nb.InputError as error:
            print(f"{annotator}: {error}")
            continue
        rows.append(
            (annotator or f"gold .{name}", scores.muc.f1, scores.bcub.f1, scores.ceafe.f1, scores.lea.f1, scores.conll)
        )
    print_table(("OntoGUM dev", "MUC", "B3", "CEAFe", "LEA", "CoNLL"), rows)


def gap(data: Path, resolver: coref_nb.Resolver) -> None:
    examples = read_gap(data / "gap" / "validation.tsv.gz")
    answers = gap_answers(resolver.locate(examples.texts), examples.pronoun, examples.a, examples.b)
    scores = score_gap(examples, answers)
    row = ("validation", scores.overall.f1, scores.masculine.f1, scores.feminine.f1, scores.bias)
    print_table(("GAP", "F1", "Masculine", "Feminine", "Bias"), [row])


def texts(data: Path, resolver: coref_nb.Resolver) -> None:
    """Whole books, short cases, WinoBias and the speakers of quotations."""
    books = read_records(data / "books" / "dev.jsonl.gz")
    means = np.mean([book_scores(book, resolver.resolve(book["text"])) for book in books], axis=0).tolist()
    rows = [(f"books: {name}", mean) for name, mean in zip(BookScores._fields, means, strict=True)]
    outcomes = defaultdict(list)
    for path in (data / "cases" / "texts.jsonl", data / "winobias" / "dev.jsonl.gz"):
        cases = read_records(path)
        for case, result in zip(cases, resolver.pipe(case["text"] for case in cases), strict=True):
            outcomes["cases" if path.parent.name == "cases" else f"WinoBias {case['kind']}"].append(holds(case, result))
    rows += [(kind, float(100 * np.mean(held))) for kind, held in sorted(outcomes.items())]
    print_table(("Measure", "Score"), [*rows, ("LitBank's speakers, B3", quotation_speakers(data, resolver))])


def genres(data: Path, resolver: coref_nb.Resolver) -> None:
    key = corpus(data, "ontogum/dev.conllu")
    genre_of = np.array([name.split("_")[1] for name in key.names])
    systems = [scores_of(resolver.with_options(annotator=annotator), key) for annotator in (None, "builtin")]
    rows = [(genre, *(scores.subset(genre_of == genre).conll for scores in systems)) for genre in np.unique(genre_of)]
    print_table(("Genre", "Gold dependencies", "Built-in annotator"), rows)


def confidence(data: Path, resolver: coref_nb.Resolver) -> None:
    """A link is right if the key has both its mentions in one entity."""
    key, resolver = corpus(data, "ontogum/dev.conllu"), resolver.with_options(annotator="builtin")
    found, text = resolver.predict_corpus(key).mentions, analyse(key)
    entity = Gold.of(key.mentions, text, np.zeros(len(key), np.bool_)).entities(describe(text, found.start, found.end))
    assert found.antecedent is not None and found.confidence is not None
    is_right = (entity >= 0) & (entity == entity[found.antecedent])
    rows = []
    for threshold, above in zip(THRESHOLDS, (*THRESHOLDS[1:], 1.1), strict=True):
        scores = scores_of(resolver.with_options(threshold=threshold), key)
        band = (found.antecedent >= 0) & (threshold <= found.confidence) & (found.confidence < above)
        calibration = float(100 * found.confidence[band].mean()), float(100 * is_right[band].mean())
        rows.append((threshold, scores.muc.precision, scores.muc.recall, scores.conll, int(band.sum()), *calibration))
    print_table(("Threshold", "MUC precision", "MUC recall", "CoNLL", "Links in band", "Confidence", "Right"), rows)


def schemes(data: Path, resolver: coref_nb.Resolver) -> None:
    """`default` trained on each corpus alone."""
    rows = []
    for name in ("ontogum/{}.conllu", "ontogum/{}.conll", "litbank/{}.conll", "gum/{}.conllu"):
        key, trained = (
            corpus(data, name.format("dev")),
            coref_nb.load(coref_nb.train(corpus(data, name.format("train")))),
        )
        rows.append((name.format("dev"), "exact", trained.model.singletons, scores_of(trained, key).conll))
    heads = replace(key.mentions, head=span_facts(key, key.mentions.start, key.mentions.end)[0])
    key = replace(key, mentions=heads, layers=key.layers | np.uint8(Layer.MENTION_HEADS))
    for singletons in ("keep", "drop"):
        scores = coref_nb.score(key, trained.predict_corpus(key), match="head", singletons=singletons)
        rows.append(("gum/dev.conllu", "head", singletons == "keep", scores.conll))
    print_table(("Trained on its train", "Match", "Singletons", "CoNLL"), rows)


def continuing(data: Path, resolver: coref_nb.Resolver) -> None:
    train, key = corpus(data, "litbank/train.conll"), corpus(data, "litbank/dev.conll")
    rows = []
    for count in (2, 5, 20):
        few = select(train, range(count))
        models = coref_nb.train(few), coref_nb.train(few, "default", base=resolver.model)
        rows.append((count, *(scores_of(coref_nb.load(model), key).conll for model in models)))
    print_table(("LitBank documents", "From nothing", "From the model"), rows)


def ablation(data: Path, resolver: coref_nb.Resolver) -> None:
    train, key = corpus(data, "ontogum/train.conllu"), corpus(data, "ontogum/dev.conllu")

    def without(*endings: str) -> dict[str, object]:
        kept = [spelled(t) for t in default_templates("links") if not any(name.endswith(endings) for name in t)]
        return {"feature_set": "none", "templates": kept}

    perceptron = {"update": "perceptron", "margin": 100, "root_loss": 1, "link_bias": 0}
    variants: dict[str, dict[str, object]] = {
        "default": {},
        "with the entity pass": {"entity_pass": True},
        "with the merge pass": {"merge_pass": True},
        "perceptron": perceptron,
        "mentions by the slides' rules": {"mentions": "slides"},
        "no link bias": {"link_bias": 0},
        "no entity decoding": {"entity_decoding": False},
        "the thesis's sieves": {"sieves": coref_nb.preset("sparse-tree").sieves, "window": 9},
        "the slides' link templates": {"feature_set": "slides"},
        "links without word knowledge": without(*KNOWLEDGE),
        "links without speech": without("speaker", "addressee", "quotation", "voice", "turn_distance", "speech"),
        "links without binding and salience": without("tree_path", "path_top", "agreeing_rank", "subject_rank"),
    }
    rows = []
    for label, settings in variants.items():
        runs = []
        for seed in SEEDS:
            cascade = Cascade(train, coref_nb.preset("default", seed=seed, **settings))
            *_, last = cascade.stages()
            on_dev = scores_of(coref_nb.load(cascade.model(last.scored)), key).conll
            runs.append((cascade.conll_f1(train, last.scored), on_dev))
        rows.append((label, *np.mean(runs, axis=0).tolist()))
    print_table((f"CoNLL F1, mean of {len(SEEDS)} seeds", "Cross-validation", "Dev"), rows)


SECTIONS: dict[str, Callable[[Path, coref_nb.Resolver], None]] = {
    section.__name__: section for section in (inputs, gap, texts, genres, confidence, schemes, continuing, ablation)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}; by default all")
    parser.add_argument("--model", help="by default the bundled one")
    options = parser.parse_args()
    warnings.simplefilter("ignore", coref_nb.InputWarning)
    for name in options.sections or SECTIONS:
        SECTIONS[name](options.data, coref_nb.load(options.model))
        print(flush=True)


if __name__ == "__main__":
    main()
