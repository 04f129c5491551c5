"""The network's weights by name, which a model file can be checked against without PyTorch."""

from coref_kernels.linking.attention import LINK_VIEWS
from coref_nb.encoder.encoding import Identity
from coref_nb.encoder.inputs import LINK_NUMBERS, PLACES, SPAN_NUMBERS, Features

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
