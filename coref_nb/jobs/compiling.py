"""Shortening the wait for kernels: by compiling them on several cores or, for a short text, not at all.

Numba compiles one function at a time, so the others go to further processes. A scout resolves a short text without
the compiler and notes each kernel's argument types. Compilers then work through that list from its end, while whoever
asked starts from the beginning, and they meet in the cache on disk.
"""

import atexit
import contextlib
import gc
import os
import pickle
import pkgutil
import subprocess
import sys
import threading
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from coref_kernels.cache import is_cached, writable_cache
from coref_nb.base.parallel import thread_count

TEXT = 'Omar Haddad sold his boat to Maria Lopez. "I miss it," he told her. Ms. Lopez said that the boat was hers.'
_MOST_COMPILERS = 7  # Each takes a few hundred megabytes, and compiles shared helpers again.
_OBJECTS_PER_COLLECTION = 100_000  # The compiler makes many objects and little garbage.
_MOST_INTERPRETED = 500  # characters
_TELLING = ("annotation/parser.py", "linking/reporting.py")  # With these compiled, so is most that a text needs.
Call = tuple[str, tuple[Any, ...]]  # a kernel's name and the types of its arguments


def interpret_if_quicker(characters: int) -> None:
    """Run this process's kernels as plain Python, if that is done long before they would be compiled."""
    if characters <= _MOST_INTERPRETED and "coref_kernels.jit" not in sys.modules and not all(map(is_cached, _TELLING)):
        os.environ["NUMBA_DISABLE_JIT"] = "1"
        import numba

        numba.config.reload_config()


def on_first_compile(action: Callable[[str], None]) -> None:
    """Call `action` with its cache folder when the first kernel has to be compiled."""
    from numba.core import event

    class Listener(event.Listener):
        is_first = True

        def on_start(self, started: event.Event) -> None:
            if self.is_first and (path := started.data["dispatcher"].stats.cache_path):
                self.is_first = False
                action(path)

        def on_end(self, _: event.Event) -> None:
            pass

    event.register("numba:compile", Listener())


def share_compiling(threads: int | None) -> None:
    """If a kernel has to be compiled into a nearly empty cache, set the other cores to work on the rest."""

    def share(path: str) -> None:
        gc.set_threshold(_OBJECTS_PER_COLLECTION)
        with contextlib.suppress(OSError, RuntimeError):
            if Path(path).is_relative_to(writable_cache()) and not any(map(is_cached, _TELLING)):
                compile_ahead(thread_count(threads))

    on_first_compile(share)


def compile_ahead(cores: int) -> None:
    """Start to compile what resolving a text needs, on the other cores. That stops when this process does."""
    if cores > 1:
        threading.Thread(target=_share_out, args=(min(cores - 1, _MOST_COMPILERS),), daemon=True).start()


def _share_out(compilers: int) -> None:
    with contextlib.suppress(OSError):  # Without this help, the caller compiles everything itself.
        calls = _start("_scout", NUMBA_DISABLE_JIT="1").communicate()[0].splitlines(keepends=True)[::-1]
        for number in range(compilers if calls else 0):
            share = b"".join(calls[number::compilers])
            threading.Thread(target=_start("_compile").communicate, args=(share,), daemon=True).start()


def _start(function: str, **variables: str) -> "subprocess.Popen[bytes]":
    program = f"import sys; sys.path[:] = {sys.path!r}; from {__name__} import {function}; {function}()"
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([sys.executable, "-c", program], env=os.environ | variables, **pipes)
    atexit.register(process.kill)
    return process


def _scout() -> None:
    """Print a line for each kernel that Python calls. This must run before any kernel is imported."""
    import numba

    from coref_kernels import interpreted

    calls: dict[Call, None] = {}
    interpret, running = interpreted.interpreted, list[str]()

    def noting(function: Callable[..., Any]) -> Callable[..., Any]:
        name, plain = f"{function.__module__}:{function.__name__}", interpret(function)

        def call(*arguments: Any) -> Any:
            if not running:
                calls[name, tuple(map(numba.typeof, arguments))] = None
            running.append(name)
            result = plain(*arguments)
            running.pop()
            return result

        return call

    interpreted.interpreted = noting
    from coref_nb.resolver.resolver import load

    try:
        load().resolve(TEXT)
    finally:
        # Two processes that cache different versions of one kernel at once can confuse Numba's index.
        versions = Counter(name for name, _ in calls)
        print(*(pickle.dumps(call).hex() for call in calls if versions[call[0]] == 1), sep="\n")


def _compile() -> None:
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    parent = os.getppid()
    for line in sys.stdin.readlines():
        if os.getppid() != parent:  # It was stopped by a signal, and could not stop this process.
            return
        name, types = pickle.loads(bytes.fromhex(line))
        pkgutil.resolve_name(name).compile(types)
