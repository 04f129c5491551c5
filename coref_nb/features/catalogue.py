"""The basic features that templates can name: the built-in ones, and a researcher's own."""

import difflib
import importlib.util
import traceback
from collections import Counter
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from coref_nb.errors import InputError
from coref_nb.features import context, discourse, local, universal
from coref_nb.features.definition import Feature, MentionFeature, PairFeature, features_in
from coref_nb.features.pairs import FAMILIES, UNIVERSAL_FAMILY

OwnFeatures = Iterable[Feature] | str | PathLike[str] | None
SIDES = ("antecedent", "anaphor")

_UNIVERSAL = (*universal.OF_GRAMMAR, *features_in(universal))
UNIVERSAL_FEATURES = frozenset((*UNIVERSAL_FAMILY.names, *(feature.name for feature in _UNIVERSAL)))
_BUILT_IN = (
    *local.STORED,
    *local.OF_TOKENS,
    *local.OF_SURROUNDINGS,
    *features_in(local),
    *context.RECURRENCE,
    *context.FROM_DETECTION,
    *context.FROM_FIRST_PASS,
    *_UNIVERSAL,
    *discourse.OF_NAMING,
    *discourse.OF_CONSTRAINTS,
)


class Catalogue:
    def __init__(self, own: OwnFeatures = None) -> None:
        self.own = tuple(_features_of_file(own) if isinstance(own, str | PathLike) else own or ())
        self.source: OwnFeatures = Path(own).resolve() if isinstance(own, str | PathLike) else self.own
        _check_own(self.own)
        features = (*_BUILT_IN, *self.own)
        self.of_mentions = {feature.name: feature for feature in features if isinstance(feature, MentionFeature)}
        self.own_pairs = {feature.name: feature for feature in self.own if isinstance(feature, PairFeature)}
        pair_names = [name for family in FAMILIES for name in family.names]
        taken = {*pair_names, *(feature.name for feature in _BUILT_IN)}
        if clashes := sorted(taken.intersection(feature.name for feature in self.own)):
            raise InputError(f"there is a built-in feature called {clashes[0]!r}; rename yours")
        self.names = frozenset(
            [*pair_names, *self.own_pairs, *(f"{side}.{name}" for side in SIDES for name in self.of_mentions)]
        )

    def __reduce__(self) -> tuple[type, tuple[OwnFeatures]]:
        return Catalogue, (self.source,)  # Functions from a file of features do not pickle; its path does.

    def check(self, name: str) -> None:
        if name not in self.names:
            similar = difflib.get_close_matches(name, sorted(self.names), n=1)
            guess = f" (did you mean {similar[0]!r}?)" if similar else ""
            raise InputError(f"unknown feature {name!r}{guess}; if it is your own, give its file with --features")


def _check_own(features: tuple[Feature, ...]) -> None:
    if not all(isinstance(feature, Feature) for feature in features):
        raise InputError("each of your features must be marked with @mention_feature or @pair_feature")
    if repeated := [name for name, count in Counter(feature.name for feature in features).items() if count > 1]:
        raise InputError(f"two of your features are called {repeated[0]!r}; rename one")


def _features_of_file(path: str | PathLike[str]) -> list[Feature]:
    specification = importlib.util.spec_from_file_location("coref_nb_own_features", path)
    if specification is None or specification.loader is None or not Path(path).is_file():
        raise InputError("features must be in a Python file", path)
    module = importlib.util.module_from_spec(specification)
    try:
        specification.loader.exec_module(module)
    except Exception as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == module.__file__]
        line = frames[-1].lineno if frames else getattr(error, "lineno", None)
        raise InputError(f"running this file raised {type(error).__name__}: {error}", path, line) from error
    if not (features := features_in(module)):
        raise InputError("no function here is marked with @mention_feature or @pair_feature", path)
    return features
