"""Grow the `default` preset's templates: repeated induction on what the model still gets wrong.

    python scripts/search_templates.py STAGE CORPUS... [--rounds N]

Each round trains the model, takes the gradients of its held-out scores, and tries thousands of conjunctions. A
conjunction's merit is the fall in loss on one fold when its weights are fitted to the gradients of the other folds.
The best are added to coref_nb/data/default_templates.toml.
"""

import argparse
from collections.abc import Iterator

import numpy as np

from coref_kernels.decoding import Label, softmax
from coref_kernels.hashing import mix
from coref_kernels.jit import Array, kernel
from coref_kernels.sieves import ROOT
from coref_nb.annotation import annotate
from coref_nb.config import Config
from coref_nb.corpus import Corpus
from coref_nb.features.catalogue import Catalogue
from coref_nb.features.sets import DEFAULT_TEMPLATES_PATH, default_templates
from coref_nb.features.templates import Template, Templates, is_root_only, spelled, template_of
from coref_nb.formats import read
from coref_nb.learning.cascade import Cascade, Lesson
from coref_nb.ragged import owners
from coref_nb.resolution.stage_rules import is_available

STAGES = ("spans", "links", "entities")
FOLDS = Config().folds
BUCKETS = 1 << 16
RIDGE = 8.0
LEAST_GRADIENT = 0.02
LONGEST = 4
UNUSED = ("sense", "previous_role", "next_role", "shared_roles", "head_edit_distance", "text_edit_distance")


@kernel
def held_out_gain(
    values: Array, rows: Array, folds: Array, slopes: Array, bends: Array, buckets: Array, sums: Array, steps: Array
) -> float:
    """The gain of conjoining the given rows of `values`. `steps` gets each arc's held-out weight."""
    buckets[:] = 0
    for row in rows:
        for arc in range(len(buckets)):
            buckets[arc] = mix(buckets[arc] + np.uint64(values[row, arc]) + np.uint64(1))
    mask = np.uint64(BUCKETS - 1)
    for arc in range(len(buckets)):
        sums[buckets[arc] & mask, folds[arc], 0] += slopes[arc]
        sums[buckets[arc] & mask, folds[arc], 1] += bends[arc]
    gain = 0.0
    for arc in range(len(buckets)):
        bucket = buckets[arc] & mask
        slope, bend = -sums[bucket, folds[arc], 0], RIDGE - sums[bucket, folds[arc], 1]
        for fold in range(FOLDS):
            slope, bend = slope + sums[bucket, fold, 0], bend + sums[bucket, fold, 1]
        steps[arc] = -slope / bend
        gain -= steps[arc] * (slopes[arc] + steps[arc] * bends[arc] / 2)
    sums[:] = 0
    return gain


class Residuals:
    """The arcs that one stage is unsure of or wrong about, with every basic feature."""

    def __init__(self, stage: str, lesson: Lesson, fold_of_document: Array) -> None:
        self.graph, self.labels, self.scores = lesson.graph, lesson.labels, lesson.scores.copy()
        self.scores[self.labels == Label.IGNORED] = -1e4
        catalogue = Catalogue()
        self.features = sorted(n for n in catalogue.names if is_available(stage, n) and not n.endswith(UNUSED))
        slopes, _ = self._derivatives()
        self.arcs = np.flatnonzero(np.abs(slopes) > LEAST_GRADIENT)
        templates = Templates([(name,) for name in self.features], catalogue)
        basic = templates.basic_features(self.graph)
        self.values = np.array([templates.values(basic, name, self.arcs) for name in self.features], np.uint32)
        self.row = {name: row for row, name in enumerate(self.features)}
        self.folds = fold_of_document[self.graph.mentions["document"][basic.anaphor[self.arcs]]].astype(np.uint8)
        self.at_root = (basic.antecedent[self.arcs] == ROOT).astype(np.float32)
        self.scratch = np.empty(len(self.arcs), np.uint64), np.zeros((BUCKETS, FOLDS, 2), np.float32)
        self.steps = np.zeros(len(self.arcs), np.float32)
        self._refresh()

    def _derivatives(self) -> tuple[Array, Array]:
        offsets = self.graph.arcs.offsets
        predicted = softmax(offsets, self.scores)
        wanted = softmax(offsets, np.where(self.labels == Label.CORRECT, self.scores, -1e4))
        is_taught = np.logical_or.reduceat(self.labels == Label.CORRECT, offsets[:-1])[owners(offsets)]
        return (predicted - wanted) * is_taught, predicted * (1 - predicted) * is_taught

    def _refresh(self) -> None:
        self.slopes, self.bends = (column[self.arcs] for column in self._derivatives())
        self.root_slopes, self.root_bends = self.slopes * self.at_root, self.bends * self.at_root

    def gain(self, template: Template) -> float:
        rows = np.array([self.row[name] for name in template])
        derivatives = (self.root_slopes, self.root_bends) if is_root_only(template) else (self.slopes, self.bends)
        return float(held_out_gain(self.values, rows, self.folds, *derivatives, *self.scratch, self.steps))

    def absorb(self, template: Template) -> None:
        self.gain(template)
        self.scores[self.arcs] += self.steps * (self.at_root if is_root_only(template) else 1)
        self._refresh()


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
        cascade = Cascade(corpus, Config(), threads=1)
        lesson = next(lesson for lesson in cascade.lessons() if lesson.stage == stage)
        residuals = Residuals(stage, lesson, cascade.fitter.fold_of_document)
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
