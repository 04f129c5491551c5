"""What a network needs of an encoder's attention."""

import numpy as np

from coref_kernels.jit import Array, kernel, max, min

LINK_VIEWS = 3


@kernel
def _gather(attention: Array, views: Array, sums: Array, out: Array) -> None:
    words = len(attention)
    for arc in range(out.shape[0]):
        for view in range(out.shape[1]):
            source = views[view, 0, arc]
            if 0 <= source < words:
                sums[:] = 0
                for target in range(max(views[view, 1, arc], 0), min(views[view, 2, arc], words)):
                    for head in range(len(sums)):
                        sums[head] += np.float32(attention[target, source, head]) ** 2
                for head in range(len(sums)):
                    out[arc, view, head] = min(np.sqrt(sums[head]) + 0.5, 255)


def gather_attention(attention: Array, views: Array) -> Array:
    """Each head's attention from a word to a span, as a square root like `attention` itself, by arc and view.

    `views` is [view, (word, start, end), arc]. Words outside the window have none.
    """
    heads = attention.shape[2]
    out = np.zeros((views.shape[2], len(views), heads), np.uint8)
    _gather(
        np.require(attention, np.uint8, ["C", "W"]),
        np.require(views, np.int64, ["C", "W"]),
        np.empty(heads, np.float32),
        out,
    )
    return out.reshape(len(out), len(views) * heads)
