"""The inputs as one stream of pieces, cut the same way on every run so that a run can start again from any of them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO, Any, NamedTuple

from coref_nb.base.output import COMPRESSED
from coref_nb.base.parallel import in_batches
from coref_nb.errors import InputError
from coref_nb.formats import Input, batches_of
from coref_nb.formats.rows.cutting import BATCH_BYTES, format_to_read, row_batches
from coref_nb.formats.rows.parsing import Failure
from coref_nb.jobs.bulk.inputs import InputFile

_ANNOTATION_FACTOR = 8  # about how many bytes a corpus file takes for each byte of its text
_COMPRESSION_FACTOR = 8


class Position(NamedTuple):
    file: int
    pieces: int  # of that file, already done


START = Position(0, 0)


class Piece(NamedTuple):
    content: Any  # a batch of rows or of a corpus, a Failure, or None where only the size matters
    size: int  # about the bytes of its text
    end: Position
    bytes_read: int  # of its file, by the time it was cut


@dataclass(frozen=True)
class Cutting:
    """Pieces make groups, which are resolved at once, and groups make shards. Each ends on reaching its size."""

    text_column: str | None
    encoding: str | None
    numeric: frozenset[str]  # the partition columns that hold numbers
    batch_bytes: int = BATCH_BYTES
    shard_bytes: int = BATCH_BYTES

    def pieces(self, files: Iterable[InputFile], after: Position = START) -> Iterator[Piece]:
        for file in (file for file in files if file.number >= after.file):
            with file.open() as stream:
                for count, (content, size) in enumerate(self._contents(stream, file), 1):
                    if (end := Position(file.number, count)) > after:
                        yield Piece(content, size, end, stream.tell())

    def groups(self, pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
        return in_batches(pieces, lambda piece: piece.size, self.batch_bytes)

    def _contents(self, stream: IO[bytes], file: InputFile) -> Iterator[tuple[Any, int]]:
        """A file's batches with their sizes. If it cannot be read to its end, the last item says so."""
        done = 0
        expansion = _COMPRESSION_FACTOR if file.name.lower().endswith((*COMPRESSED, ".parquet")) else 1
        try:
            source = Input(stream, file.name, self.encoding)
            if format_to_read(source, self.text_column).is_corpus:
                for batch in batches_of(source, self.batch_bytes * _ANNOTATION_FACTOR):
                    yield batch, min(self.batch_bytes, file.size * expansion // _ANNOTATION_FACTOR)
                    done += len(batch)
            else:
                for rows in row_batches(source, self.text_column, self.batch_bytes, self.numeric):
                    yield rows, rows.size
                    done += len(rows)
        except InputError as error:
            cause = f"{error.cause} ({'nothing was read from this row on' if done else 'the whole file was left out'})"
            yield Failure(file.name, done, error.line, None, cause), len(cause)


def size_of(group: list[Piece]) -> int:
    return sum(piece.size for piece in group)
