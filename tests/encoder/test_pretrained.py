"""Loading and running encoders, most of them tiny and random."""

import threading

import numpy as np
import pytest

import coref_nb
from coref_nb.encoder import extra
from coref_nb.encoder.windows import Passage, passage_of
from encoder_support import SMALLEST, needs_torch
from resolver_support import sample

pytestmark = needs_torch
CROWDED = Passage("qxzjqkvw " * 224, tuple(range(0, 2016, 9)))


def load_encoder(name, device="cpu"):
    from coref_nb.encoder.pretrained import load_encoder

    return load_encoder(str(name), device)


def tiny(folder, kind, **settings):
    import transformers

    sizes = {"vocab_size": 30522, "hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2}
    transformers.AutoModel.from_config(transformers.AutoConfig.for_model(kind, **sizes, **settings)).save_pretrained(
        folder
    )
    transformers.AutoTokenizer.from_pretrained(SMALLEST).save_pretrained(folder)
    return folder


@pytest.mark.parametrize("in_integers", [False, True])
@pytest.mark.parametrize("kind", [SMALLEST, "roberta"])
def test_onnx_runtime_agrees_with_pytorch(tmp_path, monkeypatch, kind, in_integers):
    from coref_nb.encoder.pretrained import Encoder

    monkeypatch.setattr("coref_nb.encoder.onnx_layers._INTEGERS_ARE_FASTER", in_integers)
    name = kind if kind == SMALLEST else tiny(tmp_path, kind, initializer_range=0.5)
    theirs, passage = load_encoder(name, "cpu:0"), passage_of(sample(), 0, 120)
    ours = Encoder(theirs.source, "cpu")
    assert ours.identity == theirs.identity
    for one, other, tolerance in zip(ours.read(passage), theirs.read(passage), (0.01, 1), strict=True):
        assert np.abs(one.astype(float) - other).max() <= tolerance
    assert np.all(((ours.read(passage).attention / 255) ** 2).sum(0) < 1.05)


@pytest.mark.parametrize("device", ["cpu", "cpu:0"])
def test_a_roberta_with_few_positions_reads_a_crowded_window(tmp_path, device):
    encoder = load_encoder(tiny(tmp_path, "roberta", max_position_embeddings=258), device)
    assert len(encoder.read(CROWDED).vectors) == 224


def test_another_architecture_runs_on_pytorch_and_says_so_if_that_is_missing(tmp_path, monkeypatch):
    folder = tiny(tmp_path, "distilbert")
    with monkeypatch.context() as patch, pytest.raises(coref_nb.InputError, match=r"coref-nb\[torch\]"):
        patch.setattr(extra, "find_spec", lambda name: None if name == "torch" else name)
        load_encoder(folder)
    assert load_encoder(folder).read(CROWDED).vectors.shape == (224, 16)


@pytest.mark.parametrize(
    ("kind", "settings"),
    [("gpt2", {}), ("longformer", {"attention_window": 8}), ("roberta", {"max_position_embeddings": 130})],
)
def test_an_encoder_that_cannot_work_does_not_blame_the_connection(tmp_path, kind, settings):
    with pytest.raises(coref_nb.InputError, match="choose a BERT-like one") as refusal:
        load_encoder(tiny(tmp_path, kind, **settings))
    assert "check the name and the connection" not in str(refusal.value)


def test_offline_with_no_copy_is_a_clear_error(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(coref_nb.InputError, match="cannot load the encoder .* give a folder with a copy"):
        load_encoder("FacebookAI/roberta-base")


def test_a_workers_threads_encode_at_once_though_each_may_start_no_more(tmp_path, monkeypatch):
    from coref_nb.base.parallel import ordered_map, thread_count
    from coref_nb.encoder.onnx_layers import OnnxLayers

    def run_together(*arguments):
        barrier.wait(20)
        return run(*arguments)

    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    encoder, run, barrier = load_encoder(tiny(tmp_path, "bert")), OnnxLayers.run, threading.Barrier(thread_count(None))
    monkeypatch.setattr(OnnxLayers, "run", run_together)
    assert len(list(ordered_map(encoder.read, [CROWDED] * barrier.parties, None))) == barrier.parties
    assert encoder.threads == 1
