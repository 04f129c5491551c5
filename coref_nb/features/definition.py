"""What a basic feature is. Ours and a researcher's own are written the same way."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType

import numpy as np

from coref_kernels.grammar import BUCKETS
from coref_kernels.jit import Array
from coref_nb.errors import InputError
from coref_nb.mentions.mention_set import MentionSet


@dataclass(frozen=True)
class MentionFeature:
    name: str
    values: Callable[[MentionSet], Array]


@dataclass(frozen=True)
class PairFeature:
    name: str
    values: Callable[[MentionSet, Array, Array], Array]


Feature = MentionFeature | PairFeature


def mention_feature(function: Callable[[MentionSet], Array]) -> MentionFeature:
    """Make a feature of a function that gives an integer or a boolean for each of the mentions."""
    return MentionFeature(function.__name__, _picklable(function))


def pair_feature(function: Callable[[MentionSet, Array, Array], Array]) -> PairFeature:
    """Make a feature of `function(mentions, antecedents, anaphors)`, which gives 0 to 254 for each pair of indices."""
    return PairFeature(function.__name__, _picklable(function))


def _picklable(function: Callable[..., Array]) -> Callable[..., Array]:
    """Pickle finds a function by its name, which a decorator is about to give to the feature."""
    if getattr(sys.modules.get(function.__module__), function.__qualname__, None) is not function:
        function.__qualname__ += ".values"
    return function


def checked(values: Array, count: int, name: str) -> Array:
    values = np.asarray(values)
    if values.shape != (count,) or values.dtype.kind not in "biu":
        raise InputError(f"feature {name!r} must give {count} integers or booleans, not {values.dtype}{values.shape}")
    return values


def features_in(module: ModuleType) -> list[Feature]:
    return [value for value in vars(module).values() if isinstance(value, Feature)]


def bucketed(counts: Array) -> Array:
    return BUCKETS.take(counts, mode="clip")
