"""The entities of any files, as one corpus to browse."""

from collections.abc import Iterator

from coref_nb import formats
from coref_nb.corpus.columns import Corpus
from coref_nb.corpus.selection import concatenate
from coref_nb.formats.reading import format_as_corpus
from coref_nb.formats.rows.cutting import format_to_read, row_batches
from coref_nb.formats.rows.parsing import usable_rows
from coref_nb.jobs.added import Added
from coref_nb.jobs.resolved import ResolvedRows
from coref_nb.resolver.resolver import load


def with_entities(path: str, text_column: str | None, encoding: str | None) -> Corpus:
    """A corpus has its own. Raw text gets those that the fast model finds."""
    return concatenate(corpus for file in formats.expand(path) for corpus in _corpora(file, text_column, encoding))


def _corpora(file: str, text_column: str | None, encoding: str | None) -> Iterator[Corpus]:
    with formats.open_input(file, encoding) as source:
        if (format_to_read(source, text_column) if text_column else format_as_corpus(source)).is_corpus:
            yield from (batch.parse() for batch in formats.batches_of(source, predicted=True))
        else:
            for batch in row_batches(source, text_column):
                yield ResolvedRows.of(usable_rows([batch]), load(), Added()).corpus
