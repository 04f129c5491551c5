"""Time and memory by stage and by kernel, taken from outside the library. It follows one thread only."""

import contextlib
import inspect
import pkgutil
import sys
import time
import tracemalloc
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any
from unittest import mock

from numba.core.registry import CPUDispatcher

from limits import Arguments, Work, bytes_in, work_of

OTHER = "everything else"
# A stage is the time in these functions of coref_nb, less the time in any stage that they call.
STAGES = {
    "load weights": ["model.file:load_model", "annotation.weights:read_weights"],
    "read": ["formats.reading:batches_of", "formats.rows.cutting:row_batches"],
    "parse": ["formats.reading:CorpusBatch.parse", "formats.rows.parsing:parse_rows"],
    "tokenise": ["language.tokenising:tokenise"],
    "tag and parse": ["annotation.builtin:fill_in"],
    "tokens, names and speech": ["mentions.document:analyse"],
    "candidates": ["model.detection:propose"],
    "choose spans": ["model.detection:span_graph", "model.detection:likely_spans"],
    "sieves": ["model.graphs:link_blocks"],
    "mention features": ["features.fields:FeatureTable.of"],
    "pair features": ["features.templates:Templates.basic_features"],
    "score arcs": ["model.linear:LinearStage.score", "training.examples:Examples.scores"],
    "induce templates": ["training.induction:induce_templates"],
    "collect features": ["training.dictionary:collect_features"],
    "instantiate": ["training.examples:Examples._instantiated"],
    "learn": ["training.fitting:Fitter.fit"],
    "shortlist entities": ["model.graphs:entity_graph"],
    "decode": ["model.decoding:decode_links", "model.clustering:cluster"],
    "render": ["formats.writing:render", "jobs.resolved:ResolvedRows.table"],
    "write": ["formats.writing:Writer.append", "model.file:Model.save"],
}


@dataclass
class StageCost:
    seconds: float = 0.0
    kernel_seconds: float = 0.0
    peak_bytes: int = 0  # traced in the whole process while this stage ran
    allocated_bytes: int = 0  # a lower bound: memory that is freed and taken again counts once
    work: list[Work] = field(default_factory=list)  # of its kernels


@dataclass
class KernelCost:
    seconds: float = 0.0
    largest_call_bytes: int = 0
    work: list[Work] = field(default_factory=list)


@contextlib.contextmanager
def kernels_called_through(wrapper: Callable[[str, Any, Arguments, Callable[[], Any]], Any]) -> Iterator[None]:
    """Every call of a kernel from Python goes to `wrapper(name, dispatcher, arguments by name, make_the_call)`."""
    plain_call = CPUDispatcher.__call__

    def call(dispatcher: Any, *arguments: Any, **keywords: Any) -> Any:
        name = f"{dispatcher.__module__.removeprefix('coref_kernels.')}.{dispatcher.__name__}"
        given = dict(zip(dispatcher.__code__.co_varnames, arguments, strict=False)) | keywords
        return wrapper(name, dispatcher, given, lambda: plain_call(dispatcher, *arguments, **keywords))

    with mock.patch.object(CPUDispatcher, "__call__", call):
        yield


class Trace:
    """One run of `job`, in CPU seconds. Following memory slows Python down, so take times from another run."""

    def __init__(self, job: Callable[[], object], memory: bool = False) -> None:
        self.stages: dict[str, StageCost] = defaultdict(StageCost)
        self.kernels: dict[str, KernelCost] = defaultdict(KernelCost)
        self._running = [OTHER]
        places = [(stage, f"coref_nb.{place}") for stage, places in STAGES.items() for place in places]
        functions = [pkgutil.resolve_name(place) for _, place in places]  # Imports them all before any is patched.
        with contextlib.ExitStack() as patches:
            patches.enter_context(kernels_called_through(self._call_kernel))
            for (stage, place), function in zip(places, functions, strict=True):
                self._patch(place, function, stage, patches)
            if memory:
                tracemalloc.start()
                patches.callback(tracemalloc.stop)
            self._bytes_before, self._since = 0, time.process_time()
            job()
            self._charge()

    @property
    def seconds(self) -> float:
        return sum(stage.seconds for stage in self.stages.values())

    def _patch(self, place: str, function: Any, stage: str, patches: contextlib.ExitStack) -> None:
        def timed(*arguments: Any, **keywords: Any) -> Any:
            with self._inside(stage):
                result = function(*arguments, **keywords)
            return self._timed_items(result, stage) if inspect.isgenerator(result) else result

        module, _, name = place.partition(":")
        owner, _, name = name.rpartition(".")
        if owner:
            patches.enter_context(mock.patch.object(pkgutil.resolve_name(f"{module}:{owner}"), name, timed))
            return
        for holder_name, holder in list(sys.modules.items()):
            if holder_name.startswith("coref_nb") and vars(holder).get(name) is function:
                patches.enter_context(mock.patch.object(holder, name, timed))

    def _timed_items(self, items: Iterator[Any], stage: str) -> Iterator[Any]:
        while True:
            with self._inside(stage):
                try:
                    item = next(items)
                except StopIteration:
                    return
            yield item

    @contextlib.contextmanager
    def _inside(self, stage: str) -> Iterator[None]:
        self._charge()
        self._running.append(stage)
        try:
            yield
        finally:
            self._charge()
            self._running.pop()

    def _charge(self) -> None:
        """Give the running stage what was spent since the last change of stage."""
        cost, (held, peak) = self.stages[self._running[-1]], tracemalloc.get_traced_memory()
        cost.seconds += time.process_time() - self._since
        cost.peak_bytes = max(cost.peak_bytes, peak)
        cost.allocated_bytes += peak - self._bytes_before
        tracemalloc.reset_peak()
        self._bytes_before, self._since = held, time.process_time()

    def _call_kernel(self, name: str, dispatcher: Any, given: Arguments, call: Callable[[], Any]) -> Any:
        entered, cost, work = time.process_time(), self.kernels[name], work_of(name, given)
        cost.work.append(work)
        self.stages[self._running[-1]].work.append(work)
        cost.largest_call_bytes = max(cost.largest_call_bytes, bytes_in(given.values()))
        started = time.process_time()
        self._since += started - entered  # No stage pays for this bookkeeping.
        result = call()
        seconds = time.process_time() - started
        cost.seconds += seconds
        self.stages[self._running[-1]].kernel_seconds += seconds
        return result
