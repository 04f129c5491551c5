"""The pronoun ranker: its kernels against plain NumPy and Python, its gradients, and what it learns and stores."""

import functools
import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import coref_nb
from coref_kernels.grammar import BUCKETS, FineType, Kind, Relation
from coref_kernels.learning.layers import LANES, activate_layer, pair_units
from coref_kernels.linking.arcs import ROOT
from coref_kernels.linking.decoding import Label, softmax
from coref_nb.base.ragged import offsets_of, owners
from coref_nb.mentions.constraints import constraints_of
from coref_nb.mentions.document import analyse
from coref_nb.model.prediction import detect_mentions, scored_by_stage
from coref_nb.model.pronoun_choices import pronoun_choices
from coref_nb.training.cascade import Cascade
from coref_nb.training.corpora import partial_corpus
from coref_nb.training.ranker_fitting import gradients
from resolver_support import decisions, few_documents, plain, sample, trained, words_of

THIRD_PERSON = (FineType.HE, FineType.SHE, FineType.IT, FineType.THEY)


@functools.cache
def scored():
    model = coref_nb.load_model()
    return scored_by_stage(detect_mentions(analyse(few_documents()), model), model)


def choices():
    return pronoun_choices(scored()["links"], coref_nb.load_model().config)


@pytest.mark.parametrize("units", [LANES, 2 * LANES])
def test_a_layer_equals_sums_of_rows_and_a_matrix_product(units):
    random, sizes = np.random.default_rng(0), np.array([3, 1, 7])
    values, inputs = random.integers(0, 9, (40, 3), np.uint8), random.normal(size=(40, 5)).astype(np.float32)
    weights, offsets = random.normal(size=(16, units)).astype(np.float32), offsets_of(sizes, np.int64)
    outputs = np.empty((40, units), np.float32)
    activate_layer(values, offsets, inputs, weights, outputs)
    sums = weights[offsets[:-1] + np.minimum(values, sizes - 1)].sum(axis=1) + inputs @ weights[11:]
    assert outputs == pytest.approx(np.maximum(sums, 0), abs=1e-4)


def test_a_pair_has_both_sides_and_their_product():
    random, offsets = np.random.default_rng(0), np.array([0, 3, 4, 9])
    anaphors, antecedents = (random.normal(size=(rows, 2 * LANES)).astype(np.float32) for rows in (3, 6))
    ends, inputs = random.integers(0, 6, (2, 9)), np.empty((9, 6 * LANES), np.float32)
    pair_units(offsets, ends, anaphors, antecedents, inputs)
    own, other = anaphors[owners(offsets)], antecedents[ends].sum(axis=0)
    other[offsets[:-1]] = 0
    assert inputs == pytest.approx(np.hstack((own, other, own * other)))


def test_chain_features_equal_a_walk_along_the_likeliest_links():
    links, found = scored()["links"], choices()
    arcs, mentions = links.graph.arcs, plain(links.mentions.rows)
    probabilities, roots = softmax(arcs.offsets, links.scores), constraints_of(links.mentions).entities.nodes["root"]
    chain_of, expected = [], []
    for index, mention in enumerate(mentions):
        root, *others = range(arcs.offsets[index], arcs.offsets[index + 1])
        if mention.fine_type in THIRD_PERSON and others:
            expected.append((root, index, 0, 0, 0, False))
            for arc in (arc for arc in others if probabilities[arc] >= 0.01):
                chain = chain_of[arcs.antecedent[arc]]
                noun = max((at for at in chain if mentions[at].kind <= Kind.NOUN), default=chain[0])
                subjects = sum(mentions[at].relation == Relation.NSUBJ for at in chain)
                counts = len(chain), subjects, mention.sentence - mentions[chain[-1]].sentence
                expected.append((arc, noun, *BUCKETS.take(counts, mode="clip"), chain[-1] == arcs.antecedent[arc]))
        best = max([root, *others], key=lambda arc: probabilities[arc] / (2 if arc == root else 1))
        linked = roots[index] if roots[index] < index else arcs.antecedent[best]
        chain_of.append([] if linked == ROOT else chain_of[linked])
        chain_of[-1].append(index)
    names = "chain_size", "chain_subjects", "chain_last_distance", "is_chain_end"
    columns = found.ranked["arc"], found.ranked["noun"], *(found.ranked["features"][name] for name in names)
    assert len(expected) > 100 and list(zip(*(column.tolist() for column in columns), strict=True)) == expected


