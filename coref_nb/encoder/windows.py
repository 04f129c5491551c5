"""The stretches of text that the encoder reads. They depend on words and sentences alone, never on syntax."""

from typing import NamedTuple

import numpy as np

from coref_kernels.grammar import WordClass
from coref_kernels.jit import Array
from coref_nb.corpus.columns import Corpus
from coref_nb.language.english import WORD_CLASSES

OWN_WORDS = 192
CONTEXT_WORDS = 32  # repeated from the window before, so that a first pronoun can see its antecedent
_OPENING_WORDS, _LONGEST_WORD = 16, 40

_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_PLAIN = {"``": '"', "''": '"', "“": '"', "”": '"', "‘": "'", "’": "'", "/.": ".", "/?": "?"} | _ESCAPES
_JOINS_NEXT = frozenset("( [ { “ ‘ `` $ £ - / ¿ ¡ -LRB- -LSB- -LCB-".split())
_JOINS_LAST = frozenset(") ] } ” ’ '' . , ; : ! ? % - / ... /. /? -RRB- -RSB- -RCB-".split()) | {
    clitic.replace("'", mark) for clitic in ("'s", "n't", "'re", "'ve", "'ll", "'d", "'m") for mark in "'’"
}


class Windows(NamedTuple):
    """Each token is the own token of one window. No window crosses from one document into the next."""

    first: Array  # where its context begins
    start: Array  # where its own tokens begin
    end: Array

    def of_tokens(self, tokens: Array) -> Array:
        return np.searchsorted(self.end, tokens, "right")


def windows_of(corpus: Corpus, is_english: bool) -> Windows:
    """Whole sentences, as many as fit. A sentence that is too long is cut.

    In English, only a window with a third-person pronoun among its opening words has context.
    """
    classes = WORD_CLASSES.of(corpus.strings)[corpus.tokens.word]
    looks_back = (classes >= WordClass.HE) & (classes <= WordClass.THEY) | (not is_english)
    rows, breaks = [], corpus.sentence_tokens
    for opening, close in zip(corpus.document_tokens[:-1].tolist(), corpus.document_tokens[1:].tolist(), strict=True):
        start = opening
        while start < close:
            limit = min(start + OWN_WORDS, close)
            end = int(breaks[np.searchsorted(breaks, limit, "right") - 1])
            end = end if end > start else limit
            context = CONTEXT_WORDS if looks_back[start:end][:_OPENING_WORDS].any() else 0
            rows.append((max(opening, start - context), start, end))
            start = end
    return Windows(*np.array(rows, np.int64).reshape(-1, 3).T.copy())


class Passage(NamedTuple):
    """Words spaced as they would be written, which is how an encoder met them in pretraining."""

    text: str
    word_starts: tuple[int, ...]


def passage_of(corpus: Corpus, first: int, end: int) -> Passage:
    words = [corpus.strings[word] for word in corpus.tokens.word[first:end]]
    breaks = corpus.sentence_tokens
    sentence_ends = set((breaks[slice(*np.searchsorted(breaks, (first + 1, end + 1)))] - first - 1).tolist())
    text, starts, joined, quoting = "", [], True, False
    for index, word in enumerate(words):
        closes_quote = word == '"' and (quoting or index in sentence_ends or text.endswith((",", ".", "!", "?")))
        if word == '"' and index - 1 in sentence_ends and index not in sentence_ends:
            closes_quote = False
        if word and not (joined or closes_quote or word in _JOINS_LAST):
            text += " "
        starts.append(len(text))
        text += _PLAIN.get(word) or word[:_LONGEST_WORD].replace("’", "'")
        if word == '"':
            quoting = not closes_quote
        if word:
            joined = word in _JOINS_NEXT or (word == '"' and quoting)
    return Passage(text.encode("utf-8", "replace").decode(), tuple(starts))
