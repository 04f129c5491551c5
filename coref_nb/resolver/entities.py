"""What each cluster's mentions say of it as an entity."""

from itertools import pairwise
from typing import Any

from coref_kernels.grammar import Kind
from coref_kernels.results.records import EntityClass
from coref_nb.language import wording
from coref_nb.resolver.mention_table import MentionTable

_TYPES = [entity_class.name.lower() for entity_class in EntityClass]
_FIELDS = "cluster spelling representative full_name cluster_type kind name_start name_end head_start head_end".split()
_NAME, _PRONOUN = Kind.NAME.value, Kind.PRONOUN.value


def entity_column(table: MentionTable) -> list[list[dict[str, Any]]]:
    """For each text, the fields of a `Cluster` that describe each of its entities."""
    fields = {name: table.records[name].tolist() for name in _FIELDS}
    bounds = pairwise(table.bounds.tolist())
    return [
        _entities(text, *(values[first:stop] for values in fields.values()))
        for text, (first, stop) in zip(table.texts, bounds, strict=True)
    ]


def _entities(text: str, *fields: list[int]) -> list[dict[str, Any]]:
    clusters, spelling, representative, full_name, types, kind, name_start, name_end, head_start, head_end = fields
    uses: dict[int, dict[int, int]] = {}
    for cluster, row in zip(clusters, spelling, strict=True):
        own = uses.setdefault(cluster, {})
        own[row] = own.get(row, 0) + 1

    def name(row: int) -> str:
        return wording.tidy(text, name_start[row], name_end[row])

    entities = []
    for own in uses.values():
        rows = sorted(own, key=own.__getitem__, reverse=True)
        chosen = representative[rows[0]]
        pronouns = (text[head_start[row] : head_end[row]] for row in rows if kind[row] == _PRONOUN)
        entities.append(
            {
                "name": name(chosen),
                "key": wording.name_key(name(full_name[chosen])) if full_name[chosen] >= 0 else None,
                "type": _TYPES[types[chosen]],
                "other_names": [name(row) for row in rows if kind[row] == _NAME and row != spelling[chosen]],
                "pronouns": list(map(wording.citation_form, pronouns)),
                "mention_count": sum(own.values()),
            }
        )
    return entities
