"""The operations that the networks are written in. `learning.Differentiable` has them in PyTorch, for training."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np

from coref_kernels.jit import Array


class Arithmetic:
    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights: Any = {name: np.asarray(each, np.float32) for name, each in weights.items()}

    def layer(self, name: str, inputs: Any) -> Any:
        """The last row of its weights is the bias."""
        return self.product(inputs, self.weights[name][:-1]) + self.weights[name][-1]

    def standardised(self, vectors: Array) -> Any:
        centre, scale = self.weights["standard"]
        return (self.floats(vectors) - centre) * scale

    def floats(self, values: Array) -> Any:
        return values.astype(np.float32)

    def product(self, left: Any, right: Any) -> Any:
        return _product().run(None, {"left": left, "right": right})[0]

    def rows(self, table: Any, indices: Array) -> Any:
        """Several indices in a row give their rows side by side."""
        return table[indices].reshape(len(indices), -1)

    def relu(self, values: Any) -> Any:
        return np.maximum(values, 0)

    def gelu(self, values: Any) -> Any:
        from scipy.special import ndtr  # slow to import, and the fast model never needs it

        return values * ndtr(values)

    def softmax(self, values: Any) -> Any:
        from scipy.special import softmax

        shares = softmax(values, -1)
        return np.where(shares < 1e-6, 0, shares)  # Products with denormal numbers are very slow.

    def dropped(self, values: Any, share: float) -> Any:
        return values


@functools.cache
def _product() -> Any:
    """NumPy's own would start threads, on whose number the rounding depends."""
    from coref_nb.encoder.onnx_graph import FLOAT, OnnxGraph

    node = OnnxGraph({"left": FLOAT, "right": FLOAT}, {})
    return node.session(node("MatMul", "left", "right"))
