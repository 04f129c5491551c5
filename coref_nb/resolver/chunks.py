"""Cutting texts into pieces that stand alone, for retrieval."""

import numbers
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from coref_kernels.grammar import Kind
from coref_nb.errors import InputError
from coref_nb.resolver.edit_wording import edited
from coref_nb.resolver.mention_table import MentionTable
from coref_nb.resolver.parts import Chunk, Edit
from coref_nb.resolver.structure import TextStructure

_WHOLE_WORDS = re.compile(r".*\S(?=\s)", re.DOTALL)
_WORD_START = re.compile(r"\S|\Z")


def checked_chunk_size(size: int) -> int:
    if not isinstance(size, numbers.Integral) or isinstance(size, bool) or size < 1:
        raise InputError(f"the chunk size is {size!r}; give a whole number of characters, at least 1")
    return min(int(size), 2**31)


def chunks_of(
    table: MentionTable, text: int, structure: TextStructure, edits: dict[int, list[Edit]], names: list[str], size: int
) -> list[Chunk]:
    """`edits` are by the mention's row, and `names` by cluster."""
    records, own_words = table.records[table.rows_of(text)], table.own_words.get(text, {})
    is_nominal = records["kind"] <= Kind.NOUN.value
    names_it = (is_nominal & (records["kind"] <= records["kind"][records["representative"]])).tolist()
    is_topic, clusters = (is_nominal & ~records["unfit"]).tolist(), records["cluster"].tolist()
    spans = list(_spans(table.texts[text], structure, size))
    rows_in: list[list[int]] = [[] for _ in spans]
    for row, head in enumerate(records["head_start"].tolist()):
        rows_in[bisect_right(spans, (head + 1,)) - 1].append(row)

    chunks = []
    for (start, end), rows in zip(spans, rows_in, strict=True):
        made, named, about = list[Edit](), set[int](), dict[int, str]()
        for row in rows:
            cluster, own = clusters[row], edits.get(row, [])
            # A hard cut can part a pronoun from its verb, and then neither may change.
            is_edited = bool(own) and start <= own[0].start and own[-1].end <= end
            if is_edited and (cluster not in named or cluster in own_words):
                made += own
            if is_edited or names_it[row]:
                named.add(cluster)
            if is_edited or is_topic[row]:
                about[cluster] = names[cluster]
        chunks.append(Chunk(edited(table.texts[text], made, start, end), start, end, (*about.values(),), (*about,)))
    return chunks


def _spans(text: str, structure: TextStructure, size: int) -> Iterator[tuple[int, int]]:
    ends = [end for _, end in structure.sentences]
    paragraph = list(accumulate((index * opens for index, opens in enumerate(structure.opens_paragraph)), max))
    sentence = start = 0
    while sentence < len(ends):
        start = max(start, structure.sentences[sentence][0])
        stop = bisect_right(ends, start + size, sentence)
        if stop == sentence:  # A sentence that is too long is cut between words, if it has any.
            words = _WHOLE_WORDS.match(text, start, start + size + 1)
            end = words.end() if words else start + size
            yield start, end
            start = next(_WORD_START.finditer(text, end)).start()
            continue
        if stop < len(ends) and paragraph[stop] > sentence and ends[paragraph[stop] - 1] - start >= size / 2:
            stop = paragraph[stop]
        yield start, ends[stop - 1]
        sentence = stop
