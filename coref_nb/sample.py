"""The small, model-labelled corpus that comes with the package."""

from pathlib import Path

from coref_nb.corpus import Corpus
from coref_nb.formats import read

SAMPLE_PATH = Path(__file__).parent / "data" / "sample.conllu"


def read_sample() -> Corpus:
    """Short documents with syntax and coreference, to try things on. They are too few to train a useful model."""
    return read(SAMPLE_PATH)
