"""Documents as columnar arrays: the one shape that every format is read into.

Token and sentence numbers run through the whole corpus, and every `end` is exclusive. Arrays are int32 unless a
comment says otherwise, contiguous and writable (a read-only array would make Numba compile again), and never
changed in place. Kernels trust the invariants written here, so whatever builds a Corpus from outside data checks them.
"""

from dataclasses import dataclass, field
from enum import IntFlag
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from coref_kernels.jit import Array
from coref_nb.corpus.strings import Strings

_NOTHING = np.zeros(0, np.int32)


def _no_rows() -> Any:
    return field(default_factory=lambda: _NOTHING)


class Layer(IntFlag):
    """The annotation that a document carries. A layer can be present and empty."""

    TAGS = 1
    DEPENDENCIES = 2
    CONSTITUENTS = 4
    NAMED_ENTITIES = 8
    COREFERENCE = 16
    MENTION_HEADS = 32
    MODEL_SYNTAX = 64  # the dependencies are an annotator's, not the source's


COREFERENCE_LAYERS = np.uint8(Layer.COREFERENCE | Layer.MENTION_HEADS)


@dataclass(frozen=True, eq=False)
class Tokens:
    """One row per syntactic word. Text columns hold ids into `Corpus.strings`, 0 for no value."""

    word: Array
    lemma: Array
    tag: Array  # Penn Treebank or XPOS
    universal_tag: Array
    head: Array  # the governing token, in the same sentence; -1 for a root or no parse; there are no cycles
    relation: Array  # Universal Dependencies
    speaker: Array
    sense: Array
    space_after: Array  # bool
    morphology: Array  # FEATS, whole


@dataclass(frozen=True, eq=False)
class Spans:
    """Labelled, non-empty token spans, each inside one sentence, ordered by start and then outermost first."""

    start: Array = _no_rows()
    end: Array = _no_rows()
    label: Array = _no_rows()  # string id


@dataclass(frozen=True, eq=False)
class Roles:
    """Semantic-role arguments, ordered by predicate and then by start. A predicate's own span has the label V."""

    start: Array = _no_rows()
    end: Array = _no_rows()
    label: Array = _no_rows()  # string id
    predicate: Array = _no_rows()  # token


@dataclass(frozen=True, eq=False)
class EmptyNodes:
    """CoNLL-U's empty nodes, in file order. Node `8.1` has `after` 8 and `rank` 1."""

    sentence: Array = _no_rows()
    after: Array = _no_rows()
    rank: Array = _no_rows()
    dependencies: Array = _no_rows()  # string id of the DEPS column
    word: Array = _no_rows()  # This and the rest are as in `Tokens`.
    lemma: Array = _no_rows()
    tag: Array = _no_rows()
    universal_tag: Array = _no_rows()
    morphology: Array = _no_rows()


@dataclass(frozen=True, eq=False)
class Mentions:
    """Coreference annotation, ordered by document and, within one, by the order in which the file opens mentions.

    A *node* is a token (0 or more) or an empty node (`-2 - k` for empty node k); -1 is "none". Most mentions are
    just the tokens from `start` to `end`. One that has gaps or holds empty nodes also lists its nodes in text order;
    its `start` and `end` then enclose its tokens, and are equal if it has none.
    """

    document: Array
    start: Array
    end: Array
    entity: Array  # numbered from 0 through the corpus in order of first appearance; never shared by two documents
    head: Array  # node, or -1 where the source names none
    node_offsets: Array  # one more than there are mentions; a plain mention lists no nodes
    nodes: Array
    antecedent: Array | None = None  # a resolver's own decisions: the mention linked to, or -1
    confidence: Array | None = None  # float32, of that link

    @staticmethod
    def plain(document: Any, start: Any, end: Any, entity: Any, head: Any = None, **links: Any) -> "Mentions":
        """Mentions that have neither gaps nor empty nodes."""
        heads = np.full(len(start), -1) if head is None else head
        document, start, end, entity, heads = (np.array(c, np.int32) for c in (document, start, end, entity, heads))
        node_offsets, nodes = np.zeros(len(start) + 1, np.int32), np.zeros(0, np.int32)
        return Mentions(document, start, end, entity, heads, node_offsets, nodes, **links)

    def __len__(self) -> int:
        return len(self.start)


NO_MENTIONS = Mentions.plain([], [], [], [])


class Source(NamedTuple):
    """A document as its file had it, so that writing the same format can change the coreference and nothing else."""

    format: str
    text: bytes  # UTF-8, each line ended by a line feed
    entity_fields: str = ""  # CoNLL-U's `global.Entity`, perhaps from an earlier document; jsonlines' field to read


@dataclass(frozen=True, eq=False)
class Corpus:
    """Any number of documents. A document may have no sentences; a sentence has at least one token."""

    strings: Strings
    names: tuple[str, ...]  # "" for a document without a name
    parts: Array
    layers: Array  # uint8 of Layer flags per document
    document_sentences: Array  # offsets into sentences
    sentence_tokens: Array  # offsets into tokens
    starts_paragraph: Array  # bool per sentence
    tokens: Tokens
    mentions: Mentions
    constituents: Spans = Spans()  # properly nested, in pre-order, without pre-terminals
    named_entities: Spans = Spans()  # never overlapping; OntoNotes labels
    roles: Roles = Roles()
    empty_nodes: EmptyNodes = EmptyNodes()
    sources: tuple[Source | None, ...] | None = None  # per document; whatever changes the tokens must drop them
    hearers: Array | None = None  # per token, whom a chat's roles say that it addresses, or 0; never stored

    def __len__(self) -> int:
        return len(self.names)

    @property
    def token_count(self) -> int:
        return len(self.tokens.word)

    @cached_property
    def document_tokens(self) -> Array:
        """Offsets into tokens."""
        return self.sentence_tokens.take(self.document_sentences)

    def has(self, layer: Layer) -> Array:
        """For each document, whether it carries any of the given layers."""
        return (self.layers & int(layer)) != 0

    def text(self, start: int, end: int) -> str:
        """The words of a span, joined by spaces."""
        return " ".join(self.strings[word] for word in self.tokens.word[start:end])
