"""The files of a bulk run, on disk or in any store that pyarrow reaches."""

import contextlib
import itertools
import os
import re
import stat
import urllib.parse
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

import pyarrow as pa
from pyarrow import fs

from coref_nb.base.arguments import paths_in
from coref_nb.errors import InputError, credentials_in, without_secrets
from coref_nb.formats.common.watched import Watched
from coref_nb.formats.paths import Paths, expand, is_data_name, warn_of_skipped

_URI = re.compile(r"([a-z][\w+.-]+)://", re.IGNORECASE)
_ENCODED = re.compile(r"([\w.~!$&'()*+,;=:-]|%[0-9A-Fa-f]{2})*", re.ASCII)  # RFC 3986's userinfo
_WITHOUT_PASSWORDS = ("file:", "hdfs:", "viewfs:")  # Their colon is a drive's or a port's.
_SECOND = 10**9


class InputFile(NamedTuple):
    name: str  # as results and the manifest give it: a URI's credentials and options are left out
    size: int
    modified: int | None  # nanoseconds
    path: str
    store: Any = None  # a pyarrow FileSystem; None for the local disk
    number: int = 0  # its place among the run's inputs

    @contextlib.contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with Path(self.path).open("rb") if self.store is None else self.store.open_input_file(self.path) as stream:
            yield cast(IO[bytes], _Unchanged(stream, self))

    @property
    def is_local(self) -> bool:
        return self.store is None or isinstance(self.store, fs.LocalFileSystem)

    def has_changed(self) -> bool:
        now = _local_file(self.path) if self.store is None else _stored_file(self.store.get_file_info(self.path), "")
        # A store may list times in milliseconds, and give whole seconds when asked about one object.
        precision = 1 if self.is_local else _SECOND
        return now.size != self.size or abs((now.modified or 0) - (self.modified or 0)) >= precision


class ChangedInput(OSError):
    """Its argument is the file's name. As an OSError it stops the run, where an InputError would skip rows."""


class _Unchanged(Watched):
    """A stream that gives no byte, and no early end, from a file that has changed since it was listed."""

    def __init__(self, stream: IO[bytes], file: InputFile) -> None:
        super().__init__(stream, file.name)
        self._file = file

    def read(self, size: int = -1) -> bytes:
        if (left := self._file.size - self.tell()) <= 0:
            return b""
        try:
            return super().read(left if size < 0 else min(size, left))
        finally:
            if self._file.has_changed():
                raise ChangedInput(self._file.name)


def is_uri(path: str) -> bool:
    return bool(_URI.match(path))


@contextlib.contextmanager
def keeping_secrets(uri: str, failure: str) -> Iterator[None]:
    """Arrow's errors quote a URI, and the parts of a secret that they take for a bucket or a key."""
    credentials = "" if uri.lower().startswith(_WITHOUT_PASSWORDS) else credentials_in(uri)
    cure = "percent-encode the credentials in the URI, such as / as %2F and @ as %40"
    if not _ENCODED.fullmatch(credentials.partition("@")[0]):
        raise InputError(f"{failure}: {cure}", uri)
    try:
        yield
    except (pa.ArrowException, OSError, UnicodeError) as error:
        is_in_doubt = credentials.count("@") > 1
        cause = f"check the name, and {cure}" if is_in_doubt else str(error).replace(uri, without_secrets(uri))
        raise InputError(f"{failure}: {cause}", uri) from None


def list_inputs(paths: Paths) -> list[InputFile]:
    """Each file once, in the order given and then by name."""
    files: dict[Any, InputFile] = {}
    server_of: dict[str, str] = {}  # where each name was first found
    for path in paths_in(paths):
        if path == "-":
            raise InputError("bulk cannot resume from standard input; save it as a file, or use predict")
        for file in _stored_files(path) if is_uri(path) else map(_local_file, expand(path)):
            if not file.is_local and server_of.setdefault(file.name, server := _server(path)) != server:
                file = file._replace(name=file.name.replace("://", f"://{server}/", 1))
            files.setdefault(Path(file.path).resolve() if file.is_local else file.name, file)
    return list(files.values())


def _server(uri: str) -> str:
    """What tells two stores apart, where both have a file of the same path."""
    parts = urllib.parse.urlsplit(uri)
    endpoint = urllib.parse.parse_qs(parts.query).get("endpoint_override", [parts.netloc])[0]
    return endpoint.rpartition("://")[2].rpartition("@")[2].rstrip("/")


def _local_file(path: str) -> InputFile:
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):
        raise InputError("bulk cannot resume from a pipe or device; save it as a file, or use predict", path)
    return InputFile(os.path.normpath(path), status.st_size, status.st_mtime_ns, os.path.join(os.getcwd(), path))


def _stored_file(info: fs.FileInfo, scheme: str, store: Any = None) -> InputFile:
    return InputFile(f"{scheme}://{info.path}", info.size, info.mtime_ns, info.path, store)


def _stored_files(uri: str) -> list[InputFile]:
    scheme, shown = uri.partition("://")[0], without_secrets(uri)
    with keeping_secrets(uri, "cannot list the files"):
        store, path = fs.FileSystem.from_uri(uri)
        parts = path.rstrip("/").split("/")
        fixed = next((n for n, part in enumerate(parts) if "*" in part), len(parts))
        base = store.get_file_info("/".join(parts[:fixed]))
        if base.is_file and fixed == len(parts):
            return [_stored_file(base, scheme, store)]
        listed = store.get_file_info(fs.FileSelector(base.path, allow_not_found=True, recursive=True))
    wildcards = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*"}
    pattern = "".join(wildcards.get(part) or re.escape(part) for part in re.split(r"(\*\*/?|\*)", path.rstrip("/")))
    matches = [info for info in listed if re.fullmatch(f"{pattern}(/.*)?", info.path)]
    not_data = {info.path for info in listed if not is_data_name(info.base_name, info.is_file)}
    found, skipped = [], set()
    for info in matches:
        if left_out := not_data.intersection(itertools.accumulate(info.path.split("/"), "{}/{}".format)):
            skipped.add(f"{scheme}://{min(left_out)}")
        elif info.is_file:
            found.append(info)
    warn_of_skipped(skipped, shown)
    if not found:
        raise InputError("there are no files to read here; check the name", shown)
    return [_stored_file(info, scheme, store) for info in sorted(found, key=lambda info: info.path.split("/"))]
