"""What differs between a document's columns and its source."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote

import numpy as np

from coref_kernels.jit import Array
from coref_nb.corpus.building import WORD_COLUMNS
from coref_nb.corpus.columns import Corpus, Layer
from coref_nb.corpus.tables import STRING_FIELDS, tables_of
from coref_nb.formats.common.kinds import Format

_HELD_BY_ALL = ("name", "part", "sentences", "word", "speaker")
_HELD = {
    Format.JSONLINES.value: _HELD_BY_ALL,
    Format.CONLL.value: (*_HELD_BY_ALL, "tag", "lemma", "sense", "constituents", "named_entities", "roles"),
    Format.CONLLU.value: (
        *(*_HELD_BY_ALL, *WORD_COLUMNS[1:], "head", "relation", "space_after", "starts_paragraph"),
        *("named_entities", "empty_nodes"),
    ),
}
_ANNOTATED = {*WORD_COLUMNS[1:], "head", "relation", "constituents", "named_entities"}
_LONGEST_SHORT_WORD = 3


def contents(corpus: Corpus, names: Iterable[str]) -> dict[str, list[bytes]]:
    """Each document's share of columns or tables, whatever its batch and strings; empty where it has no value."""
    tables, hashes = tables_of(corpus), corpus.strings.hashes
    starts_paragraph = tables["sentences"].columns.pop("starts_paragraph")
    tables["tokens"].columns["head"] += 1
    found = {
        **tables,
        **{field: (corpus.document_tokens, {field: column}) for field, column in tables["tokens"].columns.items()},
        "starts_paragraph": (corpus.document_sentences, {"": starts_paragraph}),
        "part": (np.arange(len(corpus) + 1), {"": corpus.parts}),
    }

    def shares(bounds: Array, columns: dict[str, Array]) -> list[bytes]:
        values = [(hashes[c] - hashes[0]).view(np.int64) if f in STRING_FIELDS else c for f, c in columns.items()]
        return [rows.tobytes() if rows.any() else b"" for rows in np.split(np.column_stack(values), bounds[1:-1])]

    return {name: list(map(str.encode, corpus.names)) if name == "name" else shares(*found[name]) for name in names}


def differences(stored: Corpus, parsed: Corpus, format: str) -> list[set[str]]:
    """For each document, the names of what the format holds and is not the same in both corpora.

    What the annotator gave a predicted document does not count: its source is to change only in its coreference.
    """
    predicted = stored.mentions.antecedent is not None
    parsed_anew = stored.has(Layer.MODEL_SYNTAX) & ~parsed.has(Layer.MODEL_SYNTAX)
    parsed_anew &= parsed.has(Layer.DEPENDENCIES | Layer.CONSTITUENTS)
    was_split = (np.diff(parsed.document_sentences) == 1) & stored.has(Layer.MODEL_SYNTAX)
    found: list[set[str]] = [set() for _ in stored.names]
    in_columns, in_source = contents(stored, _HELD[format]), contents(parsed, _HELD[format])
    for name in _HELD[format]:
        for n, (ours, theirs) in enumerate(zip(in_columns[name], in_source[name], strict=True)):
            if ours != theirs:
                is_annotation = name in _ANNOTATED and (parsed_anew[n] or not theirs)
                is_split = name in ("sentences", "starts_paragraph") and was_split[n]
                if not (predicted and (is_annotation or is_split)):
                    found[n].add(name)
    return found


@dataclass(frozen=True)
class DocumentEdit:
    """One document as its source has it and as its columns do, with as many tokens in each sentence."""

    old: Corpus
    new: Corpus
    changed: set[str]

    def differs(self, column: str) -> Array:
        old, new = (corpus.strings.hashes[getattr(corpus.tokens, column)] for corpus in (self.old, self.new))
        return np.asarray(old != new)

    @cached_property
    def _old_words(self) -> re.Pattern[str]:
        words = set(self.old.names if "name" in self.changed else ())
        for column in ("word", "speaker"):
            words |= {self.old.strings[word] for word in getattr(self.old.tokens, column)[self.differs(column)]}
        # A short word is too likely to be a part of another.
        patterns = [
            re.escape(word) if len(word) > _LONGEST_SHORT_WORD else rf"(?<![a-z0-9]){re.escape(word)}(?![a-z0-9])"
            for word in words
            if any(map(str.isalnum, word))
        ]
        return re.compile("|".join(patterns) or "(?!)", re.IGNORECASE)

    def is_outdated(self, text: str) -> bool:
        """Whether a text holds a word, speaker or name that was replaced."""
        return any(map(self._old_words.search, {text, unquote(text).replace("_", " ")}))
