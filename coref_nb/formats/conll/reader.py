"""Reading CoNLL-2012 and its short relatives."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.ragged import any_in_group, group_offsets, offsets_of, owners, ranges
from coref_nb.corpus.building import plain_tokens
from coref_nb.corpus.columns import Corpus, Layer, Mentions, Roles, Source, Spans, Tokens
from coref_nb.corpus.strings import Strings
from coref_nb.errors import InputError, warn
from coref_nb.formats.common.brackets import Brackets, NestedSpans, find_brackets, number_ids, pair_up, read_nested
from coref_nb.formats.common.cells import Cells, intern
from coref_nb.formats.common.table import Table
from coref_nb.formats.conll import layout as columns
from coref_nb.formats.conll.layout import BEGIN, ConllLayout, ParsedSources

_PART = re.compile(r"(?:^|[;\s])part\s+([0-9]{1,9})$")
_NUMBERED_BRACKET = re.compile(rb"\([0-9]+\)?|(?<![0-9])[0-9]+\)")
_DOUBLE_ANTECEDENT = re.compile(rb"\([0-9]+\+[0-9]\)")
_NAMED_BRACKET = re.compile(rb"(?=.*[A-Za-z]).*[()]")
_BLANK = re.compile(rb"O|[\W_]*")


def name_and_part(title: str) -> tuple[str, int]:
    """Read `(NAME); part 000`, of which any piece may be missing."""
    title = title.strip()
    part = _PART.search(title)
    name = title[: part.start() if part else None].rstrip("; \t")
    return name[1:-1] if name.startswith("(") and name.endswith(")") else name, int(part[1]) if part else 0


def parse_conll(sources: Sequence[Source]) -> Corpus:
    layout = ConllLayout.of(sources)
    layout.check_words()
    return read_columns(layout)


def read_columns(layout: ConllLayout) -> Corpus:
    table, lines, sentences = layout.table, layout.lines, layout.sentence_tokens
    mentions = read_mentions(layout)
    optional = {"tag": columns.TAG, "lemma": columns.LEMMA, "sense": columns.SENSE, "speaker": columns.SPEAKER}
    parse, entity_cells, *texts = layout.columns(
        (columns.PARSE, False), (columns.NAMED_ENTITY, False), *((index, True) for index in optional.values())
    )
    is_tree = any_in_group(parse.contains(b"*"), layout.document_tokens)[layout.document]
    trees = read_nested(table, parse.only(is_tree), lines, sentences, "parse")
    entities = read_nested(table, entity_cells, lines, sentences, "named entity", outermost=True)
    roles, predicate = _read_roles(layout)
    strings, (tree_label, entity_label, role_label, word, *ids) = intern(
        [trees.label, entities.label, roles.label, layout.words(), *texts]
    )
    tokens = plain_tokens(word, **dict(zip(optional, ids, strict=True)))

    def layer(flag: Layer, evidence: Array) -> Array:
        return any_in_group(evidence, layout.document_tokens) * np.uint8(flag)

    # Files without annotation often fill the column of named entities with stars.
    has_entities = entity_cells.begins_with(b"(") | (entity_cells.begins_with(b"*") & (tokens.tag != 0))
    layers: Array = layer(Layer.TAGS, tokens.tag != 0) | layer(Layer.NAMED_ENTITIES, has_entities)
    layers |= layer(Layer.CONSTITUENTS, is_tree & parse.begins_with(b"("))
    layers |= np.uint8(Layer.COREFERENCE)
    parsed = ParsedSources(table.sources)
    parsed.column = layout.coreference_column()
    return replace(
        _corpus_of(layout, strings, tokens, mentions),
        sources=parsed,
        layers=layers,
        constituents=Spans(trees.start, trees.end, tree_label),
        named_entities=Spans(entities.start, entities.end, entity_label),
        roles=Roles(roles.start, roles.end, role_label, predicate),
    )


def parse_conll_coreference(sources: Sequence[Source]) -> Corpus:
    """Only the words and the mentions, whatever the other columns hold and however many a line has."""
    try:
        mentions = read_mentions(layout := ConllLayout.of(sources))
    except InputError as error:
        if len(sources) > 1:  # The caller then tries each document alone.
            raise
        try:
            mentions = read_mentions(layout := ConllLayout(Table(sources, fewest_tabbed=2), ragged=True))
        except InputError:
            raise error from None
    strings, (word,) = intern([layout.words()])
    return _corpus_of(layout, strings, plain_tokens(word), mentions)


def _corpus_of(layout: ConllLayout, strings: Strings, tokens: Tokens, mentions: Mentions) -> Corpus:
    titles = [name_and_part(begin[1].decode() if (begin := BEGIN.match(line)) else "") for line in layout.headers]
    if layout.headers[-1] and layout.lacks_end[-1]:
        warn(f"document {titles[-1][0]!r} has no '#end document' line; check that its file is not cut short")
    return Corpus(
        strings=strings,
        names=tuple(name for name, _ in titles),
        parts=np.array([part for _, part in titles], np.int32),
        layers=np.full(len(titles), Layer.COREFERENCE, np.uint8),
        document_sentences=layout.document_sentences,
        sentence_tokens=layout.sentence_tokens,
        starts_paragraph=np.zeros(len(layout.sentence_tokens) - 1, np.bool_),
        tokens=tokens,
        mentions=mentions,
        sources=layout.table.sources,
    )


def read_mentions(layout: ConllLayout) -> Mentions:
    cells = layout.last.only(layout.has_cell).without(b"-_*")
    try:
        return _mentions_in(layout, cells)
    except InputError:
        return _mentions_in(layout, _brackets_alone(layout, cells))


def _brackets_alone(layout: ConllLayout, cells: Cells) -> Cells:
    """The cells without what the reference scorer passes over, as in `(1_(0)` or a bare `4` inside a mention."""

    def tidied(cell: bytes, has_brackets: bool) -> bytes:
        # A column of other values throughout, such as tags, stays and is refused.
        if _NAMED_BRACKET.match(cell) or not (has_brackets or _BLANK.fullmatch(cell)):
            return cell
        return b"|".join(_NUMBERED_BRACKET.findall(_DOUBLE_ANTECEDENT.sub(b"", cell)))

    has_brackets = any_in_group(cells.begins_with(b"("), layout.document_tokens)[layout.document]
    return Cells.of([cell and tidied(cell, flag) for cell, flag in zip(cells.texts(), has_brackets, strict=True)])


def _mentions_in(layout: ConllLayout, cells: Cells) -> Mentions:
    table = layout.table
    brackets = find_brackets(table, cells, layout.lines)
    # The reference scorer reads a cell's `(n)` first, then its `(n`, then its `n)`.
    order = np.argsort(brackets.row.astype(np.int64) * 3 + brackets.kind, kind="stable")
    brackets = Brackets(brackets.row[order], brackets.line[order], brackets.kind[order], brackets.text[order])
    entity = number_ids(table, brackets.text, brackets.line)
    opening, closing = pair_up(table, brackets, brackets.text, entity)
    start = brackets.row[opening]
    return Mentions.plain(layout.document[start], start, brackets.row[closing] + 1, entity[opening])


def _read_roles(layout: ConllLayout) -> tuple[NestedSpans, Array]:
    """The arguments in each sentence's predicate columns, and the predicate of each."""
    bounds = layout.sentence_tokens
    sentence_columns = offsets_of(np.maximum(layout.width[bounds[:-1]] - 1 - columns.FIRST_ROLE, 0))
    sentence = owners(sentence_columns)
    groups = offsets_of(bounds[sentence + 1] - bounds[sentence])
    token, group = ranges(bounds[sentence], bounds[sentence + 1]).astype(np.int32), owners(groups)
    index = columns.FIRST_ROLE + np.arange(len(sentence)) - sentence_columns[sentence]
    lines = layout.lines[token]
    found = read_nested(layout.table, layout.table.column(lines, index[group]), lines, groups, "semantic role")
    owner, start = group[found.start], token[found.start]
    # A column without a V is anchored at its first argument.
    predicate = np.zeros(len(sentence), np.int32)
    predicate[owner] = start[group_offsets(owner, len(sentence))[owner]]
    verbs = np.flatnonzero(found.label.equals(b"V"))
    with_verb, first = np.unique(owner[verbs], return_index=True)
    predicate[with_verb] = start[verbs[first]]
    order = np.lexsort((start, predicate[owner]))
    return NestedSpans(start[order], token[found.end[order] - 1] + 1, found.label[order]), predicate[owner[order]]
