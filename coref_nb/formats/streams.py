"""Opening a file, or standard input, as a stream of UTF-8 bytes of a known format."""

import codecs
import contextlib
import gzip
import io
import itertools
import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, cast

from coref_nb.base.arguments import path_of
from coref_nb.base.output import StrPath
from coref_nb.decoding import checked_encoding, decoded, encoding_of, undecodable
from coref_nb.errors import InputError, printable
from coref_nb.formats.common.foreign import refuse_foreign
from coref_nb.formats.common.kinds import Format, detect, is_parquet
from coref_nb.formats.common.watched import Watched, is_read_failure

_MAGIC_BYTES = 512
_HEAD_BYTES = 1 << 16
_MAX_HEAD_BYTES = 16 << 20
_CHUNK_BYTES = 1 << 20
_COMPRESSION = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<zstd>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)|(?P<bz2>BZh[1-9](?:1AY&SY|\x17rE8P\x90))"
)


class _Chunks(io.RawIOBase):
    """A readable stream over pieces of bytes."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._pending = chunks, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._pending = self._pending or memoryview(next(filter(None, self._chunks), b""))
        size = min(len(buffer), len(self._pending))
        buffer[:size], self._pending = self._pending[:size], self._pending[size:]
        return size


def _peek(chunks: Iterator[bytes], size: int) -> tuple[bytes, Iterator[bytes]]:
    """At least `size` bytes if there are that many, and all the chunks again."""
    head = bytearray()
    while len(head) < size and (chunk := next(chunks, None)) is not None:
        head += chunk
    return bytes(head), itertools.chain([bytes(head)], chunks)


def _decompress(chunks: Iterator[bytes], codec: str, name: str) -> Iterator[bytes]:
    line, packed = 1, io.BufferedReader(_Chunks(chunks), _CHUNK_BYTES)
    if codec == "gzip":  # Importing Arrow would slow this commonest case.
        read, size = gzip.GzipFile(fileobj=packed).read1, _CHUNK_BYTES
    else:
        import pyarrow as pa

        read, size = pa.CompressedInputStream(packed, codec).read, _HEAD_BYTES  # A read that fails gives nothing.
    try:
        while chunk := read(size):
            line += chunk.count(b"\n")
            yield chunk
    except (EOFError, zlib.error, OSError) as error:
        if is_read_failure(error):
            raise
        cause = f"the {codec} data is truncated or corrupted ({printable(str(error))})"
        raise InputError(f"{cause}; copy or make the file again", name, line) from None


def _transcode(chunks: Iterator[bytes], encoding: str, name: str) -> Iterator[bytes]:
    line = 1
    try:
        for text in codecs.iterdecode(chunks, encoding):
            line += text.count("\n")
            yield text.encode()
    except UnicodeDecodeError as error:
        raise undecodable(error, name, line, encoding) from None
    except UnicodeError as error:
        raise InputError(f"this is not {encoding.upper()} ({error}); give another --encoding", name, line) from None


class Input:
    """An open binary stream, decompressed, in UTF-8 without a byte-order mark, and its format. It can be read once.

    Line ends are left as they are. The UTF-8 is not yet checked, so that one bad document need not spoil the rest.
    """

    def __init__(self, stream: IO[bytes], name: str, encoding: str | None = None) -> None:
        self.name = name
        self._random_access: IO[bytes] | None = None
        if stream.seekable() and stream.tell() == 0:
            self._random_access = stream = cast(IO[bytes], Watched(stream, name))
        head, chunks = _peek(iter(lambda: stream.read(_CHUNK_BYTES), b""), _MAGIC_BYTES)
        if compression := _COMPRESSION.match(head):
            self._random_access = None
            head, chunks = _peek(_decompress(chunks, str(compression.lastgroup), name), _MAGIC_BYTES)
        refuse_foreign(head, name)
        if (encoding := encoding_of(head, checked_encoding(encoding))) != "utf-8-sig" and not is_parquet(head, name):
            chunks = _transcode(chunks, encoding, name)
        head, chunks = _peek(chunks, _HEAD_BYTES)
        if head.startswith(codecs.BOM_UTF8):
            chunks = itertools.chain([next(chunks).removeprefix(codecs.BOM_UTF8)], chunks)
        size, format = _HEAD_BYTES, None
        while format is None:
            head, chunks = _peek(chunks, size)
            format = detect(head, name, complete=len(head) < size or size >= _MAX_HEAD_BYTES)
            size *= 4
        self.format, self.head, self.chunks = format, head, chunks
        if self.format == Format.PARQUET:
            from coref_nb.formats.parquet.file import holds_corpus

            self._random_access = self._random_access or io.BytesIO(b"".join(chunks))
            if not holds_corpus(self._random_access, name):
                self.format = Format.PARQUET_ROWS

    def stream(self) -> IO[bytes]:
        """The content as a file object, instead of `chunks`. For Parquet it can seek."""
        if self.format in (Format.PARQUET, Format.PARQUET_ROWS) and self._random_access is not None:
            return self._random_access
        return io.BufferedReader(_Chunks(self.chunks), _CHUNK_BYTES)

    def lines(self) -> Iterator[str]:
        """The content, instead of `chunks`. Invalid bytes become surrogates, so that they spoil only their own row."""
        return io.TextIOWrapper(self.stream(), "utf-8", "surrogateescape", newline="")

    def text(self) -> str:
        """All the content, instead of `chunks`."""
        return decoded(b"".join(self.chunks), self.name)


@contextlib.contextmanager
def open_input(path: StrPath, encoding: str | None = None) -> Iterator[Input]:
    """Open a file, or standard input for `-`."""
    if str(path) == "-":
        yield Input(sys.stdin.buffer, "<stdin>", encoding)
        return
    try:
        file = Path(path_of(path)).open("rb")
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}", path) from None
    with file:
        yield Input(file, str(path), encoding)
