"""Where the output folder lies: on a disk, or in any store that pyarrow reaches. Files appear whole or not at all."""

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import IO, BinaryIO

from pyarrow import fs

from coref_nb.base.output import StrPath, open_output, unfinished_name
from coref_nb.errors import InputError, without_secrets
from coref_nb.jobs.bulk.inputs import InputFile, is_uri, keeping_secrets

LOCK = "_lock"
_NOT_A_FOLDER = "this is a file; name a folder"


class Disk:
    def __init__(self, path: Path, shown: str) -> None:
        self.path, self.shown = path.resolve(), shown  # Workers have their own working folders.

    def create(self) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise InputError(_NOT_A_FOLDER, self.shown)
        self.path.mkdir(parents=True, exist_ok=True)

    def names(self) -> set[str]:
        return set(os.listdir(self.path))

    def holds(self, file: InputFile) -> bool:
        return file.is_local and Path(file.path).resolve().is_relative_to(self.path)

    def reading(self, name: str) -> IO[bytes]:
        return (self.path / name).open("rb")

    def writing(self, name: str) -> contextlib.AbstractContextManager[BinaryIO]:
        return open_output(self.path / name)

    def remove(self, name: str) -> None:
        (self.path / name).unlink(missing_ok=True)

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs out. The system lets go of the lock however this process ends."""
        with (self.path / LOCK).open("ab") as lock:
            try:
                _lock(lock.fileno())
            except (BlockingIOError, PermissionError):
                raise InputError("another run is writing to this folder; wait for it or stop it", self.shown) from None
            yield


class Store:
    def __init__(self, store: fs.FileSystem, path: str, uri: str) -> None:
        self.store, self.path, self.shown, self._uri = store, path.rstrip("/"), without_secrets(uri), uri

    def create(self) -> None:
        with keeping_secrets(self._uri, "cannot write here"):
            kind = self.store.get_file_info(self.path).type
            if kind == fs.FileType.File:
                raise InputError(_NOT_A_FOLDER, self.shown)
            if kind == fs.FileType.NotFound:
                self.store.create_dir(self.path)

    def names(self) -> set[str]:
        return {info.base_name for info in self.store.get_file_info(fs.FileSelector(self.path, allow_not_found=True))}

    def holds(self, file: InputFile) -> bool:
        return not file.is_local and file.store.equals(self.store) and file.path.startswith(f"{self.path}/")

    def reading(self, name: str) -> IO[bytes]:
        file: IO[bytes] = self.store.open_input_file(f"{self.path}/{name}")
        return file

    @contextlib.contextmanager
    def writing(self, name: str) -> Iterator[BinaryIO]:
        # An upload cannot be called off: closing it publishes whatever was written.
        unfinished = unfinished_name(name)
        try:
            with self.store.open_output_stream(f"{self.path}/{unfinished}") as file:
                yield file
            self.store.move(f"{self.path}/{unfinished}", f"{self.path}/{name}")
        except BaseException:
            with contextlib.suppress(OSError):
                self.remove(unfinished)
            raise

    def remove(self, name: str) -> None:
        with contextlib.suppress(FileNotFoundError):
            self.store.delete_file(f"{self.path}/{name}")

    def locked(self) -> contextlib.AbstractContextManager[None]:
        """Stores have no locks. Two runs that the manifest admits write the same shards."""
        return contextlib.nullcontext()


Storage = Disk | Store


def storage_at(output: StrPath) -> Storage:
    name = os.fspath(output)
    if name == "-":
        raise InputError("bulk writes a folder, not standard output; name one, or use predict")
    if not is_uri(name):
        return Disk(Path(name), name)
    with keeping_secrets(name, "cannot write here"):
        store, path = fs.FileSystem.from_uri(name)
    return (
        Disk(Path(path), without_secrets(name)) if isinstance(store, fs.LocalFileSystem) else Store(store, path, name)
    )


def _lock(descriptor: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
