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


@kernel
def _between_words(maps: Array, first: Array, owner: Array, sums: Array, out: Array) -> None:
    for source in range(len(first)):
        for head in range(len(maps)):
            for word in range(len(first)):
                sums[word, head] = maps[head, source, first[word]]
            for piece in range(len(owner)):
                if owner[piece] >= 0 and first[owner[piece]] != piece:
                    sums[owner[piece], head] += maps[head, source, piece]
        for word in range(len(first)):
            for head in range(len(maps)):
                out[word, source, head] = min(np.sqrt(sums[word, head]) * np.float32(255) + np.float32(0.5), 255)


def attention_between_words(maps: Array, first: Array, owner: Array) -> Array:
    """From [head, word, piece] to [to word, from word, head], as 255 times the square root of the sum over pieces."""
    out = np.empty((len(first), len(first), len(maps)), np.uint8)
    _between_words(np.ascontiguousarray(maps), first, owner, np.empty(out.shape[1:], np.float32), out)
    return out
