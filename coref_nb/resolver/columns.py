"""Everything that can be said of some texts, as columns with a row per text. A `Result` is a view of one row."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coref_kernels.grammar import Kind
from coref_nb.base.ragged import group_offsets, offsets_of, owners
from coref_nb.resolver.chunks import chunk_column
from coref_nb.resolver.entities import Entities
from coref_nb.resolver.layout import Layout
from coref_nb.resolver.mention_table import MentionTable
from coref_nb.resolver.nested import Excerpts, Joined, Lists, Nullable
from coref_nb.resolver.rewriting import Edits, Rewriting

KINDS = [kind.name.lower() for kind in Kind]


@dataclass(frozen=True, eq=False)
class ResultColumns:
    table: MentionTable
    layout: Layout
    options: Rewriting

    @cached_property
    def all_edits(self) -> Edits:
        return Edits.of(self.table, self.options)

    @cached_property
    def all_entities(self) -> Entities:
        return Entities.of(self.table)

    def resolved_text(self) -> Excerpts:
        offsets = self.table.joined.offsets
        return self.all_edits.applied(offsets[:-1], offsets[1:])

    def entities(self) -> Lists:
        return self.all_entities.column()

    def mentions(self) -> Lists:
        table, records, every = self.table, self.table.records, slice(None)
        unlinked = records["antecedent"] < 0
        fields = {
            "text": Excerpts(table.joined, table.place(every, "start"), table.place(every, "end")),
            **{name: records[name] for name in ("start", "end", "sentence", "cluster")},
            "kind": Joined(KINDS).picked(records["kind"].astype(np.intp)),
            "antecedent": Nullable(records["antecedent"], unlinked),
            "confidence": Nullable(records["confidence"], unlinked | np.isnan(records["confidence"])),
        }
        return Lists(table.bounds, fields)

    def edits(self) -> Lists:
        records = self.all_edits.records
        fields = {
            **{name: records[name] for name in ("start", "end")},
            "text": Joined(self.all_edits.wordings).picked(records["wording"]),
            **{name: records[name] for name in ("cluster", "confidence")},
        }
        return Lists(group_offsets(self.table.owner[records["row"]], len(self.table.texts)), fields)

    def sentences(self) -> Lists:
        return Lists(self.layout.sentence_bounds, {name: self.layout.sentences[name] for name in ("start", "end")})

    def quotations(self) -> Lists:
        table, said, entities = self.table, self.layout.quotations, self.all_entities
        text = owners(self.layout.quotation_bounds)
        shift, unlinked = table.joined.offsets[text], said["speaker_row"] < 0
        row = np.where(unlinked, -1, table.bounds[text] + said["speaker_row"])
        entity, unknown = np.append(entities.entity, 0)[row], said["speaker_start"] < 0
        source = Joined([table.joined.text, *entities.names])
        names = np.append(source.offsets[1:], 0)
        start = np.where(unlinked, (said["speaker_start"] + shift) * ~unknown, names[entity])
        end = np.where(unlinked, (said["speaker_end"] + shift) * ~unknown, names[entity + 1])
        fields = {
            "text": Excerpts(source, said["start"] + shift, said["end"] + shift),
            **{name: said[name] for name in ("start", "end")},
            "speaker": Excerpts(source, start, end, missing=unknown),
            "cluster": Nullable(np.append(table.records["cluster"], -1)[row], unlinked),
        }
        return Lists(self.layout.quotation_bounds, fields)

    def turns(self) -> Lists:
        turns = [turn for turns in self.layout.turns for turn in turns]
        bounds = offsets_of(list(map(len, self.layout.turns)))
        start, end = np.array([turn[:2] for turn in turns], np.int64).reshape(-1, 2).T
        shift = self.table.joined.offsets[owners(bounds)]
        fields = {
            "speaker": Joined([turn[2] for turn in turns]).picked(),
            "start": start,
            "end": end,
            "resolved_text": self.all_edits.applied(start + shift, end + shift),
        }
        return Lists(bounds, fields)

    def chunks(self, size: int) -> Lists:
        return chunk_column(self.layout, self.all_entities, self.all_edits, size)
