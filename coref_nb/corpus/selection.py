"""Taking some of a corpus, and joining several."""

import itertools
from collections.abc import Iterable, Iterator

import numpy as np

from coref_kernels.base.repeats import number_by_appearance
from coref_kernels.jit import Array
from coref_nb.base.arguments import of_type
from coref_nb.base.ragged import offsets_of, ranges
from coref_nb.corpus.building import from_sentences
from coref_nb.corpus.columns import Corpus, Mentions
from coref_nb.corpus.strings import Strings
from coref_nb.corpus.tables import STRING_FIELDS, DocumentRows, corpus_of, tables_of
from coref_nb.errors import InputError

_UNPREDICTED = {"antecedent": np.int32(-1), "confidence": np.float32("nan")}


def take_mentions(mentions: Mentions, rows: Array) -> Mentions:
    """The mentions with the given indices, which must stay ordered by document. Links to any others become -1."""
    first, stop = mentions.node_offsets[rows], mentions.node_offsets[rows + 1]
    new_row = np.full(len(mentions) + 1, -1, np.int32)
    new_row[rows] = np.arange(len(rows))
    return Mentions(
        document=mentions.document[rows],
        start=mentions.start[rows],
        end=mentions.end[rows],
        entity=number_by_appearance(mentions.entity[rows]),
        head=mentions.head[rows],
        node_offsets=offsets_of(stop - first),
        nodes=mentions.nodes[ranges(first, stop)],
        antecedent=None if mentions.antecedent is None else new_row[mentions.antecedent[rows]],
        confidence=None if mentions.confidence is None else mentions.confidence[rows],
    )


def select(corpus: Corpus, document_indices: Iterable[int]) -> Corpus:
    """The given documents, in the given order. They share the corpus's table of strings."""
    chosen = np.arange(len(of_type(corpus, Corpus, "read")))[np.fromiter(document_indices, np.int64)]
    return corpus_of(
        tables_of(corpus, chosen),
        strings=corpus.strings,
        names=tuple(corpus.names[document] for document in chosen),
        parts=corpus.parts[chosen],
        layers=corpus.layers[chosen],
        sources=None if corpus.sources is None else tuple(corpus.sources[document] for document in chosen),
    )


def runs_by_format(corpus: Corpus) -> Iterator[Corpus]:
    """The corpus, cut wherever a document's source has another format than the last, or there is none."""
    formats = [source and source.format for source in corpus.sources or [None] * len(corpus)]
    for _, run in itertools.groupby(range(len(corpus)), formats.__getitem__):
        yield corpus if len(documents := list(run)) == len(corpus) else select(corpus, documents)


def concatenate(corpora: Iterable[Corpus]) -> Corpus:
    """All documents of the corpora, in order, with one table of distinct strings."""
    pieces = list(corpora)
    if len(pieces) <= 1:
        return pieces[0] if pieces else from_sentences([])
    if sum(piece.token_count for piece in pieces) > np.iinfo(np.int32).max:
        raise InputError("a corpus in memory holds at most 2,147,483,647 tokens; work on it in batches")
    every = pieces[0].strings.extended(*(piece.strings for piece in pieces[1:]))
    strings, (ids,) = Strings.interned(every.data, (every.offsets[:-1], every.offsets[1:]))
    new_ids = np.split(ids, np.cumsum([len(piece.strings) for piece in pieces[:-1]]))
    tables = list(map(tables_of, pieces))
    sources = tuple(source for piece in pieces for source in piece.sources or [None] * len(piece))
    return corpus_of(
        {name: _stacked([own.pop(name) for own in tables], new_ids) for name in list(tables[0])},
        strings=strings,
        names=tuple(name for piece in pieces for name in piece.names),
        parts=np.concatenate([piece.parts for piece in pieces]),
        layers=np.concatenate([piece.layers for piece in pieces]),
        sources=sources if any(sources) else None,
    )


def _stacked(pieces: list[DocumentRows], new_ids: list[Array]) -> DocumentRows:
    def column(piece: DocumentRows, field: str, ids: Array) -> Array:
        if field not in piece.columns:
            return np.full(piece.offsets[-1], _UNPREDICTED[field])
        values = piece.columns.pop(field)  # so that the corpus is not held a third time
        return ids.take(values) if field in STRING_FIELDS else values

    columns = {
        field: np.concatenate([column(piece, field, ids) for piece, ids in zip(pieces, new_ids, strict=True)])
        for field in {field for piece in pieces for field in piece.columns}
    }
    return DocumentRows(offsets_of(np.concatenate([np.diff(piece.offsets) for piece in pieces])), columns)
