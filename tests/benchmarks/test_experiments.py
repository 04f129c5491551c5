"""bench/experiments.py, cut short, on the package's sample."""

import re
import subprocess
import sys

import pytest

import coref_nb
from command_line import ROOT
from coref_nb.corpus.selection import select
from coref_nb.model.prediction import predict

pytest.importorskip("matplotlib")

SCRIPT = ROOT / "bench" / "experiments.py"


def experiments(*arguments):
    return subprocess.run([sys.executable, SCRIPT, *map(str, arguments)], capture_output=True, encoding="utf-8")


def table(page, title):
    """The rows of the table under a heading, by their first cells."""
    lines = page.split(f"## {title}", 1)[1].split("\n\n")[1].splitlines()[2:]
    rows = [line.strip("| ").split(" | ") for line in lines]
    return {row[0]: row[1:] for row in rows}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, sample = tmp_path_factory.mktemp("experiments"), coref_nb.read_sample()
    coref_nb.write(select(sample, range(4, len(sample))), folder / "train.conllu")
    coref_nb.write(select(sample, range(4)), folder / "dev.conllu")
    done = experiments(
        folder / "train.conllu", folder / "dev.conllu", "--out", folder, "--seeds", 1, "--most-epochs", 2
    )
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture(scope="module")
def page(folder):
    return (folder / "results.md").read_text(encoding="utf-8")


def test_every_table_and_figure_is_made(folder, page):
    assert set(re.findall(r"## Table 4\.(\d+)", page)) == {"3", "4", "5", "7", "8", "9", "10", "11"}
    pictures = dict(re.findall(r"!\[Figure 4\.(\d).*\]\((.+)\)", page))
    assert set(pictures) == set("1234")
    assert all((folder / name).read_bytes().startswith(b"\x89PNG") for name in pictures.values())
    assert list(table(page, "Slides: precision errors")) == [
        "pair",
        "ranking-closest",
        "ranking-latent",
        "antecedent-tree",
    ]


def test_scores_are_those_of_the_library(folder, page):
    model = coref_nb.train(folder / "train.conllu", coref_nb.preset("ranking-latent", epochs=2))
    dev = coref_nb.read(folder / "dev.conllu")
    scores = coref_nb.score(dev, predict(dev, model), match="exact", singletons="drop")
    assert table(page, "Slides: results")["`ranking-latent`"][3] == f"{scores.conll:.2f}"


def test_more_sieves_never_lose_correct_arcs(page):
    rows = table(page, "Table 4.5")
    correct = [int(rows[name][1].replace(",", "")) for name in ("1", "1, 3", "1, 3, 5", "1, 3, 5, 4, 2", "None")]
    assert correct == sorted(correct) and 0 < correct[0] < correct[-1]


def test_a_missing_corpus_is_one_message(tmp_path):
    done = experiments(tmp_path / "none.conll", tmp_path / "none.conll", "--out", tmp_path)
    assert done.returncode == 2 and "none.conll" in done.stderr and "Traceback" not in done.stderr
