"""The slips of a first day: each gets a message that names the cure, and costs no data."""

import json
import os
import shutil
import subprocess

import duckdb
import pytest

import coref_nb
from command_line import COMMAND, run
from coref_nb.datasets.sample import SAMPLE_PATH

TEXT = "Omar sold his boat."


def test_duckdb_reads_the_results_when_a_file_name_is_not_utf8(tmp_path):
    (tmp_path / "articles").mkdir()
    try:
        (tmp_path / "articles" / os.fsdecode(b"caf\xe9.txt")).write_text(TEXT)
    except (OSError, UnicodeError):
        pytest.skip("this file system takes only Unicode names")
    run("predict", "articles", "--out", "out.jsonl", cwd=tmp_path)
    assert duckdb.read_json(str(tmp_path / "out.jsonl"))["id"].fetchall() == [("articles/caf\ufffd.txt",)]


@pytest.mark.parametrize("command", [("predict", "--text", TEXT), ("train",), ("analyze", SAMPLE_PATH)])
def test_an_output_named_as_a_new_folder_does_not_become_a_file(command, tmp_path):
    assert "name a file" in run(*command, "--out", "results/", cwd=tmp_path, status=2).stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("command", "cure"), [("train", "my.model"), ("analyze", ".html")])
def test_a_model_or_report_does_not_replace_a_corpus(command, cure, tmp_path):
    corpus = shutil.copy(SAMPLE_PATH, tmp_path / "dev.conllu")
    assert cure in run(command, SAMPLE_PATH, "--out", corpus, status=2).stderr
    assert corpus.read_bytes() == SAMPLE_PATH.read_bytes()


def test_a_text_in_place_of_a_file_points_to_the_option(tmp_path):
    assert "--text" in run("predict", TEXT, cwd=tmp_path, status=2).stderr
    assert "--text" not in run("predict", "my notes.txt", cwd=tmp_path, status=2).stderr
    (tmp_path / "my notes").write_text(TEXT)
    assert run("predict", "my notes", "my n*", cwd=tmp_path).stdout.count("[Omar]1") == 2


@pytest.mark.parametrize("command", ["predict", "bulk"])
def test_replace_is_not_ignored_without_resolve(command, tmp_path):
    refusal = run(command, SAMPLE_PATH, "--out", "out", "--replace", "all", cwd=tmp_path, status=2)
    assert "add --resolve" in refusal.stderr


def test_the_error_table_says_when_a_whole_file_was_left_out(tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    (tmp_path / "b.pdf").write_bytes(b"%PDF-1.4\n")
    run("bulk", "a.txt", "b.pdf", "--out", "out", cwd=tmp_path, status=3)
    assert "the whole file was left out" in json.loads((tmp_path / "out" / "_errors.jsonl").read_text())["cause"]


def test_version_and_short_help():
    assert run("--version").stdout.startswith("coref-nb 0.")
    assert run("score", "-h").stdout == run("score", "--help").stdout


@pytest.mark.parametrize(
    ("singletons", "key", "rules"),
    [("keep", "key.conllu", {}), ("drop", "key.conll", {}), ("keep", "key.conllu", {"singletons": "keep"})],
)
def test_the_dev_score_and_its_rules_are_those_of_score(singletons, key, rules, tmp_path):
    coref_nb.convert(SAMPLE_PATH, tmp_path / key, heads=True)
    settings = ("--singletons", singletons, "--epochs", 1, *(f"--dev-{name}={rule}" for name, rule in rules.items()))
    last_line = run("train", SAMPLE_PATH, "--dev", key, *settings, cwd=tmp_path).stdout.splitlines()[-1]
    run("predict", key, "--model", "coref.model", "--out", "response.conllu", cwd=tmp_path)
    scores = coref_nb.score(tmp_path / key, tmp_path / "response.conllu", **rules)
    assert last_line == f"CoNLL F1 on dev ({scores.rules}): {scores.conll:.2f}"


def test_output_is_utf_8_whatever_the_code_page():
    arguments = [*COMMAND, "inspect", "--text", "Łukasz sold his boat.", "--link", "his"]
    done = subprocess.run(arguments, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True, check=True)
    assert "Łukasz" in done.stdout.decode()
