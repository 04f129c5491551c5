"""The decorators of all compiled functions. These count no references, so they cannot allocate or return arrays."""

import builtins
import functools
import gc
import operator
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba import types
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.runtime import rtsys
from numba.extending import lower_builtin, type_callable
from numpy.typing import NDArray

from coref_kernels.cache import PACKAGE, cache_folder
from coref_kernels.interpreted import interpreted

Array = NDArray[Any]

IS_INTERPRETED = bool(getattr(numba.config, "DISABLE_JIT", False))


class _Compiler(CompilerBase):
    """Numba's own, without its slow searches for closures and array expressions, which kernels do not use."""

    def define_pipelines(self) -> list[Any]:
        steps = DefaultPassBuilder.define_nopython_pipeline(self.state)
        steps.passes = [p for p in steps.passes if p[0].name() not in ("inline_closure_likes", "nopython_rewrites")]
        steps.finalize()
        return [steps]

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        resume = gc.enable if gc.isenabled() else gc.disable
        gc.disable()  # Compiling makes many objects and little garbage.
        try:
            return super().compile_extra(function)
        finally:
            resume()


# Reference counts slow the kernels down, and wrappers that nobody calls slow the compiler down.
_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "_nrt": False,
    "pipeline_class": _Compiler,
}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls: lazily, without the GIL, and cached on disk where that is possible."""
    if IS_INTERPRETED:
        return interpreted(function)
    module = Path(function.__code__.co_filename)
    folder = cache_folder(module) if module.is_relative_to(PACKAGE) else None
    config: Any = numba.config
    previous, config.CACHE_DIR = config.CACHE_DIR, str(folder or "")
    try:
        compiled = numba.njit(cache=folder is not None, nogil=True, **_OPTIONS)(function)
    finally:
        config.CACHE_DIR = previous
    # Loading cached code needs only the runtime. A full refresh, which compiling still does, imports all of Numba.
    compiled.targetctx = compiled.targetctx.subtarget(refresh=functools.partial(rtsys.initialize, compiled.targetctx))
    return compiled


def helper(function: Callable[..., Any]) -> Any:
    """Compile a function that only kernels call."""
    options: dict[str, Any] = {"forceinline": True, "no_cpython_wrapper": True}
    return numba.njit(**options, **_OPTIONS)(function)


def _extreme(plain: Callable[..., Any], beats: Callable[[Any, Any], bool]) -> Callable[..., Any]:
    """`min` or `max` of two as one instruction. Numba compiles the built-in ones anew for each combination of types."""

    def function(*values: Any, **options: Any) -> Any:
        return plain(*values, **options)

    @type_callable(function)
    def result_type(context: Any) -> Any:
        return lambda one, other: context.unify_types(types.unliteral(one), types.unliteral(other))

    @lower_builtin(function, types.Any, types.Any)
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = signature.return_type
        one, other = (context.cast(builder, *each, kind) for each in zip(values, signature.args, strict=True))
        is_better = context.get_function(beats, types.boolean(kind, kind))(builder, (other, one))
        return builder.select(is_better, other, one)

    return function


max, min = _extreme(builtins.max, operator.gt), _extreme(builtins.min, operator.lt)
