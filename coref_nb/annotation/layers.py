"""Putting an annotator's findings into a corpus."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from coref_kernels.jit import Array
from coref_nb.annotation.tagset import TAGS, UNIVERSAL_TAGS
from coref_nb.base.frozen import changed
from coref_nb.base.ragged import any_in_group
from coref_nb.corpus.columns import Corpus, Layer, Spans
from coref_nb.corpus.strings import Strings
from coref_nb.language.word_lists import label_numbers

ANNOTATED = Layer.TAGS | Layer.DEPENDENCIES | Layer.NAMED_ENTITIES
_PARSED = Layer.DEPENDENCIES | Layer.MODEL_SYNTAX
_UNIVERSAL_LABELS = Strings.of((*UNIVERSAL_TAGS, "AUX", "SCONJ"))  # by Penn tag, and two that only relations show
_AUXILIARY, _SUBORDINATOR, _PREPOSITION = len(TAGS) + 1, len(TAGS) + 2, 1 + TAGS.index("IN")
_ANY_TREES = Layer.DEPENDENCIES | Layer.CONSTITUENTS
_ADDED = np.array([Layer.TAGS, _PARSED, Layer.NAMED_ENTITIES], np.uint8)  # in the order of `Wanted`


@dataclass(frozen=True, eq=False)
class Findings:
    """What an annotator says of every token of a corpus. Text columns hold ids into `labels`."""

    labels: Strings
    tag: Array
    head: Array
    relation: Array
    entities: Spans
    lemma: Array | None = None
    morphology: Array | None = None
    universal_tag: Array | None = None  # If it is not given, it follows from `tag` and `relation`.


class Wanted(NamedTuple):
    """For each document, whether it is to get a layer."""

    tags: Array
    syntax: Array
    entities: Array


def missing_layers(corpus: Corpus) -> Wanted:
    """Universal tags alone do not count as tags; either kind of tree counts as syntax."""
    return Wanted(
        tags=~any_in_group(corpus.tokens.tag, corpus.document_tokens),
        syntax=~corpus.has(_ANY_TREES),
        entities=~corpus.has(Layer.NAMED_ENTITIES),
    )


def stripped(corpus: Corpus) -> Corpus:
    """The corpus without tags, lemmas, syntax and named entities."""
    columns = ("lemma", "tag", "universal_tag", "morphology", "relation")
    blank = {name: np.zeros(corpus.token_count, np.int32) for name in columns}
    return changed(
        corpus,
        tokens=changed(corpus.tokens, head=np.full(corpus.token_count, -1, np.int32), **blank),
        constituents=Spans(),
        named_entities=Spans(),
        layers=corpus.layers & ~np.uint8(ANNOTATED | _PARSED | Layer.CONSTITUENTS),
    )


def merged(corpus: Corpus, findings: Findings, wanted: Wanted) -> Corpus:
    """The corpus with the wanted layers, which it must lack, taken from `findings`."""
    tokens, bounds, flags = corpus.tokens, corpus.document_tokens, np.array(wanted)
    is_raw = np.count_nonzero(flags) == flags.size
    tagged, parsed = (True, True) if is_raw else flags[:2].repeat(bounds[1:] - bounds[:-1], axis=1)
    strings = corpus.strings.extended(findings.labels, _UNIVERSAL_LABELS)
    ids = np.arange(len(corpus.strings), len(strings), dtype=np.int32)
    ids[0] = 0

    def filled(column: Array, found: Array | None, where: Array | bool) -> Array:
        if found is not None and is_raw and not np.count_nonzero(column):
            return ids.take(found)
        return column if found is None else np.where(np.logical_and(where, found), ids.take(found), column)

    universal = findings.universal_tag
    if universal is None:
        universal = findings.labels.once(_universal_tags)[findings.tag, findings.relation]
    return changed(
        corpus,
        strings=strings,
        tokens=changed(
            tokens,
            tag=filled(tokens.tag, findings.tag, tagged),
            universal_tag=filled(tokens.universal_tag, universal, tagged & (tokens.universal_tag == 0)),
            morphology=filled(tokens.morphology, findings.morphology, tagged),
            lemma=filled(tokens.lemma, findings.lemma, tagged),
            head=np.where(parsed, findings.head, tokens.head).astype(np.int32, copy=False),
            relation=filled(tokens.relation, findings.relation, parsed),
        ),
        named_entities=_with_entities(corpus, findings.entities, wanted.entities),
        layers=corpus.layers | _ADDED.dot(flags),
    )


def _with_entities(corpus: Corpus, new: Spans, wanted: Array) -> Spans:
    old, found = corpus.named_entities, np.array((new.start, new.end, new.label + len(corpus.strings)), np.int32)
    if np.count_nonzero(wanted) < len(wanted):
        found = found[:, wanted[corpus.document_tokens.searchsorted(new.start, "right") - 1]]
        found = np.concatenate(((old.start, old.end, old.label), found), axis=1)
        found = found.take(found[0].argsort(kind="stable"), axis=1)
    return Spans(*found)


def _universal_tags(labels: Strings) -> Array:
    """For each tag and relation among the labels, an id among `_UNIVERSAL_LABELS`, as they follow the labels."""
    universal = label_numbers(labels, TAGS)[:, None]
    relation = label_numbers(labels, ("mark", "cop", "aux", "aux:pass"))
    universal = np.where((relation == 1) & (universal == _PREPOSITION), _SUBORDINATOR, universal)
    universal[:, relation > 1] = _AUXILIARY
    return np.where(universal != 0, universal + len(labels), 0)
