"""The public corpora that the bundled weights learn from. None of this text is restricted to non-commercial use."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

import coref_nb
from coref_nb.annotation import annotate
from coref_nb.corpus.columns import Corpus
from coref_nb.corpus.selection import concatenate
from coref_nb.formats.text_records import corpus_of_texts
from coref_nb.training.corpora import partial_corpus

sys.path.append(str(Path(__file__).parents[1] / "bench"))
from replacements import clusters_of, json_rows

NON_COMMERCIAL_GENRES = ("essay", "fiction", "letter", "podcast", "whow")
_TAUGHT_ARTICLES = 15  # They are long, and encoding is slow.


def free_to_use(corpus: Corpus) -> Corpus:
    """Without GUM's documents of the non-commercial genres."""
    prefixes = tuple(f"GUM_{genre}_" for genre in NON_COMMERCIAL_GENRES)
    return coref_nb.select(corpus, [at for at, name in enumerate(corpus.names) if not name.startswith(prefixes)])


def labelled_texts(path: Path) -> Corpus:
    """TNE, MASC or CRAFT."""
    rows = json_rows(path)
    clusters = list(map(clusters_of, rows))
    return replace(annotate(corpus_of_texts(rows, clusters)), names=tuple(row["id"] for row in rows))


def partial_corpora(data: Path) -> dict[str, Corpus]:
    """Those in other schemes than OntoGUM's, of which only the pronouns are learned."""
    files = {"gap": data / "gap" / "development.tsv.gz", "litbank": data / "litbank" / "train.conll.gz"}
    corpora = {name: partial_corpus(file, None, "en") for name, file in files.items()}
    return corpora | {name: labelled_texts(data / name / "train.jsonl.gz") for name in ("tne", "masc", "craft")}


def taught_corpus(data: Path, kept: Path) -> Corpus:
    """With model-labelled tags, trees and clusters, by the accurate model. Each name starts with its corpus's."""
    if not kept.exists():
        texts = partial_corpora(data) | {"ewt": coref_nb.read(data / "ewt" / "train.conllu.gz")}
        texts["craft"] = coref_nb.select(texts["craft"], range(_TAUGHT_ARTICLES))
        named = [replace(own, names=tuple(f"{key}/{name}" for name in own.names)) for key, own in texts.items()]
        teacher = coref_nb.load("accurate", annotator="builtin", effort=1)
        coref_nb.write(replace(concatenate(map(teacher.predict_corpus, named)), sources=None), kept)
    return coref_nb.read(kept)


def parser_of(description: str | None, out: Path) -> argparse.ArgumentParser:
    """The options of every script that learns from these corpora."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--jackknifed", type=Path, default=Path("jackknifed.parquet"))
    parser.add_argument("--taught", type=Path, default=Path("taught.parquet"))
    parser.add_argument("--out", default=out)
    parser.add_argument("--seed", type=int, default=0)
    return parser
