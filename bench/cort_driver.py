"""Run one of cort's own scripts and print its wall and CPU seconds, without imports and the loading of word lists.

    CORT_PYTHON cort_driver.py DEPENDENCIES.json SCRIPT [ARGUMENT...]

This runs in cort's environment. cort would download a Java program to convert trees to dependencies; it gets them
ready-made instead, which favours its timings.
"""

import json
import os
import runpy
import sys
import time
from pathlib import Path
from types import SimpleNamespace
from typing import Any


def stand_in_for_converter(dependencies: Path) -> None:
    documents = iter(json.loads(dependencies.read_text(encoding="utf-8")))

    def convert_trees(trees: list[str]) -> list[list[SimpleNamespace]]:
        return [[SimpleNamespace(**token) for token in sentence] for sentence in next(documents)]

    module: Any = SimpleNamespace(get_instance=lambda: SimpleNamespace(convert_trees=convert_trees))
    sys.modules["StanfordDependencies"] = module


def load_cort() -> None:
    import numpy

    os.environ["CFLAGS"] = f"{os.environ.get('CFLAGS', '')} -I{numpy.get_include()}"
    from cort.core.external_data import GenderData
    from cort.util.import_helper import import_from_path
    from nltk.corpus import wordnet

    import_from_path("cort.coreference.approaches.mention_ranking.RankingPerceptron")  # Compiles it, once.
    GenderData.get_instance()
    wordnet.ensure_loaded()


def main() -> None:
    _, dependencies, script, *arguments = sys.argv
    sys.setrecursionlimit(100_000)  # Its process pool pickles whole parse trees.
    stand_in_for_converter(Path(dependencies))
    load_cort()
    sys.argv = [script, *arguments]
    started, cpu_before = time.perf_counter(), sum(os.times()[:4])
    runpy.run_path(str(Path(sys.executable).with_name(script)), run_name="__main__")
    print(time.perf_counter() - started, sum(os.times()[:4]) - cpu_before)


if __name__ == "__main__":
    main()
