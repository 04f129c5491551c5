"""Outputs that appear whole or not at all."""

import contextlib
import gzip
import io
import os
import secrets
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, cast

from coref_nb.base.arguments import path_of
from coref_nb.errors import InputError, without_secrets

StrPath = str | os.PathLike[str]

COMPRESSED = (".gz", ".zst", ".zstd", ".bz2")  # All are read, and the first is written.
UNFINISHED = ".unfinished"
_SYNC_BYTES = 16 << 20
_unfinished: set[Path] = set()


@contextlib.contextmanager
def open_output(path: StrPath, compress: bool = True) -> Iterator[BinaryIO]:
    """Write bytes to `path` atomically. `-` is standard output, and `compress` gzips a name ending in `.gz`."""
    if str(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    check_output(path)
    with _replacing(Path(path)) as file:
        if compress and str(path).endswith(".gz"):
            with gzip.GzipFile(filename="", mode="wb", fileobj=file, compresslevel=4, mtime=0) as compressed:
                yield cast(BinaryIO, compressed)
        else:
            yield file


class _Syncing(io.BufferedWriter):
    """The disk catches up while the work goes on, so that little is left to wait for at the end."""

    def write(self, content: Any) -> int:
        count = super().write(content)
        if self.tell() % _SYNC_BYTES < count:
            os.fsync(self.fileno())
        return count


@contextlib.contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    if path.exists() and not path.is_file():  # A pipe or a device must stay what it is.
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    unfinished = target.with_name(unfinished_name(target.name))
    _unfinished.add(unfinished)
    try:
        with _Syncing(io.FileIO(unfinished, "x")) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            unfinished.chmod(target.stat().st_mode)
        unfinished.replace(target)
    finally:
        unfinished.unlink(missing_ok=True)
        _unfinished.discard(unfinished)


def unfinished_name(name: str) -> str:
    """The leading dot hides an unfinished file from readers of the folder."""
    return f".{name[:100]}.{secrets.token_hex(4)}{UNFINISHED}"


def remove_unfinished() -> None:
    """Discard the outputs that are still open, for a process that is about to end without unwinding."""
    for path in list(_unfinished):
        path.unlink(missing_ok=True)


def check_output(path: StrPath, inputs: Iterable[StrPath | None] = ()) -> None:
    """Refuse, before any work is done, an output that cannot be written or that is one of the inputs."""
    if path_of(path) == "-":
        return
    target = Path(path)
    if target.is_dir() or os.fspath(path).endswith(("/", os.sep)):
        raise InputError("this is a folder; name a file to write", path)
    if target.suffix.lower() in COMPRESSED[1:]:
        raise InputError("only gzip is written; end the name in .gz, or leave the compression out", path)
    if not target.parent.is_dir():
        folder = Path(without_secrets(os.fspath(path))).parent
        raise InputError(f"the folder {folder} does not exist; create it first", path)
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise InputError("no permission to write here; choose another place", path)
    for source in inputs:
        if source is None or not target.is_file() or not os.path.exists(source):
            continue
        if target.samefile(source) or Path(source).resolve() in target.resolve().parents:
            raise InputError("the output would overwrite an input; choose another name", path)


@contextlib.contextmanager
def locked(path: Path, shown: str | None = None) -> Iterator[None]:
    """Keep other runs out. The system lets go of the lock however this process ends."""
    with path.open("ab") as lock:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(lock.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise InputError("another run is writing to this folder; wait for it or stop it", shown) from None
        yield
