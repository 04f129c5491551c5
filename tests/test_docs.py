"""The examples of the README and of each page in docs/, run in order from an empty folder.

- A block whose first line is `# NAME.EXT` is a file, and is saved under that name.
- A Python block is run as a script.
- A `coref-nb` command is run, with part of the sample standing in for each corpus that it names. In a `console` block,
  one that needs no stand-in must print the lines below it, where `...` matches anything.
- A command that needs more, such as the network, has only its arguments checked.
"""

import doctest
import importlib.util
import itertools
import re
import shlex
import subprocess
import sys
import textwrap
import warnings
from pathlib import Path

import pytest
import typer

import coref_nb
from command_line import ROOT, run
from coref_nb.commands.app import app

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"# (\w+\.\w+)\n")
COMMAND = re.compile(r"(?:^|&& |\| )(?:coref-nb|python cli\.py) (.*)")
CORPUS = re.compile(r"[\w.-]+\.(conll|conllu|jsonlines|parquet)(\.gz)?")
PATH_OR_VARIABLE = re.compile(r"\S*[/*$:]\S*|[\w.-]+\.[a-z]+|[A-Z]{3,}\S*|-")
OPTIONAL_PACKAGES = ("spacy", "en_core_web_sm", "duckdb", "pandas", "distributed", "onnxruntime", "presidio_analyzer")


def blocks_of(page):
    return [(language, textwrap.dedent(text)) for language, text in BLOCK.findall(page.read_text(encoding="utf-8"))]


def commands_of(language, block):
    """The arguments of each `coref-nb` command, with the output shown for it, if any."""
    block = block.replace("\\\n", "")
    for entry in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:] if language == "console" else block.splitlines():
        line, _, shown = entry.partition("\n")
        if found := COMMAND.search(line):
            words = shlex.split(found[1], comments=True)
            arguments = list(itertools.takewhile(lambda word: word not in ("<", ">", "|", "&&"), words))
            yield arguments, shown.strip() if arguments == words else ""


def missing_inputs(arguments):
    named = (word for before, word in itertools.pairwise(arguments) if before not in ("--out", "--text", "--link"))
    return [word for word in named if PATH_OR_VARIABLE.fullmatch(word) and not Path(word).exists()]


def check_command(arguments, shown):
    missing = missing_inputs(arguments)
    if arguments[0] == "download" or not all(map(CORPUS.fullmatch, missing)):
        typer.main.get_command(app).commands[arguments[0]].make_context(arguments[0], arguments[1:])
        return
    with warnings.catch_warnings(action="ignore", category=coref_nb.InputWarning):
        for name in missing:
            coref_nb.write(coref_nb.select(coref_nb.read_sample(), range(4)), name)
    printed = run(*arguments, stdin=subprocess.DEVNULL).stdout.strip()
    if shown and not any(map(CORPUS.fullmatch, arguments)) and arguments[0] != "train":  # It prints how long it took.
        assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), f"{arguments}:\n{printed}"


@pytest.mark.parametrize("page", [page for page in PAGES if blocks_of(page)], ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    absent = set()
    for language, block in blocks_of(page):
        if named := FILE_NAME.match(block):
            Path(named[1]).write_text(block, encoding="utf-8")
        elif language == "python":
            needed = {name for name in OPTIONAL_PACKAGES if name in block and not importlib.util.find_spec(name)}
            absent |= needed
            if not needed:
                done = subprocess.run([sys.executable, "-c", block], capture_output=True, text=True)
                assert done.returncode == 0, f"{block}\n{done.stderr}"
        elif language in ("sh", "bash", "console"):
            for arguments, shown in commands_of(language, block):
                check_command(arguments, shown)
    if absent:
        pytest.skip(f"the examples passed, but for those that need {', '.join(sorted(absent))}")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    targets = re.findall(r"\]\((?!\w+:)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
