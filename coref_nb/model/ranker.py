"""The pronoun ranker: a small network over basic features and word vectors. The root is its "no antecedent"."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from coref_kernels.features.mentions import Place
from coref_kernels.jit import Array
from coref_kernels.learning.layers import UNITS, activate_layer
from coref_kernels.linking.arcs import ROOT
from coref_nb.base.ragged import offsets_of, owners
from coref_nb.features.catalogue import Catalogue
from coref_nb.features.fields import places_of
from coref_nb.features.graph import Graph, PronounChoices
from coref_nb.features.templates import Templates
from coref_nb.language.knowledge import VECTOR_SIZE
from coref_nb.model.stage import Stored, require
from coref_nb.model.stage_rules import check_templates

# The network learns apart from the linear stage, so that their mistakes differ, and their scores are then added.
_NETWORK_SHARE, _LINEAR_SHARE = np.float32(0.5), np.float32(0.4)
_PLACES = {
    "anaphor": [Place.GOVERNOR, Place.SECOND_PREVIOUS, Place.PREVIOUS, Place.NEXT, Place.SECOND_NEXT],
    "antecedent": [Place.HEAD, Place.GOVERNOR, Place.PREVIOUS, Place.NEXT],
}
# The numeric inputs of each layer. That of pairs has the two mentions' units, and their product.
INPUTS = {side: VECTOR_SIZE * len(places) for side, places in _PLACES.items()} | {"pair": 3 * UNITS}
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
        features = {layer: dict(meta["features"][layer]) for layer in INPUTS}
        require(all(type(size) is int and size > 0 for sizes in features.values() for size in sizes.values()))
        stage = RankerStage(features, {name: each.astype(np.float32) for name, each in arrays.items()}, catalogue)
        require({name: array.shape for name, array in arrays.items()} == weight_shapes(features))
        require(all(array.dtype == np.float16 and np.isfinite(array).all() for array in arrays.values()))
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
        return self.scores(self.batch(graph), graph.prior_scores()) if len(graph.ranked) else graph.prior_scores()

    def scores(self, batch: Batch, prior: Array) -> Array:
        return _NETWORK_SHARE * self.forward(batch).scores + _LINEAR_SHARE * prior

    def batch(self, choices: PronounChoices) -> Batch:
        mentions, arcs, text = choices.mentions, choices.arcs, choices.mentions.text
        is_root, basic = arcs.antecedent == ROOT, self._templates.basic_features(choices)
        both = np.concatenate((np.where(is_root, arcs.anaphor, arcs.antecedent), choices.ranked["noun"]))
        antecedents, ends = np.unique(both, return_inverse=True)
        rows = {"anaphor": arcs.anaphor[is_root], "antecedent": antecedents, "pair": np.arange(len(is_root))}
        values = {name: self._templates.low_bytes(basic, tuple(self.features[name]), rows[name]) for name in rows}
        words = {
            side: text.column("string").take(places_of(mentions)[rows[side]][:, _PLACES[side]]) for side in _PLACES
        }
        vectors = {side: text.vectors.take(words[side], axis=0).reshape(-1, INPUTS[side]) for side in _PLACES}
        return Batch(values, vectors, arcs.offsets, ends.reshape(2, -1), is_root)

    def forward(self, batch: Batch, dropped: Any = lambda values: values) -> Pass:
        """In training, `dropped` hides some of the vectors' and the mentions' values."""
        inputs = {side: dropped(vectors * _VECTOR_SCALE) for side, vectors in batch.vectors.items()}
        units = {side: dropped(self._layer(side, batch, inputs[side])) for side in inputs}
        anaphor = units["anaphor"].take(owners(batch.offsets), axis=0)
        antecedent = units["antecedent"].take(batch.ends[0], axis=0) + units["antecedent"].take(batch.ends[1], axis=0)
        antecedent[batch.is_root] = 0
        inputs["pair"] = np.concatenate((anaphor, antecedent, anaphor * antecedent), axis=1)
        units["pair"] = self._layer("pair", batch, inputs["pair"])
        outputs = self.weights["output"].take(batch.is_root, axis=0)
        return Pass(inputs, units, np.einsum("ij,ij->i", units["pair"], outputs))

    def _layer(self, name: str, batch: Batch, inputs: Array) -> Array:
        units = np.empty((len(inputs), UNITS), np.float32)
        activate_layer(batch.values[name], self.offsets[name], inputs, self.weights[name], units)
        return units


def weight_shapes(features: Features) -> dict[str, tuple[int, int]]:
    """The two rows of `output` score links and root arcs."""
    return {name: (sum(features[name].values()) + INPUTS[name], UNITS) for name in INPUTS} | {"output": (2, UNITS)}
