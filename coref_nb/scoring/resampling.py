"""How far scores can be trusted. Documents are the unit that is resampled."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.arguments import of_type
from coref_nb.errors import InputError, warn
from coref_nb.scoring.scores import Scores, f1_percentages, reported

SAMPLES = 10_000
_MOST_SAMPLES = 1_000_000
FEW_DOCUMENTS = 10
_CELLS_PER_BLOCK = 500_000
_ROUNDING = 1e-9


class Interval(NamedTuple):
    low: float
    high: float


class Difference(NamedTuple):
    """The second response's F1 less the first's, its 95% interval, and the two-sided p-value of no difference."""

    difference: float
    low: float
    high: float
    p_value: float


def confidence_intervals(scores: Scores, *, samples: int = SAMPLES, seed: int = 0) -> dict[str, Interval]:
    """A 95% percentile bootstrap interval for each metric's F1 and for the CoNLL mean."""
    _check(scores, samples, seed)
    resampled = _bootstrap(scores, samples, seed)
    return {name: _interval(resampled[name]) for name in (*reported(scores), "conll")}


def compare(first: Scores, second: Scores, *, samples: int = SAMPLES, seed: int = 0) -> dict[str, Difference]:
    """Test whether two responses to one key differ, by approximate randomisation, for each metric."""
    first, second = (of_type(scores, Scores, "score") for scores in (first, second))
    if first.documents != second.documents or first.rules != second.rules:
        raise InputError("these scores cannot be compared; score both responses against one key, with the same options")
    _check(first, samples, seed)
    first_total, second_total = first.counts.sum(axis=0), second.counts.sum(axis=0)

    def differences(moved: Array) -> dict[str, Array]:
        before, after = (f1_percentages(total, first.rules) for total in (first_total + moved, second_total - moved))
        return {name: after[name] - before[name] for name in before}

    observed = differences(np.zeros_like(first_total))
    as_extreme = dict.fromkeys(observed, 0)
    random, change = np.random.default_rng(seed), second.counts - first.counts
    for block in _block_sizes(len(change), samples):
        swapped = random.random((block, len(change))) < 0.5
        for name, values in differences(np.tensordot(swapped, change, 1)).items():
            as_extreme[name] += int(np.count_nonzero(abs(values) >= abs(observed[name]) - _ROUNDING))

    # One seed draws the same documents for both, which is what pairs the samples.
    before, after = _bootstrap(first, samples, seed), _bootstrap(second, samples, seed)
    return {
        name: Difference(float(gap), *_interval(after[name] - before[name]), (as_extreme[name] + 1) / (samples + 1))
        for name, gap in observed.items()
        if name in (*reported(first, second), "conll")
    }


def _bootstrap(scores: Scores, samples: int, seed: int) -> dict[str, Array]:
    random, count = np.random.default_rng(seed), len(scores.documents)
    blocks = []
    for block in _block_sizes(count, samples):
        drawn = random.integers(count, size=(block, count)) + count * np.arange(block)[:, None]
        times_drawn = np.bincount(drawn.ravel(), minlength=block * count).reshape(block, count)
        blocks.append(f1_percentages(np.tensordot(times_drawn, scores.counts, 1), scores.rules))
    return {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}


def _block_sizes(documents: int, samples: int) -> Iterator[int]:
    size = max(1, _CELLS_PER_BLOCK // max(documents, 32))
    return (min(size, samples - done) for done in range(0, samples, size))


def _interval(values: Array) -> Interval:
    return Interval(*np.percentile(values, (2.5, 97.5)).tolist())


def _check(scores: Scores, samples: int, seed: int) -> None:
    if not 1 <= samples <= _MOST_SAMPLES:
        raise InputError(f"samples must be from 1 to {_MOST_SAMPLES:,}, not {samples}")
    if seed < 0:
        raise InputError(f"the seed must be 0 or more, not {seed}")
    if not of_type(scores, Scores, "score").documents:
        raise InputError("there are no documents to resample; give a key that has some")
    if len(scores.documents) < FEW_DOCUMENTS:
        warn(f"intervals and p-values resample whole documents, and say little with fewer than {FEW_DOCUMENTS}")
