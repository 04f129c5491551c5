"""Where compiled code is kept: a folder for each module of kernels. This module does not import Numba."""

import atexit
import functools
import hashlib
import os
import re
import shutil
import tempfile
from pathlib import Path

PACKAGE = Path(__file__).parent
_IMPORT = re.compile(r"^from coref_kernels([\w.]*) import (\([^)]*|.*)", re.MULTILINE)


@functools.cache
def cache_folder(module: Path) -> Path | None:
    """Where this process keeps a module's code. Numba reads no cache that it cannot write, so such a one is copied."""
    try:
        return writable_cache() / _digest(module)
    except (OSError, RuntimeError):
        pass
    try:
        lasting = _cache_root() / _digest(module)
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


def is_cached(module: str) -> bool:
    """Whether any kernel of a module, such as `annotation/parser.py`, has been compiled."""
    try:
        return any((_cache_root() / _digest(PACKAGE / module)).glob("*/*.nbi"))
    except (OSError, RuntimeError):
        return False


@functools.cache
def writable_cache() -> Path:
    """The folder that keeps compiled code for later runs. Raises OSError, or RuntimeError if there is no home."""
    folder = _cache_root()
    folder.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=folder).close()
    return folder


def _digest(module: Path) -> str:
    """Of all the sources that a module's code is made from: Numba notices no changed callee, nor bounds checking."""
    digest = hashlib.sha256(f"{module.name} {os.environ.get('NUMBA_BOUNDSCHECK', '')}".encode())
    sources = [module]
    for source in sources:
        content, imported = _read(source)
        digest.update(content)
        sources += [path for path in imported if path not in sources]
    return digest.hexdigest()[:16]


@functools.cache
def _read(module: Path) -> tuple[bytes, list[Path]]:
    """A module's hash, and the modules of this package that it imports."""
    source, imported = module.read_text(encoding="utf-8"), set[Path]()
    for dotted, names in _IMPORT.findall(source):
        path = PACKAGE.joinpath(*dotted.split("."))
        paths = [path / f"{name}.py" for name in re.findall(r"\w+", names)] if path.is_dir() else []
        imported |= {each for each in (path.with_suffix(".py"), *paths) if each.is_file()}
    return hashlib.sha256(source.encode()).digest(), sorted(imported)


def _cache_root() -> Path:
    if chosen := os.environ.get("COREF_NB_CACHE"):
        return Path(chosen)
    caches = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
    return Path(caches, "coref-nb")
