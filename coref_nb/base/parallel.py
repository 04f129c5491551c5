"""Serial kernels on a thread pool: results come in order, whatever the thread count."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from coref_nb.errors import InputError

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def thread_count(threads: int | None) -> int:
    """`threads`, or for None every core that this process may use."""
    if threads is None:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if threads < 1:
        raise InputError(f"threads must be at least 1, not {threads}")
    return threads


def ordered_map(
    function: Callable[[Item], Outcome], items: Iterable[Item], threads: int | None
) -> Generator[Outcome, None, None]:
    """Like `map`, reading only a few items ahead, so that memory does not grow with the input."""
    workers = thread_count(threads)
    if workers == 1:
        yield from map(function, items)
        return
    pool, pending = ThreadPoolExecutor(workers), deque[Future[Outcome]]()
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def in_batches(items: Iterable[Item], size_of: Callable[[Item], float], size: float) -> Iterator[list[Item]]:
    """Runs of items, each ended by the item with which it reaches `size`."""
    batch: list[Item] = []
    filled = 0.0
    for item in items:
        batch.append(item)
        filled += size_of(item)
        if filled >= size:
            yield batch
            batch, filled = [], 0.0
    if batch:
        yield batch
