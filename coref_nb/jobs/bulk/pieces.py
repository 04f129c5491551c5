"""The inputs as one stream of pieces, cut the same way on every run so that a run can start again from any of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO, Any, NamedTuple

from coref_nb.base.output import COMPRESSED
from coref_nb.base.parallel import in_batches
from coref_nb.errors import InputError
from coref_nb.formats import Batch, Input, batches_of
from coref_nb.formats.rows.cutting import RowBatch, format_to_read, row_batches
from coref_nb.formats.rows.parsing import Failure
from coref_nb.jobs.bulk.inputs import InputFile

_ANNOTATION_FACTOR = 8  # about how many bytes a corpus file takes for each byte of its text
_COMPRESSION_FACTOR = 8

Content = RowBatch | Batch | Failure


class Position(NamedTuple):
    file: int = 0
    pieces: int = 0  # of that file, already done


class Piece(NamedTuple):
    content: Any  # Content, or None where only the size matters
    size: int  # about the bytes of its text
    end: Position
    bytes_read: int  # of its file, by the time it was cut


@dataclass(frozen=True)
class Cutting:
    """Pieces make groups, which are resolved at once, and groups make shards. Each ends on reaching its size."""

    text_column: str | None
    encoding: str | None
    batch_bytes: int
    shard_bytes: int

    def pieces(self, start: Position, files: Sequence[InputFile]) -> Iterator[Piece]:
        """Those after `start`, whose file is the first of `files`."""
        size = self.batch_bytes
        for index, file in enumerate(files, start.file):
            with file.open() as stream:
                contents = contents_of(stream, file.name, self.text_column, self.encoding, size)
                for count, content in enumerate(contents, 1):
                    if Position(index, count) > start:
                        yield Piece(content, _size_of(content, file, size), Position(index, count), stream.tell())

    def groups(self, pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
        return in_batches(pieces, lambda piece: piece.size, self.batch_bytes)


def size_of(group: list[Piece]) -> int:
    return sum(piece.size for piece in group)


def contents_of(
    stream: IO[bytes], name: str, text_column: str | None, encoding: str | None, size: int
) -> Iterator[Content]:
    """A file's batches. If it cannot be read to its end, the last item says so."""
    done = 0
    batches: Iterator[RowBatch | Batch]
    try:
        source = Input(stream, name, encoding)
        if format_to_read(source, text_column).is_corpus:
            batches = batches_of(source, size * _ANNOTATION_FACTOR)
        else:
            batches = row_batches(source, text_column, size)
        for batch in batches:
            yield batch
            done += len(batch)
    except InputError as error:
        lost = "nothing was read from this row on" if done else "the whole file was left out"
        yield Failure(name, done, error.line, None, f"{error.cause} ({lost})")


def _size_of(content: Content, file: InputFile, size: int) -> int:
    if isinstance(content, RowBatch):
        return content.size
    if isinstance(content, Failure):
        return len(content.cause)
    compressed = file.name.lower().endswith((*COMPRESSED, ".parquet"))
    return min(size, file.size * (_COMPRESSION_FACTOR if compressed else 1) // _ANNOTATION_FACTOR)
