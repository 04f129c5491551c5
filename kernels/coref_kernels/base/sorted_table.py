"""Looking hashes up in a sorted array."""

import numpy as np

from coref_kernels.jit import Array, kernel

_FEW_SOUGHT, _TOP_BITS = 256, 15
_LOW_BITS, _NO_FILTER = np.uint64(64 - _TOP_BITS), np.zeros(0, np.bool_)


@kernel
def _search(hashes: Array, values: Array, sought: Array, default: int, occupied: Array, found: Array) -> None:
    if len(occupied):
        for at in range(len(hashes)):
            occupied[hashes[at] >> _LOW_BITS] = True
    for at in range(len(sought)):
        found[at] = default
        if len(occupied) and not occupied[sought[at] >> _LOW_BITS]:
            continue
        first, size = np.uint64(0), np.uint64(len(hashes))
        while size > 1:
            half = size >> np.uint64(1)
            first, size = first + half * np.uint64(hashes[first + half] <= sought[at]), size - half
        if size and hashes[first] == sought[at]:
            found[at] = values[first]


def look_up(hashes: Array, values: Array, sought: Array, default: int = 0) -> Array:
    """The value of each sought hash among sorted uint64 `hashes`. It is quick when most are absent."""
    found = np.empty(len(sought), values.dtype)
    occupied = np.zeros(1 << _TOP_BITS, np.bool_) if len(sought) > max(_FEW_SOUGHT, len(hashes) // 8) else _NO_FILTER
    _search(hashes, values, sought, int(default), occupied, found)
    return found
