"""Tokens in their trees, turns and quotations; and constituents turned into dependencies."""

import numpy as np
import pytest

from coref_kernels.grammar import MENTION, TOKEN, Phrase, Relation, Tag, WordClass
from coref_kernels.linking.reporting import choose_reported
from coref_kernels.mentions.head_rules import derive_dependencies
from coref_kernels.mentions.spans import dependency_spans, enclosing_spans
from coref_kernels.mentions.tokens import link_trees
from coref_nb.mentions.document import analyse
from random_documents import random_phrases
from resolver_support import of_dependencies, of_trees


def blank_tokens(random, size):
    tokens = np.zeros(size, TOKEN)
    for name in ("head", "first_child", "next_sibling", "depth"):
        tokens[name] = -1
    tokens["left"] = tokens["right"] = np.arange(size)
    tokens["word"], tokens["tag"] = np.arange(size) + 1, random.integers(0, len(Tag), size)
    return tokens


def random_forest(random, size):
    tokens, order = blank_tokens(random, size), random.permutation(size)
    tokens["relation"] = random.integers(0, len(Relation), size)
    for rank in range(2, size):
        tokens["head"][order[rank]] = order[random.integers(rank)]
    return tokens


def ancestors(tokens, token):
    chain = [token]
    while tokens["head"][chain[-1]] >= 0:
        chain.append(int(tokens["head"][chain[-1]]))
        assert len(chain) <= len(tokens)
    return chain


@pytest.mark.parametrize("seed", range(10))
def test_linked_trees_equal_the_reference(seed):
    tokens = random_forest(np.random.default_rng(seed), 30)
    link_trees(tokens)
    chains = [ancestors(tokens, token) for token in range(30)]
    for index, token in enumerate(tokens):
        below = [other for other, chain in enumerate(chains) if index in chain]
        children = np.flatnonzero(tokens["head"] == index).tolist()
        assert (token["left"], token["right"], token["depth"]) == (min(below), max(below), len(chains[index]) - 1)
        assert [token["first_child"], *tokens["next_sibling"][children]] == [*children, -1]
        assert token["child_relations"] == sum({1 << int(tokens["relation"][child]) for child in children})
        markers = [child + 1 for child in children if tokens["relation"][child] in (Relation.CASE, Relation.MARK)]
        assert token["marker"] == min(markers, default=0)


@pytest.mark.parametrize("seed", range(20))
def test_every_constituent_becomes_one_subtree(seed):
    random = np.random.default_rng(seed)
    tokens = blank_tokens(random, 25)
    starts, ends = np.array(list(random_phrases(random, 0, 25)), np.int32).T.copy()
    derive_dependencies(tokens, starts, ends, random.integers(1, len(Phrase), len(starts), np.uint8))
    assert len({ancestors(tokens, token)[-1] for token in range(25)}) == 1
    for span, (start, end) in enumerate(zip(starts, ends, strict=True)):
        assert sum(not start <= head < end for head in tokens["head"][start:end]) == 1
        around = [other for other in range(span) if starts[other] <= start and end <= ends[other]]
        assert enclosing_spans(ends)[span] == max(around, default=-1)


@pytest.mark.parametrize(
    "tree, expected",
    [
        (
            "(S (NP the/DT old/JJ tram/NN) (VP has/VBZ (VP left/VBN (NP town/NN))) ./.)",
            "tram/det tram/amod left/nsubj left/aux -/root left/obj left/punct",
        ),
        (
            "(S (NP (NP Ana/NNP 's/POS) dog/NN) (VP is/VBZ (NP a/DT pest/NN)))",
            "dog/poss Ana/case pest/nsubj pest/cop pest/det -/root",
        ),
        (
            "(S (NP she/PRP) (VP gave/VBD (NP him/PRP) (NP tea/NN) (PP at/IN (NP noon/NN))))",
            "gave/nsubj -/root gave/iobj gave/obj noon/case gave/obl",
        ),
        (
            "(NP (NP cats/NNS) ,/, (NP dogs/NNS) and/CC (NP owls/NNS))",
            "-/root dogs/punct cats/conj owls/cc cats/conj",
        ),
        ("(NP (NP Ana/NNP) ,/, (NP my/PRP$ aunt/NN))", "-/root Ana/punct aunt/poss Ana/appos"),
        (
            "(NP (NP maps/NNS) (PP of/IN (NP Peru/NNP)) (SBAR (S (NP we/PRP) (VP drew/VBD))))",
            "-/root Peru/case maps/nmod drew/nsubj maps/relcl",
        ),
        ("(NP ?/. !/.)", "-/root ?/punct"),
    ],
)
def test_head_rules(tree, expected):
    text = analyse(of_trees(f"(TOP {tree})"))
    links = [
        f"{text.corpus.text(head, head + 1) if head >= 0 else '-'}/{Relation(relation).name.lower()}"
        for head, relation in text.tokens[["head", "relation"]].tolist()
    ]
    assert " ".join(links) == expected


