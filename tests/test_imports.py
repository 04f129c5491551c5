"""Imports run one way, counting those inside functions and those for type checkers."""

import ast
import graphlib
import subprocess
import sys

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


# Each part of a package may import only those on later lines.
LAYERS = {
    "coref_nb": """
        commands integrations spacy_component
        jobs
        analysis
        resolver
        training
        model
        encoder
        features
        scoring
        annotation
        mentions
        discourse
        datasets
        formats markup
        language
        corpus
        base
        config
        decoding
        errors""",
    "coref_nb.formats": """
        rows
        reading writing gap
        edits
        splitting jsonlines
        streams paths word_pieces text_records
        parquet
        conll conllu
        common""",
    "coref_kernels": """
        learning results
        features
        linking
        mentions
        discourse
        annotation formats
        grammar
        base
        jit
        interpreted cache""",
}
KEPT_APART = {"analysis": {"model"}, "features": {"formats"}, "scoring": {"mentions", "model"}}


def parts_imported(imports, package):
    """Pairs of a part of the package and another part that it imports."""

    def part(module):
        return module.removeprefix(f"{package}.").partition(".")[0] if module.startswith(f"{package}.") else None

    pairs = {(part(module), part(name)) for module, names in imports.items() for name in names}
    return {(user, used) for user, used in pairs if user and used and user != used}


@pytest.mark.parametrize("package", LAYERS)
def test_layers_import_only_those_below(imports, package):
    level = {name: depth for depth, line in enumerate(LAYERS[package].splitlines()) for name in line.split()}
    pairs = parts_imported(imports, package)
    assert pairs and not {(user, used) for user, used in pairs if level[user] >= level[used]}


def test_layers_that_must_not_meet(imports):
    assert not {(user, used) for user, used in parts_imported(imports, "coref_nb") if used in KEPT_APART.get(user, ())}


def test_kernels_do_not_import_the_library(imports):
    kernels = {module for module in SOURCES if module.startswith("coref_kernels")}
    assert set().union(*(imports[module] for module in kernels)) <= kernels


@pytest.mark.parametrize(
    "command", [[], *([command.name or command.callback.__name__] for command in app.registered_commands)], ids=str
)
def test_help_loads_nothing_heavy(command):
    arguments = [sys.executable, "-X", "importtime", ROOT / "cli.py", *command, "--help"]
    done = subprocess.run(arguments, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.stdout.startswith("Usage: coref-nb") and "typer" in loaded
    assert not loaded & {"numba", "numpy", "scipy", "pyarrow"}
