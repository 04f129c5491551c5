"""The universal profile on CorefUD corpora: dev CoNLL F1 by head match without singletons, and the score for zeros.

    python bench/languages.py FOLDER... [--together] [--induced-templates N] [--encoder NAME]

Each FOLDER holds one corpus, in files with `train` and `dev` in their names.
"""

import argparse
import statistics
import time
from pathlib import Path

import coref_nb
from coref_nb.commands.console import print_table
from coref_nb.config import UNIVERSAL_SETTINGS
from coref_nb.corpus.selection import concatenate


def split(folder: Path, name: str) -> coref_nb.Corpus:
    return coref_nb.read(sorted(folder.glob(f"*{name}*.conllu*")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--together", action="store_true", help="train one model on all of them")
    parser.add_argument("--induced-templates", type=int)
    parser.add_argument("--encoder")
    parser.add_argument("--encodings", help="a folder that keeps the encoder's work")
    options = parser.parse_args()
    given = {name: value for name in ("induced_templates", "encoder") if (value := getattr(options, name)) is not None}
    config, rows = coref_nb.preset(**UNIVERSAL_SETTINGS | given), []
    for group in [options.folders] if options.together else [[folder] for folder in options.folders]:
        corpus, started = concatenate(split(folder, "train") for folder in group), time.process_time()
        model = coref_nb.train(corpus, config, language="universal", threads=1, encodings=options.encodings)
        seconds = time.process_time() - started
        resolver = coref_nb.load(model, effort=1 if options.encoder else None)
        for folder in group:
            key = split(folder, "dev")
            scores = coref_nb.score(key, resolver.predict_corpus(key), match="head", singletons="drop")
            rows.append((folder.name, scores.conll, scores.zero.f1 if "zero" in scores.to_dict() else "", seconds))
    mean = statistics.mean(row[1] for row in rows)
    print_table(("Corpus", "CoNLL", "Zeros", "Training, CPU s"), [*rows, ("Mean", mean, "", "")])


if __name__ == "__main__":
    main()
