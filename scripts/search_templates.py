"""Grow the `default` preset's templates: repeated induction on what the model still gets wrong.

    python scripts/search_templates.py STAGE CORPUS... [--rounds N]

Each round trains the model, takes the gradients of its held-out scores, and tries thousands of conjunctions. A
conjunction's merit is the fall in loss on one fold when its weights are fitted to the gradients of the other folds.
The best are added to coref_nb/data/default_templates.toml.
"""

import argparse
from collections.abc import Iterator

import numpy as np

from coref_kernels.features.thesis import THESIS
from coref_kernels.jit import Array, kernel
from coref_kernels.linking.arcs import ROOT
from coref_kernels.linking.decoding import Label, softmax
from coref_nb.annotation import annotate
from coref_nb.base.ragged import any_in_group, owners
from coref_nb.config import Config
from coref_nb.corpus.columns import Corpus
from coref_nb.features.catalogue import UNIVERSAL_FEATURES, Catalogue
from coref_nb.features.sets import DEFAULT_TEMPLATES_PATH, default_templates
from coref_nb.features.templates import Template, Templates, is_root_only, spelled, template_of
from coref_nb.formats import read
from coref_nb.model.stage_rules import is_available
from coref_nb.training.cascade import Cascade, FittedStage

STAGES = ("spans", "links", "entities", "merges")
FOLDS = Config().folds
BUCKETS = 1 << 14
RIDGE = np.float32(12)
LEAST_PROBABILITY = 0.008
SHORTNESS = 0.92  # Of two conjunctions that gain alike, the shorter is the safer.
LONGEST = 4
UNUSED = (".sense", "previous_role", "next_role", "syntax_source")
THESIS_ONLY = THESIS.names or ()  # A third family of pair features would cost more time than it gains.


@kernel
def fit_conjunction(values: Array, rows: Array, derivatives: Array, buckets: Array, sums: Array) -> None:
    """Hash each arc's conjunction of `rows` to a bucket, and sum the derivatives of each bucket's arcs."""
    buckets[:] = 0
    for row in rows:
        column = values[row]
        for arc in range(len(buckets)):
            state = np.uint32(np.uint32(buckets[arc] + column[arc] + np.uint32(1)) * np.uint32(0x9E3779B1))
            buckets[arc] = state ^ (state >> np.uint32(16))
    sums[:] = 0
    for arc in range(len(buckets)):
        buckets[arc] &= BUCKETS - 1
        for part in range(2 * FOLDS):
            sums[buckets[arc], part] += derivatives[arc, part]


@kernel
def newton_weights(buckets: Array, sums: Array, folds: Array, fires: Array, weights: Array) -> None:
    for arc in range(len(buckets)):
        weights[arc] = -fires[arc] * sums[buckets[arc], folds[arc]] / (RIDGE + sums[buckets[arc], FOLDS + folds[arc]])


@kernel
def best_step(offsets: Array, probabilities: Array, slopes: Array, weights: Array) -> tuple[float, float]:
    """How far to move the scores along `weights`, and the fall in loss, to second order."""
    slope, bend = 0.0, 1e-9
    for anaphor in range(len(offsets) - 1):
        mean = 0.0
        for arc in range(offsets[anaphor], offsets[anaphor + 1]):
            slope += slopes[arc] * weights[arc]
            mean += probabilities[arc] * weights[arc]
            bend += probabilities[arc] * weights[arc] ** 2
        bend -= mean**2
    step = min(max(-slope / bend, 0.0), 1.5)
    return step, -step * (slope + step * bend / 2)


