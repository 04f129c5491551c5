"""An option does what it says, or is refused."""

import json

import pytest

import coref_nb
from bulk_support import SAMPLE
from command_line import run
from coref_nb.config import UNIVERSAL_SETTINGS


@pytest.mark.parametrize(
    "arguments",
    [
        ["predict", "--replace", "all", "--columns", "entities"],
        ["predict", "--keep-quotations", "--columns", "mentions,quotations"],
        ["bulk", "--min-confidence", "0.9", "--columns", "sentences"],
    ],
)
def test_rewriting_options_are_refused_where_no_column_is_rewritten(tmp_path, arguments):
    (tmp_path / "a.txt").write_text("Omar sold his boat.")
    refusal = run(*arguments, "a.txt", "--out", "out", cwd=tmp_path, status=2)
    assert f"{arguments[1]} only affects resolved text" in refusal.stderr and not (tmp_path / "out").exists()


def test_they_are_accepted_for_a_column_of_edits():
    done = run("predict", "--text", "Omar sold his boat.", "--replace", "all", "--columns", "entities,edits")
    assert [edit["text"] for edit in json.loads(done.stdout)["edits"]] == ["Omar's"]


def test_the_default_preset_in_a_file_is_the_profiles_own(tmp_path):
    (tmp_path / "c.toml").write_text('preset = "default"\nepochs = 1\nfolds = 1\n')
    run("train", SAMPLE, "--language", "universal", "--preset", "pair", "--config", "c.toml", cwd=tmp_path)
    expected = coref_nb.preset(**UNIVERSAL_SETTINGS).replace(epochs=1, folds=1)
    assert coref_nb.load_model(tmp_path / "coref.model").config == expected
