"""The output folder, on a disk or in any store that pyarrow reaches. Its files appear whole or not at all.

part-000000.parquet  A shard. Its footer has its counts, its failures and where in the input it ends, so these
                     appear together with its rows, in one rename.
_run.json            The manifest. Readers of Parquet data sets pass over names that start with _ or a dot.
_errors.jsonl        All failures, gathered at the end.
_SUCCESS             The totals, written last.
"""

import contextlib
import itertools
import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import fs

from coref_nb.base.output import UNFINISHED, locked, open_output, unfinished_name
from coref_nb.corpus.strings import storable
from coref_nb.errors import InputError, without_secrets
from coref_nb.formats.parquet.row_groups import RowGroupWriter
from coref_nb.formats.paths import ERRORS, LOCK, MANIFEST, SUCCESS
from coref_nb.formats.rows.parsing import Failure
from coref_nb.jobs.bulk.inputs import InputFile, is_uri, keeping_secrets
from coref_nb.jobs.bulk.job import ResolvedGroup, Totals
from coref_nb.jobs.bulk.manifest import Manifest
from coref_nb.jobs.bulk.pieces import START, Position

_FOOTER_KEY = b"coref_nb.shard"
_SHARD_NAME = re.compile(r"part-(\d{6,})\.parquet")
_DAMAGE = (pa.ArrowException, OSError, ValueError, KeyError, TypeError)


def shard_name(number: int) -> str:
    return f"part-{number:06}.parquet"


class Folder:
    def __init__(self, name: str) -> None:
        if name == "-":
            raise InputError("bulk writes a folder, not standard output; name one, or use predict")
        with keeping_secrets(name, "cannot write here"):
            self._store, path = fs.FileSystem.from_uri(name) if is_uri(name) else (fs.LocalFileSystem(), name)
        self._is_local = isinstance(self._store, fs.LocalFileSystem)
        self._path = os.path.realpath(path) if self._is_local else path.rstrip("/")  # Workers run in other folders.
        self._name, self.shown = name, without_secrets(name)

    def holds(self, file: InputFile) -> bool:
        if file.is_local:
            return self._is_local and Path(file.path).resolve().is_relative_to(self._path)
        return bool(file.store.equals(self._store)) and file.path.startswith(f"{self._path}/")

    @contextlib.contextmanager
    def claimed(self) -> Iterator[None]:
        """Stores have no locks, but two runs that the manifest admits write the same shards."""
        with keeping_secrets(self._name, "cannot write here"):
            kind = self._store.get_file_info(os.fsencode(self._path)).type
            if kind == fs.FileType.File:
                raise InputError("this is a file; name a folder", self.shown)
            if kind == fs.FileType.NotFound:
                self._store.create_dir(os.fsencode(self._path))
        names = {name for name in self.names() if not name.startswith(".")}
        if MANIFEST not in names and names - {LOCK}:
            raise InputError("the folder holds files that are not from a bulk run; name a new or empty one", self.shown)
        with locked(Path(self._path, LOCK), self.shown) if self._is_local else contextlib.nullcontext():
            self._remove_unfinished()
            yield

    def _at(self, name: str) -> bytes:
        return os.fsencode(f"{self._path}/{name}")  # A name on a disk need not be UTF-8.

    def names(self) -> set[str]:
        if self._is_local:
            return set(os.listdir(self._path))
        return {info.base_name for info in self._store.get_file_info(fs.FileSelector(self._path, allow_not_found=True))}

    def content(self, name: str) -> bytes | None:
        with contextlib.suppress(FileNotFoundError), self._store.open_input_file(self._at(name)) as file:
            return file.read()
        return None

    @contextlib.contextmanager
    def writing(self, name: str) -> Iterator[BinaryIO]:
        if self._is_local:  # Arrow would not flush the file to the disk.
            with open_output(Path(self._path, name)) as file:
                yield file
            return
        unfinished = unfinished_name(name)  # An upload cannot be called off: closing it publishes what was written.
        try:
            with self._store.open_output_stream(self._at(unfinished)) as file:
                yield file
            self._store.move(self._at(unfinished), self._at(name))
        except BaseException:
            with contextlib.suppress(OSError):
                self.remove([unfinished])
            raise

    def remove(self, names: Iterable[str]) -> None:
        for name in names:
            with contextlib.suppress(FileNotFoundError):
                self._store.delete_file(self._at(name))

    def manifest(self) -> Manifest | None:
        content = self.content(MANIFEST)
        return None if content is None else Manifest.parse(content, f"{self.shown.rstrip('/')}/{MANIFEST}")

    def shard_numbers(self) -> set[int]:
        return {int(found[1]) for found in map(_SHARD_NAME.fullmatch, self.names()) if found}

    def shard(self, number: int) -> Totals | None:
        """None if it is missing or damaged."""
        with contextlib.suppress(*_DAMAGE), self._store.open_input_file(self._at(shard_name(number))) as file:
            return _footer(file)
        # Arrow raises OSError for damage too. Reading apart from parsing lets a failure of the store through.
        content = self.content(shard_name(number))
        with contextlib.suppress(*_DAMAGE):
            return _footer(pa.BufferReader(content or b""))
        return None

    def shards(self) -> Iterator[Totals]:
        """The finished shards, up to the first that is missing or damaged."""
        return filter(None, itertools.takewhile(bool, map(self.shard, itertools.count())))

    def write_shard(self, number: int, schema: pa.Schema, groups: Iterable[ResolvedGroup]) -> Totals:
        totals = Totals(START)
        with self.writing(shard_name(number)) as file, RowGroupWriter(file, schema) as writer:
            for group in groups:
                for table in group.tables:
                    writer.append(table)
                totals.add(group.totals)
            writer.add_to_footer(_FOOTER_KEY, json.dumps(vars(totals)))
        return totals

    def is_finished(self, shards: int) -> bool:
        try:
            return bool(json.loads(self.content(SUCCESS) or b"")["shards"] == shards)
        except (ValueError, KeyError, TypeError):
            return False

    def finish(self, totals: dict[str, int]) -> None:
        self._remove_unfinished()  # of workers that were killed
        self.remove(shard_name(number) for number in self.shard_numbers() if number >= totals["shards"])
        if totals["failures"]:
            self.write_errors()
        with self.writing(SUCCESS) as file:
            file.write(json.dumps(totals).encode() + b"\n")

    def write_errors(self) -> None:
        with self.writing(ERRORS) as file:
            for failure in (failure for shard in self.shards() for failure in shard.failures):
                file.write(storable(json.dumps(failure._asdict(), ensure_ascii=False)).encode() + b"\n")

    def _remove_unfinished(self) -> None:
        self.remove(name for name in self.names() if name.startswith(".") and name.endswith(UNFINISHED))


def _footer(file: object) -> Totals:
    footer = json.loads(pq.read_metadata(file).metadata[_FOOTER_KEY])
    failures = list(map(Failure._make, footer["failures"]))
    return Totals(Position(*footer["end"]), footer["documents"], footer["tokens"], failures)
