"""A bulk run from start, or from wherever it stopped, to finish."""

import contextlib
import functools
import itertools
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from coref_nb.base.arguments import of_type, path_of
from coref_nb.base.output import StrPath
from coref_nb.base.parallel import ordered_map, thread_count
from coref_nb.decoding import checked_encoding
from coref_nb.errors import InputError
from coref_nb.formats.paths import Paths
from coref_nb.formats.rows.cutting import BATCH_BYTES
from coref_nb.jobs.added import Added
from coref_nb.jobs.bulk import assignments
from coref_nb.jobs.bulk.cluster import Cluster, cluster_at
from coref_nb.jobs.bulk.folder import ERRORS, Folder, Shard
from coref_nb.jobs.bulk.inputs import ChangedInput, InputFile, list_inputs
from coref_nb.jobs.bulk.job import Job, Outcome
from coref_nb.jobs.bulk.manifest import Manifest, settings_of
from coref_nb.jobs.bulk.pieces import Content, Cutting, Position, size_of
from coref_nb.jobs.bulk.resuming import check_resumable
from coref_nb.jobs.bulk.storage import storage_at
from coref_nb.jobs.bulk.survey import output_schema
from coref_nb.resolver.resolver import Resolver, load

_LEAST_SHARD_BYTES, _MOST_SHARD_BYTES = 1_000_000, 64_000_000
_SHARDS_WANTED = 100
_LEAST_SECONDS = 0.001  # A coarse clock may not have moved yet.


@dataclass
class Summary:
    """The totals of a folder, whichever runs wrote it."""

    documents: int = 0
    tokens: int = 0
    failures: int = 0
    shards: int = 0
    reused_shards: int = 0  # found finished when this run began

    def add(self, shard: Shard, reused: bool = False) -> None:
        self.documents += shard.documents
        self.tokens += shard.tokens
        self.failures += len(shard.failures)
        self.shards += 1
        self.reused_shards += reused


class Progress(NamedTuple):
    bytes_read: int
    total_bytes: int
    documents: int
    failures: int
    tokens_per_second: float


def run_bulk(
    inputs: Paths,
    output: StrPath,
    resolver: Resolver | None = None,
    *,
    resolve: bool = False,
    columns: Iterable[str] = (),
    chunk_size: int | None = None,
    text_column: str | None = None,
    encoding: str | None = None,
    shard_bytes: int | None = None,
    scheduler: str | None = None,
    threads: int | None = None,
    progress: Callable[[Progress], None] | None = None,
    worker_io: bool = False,
) -> Summary:
    """Resolve files, folders, patterns or URIs into Parquet shards in `output`, resuming any run that is there.

    `output` is a folder or a URI. `shard_bytes` is about how much text a shard holds. `scheduler` is the address of a
    Dask scheduler, and with `worker_io` its workers read the inputs and write the shards themselves.
    """
    if shard_bytes is not None and shard_bytes < 1:
        raise InputError(f"shard_bytes must be at least 1, not {shard_bytes}")
    if worker_io and scheduler is None:
        raise InputError("--worker-io is for Dask workers; give --scheduler too")
    resolver = load() if resolver is None else of_type(resolver, Resolver, "load")
    folder, threads = Folder(storage_at(path_of(output))), thread_count(threads)
    added = Added.of(resolver, resolve, columns, chunk_size)
    encoding = checked_encoding(encoding)
    settings, files = settings_of(resolver, added, text_column, encoding), _inputs_outside(folder, inputs)
    with _resumable(folder), folder.claimed(), contextlib.ExitStack() as stack:
        workers = _Workers(stack, resolver, threads, scheduler, worker_io)
        manifest = folder.manifest()
        if manifest is None or (manifest.settings.get("release") != settings["release"] and not folder.shard_numbers()):
            size = shard_bytes or _shard_bytes_for(files)
            schema = output_schema(files, text_column, encoding, added, workers.map_files)
            manifest = Manifest.of(settings, files, size, min(size, BATCH_BYTES), schema)
            folder.begin(manifest)
        job = Job(resolver, added, manifest.schema)
        check_resumable(folder, manifest, settings, files, shard_bytes, job)
        return _Run(folder, files, manifest.cutting, job, workers, progress).finish()


def _inputs_outside(folder: Folder, inputs: Paths) -> list[InputFile]:
    if files := [file for file in list_inputs(inputs) if not folder.storage.holds(file)]:
        return files
    raise InputError("there is no input outside the output folder; choose another --out folder", folder.storage.shown)


