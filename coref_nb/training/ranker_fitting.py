"""Train the pronoun ranker by AdamW on the marginal likelihood of each pronoun's correct arcs."""

import tomllib
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from coref_kernels.jit import Array
from coref_kernels.linking.decoding import Label, softmax
from coref_nb.base.parallel import ordered_map
from coref_nb.base.ragged import any_in_group, offsets_of, owners, ranges
from coref_nb.config import Config
from coref_nb.features.catalogue import Catalogue
from coref_nb.features.graph import PronounChoices
from coref_nb.features.sets import DEFAULT_TEMPLATES_PATH
from coref_nb.model.ranker import LAYERS, Batch, RankerStage, weight_shapes
from coref_nb.training.fitting import Fitter

_UNITS, _EPOCHS = 32, 4
_PRONOUNS_PER_STEP, _RUN = 128, 4  # Neighbouring pronouns share their antecedents, and so the work.
_RATE, _DECAY, _WARM_UP, _DROPOUT = 3e-3, 0.05, 0.05, 0.15
_MOMENTUM, _SQUARES_MOMENTUM = 0.9, 0.99
_EXCLUDED = np.float32(-1e4)


def fit_ranker(
    choices: PronounChoices, labels: Array, config: Config, catalogue: Catalogue, fitter: Fitter, base: object
) -> tuple[RankerStage, Array]:
    """The stage, and the arcs' scores by rankers that have not seen their documents. A `base` ranker is kept."""
    if isinstance(base, RankerStage):
        return base, base.score(choices)
    start, whole = _untrained(choices, catalogue, np.random.default_rng(config.seed))
    fold = fitter.fold_of_document[choices.mentions["document"][choices.arcs.anaphor[choices.roots]]]
    is_taught = any_in_group(labels == Label.CORRECT, whole.offsets)

    def without(held_out: int) -> RankerStage:
        return _trained(start, whole, labels, np.flatnonzero(is_taught & (fold != held_out)), config.seed)

    folds = np.unique(fold).tolist() if np.ptp(fitter.fold_of_document) else []
    stage, *others = ordered_map(without, [-1, *folds], fitter.threads)
    scores = choices.prior_scores().copy()
    for held_out, ranker in zip(folds, others, strict=True):
        batch, arcs = _part_of(whole, np.flatnonzero(fold == held_out))
        scores[arcs] = ranker.scores(batch, scores[arcs])
    return stage, scores if folds else stage.score(choices)


def _untrained(choices: PronounChoices, catalogue: Catalogue, random: np.random.Generator) -> tuple[RankerStage, Batch]:
    names = tomllib.loads(DEFAULT_TEMPLATES_PATH.read_text(encoding="utf-8"))["pronouns"]
    whole = RankerStage({layer: dict.fromkeys(names[layer], 1) for layer in LAYERS}, {}, catalogue).batch(choices)
    seen = {**whole.values, "pair": whole.values["pair"][~whole.is_root]}  # Root arcs get the spare last value.
    sizes = {layer: (seen[layer].max(axis=0, initial=0).astype(int) + 2).tolist() for layer in LAYERS}
    features = {layer: dict(zip(names[layer], sizes[layer], strict=True)) for layer in LAYERS}
    weights = {name: np.zeros(shape, np.float32) for name, shape in weight_shapes(features, _UNITS).items()}
    for layer in LAYERS:
        numeric = weights[layer][sum(sizes[layer]) :]
        numeric[:] = random.normal(0, 0.6 / np.sqrt(len(numeric)), numeric.shape)
    return RankerStage(features, weights, catalogue), whole


