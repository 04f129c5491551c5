"""Writing CoNLL-2012."""

import re
from collections.abc import Sequence

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.ragged import any_in_group, group_offsets, offsets_of, owners, ranges, run_starts
from coref_nb.corpus.columns import Corpus, Layer, Source
from coref_nb.corpus.selection import take_mentions
from coref_nb.formats.common.assembly import (
    cells_of,
    decimal,
    filled,
    joined,
    merged,
    repeated,
    spliced,
    texts_of,
    where,
)
from coref_nb.formats.common.cells import Cells
from coref_nb.formats.common.losses import Change, Changes
from coref_nb.formats.common.repeats import is_repeat
from coref_nb.formats.common.writable import (
    TextDocument,
    Values,
    check_source,
    is_crossing,
    local_entities,
    one_line,
    same_mentions,
    token_spans,
)
from coref_nb.formats.conll.layout import Layout, ParsedSources
from coref_nb.formats.conll.reader import read_mentions

_END = b"#end document\n"
_UNFIT_FOR_A_COLUMN = re.compile(rb"^#|^\xef\xbb\xbf|^$| ")


def _coreference(corpus: Corpus, changes: Changes) -> Cells:
    """Each token's brackets, in the order in which the reference scorer will pair them as meant."""
    spans = token_spans(corpus.mentions, changes)
    crossing = is_crossing(spans.entity, spans.start, spans.end)
    changes[Change.CROSSING] += int(crossing.sum())
    spans = take_mentions(spans, np.flatnonzero(~crossing))
    single = spans.end - spans.start == 1
    closed = np.flatnonzero(~single)[::-1]
    token = np.concatenate((spans.start, spans.end[closed] - 1))
    order = np.argsort(token, kind="stable")
    token, mention, opens = token[order], np.append(np.arange(len(spans)), closed)[order], order < len(spans)
    number = decimal(local_entities(spans))[mention]
    brackets = joined(
        where(~run_starts(token), b"|"), where(opens, b"("), number, where(~opens | single[mention], b")")
    )
    return merged(brackets, token, corpus.token_count)


def _bytes_as_cells(values: Array) -> Cells:
    """A cell of one byte for each value, or an empty one for 0."""
    start = np.arange(len(values))
    return Cells(values, start, start + (values != 0))


def rewrite_conll(corpus: Corpus, sources: Sequence[Source], changes: Changes) -> list[TextDocument]:
    """The documents as they were read, with the corpus's mentions in the last column."""
    parsed = corpus.sources
    column = parsed.column if isinstance(parsed, ParsedSources) else Layout.of(sources).coreference_column()
    check_source(corpus, column.document_tokens)
    brackets = _coreference(corpus, changes)
    pieces = [_bytes_as_cells(column.separator)] if column.separator.any() else []
    cells = joined(*pieces, brackets, _bytes_as_cells(column.blank * (brackets.sizes == 0)))
    data = np.frombuffer(bytearray().join(source.text for source in sources), np.uint8)
    document_bytes = offsets_of([len(source.text) for source in sources], np.int64)
    texts = spliced(data, document_bytes, column.start, column.end, cells)
    if corpus.mentions.antecedent is None:
        repeats = any_in_group(is_repeat(corpus.mentions), group_offsets(corpus.mentions.document, len(corpus)))
        for document in np.flatnonzero(same_mentions(corpus, read_mentions(Layout.of(sources))) & ~repeats).tolist():
            texts[document] = sources[document].text
    return [
        TextDocument(text + _END * bool(header and lacks_end), b"" if header else b"#begin document\n")
        for text, header, lacks_end in zip(texts, column.headers, column.unended, strict=True)
    ]


def compose_conll(corpus: Corpus, changes: Changes) -> list[TextDocument]:
    """The documents in CoNLL-2012's columns, separated by tabs."""
    tokens, size = corpus.tokens, corpus.token_count
    values, labels = Values(corpus.strings, changes), Values(corpus.strings, changes, reserved=b"()*|")
    document, sentence = owners(corpus.document_tokens), owners(corpus.sentence_tokens)
    titles = [(one_line(name, changes), part) for name, part in zip(corpus.names, corpus.parts.tolist(), strict=True)]
    first_columns = cells_of(b"%s\t%d\t" % (_UNFIT_FOR_A_COLUMN.sub(b"_", name), part) for name, part in titles)
    trees, entities = corpus.constituents, corpus.named_entities
    has_trees = corpus.has(Layer.CONSTITUENTS)[document]
    # Stars in the column of named entities are also what tells a reader that predicates follow.
    has_roles = np.diff(np.searchsorted(corpus.roles.predicate, corpus.document_tokens)) > 0
    has_entities = (corpus.has(Layer.NAMED_ENTITIES) | has_roles)[document]
    columns = [
        decimal(np.arange(size) - corpus.sentence_tokens[sentence]),
        filled(values.words(tokens.word), b"_"),
        values[tokens.tag],
        _starred(trees.start, trees.end, labels[trees.label], size).only(has_trees),
        values[tokens.lemma],
        where(np.zeros(size, np.bool_), b""),
        values[tokens.sense],
        values[tokens.speaker],
        _starred(entities.start, entities.end, labels[entities.label], size, bare=True).only(has_entities),
    ]
    lines = joined(
        first_columns[document],
        *(piece for column in columns for piece in (filled(column, b"-"), b"\t")),
        _roles(corpus, sentence, labels),
        filled(_coreference(corpus, changes), b"-"),
        repeated(b"\n", 1 + np.roll(run_starts(sentence), -1)),
    )
    return [
        TextDocument(b"#begin document (%s); part %03d\n" % title + text + _END)
        for title, text in zip(titles, texts_of(merged(lines, document, len(corpus))), strict=True)
    ]


def _starred(start: Array, end: Array, labels: Cells, size: int, bare: bool = False) -> Cells:
    """Cells such as `(S(NP*)` for spans in pre-order. With `bare`, a span of one token is `(PERSON)`."""
    opening, closed = merged(joined(b"(", labels), start, size), np.bincount(end - 1, minlength=size)
    return joined(opening, where((opening.sizes == 0) | (closed == 0) | (not bare), b"*"), repeated(b")", closed))


def _roles(corpus: Corpus, sentence: Array, labels: Values) -> Cells:
    """For each token, a cell and a tab for each predicate of its sentence."""
    roles, bounds = corpus.roles, corpus.sentence_tokens
    predicates, column = np.unique(roles.predicate, return_inverse=True)
    first, stop = bounds[sentence[predicates]], bounds[sentence[predicates] + 1]
    token, shift = ranges(first, stop), (offsets_of(stop - first, np.int64)[:-1] - first)[column]
    cells = _starred(roles.start + shift, roles.end + shift, labels[roles.label], len(token))
    order = np.argsort(token, kind="stable")
    return merged(joined(cells[order], b"\t"), token, corpus.token_count)