@pytest.mark.parametrize("seed", range(20))
def test_spans_of_any_tree_stay_in_their_sentence(seed):
    random = np.random.default_rng(seed)
    tokens = np.concatenate([random_forest(random, 150), random_forest(random, 150)])
    tokens["sentence"][150:] = 1
    tokens["left"] = tokens["right"] = np.arange(300)
    tokens["head"][150:] += 150 * (tokens["head"][150:] >= 0)
    link_trees(tokens)
    start, end, _ = dependency_spans(tokens).T
    assert len(start) > 0 and np.all((0 <= start) & (start < end) & (end <= start + 100))
    assert np.array_equal(tokens["sentence"][start], tokens["sentence"][end - 1])


@pytest.mark.parametrize("seed", range(20))
def test_uncrossed_drops_only_spans_that_cross_one_at_least_as_good(seed):
    random = np.random.default_rng(seed)
    spans = {(start, start + size) for start, size in random.integers((0, 1), (25, 7), (15, 2)).tolist()}
    starts, ends = np.array(sorted(spans, key=lambda span: (span[0], -span[1])), np.int32).T
    merits = random.permutation(len(starts))
    crosses = (starts[:, None] < starts) & (starts < ends[:, None]) & (ends[:, None] < ends)
    crosses |= crosses.T
    mentions, kept, leaders = np.zeros(len(starts), MENTION), np.ones(len(starts), np.bool_), np.zeros_like(starts)
    mentions["start"], mentions["end"] = starts, ends
    choose_reported(mentions, leaders, kept.copy(), merits.astype(np.float32), leaders.copy(), kept)
    assert not crosses[kept][:, kept].any()
    assert all((merits[crosses[span]] > merits[span]).any() for span in np.flatnonzero(~kept))


def test_a_word_is_a_pronoun_only_where_its_tag_allows():
    tokens = analyse(of_dependencies("US/NNP/0/root mine/NN/1/dep us/PRP/1/dep him/NN/1/dep")).tokens
    assert tokens["word_class"].tolist() == [WordClass.OPEN, WordClass.OPEN, WordClass.WE, WordClass.HE]
    assert tokens["tag"][3] == Tag.PRP


def test_turns_know_their_neighbours_in_the_same_document():
    turns = "A: one/CD/0/root\nA: two/CD/0/root\nB: three/CD/0/root\nC: four/CD/0/root"
    tokens = analyse(of_dependencies(turns, "D: five/CD/0/root")).tokens
    a, _, b, c, _ = tokens["speaker"].tolist()
    assert tokens["turn"][:4].tolist() == [0, 0, 1, 2]
    assert tokens["previous_speaker"].tolist() == [0, 0, a, b, 0]
    assert tokens["next_speaker"].tolist() == [b, b, c, 0, 0]


@pytest.mark.parametrize("left, right", ['""', "“”", ("``", "''")])
def test_quotations_and_who_says_them(left, right):
    quotation = f"{left}/``/2/punct Go/VB/0/root !/./2/punct {right}/''/2/punct"
    tokens = analyse(of_dependencies(f"{quotation} Ana/NNP/6/nsubj said/VBD/2/parataxis ././2/punct", quotation)).tokens
    assert tokens["quote"].tolist() == [1, 1, 1, 1, 0, 0, 0, 2, 2, 2, 2]
    assert tokens["voice"].tolist() == [4, 4, 4, 4, -1, -1, -1, -1, -1, -1, -1]
