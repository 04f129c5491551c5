"""The operations that the networks are written in. `learning.Differentiable` has them in PyTorch, for training."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from coref_kernels.jit import Array
from coref_nb.encoder.operators import operate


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
        return operate("MatMul", left, right)  # NumPy's own would start threads.

    def rows(self, table: Any, indices: Array) -> Any:
        """Several indices in a row give their rows side by side."""
        return table[indices].reshape(len(indices), -1)

    def relu(self, values: Any) -> Any:
        return np.maximum(values, 0)

    def gelu(self, values: Any) -> Any:
        return operate("Gelu", values)

    def softmax(self, values: Any) -> Any:
        shares = operate("Softmax", values)
        return np.where(shares < 1e-6, 0, shares)  # Products with denormal numbers are very slow.

    def dropped(self, values: Any, share: float) -> Any:
        return values
