"""Corpora in files: CoNLL-2012, CoNLL-U, e2e jsonlines, Parquet and GAP."""

from coref_nb.formats.detection import Format, format_of_name
from coref_nb.formats.gap import GapExamples, read_gap
from coref_nb.formats.reading import Batch, batches_of, read, read_batches
from coref_nb.formats.streams import Input, expand, open_input

__all__ = [
    "Batch",
    "Format",
    "GapExamples",
    "Input",
    "batches_of",
    "expand",
    "format_of_name",
    "open_input",
    "read",
    "read_batches",
    "read_gap",
]
