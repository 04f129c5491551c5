"""Train the built-in annotator. spaCy labels the named entities, which the treebanks lack.

    python scripts/train_annotator.py ontogum/train.conllu.gz ewt/train.conllu.gz --dev ontogum/dev.conllu.gz --teach .

GUM's non-commercial genres are left out.

--teach adds text that a teacher has parsed. Its folder holds ontogum/train.conllu.gz, litbank/train.conll.gz and
gap/development.tsv.gz. The teacher needs the `torch` extra and takes most of the time; its parses are kept in the
--taught file, and used again if that file exists.
"""

import argparse
from pathlib import Path

from corpora import free_to_use

import coref_nb
from coref_nb.annotation.accuracy import agreement
from coref_nb.annotation.builtin import fill_in
from coref_nb.annotation.layers import stripped
from coref_nb.annotation.training import ENTITY_TEACHER, train_annotator, with_model_entities
from coref_nb.annotation.weights import WEIGHTS_PATH
from coref_nb.corpus.columns import Corpus
from coref_nb.corpus.selection import concatenate, select
from coref_nb.formats import read, read_gap
from coref_nb.language.tokenising import tokenise

TAUGHT_PATH = Path("taught.parquet")
_NOVELS = 36  # Encoding is slow, so only these are used.


def taught_text(data: Path, kept: Path, seed: int, encodings: Path | None = None) -> Corpus:
    """GAP and LitBank, model-labelled by a teacher that has learnt from OntoGUM."""
    if not kept.exists():
        from teacher_parser import taught

        gap = tokenise(read_gap(data / "gap" / "development.tsv.gz").texts)[0]
        litbank = select(read(data / "litbank" / "train.conll.gz"), range(_NOVELS))
        treebank = free_to_use(read(data / "ontogum" / "train.conllu.gz"))
        coref_nb.write(concatenate(taught(treebank, [gap, litbank], seed, encodings)), kept)
    return read(kept)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("treebanks", nargs="+", help="CoNLL-U with Penn tags and dependencies")
    parser.add_argument("--dev", help="a treebank to score the result on")
    parser.add_argument("--teach", type=Path, metavar="DATA")
    parser.add_argument("--taught", type=Path, default=TAUGHT_PATH)
    parser.add_argument("--encodings", type=Path, help="a folder that keeps the encoder's readings")
    parser.add_argument("--entities", default=ENTITY_TEACHER, help="the spaCy pipeline that labels named entities")
    parser.add_argument("--out", default=WEIGHTS_PATH)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    corpora = [with_model_entities(free_to_use(read(options.treebanks)), options.entities)]
    if options.teach:
        corpora.append(taught_text(options.teach, options.taught, options.seed, options.encodings))
    weights = train_annotator(concatenate(corpora), options.seed)
    weights.save(options.out)
    if options.dev:
        dev = with_model_entities(read([options.dev]), options.entities)
        for name, value in agreement(dev, fill_in(stripped(dev), weights)).items():
            print(f"{name} {value:.2f}")


if __name__ == "__main__":
    main()
