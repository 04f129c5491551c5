"""Which lines of a CoNLL-U file are comments, words, multiword tokens and empty nodes."""

import re
from collections.abc import Sequence

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.ragged import offsets_of, owners, run_starts
from coref_nb.corpus.columns import Source
from coref_nb.formats.common.cells import Cells
from coref_nb.formats.common.table import Table

NEWDOC = re.compile(rb"[ \t]*#[ \t]*newdoc\b(?:[ \t]+id\b)?[ \t]*=?(.*)")
GLOBAL_ENTITY = re.compile(rb"[ \t]*#[ \t]*global\.Entity[ \t]*=(.*)")
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
BAR = ord("|")
MODEL_SYNTAX = b"meta::model_syntax"  # marks a document whose dependencies are an annotator's
PLACEHOLDER_TREES = b"meta::placeholder_trees"  # marks a document whose HEAD and DEPREL only satisfy the format


class ConlluLayout:
    """A *row* is a word or an empty node: a line that a mention can hold."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.table = table = Table(sources, fewest_tabbed=MISC + 1)
        filled = np.flatnonzero(table.widths)
        is_comment = table.column(filled, ID).begins_with(b"#")
        self.comment_lines, lines = filled[is_comment], filled[~is_comment]
        self.comments = table.whole(self.comment_lines).after(1)
        self._check_widths(lines)
        ids = table.column(lines, ID)
        number, rest = ids.leading_numbers()
        second = rest.after(1).numbers()
        is_range, is_empty = rest.begins_with(b"-") & (second >= number), rest.begins_with(b".") & (second > 0)
        is_id = (number >= 0) & (is_range | is_empty | (rest.sizes == 0))
        cure = "write 1, 1-2 or 1.1, and start comments with #"
        table.refuse(~is_id, lines, lambda row: f"{ids.shown(row)} is not a word id; {cure}")
        is_word = ~is_range & ~is_empty
        self.token_lines, self.row_lines, self.range_lines = lines[is_word], lines[~is_range], lines[is_range]
        self.empty_lines, self.empty_after, self.empty_rank = lines[is_empty], number[is_empty], second[is_empty]
        self.range_sizes = (second - number)[is_range] + 1
        self.row_is_token = is_word[~is_range]
        self.tokens_before = offsets_of(self.row_is_token)  # per row, and one more
        self._blocks = table.blocks()
        starts = run_starts(self._blocks[self.token_lines])
        self.document_sentences, self.sentence_tokens = table.sentence_offsets(starts, self.token_lines)
        self.token_sentence = owners(self.sentence_tokens)
        self._check_numbering(lines, number + is_empty, offsets_of(is_word)[:-1], ids)

    def column(self, index: int) -> Cells:
        return self.table.column(self.token_lines, index)

    def misc(self, lines: Array) -> Cells:
        return self.table.columns(lines, MISC, self.table.widths[lines] - 1)

    def sentence_of(self, lines: Array) -> Array:
        """The sentence that each line is in or comes before."""
        return np.searchsorted(self._blocks[self.token_lines[self.sentence_tokens[:-1]]], self._blocks[lines])

    def row_nodes(self) -> Array:
        before = self.tokens_before[:-1]
        return np.where(self.row_is_token, before, -2 - (np.arange(len(before)) - before)).astype(np.int32)

    def _check_widths(self, lines: Array) -> None:
        widths = self.table.widths[lines]
        faulty = widths <= MISC
        wide = np.flatnonzero(widths > MISC + 1)  # Where spaces separate the columns, MISC may hold some too.
        faulty[wide] = self.table.whole(lines[wide]).contains(b"\t")
        cure = "separate them with tabs, and write _ for no value"
        self.table.refuse(faulty, lines, lambda row: f"expected 10 columns but found {widths[row]}; {cure}")

    def _check_numbering(self, lines: Array, next_word: Array, tokens_before: Array, ids: Cells) -> None:
        blocks = self._blocks[lines]
        has_words = np.zeros(len(self._blocks) + len(self.table.sources) + 1, np.bool_)
        has_words[self._blocks[self.token_lines]] = True
        self.table.refuse(~has_words[blocks], lines, "this sentence has no words; remove it, or the empty line in it")
        expected = tokens_before - np.maximum.accumulate(np.where(run_starts(blocks), tokens_before, 0)) + 1
        cure = "number each sentence's words from 1, and put an empty line between sentences only"
        self.table.refuse(
            next_word != expected,
            lines,
            lambda row: f"found id {ids.shown(row)} where word {expected[row]} is due; {cure}",
        )
