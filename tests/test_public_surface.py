"""The names that users' scripts depend on are those in fixtures/public_surface.txt.

After a deliberate change, rewrite that file with `python tests/test_public_surface.py`, and read its diff.
Removing or renaming anything in it breaks somebody's script.
"""

import dataclasses
import inspect
import json
import re
import tempfile
import typing
from enum import EnumType
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import typer
from typer.testing import CliRunner

import coref_nb
from coref_nb.commands.app import app
from coref_nb.config import PRESETS

PINNED = Path(__file__).parent / "fixtures" / "public_surface.txt"
TEXT = "Omar sold his boat."

# Members that the package's own modules share, and that the docs do not offer.
INTERNAL = {
    "Analysis": {"key", "rules", "systems"},
    "Model": {"calibration", "catalogue", "lexicon", "stages"},
    "Resolver": {"link", "locate", "own_model", "results"},
}
SET_BY_INIT = {"InputError": {"cause", "file", "line"}, "Result": {"text"}}
# Objects in JSON output whose keys are data, or are pinned elsewhere.
OPEN_ENDED = {"config", "stages", "training"}


def parameters(function):
    signature = inspect.signature(function)
    bare = [one.replace(annotation=one.empty) for one in signature.parameters.values() if one.name != "self"]
    return re.sub(r"<function .*? at \w+>", "<function>", str(inspect.Signature(bare)))


def library():
    for name in coref_nb.__all__:
        value = getattr(coref_nb, name)
        if not inspect.isclass(value):
            yield name + parameters(value)
            continue
        yield f"class {name}"
        members = {*vars(value), *inspect.get_annotations(value), *SET_BY_INIT.get(name, ())}
        members -= INTERNAL.get(name, set())
        for member in sorted(member for member in members if not member.startswith("_")):
            found = getattr(value, member, None)
            yield f"    {member}{parameters(found) if inspect.isfunction(found) else ''}"


def choices(annotation):
    if isinstance(annotation, EnumType):
        return "|".join(annotation)
    if typing.get_origin(annotation) is typing.Literal:
        return "|".join(typing.get_args(annotation))
    return "".join(map(choices, typing.get_args(annotation)))


def commands():
    settings = {field.name for field in dataclasses.fields(coref_nb.Config)}
    for name, command in typer.main.get_command(app).commands.items():
        yield f"coref-nb {name}"
        declared = inspect.signature(command.callback).parameters
        for one in command.params:
            if name == "train" and one.name in settings:
                continue
            spelling = " ".join([*one.opts, *one.secondary_opts])
            if not spelling.startswith("-"):
                spelling = one.name.upper()
            required = " (required)" * one.required
            yield f"    {spelling} {choices(declared[one.name].annotation)}".rstrip() + required
    yield "coref-nb train also has an option for each member of Config."
    yield f"Presets: {', '.join(PRESETS)}"


def outline(value, depth=1):
    """The keys of a JSON value, with those that hold the same on one line."""
    while isinstance(value, list) and value:
        value = value[0]
    groups = {}
    for key, inner in value.items() if isinstance(value, dict) else ():
        groups.setdefault(() if key in OPEN_ENDED else tuple(outline(inner, depth + 1)), []).append(key)
    for lines, keys in groups.items():
        yield "    " * depth + ", ".join(keys)
        yield from lines


def nested_names(kind):
    if pa.types.is_list(kind):
        return nested_names(kind.value_type)
    return {field.name: nested_names(field.type) for field in kind} if pa.types.is_struct(kind) else None


def outputs(folder):
    key = coref_nb.select(coref_nb.read_sample(), range(3))
    files = {"KEY": folder / "key.parquet", "RESPONSE": folder / "response.parquet", "TEXTS": folder / "texts.jsonl"}
    coref_nb.write(key, files["KEY"])
    coref_nb.write(coref_nb.load(threshold=0.9).predict_corpus(key), files["RESPONSE"])
    files["TEXTS"].write_text(json.dumps({"text": TEXT}))
    words = files | {"TEXT": TEXT, "FOLDER": folder / "shards"}
    for command in (
        "predict TEXTS --resolve",
        "bulk TEXTS --out FOLDER --resolve --json",
        "score KEY RESPONSE --intervals --compare KEY --per-document --json",
        "analyze KEY RESPONSE --json",
        "inspect --json",
        "inspect --text TEXT --link his --json",
    ):
        arguments = [str(words.get(word, word)) for word in command.split()]
        yield f"Output of {command}"
        yield from outline(json.loads(CliRunner().invoke(app, arguments, catch_exceptions=False).stdout))
    yield "Result.to_dict()"
    yield from outline(coref_nb.load().resolve(TEXT).to_dict())
    for title, path in {"a bulk shard": words["FOLDER"], "a Parquet corpus": files["RESPONSE"]}.items():
        yield f"Columns of {title}"
        yield from outline(nested_names(pa.struct(pq.read_table(path).schema)))


def surface(folder):
    return "\n\n".join(map("\n".join, (library(), commands(), outputs(folder)))) + "\n"


@pytest.mark.filterwarnings("ignore::coref_nb.errors.InputWarning")
def test_the_public_surface_is_as_pinned(tmp_path):
    assert surface(tmp_path) == PINNED.read_text(encoding="utf-8"), __doc__


def test_type_checkers_see_every_public_name():
    source = Path(coref_nb.__file__).with_suffix(".pyi").read_text(encoding="utf-8")
    assert [name for name in coref_nb.__all__ if f"import {name} as {name}\n" not in source] == []


def test_the_reference_page_has_every_public_name_with_its_first_parameters():
    page = (Path(__file__).parents[1] / "docs" / "reference.md").read_text(encoding="utf-8")
    calls = dict(re.findall(r"`(\w+)\((.*?)\)`", page))
    assert {*calls, *re.findall(r"`([A-Z]\w+)`", page)} == set(coref_nb.__all__)
    for name, shown in calls.items():
        assert ", ".join(inspect.signature(getattr(coref_nb, name)).parameters).startswith(shown), name


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        PINNED.write_text(surface(Path(scratch)), encoding="utf-8")
