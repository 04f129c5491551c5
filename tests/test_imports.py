"""Imports run one way, counting those inside functions and those for type checkers."""

import ast
import graphlib
import subprocess
import sys
from collections import defaultdict

import pytest

from command_line import ROOT
from coref_nb.commands.app import app

SOURCES = {
    ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__"): path
    for root, package in ((ROOT, "coref_nb"), (ROOT / "kernels", "coref_kernels"))
    for path in (root / package).rglob("*.py")
}


def imported_by(module):
    names = set()
    for node in ast.walk(ast.parse(SOURCES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            inner = (f"{node.module}.{alias.name}" for alias in node.names)
            names |= {name if name in SOURCES else node.module for name in inner}
    return names & SOURCES.keys()


@pytest.fixture(scope="module")
def imports():
    return {module: imported_by(module) for module in SOURCES}


def assert_no_cycle(graph):
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])), pytrace=False)


def test_no_cycle_between_modules(imports):
    assert_no_cycle(imports)


def test_no_cycle_between_packages(imports):
    def package(module):
        return ".".join(module.split(".")[:2])

    graph = defaultdict(set)
    for module, names in imports.items():
        graph[package(module)] |= set(map(package, names)) - {package(module)}
    assert_no_cycle(graph)


def test_kernels_do_not_import_the_library(imports):
    kernels = {module for module in SOURCES if module.startswith("coref_kernels")}
    assert set().union(*(imports[module] for module in kernels)) <= kernels


@pytest.mark.parametrize(
    "command", [[], *([command.callback.__name__] for command in app.registered_commands)], ids=str
)
def test_help_loads_nothing_heavy(command):
    arguments = [sys.executable, "-X", "importtime", ROOT / "cli.py", *command, "--help"]
    done = subprocess.run(arguments, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.stdout.startswith("Usage: coref-nb") and "typer" in loaded
    assert not loaded & {"numba", "numpy", "scipy", "pyarrow"}
