"""Train the bundled fast model, and the trees that give replacements their confidence.

    python scripts/train_bundled_model.py DATA

DATA holds train.conllu.gz in ontogum, gum and ewt; train.conll.gz in ontogum and litbank; train.jsonl.gz in tne, masc
and craft; and gap/development.tsv.gz. Two slow steps keep their results, and use them again if the files exist.
Jack-knifing the annotator (--jackknifed) needs spaCy's en_core_web_md. The text that the accurate model labels
(--taught) takes it about an hour on one core.
"""

import tomllib
from argparse import Namespace
from collections import deque
from dataclasses import replace

import numpy as np
from corpora import free_to_use, parser_of, partial_corpora, taught_corpus
from excerpts import excerpts, stitched
from fit_replacements import boosted, examples_of
from prune_templates import KEPT_PATH
from train_annotator import OWN_RECIPES, treebanks

import coref_nb
from coref_nb.annotation import annotate
from coref_nb.annotation.training import jackknife
from coref_nb.corpus.columns import Corpus
from coref_nb.corpus.selection import concatenate
from coref_nb.features.catalogue import Catalogue
from coref_nb.features.templates import Templates, template_of
from coref_nb.model.file import BUNDLED_PATH
from coref_nb.resolver.confidence import TREES_PATH
from coref_nb.training.cascade import Cascade

# Each of OntoGUM's documents is there several times, so fewer epochs and a higher count come to the same.
CONFIG = coref_nb.preset(
    "default", epochs=2, min_count=4, rate=0.03, decay=0.1, least_weight=0.006, pronoun_ranker=True
)
# Only these corpora judge confidences. The numbers weigh their replacements.
JUDGED = {"jackknifed": 2, "excerpts": 1, "litbank": 0.4, "tne": 1, "masc": 1.5, "craft": 2, "partial excerpts": 0.5}
_FOR_SPEED = {"mention_threshold": 0.11, "arc_threshold": 0.1, "window": 8, "verb_mentions": False}
_DANGLING = 0.15
_JUDGING_NEWS = 2000


def jackknifed_ontogum(options: Namespace) -> Corpus:
    if not options.jackknifed.exists():
        ontogum, others = treebanks(options)
        coref_nb.write(
            jackknife(ontogum, others, seed=options.seed, threads=2, recipes=OWN_RECIPES), options.jackknifed
        )
    return free_to_use(coref_nb.read(options.jackknifed))


def training_corpora(options: Namespace) -> tuple[dict[str, Corpus], dict[str, Corpus]]:
    """OntoGUM with gold dependencies, gold constituents and our own annotator's syntax; and the partial corpora."""
    data, files = options.data, {"dependencies": "train.conllu.gz", "constituents": "train.conll.gz"}
    full = {name: annotate(free_to_use(coref_nb.read(data / "ontogum" / file))) for name, file in files.items()}
    full["jackknifed"], partial = jackknifed_ontogum(options), partial_corpora(data)
    full["excerpts"] = excerpts(full["jackknifed"], _DANGLING)
    partial["partial excerpts"] = concatenate(excerpts(partial[n], _DANGLING) for n in ("litbank", "masc", "craft"))
    return full, partial


def part_of(taught: Corpus, *corpora: str) -> Corpus:
    """The accurate model's clusters, over its own syntax."""
    taught = coref_nb.select(taught, [at for at, name in enumerate(taught.names) if name.startswith(corpora)])
    return replace(taught, names=tuple(name.partition("/")[2] for name in taught.names))


def main() -> None:
    parser = parser_of(__doc__, BUNDLED_PATH)
    parser.add_argument("--all-templates", action="store_true", help="gives the model that prune_templates.py needs")
    options = parser.parse_args()
    full, partial = training_corpora(options)
    taught = taught_corpus(options.data, options.taught)
    # The teacher knows too little of science. Its syntax stands in for a treebank's.
    full["taught"] = annotate(part_of(taught, "gap", "litbank", "tne"), "builtin")
    full["taught and well parsed"] = part_of(taught, "masc", "ewt")
    # Text that is stitched must not judge the model too. GAP has few pronouns, all hard, so it counts twice.
    full["taught and stitched"] = stitched(excerpts(annotate(part_of(taught, "gap", "ewt"), "builtin")))
    news = partial["tne"]
    partial["tne"], partial["more tne"] = (
        coref_nb.select(news, own) for own in np.split(np.arange(len(news)), [_JUDGING_NEWS])
    )
    partial |= {"stitched": stitched(excerpts(partial["more tne"])), "gap again": partial["gap"]}
    config = CONFIG.replace(seed=options.seed, folds=6, min_count=8, least_weight=0.01, link_bias=0.25, **_FOR_SPEED)
    cascade = Cascade(concatenate(full.values()), config, partial=concatenate(partial.values()), memory_mb=6000)
    if not options.all_templates:
        for name, kept in tomllib.loads(KEPT_PATH.read_text(encoding="utf-8")).items():
            cascade.templates[name] = Templates(map(template_of, kept), Catalogue())
    (last,) = deque(cascade.stages(), maxlen=1)

    # GUM's own scheme also links predicates and generic nouns, so it is the better judge of a replacement.
    gum = free_to_use(coref_nb.read(options.data / "gum" / "train.conllu.gz"))
    keys = full | {"jackknifed": replace(full["jackknifed"], mentions=gum.mentions)} | partial
    weights = np.repeat([JUDGED.get(name, 0) for name in keys], list(map(len, keys.values())))
    model = replace(cascade.model(last.scored), calibration=cascade.calibration(last.scored, weights > 0))
    model.save(options.out)
    examples = examples_of(last.scored, model, concatenate(keys.values()), cascade.gold.is_partial, weights)
    boosted(examples, options.seed).save(TREES_PATH)


if __name__ == "__main__":
    main()
