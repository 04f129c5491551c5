"""Train the bundled fast model, and the trees that give replacements their confidence.

    python scripts/train_bundled_model.py DATA

DATA holds train.conllu.gz in ontogum, gum and ewt; train.conll.gz in ontogum and litbank; train.jsonl.gz in tne, masc
and craft; and gap/development.tsv.gz. Two slow steps keep their results, and use them again if the files exist.
Jack-knifing the annotator (--jackknifed) needs spaCy's en_core_web_md. Labelling more pronouns (--taught) needs the
accurate model, so train that one first.
"""

import argparse
import tomllib
from collections import deque
from dataclasses import replace
from pathlib import Path

import numpy as np
from corpora import free_to_use, partial_corpora
from excerpts import excerpts, stitched
from fit_replacements import boosted, examples_of
from prune_templates import KEPT_PATH

import coref_nb
from coref_kernels.grammar import FineType
from coref_nb.annotation import annotate
from coref_nb.annotation.training import jackknife, with_model_entities
from coref_nb.corpus.columns import Corpus, Mentions
from coref_nb.corpus.selection import concatenate
from coref_nb.features.catalogue import Catalogue
from coref_nb.features.templates import Templates, template_of
from coref_nb.mentions.mention_set import span_facts
from coref_nb.model.file import BUNDLED_PATH
from coref_nb.resolver.confidence import TREES_PATH
from coref_nb.training.cascade import Cascade

# Each of OntoGUM's documents is there several times, so fewer epochs and a higher count come to the same.
CONFIG = coref_nb.preset(
    "default", epochs=2, min_count=4, rate=0.03, decay=0.1, least_weight=0.006, pronoun_ranker=True
)
# How much each corpus's replacements count in fitting their confidence.
JUDGED = {"jackknifed": 2, "excerpts": 1, "litbank": 0.4, "tne": 1, "masc": 1.5, "craft": 2, "partial excerpts": 0.5}
_DANGLING = 0.15
_SURE_TEACHER = 0.5
_TAUGHT_NEWS = 2000  # Encoding is slow, so only these articles are used.


def jackknifed_ontogum(data: Path, kept: Path, seed: int) -> Corpus:
    if not kept.exists():
        ontogum, ewt = (free_to_use(coref_nb.read(data / name / "train.conllu.gz")) for name in ("ontogum", "ewt"))
        coref_nb.write(jackknife(with_model_entities(ontogum), with_model_entities(ewt), seed=seed), kept)
    return free_to_use(coref_nb.read(kept))


def training_corpora(data: Path, jackknifed: Path, seed: int) -> tuple[dict[str, Corpus], dict[str, Corpus]]:
    """OntoGUM with gold dependencies, gold constituents and our own annotator's syntax; and the partial corpora."""
    files = {"dependencies": "train.conllu.gz", "constituents": "train.conll.gz"}
    full = {name: annotate(free_to_use(coref_nb.read(data / "ontogum" / file))) for name, file in files.items()}
    full["jackknifed"], partial = jackknifed_ontogum(data, jackknifed, seed), partial_corpora(data)
    full["excerpts"] = excerpts(full["jackknifed"], _DANGLING)
    partial["partial excerpts"] = concatenate(excerpts(partial[n], _DANGLING) for n in ("litbank", "masc", "craft"))
    return full, partial


def taught(corpus: Corpus, teacher: coref_nb.Resolver) -> Corpus:
    """Model-labelled by the teacher, less the pronouns that it doubts and those that the corpus itself labels."""
    gold, predicted = corpus.mentions, teacher.predict_corpus(corpus)
    found = predicted.mentions
    assert found.antecedent is not None and found.confidence is not None
    is_unwanted = np.isin(found.start, gold.start[gold.end - gold.start == 1])
    is_unwanted |= (found.antecedent >= 0) & (found.confidence < _SURE_TEACHER)
    kept = ~is_unwanted | (span_facts(predicted, found.start, found.end)[2] < FineType.HE)
    columns = found.document, found.start, found.end, found.entity
    return replace(predicted, mentions=Mentions.plain(*(column[kept] for column in columns)), sources=None)


def taught_corpus(data: Path, partial: dict[str, Corpus], kept: Path) -> Corpus:
    if not kept.exists():
        teacher = coref_nb.load("accurate", singletons=True, effort=1)
        web = annotate(coref_nb.read(data / "ewt" / "train.conllu.gz"), "builtin")
        texts = web, coref_nb.select(partial["tne"], range(_TAUGHT_NEWS)), *map(partial.get, ("gap", "litbank", "masc"))
        coref_nb.write(concatenate(taught(corpus, teacher) for corpus in texts if corpus), kept)
    return coref_nb.read(kept)


def parser_of(description: str | None, out: Path) -> argparse.ArgumentParser:
    """The options of every script that learns from the bundled model's data."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--jackknifed", type=Path, default=Path("jackknifed.parquet"))
    parser.add_argument("--out", default=out)
    parser.add_argument("--seed", type=int, default=0)
    return parser


def main() -> None:
    parser = parser_of(__doc__, BUNDLED_PATH)
    parser.add_argument("--taught", type=Path, default=Path("taught-pronouns.parquet"))
    parser.add_argument("--all-templates", action="store_true", help="gives the model that prune_templates.py needs")
    options = parser.parse_args()
    full, partial = training_corpora(options.data, options.jackknifed, options.seed)
    partial["taught"] = taught_corpus(options.data, partial, options.taught)
    # The news that is stitched must not judge the model too. GAP has few pronouns, all hard, so it counts twice.
    news = partial["tne"]
    partial["tne"], partial["more tne"] = (
        coref_nb.select(news, own) for own in np.split(np.arange(len(news)), [_TAUGHT_NEWS])
    )
    partial |= {"stitched": stitched(excerpts(partial["more tne"])), "gap again": partial["gap"]}
    config = CONFIG.replace(seed=options.seed, folds=6, arc_threshold=0.04)
    cascade = Cascade(concatenate(full.values()), config, partial=concatenate(partial.values()), memory_mb=6000)
    if not options.all_templates:
        for name, kept in tomllib.loads(KEPT_PATH.read_text(encoding="utf-8")).items():
            cascade.templates[name] = Templates(map(template_of, kept), Catalogue())
    (last,) = deque(cascade.stages(), maxlen=1)
    model = cascade.model(last.scored)
    model.save(options.out)

    # GUM's own scheme also links predicates and generic nouns, so it is the better judge of a replacement.
    gum = free_to_use(coref_nb.read(options.data / "gum" / "train.conllu.gz"))
    keys = full | {"jackknifed": replace(full["jackknifed"], mentions=gum.mentions)} | partial
    weights = np.repeat([JUDGED.get(name, 0) for name in keys], list(map(len, keys.values())))
    examples = examples_of(last.scored, model, concatenate(keys.values()), cascade.gold.is_partial, weights)
    boosted(examples, options.seed).save(TREES_PATH)


if __name__ == "__main__":
    main()
