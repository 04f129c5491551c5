"""Cutting a stream of text into documents without parsing them."""

import codecs
import io
import re
from collections.abc import Iterator

from coref_nb.corpus.columns import Source
from coref_nb.errors import InputError
from coref_nb.formats.common import limits
from coref_nb.formats.common.kinds import Format
from coref_nb.formats.common.lines import count_lines, marked_lines
from coref_nb.formats.conll.layout import BEGIN
from coref_nb.formats.conllu.layout import GLOBAL_ENTITY, NEWDOC
from coref_nb.formats.streams import Input

_CONTENT = re.compile(rb"^[ \t]*[^#\s]", re.MULTILINE)
_MARKERS = {Format.CONLL: (b"#", BEGIN), Format.CONLLU: (b"newdoc", NEWDOC)}
_READ_BYTES = 1 << 20


def _whole_lines(source: Input) -> Iterator[bytes]:
    """The content in pieces that end with a line, with line feeds for all line ends."""
    stream = io.TextIOWrapper(source.stream(), "latin-1")  # which keeps every other byte
    while lines := (stream.read(_READ_BYTES) + stream.readline(limits.DOCUMENT_BYTES)).encode("latin-1"):
        if codecs.BOM_UTF8[:1] in lines:  # Files joined by `cat` keep their byte-order marks.
            lines = lines.removeprefix(codecs.BOM_UTF8).replace(b"\n" + codecs.BOM_UTF8, b"\n")
        yield lines if lines.endswith(b"\n") else lines + b"\n"


def split_documents(source: Input, entity_fields: str = "") -> Iterator[tuple[int, Source]]:
    """Each document of a text format, and the number of its first line."""
    line, records = 1, (record for lines in _whole_lines(source) for record in lines.splitlines(keepends=True))
    for text in _marked_texts(source) if source.format in _MARKERS else records:
        if len(text) > limits.DOCUMENT_BYTES:
            cause = f"the document is larger than the limit of {limits.DOCUMENT_BYTES:,} bytes"
            cure = " with '#begin document' or '# newdoc' lines" * (source.format in _MARKERS)
            raise InputError(f"{cause}; divide it{cure}", source.name, line)
        if source.format == Format.CONLLU:
            declaration = next(marked_lines(text, b"global.Entity", GLOBAL_ENTITY), None)
            entity_fields = declaration[1].strip().decode(errors="replace") if declaration else entity_fields
        if not text.isspace():
            yield line, Source(source.format, text, entity_fields)
        line += count_lines(text)


def _marked_texts(source: Input) -> Iterator[bytes]:
    """Cut before each line that begins a document. One that is too large is the last."""
    (word, pattern), buffer = _MARKERS[source.format], bytearray()
    marker = -1  # where in `buffer` its own document's marker line ends
    for lines in _whole_lines(source):
        searched, taken = len(buffer), 0
        buffer += lines
        for start, end in [match.span() for match in marked_lines(buffer, word, pattern, searched)]:
            if source.format == Format.CONLLU:
                start = _comments_start(buffer, start, marker)
            if marker >= 0 or _CONTENT.search(buffer, 0, start):  # Opening comments go with the first document.
                yield bytes(buffer[taken:start])
                taken = start
            marker = end
        del buffer[:taken]
        marker -= taken
        if len(buffer) > limits.DOCUMENT_BYTES:
            break
    if marker >= 0 or _CONTENT.search(buffer) or len(buffer) > limits.DOCUMENT_BYTES:
        yield bytes(buffer)


def _comments_start(buffer: bytearray, line: int, previous_marker: int) -> int:
    """Where the run of comments around `# newdoc` starts, unless an empty document's comments run into it."""
    start = line
    while start > 0 and buffer[(above := buffer.rfind(b"\n", 0, start - 1) + 1)] == ord("#"):
        if above <= previous_marker:
            return line
        start = above
    return start
