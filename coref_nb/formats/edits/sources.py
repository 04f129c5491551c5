"""Checking stored sources against their columns. The columns are the truth."""

import itertools
import json
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.ragged import any_in_group
from coref_nb.corpus.building import WORD_COLUMNS
from coref_nb.corpus.columns import NO_MENTIONS, Corpus, Layer, Source
from coref_nb.corpus.selection import concatenate, runs_by_format, select
from coref_nb.errors import InputError, warn
from coref_nb.formats.common.assembly import spliced
from coref_nb.formats.common.cells import Cells
from coref_nb.formats.common.kinds import Format
from coref_nb.formats.common.losses import Changes
from coref_nb.formats.conll import layout as conll
from coref_nb.formats.conll.reader import read_columns
from coref_nb.formats.conllu.reader import parse_conllu
from coref_nb.formats.edits.conllu import edited_conllu
from coref_nb.formats.edits.differences import DocumentEdit, contents, differences
from coref_nb.formats.jsonlines import compose_jsonlines, parse_jsonlines

_CONLL_COLUMNS = {"tag": conll.TAG, "lemma": conll.LEMMA, "sense": conll.SENSE, "speaker": conll.SPEAKER}


def reconciled(corpus: Corpus, file: str) -> Corpus:
    """The corpus with sources that say what its columns say, and with the columns that version 1 did not store."""
    result = concatenate(map(_reconciled, runs_by_format(corpus)))
    documents = zip(corpus.names, corpus.sources or (), result.sources or itertools.repeat(None), strict=False)
    if lost := [name for name, old, new in documents if old and not new]:
        effect = "its comments and other fields are left out"
        warn(f"{file}: where a source no longer fits the columns, {effect}: {len(lost):,}, first {lost[0]!r}")
    return result


def _reconciled(stored: Corpus) -> Corpus:
    """For documents of one format."""
    if not (sources := list(filter(None, stored.sources or ()))):
        return stored
    try:
        parsed = _parsed(sources)
    except InputError:
        if len(stored) == 1:
            return replace(stored, sources=None)
        return concatenate(_reconciled(select(stored, [n])) for n in range(len(stored)))
    if sources[0].format == Format.CONLLU:
        stored = _with_later_fields(stored, parsed)
    edited = tuple(
        _edited(sources[n], DocumentEdit(select(parsed, [n]), select(stored, [n]), changed)) if changed else sources[n]
        for n, changed in enumerate(differences(stored, parsed, sources[0].format))
    )
    return replace(stored, sources=edited if any(edited) else None)


def _parsed(sources: Sequence[Source]) -> Corpus:
    if sources[0].format == Format.CONLL:  # What was doubtful in the file was said when it was first read.
        return read_columns(conll.ConllLayout.of([s._replace(text=s.text + b"#end document\n") for s in sources]))
    return parse_conllu(sources) if sources[0].format == Format.CONLLU else parse_jsonlines(sources)


def _with_later_fields(corpus: Corpus, parsed: Corpus) -> Corpus:
    """A version 1 file, and one converted from it, has morphology and the words of empty nodes only in its sources."""

    def recovered(table: str, field: str, ours: Array, theirs: Array, wanted: Array) -> Array:
        column, found = getattr(getattr(corpus, table), field).copy(), getattr(getattr(parsed, table), field)
        wanted = wanted & (np.diff(ours) == np.diff(theirs)) & ~any_in_group(column != 0, ours)
        ids = found[wanted.repeat(np.diff(theirs))]
        column[wanted.repeat(np.diff(ours))] = ids + (ids != 0) * len(corpus.strings)
        return column

    in_columns, in_source = (contents(c, ("word", "relation")) for c in (corpus, parsed))
    own_words, same_relations = (
        np.array(in_columns[name], object) == np.array(in_source[name], object) for name in in_columns
    )
    # A named annotator removes the morphology on purpose, and an empty node can copy a word that was since replaced.
    own_syntax = ~corpus.has(Layer.MODEL_SYNTAX) | same_relations
    ours, theirs = (c.empty_nodes.sentence.searchsorted(c.document_sentences) for c in (corpus, parsed))
    empty = {
        field: recovered("empty_nodes", field, ours, theirs, own_words | (field not in ("word", "lemma")))
        for field in WORD_COLUMNS
    }
    morphology = recovered("tokens", "morphology", corpus.document_tokens, parsed.document_tokens, own_syntax)
    if max(column.max(initial=0) for column in (morphology, *empty.values())) < len(corpus.strings):
        return corpus
    return replace(
        corpus,
        strings=corpus.strings.extended(parsed.strings),
        tokens=replace(corpus.tokens, morphology=morphology),
        empty_nodes=replace(corpus.empty_nodes, **empty),
    )


def _edited(source: Source, edit: DocumentEdit) -> Source | None:
    """The source with the edit, or None if it has no place for it."""
    if source.format == Format.JSONLINES and _has_pieces_as_words(source, edit):
        return source
    same_shape = np.array_equal(edit.old.sentence_tokens, edit.new.sentence_tokens) and edit.new.token_count
    if not same_shape:
        return None
    try:
        source = source._replace(text=_EDITORS[source.format](source, edit))
        return None if differences(edit.new, _parsed([source]), source.format)[0] else source
    except InputError:
        return None


def _has_pieces_as_words(source: Source, edit: DocumentEdit) -> bool:
    """Version 1 took word pieces for words."""
    record, words = json.loads(source.text), [edit.new.strings[word] for word in edit.new.tokens.word]
    pieces = [piece for sentence in record.get("sentences") or () for piece in sentence]
    return "word" in edit.changed and "subtoken_map" in record and pieces == words


def _edited_jsonlines(source: Source, edit: DocumentEdit) -> bytes:
    record = json.loads(source.text)
    new = json.loads(compose_jsonlines(replace(edit.new, mentions=NO_MENTIONS), Changes())[0].text)
    renewed = ["sentences", *["speakers"] * ("speaker" in edit.changed)]
    renewed += ["doc_key", "part"] * bool(edit.changed & {"name", "part"})
    kept = {
        field: value
        for field, value in record.items()
        if field in ("doc_key", "id", "sentences", "speakers")
        or not edit.is_outdated(json.dumps(value, ensure_ascii=False))
    }
    record = kept | {field: new.get(field, 0) for field in renewed}
    return (json.dumps(record, ensure_ascii=False) + "\n").encode(errors="backslashreplace")


def _edited_conll(source: Source, edit: DocumentEdit) -> bytes:
    for column in edit.changed & {"word", *_CONLL_COLUMNS}:
        layout = conll.ConllLayout.of([source])
        cells = layout.words() if column == "word" else layout.columns((_CONLL_COLUMNS[column], False))[0]
        rows = np.flatnonzero(edit.differs(column) & (cells.sizes > 0))
        values = [edit.new.strings[value].encode() or b"-" for value in getattr(edit.new.tokens, column)[rows]]
        (text,) = spliced([source], cells.start[rows], cells.end[rows], Cells.of(values))
        source = source._replace(text=text)
    lines = enumerate(source.text.splitlines(keepends=True))
    tokens = set(conll.ConllLayout.of([source]).lines.tolist())
    return b"".join(
        line
        for number, line in lines
        if number in tokens or conll.BEGIN.match(line) or conll.END.match(line) or not edit.is_outdated(line.decode())
    )


_EDITORS = {
    Format.CONLL.value: _edited_conll,
    Format.CONLLU.value: edited_conllu,
    Format.JSONLINES.value: _edited_jsonlines,
}
