"""Mapping a function on Dask. All that is sent belongs to a future, so nothing outlives the client, however it ends."""

import contextlib
import functools
import itertools
import pickle
import secrets
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from coref_nb.base.parallel import Item, Outcome, in_batches
from coref_nb.errors import InputError, warn
from coref_nb.jobs.bulk.inputs import InputFile
from coref_nb.jobs.bulk.manifest import build_of
from coref_nb.resolver.resolver import Resolver

if TYPE_CHECKING:  # Dask is an extra, and slow to import.
    from distributed import Client, Future

WAIT_FOR_WORKERS = 60  # seconds
_POLL_SECONDS = 1.0
_TASKS_PER_THREAD = 4
_BYTES_PER_TASK, _LEAST_FILE_BYTES = 16 << 20, 1 << 18
_CURES = {
    "release": "has another release of coref-nb; install the same on all",
    "model": "has another bundled model; install the same coref-nb on all",
    "features": "has another --features file; put the same one at the same path on all",
}


class DaskCluster:
    def __init__(self, client: "Client", address: str, resolver: Resolver) -> None:
        self._client, self._address, self._resolver = client, address, resolver
        self._build = build_of(resolver)
        self._count_threads()

    def map(self, function: Callable[[Item], Outcome], items: Iterable[Item]) -> Generator[Outcome, None, None]:
        """Like `map`. The function goes to each worker once, and a lost worker's tasks are run again elsewhere."""
        import cloudpickle

        sent = self._submit(bytes, cloudpickle.dumps((self._resolver, function)))
        setting = pickle.dumps((self._build, secrets.token_hex()))
        pending: deque[Future] = deque()
        for item in items:
            pending.append(self._submit(_call, setting, sent, pickle.dumps(item)))
            while len(pending) > _TASKS_PER_THREAD * self.threads:
                yield self._result(pending.popleft())
        while pending:
            yield self._result(pending.popleft())

    def map_files(self, function: Callable[[InputFile], Outcome], files: Iterable[InputFile]) -> Iterator[Outcome]:
        """Small files share a task."""
        batches = in_batches(files, lambda file: max(file.size, _LEAST_FILE_BYTES), _BYTES_PER_TASK)
        try:
            yield from itertools.chain.from_iterable(self.map(lambda batch: list(map(function, batch)), batches))
        except FileNotFoundError as error:
            cure = "mount it at the same path on all, or leave out --worker-io"
            raise InputError(f"a worker cannot find this input; {cure}", error.filename) from None

    def _submit(self, *call: Any) -> "Future":
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")  # Scattered data would die with its worker.
            return self._client.submit(*call, pure=False)

    def _result(self, future: "Future") -> Any:
        """Never waits without a limit: even a finished result is lost if its worker goes before it is fetched."""
        patience = _POLL_SECONDS
        while future.status != "error":  # A task's own TimeoutError is no reason to wait on.
            if time.monotonic() - self._counted > _POLL_SECONDS:
                self._count_threads()
            with contextlib.suppress(TimeoutError):
                return future.result(timeout=patience)
            if future.done():
                patience *= 2  # A large result takes a while to arrive.
        return future.result()

    def _count_threads(self) -> None:
        """Waits a while for workers if there are none."""
        try:
            while self._client.status == "running" and not (threads := sum(self._client.nthreads().values())):
                warn(f"the scheduler has no workers; waiting up to {WAIT_FOR_WORKERS} seconds for one")
                self._client.wait_for_workers(1, timeout=WAIT_FOR_WORKERS)
        except TimeoutError:
            cure = f"start some with `dask worker {self._address}`, and the same command resumes"
            raise InputError(f"the scheduler has no workers; {cure}") from None
        except OSError:
            raise CancelledError from None
        if self._client.status != "running":
            raise CancelledError
        self.threads, self._counted = threads, time.monotonic()


@contextlib.contextmanager
def cluster_at(address: str, resolver: Resolver) -> Iterator[DaskCluster]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("--scheduler needs Dask; install it with: pip install 'coref-nb[dask]'") from None
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler ({error}); check that it is running", address) from None
    with client, client.as_current():
        try:
            yield DaskCluster(client, address, resolver)
        except ImportError as error:
            raise InputError(f"a worker cannot load the job ({error}); install coref-nb on every worker") from None
        except KilledWorker:
            cure = "give them more memory or lower --max-length, and the same command resumes"
            raise InputError(f"one batch kept killing its workers; {cure}") from None
        except CancelledError:
            raise InputError("the scheduler was lost; start it again, and the same command resumes", address) from None


def stop_unless_wanted() -> None:
    """For a long task. Dask lets it run on after its client has gone, when it must write no more."""
    from distributed import get_client, get_worker

    worker = get_worker()
    if worker.get_current_task() not in get_client().processing([worker.address]).get(worker.address, ()):
        raise InputError("the run has stopped")


def _call(setting: bytes, function: bytes, item: bytes) -> Any:
    """A plain importable function: a pickled kernel would be compiled again on every worker."""
    return _loaded(setting, function)(pickle.loads(item))


@functools.lru_cache(maxsize=2)
def _loaded(setting: bytes, pickled: bytes) -> Any:
    """The function, if this worker would give the client's results."""
    from distributed import get_worker

    (wanted, _), worker = pickle.loads(setting), f"the worker {get_worker().address}"
    if wanted["release"] != version("coref-nb"):
        raise InputError(f"{worker} {_CURES['release']}")
    try:
        resolver, function = pickle.loads(pickled)
    except InputError as error:
        cause = f"{worker} cannot load the model ({error})"
        raise InputError(f"{cause}; put its files at the same paths on all") from None
    for name, value in build_of(resolver).items():
        if value != wanted[name]:
            raise InputError(f"{worker} {_CURES[name]}")
    return function
