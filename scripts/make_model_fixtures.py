"""Store small models of the current format version, and their predictions, for later releases to reproduce.

    python scripts/make_model_fixtures.py

Run it once for each new format version. The folders of released versions never change.
"""

from pathlib import Path

import coref_nb
from coref_nb.model.file import FORMAT_VERSION

FOLDER = Path(__file__).parent.parent / "tests" / "fixtures" / f"model-v{FORMAT_VERSION}"
SETTINGS: dict[str, dict[str, float]] = {
    "default": {"least_weight": 0.02, "pronoun_ranker": True},
    "sparse-tree": {"threshold": 3},
    "ranking-latent": {"least_weight": 0.5},
}


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    sample = coref_nb.read_sample()
    for name, settings in SETTINGS.items():
        model = coref_nb.train(coref_nb.select(sample, range(10)), coref_nb.preset(name, **settings))
        model.save(FOLDER / f"{name}.model")
        predicted = coref_nb.load(model).predict_corpus(coref_nb.select(sample, range(10, 16)))
        coref_nb.write(predicted, FOLDER / f"{name}.parquet")


if __name__ == "__main__":
    main()
