"""The perceptron, the softmax-margin update and C4.5, each against its textbook form."""

import itertools
import math
from collections import Counter

import numpy as np
import pytest

from coref_kernels.learning.blocks import EXAMPLE, Block, score_block
from coref_kernels.learning.decision_tree import LEAF, grow_tree
from coref_kernels.learning.softmax_margin import NEGLIGIBLE_GRADIENT, Descent, descend
from coref_kernels.linking.decoding import Label
from coref_nb import preset
from coref_nb.base.ragged import offsets_of
from coref_nb.training.calibration import calibrate
from coref_nb.training.induction import templates_of_tree
from coref_nb.training.learners import costs_of, make_learner
from hashing_reference import combine

FEATURES = 75


def random_document(random, anaphors):
    """Offsets, labels, and a 0/1 row of features per arc."""
    sizes, labels = random.integers(1, 6, anaphors), []
    for size in sizes:
        kinds = random.choice(["correct", "wrong", "ignored"], size - 1, p=[0.35, 0.55, 0.1])
        is_new = "correct" not in kinds
        of_kind = {"correct": Label.CORRECT, "wrong": Label.FALSE_LINK if is_new else Label.WRONG_LINK}
        row = [Label.CORRECT if is_new else Label.FALSE_NEW, *(of_kind.get(kind, Label.IGNORED) for kind in kinds)]
        labels += row if random.random() < 0.9 else [Label.IGNORED] * size
    phi = (random.random((len(labels), FEATURES)) < np.linspace(0.4, 0.01, FEATURES)).astype(int)
    phi[:, 0] = 0
    return offsets_of(sizes, np.int64), np.array(labels, np.uint8), phi


def block_of(documents, priors=None):
    """A block of examples, and all their labels. Column 0 of `phi` is the id of no feature, and must be empty."""
    pieces = []
    for offsets, labels, phi in documents:
        index, ids = offsets_of(phi.sum(axis=1)), np.nonzero(phi)[1]
        pieces.append((labels, offsets, index.ravel().astype(np.uint32), ids.ravel().astype(np.uint32)))
    examples, columns = np.zeros(len(documents), EXAMPLE), list(zip(*pieces, strict=True))
    for name, column in zip(("arc", "offset", "lookup", "id"), columns, strict=True):
        edges = offsets_of(list(map(len, column)))
        examples[f"first_{name}"], examples[f"stop_{name}"] = edges[:-1], edges[1:]
    labels, offsets, index, ids = map(np.concatenate, columns)
    return Block(examples, offsets, np.zeros(len(labels), np.float32) if priors is None else priors, index, ids), labels


def test_a_block_scores_as_a_matrix_product():
    random = np.random.default_rng(2)
    documents = [random_document(random, size) for size in (4, 1, 9)]
    phi = np.concatenate([phi for *_, phi in documents])
    priors, weights, scores = (random.normal(size=size).astype(np.float32) for size in (len(phi), FEATURES, len(phi)))
    weights[0] = 0
    block, _ = block_of(documents, priors)
    score_block(block, weights, scores)
    np.testing.assert_allclose(scores, priors + phi @ weights, atol=1e-5)


def substructures(offsets, labels, kind):
    """Lists of choices, where a choice is a list of arcs that starts with the root arc."""
    choices = [
        [arc for arc in range(*bounds) if labels[arc] != Label.IGNORED] for bounds in itertools.pairwise(offsets)
    ]
    if kind == "pair":
        return [[[arcs[0], arc]] for arcs in choices for arc in arcs[1:]]
    return [choices] if kind == "document" else [[arcs] for arcs in choices]


def trees(choices, labels, scores, config):
    """The constrained tree and the loss-augmented one. `max` takes the first of equals, which is the nearest."""
    gold, predicted = [], []
    for arcs in filter(None, choices):
        correct = [arc for arc in arcs if labels[arc] == Label.CORRECT] or arcs[:1]
        gold.append(correct[0] if config.gold_arc == "closest" else max(correct, key=scores.__getitem__))
        losses = {arc: float(arc != gold[-1] if config.cost == "tree" else arc not in correct) for arc in arcs}
        for arc in arcs:
            losses[arc] *= 1 + config.root_loss * (arc == arcs[0])
            losses[arc] *= 1 + config.false_link_loss * (labels[arc] == Label.FALSE_LINK)
        predicted.append(max(arcs, key=lambda arc, losses=losses: scores[arc] + config.margin * losses[arc]))
    return gold, predicted


