"""Template instantiation: keys, ids and scores."""

import hashlib

import numpy as np
import pytest

from coref_kernels.base.key_table import build_table
from coref_kernels.features.surface import SURFACE
from coref_kernels.features.templates import BasicFeatures, feature_ids, feature_keys
from coref_kernels.linking.arcs import ROOT
from coref_kernels.linking.decoding import Label
from coref_nb import preset
from coref_nb.features.catalogue import Catalogue
from coref_nb.features.templates import Templates, template_of
from coref_nb.model.graphs import link_graph
from coref_nb.model.linear import LinearStage
from coref_nb.training.dictionary import collect_features
from hashing_reference import WORD, mix
from resolver_support import sample_mentions

SPELLINGS = (
    "anaphor.kind",
    "antecedent.head_word",
    "anaphor.gender + antecedent.gender",
    "anaphor.fine_type + head_match + sentence_distance",
    "antecedent.relation + both_names + match",
    "token_distance",
)


def name_hash(text):
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "little") | 1


@pytest.fixture(scope="module")
def instantiated():
    """Some arcs in no order, filling several blocks, and their keys by the definition that model files rely on."""
    templates = Templates(map(template_of, SPELLINGS), Catalogue())
    basic = templates.basic_features(link_graph(sample_mentions(), preset()))
    arcs = np.random.default_rng(0).choice(len(basic.anaphor), 700, replace=False)
    keys = []
    for spelling in SPELLINGS:
        terms = [
            [name_hash(name) * value for value in templates.values(basic, name, arcs).tolist()]
            for name in spelling.split(" + ")
        ]
        keys.append([mix(sum(arc, name_hash(f"({spelling})")) % WORD) for arc in zip(*terms, strict=True)])
    return templates, basic, arcs, keys


def test_keys(instantiated):
    templates, basic, arcs, keys = instantiated
    assert feature_keys(basic, templates.plan, arcs).tolist() == keys
    is_root = basic.antecedent[arcs] == ROOT
    assert set(templates.values(basic, "antecedent.head_word", arcs[is_root])) == {2**32 - 1}
    assert set(templates.values(basic, "head_match", arcs[is_root])) == {255}


def test_ids(instantiated):
    templates, basic, arcs, keys = instantiated
    known = np.unique(np.array(keys, np.uint64))[::2].copy()
    id_of = {key: number for number, key in enumerate(known.tolist(), start=1)}
    table = build_table(known, np.arange(1, len(known) + 1, dtype=np.uint32))
    csr = feature_ids(basic, templates.plan, table, arcs)
    for at, of_arc in enumerate(zip(*keys, strict=True)):
        firing = of_arc if basic.antecedent[arcs[at]] == ROOT else of_arc[1:]  # The first sees only the anaphor.
        ids = [id_of[key] for key in firing if key in id_of]
        assert csr.ids[csr.offsets[at] : csr.offsets[at + 1]].tolist() == ids


@pytest.mark.parametrize("settings, count", [({}, 4), ({"min_count": 2}, 0)])
def test_table_3_5_gives_four_features(settings, count):
    i, j, l2, sy12i, p2, is_correct = np.array(
        [(1, 2, 0, 0, 0, 0), (1, 4, 0, 0, 2, 1), (1, 5, 0, 0, 3, 1), (2, 3, 0, 1, 0, 0)]
        + [(2, 6, 1, 1, 2, 1), (3, 6, 0, 1, 2, 0), (4, 5, 0, 0, 0, 1), (7, 8, 0, 0, 0, 0)],
        np.int32,
    ).T.copy()
    templates = Templates([template_of("text_match + mention_distance + antecedent.embedded_phrases")], Catalogue())
    basic = BasicFeatures(i, j, np.zeros((1, 9), np.uint32), np.zeros((8, 4), np.uint32))
    basic.of_mentions[0, i] = sy12i
    for name, values in (("text_match", l2), ("mention_distance", p2)):
        basic.of_pairs.view(SURFACE)[name][:, 0] = values
    labels = np.where(is_correct, Label.CORRECT, Label.WRONG_LINK)
    assert len(collect_features(basic, labels, templates, preset("sparse-tree", **settings), None, 1).keys) == count


@pytest.mark.parametrize("unseen", [0, 100, 6000])
def test_a_stage_scores_as_the_exact_keys_do(unseen):
    """Features that no arc has make the tables large enough to need two reads."""
    templates, random = Templates(map(template_of, SPELLINGS), Catalogue()), np.random.default_rng(unseen)
    graph = link_graph(sample_mentions(), preset())
    keys = feature_keys(templates.basic_features(graph), templates.plan, np.arange(len(graph.arcs.anaphor)))
    known = [np.append(np.unique(row)[::2], random.integers(0, WORD, unseen, np.uint64)) for row in keys]
    known[-1] = np.unique(keys[-1])  # The root arc's feature is among these.
    owners = np.repeat(np.arange(len(known), dtype=np.uint16), list(map(len, known)))
    stage = LinearStage.of(templates, np.concatenate(known), random.normal(size=len(owners)), owners)
    weight_of = dict(zip(stage.keys.tolist(), stage.weights.tolist(), strict=True))
    weights = np.array([[weight_of.get(key, 0) for key in row] for row in keys.tolist()])
    weights[0] *= graph.arcs.antecedent == ROOT
    assert stage.score(graph) == pytest.approx(weights.sum(axis=0), abs=1e-5)
