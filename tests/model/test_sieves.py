"""Candidate arcs, against a scan of all pairs."""

import functools

import numpy as np
import pytest

from coref_kernels.grammar import FineType, Gender, Kind, NamedEntity, Number, SemanticClass, Tag, WordClass
from coref_kernels.linking.arcs import ROOT, join_arcs
from coref_kernels.linking.sieves import _NEARBY_QUARTERS, Sieve
from coref_kernels.linking.sieving import Sieving, arc_blocks
from resolver_support import plain_sample, sample_mentions

EVERY = 1000
PARTICIPANTS = (FineType.I, FineType.YOU, FineType.WE)
THIRD_PERSON = (FineType.HE, FineType.SHE, FineType.IT, FineType.THEY)


def alias(tokens, i, j):
    def names(mention):
        words = [token.word for token in tokens[mention.name_start : mention.anchor + 1]]
        return words + [mention.acronym] * (mention.entity == NamedEntity.ORG)

    aliased = i.entity == j.entity and i.entity in (NamedEntity.PERSON, NamedEntity.ORG, NamedEntity.GPE)
    return aliased and (i.head_word in names(j) or j.head_word in names(i))


def discourse(tokens, i, j):
    pairs = [{FineType.I}, {FineType.YOU}, {FineType.NAME, FineType.HE}, {FineType.NAME, FineType.SHE}]
    return i.speaker == j.speaker and {i.fine_type, j.fine_type} in pairs


def pronoun(tokens, i, j):
    return j.kind == Kind.PRONOUN and (i.gender, i.number, i.speaker) == (j.gender, j.number, j.speaker)


def shared_word(tokens, i, j):
    def nouns(mention, first, stop):
        titles = (WordClass.TITLE, WordClass.MALE_TITLE, WordClass.FEMALE_TITLE)
        near = [tokens[at] for at in range(first, stop) if 0 < abs(at - mention.anchor) <= 3]
        return [token.stem for token in near if Tag.NN <= token.tag <= Tag.NNPS and token.word_class not in titles]

    if Kind.PRONOUN in (i.kind, j.kind):
        return False
    same_name = i.bare_text == j.bare_text or (i.acronym or i.prefix) == (j.acronym or j.prefix)
    modifies = j.stem in nouns(i, i.start, i.end) or i.stem in nouns(j, j.name_start, j.anchor)
    return i.stem == j.stem or i.prefix == j.prefix or modifies or (i.kind == j.kind == Kind.NAME and same_name)


def salient(tokens, i, j):
    def is_person(mention):
        is_third = mention.fine_type not in PARTICIPANTS
        return is_third and mention.number != Number.PLURAL and mention.semantic_class == SemanticClass.PERSON

    if is_person(i) and is_person(j) and i.kind != Kind.PRONOUN:
        if i.gender == j.gender or (i.gender == Gender.UNKNOWN and j.kind == Kind.PRONOUN):
            return True
    if j.kind == Kind.PRONOUN:
        hearers = (tokens[j.head].previous_speaker, tokens[j.head].next_speaker)
        answers = (i.fine_type, j.fine_type) == (FineType.I, FineType.YOU) and i.speaker in hearers
        groups = j.fine_type == FineType.THEY and i.number == Number.PLURAL and i.fine_type != FineType.WE
        return i.fine_type == j.fine_type or answers or groups
    places = (NamedEntity.GPE, NamedEntity.LOC, NamedEntity.FAC)
    sorts = {14: (NamedEntity.ORG,), 15: places, 17: places}.get(tokens[j.anchor].supersense, ())
    points_back = j.fine_type in (FineType.DEFINITE, FineType.DEMONSTRATIVE) and j.end - j.start <= 3
    return points_back and i.kind == Kind.NAME and i.entity in sorts


ACCEPTS = {
    Sieve.ALIAS: alias,
    Sieve.HEAD_MATCH: lambda tokens, i, j: i.head_word == j.head_word,
    Sieve.DISCOURSE: discourse,
    Sieve.PRONOUN: pronoun,
    Sieve.SHARED_WORD: shared_word,
    Sieve.SALIENT: salient,
}


