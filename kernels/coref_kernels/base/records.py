"""Arrays of records, handled whole. NumPy copies and views them field by field, and holds the GIL for that."""

import numpy as np

from coref_kernels.jit import Array


def copied(records: Array) -> Array:
    return np.ndarray(len(records), records.dtype, np.ndarray(records.nbytes, np.uint8, records).copy())


def as_words(records: Array) -> Array:
    """The same memory, as a row of uint32 for each record."""
    return np.ndarray((len(records), records.itemsize // 4), np.uint32, records)


def taken(records: Array, rows: Array) -> Array:
    return np.ndarray(len(rows), records.dtype, as_words(records).take(rows, axis=0))


def filled(count: int, record: np.dtype, byte: int) -> Array:
    """Records that have one value in all their bytes."""
    memory = np.empty(count * record.itemsize, np.uint8)
    memory.fill(byte)
    return np.ndarray(count, record, memory)
