"""The stage that a network over a pretrained encoder makes."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from coref_kernels.grammar import Kind
from coref_kernels.jit import Array
from coref_nb.encoder.arithmetic import Arithmetic
from coref_nb.encoder.choices import Choices
from coref_nb.encoder.encoding import Identity, Layers
from coref_nb.encoder.extra import require_extra
from coref_nb.encoder.inputs import STORED_TYPES, Features, Inputs, Store
from coref_nb.encoder.kept_encodings import encoded_windows
from coref_nb.encoder.network import network_scores, weight_shapes
from coref_nb.errors import InputError
from coref_nb.features.catalogue import Catalogue
from coref_nb.features.graph import Graph
from coref_nb.features.pairs import FAMILIES

if TYPE_CHECKING:
    from coref_nb.encoder.pretrained import Encoder

DEFAULT_EFFORT = 0.75
LOCAL_OPTIONS = ("device", "folder")  # These go to workers, but not into a file.
_USUAL_DOUBT = 0.03  # per word: an effort of one half reads the windows that have more
_PRONOUN_WEIGHT = 3


@dataclass(frozen=True, eq=False)
class EncoderStage:
    kind: ClassVar[str] = "encoder"

    source: str  # NAME@REVISION on the hub, or a folder
    identity: Identity
    features: Features
    weights: Mapping[str, Array]  # float16
    catalogue: Catalogue
    effort: float = DEFAULT_EFFORT
    device: str = "auto"
    folder: str | None = None  # a copy of the source
    encodings: Path | None = None  # a folder that keeps encodings

    def __post_init__(self) -> None:
        if not isinstance(self.effort, Real) or not 0 <= self.effort <= 1:
            raise InputError(f"the effort is {self.effort!r}; give a number from 0 (fast) to 1 (full)")

    @staticmethod
    def restored(meta: Mapping[str, Any], arrays: Mapping[str, Array], catalogue: Catalogue) -> "EncoderStage":
        encoder, features = meta["encoder"], Features(**meta["features"])
        layers = Layers(*map(int, encoder["layers"]))
        identity = Identity(str(encoder["digest"]), layers, int(encoder["channels"]), int(encoder["heads"]))
        checks = (
            {name: array.shape for name, array in arrays.items()} == weight_shapes(identity, features),
            all(array.dtype == np.float16 and np.isfinite(array).all() for array in arrays.values()),
            all(sizes and all(type(size) is int and 0 < size < 256 for size in sizes.values()) for sizes in features),
            {*features.of_mentions, *features.of_spans} <= catalogue.of_mentions.keys(),
            set(features.of_pairs) <= {name for family in FAMILIES for name in family.names},
            1 <= min(layers) and max(layers) == layers.last,
        )
        if not all(checks):
            raise ValueError("inconsistent model")
        local = {name: meta[name] for name in LOCAL_OPTIONS if isinstance(meta.get(name), str)}
        return EncoderStage(str(meta["source"]), identity, features, arrays, catalogue, meta["effort"], **local)

    def stored(self) -> tuple[dict[str, Any], dict[str, Array]]:
        meta: dict[str, Any] = {"encoder": self.identity._asdict(), "features": self.features._asdict()}
        meta |= {"source": self.source, "effort": float(self.effort), "device": self.device, "folder": self.folder}
        return meta, dict(self.weights)

    @property
    def size(self) -> int:
        return sum(array.size for array in self.weights.values())

    def ready(self, **options: Any) -> "EncoderStage":
        """With the given fields changed. Whatever is wrong with its encoder shows now, not at the first text."""
        stage = replace(self, **options)
        if stage.effort:
            stage.encoder()
        return stage

    def encoder(self) -> "Encoder":
        require_extra()
        from coref_nb.encoder.pretrained import load_encoder

        encoder = load_encoder(name := self.folder or self.source, self.device)
        if encoder.identity != self.identity:
            raise InputError(
                f"{name!r} is not the encoder that this model was trained with: its weights or vocabulary "
                "differ; give a copy of that one as the encoder, or train again"
            )
        return encoder

    @cached_property
    def _network(self) -> Arithmetic:
        return Arithmetic(self.weights)

    def score(self, graph: Graph) -> Array:
        assert isinstance(graph, Choices)
        if not (self.effort and len(graph.mentions)):
            return graph.linear_scores()
        inputs = Inputs(graph, self.features, self.catalogue)
        wanted = doubtful_windows(inputs, self.effort).tolist()
        shapes = inputs.shapes(self.identity.channels, self.identity.heads, whole=False)
        store = Store(*map(np.zeros, shapes, STORED_TYPES))

        def kept() -> Iterator[int]:
            read = encoded_windows(self.encoder(), graph.mentions.corpus, inputs.windows, wanted, self.encodings)
            for window, encoding in zip(wanted, read, strict=True):
                inputs.keep(window, encoding, store)
                yield window

        return self.scores_of(inputs, kept(), store)

    def scores_of(self, inputs: Inputs, windows: Iterable[int], store: Store) -> Array:
        """The network's scores in windows that the store holds, and elsewhere the linear stages'."""
        scores = inputs.choices.linear_scores()
        links, spans = np.split(scores, [len(inputs.choices.arcs.anaphor)])
        for window in windows:
            batch = inputs.batch(inputs.anaphors_of(window), store)
            links[batch.links.arcs], spans[batch.spans.arcs] = network_scores(self._network, batch)
        return scores


def doubtful_windows(inputs: Inputs, effort: float) -> Array:
    """Those in which the linear stages expect enough mistakes for the cost of reading them."""
    choices, windows = inputs.choices, inputs.windows
    doubt = choices.doubt * np.where(choices.mentions["kind"] == Kind.PRONOUN, _PRONOUN_WEIGHT, 1)
    per_word = np.bincount(inputs.window_of, doubt, len(windows.end)) / (windows.end - windows.first)
    return np.flatnonzero((effort * per_word >= (1 - effort) * _USUAL_DOUBT) & (np.diff(inputs.window_mentions) > 0))
