"""What is known of each cluster as an entity, as columns."""

import operator
from typing import NamedTuple

import numpy as np

from coref_kernels.jit import Array
from coref_kernels.results.listing import list_spellings, number_clusters
from coref_kernels.results.records import Sort
from coref_nb.base.ragged import group_offsets
from coref_nb.language import wording
from coref_nb.resolver.mention_table import MentionTable
from coref_nb.resolver.nested import Column, Joined, Lists

_TYPES = [sort.name.lower() for sort in Sort]


class Facts(NamedTuple):
    """Per cluster. The last two are flat, and each comes after its offsets."""

    keys: list[str | None]
    types: list[str]
    other_name_offsets: Array
    other_names: list[str]
    pronoun_offsets: Array
    pronouns: list[str]


class Entities(NamedTuple):
    """A table's clusters, text by text."""

    table: MentionTable
    chosen: Array  # the row of each one's representative
    entity: Array  # for each row of the table, its cluster's place among them
    names: list[str]

    @staticmethod
    def of(table: MentionTable) -> "Entities":
        chosen, entity = number_clusters(table.records, table.bounds)
        return Entities(table, chosen, entity, _names(table, chosen))

    def column(self) -> Lists:
        facts = self.facts()
        keyed = np.where([key is None for key in facts.keys], -1, np.arange(len(self.chosen)))
        fields: dict[str, Column] = {
            "name": Joined(self.names).picked(),
            "key": Joined([key or "" for key in facts.keys]).picked(keyed),
            "type": Joined(facts.types).picked(),
            "other_names": Lists(facts.other_name_offsets, Joined(facts.other_names).picked()),
            "pronouns": Lists(facts.pronoun_offsets, Joined(facts.pronouns).picked()),
            "mention_count": np.bincount(self.entity, minlength=len(self.chosen)),
        }
        return Lists(group_offsets(self.table.owner[self.chosen], len(self.table.texts)), fields)

    def facts(self) -> Facts:
        table, records = self.table, self.table.records
        listed = list_spellings(records, table.bounds, self.chosen, self.entity)
        keys = map(wording.name_key, _names(table, listed.full_names))
        return Facts(
            [next(keys) if row >= 0 else None for row in records["full_name"][self.chosen].tolist()],
            list(map(_TYPES.__getitem__, records["cluster_sort"][self.chosen].tolist())),
            listed.name_offsets,
            _names(table, listed.names),
            listed.pronoun_offsets,
            list(map(wording.citation_form, _words(table, listed.pronouns, "head_start", "head_end"))),
        )


def _words(table: MentionTable, rows: Array, start: str, end: str) -> list[str]:
    texts = map(table.texts.__getitem__, table.owner.take(rows).tolist())
    places = map(slice, table.records[start][rows].tolist(), table.records[end][rows].tolist())
    return list(map(operator.getitem, texts, places))


def _names(table: MentionTable, rows: Array) -> list[str]:
    names = _words(table, rows, "name_start", "name_end")
    for index in wording.untidy(names):
        record = table.records[rows[index]]
        names[index] = wording.tidy(table.texts[table.owner[rows[index]]], record["name_start"], record["name_end"])
    return names
