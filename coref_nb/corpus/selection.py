"""Taking some of a corpus, and joining several."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields, replace
from typing import Any

import numpy as np

from coref_kernels.base.repeats import number_by_appearance
from coref_kernels.jit import Array
from coref_nb.base.arguments import of_type
from coref_nb.base.ragged import offsets_of, pair_keys, ranges
from coref_nb.corpus.building import TEXT_COLUMNS, from_sentences
from coref_nb.corpus.columns import Corpus, Mentions, Roles, Spans
from coref_nb.corpus.strings import Strings
from coref_nb.errors import InputError

_SPAN_TABLES = ("constituents", "named_entities", "roles")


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


def moved_nodes(nodes: Array, token_shift: Any, empty_shift: Any = 0) -> Array:
    """Nodes after tokens and empty nodes are renumbered by the given amounts. -1 stays."""
    return np.where(nodes >= 0, nodes + token_shift, np.where(nodes < -1, nodes - empty_shift, -1)).astype(np.int32)


class _Selection:
    """The rows of one table that belong to the chosen documents."""

    def __init__(self, document_rows: Array, documents: Array) -> None:
        first, stop = document_rows[documents], document_rows[documents + 1]
        self.sizes = stop - first
        self.rows = ranges(first, stop)
        self.offsets = offsets_of(self.sizes)
        self.shift = (self.offsets[:-1] - first).astype(np.int32)  # per document, from old row numbers to new

    def spread(self, per_document: Array) -> Array:
        return np.repeat(per_document, self.sizes)

    def of(self, table: Any, **shifts: Array) -> Any:
        columns = {column.name: getattr(table, column.name)[self.rows] for column in fields(table)}
        return type(table)(**columns | {name: columns[name] + self.spread(shift) for name, shift in shifts.items()})


def select(corpus: Corpus, document_indices: Iterable[int]) -> Corpus:
    """The given documents, in the given order. They share the corpus's table of strings."""
    chosen = np.arange(len(of_type(corpus, Corpus, "read")))[np.fromiter(document_indices, np.int64)]
    sentences, tokens = _Selection(corpus.document_sentences, chosen), _Selection(corpus.document_tokens, chosen)
    empties = _Selection(np.searchsorted(corpus.empty_nodes.sentence, corpus.document_sentences), chosen)
    token_table = tokens.of(corpus.tokens)

    def spans_of(table: Spans | Roles, *columns: str) -> Any:
        rows = _Selection(np.searchsorted(getattr(table, columns[0]), corpus.document_tokens), chosen)
        return rows.of(table, **dict.fromkeys(columns, tokens.shift))

    return Corpus(
        strings=corpus.strings,
        names=tuple(corpus.names[document] for document in chosen),
        parts=corpus.parts[chosen],
        layers=corpus.layers[chosen],
        document_sentences=sentences.offsets,
        sentence_tokens=offsets_of(corpus.sentence_tokens[sentences.rows + 1] - corpus.sentence_tokens[sentences.rows]),
        starts_paragraph=corpus.starts_paragraph[sentences.rows],
        tokens=replace(token_table, head=moved_nodes(token_table.head, tokens.spread(tokens.shift))),
        mentions=_select_mentions(corpus, chosen, tokens.shift, empties.shift),
        constituents=spans_of(corpus.constituents, "start", "end"),
        named_entities=spans_of(corpus.named_entities, "start", "end"),
        roles=spans_of(corpus.roles, "predicate", "start", "end"),
        empty_nodes=empties.of(corpus.empty_nodes, sentence=sentences.shift),
        sources=None if corpus.sources is None else tuple(corpus.sources[document] for document in chosen),
    )


def _select_mentions(corpus: Corpus, chosen: Array, token_shift: Array, empty_shift: Array) -> Mentions:
    selection = _Selection(np.searchsorted(corpus.mentions.document, np.arange(len(corpus) + 1)), chosen)
    taken, links = take_mentions(corpus.mentions, selection.rows), corpus.mentions.antecedent
    document = selection.spread(np.arange(len(chosen), dtype=np.int32))
    node_document = np.repeat(document, np.diff(taken.node_offsets))
    return replace(
        taken,
        document=document,
        start=taken.start + token_shift[document],
        end=taken.end + token_shift[document],
        entity=number_by_appearance(pair_keys(document, taken.entity)),  # A document may be chosen twice.
        head=moved_nodes(taken.head, token_shift[document], empty_shift[document]),
        nodes=moved_nodes(taken.nodes, token_shift[node_document], empty_shift[node_document]),
        antecedent=None if links is None else moved_nodes(links[selection.rows], selection.shift[document]),
    )


