"""The pronoun ranker: a small network over basic features and word vectors. The root is its "no antecedent"."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from coref_kernels.base.simd import aligned
from coref_kernels.features.mentions import Place
from coref_kernels.jit import Array
from coref_kernels.learning.layers import LANES, activate_layer, pair_units
from coref_kernels.linking.arcs import ROOT
from coref_kernels.mentions.knowledge import VECTOR_SIZE
from coref_nb.base.ragged import offsets_of
from coref_nb.features.catalogue import Catalogue
from coref_nb.features.fields import places_of
from coref_nb.features.graph import Graph, PronounChoices
from coref_nb.features.templates import Templates
from coref_nb.model.stage import Stored, require
from coref_nb.model.stage_rules import check_templates

# The network learns apart from the linear stage, so that their mistakes differ, and their scores are then added.
_NETWORK_SHARE, _LINEAR_SHARE = np.float32(0.5), np.float32(0.4)
_PLACES = {
    "anaphor": np.array([Place.GOVERNOR, Place.SECOND_PREVIOUS, Place.PREVIOUS, Place.NEXT, Place.SECOND_NEXT]),
    "antecedent": np.array([Place.HEAD, Place.GOVERNOR, Place.PREVIOUS, Place.NEXT]),
}
LAYERS = (*_PLACES, "pair")
_BLOCK_PRONOUNS = 512  # Each arc takes a kilobyte while it is scored.
_VECTOR_SCALE = np.float32(3 / 127)
Features = Mapping[str, Mapping[str, int]]  # for each layer: its features, with their numbers of values


class Batch(NamedTuple):
    values: Mapping[str, Array]  # for each layer: uint8 [row, feature]
    vectors: Mapping[str, Array]  # for the anaphors and the antecedents: int8 [row, input]
    offsets: Array  # per anaphor, into the arcs
    ends: Array  # two rows of antecedents' rows: each arc's own, and the latest noun of its chain
    is_root: Array  # per arc


class Pass(NamedTuple):
    inputs: dict[str, Array]
    units: dict[str, Array]
    scores: Array


@dataclass(frozen=True, eq=False)
class RankerStage:
    kind: ClassVar[str] = "ranker"

    features: Features
    weights: Mapping[str, Array]  # float32. A layer has a row for each feature's each value, then for each input.
    catalogue: Catalogue

    @staticmethod
    def restored(meta: Mapping[str, Any], arrays: Mapping[str, Array], catalogue: Catalogue) -> "RankerStage":
        features = {layer: dict(meta["features"][layer]) for layer in LAYERS}
        require(all(type(size) is int and size > 0 for sizes in features.values() for size in sizes.values()))
        units = arrays["output"].size // 2
        require({name: array.shape for name, array in arrays.items()} == weight_shapes(features, units))
        require(units and units % LANES == 0)
        require(all(array.dtype == np.float16 and np.isfinite(array).all() for array in arrays.values()))
        stage = RankerStage(features, {name: aligned(each, np.float32) for name, each in arrays.items()}, catalogue)
        check_templates(meta["name"], stage._templates)
        return stage

    def stored(self) -> Stored:
        features = {layer: list(sizes.items()) for layer, sizes in self.features.items()}
        return {"features": features}, {name: array.astype(np.float16) for name, array in self.weights.items()}

    @property
    def size(self) -> int:
        return sum(array.size for array in self.weights.values())

    @cached_property
    def offsets(self) -> dict[str, Array]:
        return {layer: offsets_of(list(sizes.values()), np.int64) for layer, sizes in self.features.items()}

    @cached_property
    def _templates(self) -> Templates:
        return Templates([(name,) for sizes in self.features.values() for name in sizes], self.catalogue)

    def score(self, graph: Graph) -> Array:
        assert isinstance(graph, PronounChoices)
        scores = [self.scores(self.batch(block), block.prior_scores()) for block in graph.blocks(_BLOCK_PRONOUNS)]
        return np.concatenate(scores) if scores else graph.prior_scores()

    def scores(self, batch: Batch, prior: Array) -> Array:
        return _NETWORK_SHARE * self.forward(batch).scores + _LINEAR_SHARE * prior

    def batch(self, choices: PronounChoices) -> Batch:
        mentions, arcs, text = choices.mentions, choices.arcs, choices.mentions.text
        is_root, basic = arcs.antecedent == ROOT, self._templates.basic_features(choices)
        both = np.concatenate((np.where(is_root, arcs.anaphor, arcs.antecedent), choices.ranked["noun"]))
        antecedents = (place := np.bincount(both)).nonzero()[0]
        place[antecedents] = np.arange(len(antecedents))
        rows: dict[str, Any] = {"anaphor": arcs.anaphor[is_root], "antecedent": antecedents, "pair": None}
        values = {name: self._templates.low_bytes(basic, tuple(self.features[name]), rows[name]) for name in rows}
        places, strings = places_of(mentions), text.column("string")
        words = {side: strings.take(places.take(rows[side], axis=0).take(own, axis=1)) for side, own in _PLACES.items()}
        vectors = {
            side: text.vectors.take(words[side], axis=0).reshape(-1, VECTOR_SIZE * len(_PLACES[side])) for side in words
        }
        return Batch(values, vectors, arcs.offsets, place.take(both).reshape(2, -1), is_root)

    def forward(self, batch: Batch, dropped: Any = lambda values: values) -> Pass:
        """In training, `dropped` hides some of the vectors' and the mentions' values."""
        inputs = {side: dropped(vectors * _VECTOR_SCALE) for side, vectors in batch.vectors.items()}
        units = {side: dropped(self._layer(side, batch, inputs[side])) for side in inputs}
        inputs["pair"] = np.empty((len(batch.is_root), 3 * units["anaphor"].shape[1]), np.float32)
        pair_units(batch.offsets, batch.ends, units["anaphor"], units["antecedent"], inputs["pair"])
        units["pair"] = self._layer("pair", batch, inputs["pair"])
        return Pass(inputs, units, np.vecdot(units["pair"], self.weights["output"].take(batch.is_root, axis=0)))

    def _layer(self, name: str, batch: Batch, inputs: Array) -> Array:
        units = np.empty((len(inputs), self.weights[name].shape[1]), np.float32)
        activate_layer(batch.values[name], self.offsets[name], inputs, self.weights[name], units)
        return units


def weight_shapes(features: Features, units: int) -> dict[str, tuple[int, int]]:
    """A pair's inputs are the two mentions' units and their product. The rows of `output` score links and root arcs."""
    inputs = {side: VECTOR_SIZE * len(places) for side, places in _PLACES.items()} | {"pair": 3 * units}
    return {name: (sum(features[name].values()) + inputs[name], units) for name in LAYERS} | {"output": (2, units)}
