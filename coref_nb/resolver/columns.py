"""Everything that can be said of some texts, as columns with a row per text. A `Result` is a view of one row."""

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from coref_kernels.grammar import Kind
from coref_nb.base.ragged import cut
from coref_nb.corpus.prose import source_of
from coref_nb.resolver.chunk_cuts import Chunking
from coref_nb.resolver.chunks import SURE_LINK, Edits, chunks_of
from coref_nb.resolver.edit_wording import edited
from coref_nb.resolver.entities import entity_column
from coref_nb.resolver.mention_table import MentionTable
from coref_nb.resolver.parts import Chunk, Edit, Quotation, Turn
from coref_nb.resolver.rewriting import Rewriting
from coref_nb.resolver.source_edits import source_edits
from coref_nb.resolver.structure import TextStructure

STRUCTURAL = frozenset(("quotations", "sentences", "turns", "chunks"))
_KINDS = [kind.name.lower() for kind in Kind]
_MENTION_COLUMN = ("text", "start", "end", "sentence", "cluster", "kind", "antecedent", "confidence")


@dataclass(frozen=True, eq=False)
class ResultColumns:
    """What is cached is worked out for all the texts at once. Methods take the number of a text."""

    table: MentionTable
    structures: list[TextStructure]
    options: Rewriting

    def plain(self, name: str, chunk_size: int | None = None, overlap: int = 0) -> list[Any]:
        """A column as `predict` writes it."""
        texts = range(len(self.table.texts))
        match name:
            case "resolved_text":
                return list(map(self.resolved_text, texts))
            case "entities":
                return self.entities
            case "mentions":
                rows = zip(*map(self.mention_fields.__getitem__, _MENTION_COLUMN), strict=True)
                return cut([dict(zip(_MENTION_COLUMN, row, strict=True)) for row in rows], self.table.bounds)
            case "edits":
                return [[edit._asdict() | vars(edit) for edit in self.edits(text)] for text in texts]
            case "sentences":
                return [[{"start": start, "end": end} for start, end in each.sentences] for each in self.structures]
            case "chunks" if chunk_size:
                return [list(map(vars, self.chunks(text, Chunking(chunk_size, overlap)))) for text in texts]
        return [list(map(vars, getattr(self, name)(text))) for text in texts]

    def only(self, text: int) -> "ResultColumns":
        records, own_words = self.table.records[self.table.rows_of(text)], self.table.own_words.get(text, {})
        table = MentionTable([self.table.texts[text]], records, np.array([0, len(records)]), {0: own_words})
        return ResultColumns(table, [self.structures[text]], self.options)

    @cached_property
    def mention_fields(self) -> dict[str, list[Any]]:
        """Each field of a `Mention`, in their order, for all the rows of the table."""
        records, (starts, ends) = self.table.records, self.table.in_source.T.tolist()
        links = zip(antecedents := records["antecedent"].tolist(), records["confidence"].tolist(), strict=True)
        texts = [self.table.texts[owner] for owner in self.table.owner.tolist()]
        heads = zip(texts, records["head_start"].tolist(), records["head_end"].tolist(), strict=True)
        return {
            "text": [source_of(text)[start:end] for text, start, end in zip(texts, starts, ends, strict=True)],
            "start": starts,
            "end": ends,
            **{name: records[name].tolist() for name in ("token_start", "token_end", "sentence")},
            "head": [text[start:end] for text, start, end in heads],
            "kind": [_KINDS[kind] for kind in records["kind"].tolist()],
            "cluster": records["cluster"].tolist(),
            "antecedent": [row if row >= 0 else None for row in antecedents],
            "confidence": [None if row < 0 or math.isnan(confidence) else confidence for row, confidence in links],
        }

    @cached_property
    def entities(self) -> list[list[dict[str, Any]]]:
        return entity_column(self.table)

    @cached_property
    def _edits_by_mention(self) -> list[dict[int, list[Edit]]]:
        return source_edits(self.table, self.options)

    def edits(self, text: int) -> list[Edit]:
        return list(chain.from_iterable(self._edits_by_mention[text].values()))

    def resolved_text(self, text: int) -> str:
        return edited(source_of(self.table.texts[text]), self.edits(text))

    def quotations(self, text: int) -> list[Quotation]:
        source, quotations = source_of(whole := self.table.texts[text]), []
        for start, end, speaker_start, speaker_end, cluster in self.structures[text].quotations:
            speaker = self.entities[text][cluster]["name"] if cluster >= 0 else whole[speaker_start:speaker_end] or None
            quotations.append(Quotation(source[start:end], start, end, speaker, cluster if cluster >= 0 else None))
        return quotations

    def turns(self, text: int) -> list[Turn]:
        edits, source, turns = self.edits(text), source_of(self.table.texts[text]), []
        for start, end, speaker in self.structures[text].turns:
            inside = edits[bisect_left(edits, (start,)) : bisect_right(edits, end, key=lambda edit: edit.end)]
            turns.append(Turn(speaker, start, end, edited(source, inside, start, end)))
        return turns

    @cached_property
    def _sure_edits(self) -> list[Edits]:
        """A user's own words or threshold overrule the threshold for chunks."""
        is_given = self.options.min_confidence is not None or any(self.table.own_words.values())
        sure = self.options if is_given else replace(self.options, min_confidence=SURE_LINK)
        asked, of_all = source_edits(self.table, sure), source_edits(self.table, replace(sure, replace="all"))
        return list(zip(asked, of_all, strict=True))

    def chunks(self, text: int, sizes: Chunking) -> list[Chunk]:
        names, said = [entity["name"] for entity in self.entities[text]], self.quotations(text)
        return list(chunks_of(self.only(text).table, self.structures[text], said, names, self._sure_edits[text], sizes))
