"""Dask workers that read the inputs and write the shards themselves.

They first measure the pieces, which is cheap beside resolving them. From the sizes alone the client works out where
each shard of an ordinary run would end, and hands out stretches of shards. So the folder comes out the same either way.
"""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coref_nb.base.parallel import in_batches
from coref_nb.errors import InputError
from coref_nb.jobs.bulk.cluster import DaskCluster, stop_unless_wanted
from coref_nb.jobs.bulk.folder import Folder
from coref_nb.jobs.bulk.inputs import InputFile
from coref_nb.jobs.bulk.job import Job, ResolvedGroup, Totals
from coref_nb.jobs.bulk.pieces import Cutting, Piece, Position, size_of

_STRETCHES_PER_THREAD = 2


class _Planned(NamedTuple):
    number: int
    first: Piece
    last: Piece


def write_on_workers(
    cluster: DaskCluster, job: Job, folder: Folder, files: Sequence[InputFile], first: int, start: Position
) -> Iterator[tuple[Totals, int, bool]]:
    """For each shard from number `first` at `start`: its totals, the bytes read of its last file, and if it is old."""
    cutting = job.cutting
    measured = cluster.map_files(functools.partial(_measured, cutting, start), files[start.file :])
    shards = in_batches(cutting.groups(itertools.chain.from_iterable(measured)), size_of, cutting.shard_bytes)
    plan = [_Planned(number, groups[0][0], groups[-1][-1]) for number, groups in enumerate(shards, first)]
    found = {number: folder.shard(number) for number in folder.shard_numbers() if number >= first}
    kept = {shard.number: old for shard in plan if (old := found.get(shard.number)) and old.end == shard.last.end}
    stretches = _stretches([shard for shard in plan if shard.number not in kept], cluster.threads)
    tasks = ((stretch, files[stretch[0].first.end.file : stretch[-1].last.end.file + 1]) for stretch in stretches)
    written = itertools.chain.from_iterable(cluster.map(functools.partial(_write, job, folder), tasks))
    for shard in plan:
        yield kept.get(shard.number) or next(written), shard.last.bytes_read, shard.number in kept


def _measured(cutting: Cutting, start: Position, file: InputFile) -> list[Piece]:
    return [piece._replace(content=None) for piece in cutting.pieces([file], start)]


def _stretches(plan: list[_Planned], threads: int) -> Iterator[list[_Planned]]:
    """A worker reads past whatever precedes its stretch in a file, so a file is divided only to keep all busy."""
    for _, run in itertools.groupby(enumerate(plan), lambda item: (item[1].first.end.file, item[1].number - item[0])):
        yield from in_batches((shard for _, shard in run), lambda _: 1, len(plan) / (_STRETCHES_PER_THREAD * threads))


def _write(job: Job, folder: Folder, task: tuple[list[_Planned], Sequence[InputFile]]) -> list[Totals]:
    stretch, files = task
    if folder.manifest() is None:
        raise InputError("a worker cannot find the output folder; mount it on all, or leave out --worker-io")
    file, count = stretch[0].first.end
    groups = job.cutting.groups(job.cutting.pieces(files, Position(file, count - 1)))

    def resolved_up_to(end: Position) -> Iterator[ResolvedGroup]:
        for group in groups:
            yield job(group)
            if group[-1].end == end:
                return stop_unless_wanted()
        raise InputError("two workers read an input differently; install the same packages on all")

    return [folder.write_shard(shard.number, job.schema, resolved_up_to(shard.last.end)) for shard in stretch]
