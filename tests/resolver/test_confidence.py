"""The confidence of replacements, and the line that resolved text draws through it."""

import math
import pickle
from dataclasses import replace

import numpy as np
import pytest

import coref_nb
from coref_kernels.grammar import Kind
from coref_nb import InputError
from coref_nb.resolver.confidence import FACTS, bundled_trees, evidence_of
from coref_nb.resolver.located import LocatedCorpus
from coref_nb.resolver.mention_table import MentionTable
from coref_nb.resolver.rewriting import DEFAULT_MIN_CONFIDENCE
from marked_text import result_of
from resolver_support import plain, sample

CHAIN = "[1 Omar] came. [1 He] sat. [1 He] ate."


@pytest.fixture(scope="module")
def located():
    return coref_nb.load().locate(LocatedCorpus.spelled_out(sample()).texts)


def test_a_sure_link_to_a_doubtful_one_is_doubtful():
    def last_confidence(first_link):
        return result_of(CHAIN, [(-1, 0), (0, first_link), (1, 0.99)], min_confidence=0).edits[-1].confidence

    assert last_confidence(0.05) < DEFAULT_MIN_CONFIDENCE < last_confidence(0.99)


def test_the_line_keeps_the_replacements_above_it(located):
    def confidences(line):
        results = coref_nb.load(min_confidence=line).results(located)
        return [edit.confidence for result in results for edit in result.edits]

    every = confidences(0)
    assert 0 < len(confidences(None)) < len(every)
    assert confidences(None) == [confidence for confidence in every if confidence >= DEFAULT_MIN_CONFIDENCE]
    assert confidences(0.9) == [confidence for confidence in every if confidence >= 0.9]


def test_labels_replace_even_doubtful_mentions_unless_a_line_is_given():
    result = result_of(CHAIN, [(-1, 0), (0, 0.01), (1, 0.01)])
    assert result.resolved_text == result.text
    assert result.rewrite("all", lambda cluster: "X") == "X came. X sat. X ate."
    assert result.rewrite("all", lambda cluster: "X", min_confidence=0.9) == "X came. He sat. He ate."


def test_an_edit_is_four_values_and_a_confidence():
    [edit, _] = result_of(CHAIN, [(-1, 0), (0, 0.9), (1, 0.9)], min_confidence=0).edits
    assert edit == (11, 13, "Omar", 0) and 0 < edit.confidence < 1
    assert pickle.loads(pickle.dumps(edit)).confidence == edit._replace(text="X").confidence == edit.confidence


def test_quotations_can_be_kept():
    marked = '[1 Omar] left. "I saw [1 him]," Lena said. [1 He] waved.'
    assert result_of(marked).resolved_text == 'Omar left. "I saw Omar," Lena said. Omar waved.'
    assert result_of(marked, keep_quotations=True).resolved_text == 'Omar left. "I saw him," Lena said. Omar waved.'


def test_paths_equal_a_search_of_the_links(located):
    table = MentionTable.of(located)
    records = table.records[: table.bounds[3]]
    evidence, mentions = evidence_of(records, np.arange(len(records), dtype=np.int32)), plain(records)
    neighbours, last = [[] for _ in mentions], {}
    for row, m in enumerate(mentions):
        base = row - m.row
        up, link = (
            (base + m.antecedent, m.confidence) if 0 <= m.antecedent < m.row else (last.get((base, m.cluster)), 0.5)
        )
        last[base, m.cluster] = row
        if up is not None:
            neighbours[row].append((up, link))
            neighbours[up].append((row, link))

    def costs(row, before=None, cost=0):
        further = (costs(other, row, cost - math.log(link)) for other, link in neighbours[row] if other != before)
        return {row: cost} | {other: cost for found in further for other, cost in found.items()}

    for row, m in enumerate(mentions):
        found, chosen = costs(row), row - m.row + m.representative
        to_noun = min(cost for other, cost in found.items() if other == chosen or mentions[other].kind <= Kind.NOUN)
        facts = evidence[row, [FACTS.index("noun_cost"), FACTS.index("representative_cost")]]
        assert facts == pytest.approx([to_noun, found[chosen]], abs=1e-3)


def test_trees_equal_their_plain_reading(located):
    records, trees = MentionTable.of(located).records, bundled_trees()
    evidence = evidence_of(records, np.arange(200, dtype=np.int32))
    leaf = (evidence[:, trees.facts] > trees.thresholds) @ 2 ** np.arange(trees.facts.shape[1])[::-1]
    total = trees.leaves[np.arange(len(trees.leaves)), leaf].sum(axis=1)
    assert trees.log_odds(evidence) == pytest.approx(total, abs=1e-4)


def test_only_english_is_rewritten():
    columns = coref_nb.load().resolve("Omar sold his boat.")._columns
    foreign = coref_nb.Result(replace(columns, options=replace(columns.options, language="fr")), 0)
    assert foreign.clusters[0].name == "Omar" and foreign.to_dict()["resolved_text"] is None
    for ask in (lambda: foreign.resolved_text, lambda: foreign.edits, foreign.rewrite, foreign.chunks):
        with pytest.raises(InputError, match="only in English"):
            ask()
