"""Looking hashes up in a sorted array."""

import numpy as np

from coref_kernels.jit import Array, kernel


@kernel
def _search(hashes: Array, values: Array, sought: Array, default: int, found: Array) -> None:
    for at in range(len(sought)):
        first, size = np.uint64(0), np.uint64(len(hashes))
        while size > 1:  # The steps are the same for every hash, so no branch is guessed wrongly.
            half = size >> np.uint64(1)
            first, size = first + half * np.uint64(hashes[first + half] <= sought[at]), size - half
        found[at] = values[first] if size and hashes[first] == sought[at] else default


def look_up(hashes: Array, values: Array, sought: Array, default: int = 0) -> Array:
    """The value of each sought hash among sorted uint64 `hashes`."""
    found = np.empty(len(sought), values.dtype)
    _search(hashes, values, sought, int(default), found)
    return found
