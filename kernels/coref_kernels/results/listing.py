"""The clusters of many texts' mention records, and the distinct names and pronouns of each."""

from typing import NamedTuple

import numpy as np

from coref_kernels.grammar import Kind
from coref_kernels.jit import Array, kernel


class Spellings(NamedTuple):
    """Rows of records, cluster by cluster."""

    full_names: Array  # of the clusters that have one
    name_offsets: Array
    names: Array  # other than the representative's, the commonest first
    pronoun_offsets: Array
    pronouns: Array  # the commonest first


@kernel
def _number(records: Array, bounds: Array, chosen: Array, entity: Array) -> int:
    count = 0
    for text in range(len(bounds) - 1):
        first = count
        for row in range(bounds[text], bounds[text + 1]):
            entity[row] = first + records[row].cluster
            if records[row].representative == records[row].row:
                chosen[entity[row]], count = row, count + 1
    return count


def number_clusters(records: Array, bounds: Array) -> tuple[Array, Array]:
    """Each cluster's representative, and each row's cluster among those of all texts."""
    chosen, entity = np.empty((2, len(records)), np.int64)
    return chosen[: _number(records, bounds.astype(np.int64, copy=False), chosen, entity)], entity


@kernel
def _rank(records: Array, bounds: Array, chosen: Array, entity: Array, keys: Array, full_names: Array) -> int:
    """Keys by which the first rows of spellings sort: names before pronouns, then by cluster, then by use."""
    named, size = 0, len(records)
    for text in range(len(bounds) - 1):
        first, stop = bounds[text], bounds[text + 1]
        for row in range(first, stop):
            keys[first + records[row].spelling] += 1
        for row in range(first, stop):
            kind, own = records[row].kind, records[chosen[entity[row]]]
            is_listed = keys[row] and (kind == Kind.PRONOUN or (kind == Kind.NAME and row != first + own.spelling))
            group = entity[row] + len(chosen) * (kind == Kind.PRONOUN) if is_listed else 2 * len(chosen)
            keys[row] = group << 32 | size - keys[row]
            full_names[entity[row]] = first + own.full_name if own.full_name >= 0 else -1
    for cluster in range(len(chosen)):
        full_names[named] = full_names[cluster]
        named += full_names[cluster] >= 0
    return named


def list_spellings(records: Array, bounds: Array, chosen: Array, entity: Array) -> Spellings:
    count, keys, full_names = len(chosen), np.zeros(len(records), np.int64), np.empty(len(chosen), np.int64)
    named = _rank(records, bounds.astype(np.int64, copy=False), chosen, entity, keys, full_names)
    rows = keys.argsort(kind="stable")
    offsets = keys.take(rows).searchsorted(np.arange(0, 2 * count + 1 << 32, 1 << 32))
    names, pronouns = rows[: offsets[count]], rows[offsets[count] : offsets[-1]]
    return Spellings(full_names[:named], offsets[: count + 1], names, offsets[count:] - len(names), pronouns)
