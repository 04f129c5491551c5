"""Reading corpora: whole, or in batches that are cheap to cut and can be parsed on any thread."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from coref_nb.base.parallel import in_batches
from coref_nb.corpus.columns import Corpus
from coref_nb.corpus.selection import concatenate
from coref_nb.decoding import decoded
from coref_nb.errors import InputError, warn
from coref_nb.formats.common.kinds import Format, detect
from coref_nb.formats.common.repeats import warn_of_repeats
from coref_nb.formats.conll.reader import parse_conll, parse_conll_coreference
from coref_nb.formats.conllu.reader import parse_conllu
from coref_nb.formats.edits.sources import reconciled
from coref_nb.formats.jsonlines import PREDICTED, parse_jsonlines
from coref_nb.formats.paths import Paths, expand
from coref_nb.formats.splitting import split_documents
from coref_nb.formats.streams import Input, open_input

BATCH_BYTES = 3 << 20  # small enough to stay in the processor's cache
_PARSERS = {Format.CONLL: parse_conll, Format.CONLLU: parse_conllu, Format.JSONLINES: parse_jsonlines}
_NAME = re.compile(rb'begin\s+document[ \t]*\(?([^)\n]*)|newdoc[ \t]+id[ \t]*=(.*)|"doc_key"\s*:\s*"([^"]*)')
_CORPUS_FORMATS = "CoNLL-2012, CoNLL-U, jsonlines with 'sentences' or with 'text' and 'clusters', or a Parquet corpus"


@dataclass(frozen=True)
class CorpusBatch:
    """Whole documents of one file, not yet parsed. It can be pickled."""

    file: str
    format: Format
    first_document: int  # how many documents of the file come before this batch
    documents: Any  # rows of an Arrow table, or a list of sources, each after the number of its first line

    def __len__(self) -> int:
        return len(self.documents)

    def parse(self) -> Corpus:
        corpus = parse_for_scoring(self, with_syntax=True)
        warn_of_repeats(corpus, self.file)
        return corpus

    def split(self) -> list["CorpusBatch"]:
        first, documents = self.first_document, self.documents
        return [replace(self, first_document=first + n, documents=documents[n : n + 1]) for n in range(len(self))]


def first_name(batch: CorpusBatch) -> str | None:
    """The name of a batch's first document, found without parsing it, since it may be the one at fault."""
    if batch.format == Format.PARQUET:
        return batch.documents["name"][0].as_py()
    found = _NAME.search(batch.documents[0][1].text)
    return found[found.lastindex or 0].decode(errors="replace").strip() if found else None


def parse_for_scoring(batch: CorpusBatch, with_syntax: bool) -> Corpus:
    """Parse without warning of repeated spans, which the scorer explains, and if allowed, without CoNLL's syntax."""
    try:
        return _parse_rows(batch) if batch.format == Format.PARQUET else _parse_text(batch, with_syntax)
    except InputError:
        if len(batch) == 1:
            raise
    # Alone, each document gets the reading that fits it, and an error names the right one.
    return concatenate(parse_for_scoring(single, with_syntax) for single in batch.split())


def _parse_text(batch: CorpusBatch, with_syntax: bool) -> Corpus:
    for line, source in batch.documents:
        if not source.text.isascii():
            decoded(source.text, batch.file, line)
    parser = parse_conll_coreference if batch.format == Format.CONLL and not with_syntax else _PARSERS[batch.format]
    try:
        return parser([source for _, source in batch.documents])
    except InputError as error:
        raise InputError(error.cause, batch.file, batch.documents[0][0] + (error.line or 1) - 1) from None


def _parse_rows(batch: CorpusBatch) -> Corpus:
    from coref_nb.formats.parquet.reader import parse_parquet

    try:
        return reconciled(parse_parquet(batch.documents, batch.file), batch.file)
    except InputError as error:
        if error.file:
            raise
        cause = f"row {batch.first_document + 1} is inconsistent: {error.cause}"
        raise InputError(f"{cause}; mend it, or convert the corpus again", batch.file) from None


def format_as_corpus(source: Input) -> Format:
    """The input's format, where a likeness to a corpus is enough."""
    is_open = source.format in (Format.TEXT, Format.CSV_ROWS, Format.JSON_ROWS)
    return (detect(source.head, source.name, corpus_due=True) if is_open else None) or source.format


def batches_of(source: Input, batch_bytes: int = BATCH_BYTES, *, predicted: bool = False) -> Iterator[CorpusBatch]:
    """Cut an open input into batches of about `batch_bytes`, or of one document where that is larger."""
    source.format = format_as_corpus(source)
    if not source.format.is_corpus:
        raise _not_a_corpus(source)
    if source.format == Format.PARQUET:
        from coref_nb.formats.parquet.reader import parquet_batches  # Importing Arrow would slow the other formats.

        batches = parquet_batches(source.stream(), source.name, batch_bytes)
    else:
        documents = split_documents(source, PREDICTED if predicted and source.format == Format.JSONLINES else "")
        batches = in_batches(documents, lambda document: len(document[1].text), batch_bytes)
    done = 0
    for batch in batches:
        yield CorpusBatch(source.name, source.format, done, batch)
        done += len(batch)
    if not done and source.format != Format.PARQUET:
        warn(f"{source.name}: the file holds no documents")


def _not_a_corpus(source: Input) -> InputError:
    if source.format == Format.GAP:
        return InputError("this is a GAP file, which has no tokens; make a corpus of it with `convert`", source.name)
    if not source.head.strip():
        return InputError(f"the file is empty; give {_CORPUS_FORMATS}", source.name)
    if source.head.lstrip().startswith(b"[") and b'"sentences"' in source.head:
        return InputError("this is a JSON array; write each document as one object on one line", source.name, 1)
    found = "plain text" if source.format == Format.TEXT else "a table of other records"
    line = None if source.format == Format.PARQUET_ROWS else 1
    return InputError(f"this looks like {found}, not a corpus; give {_CORPUS_FORMATS}", source.name, line)


def read_batches(paths: Paths, batch_bytes: int = BATCH_BYTES, *, predicted: bool = False) -> Iterator[CorpusBatch]:
    """The batches of files, folders, glob patterns or standard input (`-`), in order."""
    for path in expand(paths):
        with open_input(path) as source:
            yield from batches_of(source, batch_bytes, predicted=predicted)


def read(paths: Paths, *, predicted: bool = False) -> Corpus:
    """Read files, folders, glob patterns or standard input (`-`) as one corpus.

    Where jsonlines have both `clusters` and `predicted_clusters`, `predicted` chooses the second.
    """
    return concatenate(batch.parse() for batch in read_batches(paths, predicted=predicted))
