"""What the encoder is given to read, and the kernels around the network. None of this needs the extra."""

import subprocess
import sys

import numpy as np
import pytest

import coref_nb
from coref_kernels.linking.attention import attention_between_words, gather_attention
from coref_nb.annotation import annotate_texts
from coref_nb.corpus.building import from_sentences
from coref_nb.encoder import extra
from coref_nb.encoder.windows import CONTEXT_WORDS, OWN_WORDS, passage_of, windows_of


def test_windows_tile_each_document_and_cut_only_long_sentences():
    random = np.random.default_rng(0)
    lengths = [random.integers(1, 60, 30).tolist(), [], [5, 3 * OWN_WORDS + 7, 4], [1], [OWN_WORDS, OWN_WORDS]]
    corpus = from_sentences([[["word"] * length for length in document] for document in lengths])
    first, start, end = windows_of(corpus, is_english=False)
    assert start.tolist() == [0, *end[:-1]] and end[-1] == corpus.token_count
    assert set(corpus.document_tokens[1:]) <= set(end) and (end - start).max() == OWN_WORDS
    opening = corpus.document_tokens[np.searchsorted(corpus.document_tokens, start, "right") - 1]
    assert np.array_equal(first, np.maximum(opening, start - CONTEXT_WORDS))
    assert len(set(end) - set(corpus.sentence_tokens)) == 3


def test_english_is_read_twice_only_for_a_pronoun_that_opens_a_window():
    plain, early, late = (
        ["word"] * before + [word] + ["word"] * 120 for before, word in ((3, "I"), (3, "She"), (40, "it"))
    )
    first, start, _ = windows_of(from_sentences([[early, plain, early, late]]), is_english=True)
    assert (start - first).tolist() == [0, 0, CONTEXT_WORDS, 0]


@pytest.mark.parametrize(
    "text", ["\"I don't know,\" she said (twice). It's 5% of $20.", 'He called it "the well". "Why?" she asked.']
)
def test_words_are_spaced_as_they_were_written(text):
    corpus, starts, _ = annotate_texts([text])
    assert passage_of(corpus, 0, corpus.token_count) == (text, tuple(starts))


def test_a_treebanks_escapes_read_like_the_characters():
    corpus = from_sentences([[["Tea", "(", "hot", ")", "’s"]], [["Tea", "-LRB-", "hot", "-RRB-", "'s"]]])
    assert passage_of(corpus, 0, 5) == passage_of(corpus, 5, 10)


def test_gathered_attention_adds_up_a_spans_words():
    random = np.random.default_rng(1)
    attention, views = random.integers(0, 160, (9, 9, 4), np.uint8), random.integers(-3, 12, (3, 3, 200))
    found = gather_attention(attention, views).reshape(200, 3, 4)
    for arc, view in np.ndindex(200, 3):
        word, start, end = views[view, :, arc]
        squares = sum(attention[to, word] ** 2.0 for to in range(start, end) if 0 <= to < 9 and 0 <= word < 9)
        assert np.array_equal(found[arc, view], np.broadcast_to(np.minimum(np.round(np.sqrt(squares)), 255), 4))


def test_the_fast_model_imports_nothing_of_the_extra():
    code = "import sys, coref_nb; coref_nb.load().resolve('Omar sold his boat.'); coref_nb.train; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "coref_nb.encoder.stage" in loaded and not {"torch", "onnxruntime", "huggingface_hub"} & set(loaded)


def test_without_the_extra_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setattr(extra, "find_spec", lambda name: None)
    with pytest.raises(coref_nb.InputError, match=r"pip install 'coref-nb\[torch\]'"):
        coref_nb.train(coref_nb.read_sample(), coref_nb.preset(encoder="any"))


@pytest.mark.parametrize("option", [{"effort": 0.5}, {"device": "cuda"}, {"encoder": "folder"}], ids=str)
def test_the_fast_model_refuses_an_encoders_options(option):
    with pytest.raises(coref_nb.InputError, match="choose the model accurate"):
        coref_nb.load(**option)


def test_attention_between_words_adds_up_a_words_pieces():
    first, owner = np.array([1, 2, 5]), np.array([-1, 0, 1, 1, 1, 2, 2, -1])
    maps = np.random.default_rng(0).dirichlet(np.ones(8), (2, 3, 8)).astype(np.float32)
    found = attention_between_words([maps[0], maps[1][:, first]], first, owner)
    for to, source in np.ndindex(3, 3):
        expected = 255 * np.sqrt(maps[:, :, first[source], owner == to].sum(-1)).ravel()
        assert np.abs(found[to, source] - expected).max() <= 0.501
