"""Where compiled code is kept. This module does not import Numba."""

import atexit
import functools
import hashlib
import os
import shutil
import tempfile
from pathlib import Path

PACKAGE = Path(__file__).parent


@functools.cache
def cache_folder() -> Path | None:
    """Where this process keeps compiled code. Numba reads no cache that it cannot write, so such a one is copied."""
    try:
        return writable_cache()
    except (OSError, RuntimeError):
        pass
    try:
        lasting = _lasting_folder()
        if not (files := list(lasting.glob("*/*.nb[ci]"))):
            return None
        copy = Path(tempfile.mkdtemp(prefix="coref-nb-"))  # Only its owner can enter it: cache files are pickles.
        atexit.register(shutil.rmtree, copy, ignore_errors=True)
        for file in files:
            (copy / file.parent.name).mkdir(exist_ok=True)
            shutil.copyfile(file, copy / file.relative_to(lasting))
    except (OSError, RuntimeError):
        return None
    return copy


def is_cached(kernel: str) -> bool:
    """Whether any version of a kernel, named as `module.function`, has been compiled."""
    try:
        return any(_lasting_folder().glob(f"*/{kernel}-*.nbi"))
    except (OSError, RuntimeError):
        return False


def writable_cache() -> Path:
    """The folder that keeps compiled code for later runs. Raises OSError, or RuntimeError if there is no home."""
    folder = _lasting_folder()
    folder.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=folder).close()
    return folder


def _lasting_folder() -> Path:
    """It is named after all kernel sources: Numba notices neither a changed callee nor a change of bounds checking."""
    return _cache_root() / _digest()


@functools.cache
def _digest() -> str:
    digest = hashlib.sha256(os.environ.get("NUMBA_BOUNDSCHECK", "").encode())
    for path in sorted(PACKAGE.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def _cache_root() -> Path:
    if chosen := os.environ.get("COREF_NB_CACHE"):
        return Path(chosen)
    return (
        Path(os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache") / "coref-nb"
    )
