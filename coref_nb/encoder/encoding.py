"""What the encoder makes of one window, and which of its layers that comes from."""

from typing import NamedTuple

from coref_kernels.jit import Array


class Encoding(NamedTuple):
    vectors: Array  # float16 [word, channel]
    attention: Array  # uint8 [to word, from word, head]: 255 times the square root


class Layers(NamedTuple):
    """Counted from 1. Those above `last` are never run."""

    first_attended: int
    middle: int  # a word's vector is the mean of this layer's and the last's
    last: int

    @staticmethod
    def among(count: int) -> "Layers":
        """The lowest layers attend to position and spelling, and the highest serve the task of pretraining."""
        return Layers(count // 3 + 1, max(2 * count // 3, 1), count - count // 6)


class Identity(NamedTuple):
    """All that an encoding depends on, its words aside."""

    digest: str  # of the vocabulary, and of the weights that are run
    layers: Layers
    channels: int
    heads: int  # in all the attended layers
