"""Reading keys and responses."""

from collections.abc import Iterable

from coref_nb.base.output import StrPath
from coref_nb.base.parallel import ordered_map
from coref_nb.corpus.columns import Corpus
from coref_nb.corpus.selection import concatenate
from coref_nb.errors import InputError
from coref_nb.formats import CorpusBatch, Format, GapExamples, batches_of, expand, open_input, read_batches, read_gap
from coref_nb.formats.reading import parse_for_scoring

_BATCH_BYTES = 2 << 20  # small enough to stay in the processor's cache


def read_key(path: StrPath, threads: int | None = 1, with_syntax: bool = False) -> Corpus | GapExamples:
    """Read a key of either kind, opening it only once, since it may be a pipe."""
    files = expand(path)
    if len(files) > 1:
        return _parsed(read_batches(files, _BATCH_BYTES), threads, with_syntax)
    with open_input(files[0]) as source:
        if source.format == Format.GAP:
            return read_gap(source)
        return _parsed(batches_of(source, _BATCH_BYTES), threads, with_syntax)


def read_clustered_key(path: StrPath, threads: int | None = 1, with_syntax: bool = False) -> Corpus:
    key = read_key(path, threads, with_syntax)
    if isinstance(key, GapExamples):
        raise InputError("a GAP key has no clusters; use the `score` command, or `score_gap` in Python", path)
    return key


def read_response(path: StrPath, threads: int | None = 1) -> Corpus:
    return _parsed(read_batches(path, _BATCH_BYTES, predicted=True), threads, with_syntax=False)


def _parsed(batches: Iterable[CorpusBatch], threads: int | None, with_syntax: bool) -> Corpus:
    return concatenate(ordered_map(lambda batch: parse_for_scoring(batch, with_syntax), batches, threads))


def check_one_standard_input(*paths: StrPath | None) -> None:
    if [str(path) for path in paths].count("-") > 1:
        raise InputError("standard input (-) can be read only once; name the other files")
