"""Entities, quotations, chunks and offsets, for given clusters."""

import math
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import coref_nb
from coref_nb import InputError
from coref_nb.language import wording
from marked_text import result_of


def test_what_is_known_of_an_entity():
    omar, oslo, boat = result_of(
        "[1 Dr. Omar Aziz] left [2 Oslo] in [3 [1 his] boat]. [1 Aziz] loved [2 the city], but [1 he] sold [3 it], "
        "and [1 he] wept."
    ).clusters
    assert (omar.name, omar.key, omar.type, omar.other_names) == ("Dr. Omar Aziz", "omar aziz", "person", ("Aziz",))
    assert (omar.pronouns, omar.mention_count, omar.main) == (("he", "his"), 5, omar[0])
    assert (oslo.key, oslo.type, boat.name, boat.key, boat.type) == ("oslo", "place", "his boat", None, "other")


def test_other_names_and_pronouns_come_commonest_first():
    marked = "[1 Ann Lee] met [1 Annie]. [1 Her] dog saw [1 Lee], [1 Lee] and [1 Ann Lee]. [1 She] ran as [1 she] sang."
    [cluster] = result_of(marked).clusters
    assert (cluster.name, cluster.other_names, cluster.pronouns) == ("Ann Lee", ("Lee", "Annie"), ("she", "her"))


def test_the_commonest_clean_name_represents_and_the_fullest_is_the_key():
    marked = '"[1 My dear Lizzy]!" [1 Elizabeth Bennet, a reader], and [1 Elizabeth\'s] aunt came. '
    [cluster] = result_of(marked + "Then [1 Elizabeth] spoke. " * 40).clusters
    assert (cluster.representative.text, cluster.key) == ("Elizabeth", "elizabeth bennet")
    assert set(cluster.other_names) == {"Lizzy", "Elizabeth Bennet"}


def test_a_name_with_several_mentions_in_it_has_one_key():
    result = result_of(
        "[1 [2 [3 Volta] Motors] Inc.] grew on [4 Monday]. [5 [6 Ada Berg], a nurse], said [6 she] left."
    )
    assert [cluster.key for cluster in result.clusters] == ["volta motors", None, None, None, None, "ada berg"]


def test_a_place_does_not_name_a_person():
    [cluster] = result_of("[1 The sailor] saw [1 Norway]. [1 He] sang. [1 He] ate.").clusters
    assert (cluster.name, cluster.type) == ("The sailor", "person")


@pytest.mark.parametrize(
    "name, key",
    [
        ("Zoë  BRONTË", "zoe bronte"),
        ("the U.S.", "us"),
        ("Acme, Inc.", "acme"),
        ("President Ada O’Neil", "ada oneil"),
        ("Mrs. Bennet", "bennet"),
        ("**AT&T**", "at&t"),
        ("東京", "東京"),
    ],
)
def test_keys(name, key):
    assert wording.name_key(name) == key


def test_quotations_have_speakers():
    result = result_of('[1 Omar Aziz] rose. "Go home," [1 he] said.\n\n"No," said Lena Berg.')
    found = [(q.text, result.text[q.start : q.end], q.speaker, q.cluster) for q in result.quotations]
    assert found == [('"Go home,"', '"Go home,"', "Omar Aziz", 0), ('"No,"', '"No,"', "Lena Berg", None)]
    assert [quotation.speaker for quotation in result_of('"Go home."').quotations] == [None]


def test_a_chunk_names_each_entity_once():
    result = result_of("[1 Omar] has [2 a boat]. [1 He] likes [2 it].\n\n[1 He] sold [2 it]. [1 He] misses [2 it].")
    first, second = result.chunks(40)
    assert (first.text, second.text) == ("Omar has a boat. He likes it.", "Omar sold the boat. He misses it.")
    assert (second.start, second.end, second.entities, second.clusters) == (31, 56, ("Omar", "a boat"), (0, 1))
    assert [chunk.text for chunk in result.chunks()] == [result.text]


def test_chunks_prefer_paragraphs_then_sentences_then_words():
    result = result_of("Rain fell all day. Wind blew.\n\nSnow came. It was a very long and cold winter.")
    assert [chunk.text for chunk in result.chunks(45)][0] == "Rain fell all day. Wind blew."
    assert [chunk.text for chunk in result.chunks(20)][2:] == ["Snow came.", "It was a very long", "and cold winter."]


WORDS = "[1 Omar]|[1 he]|[1 his]|[2 the crew]|[2 they]|[2 they]'re|are|sold|.|\n\n|🙂🙂🙂🙂|\"".split("|")
MARKED = st.lists(st.sampled_from(WORDS), max_size=30).map(" ".join)


@given(MARKED, st.integers(1, 40))
def test_chunks_cover_the_text_within_their_size(marked, size):
    result = result_of(marked)
    chunks = result.chunks(size)
    assert all(0 < chunk.end - chunk.start <= size and chunk.text == chunk.text.strip() for chunk in chunks)
    assert all(first.end <= second.start for first, second in pairwise(chunks))
    assert "".join("".join(result.text[c.start : c.end].split()) for c in chunks) == "".join(result.text.split())


@given(MARKED)
def test_offsets_carry_both_ways(marked):
    result = result_of(marked)
    origins = [(at, at + 1) for at in range(len(result.text))]
    for start, end, words, _ in reversed(result.edits):
        origins[start:end] = [(start, end)] * len(words)
    assert [result.original_span(at, at + 1) for at in range(len(origins))] == origins
    for start, end in set(origins):
        assert result.resolved_span(start, end) == (
            first := origins.index((start, end)),
            first + origins.count((start, end)),
        )


def test_sentences():
    assert result_of("🙂 Rain fell.  Snow came.\n").sentences == [(0, 12), (14, 24)]


def test_logits_follow_the_links():
    links = [(-1, 0), (0, 0.8), (-1, 0), (0, 0.5)]
    result = result_of("[1 Omar] saw [1 his] [2 boat]. [1 He] left.", links)
    omar, his, boat, he = result.mentions
    assert result.get_logit(tuple(his), tuple(omar)) == pytest.approx(math.log(0.8 / 0.2), abs=1e-4)
    assert result.get_logit(his, he) == pytest.approx(math.log(0.4 / 0.6), abs=1e-4)
    assert result.get_logit(omar, boat) == -math.inf


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda result: result.chunks(0), "at least 1"),
        (lambda result: result.chunks("5"), "whole number"),
        (lambda result: result.resolved_span(3, 99), "does not fit 19 characters"),
        (lambda result: result.get_logit((0, 4), (5, 9)), "no mention is at"),
        (lambda result: result.rewrite(min_confidence=math.nan), "from 0 to 1"),
        (lambda result: coref_nb.Result(result.text, [1]), "Resolver.resolve"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(InputError, match=message):
        call(result_of("[1 Omar] sold [1 his] boat."))
