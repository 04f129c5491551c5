"""Connected components, by union and find on whole arrays."""

import numpy as np

from coref_kernels.jit import Array


def first_connected(count: int, left: Array, right: Array) -> Array:
    """For each of `count` nodes, the first node that the edges `left[e]`-`right[e]` connect it with."""
    root = np.arange(count, dtype=np.int32)
    while np.count_nonzero((one := root.take(left)) != (other := root.take(right))):
        np.minimum.at(root, np.maximum(one, other), np.minimum(one, other))
        while np.count_nonzero((above := root.take(root)) != root):
            root = above
    return root