def _trained(start: RankerStage, whole: Batch, labels: Array, anaphors: Array, seed: int) -> RankerStage:
    random, weights = np.random.default_rng(seed), {name: array.copy() for name, array in start.weights.items()}
    stage = replace(start, weights=weights)
    means = {name: np.zeros((2, *each.shape), np.float32) for name, each in weights.items()}
    runs = np.concatenate([random.permutation(np.arange(0, len(anaphors), _RUN)) for _ in range(_EPOCHS)])
    order = ranges(runs, np.minimum(runs + _RUN, len(anaphors)))

    def dropped(values: Array) -> Array:
        return values * ((random.random(values.shape, np.float32) > _DROPOUT) / np.float32(1 - _DROPOUT))

    for step, first in enumerate(range(0, len(order), _PRONOUNS_PER_STEP), 1):
        batch, arcs = _part_of(whole, anaphors[order[first : first + _PRONOUNS_PER_STEP]])
        done = first / len(order)
        rate = _RATE * min(done / _WARM_UP + 0.05, 1 - done)
        unbiased = (1 - _SQUARES_MOMENTUM**step) ** 0.5 / (1 - _MOMENTUM**step)
        for name, gradient in gradients(stage, batch, labels[arcs], dropped, 1 / (1 - _DROPOUT)).items():
            mean, square = means[name]
            mean += (1 - _MOMENTUM) * (gradient - mean)
            square += (1 - _SQUARES_MOMENTUM) * (gradient * gradient + 1e-14 - square)
            weights[name] -= rate * (unbiased * mean / np.sqrt(square) + _DECAY * weights[name])
    return replace(stage, weights={name: each.astype(np.float16).astype(np.float32) for name, each in weights.items()})


def _part_of(whole: Batch, anaphors: Array) -> tuple[Batch, Array]:
    """Some anaphors as a batch, and the numbers of their arcs."""
    first, stop = whole.offsets[anaphors], whole.offsets[anaphors + 1]
    arcs = ranges(first, stop)
    antecedents, ends = np.unique(whole.ends[:, arcs].ravel(), return_inverse=True)
    rows = {"anaphor": anaphors, "antecedent": antecedents, "pair": arcs}
    values, vectors = ({name: each[rows[name]] for name, each in own.items()} for own in (whole.values, whole.vectors))
    return Batch(values, vectors, offsets_of(stop - first, np.int64), ends.reshape(2, -1), whole.is_root[arcs]), arcs


def gradients(
    stage: RankerStage, batch: Batch, labels: Array, dropped: Callable[[Array], Array], gain: float
) -> dict[str, Array]:
    """Of the sum of the anaphors' losses. `gain` is the factor by which `dropped` scales what it keeps."""
    inputs, units, scores = stage.forward(batch, dropped)
    slope = softmax(batch.offsets, np.where(labels == Label.IGNORED, _EXCLUDED, scores))
    slope -= softmax(batch.offsets, np.where(labels == Label.CORRECT, scores, _EXCLUDED))
    slope *= np.abs(slope) > 1e-8  # Arithmetic on subnormal numbers is slow.
    found = {"output": _summed(batch.is_root[:, None], slope[:, None] * units["pair"], 2)}

    def through(layer: str, of_units: Array) -> Array:
        of_sums, offsets = of_units * (units[layer] > 0), stage.offsets[layer]
        rows = np.minimum(offsets[:-1] + batch.values[layer], offsets[1:] - 1)
        found[layer] = np.concatenate((_summed(rows, of_sums, offsets[-1]), inputs[layer].T @ of_sums))
        return of_sums

    of_pairs = through("pair", slope[:, None] * stage.weights["output"].take(batch.is_root, axis=0))
    of_inputs = of_pairs @ stage.weights["pair"][stage.offsets["pair"][-1] :].T
    of_anaphor, of_antecedent, of_product = np.hsplit(of_inputs, 3)
    anaphor, antecedent, _ = np.hsplit(inputs["pair"], 3)
    of_anaphor, of_antecedent = of_anaphor + of_product * antecedent, of_antecedent + of_product * anaphor
    of_antecedent[batch.is_root] = 0
    through("anaphor", gain * _summed(owners(batch.offsets)[:, None], of_anaphor, len(units["anaphor"])))
    through("antecedent", gain * _summed(batch.ends.T, of_antecedent, len(units["antecedent"])))
    return found


def _summed(targets: Array, rows: Array, count: int) -> Array:
    """Each of the rows is added to all of its `targets`."""
    from scipy.sparse import csc_array  # slow to import, and only this training needs it

    offsets = np.arange(0, targets.size + 1, targets.shape[1], dtype=np.int32)
    columns = np.ones(targets.size, np.float32), targets.ravel().astype(np.int32), offsets
    sums: Array = csc_array(columns, shape=(count, len(rows))) @ rows
    return sums
