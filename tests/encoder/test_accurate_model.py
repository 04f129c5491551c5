"""The bundled accurate model, with its real encoder."""

import pytest

import coref_nb
from coref_nb.corpus.building import from_sentences
from coref_nb.encoder import extra
from coref_nb.model.file import ACCURATE_PATH
from encoder_support import needs_extra

# These guard against regressions, and measure nothing. Only meaning tells the two hirings apart.
MEANINGS = [
    ("The lorry hit the fence because it was going too fast.", "it", "The lorry"),
    ("Lena hired Marta last spring, and she has paid her well ever since.", "she", "Lena"),
    ("Lena hired Marta last spring because she was the best applicant.", "she", "Marta"),
    ("The police chased the thieves until they were caught.", "they", "the thieves"),
    ("Omar sold his boat. He misses it.", "it", "his boat"),
]


def test_the_weights_are_small_and_name_their_encoder():
    assert ACCURATE_PATH.stat().st_size <= 13_000_000
    assert coref_nb.load_model("accurate").stages["network"].source.startswith("FacebookAI/roberta-base@")


def test_naming_it_without_the_extra_says_what_to_install(monkeypatch):
    monkeypatch.setattr(extra, "find_spec", lambda name: None)
    with pytest.raises(coref_nb.InputError, match=r"coref-nb\[accurate\]"):
        coref_nb.load("accurate")


@needs_extra
@pytest.mark.parametrize(("text", "pronoun", "meant"), MEANINGS)
def test_meaning_decides(text, pronoun, meant):
    clusters = coref_nb.load("accurate").resolve(text).get_clusters()
    assert [cluster[0] for cluster in clusters if pronoun in cluster] == [meant]


@needs_extra
def test_it_parses_for_itself():
    words = "The plans that the council approved last week cost more than expected .".split()
    corpus = coref_nb.load("accurate", effort=1).predict_corpus(from_sentences([[words]]))
    governors = {word: words[head] for word, head in zip(words, corpus.tokens.head, strict=True) if head >= 0}
    expected = {"plans": "cost", "council": "approved", "approved": "plans", "week": "approved"}
    assert expected.items() <= governors.items()
