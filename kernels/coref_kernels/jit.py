"""The decorators of all compiled functions. These count no references, so they cannot allocate or return arrays."""

import contextlib
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numpy.typing import NDArray

from coref_kernels.cache import PACKAGE, cache_folder
from coref_kernels.interpreted import interpreted

Array = NDArray[Any]

IS_INTERPRETED = bool(getattr(numba.config, "DISABLE_JIT", False))


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls: lazily, without the GIL, and cached on disk where that is possible."""
    if IS_INTERPRETED:
        return interpreted(function)
    options = {"nogil": True, "error_model": "numpy", **_if_known(no_cfunc_wrapper=True, _nrt=False)}
    module = Path(function.__code__.co_filename)
    folder = cache_folder(module) if module.is_relative_to(PACKAGE) else None
    if folder is None:
        return numba.njit(**options)(function)
    config: Any = numba.config
    previous, config.CACHE_DIR = config.CACHE_DIR, str(folder)
    try:
        dispatcher = numba.njit(cache=True, **options)(function)
    finally:
        config.CACHE_DIR = previous
    with contextlib.suppress(AttributeError):
        _load_quickly(dispatcher._cache)
        _save_if_possible(dispatcher._cache)
    return dispatcher


def helper(function: Callable[..., Any]) -> Any:
    """Compile a function that only kernels call."""
    options = _if_known(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, _nrt=False)
    return numba.njit(error_model="numpy", **options)(function)


# The next three functions use Numba's internals, for speed alone. If those change, its ordinary behaviour remains.


def _if_known(**options: bool) -> dict[str, Any]:
    try:
        from numba.core.cpu import CPUTargetOptions
    except ImportError:
        return {}
    return {name: value for name, value in options.items() if hasattr(CPUTargetOptions, name)}


def _load_quickly(cache: Any) -> None:
    """Load machine code without first importing the whole compiler, which takes longer than most commands' work."""
    load_as_usual = cache.load_overload

    def load(*arguments: Any, **keywords: Any) -> Any:
        try:
            from numba.core.runtime import rtsys

            signature, context = arguments
            rtsys.initialize(context)
            return cache._load_overload(signature, context)
        except (EOFError, pickle.UnpicklingError):  # A damaged file: compile again.
            cache.flush()
            return None
        except Exception:
            return load_as_usual(*arguments, **keywords)

    cache.load_overload = load


def _save_if_possible(cache: Any) -> None:
    """A full disk costs the next run a compilation, and must not stop this one."""
    save_as_usual = cache.save_overload

    def save(*arguments: Any) -> None:
        with contextlib.suppress(OSError):
            save_as_usual(*arguments)

    cache.save_overload = save
