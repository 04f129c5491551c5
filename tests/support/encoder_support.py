"""The smallest pretrained encoder, and a model trained with it."""

import functools
import tempfile
from importlib.util import find_spec

import pytest

import coref_nb
from resolver_support import few_documents

SMALLEST = "sentence-transformers/all-MiniLM-L6-v2"
CONFIG = coref_nb.preset(encoder=SMALLEST, encoder_epochs=3, epochs=1, folds=2)

needs_extra = pytest.mark.skipif(not find_spec("onnxruntime"), reason="the accurate extra is not installed")
needs_torch = pytest.mark.skipif(
    not all(map(find_spec, ("onnxruntime", "torch", "transformers"))), reason="the torch extra is not installed"
)
encodings = functools.cache(tempfile.TemporaryDirectory)


@functools.cache
def small_model():
    return coref_nb.train(few_documents(), CONFIG, encodings=encodings().name)


def small_encoder():
    return small_model().stages["network"].encoder()
