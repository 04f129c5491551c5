"""The stage that a network over a pretrained encoder makes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from coref_kernels.grammar import THIRD_PERSON, Kind
from coref_kernels.jit import Array
from coref_nb.corpus.columns import Corpus
from coref_nb.encoder.arithmetic import Arithmetic
from coref_nb.encoder.choices import Choices
from coref_nb.encoder.encoding import Encoding, Identity, Layers
from coref_nb.encoder.extra import require_extra
from coref_nb.encoder.inputs import STORED_TYPES, Features, Inputs, Store
from coref_nb.encoder.kept_encodings import Reading, encoded_windows
from coref_nb.encoder.network import network_scores, weight_shapes
from coref_nb.encoder.parser import parser_shapes, reparsed
from coref_nb.errors import InputError
from coref_nb.features.catalogue import Catalogue
from coref_nb.features.graph import Graph
from coref_nb.features.pairs import FAMILIES
from coref_nb.mentions.candidates import in_mask

if TYPE_CHECKING:
    from coref_nb.encoder.pretrained import Encoder

DEFAULT_EFFORT = 0.75
LOCAL_OPTIONS = ("device", "folder")  # These go to workers, but not into a file.
_USUAL_DOUBT = 0.03  # per word: an effort of one half reads the windows that have more
_PRONOUN_WEIGHT = 3
_THIRD_PERSON_WEIGHT, _THIRD_PERSON_DOUBT = 18, 0.1  # These are replaced, and meaning can overturn even a sure link.


@dataclass(frozen=True, eq=False)
class EncoderStage:
    kind: ClassVar[str] = "encoder"

    source: str  # NAME@REVISION on the hub, or a folder
    identity: Identity
    features: Features
    networks: Sequence[Mapping[str, Array]]  # weights with the precision of float16; their scores are averaged
    catalogue: Catalogue
    parser: Mapping[str, Array] = field(default_factory=dict)  # its weights, if it has one
    effort: float = DEFAULT_EFFORT
    device: str = "auto"
    folder: str | None = None  # a copy of the source
    encodings: Path | None = None  # a folder that keeps encodings
    reading: Reading | None = None  # of the corpus that it is about to score

    def __post_init__(self) -> None:
        if not isinstance(self.effort, Real) or not 0 <= self.effort <= 1:
            raise InputError(f"the effort is {self.effort!r}; give a number from 0 (fast) to 1 (full)")

    @staticmethod
    def restored(meta: Mapping[str, Any], arrays: Mapping[str, Array], catalogue: Catalogue) -> "EncoderStage":
        encoder, features = meta["encoder"], Features(**meta["features"])
        layers = Layers(*map(int, encoder["layers"]))
        identity = Identity(str(encoder["digest"]), layers, int(encoder["channels"]), int(encoder["heads"]))
        parts: dict[str, dict[str, Array]] = {"": {}}
        for key, array in sorted(arrays.items()):
            part, _, name = key.rpartition(".")
            parts.setdefault(part, {})[name] = array.astype(np.float32)
        parser, networks = parts.pop("parser", {}), list(parts.values())
        checks = (
            all(_shapes(weights) == weight_shapes(identity, features) for weights in networks),
            _shapes(parser) in ({}, parser_shapes(identity)),
            all(array.dtype == np.float16 and np.isfinite(array).all() for array in arrays.values()),
            all(sizes and all(type(size) is int and 0 < size < 256 for size in sizes.values()) for sizes in features),
            {*features.of_mentions, *features.of_spans} <= catalogue.of_mentions.keys(),
            set(features.of_pairs) <= {name for family in FAMILIES for name in family.names},
            1 <= min(layers) and max(layers) == layers.last,
        )
        if not all(checks):
            raise ValueError("inconsistent model")
        options = {name: meta[name] for name in ("effort", *LOCAL_OPTIONS) if meta.get(name) is not None}
        return EncoderStage(str(meta["source"]), identity, features, networks, catalogue, parser, **options)

    def stored(self) -> tuple[dict[str, Any], dict[str, Array]]:
        meta: dict[str, Any] = {"encoder": self.identity._asdict(), "features": self.features._asdict()}
        meta |= {"source": self.source, "effort": float(self.effort), "device": self.device, "folder": self.folder}
        parts = {f"{at}." if at else "": weights for at, weights in enumerate(self.networks)} | {"parser.": self.parser}
        return meta, {part + name: parts[part][name].astype(np.float16) for part in parts for name in parts[part]}

    @property
    def size(self) -> int:
        return sum(array.size for array in self.stored()[1].values())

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

    def parse(self, corpus: Corpus, draft: Choices) -> tuple[Corpus, "EncoderStage"]:
        """The parsed corpus, and a stage that has read it. `draft` comes from the built-in annotator's syntax."""
        reading = Reading(self._read(draft))
        return reparsed(corpus, draft.mentions.corpus, Arithmetic(self.parser), reading), replace(self, reading=reading)

    def _read(self, choices: Choices) -> Iterator[tuple[int, Encoding]]:
        corpus, wanted = choices.mentions.corpus, doubtful_windows(choices, self.effort).tolist()
        read = encoded_windows(self.encoder(), corpus, choices.windows, wanted, self.encodings)
        return zip(wanted, read, strict=True)

    def score(self, graph: Graph) -> Array:
        assert isinstance(graph, Choices)
        if not (self.effort and len(graph.mentions)):
            return graph.linear_scores()
        inputs = Inputs(graph, self.features, self.catalogue)
        shapes = inputs.shapes(self.identity.channels, self.identity.heads, whole=False)
        store = Store(*map(np.zeros, shapes, STORED_TYPES))

        def kept() -> Iterator[int]:
            for window, encoding in self.reading or self._read(graph):
                if len(inputs.anaphors_of(window)):
                    inputs.keep(window, encoding, store)
                    yield window

        return self.scores_of(inputs, kept(), store)

    def scores_of(self, inputs: Inputs, windows: Iterable[int], store: Store) -> Array:
        """The network's scores in windows that the store holds, and elsewhere the linear stages'."""
        scores, networks = inputs.choices.linear_scores(), list(map(Arithmetic, self.networks))
        links, spans = np.split(scores, [len(inputs.choices.arcs.anaphor)])
        for window in windows:
            batch = inputs.batch(inputs.anaphors_of(window), store)
            of_links, of_spans = zip(*(network_scores(network, batch) for network in networks), strict=True)
            links[batch.links.arcs], spans[batch.spans.arcs] = np.mean(of_links, 0), np.mean(of_spans, 0)
        return scores


def _shapes(weights: Mapping[str, Array]) -> dict[str, tuple[int, ...]]:
    return {name: array.shape for name, array in weights.items()}


def doubtful_windows(choices: Choices, effort: float) -> Array:
    """Those in which the linear stages expect enough mistakes for the cost of reading them."""
    windows, window_of = choices.windows, choices.windows.of_tokens(choices.mentions.start)
    doubt = choices.doubt * np.where(choices.mentions["kind"] == Kind.PRONOUN, _PRONOUN_WEIGHT, 1)
    is_third_person = in_mask(choices.mentions["fine_type"], THIRD_PERSON)
    doubt = np.where(is_third_person, _THIRD_PERSON_WEIGHT * (choices.doubt + _THIRD_PERSON_DOUBT), doubt)
    per_word = np.bincount(window_of, doubt, len(windows.end)) / (windows.end - windows.first)
    return np.flatnonzero(effort * per_word >= (1 - effort) * _USUAL_DOUBT)
