"""Add the encoder's stage to a cascade of linear ones, which stay just what they would be without it."""

import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.output import StrPath
from coref_nb.config import Config
from coref_nb.corpus.columns import Corpus
from coref_nb.encoder.choices import Choices
from coref_nb.encoder.extra import require_extra
from coref_nb.encoder.inputs import STORED_TYPES, Features, Inputs, Store
from coref_nb.encoder.kept_encodings import encoded_windows
from coref_nb.encoder.network import weight_shapes
from coref_nb.encoder.stage import DEFAULT_EFFORT, EncoderStage
from coref_nb.errors import InputError
from coref_nb.features.graph import Graph, Scored
from coref_nb.model.file import Model
from coref_nb.model.pipeline import MERGES, NETWORK, SPANS, stage_names
from coref_nb.model.prediction import rescore
from coref_nb.training.cascade import Cascade, Epoch
from coref_nb.training.encoder_examples import TrainingSet

if TYPE_CHECKING:
    from coref_nb.encoder.pretrained import Encoder

_SAMPLED_WORDS = 20_000


def checked_encoder(config: Config, device: str | None, encodings: StrPath | None) -> "Encoder | None":
    """Whatever is wrong with these shows before the linear stages are trained."""
    if not config.encoder:
        if encodings is not None or device is not None:
            raise InputError("encodings and a device are for training with an encoder; name one, or leave them out")
        return None
    require_extra("torch", "training with an encoder")
    from coref_nb.encoder.pretrained import load_encoder

    encoder = load_encoder(config.encoder, device or "auto")
    if encodings is not None:
        try:
            Path(encodings).mkdir(exist_ok=True)
            tempfile.TemporaryFile(dir=encodings).close()
        except OSError as error:
            raise InputError(
                f"cannot keep encodings here ({error.strerror}); choose another folder", encodings
            ) from None
    return encoder


def encodings_folder(path: StrPath | None) -> AbstractContextManager[StrPath]:
    return tempfile.TemporaryDirectory(prefix="coref-nb-") if path is None else nullcontext(path)


def train_with_encoder(
    cascade: Cascade,
    encoder: "Encoder",
    folder: Path,
    *,
    dev: Corpus | None = None,
    base: Model | None = None,
    networks: int = 1,
    on_epoch: Callable[[Epoch], None] = lambda epoch: None,
) -> tuple[Model, Scored, Array]:
    """The model, its scores of the training corpus, and which documents its network was not shown."""
    from coref_nb.encoder.learning import NetworkLearner, starting_weights

    config, names = cascade.config, stage_names(cascade.config)
    held_out = {fitted.name: fitted.scored for fitted in cascade.stages() if fitted.name != SPANS}
    linear = cascade.model(held_out[list(held_out)[-1]])
    choices = NETWORK.graph(held_out[names[names.index(NETWORK.name) - 1]], config)
    assert isinstance(choices, Choices)
    inherited = None if base is None else base.stages.get(NETWORK.name)
    if not isinstance(inherited, EncoderStage) or inherited.identity != encoder.identity:
        inherited = None
    features = Features.seen_in(choices, linear.catalogue) if inherited is None else inherited.features
    inputs = Inputs(choices, features, linear.catalogue)
    store = _encoded(inputs, encoder, folder, on_epoch)
    training_set = TrainingSet(inputs, cascade.gold, config)
    if inherited is None:
        sample = store.vectors[choices.mentions.head[:: len(choices.mentions) // _SAMPLED_WORDS + 1]]
        shapes = weight_shapes(encoder.identity, features)
        weights = [starting_weights(shapes, sample, config.seed + number) for number in range(networks)]
        stage = EncoderStage(encoder.source, encoder.identity, features, weights, linear.catalogue)
    else:
        stage = replace(inherited, catalogue=linear.catalogue, effort=DEFAULT_EFFORT)
    stage = replace(stage, device=encoder.device, folder=encoder.source)
    learners = list(map(NetworkLearner, stage.networks))

    def finished(graph: Graph, scores: Array) -> Scored:
        scored = NETWORK.conclude(graph, scores)
        return rescore(scored, MERGES, linear) if MERGES.is_wanted(config) else scored

    watched = None if dev is None else NETWORK.graph(cascade.scored_before(NETWORK, dev), config)
    for epoch in range(config.encoder_epochs):
        for seed, learner in enumerate(learners, config.seed):
            learner.learn(training_set.batches(epoch, seed, store), seed + epoch * len(learners))
        stage = replace(stage, networks=[learner.network.arrays() for learner in learners])
        conll = None
        if dev is not None and watched is not None:
            thorough = replace(stage, encodings=folder)
            conll = cascade.conll_f1(dev, finished(watched, thorough.score(watched)))
        on_epoch(Epoch(NETWORK.name, epoch + 1, config.encoder_epochs, conll))

    is_held_out = training_set.is_held_out
    windows = np.unique(inputs.window_of[is_held_out[choices.mentions["document"]]])
    scored = finished(choices, stage.scores_of(inputs, windows.tolist(), store))
    calibration = cascade.calibration(scored, is_held_out) if is_held_out.any() else linear.calibration
    stages = {name: linear.stages.get(name, stage) for name in names}
    return replace(linear, stages=stages, calibration=calibration), scored, is_held_out


def _encoded(inputs: Inputs, encoder: "Encoder", folder: Path, on_epoch: Callable[[Epoch], None]) -> Store:
    """Read the whole corpus, and keep what the network needs in files that vanish with the arrays."""

    def on_disk(shape: tuple[int, int], kind: type) -> Array:
        with tempfile.TemporaryFile(dir=folder) as file:
            return np.asarray(np.memmap(file, kind, "w+", shape=shape))

    store = Store(
        *map(on_disk, inputs.shapes(encoder.identity.channels, encoder.identity.heads, whole=True), STORED_TYPES)
    )
    wanted = np.unique(inputs.window_of).tolist()
    read = encoded_windows(encoder, inputs.choices.mentions.corpus, inputs.windows, wanted, folder)
    for done, (window, encoding) in enumerate(zip(wanted, read, strict=True), 1):
        inputs.keep(window, encoding, store)
        on_epoch(Epoch("encoding", done, len(wanted), None))
    return store
