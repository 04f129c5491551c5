"""Fit the trees that give each replacement its confidence. Run it again after training the bundled model.

    python scripts/fit_replacements.py DATA --jackknifed FILE

DATA holds gum/train.conllu.gz and gum/dev.conllu.gz. FILE is the jack-knifed OntoGUM that train_bundled_model.py keeps.
The bundled model and annotator have seen GUM's training documents, so the trees learn from that file's syntax and from
models that have not, in whole documents and in short excerpts. A scale and a shift are then fitted to the bundled
model's links on dev.
"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from excerpts import excerpts
from train_bundled_model import parser_of

import coref_nb
from coref_kernels.jit import Array
from coref_nb.corpus.columns import Corpus
from coref_nb.corpus.selection import concatenate
from coref_nb.resolver.confidence import FACTS, TREES_PATH, Trees, evidence_of
from coref_nb.resolver.located import LocatedCorpus
from coref_nb.resolver.mention_table import MentionTable
from coref_nb.resolver.rewriting import Rewriting
from coref_nb.training.calibration import calibrate

sys.path.append(str(Path(__file__).parents[1] / "bench"))
from replacements import Judged, are_right, as_written, replaceable_count

FOLDS, TREES, DEPTH, RATE, RIDGE, BINS = 3, 240, 4, 0.07, 20.0, 24
OTHER_WEIGHT = 0.25  # of what only --replace pronouns and --replace all would replace


class Examples(NamedTuple):
    evidence: Array
    is_right: Array
    is_third_person: Array

    @staticmethod
    def of(located: LocatedCorpus, gold: LocatedCorpus) -> "Examples":
        table = MentionTable.of(located)
        records = table.records
        rows = Rewriting("all").replaceable(records)
        is_third_person = np.isin(rows, Rewriting().replaceable(records))
        return Examples(evidence_of(records, rows), are_right(table, gold)[rows], is_third_person)


def held_out_examples(corpus: Corpus, gum: Corpus, seed: int) -> Examples:
    fold, parts = np.random.default_rng(seed).permutation(len(corpus)) % FOLDS, []
    for number in range(FOLDS):
        seen, unseen = (coref_nb.select(corpus, np.flatnonzero(rows)) for rows in (fold != number, fold == number))
        gold = coref_nb.select(gum, [gum.names.index(name) for name in unseen.names])
        if gold.token_count != unseen.token_count:
            raise SystemExit("the two corpora must have the same tokens")
        config = coref_nb.preset("default", seed=seed)
        resolver = coref_nb.load(coref_nb.train(concatenate([seen, excerpts(seen)]), config, threads=1))
        unseen = replace(unseen, mentions=gold.mentions)
        for texts in map(as_written, (unseen, excerpts(unseen))):
            parts.append(Examples.of(resolver.link(texts), texts))
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def boosted(examples: Examples, seed: int) -> Trees:
    """Gradient boosting of the log loss. Each level of a tree picks its question among a random half of the facts."""
    random, weight = np.random.default_rng(seed), np.where(examples.is_third_person, 1, OTHER_WEIGHT)
    cuts = [
        np.unique(np.quantile(fact, np.arange(BINS - 1) / (BINS - 1), method="lower")) for fact in examples.evidence.T
    ]
    bins = [np.searchsorted(cut, fact) for cut, fact in zip(cuts, examples.evidence.T, strict=True)]
    trees = Trees(
        *(np.zeros((TREES, n), t) for n, t in ((DEPTH, np.int32), (DEPTH, np.float32), (2**DEPTH, np.float32)))
    )
    score = np.zeros(len(weight))
    for tree in range(TREES):
        fitted = 1 / (1 + np.exp(-score))
        slopes = weight * (examples.is_right - fitted), weight * fitted * (1 - fitted)
        leaf = np.zeros(len(weight), np.intp)
        for level in range(DEPTH):
            asked = random.permutation(len(FACTS))[: len(FACTS) // 2]
            _, cut, fact = max((*_best_cut(leaf * BINS + bins[f], slopes, level, len(cuts[f])), f) for f in asked)
            trees.facts[tree, level], trees.thresholds[tree, level] = fact, cuts[fact][cut]
            leaf = 2 * leaf + (bins[fact] > cut)
        slope, bend = (np.bincount(leaf, values, 2**DEPTH) for values in slopes)
        trees.leaves[tree] = RATE * slope / (bend + RIDGE)
        score += trees.leaves[tree, leaf]
    return trees


def _best_cut(cell: Array, slopes: tuple[Array, Array], level: int, cuts: int) -> tuple[float, int]:
    slope, bend = (np.bincount(cell, values, BINS << level).reshape(-1, BINS).cumsum(axis=1) for values in slopes)
    gain = (slope**2 / (bend + RIDGE) + (slope[:, -1:] - slope) ** 2 / (bend[:, -1:] - bend + RIDGE)).sum(axis=0)
    return float(gain[:cuts].max()), int(gain[:cuts].argmax())


def rescaled(trees: Trees, dev: Examples) -> Trees:
    confidence = trees.confidence(dev.evidence[dev.is_third_person]).astype(float)
    curve = calibrate(np.log(confidence / (1 - confidence)), dev.is_right[dev.is_third_person])
    return trees._replace(leaves=(curve.slope * trees.leaves + curve.intercept / TREES).astype(np.float32))


def main() -> None:
    options = parser_of(__doc__, TREES_PATH).parse_args()
    train, dev = (coref_nb.read(options.data / "gum" / f"{split}.conllu.gz") for split in ("train", "dev"))
    gold = as_written(dev)
    tuning = Examples.of(coref_nb.load().locate(gold.texts), gold)
    examples = held_out_examples(coref_nb.read(options.jackknifed), train, options.seed)
    trees = rescaled(boosted(examples, options.seed), tuning)
    trees.save(options.out)
    evidence, is_right = tuning.evidence[tuning.is_third_person], tuning.is_right[tuning.is_third_person]
    print(Judged(trees.confidence(evidence), is_right, replaceable_count(gold)).report())


if __name__ == "__main__":
    main()
