"""Rerun the experiments of García Hernández 2017 and of Martschat and Strube 2015 on any corpus.

python bench/experiments.py TRAIN DEV --out FOLDER

The folder gets results.md, with the published figures beside the new ones, and the learning curves.
"""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import coref_nb
from coref_nb.annotation import annotate
from paper_experiments import candidates, slides, thesis, thesis_errors
from paper_experiments.report import Report
from paper_experiments.runs import Runner


class Part(StrEnum):
    CANDIDATES = "candidates"
    INDUCTION = "induction"
    MARGIN = "margin"
    AVERAGING = "averaging"
    SPARSITY = "sparsity"
    ERRORS = "errors"
    TUNING = "tuning"
    SLIDES = "slides"


EXPERIMENTS = {
    Part.CANDIDATES: (candidates.mention_detection, candidates.sieves, candidates.sieve_errors),
    Part.INDUCTION: (thesis.induction,),
    Part.MARGIN: (thesis.margin,),
    Part.AVERAGING: (thesis.averaging,),
    Part.SPARSITY: (thesis.sparsity, thesis.overfitting),
    Part.ERRORS: (thesis_errors.wrong_parents, thesis_errors.linked_singletons),
    Part.TUNING: (thesis.tuning,),
    Part.SLIDES: (slides.results, slides.clusterers, slides.errors),
}


def main(
    train: Annotated[Path, typer.Argument(help="The training corpus: a file or a folder.")],
    dev: Annotated[Path, typer.Argument(help="The corpus to score on.")],
    out: Annotated[Path, typer.Option(help="The folder for the results.")] = Path("experiments"),
    only: Annotated[list[Part] | None, typer.Option(help="Run just this part; may be repeated.")] = None,
    seeds: Annotated[int, typer.Option(min=1, help="Train each system this many times.")] = 3,
    most_epochs: Annotated[int | None, typer.Option(min=1, help="Cut every training short, for a trial.")] = None,
    lexicon: Annotated[Path | None, typer.Option(help="Bergsma and Lin's gender and number counts.")] = None,
    threads: Annotated[int | None, typer.Option(min=1, help="By default, all cores.")] = None,
) -> None:
    try:
        corpora = annotate(coref_nb.read(train)), annotate(coref_nb.read(dev))
        runner, report = Runner(*corpora, seeds, most_epochs, lexicon, threads), Report(out)
        report.note(f"Trained on {train.name}, scored on {dev.name}. Seeds: {seeds}; ± is their standard deviation.")
        for part in only or Part:
            for experiment in EXPERIMENTS[part]:
                experiment(runner, report)
    except (coref_nb.InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        raise typer.Exit(2) from None


if __name__ == "__main__":
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command(help=__doc__)(main)
    app()
