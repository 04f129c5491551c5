"""A BERT-like encoder from the Hugging Face hub or a folder, which reads one window at a time.

A window is never batched with another, and has one thread to itself. So its encoding depends on its words alone.
"""

import functools
import hashlib
import json
import os
import shutil
import threading
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from coref_kernels.jit import Array
from coref_kernels.linking.attention import attention_between_words
from coref_nb.base.parallel import thread_count
from coref_nb.encoder.encoding import Encoding, Identity
from coref_nb.encoder.extra import require_extra
from coref_nb.encoder.hub import file_of, pinned
from coref_nb.encoder.onnx_layers import OnnxLayers, runs_on_onnx
from coref_nb.encoder.windows import CONTEXT_WORDS, OWN_WORDS, Passage
from coref_nb.errors import InputError

_MOST_PIECES = 512
_loading = threading.Lock()
_running = threading.BoundedSemaphore(thread_count(None))  # Windows beyond one a core would only take memory.


class Encoder:
    def __init__(self, source: str, device: str) -> None:
        self.source, self.device, self._layers = source, device, _layers_of(source, device)
        limit = os.environ.get("OMP_NUM_THREADS", "")
        self.threads = int(limit) if limit.isdecimal() and int(limit) else thread_count(None)  # for each call
        self._tokenizer, self._room = self._layers.tokenizer, min(_MOST_PIECES, self._layers.room)
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        if self._room < OWN_WORDS + CONTEXT_WORDS + 2:
            raise ValueError(f"it reads only {self._room} pieces at once")
        # The weights' names are left out, since they differ between releases.
        contents = json.dumps([sorted(self._layers.digests), self._tokenizer.get_vocab()], sort_keys=True)
        vectors, attention = self.read(Passage("It works.", (0, 3, 8)))
        digest = hashlib.sha256(contents.encode()).hexdigest()
        self.identity = Identity(digest, self._layers.layers, vectors.shape[1], attention.shape[2])

    def read(self, passage: Passage) -> Encoding:
        (ids, first, owner), layers = self._pieces(passage), self._layers.layers
        with _running:
            vectors, maps = self._layers.run(ids, first)
            middle = vectors[-1] if layers.middle == layers.last else vectors[layers.middle - 1][first]
            attention = attention_between_words(maps[layers.first_attended - 1 :], first, owner)
        return Encoding(((middle + vectors[-1]) / 2).astype(np.float16), attention)

    def _pieces(self, passage: Passage) -> tuple[Array, Array, Array]:
        """The pieces' ids, each word's first piece, and each piece's word or -1. A word with none takes the next."""
        split = self._tokenizer.encode(passage.text)
        ids, ends = np.array(split.ids, np.int64), np.array([end for _, end in split.offsets])
        starts = np.array(passage.word_starts)
        owner = np.where(split.special_tokens_mask, -1, np.searchsorted(starts, ends - 1, "right") - 1)
        kept = _shortened(owner, self._room)
        ids, owner = ids[kept], owner[kept]
        of_words = np.flatnonzero(owner >= 0)
        if len(of_words) == 0:
            return ids, np.zeros(len(starts), np.int64), owner
        return ids, of_words[np.searchsorted(ends[kept][of_words[:-1]], starts, "right")], owner


def _shortened(owner: Array, room: int) -> Array:
    """The pieces that fit. Those go first that come latest in their word."""
    place = np.arange(len(owner))
    rank = place - np.maximum.accumulate(np.where(np.diff(owner, prepend=-2) != 0, place, 0))
    return np.sort(np.argsort(rank, kind="stable")[:room])


def load_encoder(name: str, device: str = "auto") -> Encoder:
    try:
        with _loading:
            return _kept_encoder(pinned(name), _usual_device() if device == "auto" else device)
    except InputError:
        raise
    except Exception as error:  # The tokenizers, the readers of weights and the architectures share no narrower class.
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        cure = "choose a BERT-like one with a fast tokenizer, or copy its files again"
        if isinstance(error, OSError):
            cure = "check the name and the connection to the Hugging Face hub, or give a folder with a copy"
        raise InputError(f"cannot load the encoder {name!r} ({cause}); {cure}") from error


_kept_encoder = functools.lru_cache(maxsize=2)(Encoder)


def _usual_device() -> str:
    """PyTorch takes seconds to import, so it is asked only where there is a GPU's driver."""
    may_have_gpu = shutil.which("nvidia-smi") and find_spec("torch") and find_spec("transformers")
    return "cuda" if may_have_gpu and import_module("torch").cuda.is_available() else "cpu"


def _layers_of(source: str, device: str) -> Any:
    path: Any = file_of(source, "config.json")
    if device == "cpu" and runs_on_onnx(config := json.loads(path.read_bytes())):
        if (tokenizer := file_of(source, "tokenizer.json")) and (weights := file_of(source, "model.safetensors")):
            return OnnxLayers(config, tokenizer, weights)
    other = "an encoder other than BERT or RoBERTa with model.safetensors and tokenizer.json"
    require_extra("torch", other if device == "cpu" else f"the device {device!r}")
    from coref_nb.encoder.torch_layers import TorchLayers

    return TorchLayers(source, path.parent, device)