def test_only_third_person_pronouns_are_scored_again():
    links, pronouns = scored()["links"], scored()["pronouns"]
    before, after = (softmax(links.graph.arcs.offsets, each.scores) for each in (links, pronouns))
    changed = links.graph.arcs.anaphor[np.abs(before - after) > 1e-4]
    assert set(links.mentions["fine_type"][changed]) == set(THIRD_PERSON)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("The shop is small. It opens every day.", "The shop opens every day."),
        ("Omar bought a clock. It keeps time well.", "The clock keeps time well."),
    ],
)
def test_a_word_of_time_that_is_not_the_predicate_leaves_an_it_its_antecedent(text, named):
    assert coref_nb.load().resolve(text).resolved_text.endswith(named)


def test_gradients_equal_differences_of_the_loss():
    stage, random = coref_nb.load_model().stages["pronouns"], np.random.default_rng(0)
    batch = stage.batch(choices())
    labels = random.choice(np.array([Label.CORRECT, Label.WRONG_LINK, Label.IGNORED], np.uint8), len(batch.is_root))
    labels[batch.is_root] = Label.CORRECT

    def loss(name, step):
        odds = np.exp(replace(stage, weights={**stage.weights, name: stage.weights[name] + step}).forward(batch).scores)
        correct, counted = (
            np.bincount(owners(batch.offsets), odds * among)
            for among in (labels == Label.CORRECT, labels != Label.IGNORED)
        )
        return np.log(counted / correct).sum()

    found = gradients(stage, batch, labels, lambda values: values, 1)
    assert found.keys() == stage.weights.keys()
    for name, gradient in found.items():
        step = (np.sign(gradient) * random.random(gradient.shape) * 1e-4).astype(np.float32)
        assert loss(name, step) - loss(name, -step) == pytest.approx(2 * (gradient * step).sum(), rel=0.02)


def test_a_trained_ranker_is_stored_and_fits_its_corpus(tmp_path):
    model, key = trained(pronoun_ranker=True), sample()
    model.save(tmp_path / "model")
    before, after = (coref_nb.load(each).predict_corpus(key) for each in (model, tmp_path / "model"))
    assert list(model.stages) == ["spans", "links", "pronouns"] and decisions(before) == decisions(after)
    assert coref_nb.score(key, after).conll > 80


def test_a_corpus_without_pronouns_trains_a_ranker():
    corpus = coref_nb.annotate_texts(["Omar sold a boat. Omar left."])[0]
    model = coref_nb.train(coref_nb.load().predict_corpus(corpus), coref_nb.preset(pronoun_ranker=True))
    assert coref_nb.load(model).resolve("Omar left. Omar says he is back.").clusters[0].name == "Omar"


@pytest.mark.parametrize("non_referring, taught", [([], {}), ([[[32, 34]]], {"It": 1})])
def test_a_partial_corpus_teaches_only_the_pronouns_that_it_labels(tmp_path, non_referring, taught):
    row = {"text": "Omar sold his boat. He is poor. It is raining.", "clusters": [[[0, 4], [20, 22]], *non_referring]}
    (tmp_path / "news.jsonl").write_text(json.dumps(row))
    cascade = Cascade(few_documents(), coref_nb.preset(), partial=partial_corpus(tmp_path / "news.jsonl", None, "en"))
    _, links = cascade.stages()
    mentions, anaphors = links.scored.mentions, links.scored.graph.arcs.anaphor[links.labels != Label.IGNORED]
    own = np.unique(anaphors[mentions["document"][anaphors] == len(few_documents())])
    assert Counter(words_of(mentions, own)) == {"He": 1} | taught
