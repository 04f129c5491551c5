"""BERT and RoBERTa on ONNX Runtime, straight from their published weights."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from onnxruntime import InferenceSession
from safetensors import safe_open
from tokenizers import Tokenizer

from coref_kernels.jit import Array
from coref_nb.encoder.encoding import Layers
from coref_nb.encoder.onnx_graph import FLOAT, INT64, OnnxGraph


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
        self._epsilon = float(config.get("layer_norm_eps", 1e-12))
        with safe_open(weights, "numpy") as file:
            self._embeddings = self._weights(file, "embeddings")
            parts = (self._weights(file, f"encoder.layer.{layer}") for layer in range(self.layers.last))
            self._sessions = [_layer(part, config["num_attention_heads"], self._epsilon) for part in parts]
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
        table = self._embeddings
        x = (
            table["word_embeddings.weight"][ids]
            + table["token_type_embeddings.weight"][0]
            + self._positions[: len(ids)]
        )
        x = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + self._epsilon)
        vectors, maps = [x * table["LayerNorm.weight"] + table["LayerNorm.bias"]], []
        for session in self._sessions:
            wanted = rows if session is self._sessions[-1] else np.arange(len(ids))
            x, attention = session.run(None, {"pieces": vectors[-1], "rows": wanted})
            vectors.append(x)
            maps.append(attention)
        return vectors[1:], maps


def _layer(weights: Mapping[str, Array], heads: int, epsilon: float) -> InferenceSession:
    node, width = OnnxGraph({"pieces": FLOAT, "rows": INT64}, weights), len(weights["attention.self.query.bias"])
    split, joined = (node("Constant", value_ints=shape) for shape in ([0, heads, width // heads], [0, width]))

    def linear(name: str, x: str, scale: float = 1.0) -> str:
        return node("Gemm", x, f"{name}.weight", f"{name}.bias", transB=1, alpha=scale, beta=scale)

    def by_head(name: str, x: str, order: list[int], scale: float = 1.0) -> str:
        return node("Transpose", node("Reshape", linear(f"attention.self.{name}", x, scale), split), perm=order)

    def added(name: str, x: str, update: str) -> str:
        total, norm = node("Add", x, linear(f"{name}.dense", update)), f"{name}.LayerNorm"
        return node("LayerNormalization", total, f"{norm}.weight", f"{norm}.bias", epsilon=epsilon)

    own, scale = node("Gather", "pieces", "rows"), (width / heads) ** -0.5
    scores = node("MatMul", by_head("query", own, [1, 0, 2], scale), by_head("key", "pieces", [1, 2, 0]))
    attention = node("Softmax", scores)
    mixed = node("Transpose", node("MatMul", attention, by_head("value", "pieces", [1, 0, 2])), perm=[1, 0, 2])
    middle = added("attention.output", own, node("Reshape", mixed, joined))
    return node.session(added("output", middle, node("Gelu", linear("intermediate.dense", middle))), attention)
