"""Gradient descent on the marginal log likelihood of the correct arcs."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from coref_kernels.jit import Array
from coref_kernels.linking.decoding import Label
from coref_nb.encoder.arithmetic import Arithmetic
from coref_nb.encoder.inputs import Batch, Part
from coref_nb.encoder.network import network_scores
from coref_nb.encoder.torch_layers import one_thread

_RATE, _DECAY, _WARM_UP = 1.5e-3, 0.1, 0.05
_SPAN_WEIGHT = 0.5
_MASKED = -1e4


class TrainingBatch(NamedTuple):
    batch: Batch
    link_labels: Array
    span_labels: Array
    weights: Array  # per anaphor
    done: float  # the share of all training that comes before it


def starting_weights(shapes: Mapping[str, tuple[int, int]], vectors: Array, seed: int) -> dict[str, Array]:
    """Outputs start at zero, so that the network starts as the linear stages. `vectors` is a sample of words."""
    random, weights = np.random.default_rng(seed), {}
    for name, (rows, columns) in shapes.items():
        spread = 0 if name.endswith("_output") else 0.05 if name.endswith("_flags") else 0.6 / np.sqrt(rows)
        weights[name] = spread * random.standard_normal((rows, columns))
    sample = vectors.astype(np.float32)
    return weights | {"standard": np.stack((sample.mean(0), 1 / (sample.std(0) + 0.01)))}


class Differentiable(Arithmetic):
    product, relu, gelu = map(staticmethod, (torch.matmul, torch.relu, torch.nn.functional.gelu))

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights = {name: self.floats(each).requires_grad_(name != "standard") for name, each in weights.items()}
        self.dropout = np.random.default_rng(0)

    def arrays(self) -> dict[str, Array]:
        return {name: weight.detach().numpy().astype(np.float16) for name, weight in self.weights.items()}

    def floats(self, values: Array) -> Tensor:
        return torch.from_numpy(values).to(torch.float32, copy=True)

    def rows(self, table: Tensor, indices: Array) -> Tensor:
        return table.index_select(0, torch.from_numpy(indices.reshape(-1)).long()).view(len(indices), -1)

    def softmax(self, values: Tensor) -> Tensor:
        return torch.threshold(values.softmax(-1), 1e-6, 0)

    def dropped(self, values: Tensor, share: float) -> Tensor:
        draws = np.frombuffer(self.dropout.bytes(values.numel()), np.uint8).reshape(values.shape)
        return values * torch.from_numpy((draws >= int(256 * share)) * np.float32(1 / (1 - share)))


class NetworkLearner:
    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.network = Differentiable(weights)
        self._optimiser = torch.optim.AdamW(self.network.weights.values(), _RATE, weight_decay=_DECAY, fused=True)

    def learn(self, batches: Iterable[TrainingBatch], seed: int) -> None:
        self.network.dropout = np.random.default_rng(seed)
        with torch.enable_grad(), one_thread():
            for batch, link_labels, span_labels, weights, done in batches:
                links, spans = network_scores(self.network, batch)
                of_spans = _SPAN_WEIGHT * _losses(spans, batch.spans, span_labels)
                losses = _losses(links, batch.links, link_labels) + of_spans
                self._optimiser.param_groups[0]["lr"] = _RATE * min(done / _WARM_UP + 0.05, 1 - done)
                self._optimiser.zero_grad()
                (losses * torch.from_numpy(weights)).mean().backward()
                self._optimiser.step()


def _losses(scores: Tensor, part: Part, labels: Array) -> Tensor:
    """Per anaphor; 0 for one that is not taught."""
    roots = np.flatnonzero(part.is_root)
    place = np.arange(len(labels)) - roots[part.group]
    at = (torch.from_numpy(part.group).long(), torch.from_numpy(place))

    def log_total(counted: Array) -> Tensor:
        table = torch.full((len(roots), int(place.max()) + 1), _MASKED)
        return table.index_put(at, scores.masked_fill(torch.from_numpy(~counted), _MASKED)).logsumexp(1)

    return log_total(labels != Label.IGNORED) - log_total(labels == Label.CORRECT)
