"""Corpora in files: CoNLL-2012, CoNLL-U, e2e jsonlines, Parquet and GAP."""

from coref_nb.formats.common.kinds import Format, format_of_name
from coref_nb.formats.gap import GapExamples, read_gap
from coref_nb.formats.paths import expand
from coref_nb.formats.reading import CorpusBatch, batches_of, read, read_batches
from coref_nb.formats.streams import Input, open_input
from coref_nb.formats.writing import Rendered, Writer, open_writer, output_format, render, write
