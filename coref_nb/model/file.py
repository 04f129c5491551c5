"""A trained model, and its file: an archive of its settings, stages and lexicon, and of what it depends on."""

import functools
import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from coref_kernels.grammar import LexiconClass
from coref_kernels.jit import Array
from coref_nb.base.archive import read_versioned_archive, write_archive
from coref_nb.base.arguments import path_of
from coref_nb.base.bundled import DATA_FOLDER
from coref_nb.base.output import StrPath
from coref_nb.config import Config
from coref_nb.encoder.stage import LOCAL_OPTIONS, EncoderStage
from coref_nb.errors import InputError
from coref_nb.features.catalogue import Catalogue, OwnFeatures
from coref_nb.language.knowledge import table_identity
from coref_nb.language.profiles import ENGLISH, is_profile
from coref_nb.mentions.lexicon import Lexicon
from coref_nb.model.confidence import Calibration
from coref_nb.model.earlier_versions import upgraded
from coref_nb.model.linear import LinearStage
from coref_nb.model.pipeline import NETWORK, stage_names
from coref_nb.model.ranker import RankerStage
from coref_nb.model.stage import Stage, Stored, require, stored_vector
from coref_nb.model.stage_rules import check_profile

BUNDLED_PATH = DATA_FOLDER / "english.model"
ACCURATE, ACCURATE_PATH = "accurate", DATA_FOLDER / "accurate.model"
_KIND, FORMAT_VERSION = "model", 3
_STAGE_KINDS = {kind.kind: kind.restored for kind in (LinearStage, RankerStage, EncoderStage)}


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """What `train` gives and a resolver runs. It never changes, so threads can share it."""

    config: Config
    stages: Mapping[str, Stage]  # in the order in which they run
    lexicon: Lexicon
    calibration: Calibration
    singletons: bool  # whether its scheme has entities of one mention
    training: Mapping[str, int]  # counts that describe what it was trained on
    catalogue: Catalogue
    language: str = ENGLISH  # or "universal", perhaps with codes: see `profiles`
    format_version: int = FORMAT_VERSION  # of the file that it came from

    def __repr__(self) -> str:
        return f"<Model of {sum(stage.size for stage in self.stages.values()):,} features>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _model_of, (*self._contents(), self.catalogue, self.format_version)

    @functools.cached_property
    def fingerprint(self) -> str:
        """Equal for models that predict alike because they hold the same."""
        meta, arrays = self._contents("source", *LOCAL_OPTIONS)  # An encoder is known by its weights.
        digest = hashlib.sha256(json.dumps(meta, sort_keys=True).encode())
        for name in sorted(arrays):
            digest.update(arrays[name].data)
        return digest.hexdigest()

    def save(self, path: StrPath) -> None:
        write_archive(path, _KIND, FORMAT_VERSION, *self._contents(*LOCAL_OPTIONS))

    def _contents(self, *left_out: str) -> Stored:
        stages, arrays = [], {"lexicon.phrases": self.lexicon.phrases, "lexicon.classes": self.lexicon.classes}
        for name, stage in self.stages.items():
            stage_meta, stage_arrays = stage.stored()
            kept = {key: value for key, value in stage_meta.items() if key not in left_out}
            stages.append({"name": name, "kind": stage.kind, **kept})
            arrays |= {f"{name}.{part}": array for part, array in stage_arrays.items()}
        meta = {
            "language": self.language,
            "config": self.config.to_dict(),
            "stages": stages,
            "resources": {"knowledge": table_identity()},
            "calibration": list(self.calibration),
            "singletons": self.singletons,
            "training": dict(self.training),
        }
        return meta, arrays


def linear_stages(model: Model | None) -> dict[str, LinearStage]:
    return {} if model is None else {name: s for name, s in model.stages.items() if isinstance(s, LinearStage)}


