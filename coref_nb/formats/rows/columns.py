"""The names of the columns that are read and added, and how values are spelled where a format needs it."""

import base64
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from coref_nb.errors import printable

TEXT, CLUSTERS, RESOLVED_TEXT, OTHER_FIELDS = "text", "clusters", "resolved_text", "other_fields"

Record = dict[str, Any]

_MOST_SPARSE_COLUMNS = 1000


def column_names(records: Sequence[Record]) -> list[str]:
    """The fields that get a column: the first thousand, and any other that most records have."""
    counts = Counter(name for record in records for name in record)
    return [name for n, name in enumerate(counts) if n < _MOST_SPARSE_COLUMNS or 2 * counts[name] > len(records)]


def making_way(record: Record, ours: Collection[str]) -> Record:
    """The record under its names in the output, where a field gives way to a column that is added."""
    if record.keys().isdisjoint(ours):
        return record

    def unused(name: str) -> str:
        return unused(f"input_{name}") if name in ours or name in record else name

    return {unused(name) if name in ours else name: value for name, value in record.items()}


def no_such_column(column: str, names: Iterable[str]) -> str:
    found = printable(", ".join(names))[:200]
    return f"there is no column {column!r}; name the one with the text by --text-column (found: {found})"


def jsonable(value: Any) -> str:
    """Parquet's dates, decimals and bytes, for JSON."""
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def holds_turns(kind: Any) -> bool:
    """Whether an Arrow type is that of conversations: a list of records or of pairs."""
    return str(kind).startswith(("list<", "large_list<")) and kind.value_type.num_fields > 0
