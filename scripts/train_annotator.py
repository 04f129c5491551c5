"""Train the built-in annotator, from two treebanks and from text that the accurate model has parsed.

    python scripts/train_annotator.py DATA

DATA and --taught are as for train_bundled_model.py. spaCy's en_core_web_md labels the treebanks' named entities.
Retrain after changing the annotator's templates or the word-knowledge table, and then retrain the fast model.
"""

from argparse import Namespace
from dataclasses import replace

import numpy as np
from corpora import free_to_use, parser_of, taught_corpus

import coref_nb
from coref_nb.annotation.training import RECIPES, train_annotator, with_model_entities
from coref_nb.annotation.weights import WEIGHTS_PATH
from coref_nb.corpus.columns import Corpus, Layer, Spans
from coref_nb.corpus.selection import concatenate

# The taught text is large, so fewer epochs do.
OWN_RECIPES = RECIPES | {name: RECIPES[name]._replace(epochs=count) for name, count in (("tags", 3), ("parser", 9))}


def treebanks(options: Namespace) -> tuple[Corpus, Corpus]:
    """OntoGUM, and all the rest."""
    files = (options.data / name / "train.conllu.gz" for name in ("ontogum", "ewt"))
    ontogum, ewt = (with_model_entities(free_to_use(coref_nb.read(file))) for file in files)
    taught = taught_corpus(options.data, options.taught)
    taught = coref_nb.select(taught, [at for at, name in enumerate(taught.names) if not name.startswith("ewt/")])
    taught = replace(taught, named_entities=Spans(), layers=taught.layers & ~np.uint8(Layer.NAMED_ENTITIES))
    return ontogum, concatenate([ewt, taught])


def main() -> None:
    options = parser_of(__doc__, WEIGHTS_PATH).parse_args()
    train_annotator(concatenate(treebanks(options)), options.seed, OWN_RECIPES).save(options.out)


if __name__ == "__main__":
    main()
