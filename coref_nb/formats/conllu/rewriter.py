"""Writing documents that were read from CoNLL-U, with nothing changed but their coreference."""

import re
from collections.abc import Sequence

import numpy as np

from coref_kernels.formats.fields import TAB
from coref_kernels.jit import Array
from coref_nb.base.ragged import any_in_group, group_offsets, run_starts
from coref_nb.corpus.columns import Corpus, Source
from coref_nb.corpus.zeros import node_order, places_of
from coref_nb.errors import InputError
from coref_nb.formats.common.assembly import gathered, joined, listed, spliced
from coref_nb.formats.common.cells import Cells
from coref_nb.formats.common.lines import marked_lines
from coref_nb.formats.common.losses import Changes
from coref_nb.formats.common.writable import TextDocument, check_source, is_unchanged, mention_keys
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
    untouched, relabelled = np.zeros((2, len(corpus)), np.bool_)
    kept_labels = list[bytes](), list[bytes]()
    for n, original in originals.items():
        declarations[n] = declarations[n] and original.declaration(has_heads=declarations[n] == STANDARD_FIELDS)
        untouched[n], relabelled[n] = original.is_untouched, not original.is_untouched
        for column, more in zip(kept_labels, original.relabel(declarations[n]), strict=True) if relabelled[n] else ():
            column += more
    kept, is_new = np.flatnonzero(relabelled[mentions.document]), ~(untouched | relabelled)[mentions.document]
    ids, fields = (
        joined(new.only(is_new), gathered(kept, len(mentions), Cells.of(old)))
        for new, old in zip((ids, fields), kept_labels, strict=True)
    )
    attributes = entity_attributes(mentions, places, ids, fields, changes)

    document = layout.table.line_document[layout.row_lines]
    rows = np.flatnonzero(~untouched[document])
    misc = layout.misc(layout.row_lines[rows])
    edited = np.any([attributes.sizes[rows], *(misc.attribute(key, BAR)[0].sizes for key in _NAMING_KEYS)], axis=0)
    rows, misc = rows[edited], misc[edited]
    cells, own = misc.without(b"_"), np.flatnonzero(relabelled[document[rows]])
    own_originals = [originals[n] for n in document[rows[own]].tolist()]
    mended = map(_new_misc, cells[own].texts(), attributes[rows[own]].texts(), own_originals, rows[own].tolist())
    for key in _NAMING_KEYS:
        while (item := cells.attribute(key, BAR)[0]).sizes.any():  # An attribute can be repeated.
            before = Cells(cells.data, cells.start, np.maximum(item.start - (item.sizes > 0), cells.start))
            cells = listed(before, Cells(cells.data, item.end, cells.end).after(1)).without(b"_")
    cells = listed(cells, attributes[rows]).only(~relabelled[document[rows]])
    cells = joined(cells, gathered(own, len(rows), Cells.of(list(mended))))
    texts = spliced(layout.table.sources, misc.start, misc.end, cells)
    return [_finished(text, declarations[n], originals.get(n)) for n, text in enumerate(texts)]


def _originals(corpus: Corpus, layout: ConlluLayout, heads: Array) -> dict[int, Original]:
    """By document, the sources whose ids can be kept."""
    mentions, (old, ids, list_labels) = corpus.mentions, read_entities(layout)
    untouched, texts = is_unchanged(corpus, old), ids.texts()
    same = untouched[old.document]
    untouched[old.document[same][old.head[same] != mentions.head[untouched[mentions.document]]]] = False
    first, new_first = (group_offsets(own.document, len(corpus)) for own in (old, mentions))
    originals = {
        n: Original(layout.table.sources[n], texts[first[n] : first[n + 1]], untouched[n])
        for n in np.flatnonzero(~any_in_group(ids.contains(b"-"), first)).tolist()  # No declaration allows a hyphen.
    }
    if untouched.all():
        return originals
    before = list(zip(mention_keys(old), list_labels(), strict=True))
    now = list(zip(mention_keys(mentions), heads.tolist(), strict=True))
    return {
        n: original
        for n, original in originals.items()
        if untouched[n] or original.match(before[first[n] : first[n + 1]], now[new_first[n] : new_first[n + 1]])
    }


def _new_misc(misc: bytes, entity: bytes, original: Original, row: int) -> bytes:
    items = []
    for item in misc.split(b"|"):
        if (key := item.partition(b"=")[0].strip()) not in _NAMING_KEYS:
            items.append(item)
        elif key in RELATIONS:
            items.append(original.relation(item, row))
        else:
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
    fields = [piece for index in range(MISC) for piece in (table.column(rows, index), b"\t")]
    comments = gathered(layout.comment_lines, len(spare), table.whole(layout.comment_lines))
    lines = gathered(rows, len(spare), *fields, layout.misc(rows))
    texts = gathered(table.line_document[~spare], len(sources), lines[~spare], comments[~spare], b"\n").texts()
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
