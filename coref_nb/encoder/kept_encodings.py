"""Encodings of a corpus's windows, which a folder can keep from one run to the next."""

import hashlib
import json
import tempfile
import weakref
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from coref_nb.base.output import open_output
from coref_nb.base.parallel import ordered_map
from coref_nb.corpus.columns import Corpus
from coref_nb.encoder.encoding import Encoding
from coref_nb.encoder.windows import Passage, Windows, passage_of

if TYPE_CHECKING:
    from coref_nb.encoder.pretrained import Encoder


class Reading:
    """Windows and their encodings, kept from the parse until the links. Past 64 MB they wait in a temporary file."""

    def __init__(self, read: Iterable[tuple[int, Encoding]]) -> None:
        self._file, self._windows = tempfile.SpooledTemporaryFile(64 << 20), []
        weakref.finalize(self, self._file.close)
        for window, encoding in read:
            self._windows.append(window)
            for array in encoding:
                np.save(self._file, array)

    def __iter__(self) -> Iterator[tuple[int, Encoding]]:
        self._file.seek(0)
        return ((window, Encoding(np.load(self._file), np.load(self._file))) for window in self._windows)


def encoded_windows(
    encoder: "Encoder", corpus: Corpus, windows: Windows, wanted: Iterable[int], folder: Path | None
) -> Iterator[Encoding]:
    def read(window: int) -> Encoding:
        passage = passage_of(corpus, windows.first[window], windows.end[window])
        return encoder.read(passage) if folder is None else kept_encoding(encoder, passage, folder)

    return ordered_map(read, wanted, encoder.threads)


def kept_encoding(encoder: "Encoder", passage: Passage, folder: Path) -> Encoding:
    """The file is named by all that the encoding depends on, so corpora, copies and encoders can share a folder."""
    key = hashlib.sha256(json.dumps([encoder.identity, passage]).encode()).hexdigest()
    path = folder / f"{key[:32]}.npz"
    try:
        with path.open("rb") as kept, np.load(kept) as arrays:
            return Encoding(**arrays)
    except (FileNotFoundError, zipfile.BadZipFile, EOFError, ValueError):
        encoding = encoder.read(passage)
    with open_output(path) as file:
        np.savez(file, vectors=encoding.vectors, attention=encoding.attention)
    return encoding
