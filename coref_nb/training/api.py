"""`train`: from corpora or their files, with whatever layers they have, to a model."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path

import numpy as np

from coref_nb.annotation import annotate
from coref_nb.annotation.annotators import annotator_language
from coref_nb.base.output import StrPath
from coref_nb.config import ENGLISH_ONLY, UNIVERSAL_SETTINGS, Config, preset
from coref_nb.corpus.columns import Corpus, Layer
from coref_nb.errors import InputError, warn
from coref_nb.features.catalogue import OwnFeatures
from coref_nb.formats.paths import Paths
from coref_nb.language.profiles import ENGLISH, joint_language, language_of, named_language
from coref_nb.model.file import Model, load_model
from coref_nb.scoring.explanations import counted
from coref_nb.scoring.rules import Match, Singletons, choose_rules
from coref_nb.training.cascade import DEFAULT_MEMORY_MB, Cascade, Epoch
from coref_nb.training.corpora import dev_corpus, partial_corpus, training_corpus
from coref_nb.training.encoder_fitting import checked_encoder, encodings_folder, train_with_encoder
from coref_nb.training.lexicon_counts import read_lexicon


def train(
    corpus: Corpus | Paths,
    config: Config | str | None = None,
    *,
    dev: Corpus | Paths | None = None,
    partial: Corpus | Paths | None = None,
    base: Model | StrPath | None = None,
    features: OwnFeatures = None,
    lexicon: StrPath | None = None,
    annotator: str | None = None,
    memory_mb: int = DEFAULT_MEMORY_MB,
    threads: int | None = None,
    on_epoch: Callable[[Epoch], None] = lambda epoch: None,
    encodings: StrPath | None = None,
    device: str | None = None,
    language: str | None = None,
    dev_match: Match | None = None,
    dev_singletons: Singletons | None = None,
) -> Model:
    """Train a model. The same input and config give the same model, whatever `threads` and `memory_mb` are.

    corpus: its documents without a coreference layer are left out, with a warning.
    config: a Config or a preset's name; by default that of `base`, else the `default` preset.
    dev: scored after each epoch for `on_epoch`; it has no effect on the model.
    partial: GAP files, or corpora in another scheme, of which only the pronouns' links are learned.
    base: a model to continue from.
    features: your own features, or the Python file that defines them.
    lexicon: a file of gender and number counts.
    annotator: replaces the corpora's tags, syntax and named entities; by default only missing ones are filled in.
    memory_mb: how much of the instantiated features to keep between epochs.
    encodings: a folder in which the config's encoder keeps its work for later runs; by default a temporary one.
    device: where that encoder runs, such as "cpu" or "cuda:0".
    language: "en", "universal", or codes such as "fr" or "cs,hu"; by default that of `base`, else the corpus's.
    dev_match, dev_singletons: how `dev` is scored, as in `score`.
    """
    if isinstance(base, str | PathLike):
        base = load_model(base, features=features)
    corpus = training_corpus(corpus)
    language = training_language(corpus, language, base, annotator)
    if not isinstance(config, Config):
        config = starting_config(config, language, base)
    if language != ENGLISH:
        config = config.replace(**ENGLISH_ONLY)
        if lexicon is not None:
            raise InputError("a file of gender and number counts is for English; the universal profile reads FEATS")
    choose_rules(corpus, dev_match, dev_singletons)
    dev = None if dev is None else annotate(dev_corpus(dev), annotator, language)
    if dev is not None and (count := int(np.count_nonzero(~dev.has(Layer.COREFERENCE)))):
        warn(f"dev has {counted(count, 'document')} without a coreference layer; as in `score`, links there are wrong")
    encoder = checked_encoder(config, device, encodings)
    cascade = Cascade(
        annotate(corpus, annotator, language),
        config,
        dev=dev,
        partial=None if partial is None else partial_corpus(partial, annotator, language),
        language=language,
        dev_match=dev_match,
        dev_singletons=dev_singletons,
        base=base,
        features=features,
        lexicon=None if lexicon is None else read_lexicon(lexicon),
        memory_mb=memory_mb,
        threads=threads,
        on_epoch=on_epoch,
    )
    if encoder is None:
        return cascade.train()
    with encodings_folder(encodings) as folder:
        return train_with_encoder(cascade, encoder, Path(folder), dev=dev, base=base, on_epoch=on_epoch)[0]


def training_language(corpus: Corpus, name: str | None, base: Model | None, annotator: str | None) -> str:
    if name is not None:
        language = named_language(name)
    elif base is not None and base.language == ENGLISH:
        language = ENGLISH
    elif (language := language_of(corpus)) == ENGLISH and annotator_language(annotator) != ENGLISH:
        language = named_language(annotator_language(annotator))
    if base is None or base.language == language:
        return language
    if base.language == ENGLISH or (name is not None and language == ENGLISH):
        raise InputError(f"the base model's language is {base.language}, so it cannot be continued as {language}")
    return joint_language(base.language, language)


def starting_config(name: str | None, language: str, base: Model | None) -> Config:
    """A named preset, else the base model's config, else the profile's default."""
    if name is None and base is not None:
        return base.config
    is_profiles_own = language != ENGLISH and name in (None, "default")
    return preset(**UNIVERSAL_SETTINGS) if is_profiles_own else preset(name or "default")
