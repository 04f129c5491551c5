"""Which files of a folder are read, and what is said of the others."""

import re
from pathlib import Path

import pytest

from bulk_support import SAMPLE
from command_line import run
from coref_nb import InputWarning, read, run_bulk
from coref_nb.formats import expand
from coref_nb.jobs.bulk.inputs import list_inputs

READ = ["_drafts/a.txt", "_preface.txt", "license/a.txt", "license.terms.2019.txt", "readme.csv", "readme.too.txt"]
SKIPPED = [".DS_Store", ".git", "LICENSE", "README.md", "_SUCCESS", "_committed_71", "_delta_log", "_drafts/.swap"]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make(*names):
    for path in map(Path, names):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("Hello.")


def named_in(warnings):
    (warning,) = warnings
    return sorted(path.rpartition("in/")[2] for path in re.search("skipped (.*);", str(warning.message))[1].split(", "))


@pytest.mark.parametrize("as_uri", [False, True])
def test_all_is_read_but_hidden_files_markers_and_notices_which_are_named(tmp_path, as_uri):
    make(*(f"in/{name}/0.json" if name in (".git", "_delta_log") else f"in/{name}" for name in READ + SKIPPED))
    with pytest.warns(InputWarning) as warnings:
        files = list_inputs((tmp_path / "in").as_uri() if as_uri else "in")
    assert [file.name.rpartition("in/")[2] for file in files] == READ
    assert named_in(warnings) == SKIPPED


def test_linked_folders_are_read_once():
    make("in/real/a.txt", "elsewhere/b.txt", "outside.txt")
    for link, target in {"alias": "real", "broken": "gone", "far": "../elsewhere", "real/up": "../.."}.items():
        Path("in", link).symlink_to(target)
    with pytest.warns(InputWarning) as warnings:
        assert expand("in") == ["in/far/b.txt", "in/real/a.txt"]
    assert named_in(warnings) == ["alias", "broken", "real/up"]


def test_a_command_names_a_skipped_file_once():
    make("in/README")
    Path("in/a.conllu").write_bytes(SAMPLE.read_bytes())
    assert run("analyze", "in", "--out", "page.html").stderr.count("skipped in/README;") == 1


@pytest.mark.filterwarnings("error::coref_nb.InputWarning")
def test_nothing_is_said_of_the_bookkeeping_in_a_bulk_folder(tmp_path):
    Path("bad.conllu").write_text("# newdoc id = bad\n1\tHi\t_\t_\t_\t_\t0\troot\t_\tEntity=(e1--1\n\n")
    assert run_bulk([SAMPLE, "bad.conllu"], "in/run").failures == 1
    assert read("in/run").names == read("in").names == read(SAMPLE).names
    assert len(list_inputs((tmp_path / "in").as_uri())) == 1
    make("in/_SUCCESS", "in/run/README")
    with pytest.warns(InputWarning) as warnings:
        read("in")
    assert named_in(warnings) == ["_SUCCESS", "run/README"]


@pytest.mark.parametrize("pattern", ["./in/**", "in/**/*", "in/*"])
def test_a_pattern_that_matches_a_folder_and_its_files_reads_each_once(pattern):
    make("in/a.txt", "in/deep/b.txt")
    assert list(map(Path, expand(pattern))) == [Path("in/a.txt"), Path("in/deep/b.txt")]
