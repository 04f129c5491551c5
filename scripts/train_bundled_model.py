"""Train the bundled model.

    python scripts/train_bundled_model.py DATA

DATA holds ontogum/train.conllu.gz, ontogum/train.conll.gz, ewt/train.conllu.gz, litbank/train.conll.gz and
gap/development.tsv.gz. Jack-knifing the annotator takes most of the time and needs spaCy's en_core_web_md; its
result is kept in the --jackknifed file, and used again if that file exists.
"""

import argparse
from pathlib import Path

import coref_nb
from coref_nb.annotation import annotate
from coref_nb.annotation.training import jackknife, with_model_entities
from coref_nb.corpus.columns import Corpus
from coref_nb.corpus.selection import concatenate
from coref_nb.model.file import BUNDLED_PATH

# Each document is there three times, so fewer epochs and a higher count come to the same.
CONFIG = coref_nb.preset("default", epochs=2, min_count=4, folds=6, rate=0.03, decay=0.1, least_weight=0.006)


def jackknifed_ontogum(data: Path, kept: Path, seed: int) -> Corpus:
    if not kept.exists():
        ontogum, ewt = (
            with_model_entities(coref_nb.read(data / name / "train.conllu.gz")) for name in ("ontogum", "ewt")
        )
        coref_nb.write(jackknife(ontogum, ewt, seed=seed), kept)
    return coref_nb.read(kept)


def training_corpus(data: Path, jackknifed: Path, seed: int) -> Corpus:
    """OntoGUM with gold dependencies, with gold constituents and with our own annotator's syntax."""
    gold = [annotate(coref_nb.read(data / "ontogum" / name)) for name in ("train.conllu.gz", "train.conll.gz")]
    return concatenate([*gold, jackknifed_ontogum(data, jackknifed, seed)])


def partial_files(data: Path) -> list[Path]:
    return [data / "gap" / "development.tsv.gz", data / "litbank" / "train.conll.gz"]


def parser_of(description: str | None, out: Path) -> argparse.ArgumentParser:
    """The options of every script that learns from the bundled model's data."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--jackknifed", type=Path, default=Path("jackknifed.parquet"))
    parser.add_argument("--out", default=out)
    parser.add_argument("--seed", type=int, default=0)
    return parser


def main() -> None:
    options = parser_of(__doc__, BUNDLED_PATH).parse_args()
    corpus = training_corpus(options.data, options.jackknifed, options.seed)
    coref_nb.train(corpus, CONFIG.replace(seed=options.seed), partial=partial_files(options.data)).save(options.out)


if __name__ == "__main__":
    main()
