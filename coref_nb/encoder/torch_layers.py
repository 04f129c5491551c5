"""Any BERT-like encoder on PyTorch, for GPUs and for what `onnx_layers` cannot run."""

import contextlib
import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers import logging

from coref_kernels.jit import Array
from coref_nb.encoder.encoding import Layers
from coref_nb.errors import InputError


@contextlib.contextmanager
def one_thread() -> Iterator[None]:
    """Sums that are split among threads round differently."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


class TorchLayers:
    def __init__(self, source: str, folder: Path, device: str) -> None:
        try:
            torch.zeros(1, device=device).cpu()
        except (RuntimeError, AssertionError, ImportError):
            raise InputError(f"cannot use the device {device!r} here; give cpu, or a GPU such as cuda:0") from None
        with contextlib.ExitStack() as afterwards, torch.random.fork_rng(devices=[]):
            afterwards.callback(logging.set_verbosity, logging.get_verbosity())
            if logging.is_progress_bar_enabled():
                afterwards.callback(logging.enable_progress_bar)
            logging.set_verbosity_error()
            logging.disable_progress_bar()
            config = _loaded(transformers.AutoConfig, source, folder)
            if config.is_encoder_decoder or type(config) not in transformers.MODEL_FOR_MASKED_LM_MAPPING:
                raise ValueError(f"{config.model_type} is not a BERT-like encoder")
            self.layers = Layers.among(config.num_hidden_layers)
            config.num_hidden_layers = self.layers.last
            tokenizer = _loaded(transformers.AutoTokenizer, source, folder)
            if not tokenizer.is_fast or len(tokenizer) <= len(tokenizer.all_special_ids):
                raise ValueError("it has no fast tokenizer")
            options = {"config": config, "attn_implementation": "eager", "dtype": torch.float32}
            model = _loaded(transformers.AutoModel, source, folder, **options).eval().requires_grad_(False)
        used = (weight for name, weight in model.named_parameters() if not name.startswith("pooler"))
        self.digests = [hashlib.sha256(weight.contiguous().numpy().data).hexdigest() for weight in used]
        unused = getattr(getattr(model, "embeddings", None), "padding_idx", -1) + 1  # by RoBERTa and its like
        self.room = config.max_position_embeddings - unused
        self.tokenizer, self._model = tokenizer.backend_tokenizer, model.to(device)

    def run(self, ids: Array, rows: Array) -> tuple[list[Array], list[Array]]:
        """As `OnnxLayers.run`."""
        with torch.inference_mode(), one_thread():
            pieces = torch.from_numpy(ids)[None].to(self._model.device)
            output = self._model(pieces, output_attentions=True, output_hidden_states=True)
        vectors = [each[0].cpu().numpy() for each in output.hidden_states[1:]]
        maps = [each[0].cpu().numpy() for each in output.attentions]
        if {each.shape[1:] for each in maps} != {(len(ids), len(ids))}:
            raise ValueError("its layers do not attend from each piece to every other")
        return [*vectors[:-1], vectors[-1][rows]], [*maps[:-1], maps[-1][:, rows]]


def _loaded(kind: Any, source: str, folder: Path, **options: Any) -> Any:
    """From the folder, which may be the hub's cache, if it has all that is needed."""
    with contextlib.suppress(Exception):  # Each reader has its own error for a missing file.
        loaded = kind.from_pretrained(folder, trust_remote_code=False, **options)
        if kind is not transformers.AutoTokenizer or len(loaded) > len(loaded.all_special_ids):
            return loaded
    name, _, revision = source.partition("@")
    return kind.from_pretrained(name, revision=revision, trust_remote_code=False, **options)
