"""BERT and RoBERTa without PyTorch, straight from their published weights."""

import functools
import hashlib
import platform
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from coref_kernels.base.products import IntegerLayer
from coref_kernels.jit import IS_INTERPRETED, Array
from coref_nb.encoder.encoding import Layers
from coref_nb.encoder.operators import operate

_INTEGERS_ARE_FASTER = platform.machine() in ("x86_64", "AMD64") and not IS_INTERPRETED


def runs_on_onnx(config: Mapping[str, Any]) -> bool:
    return (
        config.get("model_type") in ("bert", "roberta", "xlm-roberta", "camembert")
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and config.get("dtype", config.get("torch_dtype")) != "bfloat16"
        and not config.get("is_decoder")
    )


class OnnxLayers:
    def __init__(self, config: Mapping[str, Any], tokenizer: Path, weights: Path) -> None:
        self.tokenizer, self.layers = Tokenizer.from_file(str(tokenizer)), Layers.among(config["num_hidden_layers"])
        self.digests: list[str] = []
        self._heads, epsilon = config["num_attention_heads"], float(config.get("layer_norm_eps", 1e-12))
        self._normalised = functools.partial(operate, "LayerNormalization", epsilon=epsilon)
        with safe_open(weights, "numpy") as file:
            self._embeddings = self._weights(file, "embeddings")
            parts = (self._weights(file, f"encoder.layer.{layer}") for layer in range(self.layers.last))
            self._stack = list(map(_modules, parts))
        unused = 0 if config["model_type"] == "bert" else config.get("pad_token_id", 1) + 1
        self._positions = self._embeddings["position_embeddings.weight"][unused:]
        self.room = len(self._positions)

    def _weights(self, file: Any, part: str) -> dict[str, Array]:
        weights = {}
        for key in file.keys():
            name = key.replace(".gamma", ".weight").replace(".beta", ".bias")  # as early files have them
            if found := re.fullmatch(rf"(?:\w+\.)?{part}\.(.+\.(?:weight|bias))", name):
                weights[found[1]] = np.asarray(file.get_tensor(key), np.float32)
        self.digests += (hashlib.sha256(weight.data).hexdigest() for weight in weights.values())
        return weights

    def run(self, ids: Array, rows: Array) -> tuple[list[Array], list[Array]]:
        """Each layer's vectors and attention maps. The last layer has them only for the pieces at `rows`."""
        table, vectors, maps = self._embeddings, [], []
        x = table["word_embeddings.weight"][ids] + table["token_type_embeddings.weight"][0]
        x = self._normalised(x + self._positions[: len(ids)], table["LayerNorm.weight"], table["LayerNorm.bias"])
        for layer in self._stack:
            x, attention = self._transformed(layer, x, x[rows] if layer is self._stack[-1] else x)
            vectors.append(x)
            maps.append(attention)
        return vectors, maps

    def _transformed(self, layer: Mapping[str, Any], pieces: Array, own: Array) -> tuple[Array, Array]:
        def by_head(name: str, x: Array) -> Array:
            return np.swapaxes(layer[f"attention.self.{name}"](x).reshape(len(x), self._heads, -1), 0, 1)

        def added(name: str, x: Array, update: Array) -> Array:
            return self._normalised(x + layer[f"{name}.dense"](update), *layer[f"{name}.LayerNorm"])

        queries, keys = by_head("query", own), by_head("key", pieces).swapaxes(1, 2)
        attention = operate("Softmax", operate("MatMul", queries * keys.shape[1] ** -0.5, keys))
        mixed = operate("MatMul", attention, by_head("value", pieces)).swapaxes(0, 1).reshape(own.shape)
        middle = added("attention.output", own, mixed)
        return added("output", middle, operate("Gelu", layer["intermediate.dense"](middle))), attention


def _modules(weights: Mapping[str, Array]) -> dict[str, Any]:
    """A dense layer as a function, and a normalisation as its weight and bias."""
    names = [key.removesuffix(".bias") for key in weights if key.endswith(".bias")]
    pairs = {name: (weights[f"{name}.weight"], weights[f"{name}.bias"]) for name in names}
    return {name: pair if name.endswith("LayerNorm") else _dense(*pair) for name, pair in pairs.items()}


def _dense(weights: Array, bias: Array) -> Callable[[Array], Array]:
    if _INTEGERS_ARE_FASTER:
        return IntegerLayer(weights, bias)
    columns = weights.T.copy()
    return lambda inputs: operate("MatMul", inputs, columns) + bias
