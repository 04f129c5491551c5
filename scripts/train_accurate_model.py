"""Train the bundled accurate model: a parser, the fast model's stages and a network, over RoBERTa.

    python scripts/train_accurate_model.py DATA

DATA and --jackknifed are as for train_bundled_model.py. Encoding takes most of the time. Its 30 GB are kept in the
--encodings folder, so a run that is stopped goes on from there. The confidence of replacements is fitted to the
bundled trees, so run this again if they change.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
from corpora import free_to_use, parser_of
from excerpts import excerpts
from fit_replacements import examples_of, fitted_curve
from parser_training import ENCODER, jackknifed, parsed, train_parser
from train_bundled_model import CONFIG, training_corpora

import coref_nb
from coref_nb.corpus.selection import concatenate, select
from coref_nb.encoder.pretrained import load_encoder
from coref_nb.encoder.stage import EncoderStage
from coref_nb.model.file import ACCURATE_PATH
from coref_nb.model.pipeline import NETWORK
from coref_nb.training.cascade import Cascade
from coref_nb.training.encoder_fitting import train_with_encoder

_EFFORT, _NETWORKS = 0.3, 3
_DEV_SHIFT = 0.23  # of the replacements' log odds, which are otherwise too modest on the dev sets
_EXCERPT_EVERY = 3  # Each is encoded by itself, which is slow.
_JUDGED = ("own syntax", "litbank", "tne", "masc", "craft")  # for the confidence of replacements


def main() -> None:
    arguments = parser_of(__doc__, ACCURATE_PATH)
    arguments.add_argument("--encodings", type=Path, default=Path("accurate.encodings"))
    options = arguments.parse_args()
    options.encodings.mkdir(exist_ok=True)
    encoder, folder, seed = load_encoder(ENCODER), options.encodings, options.seed
    full, partial = training_corpora(options)
    del full["excerpts"], partial["partial excerpts"]

    parser = train_parser(full["dependencies"], encoder, folder, seed)
    full["own syntax"] = own = jackknifed(full["dependencies"], encoder, folder, seed)
    full["excerpts"] = select(short := excerpts(own), range(0, len(short), _EXCERPT_EVERY))
    partial = {name: parsed(corpus, parser, encoder, folder) for name, corpus in partial.items()}
    config = CONFIG.replace(seed=seed, encoder=ENCODER, min_count=5, folds=4, encoder_epochs=9, link_bias=0.1)
    cascade = Cascade(concatenate(full.values()), config, partial=concatenate(partial.values()), memory_mb=4000)
    model, scored, is_held_out = train_with_encoder(cascade, encoder, folder, networks=_NETWORKS)

    gum = free_to_use(coref_nb.read(options.data / "gum" / "train.conllu.gz"))
    gum = select(gum, map(gum.names.index, own.names))
    keys = full | {"own syntax": replace(own, mentions=gum.mentions)} | partial
    is_judged = np.repeat([name in _JUDGED for name in keys], list(map(len, keys.values()))) & is_held_out
    examples = examples_of(scored, model, concatenate(keys.values()), cascade.gold.is_partial, is_judged)
    slope, intercept = fitted_curve(examples)
    curve = slope, intercept + _DEV_SHIFT
    assert isinstance(stage := model.stages[NETWORK.name], EncoderStage)
    stages = {**model.stages, NETWORK.name: replace(stage, parser=parser, effort=_EFFORT)}
    replace(model, stages=stages, calibration=model.calibration._replace(replacements=curve)).save(options.out)


if __name__ == "__main__":
    main()
