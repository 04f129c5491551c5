"""Writing CoNLL-2012."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.ragged import offsets_of, owners, ranges, run_starts
from coref_nb.corpus.columns import Corpus, Layer, Source
from coref_nb.corpus.selection import take_mentions
from coref_nb.formats.common.assembly import column_of, gathered, joined, numerals, spliced, tabbed, where
from coref_nb.formats.common.losses import Change, Changes
from coref_nb.formats.common.writable import (
    TextDocument,
    check_source,
    is_crossing,
    is_unchanged,
    local_entities,
    mention_keys,
    one_line,
    safe_texts,
    safe_words,
    token_spans,
)
from coref_nb.formats.conll.layout import ConllLayout, ParsedSources
from coref_nb.formats.conll.reader import read_mentions

_END = b"#end document\n"
_UNFIT_FOR_A_COLUMN = re.compile(rb"^#|^\xef\xbb\xbf|^$| ")


def _coreference(corpus: Corpus, blank: Array, changes: Changes) -> Array:
    """Each token's `blank`, or brackets in the order in which the reference scorer will pair them as meant."""
    spans = token_spans(corpus.mentions, changes)
    crossing = is_crossing(spans.entity, spans.start, spans.end)
    changes[Change.CROSSING] += int(crossing.sum())
    spans = take_mentions(spans, np.flatnonzero(~crossing))
    entity, single = local_entities(spans), spans.end - spans.start == 1
    closed = np.flatnonzero(~single)[::-1]
    brackets = np.append(numerals(entity, b"|(%d") + where(single, b")"), numerals(entity[closed], b"|%d)"))
    token, which = np.unique(np.append(spans.start, spans.end[closed] - 1), return_inverse=True)
    blank[token] = column_of(cell[1:] for cell in gathered(brackets, which, len(token)).tolist())
    return blank


def rewrite_conll(corpus: Corpus, sources: Sequence[Source], changes: Changes) -> list[TextDocument]:
    """The documents as they were read, with the corpus's mentions in the last column."""
    parsed = corpus.sources
    column = parsed.column if isinstance(parsed, ParsedSources) else ConllLayout.of(sources).coreference_column()
    check_source(corpus, column.document_tokens)
    cells = _coreference(corpus, column.blank.repeat(np.diff(column.document_tokens)), changes)
    cells[column.lacking] = column.separator + cells[column.lacking]
    texts = spliced(sources, column.start, column.end, cells.tolist())
    if corpus.mentions.antecedent is None:
        old, new = (mention_keys(own, len(corpus)) for own in (read_mentions(ConllLayout.of(sources)), corpus.mentions))
        texts = [sources[n].text if is_unchanged(old[n], new[n]) else text for n, text in enumerate(texts)]
    return [
        TextDocument(text + _END * bool(header and lacks_end), b"" if header else b"#begin document\n")
        for text, header, lacks_end in zip(texts, column.headers, column.lacks_end, strict=True)
    ]


def compose_conll(corpus: Corpus, changes: Changes) -> list[TextDocument]:
    """The documents in CoNLL-2012's columns, separated by tabs."""
    tokens, size, trees, entities = corpus.tokens, corpus.token_count, corpus.constituents, corpus.named_entities
    text = partial(safe_texts, corpus.strings, changes, blank=b"-")
    label = partial(safe_texts, corpus.strings, changes, reserved=b"()*|")
    document, sentence = owners(corpus.document_tokens), owners(corpus.sentence_tokens)
    titles = [(one_line(name, changes), part) for name, part in zip(corpus.names, corpus.parts.tolist(), strict=True)]
    # Stars in the column of named entities are also what tells a reader that predicates follow.
    has_roles = np.diff(np.searchsorted(corpus.roles.predicate, corpus.document_tokens)) > 0
    has_trees, has_entities = corpus.has(Layer.CONSTITUENTS), corpus.has(Layer.NAMED_ENTITIES) | has_roles
    names = _starred(entities.start, entities.end, label(entities.label), size, bare=True)
    blank = column_of([b"-"]).repeat(size)
    lines = tabbed(
        column_of(b"%s\t%d" % (_UNFIT_FOR_A_COLUMN.sub(b"_", name), part) for name, part in titles)[document],
        numerals(np.arange(size) - corpus.sentence_tokens[sentence]),
        safe_words(corpus, changes),
        text(tokens.tag),
        np.where(has_trees[document], _starred(trees.start, trees.end, label(trees.label), size), blank),
        text(tokens.lemma),
        blank,
        text(tokens.sense),
        text(tokens.speaker),
        np.where(has_entities[document], names, blank),
        _roles(corpus, sentence, label(corpus.roles.label)) + _coreference(corpus, blank.copy(), changes),
    ) + where(np.roll(run_starts(sentence), -1), b"\n\n", b"\n")
    return [
        TextDocument(b"#begin document (%s); part %03d\n" % title + body + _END)
        for title, body in zip(titles, joined(lines, corpus.document_tokens), strict=True)
    ]


def _starred(start: Array, end: Array, labels: Array, size: int, bare: bool = False) -> Array:
    """Cells such as `(S(NP*)` for spans in pre-order. With `bare`, a span of one token is `(PERSON)`."""
    opening, closed = gathered(b"(" + labels, start, size), np.bincount(end - 1, minlength=size)
    return opening + where((opening == b"") | (closed == 0) | (not bare), b"*") + column_of([b")"]) * closed


def _roles(corpus: Corpus, sentence: Array, labels: Array) -> Array:
    """For each token, a cell and a tab for each predicate of its sentence."""
    roles, bounds = corpus.roles, corpus.sentence_tokens
    predicates, column = np.unique(roles.predicate, return_inverse=True)
    first, stop = bounds[sentence[predicates]], bounds[sentence[predicates] + 1]
    token, shift = ranges(first, stop), (offsets_of(stop - first, np.int64)[:-1] - first)[column]
    cells = _starred(roles.start + shift, roles.end + shift, labels, len(token))
    return gathered(cells + b"\t", token, corpus.token_count)
