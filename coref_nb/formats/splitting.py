"""Cutting a stream of text into documents without parsing them."""

import codecs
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


def _whole_lines(source: Input, longest: int) -> Iterator[bytes]:
    """The content in pieces that end with a line, with line feeds for all line ends."""
    pending: list[bytes] = []
    after_return = False
    for chunk in filter(None, source.chunks):
        chunk, after_return = chunk.removeprefix(b"\n") if after_return else chunk, chunk.endswith(b"\r")
        if b"\r" in chunk:
            chunk = chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if cut := chunk.rfind(b"\n") + 1:
            yield _without_marks(b"".join([*pending, memoryview(chunk)[:cut]]))
            pending = []
        pending.append(chunk[cut:])
        if sum(map(len, pending)) > longest:
            raise _LongLine(f"the line is longer than the limit of {longest:,} bytes")
    if any(pending):
        yield _without_marks(b"".join([*pending, b"\n"]))


class _LongLine(Exception):
    pass


def _without_marks(lines: bytes) -> bytes:
    """Files joined by `cat` keep their byte-order marks."""
    if codecs.BOM_UTF8[:1] not in lines:
        return lines
    return lines.removeprefix(codecs.BOM_UTF8).replace(b"\n" + codecs.BOM_UTF8, b"\n")


def split_documents(source: Input, entity_fields: str = "") -> Iterator[tuple[int, Source]]:
    """Each document of a text format, and the number of its first line."""
    line = 1
    buffer = bytearray()
    try:
        for text in _marked_texts(source, buffer) if source.format in _MARKERS else _json_records(source):
            if source.format == Format.CONLLU:
                declaration = next(marked_lines(text, b"global.Entity", GLOBAL_ENTITY), None)
                entity_fields = declaration[1].strip().decode(errors="replace") if declaration else entity_fields
            if not text.isspace():
                yield line, Source(source.format, text, entity_fields)
            line += count_lines(text)
    except _LongLine as error:
        raise InputError(str(error), source.name, line + buffer.count(b"\n")) from None
    if buffer:
        cause = f"the document is larger than the limit of {limits.DOCUMENT_BYTES:,} bytes"
        raise InputError(f"{cause}; divide it with '#begin document' or '# newdoc' lines", source.name, line)


def _json_records(source: Input) -> Iterator[bytes]:
    for lines in _whole_lines(source, limits.DOCUMENT_BYTES):
        yield from lines.splitlines(keepends=True)


def _marked_texts(source: Input, buffer: bytearray) -> Iterator[bytes]:
    """Cut before each line that begins a document. If a document is too large, stop and leave it in `buffer`."""
    word, pattern = _MARKERS[source.format]
    marker = -1  # where in `buffer` its own document's marker line ends
    for lines in _whole_lines(source, limits.LINE_BYTES):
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
            return
    if marker >= 0 or _CONTENT.search(buffer):
        yield bytes(buffer)
    buffer.clear()


def _comments_start(buffer: bytearray, line: int, previous_marker: int) -> int:
    """Where the run of comments around `# newdoc` starts, unless an empty document's comments run into it."""
    start = line
    while start > 0 and buffer[(above := buffer.rfind(b"\n", 0, start - 1) + 1)] == ord("#"):
        if above <= previous_marker:
            return line
        start = above
    return start
