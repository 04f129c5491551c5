"""Shortening the wait for kernels: by compiling them on several cores or, for a short text, not at all.

Numba compiles one function at a time, so the others go to further processes. A scout resolves a short text without
the compiler and notes each kernel's argument types. Compilers then work through that list from its end, while whoever
asked starts from the beginning, and they meet in the cache on disk.
"""

import atexit
import contextlib
import logging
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

import coref_nb
from coref_kernels.cache import is_cached, writable_cache
from coref_nb.base.output import locked
from coref_nb.base.parallel import thread_count
from coref_nb.errors import InputError

TEXT = 'Omar Haddad sold his boat to Maria Lopez. "I miss it," he told her. Ms. Lopez said that the boat was hers.'
_NOTICE = "coref-nb is compiling kernels for this machine; this can take a minute. `coref-nb compile` does it ahead."
_MOST_INTERPRETED = 500  # characters
# With these compiled, so is most that a text needs, even if the compiling was interrupted.
_TELLING = ("annotation/parser.py", "mentions/describe.py", "linking/sieving.py", "linking/reporting.py")
_asked = threading.Lock()  # taken for good by the first call


def interpret_if_quicker(characters: int) -> None:
    """Run this process's kernels as plain Python, if that is done long before they would be compiled."""
    if characters <= _MOST_INTERPRETED and "coref_kernels.jit" not in sys.modules and not all(map(is_cached, _TELLING)):
        os.environ["NUMBA_DISABLE_JIT"] = "1"
        import numba

        numba.config.reload_config()


def on_first_compile(action: Callable[[], None]) -> None:
    """Call `action` when the first kernel has to be compiled."""
    from numba.core import event

    class Listener(event.Listener):
        is_first = True

        def on_start(self, started: event.Event) -> None:
            if self.is_first and started.data["dispatcher"].py_func.__module__.startswith("coref_kernels."):
                self.is_first = False
                action()

        def on_end(self, _: event.Event) -> None:
            pass

    event.register("numba:compile", Listener())


def share_compiling(threads: int | None, most: int = 8) -> None:
    """If most kernels have to be compiled, say so and set other cores to work. A process's first call decides."""
    compilers = min(thread_count(threads), most) - 1  # Each takes a few hundred megabytes.

    def share() -> None:
        if not all(map(is_cached, _TELLING)):
            logging.getLogger("coref_nb").warning(_NOTICE)
            if compilers and Path(sys.executable or "").name.lower().startswith("python"):  # Not a frozen program.
                threading.Thread(target=_share_out, args=(compilers,), daemon=True).start()

    if _asked.acquire(blocking=False):
        on_first_compile(share)


def _share_out(compilers: int) -> None:
    """Of the processes that use one cache, only one starts others. Each compiles what it still lacks."""
    with contextlib.suppress(OSError, RuntimeError, InputError), contextlib.ExitStack() as running:
        running.enter_context(locked(writable_cache() / "lock"))
        calls = _start("_scout", NUMBA_DISABLE_JIT="1").communicate()[0].splitlines(keepends=True)[::-1]
        for number in range(compilers if calls else 0):
            with running.enter_context(_start("_compile")).stdin as share:  # type: ignore[union-attr]
                share.writelines(calls[number::compilers])


def _start(function: str, **variables: str) -> "subprocess.Popen[bytes]":
    program = f"import sys; sys.path[:] = {list(map(str, sys.path))}; from {__name__} import {function}; {function}()"
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([sys.executable, "-c", program], env=os.environ | variables, **pipes)
    atexit.register(process.kill)
    return process


def _scout() -> None:
    """Print a line for each kernel that Python calls. This must run before any kernel is imported."""
    import numba

    from coref_kernels import interpreted

    calls: dict[tuple[str, tuple[Any, ...]], None] = {}  # a kernel's name and the types of its arguments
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
    try:
        coref_nb.load().resolve(TEXT).to_dict()
    finally:
        # Two processes that cache different versions of one kernel at once can confuse Numba's index.
        versions = Counter(name for name, _ in calls)
        print(*(pickle.dumps(call).hex() for call in calls if versions[call[0]] == 1), sep="\n")


def _compile() -> None:
    parent = os.getppid()
    for line in sys.stdin.readlines():
        if os.getppid() != parent:  # It was stopped by a signal, and could not stop this process.
            return
        name, types = pickle.loads(bytes.fromhex(line))
        pkgutil.resolve_name(name).compile(types)
