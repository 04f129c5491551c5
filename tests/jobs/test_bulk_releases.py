"""Folders that another release began or finished."""

import json
import os
import shutil
from pathlib import Path

import pytest

from bulk_support import errors_in, files_in, rows_in, write_json_lines
from command_line import FIXTURES
from coref_nb import InputError, run_bulk
from coref_nb.errors import InputWarning
from coref_nb.jobs.bulk import manifest


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def upgrade(monkeypatch):
    return lambda: monkeypatch.setattr(manifest, "version", lambda _: "99.0")


@pytest.fixture
def version_1(upgrade):
    """The stored folder beside its input, which is made again from the folder's own rows."""
    shutil.copytree(FIXTURES / "bulk-v1", "out")
    rows = [{"id": row["id"], "text": row["text"]} for row in rows_in("out")]
    write_json_lines("sample.jsonl", [{"id": "bad"}, *rows])
    _, modified = json.loads(Path("out/_run.json").read_text())["inputs"]["sample.jsonl"]
    os.utime("sample.jsonl", ns=(modified, modified))
    upgrade()


def untouched(folder):
    return files_in(folder), {path.name: path.stat().st_mtime_ns for path in Path(folder).iterdir()}


def stop_after(shards):
    for path in [Path("out/_SUCCESS"), *sorted(Path("out").glob("part-*"))[shards:]]:
        path.unlink()


def test_a_finished_folder_of_version_1_is_reported_and_left_intact(version_1):
    before = untouched("out")
    with pytest.warns(InputWarning, match="finished by release 0.1.0"):
        summary = run_bulk("sample.jsonl", "out", resolve=True)
    assert vars(summary) == {"documents": 3, "tokens": 522, "failures": 1, "shards": 2, "reused_shards": 2}
    assert untouched("out") == before and errors_in("out")[0]["id"] == "bad"
    row = rows_in("out")[1]
    assert [row["text"][start:end] for start, end in row["clusters"][0][:2]] == ["Nadia", "she"]
    with pytest.raises(InputError, match="another resolve setting"):
        run_bulk("sample.jsonl", "out")


@pytest.mark.parametrize("shards", [0, 1])
def test_an_unfinished_folder_of_another_release_is_refused_and_left_readable(version_1, shards):
    stop_after(shards)
    before = untouched("out")
    with pytest.raises(InputError, match="release 0.1.0 began it.*finish it with coref-nb 0.1.0"):
        run_bulk("sample.jsonl", "out", resolve=True)
    assert untouched("out") == before
    assert not shards or rows_in("out")[0]["clusters"]