def _stacked(tables: Sequence[Any], change: Callable[[int, str, Array], Array]) -> Any:
    """Tables of one type as one, each column passed through `change(table number, column name, column)`."""
    columns = {
        column.name: [change(number, column.name, getattr(table, column.name)) for number, table in enumerate(tables)]
        for column in fields(tables[0])
    }
    return type(tables[0])(**{name: np.concatenate(pieces) for name, pieces in columns.items()})


def _chained(offsets: Iterable[Array]) -> Array:
    return offsets_of(np.concatenate([np.diff(piece) for piece in offsets]))


def concatenate(corpora: Iterable[Corpus]) -> Corpus:
    """All documents of the corpora, in order, with one table of distinct strings."""
    pieces = list(corpora)
    if len(pieces) <= 1:
        return pieces[0] if pieces else from_sentences([])
    if sum(piece.token_count for piece in pieces) > np.iinfo(np.int32).max:
        raise InputError("a corpus in memory holds at most 2,147,483,647 tokens; work on it in batches")
    bounds = offsets_of(np.concatenate([np.diff(piece.strings.offsets) for piece in pieces]), np.int64)
    content = np.concatenate([piece.strings.data[: piece.strings.offsets[-1]] for piece in pieces])
    strings, (ids,) = Strings.interned(content, (bounds[:-1], bounds[1:]))
    first_string = offsets_of([len(piece.strings) for piece in pieces])
    first_token = offsets_of([piece.token_count for piece in pieces])
    first_sentence = offsets_of([len(piece.starts_paragraph) for piece in pieces])

    def change(piece: int, name: str, column: Array) -> Array:
        if name in (*TEXT_COLUMNS, "label", "dependencies"):
            return ids[first_string[piece] :][column]
        if name in ("head", "start", "end", "predicate"):
            return moved_nodes(column, first_token[piece])
        return column + first_sentence[piece] if name == "sentence" else column

    tables = ("tokens", "empty_nodes", *_SPAN_TABLES)
    sources = tuple(source for piece in pieces for source in piece.sources or [None] * len(piece))
    return Corpus(
        strings=strings,
        names=tuple(name for piece in pieces for name in piece.names),
        parts=np.concatenate([piece.parts for piece in pieces]),
        layers=np.concatenate([piece.layers for piece in pieces]),
        document_sentences=_chained(piece.document_sentences for piece in pieces),
        sentence_tokens=_chained(piece.sentence_tokens for piece in pieces),
        starts_paragraph=np.concatenate([piece.starts_paragraph for piece in pieces]),
        mentions=_concatenate_mentions(pieces, first_token),
        sources=sources if any(sources) else None,
        **{name: _stacked([getattr(piece, name) for piece in pieces], change) for name in tables},
    )


def _concatenate_mentions(pieces: list[Corpus], first_token: Array) -> Mentions:
    tables = [piece.mentions for piece in pieces]
    first_empty = offsets_of([len(piece.empty_nodes.sentence) for piece in pieces])

    def stacked(name: str, shifts: Array) -> Array:
        return np.concatenate(
            [moved_nodes(getattr(table, name), shifts[n], first_empty[n]) for n, table in enumerate(tables)]
        )

    linked = any(table.antecedent is not None for table in tables)
    weighed = any(table.confidence is not None for table in tables)
    for number, table in enumerate(tables):
        links = np.full(len(table), -1, np.int32) if table.antecedent is None else table.antecedent
        confidence = np.full(len(table), np.nan, np.float32) if table.confidence is None else table.confidence
        tables[number] = replace(table, antecedent=links, confidence=confidence)
    return Mentions(
        document=stacked("document", offsets_of([len(piece) for piece in pieces])),
        entity=stacked("entity", offsets_of([table.entity.max(initial=-1) + 1 for table in tables])),
        node_offsets=_chained(table.node_offsets for table in tables),
        antecedent=stacked("antecedent", offsets_of([len(table) for table in tables])) if linked else None,
        confidence=np.concatenate([np.asarray(table.confidence) for table in tables]) if weighed else None,
        **{name: stacked(name, first_token) for name in ("start", "end", "head", "nodes")},
    )
