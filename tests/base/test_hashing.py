"""Hashes, which model files store, and the tables that are built on them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coref_kernels.base.key_table import build_table, find_all
from coref_kernels.base.repeats import find_repeats, number_by_appearance
from coref_kernels.mentions.describe import phrase_hashes
from coref_nb.corpus.strings import Strings
from coref_nb.language.knowledge import word_knowledge
from coref_nb.mentions.tokens import word_facts
from coref_nb.model.linear import LinearStage
from hashing_reference import FNV_OFFSET, WORD, combine, fnv, mix


def test_the_hashes_that_models_store_never_change():
    assert fnv(b"foobar") == 0x85944171F73967E8  # FNV-1a's published value
    strings = Strings.of(["foobar", "FooBar"])
    assert strings.hashes[1] == strings.folded_hashes[2] == mix(0x85944171F73967E8)
    expected = [combine(combine(FNV_OFFSET, 1), 2**32 - 1), FNV_OFFSET]
    assert phrase_hashes(np.array([1, 2**32 - 1]), np.array([0, 2, 2])).tolist() == expected


@given(st.text("azAZ@[`{ÀÞ×ßé÷‘’“”—…Ω🙂\0", max_size=8))
def test_hashes_equal_the_reference(text):
    folded = "".join(letter.lower() if ord(letter) < 256 else letter for letter in text)
    folded = folded.translate(str.maketrans("‘’“”", "''\"\""))
    strings = Strings.of([text])
    assert (strings.hashes[1], strings.folded_hashes[1]) == (mix(fnv(text.encode())), mix(fnv(folded.encode())))


@pytest.mark.parametrize(
    "word, stem, prefix",
    [
        ("boats", "boat", "boat"),
        ("glass", "glass", "glas"),
        ("cities", "cit", "citi"),
        ("city", "cit", "city"),
        ("donated", "donat", "dona"),
        ("Donate", "donat", "dona"),
        ("meetings", "meet", "meet"),
        ("king", "king", "king"),
        ("U.S.", "u.s.", "us"),
        ("is", "is", "is"),
    ],
)
def test_spelling_facts(word, stem, prefix):
    strings = Strings.of([word])
    nothing, facts = word_facts(strings, word_knowledge(strings))
    assert (facts["stem"], facts["prefix"]) == tuple(mix(fnv(text.encode())) % 2**32 for text in (stem, prefix))
    assert (facts["initial"], nothing["stem"]) == (ord(word[0]), 0)


@pytest.mark.parametrize("size", [0, 1, 2, 65, 30_000])
def test_a_key_table_is_a_dictionary(size):
    random = np.random.default_rng(size)
    keys, absent = random.integers(0, WORD, size, np.uint64), random.integers(0, WORD, 5000, np.uint64)
    payloads = random.integers(1, 2**32, size, np.uint32)
    table = build_table(keys, payloads)
    assert find_all(table, keys).tolist() == payloads.tolist()
    assert not find_all(table, absent).any()


def test_a_key_table_refuses_what_it_cannot_hold():
    keys, payloads = np.random.default_rng(0).integers(0, WORD, 900, np.uint64), np.ones(900, np.uint32)
    for unfit in (np.append(keys[1:], keys[1]), np.arange(900, dtype=np.uint64)):
        with pytest.raises(ValueError, match="keys repeat or are not hashes"):
            build_table(unfit, payloads)


@given(st.lists(st.tuples(st.integers(0, 2), st.sampled_from([0, 1, 2, 2**40, WORD - 1])), max_size=30))
def test_repeats_equal_a_scan(items):
    items.sort(key=lambda item: item[0])
    documents, values = np.array(items, np.uint64).reshape(-1, 2).T
    for at, found in enumerate(find_repeats(values, documents).tolist()):
        before = [other for other in range(at) if items[other] == items[at]]
        after = [other for other in range(at + 1, len(items)) if items[other] == items[at]]
        assert found == (max(before, default=-1), min(after, default=-1), len(before), len(after))


@pytest.mark.parametrize("size, sought", [(0, 3), (1, 3), (70, 50), (70, 5000)])
def test_a_sorted_table_is_a_dictionary(size, sought):
    random = np.random.default_rng(size)
    hashes, values = np.sort(random.integers(0, WORD, size, np.uint64)), random.integers(0, 200, size, np.uint8)
    asked = np.concatenate((random.integers(0, WORD, sought, np.uint64), hashes, hashes + np.uint64(1)))
    table = dict(zip(hashes.tolist(), values.tolist(), strict=True))
    stage = LinearStage(None, hashes, values, None)
    assert stage.weights_of(asked).tolist() == [table.get(key, 0) for key in asked.tolist()]


def test_keys_are_numbered_as_they_appear():
    keys = np.random.default_rng(0).integers(-20, 20, 300) << 40
    distinct = list(dict.fromkeys(keys.tolist()))
    assert number_by_appearance(keys).tolist() == list(map(distinct.index, keys.tolist()))


def test_more_strings_than_the_usual_table_holds():
    words = [f"{number:x}" * (1 + number % 3) for number in range(70_000)] * 2
    given = Strings.of(words)
    strings, (ids,) = Strings.interned(given.data, (given.offsets[1:-1], given.offsets[2:]))
    assert len(strings) == 1 + len(set(words)) and [strings[index] for index in ids.tolist()] == words
