"""Raw texts to a Corpus of bare tokens and sentences."""

import functools
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from coref_kernels.annotation import characters
from coref_kernels.annotation.sentences import PARAGRAPH, mark_lines, mark_sentences, mark_turns
from coref_kernels.annotation.tokeniser import PADDING, split_tokens
from coref_kernels.jit import Array
from coref_nb.base.ragged import offsets_of, owners
from coref_nb.corpus.building import plain_tokens
from coref_nb.corpus.columns import NO_MENTIONS, Corpus
from coref_nb.corpus.prose import CODE, Prose
from coref_nb.corpus.strings import Strings
from coref_nb.language.tokeniser_words import lexicon

_TOKENS_PER_CALL = 1 << 18
_SEPARATOR = "\f" * PADDING
_RELATIVES = {
    "\n": "\n\v\x85\u2028",
    "\r": "\r",
    "\f": "\f\u2029",
    " ": "\u200b\ufeff",
    "'": "‘’‚‛′ʼ´",
    '"': "“”„‟«»",
    "-": "‐‑",
    ".": "。．",
    "!": "！",
    "?": "？",
    ",": "，、",
    chr(characters.ELLIPSIS): "…",
    chr(characters.BULLET): "•◦▪‣·●",
    chr(characters.PICTURE): "🏻🏼🏽🏾🏿",
}
_CATEGORIES = {
    **dict.fromkeys(("Lu", "Lt"), characters.CAPITAL),
    **dict.fromkeys(("Ll", "Lm", "Lo"), characters.SMALL),
    **dict.fromkeys(("Mn", "Mc", "Me", "Cf"), characters.MARK),
    **dict.fromkeys(("Nd", "Nl", "No"), ord("0")),
    **dict.fromkeys(("Zs", "Cc"), ord(" ")),
    **dict.fromkeys(("So", "Cn"), characters.PICTURE),  # An unassigned code point is most likely a new emoji.
    "Pd": characters.DASH,
    "Ps": ord("("),
    "Pe": ord(")"),
}


def tokenise(texts: Sequence[str]) -> tuple[Corpus, Array, Array]:
    """One document per text, and where each token starts and ends in its text, in code points."""
    joined = _SEPARATOR.join(["", *texts, ""])
    data = np.frombuffer(bytearray(joined, "utf-8", "surrogatepass"), np.uint8)
    text = _in_alphabet(joined, data)
    text_start = offsets_of([len(item) + PADDING for item in texts], np.int64) + PADDING
    for item, first in zip(texts, text_start.tolist(), strict=False):
        if isinstance(item, Prose):  # Inline code is read as one word.
            text[first + np.flatnonzero(item.roles & CODE)] = characters.CAPITAL
    start, end, entries = _split(text)
    breaks = np.empty(len(start), np.uint8)
    mark_lines(text, start, end, breaks)
    mark_turns(text, start, end, breaks)
    mark_sentences(text, start, end, entries, breaks)

    if len(data) == len(text):
        strings, (word,) = Strings.interned(data, (start, end))
    else:
        first_byte = np.flatnonzero(data & 0xC0 != 0x80)
        strings, (word,) = Strings.interned(data, (first_byte[start], first_byte[end]))
    document_tokens = start.searchsorted(text_start)
    sentence_start = breaks.nonzero()[0]
    corpus = Corpus(
        strings=strings,
        names=("",) * len(texts),
        parts=np.zeros(len(texts), np.int32),
        layers=np.zeros(len(texts), np.uint8),
        document_sentences=sentence_start.searchsorted(document_tokens).astype(np.int32),
        sentence_tokens=np.concatenate((sentence_start, [len(start)]), dtype=np.int32),
        starts_paragraph=breaks[sentence_start] == PARAGRAPH,
        tokens=plain_tokens(word, space_after=characters.SETS[text[end]] & characters.BLANK != 0),
        mentions=NO_MENTIONS,
    )
    shift = text_start[owners(document_tokens)]
    return corpus, (start - shift).astype(np.int32), (end - shift).astype(np.int32)


def in_sentences(words: Sequence[str]) -> list[Sequence[str]]:
    """A text's tokens, cut where the built-in splitter starts a sentence at one of them."""
    corpus, char_start, _ = tokenise([" ".join(words)])
    word_starts = offsets_of([len(word) + 1 for word in words])[:-1]
    cuts = np.flatnonzero(np.isin(word_starts, char_start[corpus.sentence_tokens[1:-1]])).tolist()
    return [words[first:stop] for first, stop in pairwise([0, *cuts, len(words)])]


def _split(text: Array) -> tuple[Array, Array, Array]:
    pieces, at = [], 0
    while True:
        found = np.empty((3, min(len(text) - at, _TOKENS_PER_CALL)), np.int64)
        count = split_tokens(text, at, lexicon(), *found)
        pieces.append(found[:, :count])
        if count < _TOKENS_PER_CALL:
            start, end, entries = np.concatenate(pieces, axis=1)
            return start, end, entries
        at = int(found[1, -1])


def _in_alphabet(text: str, utf8: Array) -> Array:
    if len(utf8) == len(text):
        return _ASCII_CODES.take(utf8)
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    codes = _ASCII_CODES.take(points, mode="clip")
    beyond = np.flatnonzero(points > 127)
    distinct, which = np.unique(points[beyond], return_inverse=True)
    codes[beyond] = np.array([_code(chr(point)) for point in distinct.tolist()], np.uint8)[which]
    return codes


@functools.lru_cache(1 << 14)
def _code(character: str) -> int:
    for code, relatives in _RELATIVES.items():
        if character in relatives:
            return ord(code)
    if "!" <= character <= "~":
        return ord(character)
    return _CATEGORIES.get(unicodedata.category(character), characters.SIGN)


_ASCII_CODES = np.array([_code(chr(point)) for point in range(128)], np.uint8)
