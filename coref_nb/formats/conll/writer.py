"""Writing CoNLL-2012."""

import re
from collections.abc import Sequence

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.ragged import offsets_of, owners, ranges, run_starts
from coref_nb.corpus.columns import Corpus, Layer, Source
from coref_nb.corpus.selection import take_mentions
from coref_nb.formats.common import writable
from coref_nb.formats.common.assembly import gathered, joined, numerals, repeated, spliced
from coref_nb.formats.common.cells import Cells
from coref_nb.formats.common.losses import Change, Changes
from coref_nb.formats.common.writable import TextDocument, one_line, safe_texts, safe_words
from coref_nb.formats.conll.layout import ConllLayout, ParsedSources
from coref_nb.formats.conll.reader import read_mentions

_END = b"#end document\n"
_UNFIT_FOR_A_COLUMN = re.compile(rb"^#|^\xef\xbb\xbf|^$| ")


def _coreference(corpus: Corpus, changes: Changes) -> Cells:
    """Each token's brackets, in the order in which the reference scorer will pair them as meant."""
    spans = writable.token_spans(corpus.mentions, changes)
    crossing = writable.is_crossing(spans.entity, spans.start, spans.end)
    changes[Change.CROSSING] += int(crossing.sum())
    spans = take_mentions(spans, np.flatnonzero(~crossing)) if crossing.any() else spans
    entity, single = writable.local_entities(spans), spans.end - spans.start == 1
    closed = np.flatnonzero(~single)[::-1]
    token = np.append(spans.start, spans.end[closed] - 1)
    order = np.argsort(token, kind="stable")
    mention, opens = np.append(np.arange(len(spans)), closed)[order], order < len(spans)
    pieces = repeated(b"(", opens), numerals(entity[mention]), repeated(b")", ~opens | single[mention])
    return gathered(token[order], corpus.token_count, b"|", *pieces).after(1)


def rewrite_conll(corpus: Corpus, sources: Sequence[Source], changes: Changes) -> list[TextDocument]:
    """The documents as they were read, with the corpus's mentions in the last column."""
    parsed = corpus.sources
    column = parsed.column if isinstance(parsed, ParsedSources) else ConllLayout.of(sources).coreference_column()
    writable.check_source(corpus, column.document_tokens)
    brackets, rows = _coreference(corpus, changes), np.arange(corpus.token_count)
    blank = column.blank.repeat(np.diff(column.document_tokens)) * (brackets.sizes == 0)
    before = [Cells(byte, rows, rows + (byte > 0)) for byte in (column.separator, blank) if byte.any()]
    texts = spliced(sources, column.start, column.end, joined(*before, brackets))
    if corpus.mentions.antecedent is None:
        same = writable.is_unchanged(corpus, read_mentions(ConllLayout.of(sources)))
        texts = [sources[n].text if same[n] else text for n, text in enumerate(texts)]
    return [
        TextDocument(text + _END * bool(header and lacks_end), b"" if header else b"#begin document\n")
        for text, header, lacks_end in zip(texts, column.headers, column.lacks_end, strict=True)
    ]


def compose_conll(corpus: Corpus, changes: Changes) -> list[TextDocument]:
    """The documents in CoNLL-2012's columns, separated by tabs."""
    tokens, size, trees, entities = corpus.tokens, corpus.token_count, corpus.constituents, corpus.named_entities
    text, label = safe_texts(corpus.strings, changes), safe_texts(corpus.strings, changes, b"()*|")
    document, sentence = owners(corpus.document_tokens), owners(corpus.sentence_tokens)
    titles = [(one_line(name, changes), part) for name, part in zip(corpus.names, corpus.parts.tolist(), strict=True)]
    # Stars in the column of named entities are also what tells a reader that predicates follow.
    has_roles = np.diff(np.searchsorted(corpus.roles.predicate, corpus.document_tokens)) > 0
    has_trees, has_entities = corpus.has(Layer.CONSTITUENTS), corpus.has(Layer.NAMED_ENTITIES) | has_roles
    first_columns = Cells.of([b"%s\t%d\t" % (_UNFIT_FOR_A_COLUMN.sub(b"_", name), part) for name, part in titles])
    parse = _starred(trees.start, trees.end, label(trees.label), size).only(has_trees[document])
    names = _starred(entities.start, entities.end, label(entities.label), size, bare=True).only(has_entities[document])
    bodies = gathered(
        document,
        len(corpus),
        first_columns[document],
        *(numerals(np.arange(size) - corpus.sentence_tokens[sentence], b"%d\t"), safe_words(corpus, changes, text)),
        *(b"\t", text(tokens.tag, b"-"), b"\t", *_or_hyphen(parse), b"\t", text(tokens.lemma, b"-"), b"\t-\t"),
        *(text(tokens.sense, b"-"), b"\t", text(tokens.speaker, b"-"), b"\t", *_or_hyphen(names), b"\t"),
        *(_roles(corpus, sentence, label(corpus.roles.label)), *_or_hyphen(_coreference(corpus, changes))),
        repeated(b"\n", 1 + np.roll(run_starts(sentence), -1)),
    )
    return [
        TextDocument(b"#begin document (%s); part %03d\n" % title + bodies.raw(n) + _END)
        for n, title in enumerate(titles)
    ]


def _or_hyphen(cells: Cells) -> tuple[Cells, Cells]:
    return cells, repeated(b"-", cells.sizes == 0)


def _starred(start: Array, end: Array, labels: Cells, size: int, bare: bool = False) -> Cells:
    """Cells such as `(S(NP*)` for spans in pre-order. With `bare`, a span of one token is `(PERSON)`."""
    opening, closed = gathered(start, size, b"(", labels), np.bincount(end - 1, minlength=size)
    return joined(opening, repeated(b"*", (opening.sizes == 0) | (closed == 0) | (not bare)), repeated(b")", closed))


def _roles(corpus: Corpus, sentence: Array, labels: Cells) -> Cells:
    """For each token, a cell and a tab for each predicate of its sentence."""
    roles, bounds = corpus.roles, corpus.sentence_tokens
    predicates, column = np.unique(roles.predicate, return_inverse=True)
    first, stop = bounds[sentence[predicates]], bounds[sentence[predicates] + 1]
    token, shift = ranges(first, stop), (offsets_of(stop - first, np.int64)[:-1] - first)[column]
    cells = _starred(roles.start + shift, roles.end + shift, labels, len(token))
    return gathered(np.sort(token), corpus.token_count, cells[np.argsort(token, kind="stable")], b"\t")
