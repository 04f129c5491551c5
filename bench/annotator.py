"""Accuracy and speed of the built-in annotator, beside spaCy's where that is installed.

python bench/annotator.py ontogum/dev.conllu.gz
"""

import argparse
import warnings
from functools import partial

import numpy as np

from annotator_accuracy import agreement, segmentation_agreement
from coref_kernels.jit import Array
from coref_nb.annotation import annotate, annotate_texts, check_annotator
from coref_nb.annotation.weights import WEIGHTS_PATH, read_weights
from coref_nb.corpus.columns import Corpus
from coref_nb.errors import InputError, InputWarning
from coref_nb.formats import read
from coref_nb.language.tokenising import tokenise
from coref_nb.resolver.located import LocatedCorpus
from measuring import cpu_seconds


def print_accuracy(gold: Corpus, texts: list[str], offsets: list[Array], annotator: str) -> None:
    scores = segmentation_agreement((gold, offsets[0], offsets[1]), annotate_texts(texts, annotator))
    scores |= agreement(gold, annotate(gold, annotator))
    print(f"{annotator:24}", "  ".join(f"{name} {value:.2f}" for name, value in scores.items()))


def print_speed(texts: list[str], tokens: int, peer: str | None, repeats: int) -> None:
    timings = {
        "tokens and sentences": cpu_seconds(partial(tokenise, texts), repeats),
        "whole annotator": cpu_seconds(partial(annotate_texts, texts), repeats),
    }
    if peer:
        import spacy

        nlp = spacy.load(peer)
        timings[f"spaCy {peer}"] = cpu_seconds(lambda: list(nlp.pipe(texts)), min(repeats, 2))
    for name, seconds in timings.items():
        print(f"{name:24} {seconds / tokens * 1e6:8.2f} µs/token {tokens / seconds:12,.0f} tokens/s")
    if peer:
        print(f"{timings[f'spaCy {peer}'] / timings['whole annotator']:.0f} times spaCy's speed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("treebank", help="CoNLL-U with Penn tags and dependencies")
    parser.add_argument("--spacy", default="en_core_web_sm", help="the pipeline to compare with, or '' for none")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    warnings.simplefilter("ignore", InputWarning)
    first_call = cpu_seconds(partial(annotate_texts, ["Omar sold his boat."]))
    print(f"first call {first_call:.2f} s (point COREF_NB_CACHE at an empty folder to include compiling)")
    loading = cpu_seconds(partial(read_weights, WEIGHTS_PATH))
    print(f"weights {WEIGHTS_PATH.stat().st_size / 1e6:.1f} MB, read in {loading:.3f} s")

    gold = read([options.treebank])
    written = LocatedCorpus.spelled_out(gold, paragraphs=True)
    texts, offsets = list(written.texts), [written.char_start, written.char_end]
    print(f"{len(gold)} documents, {gold.token_count:,} tokens, {np.sum([len(text) for text in texts]):,} characters")
    print_accuracy(gold, texts, offsets, "builtin")
    peer = options.spacy or None
    if peer:
        try:
            check_annotator(f"spacy:{peer}")
            print_accuracy(gold, texts, offsets, f"spacy:{peer}")
        except InputError as error:
            print(f"not compared: {error}")
            peer = None
    print_speed(texts, gold.token_count, peer, options.repeats)


if __name__ == "__main__":
    main()
