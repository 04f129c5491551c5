"""The small network that corrects the linear stages' log probabilities."""

from typing import Any

import numpy as np

from coref_kernels.jit import Array
from coref_kernels.linking.attention import LINK_VIEWS
from coref_nb.encoder.arithmetic import Arithmetic
from coref_nb.encoder.encoding import Identity
from coref_nb.encoder.inputs import LINK_NUMBERS, PLACES, SPAN_NUMBERS, Batch, Features, Part

_DROPOUT = 80 / 256
_WORD, _MENTION, _PRODUCT, _HIDDEN = 192, 256, 128, 128


def weight_shapes(encoder: Identity, features: Features) -> dict[str, tuple[int, int]]:
    of_mentions, of_pairs, of_spans = (sum(sizes.values()) for sizes in features)
    layers = {
        "word": (encoder.channels, _WORD),
        "mention": (PLACES * _WORD, _MENTION),
        "mention_flags": (of_mentions, _MENTION),
        "seeking": (_MENTION, _PRODUCT),
        "offering": (_MENTION, _PRODUCT),
        "product": (_PRODUCT, _HIDDEN),
        "anaphor": (_MENTION, _HIDDEN),
        "antecedent": (_MENTION, _HIDDEN),
        "span": (PLACES * _WORD, _HIDDEN),
        "spanned": (_MENTION, _HIDDEN),
    }
    for part, flags, numbers in (("link", of_pairs, LINK_NUMBERS), ("span", of_spans, SPAN_NUMBERS)):
        layers |= {
            f"{part}_attention": (LINK_VIEWS * encoder.heads, _HIDDEN),
            f"{part}_flags": (flags, _HIDDEN),
            f"{part}_numbers": (numbers, _HIDDEN),
            f"{part}_output": (_HIDDEN, 2),
        }
    return {"standard": (2, encoder.channels)} | {name: (rows + 1, columns) for name, (rows, columns) in layers.items()}


def network_scores(net: Arithmetic, batch: Batch) -> tuple[Any, Any]:
    """Of the batch's links, and of its spans."""
    vectors = net.standardised(batch.vectors)
    vectors[0] = 0
    words = net.dropped(net.layer("word", net.dropped(vectors, _DROPOUT / 2)), _DROPOUT / 2)
    mentions = net.layer("mention", net.rows(words, batch.places)) + _flags(net, "mention_flags", batch.flags)
    mentions = net.dropped(net.gelu(mentions), _DROPOUT)
    anaphors, links, spans = net.rows(mentions, batch.anaphors), batch.links, batch.spans

    seeking = net.rows(net.layer("seeking", anaphors), links.group)
    hidden = net.layer("product", seeking * net.rows(net.layer("offering", mentions), links.ends))
    hidden += net.rows(net.layer("anaphor", anaphors), links.group)
    hidden += net.rows(net.layer("antecedent", mentions), links.ends)
    of_links = _corrected(net, "link", hidden, links)

    hidden = net.layer("span", net.rows(words, spans.ends)) + net.rows(net.layer("spanned", anaphors), spans.group)
    return of_links, _corrected(net, "span", hidden, spans)


def _corrected(net: Arithmetic, name: str, hidden: Any, part: Part) -> Any:
    """A root arc has none of the flags but the last, and an output of its own."""
    flags = np.where(part.is_root[:, None], len(net.weights[f"{name}_flags"]) - 1, part.flags)
    hidden += net.layer(f"{name}_attention", net.floats(part.attention) * (4 / 255))
    hidden += net.layer(f"{name}_numbers", net.floats(part.numbers)) + _flags(net, f"{name}_flags", flags)
    outputs = net.layer(f"{name}_output", net.dropped(net.relu(hidden), _DROPOUT / 2))
    return net.floats(part.prior) + (outputs * net.floats(np.column_stack((part.is_root, ~part.is_root)))).sum(1)


def _flags(net: Arithmetic, name: str, columns: Array) -> Any:
    one_hot = np.zeros((len(columns), len(net.weights[name])), np.uint8)
    np.put_along_axis(one_hot, columns, 1, 1)
    return net.product(net.floats(one_hot), net.weights[name])
