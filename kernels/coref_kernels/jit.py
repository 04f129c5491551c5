"""The two decorators that every compiled function uses, and where compiled code is cached."""

import functools
import hashlib
import os
import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numpy.typing import NDArray

Array = NDArray[Any]

_PACKAGE = Path(__file__).parent
_KERNEL_IMPORT = re.compile(r"^from coref_kernels\.([\w.]+) import", re.MULTILINE)


class _QuickCache(FunctionCache):
    """Loads machine code without first importing the whole compiler, which takes longer than most commands' work."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls: lazily, without the GIL, and cached on disk where that is possible."""
    dispatcher: Any = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)  # type: ignore[call-overload]
    folder = _cache_folder(Path(function.__code__.co_filename))
    if folder is not None and not numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        config: Any = numba.config
        previous, config.CACHE_DIR = config.CACHE_DIR, str(folder)
        try:
            dispatcher._cache = _QuickCache(function)
        finally:
            config.CACHE_DIR = previous
    return dispatcher


def helper(function: Callable[..., Any]) -> Any:
    """Compile a function that only kernels call. It counts no references, so it cannot allocate or return arrays."""
    options = {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return numba.njit(error_model="numpy", **options)(function)  # type: ignore[call-overload]


@functools.cache
def _cache_folder(source: Path) -> Path | None:
    """A writable folder named after everything the module's kernels are compiled from.

    Numba notices neither a changed callee in another file nor a change of bounds checking.
    """
    digest = hashlib.sha256(os.environ.get("NUMBA_BOUNDSCHECK", "").encode())
    try:
        for path in sorted(_sources_of(source)):
            digest.update(path.read_bytes())
        folder = _cache_root() / f"{source.stem}-{digest.hexdigest()[:16]}"
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError):
        return None  # Cache files are pickles, so a shared temporary folder is no safe fallback.
    return folder


@functools.cache
def _sources_of(source: Path) -> frozenset[Path]:
    imported = _KERNEL_IMPORT.findall(source.read_text(encoding="utf-8"))
    return frozenset({source}).union(*(_sources_of(_PACKAGE / f"{name.replace('.', '/')}.py") for name in imported))


def _cache_root() -> Path:
    if chosen := os.environ.get("COREF_NB_CACHE"):
        return Path(chosen)
    return (
        Path(os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache") / "coref-nb"
    )
