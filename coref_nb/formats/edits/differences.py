"""What differs between a document's columns and its source."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from urllib.parse import unquote

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.ragged import owners
from coref_nb.corpus.building import TEXT_COLUMNS, WORD_COLUMNS
from coref_nb.corpus.columns import Corpus, Layer
from coref_nb.corpus.selection import moved_nodes
from coref_nb.formats.common.kinds import Format

_HELD_BY_ALL = ("name", "part", "sentences", "word", "speaker")
_HELD = {
    Format.JSONLINES.value: _HELD_BY_ALL,
    Format.CONLL.value: (*_HELD_BY_ALL, "tag", "lemma", "sense", "constituents", "named_entities", "roles"),
    Format.CONLLU.value: (
        *(*_HELD_BY_ALL, *WORD_COLUMNS[1:], "head", "relation", "space_after", "starts_paragraph"),
        *("named_entities", "empty_nodes", "empty_words"),
    ),
}
_ANNOTATED = {*WORD_COLUMNS[1:], "head", "relation", "constituents", "named_entities"}
_LONGEST_SHORT_WORD = 3


def contents(corpus: Corpus, name: str) -> list[bytes]:
    """Each document's share of a column or table, whatever its batch and table of strings; empty if it has no value."""
    hashes, bounds, sentences = corpus.strings.hashes, corpus.document_tokens, corpus.document_sentences

    def texts(ids: Array) -> Array:
        return (hashes[ids] - hashes[0]).view(np.int64)

    if name == "name":
        return [title.encode() for title in corpus.names]
    if name == "part":
        bounds, columns = np.arange(len(corpus) + 1), [corpus.parts]
    elif name in ("sentences", "starts_paragraph"):
        bounds, columns = (
            sentences,
            [np.diff(corpus.sentence_tokens) if name == "sentences" else corpus.starts_paragraph],
        )
    elif name == "head":
        columns = [moved_nodes(corpus.tokens.head, -bounds[owners(bounds)]) + 1]
    elif name in vars(corpus.tokens):
        columns = [texts(column) if name in TEXT_COLUMNS else column for column in [getattr(corpus.tokens, name)]]
    elif name in ("empty_nodes", "empty_words"):
        empty = corpus.empty_nodes
        bounds = empty.sentence.searchsorted(sentences)
        columns = [empty.sentence - sentences[owners(bounds)], empty.after, empty.rank]
        if name == "empty_words":
            columns = [texts(getattr(empty, field)) for field in (*WORD_COLUMNS, "dependencies")]
    else:
        spans = getattr(corpus, name)
        offsets = getattr(spans, "predicate", spans.start).searchsorted(bounds)
        places = [column - bounds[owners(offsets)] for field, column in vars(spans).items() if field != "label"]
        bounds, columns = offsets, [*places, texts(spans.label)]
    table = np.column_stack(columns)
    return [rows.tobytes() if (rows := table[first:stop]).any() else b"" for first, stop in pairwise(bounds.tolist())]


def differences(stored: Corpus, parsed: Corpus, format: str) -> list[set[str]]:
    """For each document, the names of what the format holds and is not the same in both corpora.

    What the annotator gave a predicted document does not count: its source is to change only in its coreference.
    """
    predicted = stored.mentions.antecedent is not None
    parsed_anew = stored.has(Layer.MODEL_SYNTAX) & ~parsed.has(Layer.MODEL_SYNTAX)
    parsed_anew &= parsed.has(Layer.DEPENDENCIES | Layer.CONSTITUENTS)
    was_split = (np.diff(parsed.document_sentences) == 1) & stored.has(Layer.MODEL_SYNTAX)
    found: list[set[str]] = [set() for _ in stored.names]
    for name in _HELD[format]:
        for n, (ours, theirs) in enumerate(zip(contents(stored, name), contents(parsed, name), strict=True)):
            if ours != theirs:
                is_annotation = name in _ANNOTATED and (parsed_anew[n] or not theirs)
                is_split = name in ("sentences", "starts_paragraph") and was_split[n]
                if not (predicted and (is_annotation or is_split)):
                    found[n].add(name)
    return found


@dataclass(frozen=True)
class Edit:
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
