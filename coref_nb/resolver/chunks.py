"""Pieces of a text that stand alone, for retrieval."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coref_kernels.grammar import Kind
from coref_kernels.jit import Array
from coref_nb.corpus.prose import Layout, Prose, source_of
from coref_nb.resolver.chunk_cuts import SENTENCE, Chunking, Cuts
from coref_nb.resolver.edit_wording import edited
from coref_nb.resolver.parts import Chunk, Edit, Quotation
from coref_nb.resolver.structure import TextStructure

SURE_LINK = 0.8  # the least confidence at which "the company" gets its name
_DEFINITE = re.compile(r"(the|this|that)\s", re.IGNORECASE)


@dataclass(frozen=True)
class Chunker:
    """What is known of one text. Edits are by the mention's row, and count characters of the source."""

    text: str
    records: Array
    structure: TextStructure
    quotations: list[Quotation]
    names: list[str]  # by cluster
    labelled: set[int]  # the clusters that have a user's own words
    edits: dict[int, list[Edit]]
    sure_edits: dict[int, list[Edit]]  # of names and nouns too

    def chunks(self, chunking: Chunking) -> Iterator[Chunk]:
        cuts, first, done = Cuts(self._source, self.structure, self._layout, chunking), 0, 0
        while done < cuts.last:
            first, stop = cuts.following(first, done)
            chunk = self._chunk(*cuts.span(first, stop))
            while chunking.length(chunk.text) > chunking.size:  # Its names have made it too long.
                sooner = cuts.best(first, done, stop - 1)
                if sooner <= done or cuts.ranks[sooner] < min(cuts.ranks[stop], SENTENCE):
                    break
                chunk = self._chunk(*cuts.span(first, stop := sooner))
            yield chunk
            done = stop

    @cached_property
    def _source(self) -> str:
        return source_of(self.text)

    @cached_property
    def _layout(self) -> Layout:
        return self.text.layout if isinstance(self.text, Prose) else Layout()

    @cached_property
    def _heads(self) -> tuple[list[int], Array]:
        """The offsets of the mentions' heads in order, and their rows."""
        rows = np.argsort(heads := self.records["head_start"], kind="stable")
        return (self.text.starts[heads] if isinstance(self.text, Prose) else heads)[rows].tolist(), rows

    def _chunk(self, start: int, end: int) -> Chunk:
        heads, rows = self._heads
        records = self.records[np.sort(rows[bisect_left(heads, start) : bisect_left(heads, end)])]
        is_nominal, name_kinds = records["kind"] <= Kind.NOUN.value, self.records["kind"][records["representative"]]
        names_it, is_topic = is_nominal & (records["kind"] <= name_kinds), is_nominal & ~records["unfit"]
        named_here = set(records["cluster"][names_it].tolist())
        made, named, about = list[Edit](), set[int](), dict[int, str]()
        for index, (row, cluster) in enumerate(records[["row", "cluster"]].tolist()):
            own = self.edits.get(row) or ([] if cluster in named_here else self._naming(row, start, end))
            # A hard cut can part a pronoun from its verb, and then neither may change.
            is_edited = bool(own) and (made[-1].end if made else start) <= own[0].start and own[-1].end <= end
            if is_edited and (cluster not in named or cluster in self.labelled):
                made += own
            if is_edited or names_it[index]:
                named.add(cluster)
            if is_edited or is_topic[index]:
                about[cluster] = self.names[cluster]
        speakers = self._speakers(start, end)
        about |= {cluster: name for name, cluster in speakers if cluster is not None}
        entities = *about.values(), *dict.fromkeys(name for name, _ in speakers if name not in about.values())
        text = edited(self._source, made, start, end)
        return Chunk(text, start, end, entities, (*about,), self._headings(start, end))

    def _naming(self, row: int, start: int, end: int) -> list[Edit]:
        """The name for a noun such as "the judge". A noun that says more is kept, with the name after it."""
        if not (edits := self.sure_edits.get(row)):
            return []
        noun, name = self.records[row], self.records[self.records["representative"][row]]
        is_suitable = (noun["kind"], name["kind"], noun["plural"]) == (Kind.NOUN, Kind.NAME, name["plural"])
        is_lacking = self.names[noun["cluster"]] not in self._source[start:end]
        if not (is_suitable and is_lacking and _DEFINITE.match(self.text, noun["name_start"])):
            return []
        if noun["name_tokens"] <= 2 or noun["possessive"]:
            return edits
        return [edits[-1]._replace(start=edits[-1].end, text=f" ({edits[-1].text})")]

    @cached_property
    def _speech(self) -> tuple[Array, Array, list[tuple[str, int | None]]]:
        """Where each quotation or turn starts and ends, and its speaker's name and cluster."""
        said = [(each.start, each.end, each.speaker, each.cluster) for each in self.quotations if each.speaker]
        said += [(*turn, None) for turn in self.structure.turns]
        starts, ends = np.array([each[:2] for each in said], np.int32).reshape(-1, 2).T.copy()
        return starts, ends, [each[2:] for each in said]

    def _speakers(self, start: int, end: int) -> list[tuple[str, int | None]]:
        starts, ends, speakers = self._speech
        return [speakers[each] for each in np.flatnonzero((starts < end) & (ends > start))]

    @cached_property
    def _outline(self) -> list[dict[int, str]]:
        """The titles in force, by level: at first, and then from each heading on."""
        outline: list[dict[int, str]] = [{}]
        for _, _, level, title in self._layout.headings:
            outline.append({above: words for above, words in outline[-1].items() if above < level} | {level: title})
        return outline

    def _headings(self, start: int, end: int) -> tuple[str, ...]:
        """A chunk that begins before all prose, with front matter for example, is under the title that follows."""
        at = min(max(start, self.structure.sentences[0][0]), end - 1) if self.structure.sentences else start
        return tuple(filter(None, self._outline[bisect_right(self._layout.headings, (at + 1,))].values()))
