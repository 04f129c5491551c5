"""Arrays of records, handled whole. NumPy's own `copy` goes field by field, and its `view` checks each field."""

import numpy as np

from coref_kernels.jit import Array


def copied(records: Array) -> Array:
    return records.repeat(1)


def as_words(records: Array) -> Array:
    """The same memory, as a row of uint32 for each record."""
    return np.ndarray((len(records), records.itemsize // 4), np.uint32, records)


def filled(count: int, record: np.dtype, byte: int) -> Array:
    """Records that have one value in all their bytes."""
    memory = np.empty(count * record.itemsize, np.uint8)
    memory.fill(byte)
    return np.ndarray(count, record, memory)
