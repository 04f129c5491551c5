"""From spans to mentions, and from links to the mentions that are reported."""

from collections import defaultdict

import numpy as np
import pytest

from coref_kernels.grammar import Kind
from coref_kernels.linking.arcs import ROOT
from coref_kernels.mentions.proposals import distinct_spans
from coref_kernels.mentions.spans import LONGEST_MENTION, Origin
from coref_nb import preset
from coref_nb.features.graph import Scored
from coref_nb.model.clustering import cluster
from coref_nb.model.decoding import Links
from coref_nb.model.detection import as_detected, likely_spans, span_graph
from resolver_support import plain, sample_candidates


def test_distinct_spans():
    random, origins = np.random.default_rng(0), defaultdict(int)
    start = random.integers(0, 12, 200)
    spans = np.column_stack((start, start + random.choice([1, 2, 3, 100, 101], 200), 1 << random.integers(0, 8, 200)))
    for start, end, origin in spans.tolist():
        origins[start, end] |= origin
    expected = [(*span, origins[span]) for span in sorted(origins, key=lambda span: (span[0], -span[1]))]
    found = np.column_stack(distinct_spans(spans.astype(np.int32), 120)).tolist()
    assert list(map(tuple, found)) == [span for span in expected if span[1] - span[0] <= LONGEST_MENTION]


@pytest.mark.parametrize("all_noun_phrases", [False, True])
def test_each_head_chooses_among_its_spans(all_noun_phrases):
    candidates, groups = sample_candidates(), defaultdict(list)
    spans = plain(candidates.rows)
    for row in sorted(range(len(spans)), key=lambda row: not candidates["origin"][row] & Origin.MAIN_SUBTREE):
        groups[spans[row].head, spans[row].coordinated].append(row)
    choices, graph = [groups[key] for key in sorted(groups)], span_graph(candidates)
    assert graph.arcs.antecedent.tolist() == [row for rows in choices for row in (ROOT, *rows)]
    assert graph.arcs.anaphor.tolist() == [rows[0] for rows in choices for _ in (ROOT, *rows)]

    scores, best = np.random.default_rng(0).normal(size=len(graph.arcs.anaphor)).astype(np.float32), {}
    for rows, own in zip(choices, np.split(np.exp(scores), graph.roots[1:]), strict=True):
        best[rows[own[1:].argmax()]] = own[1:].max() / own.sum()
    name = candidates["name"]

    def is_kept(row):
        stands_for_name = name[row] < 0 or best[row] == max(best[other] for other in best if name[other] == name[row])
        is_wanted = all_noun_phrases and spans[row].kind <= Kind.NOUN
        return best[row] >= 0.6 or (candidates["is_person"][row] and stands_for_name) or is_wanted

    kept, found = (
        list(filter(is_kept, sorted(best))),
        likely_spans(Scored(graph, scores), preset(mention_threshold=0.6), all_noun_phrases),
    )
    assert plain(found.rows) == [spans[row] for row in kept]
    assert found["mention_probability"] == pytest.approx([best[row] for row in kept], rel=1e-5)


@pytest.mark.parametrize("threshold", [0.0, 0.4])
def test_links_become_entities(threshold):
    mentions, random = as_detected(sample_candidates().take(np.arange(80))), np.random.default_rng(0)
    antecedent = np.array(
        [random.integers(row) if row and random.random() < 0.6 else ROOT for row in range(80)], np.int32
    )
    linked, confidence, alone = (
        np.flatnonzero(antecedent != ROOT),
        random.random(80, np.float32),
        random.random(80) < 0.2,
    )
    links = Links(antecedent, confidence, np.column_stack((antecedent[linked], linked)))
    found, rows = cluster(mentions, links, confidence, threshold=threshold, may_stand_alone=alone, may_cross=True)
    parents, leaders = np.where(confidence >= threshold, antecedent, ROOT).tolist(), []
    for row, parent in enumerate(parents):
        leaders.append(row if parent == ROOT else leaders[parent])
    kept = [row for row in range(80) if leaders.count(leaders[row]) > 1 or alone[row]]
    assert rows.tolist() == kept and found.end.tolist() == mentions.end[kept].tolist()
    assert found.entity.tolist() == [sorted({leaders[row] for row in kept}).index(leaders[row]) for row in kept]
    assert found.antecedent.tolist() == [ROOT if parents[row] == ROOT else kept.index(parents[row]) for row in kept]
