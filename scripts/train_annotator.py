"""Train the built-in annotator. spaCy labels the named entities, which the treebanks lack.

python scripts/train_annotator.py ontogum/train.conllu.gz ewt/train.conllu.gz --dev ontogum/dev.conllu.gz
"""

import argparse

from coref_nb.annotation.accuracy import agreement
from coref_nb.annotation.builtin import fill_in
from coref_nb.annotation.layers import stripped
from coref_nb.annotation.training import ENTITY_TEACHER, train_annotator, with_model_entities
from coref_nb.annotation.weights import WEIGHTS_PATH
from coref_nb.formats import read


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("treebanks", nargs="+", help="CoNLL-U with Penn tags and dependencies")
    parser.add_argument("--dev", help="a treebank to score the result on")
    parser.add_argument("--entities", default=ENTITY_TEACHER, help="the spaCy pipeline that labels named entities")
    parser.add_argument("--out", default=WEIGHTS_PATH)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    weights = train_annotator(with_model_entities(read(options.treebanks), options.entities), options.seed)
    weights.save(options.out)
    if options.dev:
        dev = with_model_entities(read([options.dev]), options.entities)
        for name, value in agreement(dev, fill_in(stripped(dev), weights)).items():
            print(f"{name} {value:.2f}")


if __name__ == "__main__":
    main()
