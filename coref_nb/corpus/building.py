"""Making corpora from Python lists, and from parts of other corpora."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields, replace
from typing import Any

import numpy as np

from coref_kernels.base.repeats import number_by_appearance
from coref_kernels.jit import Array
from coref_nb.base.arguments import listed, of_type
from coref_nb.base.ragged import offsets_of, pair_keys, ranges
from coref_nb.corpus.columns import Corpus, Layer, Mentions, Roles, Spans, Tokens
from coref_nb.corpus.strings import Strings
from coref_nb.errors import InputError

WORD_COLUMNS = ("word", "lemma", "tag", "universal_tag", "morphology")  # what empty nodes have too
TEXT_COLUMNS = (*WORD_COLUMNS, "relation", "speaker", "sense")
_SPAN_TABLES = ("constituents", "named_entities", "roles")


def plain_tokens(word: Array, **columns: Array) -> Tokens:
    """Tokens that have no value in any column but those given."""
    blank = {name: np.zeros(len(word), np.int32) for name in TEXT_COLUMNS}
    unparsed = {"head": np.full(len(word), -1, np.int32), "space_after": np.ones(len(word), np.bool_)}
    return Tokens(**{**blank, **unparsed, "word": word, **columns})


def from_sentences(
    documents: Sequence[Sequence[Sequence[str]]],
    names: Sequence[str] | None = None,
    speakers: Sequence[Sequence[Sequence[str] | str] | None] | None = None,
    clusters: Sequence[Sequence[Sequence[Sequence[int]]] | None] | None = None,
) -> Corpus:
    """A corpus of documents, each a list of sentences, each a list of words. Empty sentences are left out.

    Each other argument has an item per document. Speakers are given per sentence, as one name or one per word.
    A cluster lists `(start, end)` spans of the document's words, counted from 0, `end` exclusive.
    """
    documents = [_sentences_of(document) for document in listed(documents, "documents")]
    names = None if names is None else listed(names, "names")
    speakers = None if speakers is None else listed(speakers, "speakers")
    clusters = None if clusters is None else listed(clusters, "clusters")
    for label, values in (("names", names), ("speakers", speakers), ("clusters", clusters)):
        if values is not None and len(values) != len(documents):
            raise InputError(f"there are {len(documents)} documents but {len(values)} items in {label}")
    lengths = [[len(sentence) for sentence in document if len(sentence)] for document in documents]
    document_sentences = offsets_of([len(document) for document in lengths])
    sentence_tokens = offsets_of([length for document in lengths for length in document])
    texts = [word for document in documents for sentence in document for word in sentence]
    count = len(texts)
    for document, voices in zip(documents, speakers or [None] * len(documents), strict=True):
        texts += _speaker_per_word(document, voices)
    try:
        ids = {text: number for number, text in enumerate(dict.fromkeys(["", *texts]))}
        strings = Strings.of(list(ids)[1:])
    except (TypeError, AttributeError):
        raise InputError("words and speakers must be strings") from None
    columns = np.fromiter(map(ids.__getitem__, texts), np.int32, len(texts))
    clusters = clusters or [None] * len(documents)
    return Corpus(
        strings=strings,
        names=tuple(names or [""] * len(documents)),
        parts=np.zeros(len(documents), np.int32),
        layers=np.array([0 if given is None else Layer.COREFERENCE for given in clusters], np.uint8),
        document_sentences=document_sentences,
        sentence_tokens=sentence_tokens,
        starts_paragraph=np.zeros(len(sentence_tokens) - 1, np.bool_),
        tokens=plain_tokens(columns[:count], speaker=columns[count:]),
        mentions=_mentions_of(clusters, sentence_tokens[document_sentences].tolist()),
    )


def _sentences_of(document: Any) -> list[list[str]]:
    sentences = listed(document, "a document's sentences")
    if any(isinstance(sentence, str) for sentence in sentences):
        raise InputError("a sentence must be a list of words, not a string")
    return [listed(sentence, "a sentence") for sentence in sentences]


def _speaker_per_word(document: Sequence[Sequence[str]], voices: Sequence[Sequence[str] | str] | None) -> list[str]:
    if voices is None:
        return [""] * sum(map(len, document))
    voices = [v if isinstance(v, str) else listed(v, "a sentence's speakers") for v in listed(voices, "speakers")]
    if len(voices) != len(document):
        raise InputError(f"there are {len(document)} sentences but speakers for {len(voices)}")
    per_word: list[str] = []
    for sentence, voice in zip(document, voices, strict=True):
        if not isinstance(voice, str) and len(voice) != len(sentence):
            raise InputError(f"a sentence has {len(sentence)} words but {len(voice)} speakers")
        per_word += [voice] * len(sentence) if isinstance(voice, str) else voice
    return per_word


def _mentions_of(clusters: Sequence[Any], document_tokens: list[int]) -> Mentions:
    rows = []
    for document, entities in enumerate(clusters):
        first, size = document_tokens[document], document_tokens[document + 1] - document_tokens[document]
        for entity, spans in enumerate(() if entities is None else entities):
            for start, end in spans:
                if not 0 <= start < end <= size:
                    raise InputError(f"a mention from word {start} to word {end - 1} does not fit {size} words")
                rows.append((document, first + start, first + end, entity))
    documents, starts, ends, numbers = np.array(rows, np.int32).reshape(-1, 4).T
    order = np.lexsort((-ends, starts))
    entity_numbers = number_by_appearance(pair_keys(documents, numbers)[order])
    return Mentions.plain(documents[order], starts[order], ends[order], entity_numbers)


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
