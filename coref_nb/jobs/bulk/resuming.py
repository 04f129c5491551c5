"""Whether a run may take up a folder that an earlier run began, perhaps with another release."""

import io
import itertools
from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from coref_nb.errors import InputError, warn
from coref_nb.jobs.bulk.folder import Folder, fill_shard, shard_name
from coref_nb.jobs.bulk.inputs import InputFile
from coref_nb.jobs.bulk.job import Job
from coref_nb.jobs.bulk.manifest import Manifest
from coref_nb.jobs.bulk.pieces import START, Position


def check_resumable(
    folder: Folder, then: Manifest, settings: dict[str, Any], files: Sequence[InputFile], job: Job
) -> None:
    release, shown = then.settings.get("release"), folder.shown
    excused = ["release"]
    if release != settings["release"] and job.resolver.own_model is None:
        excused.append("model")  # Each release bundles its own.
    if difference := then.difference({name: settings[name] for name in settings if name not in excused}, files):
        raise InputError(f"cannot resume the run here: {difference}; restore that or name another folder", shown)
    if release == settings["release"]:
        return

    ends, has_same_model = [shard.end for shard in folder.shards()], then.settings.get("model") == settings["model"]
    if folder.is_finished(len(ends)):
        warn(f"{shown} was finished by release {release} and is left as it is; for new results, name another folder")
    elif not (has_same_model and ends and _last_shard_recurs(folder, files, ends, job)):
        what = "results that this release does not repeat" if has_same_model else "another model"
        cause = f"cannot resume the run here: release {release} began it, with {what}. Its shards are untouched"
        raise InputError(f"{cause}; finish it with coref-nb {release}, or name another folder to start afresh", shown)


def _last_shard_recurs(folder: Folder, files: Sequence[InputFile], ends: list[Position], job: Job) -> bool:
    """Releases may read, cut or parse differently. If a shard comes out as it did, no row will be lost or repeated."""
    start, end = [START, *ends][-2:]
    pieces = itertools.takewhile(lambda piece: piece.end <= end, job.cutting.pieces(files[: end.file + 1], start))
    try:
        again = fill_shard(file := io.BytesIO(), job.schema, map(job, job.cutting.groups(pieces)))
    except ValueError:  # The columns differ.
        return False
    stored = folder.shard(len(ends) - 1)
    if not stored or again.end != end or [f[:2] for f in again.failures] != [f[:2] for f in stored.failures]:
        return False
    return _rewritten(file.getvalue()) == _rewritten(folder.content(shard_name(len(ends) - 1)) or b"")


def _rewritten(shard: bytes) -> bytes:
    """Tables are compared as bytes, since NaN does not equal itself and Arrow's releases write differently."""
    table = pq.read_table(pa.BufferReader(shard)).replace_schema_metadata().combine_chunks()
    pq.write_table(table, file := io.BytesIO())
    return file.getvalue()