@contextlib.contextmanager
def _resumable(folder: Folder) -> Iterator[None]:
    """A full disk or a lost connection says little by itself."""
    try:
        yield
    except ChangedInput as error:
        cure = "restore it with its modification time and the same command resumes, or name another --out folder"
        raise InputError(f"the file changed during the run; {cure}", error.args[0]) from None
    except OSError as error:
        cause = f"{error.strerror or error}; once that is mended, the same command resumes the run"
        raise OSError(error.errno, cause, error.filename or folder.storage.shown) from error


def _shard_bytes_for(files: list[InputFile]) -> int:
    return min(max(sum(file.size for file in files) // _SHARDS_WANTED, _LEAST_SHARD_BYTES), _MOST_SHARD_BYTES)


@dataclass
class _Workers:
    """Threads, or a cluster that is called on only once there is work."""

    stack: contextlib.ExitStack
    resolver: Resolver
    threads: int
    scheduler: str | None
    do_io: bool

    @functools.cached_property
    def cluster(self) -> Cluster:
        return self.stack.enter_context(cluster_at(str(self.scheduler), self.resolver))

    def map(self, job: Job, groups: Iterable[list[Content]]) -> Generator[Outcome, None, None]:
        yield from ordered_map(job, groups, self.threads) if self.scheduler is None else self.cluster.map(job, groups)

    def map_files(self, function: Callable[[InputFile], Any], files: Sequence[InputFile]) -> Iterator[Any]:
        if not self.do_io:
            return ordered_map(function, files, self.threads)
        return assignments.map_files(self.cluster, function, files)


class _Run:
    def __init__(
        self,
        folder: Folder,
        files: list[InputFile],
        cutting: Cutting,
        job: Job,
        workers: _Workers,
        progress: Callable[[Progress], None] | None,
    ) -> None:
        self.folder, self.files, self.cutting, self.job, self.workers = folder, files, cutting, job, workers
        self.summary, self.start = Summary(), Position()
        for shard in folder.shards():
            self.summary.add(shard, reused=True)
            self.start = shard.end
        self.meter = _Meter(progress, files, self.summary)

    def finish(self) -> Summary:
        folder, summary = self.folder, self.summary
        if folder.is_finished(summary.shards):
            if summary.failures and ERRORS not in folder.storage.names():
                folder.write_errors()
            return summary
        folder.reopen()
        self._write_on_workers() if self.workers.do_io else self._write_here()
        if not summary.shards:  # Readers need one file to learn the columns from.
            summary.add(folder.write_shard(0, self.job.schema, ()))
        folder.finish({name: count for name, count in asdict(summary).items() if name != "reused_shards"})
        return summary

    def _write_here(self) -> None:
        waiting: deque[tuple[int, Position, int]] = deque()

        def contents() -> Iterator[list[Content]]:
            for group in self.cutting.groups(self.cutting.pieces(self.start, self.files[self.start.file :])):
                waiting.append((size_of(group), group[-1].end, group[-1].bytes_read))
                yield [piece.content for piece in group]

        def one_shard(first: Outcome) -> Iterator[tuple[Outcome, Position]]:
            filled = 0
            for outcome in itertools.chain([first], outcomes):
                size, end, bytes_read = waiting.popleft()
                self.meter.add(sum(map(len, outcome.tables)), len(outcome.failures), outcome.tokens, end, bytes_read)
                yield outcome, end
                if (filled := filled + size) >= self.cutting.shard_bytes:
                    return

        with contextlib.closing(self.workers.map(self.job, contents())) as outcomes:
            for first in outcomes:
                self.summary.add(self.folder.write_shard(self.summary.shards, self.job.schema, one_shard(first)))

    def _write_on_workers(self) -> None:
        writer, first = assignments.ShardWriter(self.job, self.cutting, self.folder), self.summary.shards
        for shard, planned in assignments.write_on_workers(self.workers.cluster, writer, self.files, first, self.start):
            reused = planned.written is not None
            self.summary.add(shard, reused)
            self.meter.add(
                shard.documents, len(shard.failures), 0 if reused else shard.tokens, shard.end, planned.bytes_read
            )


class _Meter:
    def __init__(self, report: Callable[[Progress], None] | None, files: list[InputFile], earlier: Summary) -> None:
        self.report, self.began = report, time.monotonic()
        self.offsets = list(itertools.accumulate((file.size for file in files), initial=0))
        self.documents, self.failures, self.tokens = earlier.documents, earlier.failures, 0

    def add(self, documents: int, failures: int, tokens: int, end: Position, bytes_read: int) -> None:
        self.documents += documents
        self.failures += failures
        self.tokens += tokens
        if self.report is not None:
            rate = self.tokens / max(time.monotonic() - self.began, _LEAST_SECONDS)
            self.report(
                Progress(self.offsets[end.file] + bytes_read, self.offsets[-1], self.documents, self.failures, rate)
            )
