"""The library's resolver and its results."""

import itertools
import json
import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coref_nb
from coref_nb import InputError
from coref_nb.corpus.columns import Mentions
from coref_nb.resolver.located import LocatedCorpus

TEXT = "Nora opened the door. She smiled."


@pytest.fixture(scope="module")
def resolver():
    return coref_nb.load()


@pytest.fixture(scope="module")
def texts():
    return ["", *LocatedCorpus.spelled_out(coref_nb.read_sample()).texts, " "]


def test_what_a_mention_knows(resolver):
    result = resolver.resolve(TEXT)
    [(nora, she)] = result.clusters
    assert (nora.text, nora.kind, nora.antecedent, nora.confidence) == ("Nora", "name", None, None)
    assert (she.text, she.head, she.kind, she.sentence, she.cluster) == ("She", "She", "pronoun", 1, 0)
    assert (tuple(she), she.token_start, she.token_end) == ((22, 25), 5, 6)
    assert result.mentions[she.antecedent] == nora == result.clusters[0].representative
    assert 0.5 < she.confidence <= 1


def test_fastcoref_shape(resolver):
    [result] = resolver.predict(texts=[TEXT])
    assert result.get_clusters() == [["Nora", "She"]]
    assert result.get_clusters(as_strings=False) == [[(0, 4), (22, 25)]]
    assert coref_nb.load(device="cpu").predict(TEXT, max_tokens_in_batch=100) == result
    words = "Nora opened the door . She smiled .".split()
    [split] = resolver.predict([words], is_split_into_words=True)
    assert [(m.token_start, m.sentence) for m in split.mentions] == [(0, 0), (5, 1)]
    assert resolver.predict(words, is_split_into_words=True) == split


@pytest.mark.parametrize("is_split", [False, True])
def test_fastcoref_arguments_by_position_and_its_output_file(resolver, is_split, tmp_path):
    texts, file = ["Rain fell .", "Zoë left . She ran ."], tmp_path / "out.jsonlines"
    given = [text.split() for text in texts] if is_split else texts
    results = coref_nb.load(enable_progress_bar=False).predict(given, is_split, 100, file)
    assert [result.text_idx for result in pickle.loads(pickle.dumps(results))] == [0, 1]
    rows = [
        {"text": texts[0], "clusters": [], "clusters_strings": []},
        {"text": texts[1], "clusters": [[[0, 3], [11, 14]]], "clusters_strings": [["Zoë", "She"]]},
    ]
    assert list(map(json.loads, file.read_text().splitlines())) == rows
    assert resolver.predict(given[1], is_split, output_file=str(file)).text_idx == 0
    assert json.loads(file.read_text()) == rows[1]


def test_results_pickle_and_turn_into_json(resolver, texts):
    for result in resolver.pipe(texts):
        assert pickle.loads(pickle.dumps(result)) == result
        assert json.loads(result.to_json()) == result.to_dict()
        assert len(pickle.dumps(result)) < 100 * len(result.text) + 2000  # It does not hold its whole batch.


@pytest.mark.parametrize("batch_size, threads", [(1, 1), (3, 2), (1000, None)])
def test_batches_and_threads_change_nothing(resolver, texts, batch_size, threads):
    assert list(resolver.pipe(texts, batch_size=batch_size, threads=threads)) == list(map(resolver.resolve, texts))


def test_pipe_is_lazy(resolver):
    results = resolver.pipe(itertools.repeat(TEXT), batch_size=4, threads=2)
    assert [result.text for result in itertools.islice(results, 9)] == [TEXT] * 9


def test_threads_can_share_a_resolver(resolver, texts):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(resolver.resolve, texts * 2)) == resolver.predict(texts * 2)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_multiprocessing(resolver, texts, method):
    expected = resolver.predict(texts[:4])
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.map(resolver.resolve, texts[:4]) == expected


def test_a_pickled_resolver_carries_only_a_model_of_your_own(resolver, tmp_path):
    assert len(pickle.dumps(resolver)) < 1000
    resolver.model.save(tmp_path / "own.model")
    pickled = pickle.dumps(coref_nb.load(tmp_path / "own.model"))
    (tmp_path / "own.model").unlink()
    assert pickle.loads(pickled).resolve(TEXT) == resolver.resolve(TEXT)


