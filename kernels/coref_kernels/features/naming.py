"""Features of one mention that come from its document's names and speakers."""

from coref_kernels.grammar import bucket, record_of_bytes
from coref_kernels.jit import Array, helper, kernel

NAMING = record_of_bytes(
    "name_sort",  # 0 for no name; else 1 + the `EntityType` of the name's whole cluster
    "name_count",  # how often the document has this name, in any form
    "name_edges",  # a bit for each edge of the span that cuts through a name, and one for a head in a name
    "speech_role",
    "utterance_kind",
)


@helper
def _cuts_name(name_at: Array, edge: int) -> bool:
    return 0 < edge < len(name_at) and name_at[edge] >= 0 and name_at[edge] == name_at[edge - 1]


@kernel
def describe_naming(
    mentions: Array,
    name_at: Array,
    names: Array,
    uses: Array,
    utterance: Array,
    role: Array,
    utterances: Array,
    rows: Array,
) -> None:
    """`uses` counts the names of each identity."""
    for at in range(len(mentions)):
        mention, row = mentions[at], rows[at]
        if mention.name >= 0:
            name = names[mention.name]
            row.name_sort, row.name_count = 1 + name.entity_type, bucket(uses[name.identity])
        edges = _cuts_name(name_at, mention.start) + 2 * _cuts_name(name_at, mention.end)
        row.name_edges = edges + 4 * (name_at[mention.head] >= 0)
        row.speech_role, row.utterance_kind = role[mention.head], utterances[utterance[mention.head]].kind
