"""A damaged or inconsistent model file is refused, or is harmless."""

import copy
import json
import random
import struct
import tracemalloc
import zlib

import numpy as np
import pytest

import coref_nb
from coref_nb import InputError, load_model
from coref_nb.base.archive import read_archive, write_archive
from coref_nb.corpus.selection import select
from coref_nb.model.file import FORMAT_VERSION
from coref_nb.model.prediction import predict
from coref_nb.resolver.inspection import describe_model
from resolver_support import sample

ODD_VALUES = [None, True, -1, 0, 1, 2**31, 2**70, 1e308, float("nan"), "", "x", "entity_size", [], [[]], [0, 2**40], {}]
PREFIX = struct.Struct("<8sIII")


@pytest.fixture(scope="module")
def intact(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "intact"
    coref_nb.train(select(sample(), [0, 1]), coref_nb.preset(epochs=1, min_count=5), threads=1).save(path)
    return path


def is_refused(path):
    try:
        model = load_model(path)
    except InputError as error:
        assert error.file == str(path)
        return True
    found = predict(select(sample(), [0]), model).mentions
    assert np.all((found.confidence >= 0) & (found.confidence <= 1)) and describe_model(model)
    return False


def spoil(tree, dice):
    """Replace or remove one value somewhere in nested lists and dictionaries."""
    key = dice.choice(list(tree) if isinstance(tree, dict) else range(len(tree)))
    if tree[key] and isinstance(tree[key], dict | list) and dice.random() < 0.85:
        spoil(tree[key], dice)
    elif dice.random() < 0.15:
        del tree[key]
    else:
        tree[key] = dice.choice(ODD_VALUES)


def parts_of(path):
    content = path.read_bytes()
    end = PREFIX.size + PREFIX.unpack_from(content)[2]
    return json.loads(content[PREFIX.size : end]), content[end:]


def write_with_checksum(path, header, body):
    header = json.dumps(header).encode()
    path.write_bytes(PREFIX.pack(b"COREFNB\n", FORMAT_VERSION, len(header), zlib.crc32(header + body)) + header + body)


def test_truncation_and_flipped_bits_are_refused(intact, tmp_path):
    content, dice, path = intact.read_bytes(), random.Random(0), tmp_path / "model"
    assert not is_refused(intact)
    for at in [*range(24), *dice.sample(range(len(content)), 60), len(content) - 1]:
        for damaged in (content[:at], content[:at] + bytes([content[at] ^ 1 << at % 8]) + content[at + 1 :]):
            path.write_bytes(damaged)
            assert is_refused(path), at


def test_a_spoiled_header_with_a_right_checksum(intact, tmp_path):
    (header, body), dice, outcomes = parts_of(intact), random.Random(1), set()
    for trial in range(250):
        spoiled = copy.deepcopy(header)
        spoil(spoiled["meta"] if trial % 2 else spoiled, dice)
        write_with_checksum(tmp_path / "model", spoiled, body)
        outcomes.add(is_refused(tmp_path / "model"))
    assert outcomes == {True, False}


def test_spoiled_arrays_with_a_right_checksum(intact, tmp_path):
    meta, arrays = read_archive(intact, "model", FORMAT_VERSION)
    changes = (
        lambda array: array[:0],
        lambda array: array[1:],
        lambda array: array[::-1],
        lambda array: array[None],
        lambda array: array.astype(np.int32, casting="unsafe"),
        np.zeros_like,
        lambda array: np.full(array.nbytes, 0xFF, np.uint8).view(array.dtype),
        lambda array: np.full_like(array, 9e11 if array.dtype.kind == "f" else 4),
    )
    for name, array in arrays.items():
        refusals = []
        for change in changes:
            write_archive(tmp_path / "model", "model", FORMAT_VERSION, meta, arrays | {name: change(array)})
            refusals.append(is_refused(tmp_path / "model"))
        assert refusals[3] and refusals[4], name


@pytest.mark.parametrize("claimed", [10, 50_000_000, 2**45])
def test_no_claim_makes_a_huge_allocation(intact, tmp_path, claimed):
    header, _ = parts_of(intact)
    bomb = zlib.compress(bytes(50_000_000), 1)
    header["arrays"] = [{"name": "links.keys", "dtype": "|u1", "shape": [claimed], "bytes": len(bomb)}]
    write_with_checksum(tmp_path / "model", header, bomb)
    tracemalloc.start()
    try:
        assert is_refused(tmp_path / "model") and tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


def test_a_newer_version_is_refused_as_such(intact, tmp_path):
    write_archive(tmp_path / "model", "model", FORMAT_VERSION + 1, *read_archive(intact, "model", FORMAT_VERSION))
    with pytest.raises(InputError, match=f"format version {FORMAT_VERSION + 1}.*upgrade"):
        load_model(tmp_path / "model")
