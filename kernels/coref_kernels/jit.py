"""The decorators of all compiled functions. These count no references, so they cannot allocate or return arrays."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numpy.typing import NDArray

from coref_kernels.cache import PACKAGE, cache_folder
from coref_kernels.interpreted import interpreted

Array = NDArray[Any]

IS_INTERPRETED = bool(getattr(numba.config, "DISABLE_JIT", False))
# Reference counts slow the kernels down, and wrappers that nobody calls slow the compiler down.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls: lazily, without the GIL, and cached on disk where that is possible."""
    if IS_INTERPRETED:
        return interpreted(function)
    module = Path(function.__code__.co_filename)
    folder = cache_folder(module) if module.is_relative_to(PACKAGE) else None
    config: Any = numba.config
    previous, config.CACHE_DIR = config.CACHE_DIR, str(folder or "")
    try:
        return numba.njit(cache=folder is not None, nogil=True, **_OPTIONS)(function)
    finally:
        config.CACHE_DIR = previous


def helper(function: Callable[..., Any]) -> Any:
    """Compile a function that only kernels call."""
    return numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)
