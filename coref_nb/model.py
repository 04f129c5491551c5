"""A trained model, and its file: an archive of the config, templates, weights and lexicon."""

import functools
import hashlib
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from coref_kernels.jit import Array
from coref_kernels.key_table import restore_table
from coref_nb.archive import read_archive, write_archive
from coref_nb.config import Config
from coref_nb.errors import InputError
from coref_nb.features.catalogue import Catalogue, OwnFeatures
from coref_nb.features.templates import Templates, spelled, template_of
from coref_nb.mentions.lexicon import Lexicon, LexiconClass
from coref_nb.output import StrPath
from coref_nb.resolution.clustering import Calibration
from coref_nb.resolution.stage import Stage
from coref_nb.resolution.stage_rules import check_templates, stage_names

BUNDLED_PATH = Path(__file__).parent / "data" / "english.model"
_KIND, FORMAT_VERSION = "model", 1
_LARGEST_WEIGHT = 1e12


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """What `train` gives and a resolver runs. It never changes, so threads can share it."""

    config: Config
    stages: Mapping[str, Stage]
    lexicon: Lexicon
    calibration: Calibration
    singletons: bool  # whether its scheme has entities of one mention
    training: Mapping[str, int]  # counts that describe what it was trained on
    catalogue: Catalogue

    def __repr__(self) -> str:
        return f"<Model of {sum(len(stage.keys) for stage in self.stages.values()):,} features>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _model_of, (*self._contents(), self.catalogue)

    @functools.cached_property
    def fingerprint(self) -> str:
        """Equal for models that predict alike because they hold the same."""
        meta, arrays = self._contents()
        digest = hashlib.sha256(json.dumps(meta, sort_keys=True).encode())
        for name in sorted(arrays):
            digest.update(arrays[name].data)
        return digest.hexdigest()

    def save(self, path: StrPath) -> None:
        write_archive(path, _KIND, FORMAT_VERSION, *self._contents())

    def _contents(self) -> tuple[dict[str, Any], dict[str, Array]]:
        meta = {
            "config": self.config.to_dict(),
            "templates": {name: list(map(spelled, stage.templates.items)) for name, stage in self.stages.items()},
            "calibration": list(self.calibration),
            "singletons": self.singletons,
            "training": dict(self.training),
        }
        arrays = {"lexicon.phrases": self.lexicon.phrases, "lexicon.classes": self.lexicon.classes}
        for name, stage in self.stages.items():
            arrays[f"{name}.keys"], arrays[f"{name}.weights"] = stage.keys, stage.weights
            arrays[f"{name}.templates"] = stage.template_of_key
            arrays[f"{name}.displacements"] = stage.table.displacements
        return meta, arrays


def load_model(path: StrPath | None = None, *, features: OwnFeatures = None) -> Model:
    """A model file, or the bundled model. `features` are those of your own that its templates name."""
    if path is None:
        return _bundled_model()
    meta, arrays = read_archive(path, _KIND, FORMAT_VERSION)
    catalogue = Catalogue(features)
    try:
        return _model_of(meta, arrays, catalogue)
    except InputError as error:
        raise InputError(f"this model cannot be used: {error.cause}", path) from None
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError):
        raise InputError("the model's parts do not fit together; train or copy it again", path) from None


@functools.cache
def _bundled_model() -> Model:
    return load_model(BUNDLED_PATH)


def _model_of(meta: dict[str, Any], arrays: dict[str, Array], catalogue: Catalogue) -> Model:
    """Check everything that a kernel will trust."""
    config = Config().replace(**meta["config"])
    stages = {name: _stage_of(name, meta["templates"][name], arrays, catalogue) for name in stage_names(config)}
    lexicon = Lexicon(_vector(arrays, "lexicon.phrases", np.uint64), _vector(arrays, "lexicon.classes", np.uint8))
    calibration = Calibration(*map(float, meta["calibration"]))
    _require(len(lexicon.phrases) == len(lexicon.classes) and np.all(lexicon.classes < len(LexiconClass)))
    _require(np.all(lexicon.phrases[:-1] < lexicon.phrases[1:]) and all(map(math.isfinite, calibration)))
    training = {str(name): int(count) for name, count in meta["training"].items()}
    return Model(config, stages, lexicon, calibration, bool(meta["singletons"]), training, catalogue)


def _stage_of(name: str, spellings: list[str], arrays: dict[str, Array], catalogue: Catalogue) -> Stage:
    templates = Templates(map(template_of, spellings), catalogue)
    check_templates(name, templates)
    keys, weights = _vector(arrays, f"{name}.keys", np.uint64), _vector(arrays, f"{name}.weights", np.float32)
    template_of_key = _vector(arrays, f"{name}.templates", np.uint16)
    _require(len(keys) == len(weights) == len(template_of_key) and np.all(keys[:-1] < keys[1:]))
    _require(np.all(np.abs(weights) < _LARGEST_WEIGHT) and np.all(template_of_key < len(templates)))
    table = restore_table(keys, weights, _vector(arrays, f"{name}.displacements", np.uint16))
    return Stage(templates, keys, weights, template_of_key, table)


def _vector(arrays: dict[str, Array], name: str, dtype: type) -> Array:
    _require(arrays[name].dtype == dtype and arrays[name].ndim == 1)
    return np.require(arrays[name], requirements=["C", "W"])


def _require(condition: Any) -> None:
    if not condition:
        raise ValueError("inconsistent model")