@functools.cache
def scanned(sieve):
    """Per anaphor, the antecedents that a sieve accepts, nearest first."""
    tokens, mentions = plain_sample()
    accepts, found, first = ACCEPTS.get(sieve, lambda *pair: True), [], 0
    for later, j in enumerate(mentions):
        first = first if mentions[first].document == j.document else later
        found.append([earlier for earlier in range(later - 1, first - 1, -1) if accepts(tokens, mentions[earlier], j)])
    return found


def likelihoods():
    return np.random.default_rng(0).random(len(sample_mentions()), np.float32)


def proposed(sieves, window=0, reach=EVERY, skip_embedded=False, threshold=0.0, pronoun_window=0, **options):
    mentions, mask = sample_mentions(), sum(1 << sieve for sieve in sieves)
    rules = Sieving(mask, window, reach, skip_embedded, threshold, pronoun_window)
    blocks = arc_blocks(mentions.text.tokens, mentions.rows, likelihoods(), rules, **options)
    arcs = join_arcs(list(blocks))
    assert np.array_equal(arcs.anaphor, np.repeat(np.arange(len(mentions)), np.diff(arcs.offsets)))
    assert np.all(arcs.antecedent[arcs.offsets[:-1]] == ROOT)
    return [row[1:].tolist() for row in np.split(arcs.antecedent, arcs.offsets[1:-1])]


@pytest.mark.parametrize("sieve", ACCEPTS, ids=lambda sieve: sieve.name)
def test_an_index_finds_what_a_scan_finds(sieve):
    assert any(scanned(sieve))
    assert proposed([sieve]) == scanned(sieve)


@pytest.mark.parametrize("limit", [0, 1, 3])
def test_window_and_reach_keep_the_nearest(limit):
    assert proposed([Sieve.DISTANCE], window=limit) == [row[:limit] for row in scanned(Sieve.DISTANCE)]
    assert proposed([Sieve.PRONOUN], window=9, reach=limit) == [row[:limit] for row in scanned(Sieve.PRONOUN)]


def test_the_nearby_sieve_looks_back_by_the_types_of_the_two_mentions():
    sorts = [-1 if mention.fine_type in PARTICIPANTS else mention.kind for mention in plain_sample()[1]]
    for later, found in enumerate(proposed([Sieve.NEARBY], window=10)):
        limits = 10 * _NEARBY_QUARTERS[sorts[later]] / 4
        assert found == [at for at in scanned(Sieve.DISTANCE)[later] if later - at <= limits[sorts[at]]]


@pytest.mark.parametrize("skip_embedded", [False, True])
def test_sieves_add_up_and_the_filter_applies_to_all(skip_embedded):
    _, mentions = plain_sample()
    for later, found in enumerate(proposed(Sieve, window=4, skip_embedded=skip_embedded)):
        union = set(scanned(Sieve.DISTANCE)[later][:4]).union(*(scanned(sieve)[later] for sieve in ACCEPTS))
        kept = [earlier for earlier in union if not (skip_embedded and mentions[earlier].end > mentions[later].start)]
        assert found == sorted(kept, reverse=True)


def test_third_person_pronouns_have_a_window_of_their_own():
    windows = [9 if mention.fine_type in THIRD_PERSON else 2 for mention in plain_sample()[1]]
    expected = [row[:window] for row, window in zip(scanned(Sieve.DISTANCE), windows, strict=True)]
    assert proposed([Sieve.DISTANCE], window=2, pronoun_window=9) == expected


def test_the_threshold_drops_arcs_between_unlikely_mentions_but_none_of_a_pronoun():
    (_, mentions), likely = plain_sample(), likelihoods()

    def is_kept(i, j):
        joint = likely[i] * likely[j] * (8 if mentions[i].prefix == mentions[j].prefix else 1)
        return joint >= 0.1 or mentions[j].fine_type in THIRD_PERSON

    expected = [[i for i in row[:5] if is_kept(i, j)] for j, row in enumerate(scanned(Sieve.DISTANCE))]
    assert proposed([Sieve.DISTANCE], window=5, threshold=0.1) == expected != proposed([Sieve.DISTANCE], window=5)


@pytest.mark.parametrize("block_arcs", [0, 1, 50, 1000])
def test_the_block_size_changes_nothing(block_arcs):
    assert proposed(Sieve, window=5, reach=2, block_arcs=block_arcs) == proposed(Sieve, window=5, reach=2)
