"""Fitting the confidence of replacements to documents that a model has not seen."""

import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np

from coref_kernels.jit import Array
from coref_nb.corpus.columns import Corpus
from coref_nb.features.graph import Scored
from coref_nb.model.confidence import Curve
from coref_nb.model.file import Model
from coref_nb.model.prediction import decode_entities
from coref_nb.resolver.confidence import FACTS, Trees, bundled_trees, evidence_of
from coref_nb.resolver.mention_table import MentionTable
from coref_nb.resolver.rewriting import Rewriting
from coref_nb.training.calibration import logistic_weights

sys.path.append(str(Path(__file__).parents[1] / "bench"))
from replacements import as_written, keys_of

TREES, DEPTH, RATE, RIDGE, BINS = 200, 5, 0.08, 30.0, 24
OTHER_WEIGHT = 0.2  # of what only --replace pronouns, --replace all and chunks would replace


class Examples(NamedTuple):
    evidence: Array
    is_right: Array
    is_third_person: Array
    weight: Array


def examples_of(held_out: Scored, model: Model, key: Corpus, is_partial: Array, weights: Array) -> Examples:
    """The replacements that held-out scores of the key's text give. Each document has a flag and a weight, or 0."""
    gold = as_written(key)
    table, keys = MentionTable.of(gold.with_entities(decode_entities(held_out, model))), keys_of(gold, is_partial)
    records, rows = table.records, Rewriting("all").replaceable(table.records)[0]
    rows = rows[(weights[table.owner[rows]] > 0) & (records["representative"] != records["row"])[rows]]
    places, names = records[["start", "end", "head_start"]].tolist(), table.base + records["representative"]
    verdicts = np.array([keys[table.owner[row]].verdict(places[row], places[names[row]]) for row in rows], float)
    rows, is_right = rows[~np.isnan(verdicts)], verdicts[~np.isnan(verdicts)]
    is_third_person = np.isin(rows, Rewriting().replaceable(records)[0])
    return Examples(evidence_of(records, rows), is_right, is_third_person, weights[table.owner[rows]])


def fitted_curve(examples: Examples) -> Curve:
    """What corrects the bundled trees for another model than the fast one."""
    odds = bundled_trees().log_odds(examples.evidence[examples.is_third_person])
    inputs, is_right = np.column_stack((odds, np.ones_like(odds))), examples.is_right[examples.is_third_person]
    slope, intercept = logistic_weights(inputs, is_right).round(4).tolist()
    return slope, intercept


def boosted(examples: Examples, seed: int) -> Trees:
    """Gradient boosting of the log loss. Each level of a tree picks its question among a random half of the facts."""
    random, weight = np.random.default_rng(seed), examples.weight * np.where(examples.is_third_person, 1, OTHER_WEIGHT)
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
