"""Writing documents that were read from CoNLL-U, with nothing changed but their coreference."""

import re
from collections.abc import Sequence

import numpy as np

from coref_kernels.formats.fields import TAB
from coref_kernels.jit import Array
from coref_nb.base.ragged import any_in_group, run_starts
from coref_nb.corpus.columns import Corpus, Source
from coref_nb.errors import InputError
from coref_nb.formats.common.assembly import (
    cells_of,
    filled,
    joined,
    merged,
    separated,
    spliced,
    texts_of,
)
from coref_nb.formats.common.cells import Cells
from coref_nb.formats.common.lines import marked_lines
from coref_nb.formats.common.losses import Changes
from coref_nb.formats.common.writable import TextDocument, check_source
from coref_nb.formats.conllu.brackets import Rows, entity_values, head_positions
from coref_nb.formats.conllu.composer import attribute, declaration_line, new_declarations, new_labels
from coref_nb.formats.conllu.entities import RELATIONS, read_entities
from coref_nb.formats.conllu.layout import BAR, GLOBAL_ENTITY, MISC, NEWDOC, Layout
from coref_nb.formats.conllu.original import Original

_NAMING_ATTRIBUTE = re.compile(rb"(?<=[\t|])(?:Entity|%s)=[^|\t\n]*(?=[^\t\n]*\n)" % b"|".join(RELATIONS))
_ID = re.compile(rb"(?<=[=()<,])[^-=()<,:\[]+")


def rewrite_conllu(corpus: Corpus, sources: Sequence[Source], changes: Changes) -> list[TextDocument]:
    """Unless they are predicted, mentions that the source has too keep its ids, bracket fields and relations."""
    layout, rows, mentions = tidy_layout(sources), Rows(corpus), corpus.mentions
    table = layout.table
    check_source(corpus, layout.sentence_tokens[layout.document_sentences])
    if not np.array_equal(np.flatnonzero(~layout.row_is_token), rows.of_empty_nodes):
        raise InputError("the empty nodes differ")
    heads, declarations = head_positions(corpus, rows), new_declarations(corpus)
    ids, fields = new_labels(corpus, heads)
    original, untouched = np.zeros((2, len(corpus)), np.bool_)
    kept_ids = [frozenset[bytes]()] * len(corpus)
    old = Original(corpus, read_entities(layout), sources, rows, heads) if mentions.antecedent is None else None
    if old:
        original, untouched, kept_ids = old.documents, old.untouched, old.entity_ids()
        ids, fields = old.labels(ids, fields)
        declarations = [old.declaration(n) if original[n] and new else new for n, new in enumerate(declarations)]
    values = entity_values(corpus, rows, ~untouched[mentions.document], ids, fields, changes)

    document = table.line_document[layout.row_lines]
    misc = layout.misc(layout.row_lines)
    is_annotated = values.sizes > 0
    for key in (b"Entity", *RELATIONS):
        is_annotated |= misc.attribute(key, BAR)[0].sizes > 0
    edited = np.flatnonzero(is_annotated & ~untouched[document])
    cells = misc[edited].without(b"_")
    if old and len(edited):
        cells = joined(cells_of(map(old.with_relations, texts_of(cells), document[edited], edited.tolist())))
    cells = _new_misc(cells, values[edited], replaced=~original[document[edited]])
    texts = spliced(table.data, table.document_bytes, misc.start[edited], misc.end[edited], cells)
    return [_finished(*document) for document in zip(texts, declarations, kept_ids, strict=True)]


def tidy_layout(sources: Sequence[Source]) -> Layout:
    """The layout of the documents with single tabs and single empty lines, as other programs need them."""
    layout = Layout(sources)
    table = layout.table
    is_blank, is_row = table.widths == 0, table.widths > 0
    is_row[layout.comment_lines] = False
    spare = is_blank & (np.roll(is_blank, 1) | run_starts(table.line_document))
    rows = np.flatnonzero(is_row)
    faulty = spare | (table.is_padded() & (is_row | is_blank))
    faulty[rows] |= table.data[table.column(rows, 0).end] != TAB
    if not faulty.any():
        return layout
    fields = [piece for index in range(MISC) for piece in (table.column(rows, index), b"\t")]
    lines = joined(
        merged(joined(*fields, layout.misc(rows)), rows, len(spare)),
        merged(joined(table.whole(layout.comment_lines)), layout.comment_lines, len(spare)),
    )
    texts = texts_of(merged(joined(lines[~spare], b"\n"), table.line_document[~spare], len(sources)))
    untidy = any_in_group(faulty, table.document_lines)
    return Layout([source._replace(text=texts[n]) if untidy[n] else source for n, source in enumerate(sources)])


def _around(misc: Cells, item: Cells) -> tuple[Cells, Cells]:
    """What comes before and after an attribute, without the bars beside it."""
    before = np.maximum(item.start - (item.sizes > 0), misc.start)
    return Cells(misc.data, misc.start, before), Cells(misc.data, item.end, misc.end).after(1)


def _new_misc(misc: Cells, values: Cells, replaced: Array) -> Cells:
    for key in (b"Entity", *RELATIONS):
        while ((item := misc.attribute(key, BAR)[0]).sizes * replaced).any():
            start, end = np.where(replaced, (item.start, item.end), misc.end)
            misc = separated(b"|", *_around(misc, Cells(misc.data, start, end)))
    before, after = _around(misc, misc.attribute(b"Entity", BAR)[0])
    return filled(separated(b"|", before, attribute(b"Entity", values), after), b"_")


def _finished(text: bytes, fields: str, entity_ids: frozenset[bytes]) -> TextDocument:
    """A document that declares its own fields, ends with an empty line, and can follow another."""
    newdoc = next(marked_lines(text, b"newdoc", NEWDOC), None)
    declared = list(marked_lines(text, b"global.Entity", GLOBAL_ENTITY))
    for match in reversed(declared):
        if match[1].strip() != fields.encode():
            text = text[: match.start()] + declaration_line(fields) + text[match.end() + 1 :]
    if not declared:
        at = newdoc.end() + 1 if newdoc else 0
        text = text[:at] + declaration_line(fields) + text[at:]
    return TextDocument(text if text.endswith(b"\n\n") else text + b"\n", b"" if newdoc else b"# newdoc\n", entity_ids)


def with_prefixed_ids(document: TextDocument, prefix: bytes) -> bytes:
    """The document's text with its entity ids made different from those of an earlier document."""

    def renamed(match: re.Match[bytes]) -> bytes:
        return prefix + match[0] if match[0] in document.entity_ids else match[0]

    return _NAMING_ATTRIBUTE.sub(lambda match: _ID.sub(renamed, match[0]), document.text)
