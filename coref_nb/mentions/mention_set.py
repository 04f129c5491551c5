"""Candidate mentions, as feature functions see them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from coref_kernels.base.records import taken
from coref_kernels.grammar import Kind
from coref_kernels.jit import Array
from coref_kernels.linking.arcs import Arcs
from coref_kernels.mentions.describe import describe_spans
from coref_nb.corpus.columns import Corpus
from coref_nb.language.knowledge import word_knowledge
from coref_nb.mentions.document import Document
from coref_nb.mentions.tokens import english_tokens
from coref_nb.mentions.universal_description import describe_universally


@dataclass(frozen=True, eq=False)
class MentionSet:
    """Spans in text order, the outer before the inner. Token numbers run through the corpus; `end` is exclusive."""

    text: Document
    rows: Array  # MENTION rows
    columns: Mapping[str, Array] = field(default_factory=dict)  # further facts: what detection or a stage found
    candidates: "tuple[MentionSet, Arcs, Array] | None" = None  # for a network: the scored spans that these came from
    _remembered: dict[Any, Any] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, name: str) -> Array:
        """A further fact or a field of the rows, contiguous."""
        if name in self.columns:
            return self.columns[name]
        if name not in self._remembered:
            self._remembered[name] = self.rows[name].copy()
        column: Array = self._remembered[name]
        return column

    @property
    def corpus(self) -> Corpus:
        return self.text.corpus

    @property
    def start(self) -> Array:
        return self["start"]

    @property
    def end(self) -> Array:
        return self["end"]

    @property
    def head(self) -> Array:
        return self["head"]

    def once(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """`function(self, *arguments)`, computed the first time that it is asked for."""
        key = (function, *arguments)
        if key not in self._remembered:
            self._remembered[key] = function(self, *arguments)
        return self._remembered[key]

    def forget(self) -> None:
        """Free all that was computed about these mentions. Asking again computes it again."""
        self._remembered.clear()

    def take(self, indices: Array) -> "MentionSet":
        columns = {name: column[indices] for name, column in self.columns.items()}
        return MentionSet(self.text, taken(self.rows, indices), columns)

    def with_columns(self, **columns: Array) -> "MentionSet":
        extended = MentionSet(self.text, self.rows, {**self.columns, **columns}, self.candidates)
        extended._remembered.update(self._remembered)
        return extended


def describe(text: Document, start: Array, end: Array, **columns: Array) -> MentionSet:
    rows = describe_spans(text.tokens, text.knowledge, start, end)
    if text.grammar is not None:
        columns |= describe_universally(rows, text.tokens, text.grammar)
    return MentionSet(text, rows, columns)


def span_facts(corpus: Corpus, start: Array, end: Array) -> tuple[Array, Array, Array]:
    """For any non-empty token spans: the head token, the `Kind`, and a personal pronoun's `WordClass` (else 0)."""
    knowledge = word_knowledge(corpus.strings)
    rows = describe_spans(english_tokens(corpus, knowledge)[0], knowledge, start, end)
    return rows["head"].copy(), rows["kind"].copy(), np.where(rows["kind"] == Kind.PRONOUN, rows["fine_type"], 0)
