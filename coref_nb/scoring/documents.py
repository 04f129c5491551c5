"""Which response document answers which key document."""

from collections import defaultdict, deque

import numpy as np

from coref_kernels.jit import Array
from coref_nb.corpus.columns import Corpus
from coref_nb.formats.conll.reader import name_and_part


def document_label(corpus: Corpus, document: int) -> str:
    name, part = corpus.names[document], corpus.parts[document]
    return (name or f"document {document + 1}") + (f" part {part}" if part else "")


def pair_documents(key: Corpus, response: Corpus) -> Array:
    """For each key document, its response document or -1. Equal names pair off in file order."""
    if not any(key.names) or not any(response.names):
        return np.where(np.arange(len(key)) < len(response), np.arange(len(key)), -1)
    partner = np.full(len(key), -1)
    for spell in (lambda name, part: (name, part), _name_with_part, _name_in_header):
        waiting: dict[object, deque[int]] = defaultdict(deque)
        for document in np.setdiff1d(np.arange(len(response)), partner).tolist():
            waiting[spell(response.names[document], int(response.parts[document]))].append(document)
        for document in np.flatnonzero(partner < 0).tolist():
            if queue := waiting.get(spell(key.names[document], int(key.parts[document]))):
                partner[document] = queue.popleft()
    return partner


def _name_with_part(name: str, part: int) -> object:
    """Formats without parts spell them `name_3` or `name_003`."""
    stem, _, ending = name.rpartition("_")
    is_part = part == 0 and stem and ending.isascii() and ending.isdigit() and len(ending) <= 3
    return (stem, int(ending)) if is_part else (name, part)


def _name_in_header(name: str, part: int) -> object:
    """Some converters take all that follows `#begin document` for the name."""
    stem, own_part = name_and_part(name.removeprefix("#begin document"))
    return _name_with_part(stem, part or own_part)
