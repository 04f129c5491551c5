"""A model of any released format version keeps its weights, and scores within half a point of what it did."""

import pytest

import coref_nb
from command_line import FIXTURES
from coref_nb.base.archive import read_versioned_archive
from coref_nb.model.file import FORMAT_VERSION

STORED = sorted(FIXTURES.glob("model-v*/*.model"))
RELEASED_SCORES = {  # CoNLL F1 on the sample, as 0.2.0 gave it, and 0.3.0 for its own
    "model-v1": {"default": 90.88, "ranking-latent": 86.58, "sparse-tree": 73.76},
    "model-v2": {"default": 90.09, "ranking-latent": 86.58, "sparse-tree": 73.76},
    "model-v3": {"default": 90.21, "ranking-latent": 86.58, "sparse-tree": 73.76},
}
each_model = pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}/{path.stem}")


def test_every_format_version_has_its_examples():
    assert {path.parent.name for path in STORED} == {f"model-v{version + 1}" for version in range(FORMAT_VERSION)}


@each_model
def test_a_stored_model_scores_as_it_did(path):
    resolver, key, stored = coref_nb.load(path), coref_nb.read_sample(), coref_nb.read(path.with_suffix(".parquet"))
    released = RELEASED_SCORES[path.parent.name][path.stem]
    assert coref_nb.score(key, resolver.predict_corpus(key)).conll == pytest.approx(released, abs=0.5)
    assert coref_nb.score(stored, resolver.predict_corpus(stored)).conll > 95


@each_model
def test_a_stored_model_keeps_every_stage_and_weight(path, tmp_path):
    coref_nb.load_model(path).save(tmp_path / "again.model")
    before, after = (
        read_versioned_archive(each, "model", FORMAT_VERSION)[2] for each in (path, tmp_path / "again.model")
    )
    assert {name: array.tobytes() for name, array in after.items()} == {
        name: array.tobytes()
        for name, array in before.items()
        if not name.endswith(".displacements")  # an index
    }
