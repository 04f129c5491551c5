"""Writing documents that were read from CoNLL-U, with nothing changed but their coreference."""

import re
from collections.abc import Sequence

import numpy as np

from coref_kernels.formats.fields import TAB
from coref_kernels.jit import Array
from coref_nb.base.ragged import any_in_group, run_starts
from coref_nb.corpus.columns import Corpus, Source
from coref_nb.corpus.zeros import node_order, places_of
from coref_nb.errors import InputError
from coref_nb.formats.common.assembly import column_of, joined, spliced, tabbed, where
from coref_nb.formats.common.lines import marked_lines
from coref_nb.formats.common.losses import Changes
from coref_nb.formats.common.writable import TextDocument, check_source, mention_keys
from coref_nb.formats.conllu.brackets import entity_attributes, head_positions
from coref_nb.formats.conllu.composer import declaration_line, new_declarations, new_labels
from coref_nb.formats.conllu.entities import RELATIONS, STANDARD_FIELDS, read_entities
from coref_nb.formats.conllu.layout import BAR, GLOBAL_ENTITY, MISC, NEWDOC, ConlluLayout
from coref_nb.formats.conllu.original import Original

_NAMING_KEYS = (b"Entity", *RELATIONS)
_NAMING_ATTRIBUTE = re.compile(rb"(?<=[\t|])(?:%s)=[^|\t\n]*(?=[^\t\n]*\n)" % b"|".join(_NAMING_KEYS))
_ID = re.compile(rb"(?<=[=()<,])[^-=()<,:\[]+")


def rewrite_conllu(corpus: Corpus, sources: Sequence[Source], changes: Changes) -> list[TextDocument]:
    """Unless they are predicted, mentions that the source has too keep its ids, bracket fields and relations."""
    layout, order, mentions = tidy_layout(sources), node_order(corpus), corpus.mentions
    check_source(corpus, layout.sentence_tokens[layout.document_sentences])
    if not np.array_equal(layout.row_nodes(), order):
        raise InputError("the empty nodes differ")
    places, declarations = places_of(order), new_declarations(corpus)
    heads = head_positions(mentions, places)
    ids, fields = new_labels(corpus, heads)
    originals = _originals(corpus, layout, heads) if mentions.antecedent is None else {}
    for n, original in originals.items():
        own = slice(*mentions.document.searchsorted([n, n + 1]))
        declarations[n] = declarations[n] and original.declaration(has_heads=declarations[n] == STANDARD_FIELDS)
        if original.is_untouched:
            ids[own] = b""
        else:
            ids[own], fields[own] = map(column_of, original.relabel(declarations[n]))
    attributes = entity_attributes(mentions, places, ids, fields, changes)

    document, misc = layout.table.line_document[layout.row_lines], layout.misc(layout.row_lines)
    is_annotated = np.any([attributes != b"", *(misc.attribute(key, BAR)[0].sizes > 0 for key in _NAMING_KEYS)], axis=0)
    rows = np.flatnonzero(is_annotated & ~np.isin(document, [n for n, old in originals.items() if old.is_untouched]))
    misc, own_originals = misc[rows], map(originals.get, document[rows].tolist())
    cells = list(map(_new_misc, misc.texts(), attributes[rows].tolist(), own_originals, rows.tolist()))
    texts = spliced(layout.table.sources, misc.start, misc.end, cells)
    return [_finished(text, declarations[n], originals.get(n)) for n, text in enumerate(texts)]


def _originals(corpus: Corpus, layout: ConlluLayout, heads: Array) -> dict[int, Original]:
    """By document, the sources whose ids can be kept."""
    mentions, list_labels = read_entities(layout)
    old, new = (mention_keys(own, len(corpus)) for own in (mentions, corpus.mentions))
    labels, positions = list_labels(), iter(heads.tolist())
    originals = (
        Original(source, [(key, next(labels)) for key in old[n]], [(key, next(positions)) for key in new[n]])
        for n, source in enumerate(layout.table.sources)
    )
    return {n: original for n, original in enumerate(originals) if original.is_usable}


def _new_misc(misc: bytes, entity: bytes, original: Original | None, row: int) -> bytes:
    if misc == b"_":
        return entity
    items = []
    for item in misc.split(b"|"):
        if (key := item.partition(b"=")[0].strip()) not in _NAMING_KEYS:
            items.append(item)
        elif original and key in RELATIONS:
            items.append(original.relation(item, row))
        elif original:
            items.append(entity)
            entity = b""
    return b"|".join(filter(None, [*items, entity])) or b"_"


def tidy_layout(sources: Sequence[Source]) -> ConlluLayout:
    """The layout of the documents with single tabs and single empty lines, as other programs need them."""
    layout = ConlluLayout(sources)
    table = layout.table
    is_blank, is_row = table.widths == 0, table.widths > 0
    is_row[layout.comment_lines] = False
    spare = is_blank & (np.roll(is_blank, 1) | run_starts(table.line_document))
    rows = np.flatnonzero(is_row)
    faulty = spare | (table.is_padded() & (is_row | is_blank))
    faulty[rows] |= table.data[table.column(rows, 0).end] != TAB
    if not faulty.any():
        return layout
    lines = column_of([b""]).repeat(len(spare))
    columns = [*(table.column(rows, index) for index in range(MISC)), layout.misc(rows)]
    lines[rows] = tabbed(*(column_of(cells.texts()) for cells in columns))
    lines[layout.comment_lines] = column_of(table.whole(layout.comment_lines).texts())
    texts = joined(lines + where(~spare, b"\n"), table.document_lines)
    untidy = any_in_group(faulty, table.document_lines)
    return ConlluLayout([source._replace(text=texts[n]) if untidy[n] else source for n, source in enumerate(sources)])


def _finished(text: bytes, fields: str, original: Original | None) -> TextDocument:
    """A document that declares its own fields, ends with an empty line, and can follow another."""
    newdoc = next(marked_lines(text, b"newdoc", NEWDOC), None)
    declared = list(marked_lines(text, b"global.Entity", GLOBAL_ENTITY))
    for match in reversed(declared):
        if match[1].strip() != fields.encode():
            text = text[: match.start()] + declaration_line(fields) + text[match.end() + 1 :]
    if not declared:
        at = newdoc.end() + 1 if newdoc else 0
        text = text[:at] + declaration_line(fields) + text[at:]
    entity_ids = original.entity_ids() if original else frozenset()
    return TextDocument(text if text.endswith(b"\n\n") else text + b"\n", b"" if newdoc else b"# newdoc\n", entity_ids)


def with_prefixed_ids(document: TextDocument, prefix: bytes) -> bytes:
    """The document's text with its entity ids made different from those of an earlier document."""

    def renamed(match: re.Match[bytes]) -> bytes:
        return prefix + match[0] if match[0] in document.entity_ids else match[0]

    return _NAMING_ATTRIBUTE.sub(lambda match: _ID.sub(renamed, match[0]), document.text)
