import random
import tracemalloc
import warnings
from dataclasses import replace

import numpy as np
import pytest

import scoring_reference as reference
from coref_kernels.base.repeats import number_by_appearance
from coref_nb import InputError, InputWarning
from coref_nb.corpus.building import from_sentences
from coref_nb.corpus.columns import Mentions
from coref_nb.scoring import compare, confidence_intervals, score
from coref_nb.scoring.scores import TALLIES
from scoring_reference import random_entities

pytestmark = pytest.mark.filterwarnings("ignore::coref_nb.errors.InputWarning")


def corpus_of(*documents, names=None, words=("w",) * 14):
    names = names or [f"d{number}" for number in range(len(documents))]
    return from_sentences([[list(words)]] * len(documents), names, clusters=documents)


def warnings_of(key, response, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InputWarning)
        score(key, response, **options)
    return "\n".join(str(warning.message) for warning in caught)


@pytest.mark.parametrize("singletons", ["keep", "drop"])
def test_every_count_equals_its_definition(singletons):
    key, response = ([random_entities(f"{side} {n}") for n in range(200)] for side in ("key", "response"))
    scores = score(corpus_of(*key), corpus_of(*response), singletons=singletons)
    for counts, *sides in zip(scores.counts, key, response, strict=True):
        sides = [[entity for entity in side if len(entity) > 1 or singletons == "keep"] for side in sides]
        for name, tally in zip(TALLIES[:-1], counts, strict=False):  # Zeros have their own tests.
            assert tuple(tally) == pytest.approx(getattr(reference, name)(*sides)), name


def test_a_worked_example():
    a, b, c, d, e = ((n, n + 1) for n in range(5))
    scores = score(corpus_of([[a, b, c], [d, e]]), corpus_of([[a, b], [c, d, e]]))
    assert scores.muc == pytest.approx((200 / 3,) * 3)
    assert scores.bcub.recall == pytest.approx(100 * (5 / 3 + 2) / 5)
    assert scores.ceafe.f1 == pytest.approx(80)
    assert scores.conll == pytest.approx((200 / 3 + 220 / 3 + 80) / 3)


def test_no_documents_and_no_mentions_score_zero():
    assert score(corpus_of(), corpus_of()).conll == 0
    assert score(corpus_of([]), corpus_of([])).to_dict()["blanc"] == {"recall": 0, "precision": 0, "f1": 0}


def test_documents_pair_by_name_whatever_their_order_or_spelling_of_parts():
    first, second = [[(0, 1), (2, 3)]], [[(4, 5), (6, 8)]]
    key = replace(corpus_of(first, second, names=["talk", "talk"]), parts=np.array([0, 1], np.int32))
    assert score(key, corpus_of(second, first, names=["talk_1", "talk_000"])).conll == 100
    assert score(key, corpus_of(first, second, names=["", ""])).conll == 100


def test_explanations_name_what_is_wrong():
    pair = [[(0, 1), (2, 3)]]
    key = corpus_of(pair, pair, names=["kept", "lost"], words="Ida said she left".split())
    response = corpus_of([*pair, [(0, 1)]], pair, names=["kept", "odd\x1b"], words="Ida says she left .".split())
    said = warnings_of(key, response)
    assert "the response lacks 1 document: lost" in said
    assert "the key lacks 1 document: odd\\x1b" in said
    assert "kept: the key has 4 tokens and the response 5; sentence 1, word 2 is 'said' in the key and 'says'" in said
    assert "1 repeated span" in said and "kept, sentence 1, word 1: 'Ida'" in said


def test_every_way_to_a_zero_is_explained():
    pair = [[(0, 1), (2, 3)]]
    assert "no document has the same name" in warnings_of(corpus_of(pair), corpus_of(pair, names=["other"]))
    assert "the response has no mentions" in warnings_of(corpus_of(pair), corpus_of([]))
    assert "only singletons" in warnings_of(corpus_of(pair), corpus_of([[(0, 1)]]), singletons="drop")
    assert "no mention matches" in warnings_of(corpus_of(pair), corpus_of([[(0, 2), (2, 4)]]))


def test_treebank_spellings_are_the_same_words():
    pair = [[(0, 1), (2, 3)]]
    assert not warnings_of(corpus_of(pair, words=["-LRB-", "``", "a"]), corpus_of(pair, words=["(", "“", "a"]))


def test_unknown_options_are_refused():
    with pytest.raises(InputError, match="exact, head, partial"):
        score(corpus_of([]), corpus_of([]), match="fuzzy")


def damaged(documents, share, seed):
    generator = random.Random(seed)
    return corpus_of(*([e for e in entities if generator.random() > share] for entities in documents))


@pytest.fixture(scope="module")
def three_systems():
    documents = [random_entities(n) for n in range(60)]
    return [score(corpus_of(*documents), damaged(documents, *how)) for how in ((0.2, 1), (0.2, 2), (0.6, 3))]


def test_intervals_equal_a_plain_bootstrap(three_systems):
    scores, generator = three_systems[0], np.random.default_rng(7)
    plain = [scores.subset(generator.integers(60, size=60)).conll for _ in range(2000)]
    assert confidence_intervals(scores)["conll"] == pytest.approx(np.percentile(plain, (2.5, 97.5)), abs=0.5)
    assert confidence_intervals(scores, samples=100, seed=1) == confidence_intervals(scores, samples=100, seed=1)


def test_significance_tells_a_real_difference_from_noise(three_systems):
    good, alike, poor = three_systems
    assert compare(good, good)["conll"] == (0, 0, 0, 1)
    assert compare(good, alike)["conll"].p_value > 0.05
    test = compare(good, poor)["conll"]
    assert test.p_value < 0.001 and test.low < test.difference < test.high < 0
    assert test.difference == pytest.approx(poor.conll - good.conll)


def test_p_value_equals_the_share_of_all_swaps(three_systems):
    first, second = (scores.subset(range(8)) for scores in three_systems[:2])

    def gap(swaps):
        swapped = np.array([swaps >> n & 1 for n in range(8)], bool)[:, None, None]
        a, b = np.where(swapped, second.counts, first.counts), np.where(swapped, first.counts, second.counts)
        return abs(replace(first, counts=a).conll - replace(first, counts=b).conll)

    exact = np.mean([gap(swaps) >= gap(0) - 1e-9 for swaps in range(256)])
    assert compare(first, second)["conll"].p_value == pytest.approx(exact, abs=0.02)


def test_scores_of_different_keys_cannot_be_compared(three_systems):
    with pytest.raises(InputError, match="one key"):
        compare(three_systems[0], three_systems[1].subset(range(20)))


def test_200_000_mentions_tangled_into_one_component_fit_in_memory():
    start = np.arange(200_000)
    text = from_sentences([[["w"] * 20] * 10_000])

    def with_entities(entity):
        return replace(text, mentions=Mentions.plain(start * 0, start, start + 1, number_by_appearance(entity)))

    tracemalloc.start()
    scores = score(with_entities(start // 4), with_entities((start + 1) // 4))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert scores.ceafm.recall == pytest.approx(75)
    assert scores.blanc.recall == pytest.approx(75, abs=0.01)
    assert peak < 500e6