def with_encoder_options(model: Model, effort: float | None, device: str | None, encoder: StrPath | None) -> Model:
    """The model with its encoder loaded, if it has one. None leaves an option as the model has it."""
    given = {"effort": effort, "device": device, "folder": None if encoder is None else str(encoder)}
    given = {name: value for name, value in given.items() if value is not None}
    if isinstance(stage := model.stages.get(NETWORK.name), EncoderStage):
        return replace(model, stages={**model.stages, NETWORK.name: stage.ready(**given)})
    if given not in ({}, {"device": "cpu"}):
        raise InputError(f"effort, device and encoder are for a model that has an encoder; choose the model {ACCURATE}")
    return model


def model_path(name: StrPath | None) -> StrPath:
    """A file called accurate is ./accurate."""
    return BUNDLED_PATH if name is None else ACCURATE_PATH if name == ACCURATE else name


def load_model(path: StrPath | None = None, *, features: OwnFeatures = None) -> Model:
    """A model file, "accurate", or the fast bundled model. `features` are those of your own that its templates name."""
    if path is None:
        return _bundled_model()
    path = model_path(path_of(path))
    version, meta, arrays = read_versioned_archive(path, _KIND, FORMAT_VERSION)
    catalogue = Catalogue(features)
    try:
        return _model_of(upgraded(meta, version), arrays, catalogue, version)
    except InputError as error:
        raise InputError(f"this model cannot be used: {error.cause}", path) from None
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError):
        raise InputError("the model's parts do not fit together; train or copy it again", path) from None


@functools.cache
def _bundled_model() -> Model:
    return load_model(BUNDLED_PATH)


def _model_of(meta: dict[str, Any], arrays: dict[str, Array], catalogue: Catalogue, version: int) -> Model:
    """Check everything that a kernel will trust."""
    config = Config().replace(**meta["config"])
    if missing := [name for name in config.to_dict() if name not in meta["config"]]:
        raise InputError(f"it does not record the setting {missing[0]!r}; train it again")
    if not is_profile(meta["language"]):
        raise InputError(f"this release has no profile for its language, {meta['language']!r}; upgrade coref-nb")
    if meta["resources"]["knowledge"] != table_identity():
        raise InputError("it was trained with another word-knowledge table than the one installed; train it again")
    require([stage["name"] for stage in meta["stages"]] == stage_names(config))
    stages = {stage["name"]: _stage_of(stage, arrays, catalogue) for stage in meta["stages"]}
    for stage in stages.values():
        if isinstance(stage, LinearStage):
            check_profile(meta["language"], stage.templates)
    phrases = stored_vector(arrays, "lexicon.phrases", np.uint64)
    lexicon = Lexicon(phrases, stored_vector(arrays, "lexicon.classes", np.uint8))
    of_links, (slope, intercept) = meta["calibration"]
    calibration = Calibration(tuple(tuple(map(float, row)) for row in of_links), (float(slope), float(intercept)))
    require(np.shape(of_links) == np.shape(Calibration().links))
    require(all(np.isfinite(part).all() for part in calibration))
    require(len(phrases) == len(lexicon.classes) and np.array_equal(lexicon.find(phrases), lexicon.classes))
    require(meta["language"] != ENGLISH or np.all(lexicon.classes < len(LexiconClass)))
    require(np.all(phrases[:-1] < phrases[1:]))
    training = {str(name): int(count) for name, count in meta["training"].items()}
    return Model(
        config, stages, lexicon, calibration, bool(meta["singletons"]), training, catalogue, meta["language"], version
    )


def _stage_of(meta: dict[str, Any], arrays: dict[str, Array], catalogue: Catalogue) -> Stage:
    if meta["kind"] not in _STAGE_KINDS:
        raise InputError(f"this release has no stage of the kind {meta['kind']!r}; upgrade coref-nb")
    prefix = f"{meta['name']}."
    own = {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}
    return _STAGE_KINDS[meta["kind"]](meta, own, catalogue)
