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
    attention, views = np.require(attention, np.uint8, ["C", "W"]), np.require(views, np.int64, ["C", "W"])
    _gather(attention, views, np.empty(heads, np.float32), out)
    return out.reshape(len(out), len(views) * heads)


@kernel
def _between_words(maps: Array, rows: Array, first: Array, owner: Array, later: Array, sums: Array, out: Array) -> None:
    for head in range(len(maps)):
        for source in range(len(first)):
            shares, roots = maps[head, rows[source]], out[head, source]
            for word in range(len(first)):
                sums[word] = shares[first[word]]
            for piece in later:
                sums[owner[piece]] += shares[piece]
            for word in range(len(first)):
                roots[word] = np.int32(min(np.sqrt(sums[word]) * np.float32(255) + np.float32(0.5), np.float32(255)))


def attention_between_words(layers: list[Array], first: Array, owner: Array) -> Array:
    """To [to word, from word, head], as 255 times the square root of the sum over a word's pieces.

    Each layer is [head, piece, piece], but the last has only the rows of the words' `first` pieces.
    """
    out, words = np.empty((len(layers), len(layers[0]), len(first), len(first)), np.uint8), np.arange(len(first))
    later, sums = np.setdiff1d(np.flatnonzero(owner >= 0), first[owner[first] == words]), np.empty(len(first), "f4")
    for maps, own in zip(layers, out, strict=True):
        rows = words if maps is layers[-1] else first
        _between_words(np.ascontiguousarray(maps), rows, first, owner, later, sums, own)
    return out.reshape(-1, *out.shape[2:]).T.copy()