class Residuals:
    """The choices that one stage is unsure of, as each fold's model sees them, with every basic feature."""

    def __init__(self, fitted: FittedStage, cascade: Cascade) -> None:
        graph, offsets = fitted.scored.graph, fitted.scored.graph.arcs.offsets
        plausible = (softmax(offsets, fitted.scored.scores) > LEAST_PROBABILITY) & (fitted.labels != Label.IGNORED)
        correct = plausible & (fitted.labels == Label.CORRECT)
        is_open = any_in_group(correct, offsets) & any_in_group(plausible & ~correct, offsets)
        arcs = np.flatnonzero(plausible & is_open[owners(offsets)])
        folds = cascade.fitter.fold_of_document[graph.mentions["document"][graph.arcs.anaphor]].astype(np.uint8)
        self.offsets, self.correct, self.folds = np.unique(np.searchsorted(arcs, offsets)), correct[arcs], folds[arcs]
        self.scores = np.array([scores_without(fitted, cascade, folds == fold)[arcs] for fold in range(FOLDS)])
        catalogue = Catalogue()
        usable = (name for name in catalogue.names if is_available(fitted.name, name))
        self.features = sorted(
            name
            for name in usable
            if name not in (*THESIS_ONLY, *UNIVERSAL_FEATURES)
            and name.partition(".")[2] not in UNIVERSAL_FEATURES
            and not name.endswith(UNUSED)
        )
        templates = Templates([(name,) for name in self.features], catalogue)
        basic = templates.basic_features(graph)
        self.values = np.array([templates.values(basic, name, arcs) for name in self.features], np.uint32)
        self.row = {name: row for row, name in enumerate(self.features)}
        self.fires = {True: (basic.antecedent[arcs] == ROOT).astype(np.float32), False: np.ones(len(arcs), np.float32)}
        self.buckets, self.sums = np.empty(len(arcs), np.uint32), np.zeros((BUCKETS, 2 * FOLDS), np.float32)
        self.weights = np.zeros(len(arcs), np.float32)
        self._differentiate()

    def _differentiate(self) -> None:
        predicted = np.array([softmax(self.offsets, scores) for scores in self.scores])
        slopes = predicted - [softmax(self.offsets, np.where(self.correct, scores, -1e4)) for scores in self.scores]
        held_out = self.folds, np.arange(len(self.folds))
        self.probabilities, self.slopes = predicted[held_out], slopes[held_out]
        slopes[held_out] = predicted[held_out] = 0
        derivatives = np.vstack((slopes, predicted * (1 - predicted))).astype(np.float32)
        self.derivatives = {key: (derivatives * fires).T.copy() for key, fires in self.fires.items()}

    def _try(self, template: Template) -> tuple[float, float]:
        rows, root_only = np.array([self.row[name] for name in template]), is_root_only(template)
        fit_conjunction(self.values, rows, self.derivatives[root_only], self.buckets, self.sums)
        newton_weights(self.buckets, self.sums, self.folds, self.fires[root_only], self.weights)
        step, gain = best_step(self.offsets, self.probabilities, self.slopes, self.weights)
        return step, gain

    def gain(self, template: Template) -> float:
        return self._try(template)[1] * SHORTNESS ** len(template)

    def absorb(self, template: Template) -> None:
        step, _ = self._try(template)
        for fold, scores in enumerate(self.scores):
            folds = np.full_like(self.folds, fold)
            newton_weights(self.buckets, self.sums, folds, self.fires[is_root_only(template)], self.weights)
            scores += step * self.weights
        self._differentiate()


def scores_without(fitted: FittedStage, cascade: Cascade, held_out: Array) -> Array:
    """All arcs' scores by a model that did not learn from the `held_out` ones."""
    labels = np.where(held_out, np.uint8(Label.IGNORED), fitted.labels)
    config = fitted.config.replace(folds=1)
    return cascade.fitter.fit(fitted.scored.graph, labels, cascade.templates[fitted.name], config).training_scores


def variations(
    seeds: list[Template], features: list[str], count: int, random: np.random.Generator
) -> Iterator[Template]:
    """Part of a known template with one more feature."""
    for _ in range(count):
        seed = seeds[random.integers(len(seeds))]
        kept = random.permutation(seed)[: random.integers(1, LONGEST)].tolist()
        yield template_of([*kept, features[random.integers(len(features))]])


def best_additions(residuals: Residuals, known: list[Template], count: int, tries: int, seed: int) -> list[Template]:
    random = np.random.default_rng(seed)
    gains: dict[Template, float] = {}
    seeds = known
    for template in known:  # What the stage could still gain from its own templates is no merit of new ones.
        residuals.absorb(template)
    for _ in range(3):
        fresh = set(variations(seeds, residuals.features, tries // 3, random)) - gains.keys() - set(known)
        gains |= {template: residuals.gain(template) for template in sorted(fresh)}
        seeds = sorted(gains, key=lambda template: -gains[template])[:150]
    chosen = []
    seeds = sorted(gains, key=lambda template: -gains[template])[:500]
    for _ in range(count):
        gains = {template: residuals.gain(template) for template in seeds}
        best, *seeds = sorted(gains, key=lambda template: -gains[template])[:300]
        print(f"{gains[best]:8.1f}  {spelled(best)}", flush=True)
        residuals.absorb(best)
        chosen.append(best)
    return chosen


def save(templates: dict[str, list[Template]]) -> None:
    lists = (f"{stage} = [\n" + "".join(f'    "{spelled(t)}",\n' for t in templates[stage]) + "]\n" for stage in STAGES)
    DEFAULT_TEMPLATES_PATH.write_text("".join(["# The default preset's templates, by stage.\n", *lists]))


def search(stage: str, corpus: Corpus, rounds: int, per_round: int, tries: int) -> None:
    for _ in range(rounds):
        templates = {name: default_templates(name) for name in STAGES}
        cascade = Cascade(corpus, Config(entity_pass=stage == "entities"), threads=1)
        fitted = next(fitted for fitted in cascade.stages() if fitted.name == stage)
        residuals = Residuals(fitted, cascade)
        templates[stage] += best_additions(residuals, templates[stage], per_round, tries, len(templates[stage]))
        save(templates)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("stage", choices=STAGES)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--per-round", type=int, default=10)
    parser.add_argument("--tries", type=int, default=9000)
    options = parser.parse_args()
    search(options.stage, annotate(read(options.corpora)), options.rounds, options.per_round, options.tries)