def figure_3_13(documents, config):
    w, u, t, s, history = *np.zeros((4, FEATURES)), []
    for _ in range(config.epochs):
        for offsets, labels, phi in documents:
            for choices in substructures(offsets, labels, config.substructure):
                gold, predicted = trees(choices, labels, phi @ (w * (u >= config.threshold)), config)
                change = phi[gold].sum(axis=0) - phi[predicted].sum(axis=0)
                is_consistent = all(labels[predicted] == Label.CORRECT)
                if is_consistent and config.cost == "consistency" and config.substructure != "pair":
                    change[:] = 0
                w = w + change
                s, t = s + w * (change != 0), t + (change != 0)
                for k in np.flatnonzero(change).tolist():
                    u[k] += combine(combine(config.seed, len(history)), k) / 2**64 < config.dropout
                history.append(w)
        u[u < config.threshold] = 0
    averages = {"changes": s / np.maximum(t, 1), "collins": np.mean(history, axis=0), "none": w}
    return averages[config.averaging] * (u >= config.threshold)


@pytest.mark.parametrize("substructure", ["document", "anaphor", "pair"])
@pytest.mark.parametrize("gold_arc", ["latent", "closest"])
@pytest.mark.parametrize("cost", ["tree", "consistency"])
@pytest.mark.parametrize(
    "settings",
    [
        {"averaging": "changes", "margin": 4, "root_loss": 0.5, "threshold": 3, "dropout": 0.6},
        {"averaging": "collins", "margin": 2, "root_loss": 1, "false_link_loss": 0.5, "threshold": 0, "dropout": 1},
        {"averaging": "none", "margin": 0, "threshold": 2, "dropout": 1},
    ],
)
def test_the_perceptron_is_figure_3_13(substructure, gold_arc, cost, settings):
    config = preset("sparse-tree", substructure=substructure, gold_arc=gold_arc, cost=cost, epochs=3, **settings)
    random = np.random.default_rng(5)
    documents = [random_document(random, size) for size in (6, 1, 4, 8, 3, 5, 7, 5)]
    learner = make_learner(config, np.zeros(FEATURES, np.float32))
    for _ in range(config.epochs):
        for block in (documents[:3], documents[3:]):
            learner.learn(*block_of(block))
        learner.end_epoch()
    expected = figure_3_13(documents, config)
    assert np.count_nonzero(expected) > 5
    np.testing.assert_allclose(learner.weights(), expected, atol=1e-5)


@pytest.mark.parametrize("closest", [False, True])
@pytest.mark.parametrize("cost", ["tree", "consistency"])
def test_softmax_margin_descends_the_numerical_gradient(closest, cost):
    random = np.random.default_rng(1)
    offsets, labels, phi = random_document(random, 25)
    costs = costs_of(preset(margin=0.7, root_loss=1, false_link_loss=-0.5, cost=cost))
    priors, weights = (random.normal(0, 0.3, size).astype(np.float32) for size in (len(labels), FEATURES))
    descent = Descent(weights.copy(), np.ones(FEATURES, np.float32), costs, closest, 0.2, 0.1)
    descend(descent, *block_of([(offsets, labels, phi)], priors), np.empty_like(priors))

    def loss(scores, labels):
        is_gold = (labels == Label.CORRECT) & (np.cumsum(labels == Label.CORRECT) == 1 if closest else True)
        return np.log(np.exp(scores + costs[labels] * ~is_gold).sum() / np.exp(scores[is_gold]).sum())

    weights, squares = weights.astype(float), np.ones(FEATURES)
    for (arcs,) in substructures(offsets, labels, "anaphor"):
        scores = priors[arcs] + phi[arcs] @ weights
        for arc, nudge in zip(arcs, np.eye(len(arcs)) * 1e-5, strict=True):
            slope = (loss(scores + nudge, labels[arcs]) - loss(scores - nudge, labels[arcs])) / 2e-5
            if abs(slope) >= NEGLIGIBLE_GRADIENT:
                squares += phi[arc] * slope**2
                weights -= phi[arc] * 0.2 * (slope + 0.1 * abs(slope) * weights) / np.sqrt(squares)
    np.testing.assert_allclose(descent.weights, weights, atol=1e-4)


