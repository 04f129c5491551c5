"""The built-in annotator's classifiers, and the file that holds them."""

import functools
import threading
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from coref_kernels.annotation.atoms import GOLDEN, SCRAMBLE
from coref_kernels.annotation.classifier import Classifier, Scratch
from coref_kernels.annotation.templates import SLOTS, TEMPLATES
from coref_kernels.base.key_table import KeyTable
from coref_kernels.base.simd import aligned
from coref_kernels.jit import Array
from coref_nb.base.archive import read_archive, write_archive
from coref_nb.base.bundled import DATA_FOLDER
from coref_nb.base.output import StrPath
from coref_nb.corpus.strings import Strings

WEIGHTS_PATH = DATA_FOLDER / "annotator.bin"
_KIND, _VERSION = "annotator", 1


@dataclass(frozen=True, eq=False)
class Component:
    """One kind of decision: its classes, its features and their weights."""

    name: str
    labels: tuple[str, ...]
    features: KeyTable
    weights: Array

    @functools.cached_property
    def classifier(self) -> Classifier:
        seeds = (Strings.of(TEMPLATES[self.name]).hashes[1:] + np.uint64(GOLDEN)) * np.uint64(SCRAMBLE)
        return Classifier(seeds, self.features, self.weights, len(self.labels))

    def with_scratch(self) -> tuple[Classifier, Scratch]:
        """The classifier, and the calling thread's working memory."""
        return self.classifier, self._scratch(threading.get_ident())

    @functools.lru_cache(maxsize=256)  # noqa: B019  (Components live as long as the process.)
    def _scratch(self, thread: int) -> Scratch:
        count, focus = len(TEMPLATES[self.name]), np.zeros(len(SLOTS[self.name]), np.uint32)
        keys, places, found = np.zeros(count, np.uint64), np.zeros(count, np.uint64), np.zeros(count, np.uint32)
        return Scratch(focus, keys, places, found, np.zeros(self.weights.shape[1], np.int16))


@dataclass(frozen=True, eq=False)
class Weights:
    stages: Mapping[str, Component]
    sure_tags: KeyTable  # from the hash of a common word that always has one tag, to that tag counted from 1
    parser_outputs: Array  # int16[outputs, hidden units]
    possible_relations: Array  # int64[move, tag] of sets

    @functools.cached_property
    def labels(self) -> Strings:
        """The tags, then the relations, then the kinds of entity."""
        return Strings.of(label for name in ("tags", "parser", "entities") for label in self.stages[name].labels)

    def save(self, path: StrPath) -> None:
        meta = {name: {"labels": stage.labels, "templates": TEMPLATES[name]} for name, stage in self.stages.items()}
        tables = {"sure_tags": self.sure_tags} | {name: stage.features for name, stage in self.stages.items()}
        arrays = {f"{name}.{part}": array for name, table in tables.items() for part, array in table._asdict().items()}
        arrays |= {f"{name}.weights": stage.weights for name, stage in self.stages.items()}
        arrays |= {"parser.outputs": self.parser_outputs.astype(np.int8), "parser.possible": self.possible_relations}
        write_archive(path, _KIND, _VERSION, meta, arrays)


def read_weights(path: StrPath) -> Weights:
    meta, arrays = read_archive(path, _KIND, _VERSION)

    def table(name: str) -> KeyTable:
        return KeyTable(arrays[f"{name}.displacements"], arrays[f"{name}.slots"])

    weights = {name: aligned(arrays.pop(f"{name}.weights"), np.int8) for name in meta}
    stages = {name: Component(name, tuple(meta[name]["labels"]), table(name), weights[name]) for name in meta}
    return Weights(stages, table("sure_tags"), arrays["parser.outputs"].astype(np.int16), arrays["parser.possible"])


@functools.cache
def bundled_weights() -> Weights:
    return read_weights(WEIGHTS_PATH)
