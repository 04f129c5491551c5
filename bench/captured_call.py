"""One real call of a kernel, which can be made again and again."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

from limits import Arguments, arrays_in, bytes_in, work_of
from measuring import cpu_seconds
from tracing import kernels_called_through


class CapturedCall:
    """Of the calls that `job` makes of the kernel, the one with the most features or arcs, else the most bytes."""

    def __init__(self, kernel: str, job: Callable[[], object]) -> None:
        called, largest = set(), (-1, -1)

        def watch(name: str, dispatcher: Any, given: Arguments, call: Callable[[], Any]) -> Any:
            nonlocal largest
            called.add(name)
            if name == kernel and (size := ((work := work_of(name, given)).units, bytes_in(given.values()))) > largest:
                largest, self.work, self._dispatcher, self._given = size, work, dispatcher, given
                # The arrays themselves are kept, because some are views of others.
                self._saved = [(array, array.copy()) for array in arrays_in(given.values()) if array.flags.writeable]
            return call()

        with kernels_called_through(watch):
            job()
        if kernel not in called:
            raise SystemExit(f"the job never calls {kernel}; it calls {', '.join(sorted(called))}")
        self._restore()
        self._call()
        self._saved = [(array, saved) for array, saved in self._saved if array.tobytes() != saved.tobytes()]

    def repeat(self, seconds: float) -> list[float]:
        """The CPU time of each call. Whatever a call changes is put back before the next."""
        times: list[float] = []
        deadline = time.perf_counter() + seconds
        while not times or time.perf_counter() < deadline:
            self._restore()
            times.append(cpu_seconds(self._call))
        return times

    def _call(self) -> None:
        self._dispatcher(*self._given.values())

    def _restore(self) -> None:
        for array, saved in self._saved:
            np.copyto(array, saved)