def entropy(values):
    return -sum(count / len(values) * math.log2(count / len(values)) for count in Counter(values).values())


def pessimistic_errors(size, errors):
    if errors == 0:
        return size * (1 - 0.25 ** (1 / size))
    z, rate = 0.6744897501960817, (errors + 0.5) / size
    wilson = rate + z * z / (2 * size) + z * math.sqrt(rate * (1 - rate) / size + z * z / (4 * size * size))
    return size * wilson / (1 + z * z / size)


def c45(cases, depth, prune, path=()):
    """The expected errors, and each inner node as its path of features and its number of cases."""
    labels = [label for _, label in cases]
    as_leaf = pessimistic_errors(len(cases), min(labels.count(0), labels.count(1)))
    splits = []
    for feature in range(len(cases[0][0]) if depth else 0):
        values = [row[feature] for row, _ in cases]
        branches = [[case for case in cases if case[0][feature] == value] for value in set(values)]
        if sum(len(branch) >= 2 for branch in branches) >= 2:
            left = sum(len(branch) * entropy([label for _, label in branch]) for branch in branches) / len(cases)
            splits.append((entropy(labels) - left, entropy(values), feature, branches))
    good = [split for split in splits if split[0] > max(1e-9, np.mean([gain for gain, *_ in splits]) - 1e-9)]
    if not good:
        return as_leaf, []
    *_, feature, branches = max(good, key=lambda split: round(split[0] / split[1], 9))
    subtrees = [c45(branch, depth - 1, prune, (*path, feature)) for branch in branches]
    errors = sum(errors for errors, _ in subtrees)
    if prune and as_leaf <= errors + 0.1:
        return as_leaf, []
    return errors, [((*path, feature), len(cases)), *(node for _, nodes in subtrees for node in nodes)]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("depth, prune", [(2, False), (5, False), (5, True)])
def test_the_tree_is_c45(seed, depth, prune):
    random = np.random.default_rng(seed)
    data = np.array([random.integers(0, values, 300) for values in (2, 3, 2, 5, 4, 30)], np.uint16)
    data[3] *= 16_000
    labels = (((data[0] == 1) & (data[1] > 0) | (data[4] == 3)) ^ (random.random(300) < 0.1)).astype(np.uint8)
    paths, inner = {-1: ()}, []
    for index, (parent, feature, start, stop, _) in enumerate(grow_tree(data, labels, depth, prune).tolist()):
        if feature != LEAF:
            paths[index] = (*paths[parent], feature)
            inner.append((paths[index], stop - start))
    _, expected = c45(list(zip(data.T.tolist(), labels.tolist(), strict=True)), depth, prune)
    assert len(expected) > 2 and sorted(inner) == sorted(expected)


def test_each_path_of_the_tree_is_a_template():
    a, b, c = data = np.array(list(itertools.product([0, 1], repeat=3)) * 20, np.uint16).T.copy()
    tree = grow_tree(data, (a & b & c).astype(np.uint8), 5)
    assert templates_of_tree(tree, "abc") == {("a", "b"): 80, ("a", "b", "c"): 40}
    assert not templates_of_tree(grow_tree(data[:, :0].copy(), np.zeros(0, np.uint8), 5), "abc")


@pytest.mark.parametrize("scale", [1, 5000])
def test_calibration_recovers_each_sorts_logistic_curve(scale):
    random, weights = np.random.default_rng(0), np.array([[1.5, -0.5, 0, 1, 0], [0.5, 1, 0.5, 0, -1]])
    sorts, facts = random.integers(0, 2, 40_000), random.normal(0, 2, (40_000, 5))
    is_right = random.random(40_000) < 1 / (1 + np.exp(-(weights[sorts] * facts).sum(axis=1)))
    units = np.array([scale, 1, 1, 1, 1])
    assert calibrate(sorts, facts * units, is_right).links[:2] * units == pytest.approx(weights, abs=0.07)