def test_threshold_drops_the_doubtful_links(resolver, texts):
    def confidences(threshold):
        results = resolver.with_options(threshold=threshold).pipe(texts)
        return [m.confidence for result in results for m in result.mentions if m.antecedent is not None]

    assert 0 < len(confidences(0.8)) < len(confidences(0))
    assert min(confidences(0.8)) >= 0.8 > min(confidences(0))


def test_singletons(resolver):
    assert resolver.with_options(singletons=True).resolve(TEXT).get_clusters() == [["Nora", "She"], ["the door"]]


def test_own_mentions_are_the_only_ones_linked(resolver):
    text = "Nora opened her door. She smiled."
    assert resolver.resolve(text, mentions=[(22, 25), (0, 3), (0, 4)]).get_clusters() == [["Nora", "She"]]
    assert resolver.resolve(text, mentions=[]).clusters == []


def test_own_tokens(resolver):
    sentences = [["Nora", "opened", "her", "front door", "."], [], ["She", "smiled"]]
    result = resolver.resolve_tokens(sentences)
    assert result.text == "Nora opened her front door . She smiled"
    assert [(m.token_start, m.token_end, m.text) for m in result.mentions] == [
        (0, 1, "Nora"),
        (2, 3, "her"),
        (5, 6, "She"),
    ]
    assert resolver.resolve_tokens(sentences, mentions=[(0, 1), (5, 6)]).get_clusters() == [["Nora", "She"]]
    assert resolver.resolve_tokens([]).text == ""


def test_own_tokens_with_speakers(resolver):
    sentences = ["I lost my hat .".split(), "I lost my coat .".split()]
    assert resolver.resolve_tokens(sentences, speakers=["a", "b"]).get_clusters() == [["I", "my"], ["I", "my"]]
    assert resolver.resolve_tokens(sentences, speakers=["a", "a"]).get_clusters() == [["I", "my", "I", "my"]]


def test_a_corpus_is_predicted_without_its_gold_mentions(resolver):
    sample = coref_nb.read_sample()
    predicted = resolver.predict_corpus(sample)
    blind = resolver.predict_corpus(replace(sample, mentions=Mentions.plain([], [], [], [])))
    assert all(np.array_equal(vars(predicted.mentions)[name], column) for name, column in vars(blind.mentions).items())
    assert coref_nb.score(sample, predicted).conll > 60


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda r: r.resolve(None), "must be a string, not NoneType"),
        (lambda r: r.resolve([TEXT]), "use pipe"),
        (lambda r: r.pipe(TEXT), "call resolve"),
        (lambda r: r.predict([TEXT, b"x"]), "not bytes"),
        (lambda r: r.resolve(TEXT, mentions=[(0, 99)]), "does not fit 33 characters"),
        (lambda r: r.resolve(TEXT, mentions=[(0.5, 2)]), "whole numbers"),
        (lambda r: r.resolve(TEXT, mentions=[(4, 5)]), "only white space"),
        (lambda r: r.resolve(TEXT, speakers=["Ann"]), "start, end, name"),
        (lambda r: r.resolve_tokens([["a"]], mentions=[(0, 0)]), "end exclusive"),
        (lambda r: r.resolve_tokens(["a", "b"]), "list of words"),
        (lambda r: r.with_options(threshold=2), "from 0 to 1"),
        (lambda r: r.with_options(replace="verbs"), "choose from"),
        (lambda r: r.with_options(annotator="other"), "unknown annotator"),
    ],
)
def test_bad_arguments(resolver, call, message):
    with pytest.raises(InputError, match=message):
        call(resolver)


@given(
    st.lists(st.sampled_from("Nora |she |her|'s |It |they're |the dog|. |, |and |\n|🙂|“|”|(".split("|"))).map("".join)
)
def test_any_text_gives_consistent_results(resolver, text):
    result = resolver.resolve(text)
    assert all(m.text == text[m.start : m.end] == m.text.strip() != "" for m in result.mentions)
    assert all(len(cluster) > 1 for cluster in result.clusters)
    assert bool(result.edits) == (result.resolved_text != text)


def test_one_text_is_silent_and_imports_nothing_heavy():
    program = f"import coref_nb, sys; coref_nb.load().resolve({TEXT!r}).resolved_text"
    program += "; assert not {'pyarrow', 'rich', 'spacy', 'scipy.sparse'} & set(sys.modules)"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
