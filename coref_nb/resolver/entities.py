"""What each cluster's mentions say of it as an entity."""

from collections import defaultdict
from typing import Any

import numpy as np

from coref_kernels.grammar import Kind
from coref_kernels.jit import Array
from coref_kernels.results.records import EntityClass
from coref_nb.language import wording
from coref_nb.resolver.mention_table import MentionTable

_TYPES = [entity_class.name.lower() for entity_class in EntityClass]


def entity_column(table: MentionTable) -> list[list[dict[str, Any]]]:
    """For each text, the fields of a `Cluster` that describe each of its entities."""
    records, chosen, slots = table.records, table.representatives, table.slot[table.representatives]
    spelling = table.base + records["spelling"]
    uses = np.bincount(spelling, minlength=len(records))
    commonest_first = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]
    is_other_name = records["kind"] == Kind.NAME.value
    is_other_name[spelling[chosen]] = False
    other_names = commonest_first[is_other_name[commonest_first]]
    pronouns = commonest_first[records["kind"][commonest_first] == Kind.PRONOUN.value]
    full_names = (table.base + records["full_name"])[chosen[records["full_name"][chosen] >= 0]]

    names_in, pronouns_in = defaultdict(list), defaultdict(list)
    for slot, name in zip(table.slot[other_names].tolist(), names_of_rows(table, other_names), strict=True):
        names_in[slot].append(name)
    for slot, word in zip(table.slot[pronouns].tolist(), table.words(pronouns, "head_start", "head_end"), strict=True):
        pronouns_in[slot].append(wording.citation_form(word))
    keys = dict(zip(table.slot[full_names].tolist(), names_of_rows(table, full_names), strict=True))
    types, counts = records["cluster_type"][chosen].tolist(), np.bincount(table.slot)[slots].tolist()
    entities = [
        {
            "name": name,
            "key": wording.name_key(keys[slot]) if slot in keys else None,
            "type": _TYPES[code],
            "other_names": names_in[slot],
            "pronouns": pronouns_in[slot],
            "mention_count": count,
        }
        for slot, name, code, count in zip(slots.tolist(), names_of_rows(table, chosen), types, counts, strict=True)
    ]
    return table.by_text(chosen, entities)


def names_of_rows(table: MentionTable, rows: Array) -> list[str]:
    return table.words(rows, "name_start", "name_end", wording.tidy)
