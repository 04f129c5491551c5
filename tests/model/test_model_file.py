"""What a model file records, and what happens when it does not fit this installation."""

import dataclasses
import os
import subprocess
import sys

import pytest

import coref_nb
from command_line import FIXTURES
from coref_nb import Config, InputError
from coref_nb.base.archive import read_archive, read_versioned_archive, write_archive
from coref_nb.model.earlier_versions import upgraded
from coref_nb.model.file import FORMAT_VERSION
from resolver_support import decisions, few_documents

OLD = FIXTURES / "model-v1" / "default.model"


def test_every_setting_has_a_value_for_version_1():
    header = read_versioned_archive(OLD, "model", FORMAT_VERSION)[1]
    assert upgraded(header, 1)["config"].keys() == Config().to_dict().keys()


def test_a_version_1_model_is_saved_as_the_newest_version_and_stays_the_same(tmp_path):
    old = coref_nb.load_model(OLD)
    old.save(tmp_path / "model")
    version, meta, _ = read_versioned_archive(tmp_path / "model", "model", FORMAT_VERSION)
    new = coref_nb.load_model(tmp_path / "model")
    assert (old.format_version, version, new.format_version, meta["language"]) == (1, 3, 3, "en")
    assert [(stage["name"], stage["kind"]) for stage in meta["stages"]] == [(name, "linear") for name in old.stages]
    assert old.fingerprint == new.fingerprint
    before, after = (decisions(coref_nb.load(model).predict_corpus(few_documents())) for model in (old, new))
    assert before == after
    assert dataclasses.replace(new, config=new.config.replace(link_bias=0.1)).fingerprint != new.fingerprint


@pytest.mark.parametrize(
    "spoil, message",
    [
        (lambda meta: meta["config"].pop("link_bias"), "does not record the setting 'link_bias'"),
        (lambda meta: meta["config"].update(novelty=1), "unknown setting 'novelty'"),
        (lambda meta: meta["resources"].update(knowledge="0" * 64), "another word-knowledge table"),
        (lambda meta: meta["stages"][1].update(kind="forest"), "no stage of the kind 'forest'"),
        (lambda meta: meta["stages"].pop(), "do not fit together"),
    ],
)
def test_a_mismatch_is_named(tmp_path, spoil, message):
    coref_nb.load_model(OLD).save(path := tmp_path / "model")
    meta, arrays = read_archive(path, "model", FORMAT_VERSION)
    spoil(meta)
    write_archive(path, "model", FORMAT_VERSION, meta, arrays)
    with pytest.raises(InputError, match=message):
        coref_nb.load_model(path)


def test_a_sentence_is_resolved_without_the_compiler():
    program = "import coref_nb; print(coref_nb.load().resolve('Omar sold his boat.').get_clusters())"
    done = subprocess.run(
        [sys.executable, "-c", program], env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, capture_output=True, text=True
    )
    assert done.stdout == "[['Omar', 'his']]\n", done.stderr
