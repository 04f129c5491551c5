"""Writing corpora: whole, or in batches that are rendered on any thread and appended in order."""

import contextlib
import itertools
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

from coref_nb.base.arguments import of_type
from coref_nb.base.output import StrPath, open_output
from coref_nb.corpus.columns import Corpus
from coref_nb.corpus.selection import runs_by_format, select
from coref_nb.errors import InputError, warn
from coref_nb.formats.common.kinds import Format, format_of_name
from coref_nb.formats.common.losses import Changes, lost_layers
from coref_nb.formats.common.writable import POSITION, TextDocument, encodable
from coref_nb.formats.conll.writer import compose_conll, rewrite_conll
from coref_nb.formats.conllu.composer import compose_conllu
from coref_nb.formats.conllu.rewriter import rewrite_conllu, with_prefixed_ids
from coref_nb.formats.jsonlines import compose_jsonlines, rewrite_jsonlines

_TEXT_WRITERS = {
    Format.CONLL: (rewrite_conll, compose_conll),
    Format.CONLLU: (rewrite_conllu, compose_conllu),
    Format.JSONLINES: (rewrite_jsonlines, compose_jsonlines),
}
_CHOICES = "conll, conllu, jsonlines or parquet"
_BATCH_TOKENS = 100_000


class Rendered(NamedTuple):
    """Documents ready to be appended to a file, and what they lost on the way. It can be pickled."""

    content: Any  # a list of TextDocument, or an Arrow table
    changes: Changes
    lost_layers: set[str]


def output_format(path: StrPath, format: str | None = None, input_format: str | None = None) -> Format:
    """The corpus format to write: the one asked for, else the extension's, else the input's."""
    if format is not None:
        if format not in (*_TEXT_WRITERS, Format.PARQUET):
            raise InputError(f"cannot write a corpus as {str(format)!r}; choose {_CHOICES}")
        return Format(format)
    for candidate in (format_of_name(path), input_format):
        if candidate is not None and Format(candidate).is_corpus:
            return Format(candidate)
    raise InputError(f"cannot tell which format to write; name one, or use it as the extension: {_CHOICES}", path)


def render(corpus: Corpus, format: Format) -> Rendered:
    """Do the work of writing a batch. This is safe on any thread."""
    corpus, changes = encodable(corpus), Changes()
    if format == Format.PARQUET:
        from coref_nb.formats.parquet.writer import to_table

        return Rendered(to_table(corpus), changes, set())
    rewrite, compose = _TEXT_WRITERS[format]
    documents: list[TextDocument] = []
    lost: set[str] = set()
    for part in runs_by_format(corpus):
        if sources := [source for source in part.sources or () if source and source.format == format]:
            try:
                documents += rewrite(part, sources, changes)
            except InputError as error:  # A program may have changed the corpus and kept its sources.
                raise InputError(f"a stored source does not fit its document ({error.cause}); set it to null") from None
        else:
            documents += compose(part, changes)
            lost |= lost_layers(part, format)
    return Rendered(documents, changes, lost)


class _TextFile:
    def __init__(self, file: BinaryIO) -> None:
        self._file, self._position = file, 0
        self._entity_ids: set[bytes] = set()

    def append(self, documents: list[TextDocument]) -> None:
        for document in documents:
            self._position += 1
            text = document.text
            if not self._entity_ids.isdisjoint(document.entity_ids):
                text = with_prefixed_ids(document, b"d" + POSITION + b".")
            self._entity_ids |= document.entity_ids
            boundary = document.boundary if self._position > 1 else b""
            self._file.write(boundary + text.replace(POSITION, b"%d" % self._position))


class Writer:
    """An open corpus file. Its bytes do not depend on how the documents were divided into batches."""

    def __init__(self, file: Any, format: Format) -> None:
        self._file, self.format = file, format
        self.changes, self.lost_layers = Changes(), set[str]()

    def append(self, rendered: Rendered) -> None:
        self._file.append(rendered.content)
        self.changes += rendered.changes
        self.lost_layers |= rendered.lost_layers


@contextlib.contextmanager
def open_writer(path: StrPath, format: str | None = None, *, report_layers: bool = True) -> Iterator[Writer]:
    """Write a file atomically, then warn of what it could not hold.

    Without `report_layers`, only changes to words and mentions are reported, and not lost tags or syntax.
    """
    chosen = output_format(path, format)
    with open_output(path) as file, contextlib.ExitStack() as stack:
        if chosen == Format.PARQUET:
            from coref_nb.formats.parquet.schema import SCHEMA
            from coref_nb.formats.parquet.writer import CorpusGroupWriter

            groups = CorpusGroupWriter(file, SCHEMA, write_statistics=["name", "part"])
            writer = Writer(stack.enter_context(groups), chosen)
        else:
            writer = Writer(_TextFile(file), chosen)
        yield writer
    name = "<stdout>" if str(path) == "-" else path
    if report_layers and writer.lost_layers:
        lost = "; ".join(sorted(writer.lost_layers, key=lambda kind: (kind.startswith("any "), kind)))
        warn(f"{name}: the {chosen} format cannot hold these, which Parquet would keep: {lost}")
    for change, count in sorted(writer.changes.items()):
        warn(f"{name}: {change}: {count:,}")


def write(corpus: Corpus, path: StrPath, format: str | None = None) -> None:
    """Write a corpus as `conll`, `conllu`, `jsonlines` or `parquet`, with a warning for what that cannot hold.

    The format defaults to the extension's, else to the one that the corpus was read from. `-` is standard output,
    and a name ending in `.gz` is compressed.
    """
    of_type(corpus, Corpus, "read")
    read_as = next((source.format for source in corpus.sources or () if source), None)
    batch_of = (corpus.document_tokens[:-1] // _BATCH_TOKENS).tolist()
    with open_writer(path, output_format(path, format, read_as)) as writer:
        for _, documents in itertools.groupby(range(len(corpus)), batch_of.__getitem__):
            writer.append(render(select(corpus, documents), writer.format))
