"""A BERT-like encoder from the Hugging Face hub or a folder, which reads one window at a time.

A window is never batched with another, and has one thread to itself. So its encoding depends on its words alone.
"""

import contextlib
import functools
import hashlib
import json
import threading
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
import transformers
from torch import Tensor

from coref_kernels.jit import Array
from coref_nb.encoder import int8
from coref_nb.encoder.encoding import Encoding, Identity, Layers
from coref_nb.encoder.windows import CONTEXT_WORDS, OWN_WORDS, Passage
from coref_nb.errors import InputError

_MOST_PIECES = 512
_SAMPLE = (
    "When Maria Okafor reached the station at 9:40, her brother told her that the trains (all of them) were late. "
    '"I\'m sorry," he said. They walked home, and it rained.'
)
_loading = threading.Lock()


@contextlib.contextmanager
def one_thread() -> Iterator[None]:
    """Sums that are split among threads round differently."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


class Encoder:
    def __init__(self, source: str, device: str, layers: Layers | None) -> None:
        self.device = device
        self.threads = torch.get_num_threads()  # how many windows are read at once
        self._running, self._device = threading.BoundedSemaphore(self.threads), _usable(device)
        self._tokenizer, self._model, layers = _loaded(source, layers)
        self._room = min(_MOST_PIECES, self._model.config.max_position_embeddings)
        if self._room < OWN_WORDS + CONTEXT_WORDS + 2:
            raise InputError(f"the encoder {source!r} reads only {self._room} pieces at once; choose another")
        heads = self._model.config.num_attention_heads * (layers.last - layers.first_attended + 1)
        self.identity = Identity(_digest(self._tokenizer, self._model), layers, self._model.config.hidden_size, heads)
        self.precision = "int8" if self._device.type == "cpu" and int8.is_available() else "float32"
        self._model.to(self._device)
        if self.precision == "int8":
            with torch.no_grad(), one_thread():
                int8.quantise(self._model, lambda: self._model(self._tokenizer(_SAMPLE, return_tensors="pt").input_ids))

    def read(self, passage: Passage) -> Encoding:
        ids, first, owner = self._pieces(passage)
        further = np.flatnonzero((owner >= 0) & (first[owner] != np.arange(len(ids))))
        layers = self.identity.layers
        with self._running, torch.inference_mode(), one_thread():
            pieces, firsts, others, owners = (
                torch.from_numpy(a).to(self._device) for a in (ids, first, further, owner[further])
            )
            output = self._model(pieces[None], output_attentions=True, output_hidden_states=True)

            def between_words(attention: Tensor) -> Tensor:
                """From a word's first piece, to all the pieces of another."""
                to_pieces = attention[0].index_select(1, firsts).permute(2, 1, 0).contiguous()
                to_words = to_pieces.index_select(0, firsts).index_add_(0, owners, to_pieces.index_select(0, others))
                return to_words.sqrt_().mul_(255).add_(0.5).clamp_(max=255).to(torch.uint8)

            attention = torch.cat([between_words(each) for each in output.attentions[layers.first_attended - 1 :]], 2)
            vectors = (output.hidden_states[layers.middle][0, firsts] + output.hidden_states[-1][0, firsts]) / 2
            return Encoding(vectors.half().cpu().numpy(), attention.cpu().numpy())

    def _pieces(self, passage: Passage) -> tuple[Array, Array, Array]:
        """The pieces' ids, each word's first piece, and each piece's word or -1. A word with none takes the next."""
        with _loading:  # A tokenizer may not be shared by threads.
            split = self._tokenizer(
                passage.text, return_offsets_mapping=True, return_special_tokens_mask=True, verbose=False
            )
        ids, ends = np.array(split["input_ids"], np.int64), np.array([end for _, end in split["offset_mapping"]])
        starts = np.array(passage.word_starts)
        owner = np.where(split["special_tokens_mask"], -1, np.searchsorted(starts, ends - 1, "right") - 1)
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


def load_encoder(source: str, device: str = "cpu", layers: Layers | None = None) -> Encoder:
    with _loading:
        return _kept_encoder(source, device, layers)


_kept_encoder = functools.lru_cache(maxsize=2)(Encoder)


def _usable(device: str) -> torch.device:
    if device == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        torch.zeros(1, device=device).cpu()
    except (RuntimeError, AssertionError, ImportError):
        raise InputError(f"PyTorch cannot use the device {device!r} here; give cpu, or a GPU such as cuda:0") from None
    return torch.device(device)


def _loaded(source: str, layers: Layers | None) -> tuple[Any, Any, Layers]:
    try:
        with _quietly(), torch.random.fork_rng(devices=[]):
            config = transformers.AutoConfig.from_pretrained(source, trust_remote_code=False)
            if config.is_encoder_decoder or type(config) not in transformers.MODEL_FOR_MASKED_LM_MAPPING:
                raise ValueError(f"{config.model_type} is not a BERT-like encoder")
            layers = layers or Layers.among(config.num_hidden_layers)
            config.num_hidden_layers = min(layers.last, config.num_hidden_layers)
            tokenizer = transformers.AutoTokenizer.from_pretrained(source, trust_remote_code=False)
            if not tokenizer.is_fast or len(tokenizer) <= len(tokenizer.all_special_ids):
                raise ValueError("it has no fast tokenizer")
            model = transformers.AutoModel.from_pretrained(
                source, config=config, attn_implementation="eager", dtype=torch.float32
            )
    except Exception as error:  # The hub's client, the tokenizers and the readers of weights share no narrower class.
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        cure = "check the name and the connection to the Hugging Face hub, or give a folder with a copy as the encoder"
        raise InputError(f"cannot load the encoder {source!r} ({cause}); {cure}") from error
    return tokenizer, model.eval().requires_grad_(False), layers


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    logging = transformers.logging
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


def _digest(tokenizer: Any, model: Any) -> str:
    """The weights' names are left out, since they differ between releases. A pooler is unused, and often random."""
    weights = [weight for name, weight in model.named_parameters() if not name.startswith("pooler")]
    parts = sorted(hashlib.sha256(weight.detach().contiguous().numpy().data).hexdigest() for weight in weights)
    return hashlib.sha256(json.dumps([parts, tokenizer.get_vocab()], sort_keys=True).encode()).hexdigest()
