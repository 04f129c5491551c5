"""A bulk run from start, or from wherever it stopped, to finish."""

import contextlib
import functools
import itertools
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

from coref_nb.base.arguments import of_type, path_of
from coref_nb.base.output import StrPath
from coref_nb.base.parallel import ordered_map, thread_count
from coref_nb.decoding import checked_encoding
from coref_nb.errors import InputError, warn
from coref_nb.formats.paths import ERRORS, MANIFEST, SUCCESS, Paths
from coref_nb.formats.rows.partitions import numeric_keys
from coref_nb.jobs.added import Added
from coref_nb.jobs.bulk.cluster import DaskCluster, cluster_at
from coref_nb.jobs.bulk.folder import Folder
from coref_nb.jobs.bulk.inputs import ChangedInput, InputFile, list_inputs
from coref_nb.jobs.bulk.job import Job, ResolvedGroup, Totals
from coref_nb.jobs.bulk.manifest import Manifest, settings_of
from coref_nb.jobs.bulk.pieces import START, Cutting
from coref_nb.jobs.bulk.survey import output_schema, sample_of
from coref_nb.jobs.bulk.worker_io import write_on_workers
from coref_nb.resolver.resolver import Resolver, load

_LEAST_SECONDS = 0.001  # A coarse clock may not have moved yet.


@dataclass
class Summary:
    """The totals of a folder, whichever runs wrote it."""

    documents: int = 0
    tokens: int = 0
    failures: int = 0
    shards: int = 0
    reused_shards: int = 0  # found finished when this run began


class BulkProgress(NamedTuple):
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
    chunk_overlap: int = 0,
    pseudonymise: bool = False,
    text_column: str | None = None,
    encoding: str | None = None,
    shard_bytes: int | None = None,
    scheduler: str | None = None,
    threads: int | None = None,
    progress: Callable[[BulkProgress], None] | None = None,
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
    folder, threads, encoding = Folder(path_of(output)), thread_count(threads), checked_encoding(encoding)
    added = Added.of(resolver, resolve, columns, chunk_size, chunk_overlap, pseudonymise)
    settings = settings_of(resolver, added, text_column, encoding)
    outside = (file for file in list_inputs(inputs) if not folder.holds(file))
    if not (files := [file._replace(number=number) for number, file in enumerate(outside)]):
        raise InputError("there is no input outside the output folder; choose another --out folder", folder.shown)
    cutting = Cutting(text_column, encoding, numeric_keys(file.name for file in files))
    with _resumable(folder), folder.claimed(), contextlib.ExitStack() as stack:
        # A finished run needs no scheduler.
        cluster = functools.cache(lambda: stack.enter_context(cluster_at(str(scheduler), resolver)))
        if (manifest := folder.manifest()) is None:
            sample = functools.partial(sample_of, cutting)
            samples = cluster().map_files(sample, files) if worker_io else ordered_map(sample, files, threads)
            manifest = Manifest.of(settings, files, shard_bytes, output_schema(files, samples, added))
            with folder.writing(MANIFEST) as file:
                file.write(manifest.encoded())
        cutting = replace(cutting, batch_bytes=manifest.batch_bytes, shard_bytes=manifest.shard_bytes)
        job = Job(resolver, added, cutting, manifest.schema)
        _check_resumable(folder, manifest, settings | {"shard_size": shard_bytes or manifest.shard_bytes}, files)
        return _Run(folder, files, job, progress).finish(cluster if scheduler else None, threads, worker_io)


def _check_resumable(folder: Folder, then: Manifest, settings: dict[str, Any], files: list[InputFile]) -> None:
    """Releases may read, cut or resolve differently, so only the one that began a run can go on with it."""
    release, shown = then.settings.get("release"), folder.shown
    if is_other_release := release != settings["release"]:
        if not folder.is_finished(sum(1 for _ in folder.shards())):
            cause = f"cannot resume the run here: release {release} began it. Its shards are untouched"
            raise InputError(f"{cause}; finish it with coref-nb {release}, or name another folder", shown)
        settings = {name: value for name, value in settings.items() if name not in ("release", "model")}
    if difference := then.difference(settings, files):
        raise InputError(f"cannot resume the run here: {difference}; restore that or name another folder", shown)
    if is_other_release:
        warn(f"{shown} was finished by release {release} and is left as it is; for new results, name another folder")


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
        raise OSError(error.errno, cause, error.filename or folder.shown) from error


class _Run:
    def __init__(
        self, folder: Folder, files: list[InputFile], job: Job, progress: Callable[[BulkProgress], None] | None
    ) -> None:
        self.folder, self.files, self.job, self.progress = folder, files, job, progress
        self.offsets = list(itertools.accumulate((file.size for file in files), initial=0))
        self.summary, self.end, self.new_tokens, self.began = Summary(), START, 0, time.monotonic()

    def finish(self, cluster: Callable[[], DaskCluster] | None, threads: int, worker_io: bool) -> Summary:
        folder, summary, job = self.folder, self.summary, self.job
        for shard in folder.shards():
            self._count(shard)
            summary.shards = summary.reused_shards = summary.shards + 1
        if folder.is_finished(summary.shards):
            if summary.failures and ERRORS not in folder.names():
                folder.write_errors()
            return summary
        folder.remove([SUCCESS, ERRORS])
        if cluster and worker_io:
            for shard, read, is_old in write_on_workers(cluster(), job, folder, self.files, summary.shards, self.end):
                self._report(shard, read, is_old)
                summary.shards += 1
                summary.reused_shards += is_old
        else:
            groups = job.cutting.groups(job.cutting.pieces(self.files, self.end))
            resolved = cluster().map(job, groups) if cluster else ordered_map(job, groups, threads)
            with contextlib.closing(resolved):
                for first in resolved:
                    self._write_shard(itertools.chain([first], resolved))
        if not summary.shards:  # Readers need one file to learn the columns from.
            self._write_shard(())
        folder.finish({name: count for name, count in asdict(summary).items() if name != "reused_shards"})
        return summary

    def _write_shard(self, groups: Iterable[ResolvedGroup]) -> None:
        def until_full() -> Iterator[ResolvedGroup]:
            filled = 0
            for group in groups:
                self._report(group.totals, group.bytes_read)
                yield group
                if (filled := filled + group.size) >= self.job.cutting.shard_bytes:
                    return

        self.folder.write_shard(self.summary.shards, self.job.schema, until_full())
        self.summary.shards += 1

    def _count(self, totals: Totals) -> None:
        self.end = totals.end
        self.summary.documents += totals.documents
        self.summary.tokens += totals.tokens
        self.summary.failures += len(totals.failures)

    def _report(self, totals: Totals, bytes_read: int, is_old: bool = False) -> None:
        self._count(totals)
        self.new_tokens += 0 if is_old else totals.tokens
        if self.progress is not None:
            rate = self.new_tokens / max(time.monotonic() - self.began, _LEAST_SECONDS)
            done = self.offsets[self.end.file] + bytes_read
            self.progress(BulkProgress(done, self.offsets[-1], self.summary.documents, self.summary.failures, rate))
