"""Archives, atomic outputs, and the cache of compiled kernels."""

import gzip
import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from coref_kernels import jit
from coref_nb import InputError
from coref_nb.base.archive import read_archive, write_archive
from coref_nb.base.output import check_output, open_output


def test_an_archive_gives_back_its_arrays(tmp_path):
    arrays = {
        "matrix": np.arange(12, dtype=np.float32).reshape(3, 4).T,
        "empty": np.zeros((0, 2), np.uint64),
        "flags": np.array([True, False]),
        "as compressible as a bomb": np.zeros(100_000, np.int16),
    }
    write_archive(tmp_path / "a", "table", 2, {"é": [1]}, arrays)
    meta, found = read_archive(tmp_path / "a", "table", 3)
    assert meta == {"é": [1]} and list(found) == list(arrays)
    for name, array in found.items():
        np.testing.assert_array_equal(array, arrays[name], strict=True)
        assert array.flags.writeable and array.flags.c_contiguous


@pytest.mark.parametrize(
    "name, kind, newest, cause",
    [
        ("a", "table", 1, "version 2.*upgrade"),
        ("a", "model", 2, "not a coref-nb model"),
        ("b", "table", 2, "cannot read"),
    ],
)
def test_the_wrong_archive_is_refused(tmp_path, name, kind, newest, cause):
    write_archive(tmp_path / "a", "table", 2, {}, {})
    with pytest.raises(InputError, match=cause):
        read_archive(tmp_path / name, kind, newest)


def test_an_interrupted_output_leaves_the_old_file(tmp_path):
    (tmp_path / "out").write_text("old")
    with pytest.raises(KeyboardInterrupt), open_output(tmp_path / "out") as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "old")]


def test_an_output_keeps_links_and_permissions_and_compresses(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link.gz").symlink_to("real")
    with open_output(tmp_path / "link.gz") as file:
        file.write(b"new")
    assert (tmp_path / "link.gz").is_symlink() and stat.S_IMODE((tmp_path / "real").stat().st_mode) == 0o600
    assert gzip.decompress((tmp_path / "real").read_bytes()) == b"new"


def test_outputs_that_are_refused(tmp_path):
    (tmp_path / "in").touch()
    (tmp_path / "soft").symlink_to("in")
    (tmp_path / "hard").hardlink_to(tmp_path / "in")
    causes = {"in": "overwrite", "soft": "overwrite", "hard": "overwrite", ".": "a folder", "no/out": "does not exist"}
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            check_output(tmp_path / name, [None, tmp_path / "in"])


CALLER = """
from coref_kernels.nested.callee import element
from coref_kernels.jit import kernel

@kernel
def call(values, index):
    return element(values, index)
"""
CALLEE = """
from coref_kernels.jit import helper

@helper
def element(values, index):
    return values[index] + {}
"""
PROGRAM = """
import numpy
from coref_kernels.caller import call
try:
    print(call(numpy.arange(4)[:2], 2), "cached" if call.stats.cache_hits else "compiled")
except IndexError:
    print("checked")
"""
# File modes would not stop a test that runs as root.
FORBID_WRITING_THE_CACHE = """
import os, sys
def forbid(event, arguments):
    if event == "open" and str(arguments[0]).startswith(os.environ["COREF_NB_CACHE"]):
        if arguments[2] & (os.O_WRONLY | os.O_RDWR):
            raise PermissionError
sys.addaudithook(forbid)
"""


def test_the_kernel_cache_is_never_stale_and_never_required(tmp_path):
    package = tmp_path / "coref_kernels"
    (package / "nested").mkdir(parents=True)
    for name in ("jit.py", "cache.py", "interpreted.py"):
        shutil.copy(Path(jit.__file__).with_name(name), package)
    for name, source in {"__init__": "", "caller": CALLER, "nested/callee": CALLEE.format(10)}.items():
        (package / f"{name}.py").write_text(source)

    def outcome(prelude="", **variables):
        environment = os.environ | {"COREF_NB_CACHE": str(tmp_path / "cache"), "NUMBA_BOUNDSCHECK": "0"} | variables
        command = [sys.executable, "-B", "-c", prelude + PROGRAM]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).strip()

    assert [outcome(), outcome()] == ["12 compiled", "12 cached"]
    for source in package.rglob("*.py"):  # as in a container's image
        os.utime(source, (whole := int(source.stat().st_mtime), whole))
    assert outcome() == "12 cached"
    assert outcome(NUMBA_BOUNDSCHECK="1") == "checked"
    (package / "nested" / "callee.py").write_text(CALLEE.format(20))
    assert outcome() == "22 compiled"
    (package / "unrelated.py").write_text(CALLEE.format(30))
    assert outcome() == "22 cached"
    files = set(tmp_path.rglob("*"))
    (temporary := tmp_path / "temporary").mkdir()
    assert outcome(FORBID_WRITING_THE_CACHE, TMPDIR=str(temporary)) == "22 cached"
    temporary.rmdir()  # The private copy is gone.
    assert outcome(COREF_NB_CACHE=str(package / "caller.py" / "not a folder")) == "22 compiled"
    assert set(tmp_path.rglob("*")) == files
