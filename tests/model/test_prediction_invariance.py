"""What must not change a document's predictions, and input at the edges."""

import dataclasses

import numpy as np
import pytest

import coref_nb
from coref_kernels.linking.arcs import ROOT
from coref_kernels.linking.sieving import arc_blocks
from coref_nb.annotation import annotate
from coref_nb.corpus.building import from_sentences
from coref_nb.corpus.columns import Mentions
from coref_nb.corpus.selection import concatenate, select
from coref_nb.features.catalogue import UNIVERSAL_FEATURES, Catalogue
from coref_nb.features.graph import Scored
from coref_nb.features.templates import Templates
from coref_nb.mentions.candidates import candidate_spans
from coref_nb.mentions.document import analyse
from coref_nb.model import graphs, prediction
from coref_nb.model.detection import as_detected
from coref_nb.model.graphs import entity_graph, link_graph
from coref_nb.model.prediction import predict
from coref_nb.model.stage_rules import is_available
from random_documents import random_documents
from resolver_support import attributed, decisions, of_dependencies, of_trees, proposed, sample, trained

PRESETS = ["default", "sparse-tree", "ranking-latent"]


def every_feature(corpus):
    """Per document and feature, the values on all arcs of the entity pass."""
    catalogue, mentions = Catalogue(), as_detected(attributed(candidate_spans(analyse(corpus)), True))
    first = link_graph(mentions, coref_nb.preset())
    scores = np.where(first.arcs.antecedent == ROOT, 0, np.cos(first.arcs.anaphor - first.arcs.antecedent))
    graph = entity_graph(Scored(first, scores.astype(np.float32)), coref_nb.preset())
    names = [name for name in catalogue.names if is_available("entities", name)]
    templates = Templates([(name,) for name in names if name.rpartition(".")[2] not in UNIVERSAL_FEATURES], catalogue)
    basic, documents = templates.basic_features(graph), mentions["document"][graph.arcs.anaphor]
    arcs = [np.flatnonzero(documents == document) for document in range(len(corpus))]
    return [{name: templates.values(basic, name, own).tolist() for name in templates.features} for own in arcs]


def test_no_feature_sees_past_its_document():
    documents = list(random_documents(0, 120))
    for together, alone in zip(every_feature(concatenate(documents)), documents, strict=True):
        assert together == every_feature(alone)[0]


@pytest.mark.parametrize("preset", PRESETS)
def test_a_document_is_resolved_alike_alone_and_among_others(preset):
    documents = [*(select(sample(), [index]) for index in (3, 3, 0, 7)), from_sentences([[]]), *random_documents(1, 20)]
    alone = [decisions(predict(document, trained(preset), singletons=True))[0] for document in documents]
    assert decisions(predict(concatenate(documents), trained(preset), singletons=True)) == alone


@pytest.mark.parametrize("preset", PRESETS)
def test_gold_threads_chunks_and_blocks_change_nothing(preset, monkeypatch):
    model = trained(preset)
    expected = decisions(predict(sample(), model))
    blank = dataclasses.replace(sample(), mentions=Mentions.plain([], [], [], []))
    assert decisions(predict(blank, model)) == expected and any(document[0] for document in expected)
    monkeypatch.setattr(prediction, "_CHUNK_TOKENS", 1)
    monkeypatch.setattr(graphs, "arc_blocks", lambda *arguments: arc_blocks(*arguments, block_arcs=500))
    repeated = select(sample(), [*range(len(sample()))] * 3)
    for threads in (1, 3):
        assert decisions(predict(repeated, model, threads=threads)) == expected * 3


def test_speaker_names_are_opaque():
    talk = "{0}: I/PRP/2/nsubj saw/VBD/0/root you/PRP/2/obj\n{1}: You/PRP/2/nsubj saw/VBD/0/root me/PRP/2/obj"
    assert every_feature(of_dependencies(talk.format("A", "B"))) == every_feature(
        of_dependencies(talk.format("I", "i"))
    )


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("documents", [[], [[]], [[], []], [[["."]]], [[["She"]]], [[], [["Ana"]], []]], ids=str)
def test_next_to_nothing_has_no_clusters(preset, documents):
    predicted = predict(annotate(from_sentences(documents)), trained(preset))
    assert len(predicted) == len(documents) and len(predicted.mentions) == 0


@pytest.mark.parametrize("preset", PRESETS)
def test_a_sentence_without_a_parse_still_has_mentions(preset):
    corpus = of_trees("(TOP (S (NP Ana/NNP) (VP left/VBD)))", "(NOPARSE She/PRP thanked/VBD her/PRP$ aunt/NN)")
    found = predict(annotate(corpus), trained(preset), singletons=True).mentions
    assert {"Ana", "She", "her"} <= {corpus.text(*span) for span in zip(found.start, found.end, strict=True)}


def test_a_threshold_drops_the_doubtful_links():
    links = predict(sample(), trained()).mentions.confidence
    threshold = float(np.median(links[links > 0]))
    found = predict(sample(), trained(), threshold=threshold).mentions
    linked = found.antecedent >= 0
    assert np.all(found.confidence[linked] >= threshold) and np.sum(linked) >= np.sum(links >= threshold)
    assert np.array_equal(found.entity[linked], found.entity[found.antecedent[linked]])


def test_given_mentions_are_the_only_ones():
    gold = sample().mentions
    mentions = prediction.detect_mentions(analyse(sample()), trained(), (gold.start, gold.end))
    found = prediction.decode_entities(prediction.score_arcs(mentions, trained()), trained(), singletons=True).mentions
    assert set(zip(found.start, found.end, strict=True)) == set(zip(gold.start, gold.end, strict=True))


def test_mention_detection_asks_for_tags():
    with pytest.raises(coref_nb.InputError, match="no part-of-speech tags"):
        prediction.detect_mentions(analyse(from_sentences([[["She", "left"]]])), trained())


DEGENERATE = {
    "one pronoun": lambda size: of_dependencies("he/PRP/0/root\n" * size),
    "one flat sentence": lambda size: of_dependencies("Ana/NNP/0/root" + " Ana/NNP/1/conj" * size),
    "one deep sentence": lambda size: of_dependencies(" ".join(f"cat/NN/{head}/nmod" for head in range(size))),
    "one flat tree": lambda size: of_trees("(NP " + "(NP the/DT cat/NN) " * size + "cat/NN)"),
    "one deep tree": lambda size: of_trees("(NP it/PRP " * size + "it/PRP" + ")" * size),
}


@pytest.mark.parametrize("shape", DEGENERATE)
@pytest.mark.parametrize("preset", ["default", "sparse-tree"])
def test_degenerate_input_gives_linearly_many_arcs(shape, preset):
    def arcs(size):
        config = coref_nb.preset(preset)
        return len(link_graph(as_detected(proposed(DEGENERATE[shape](size), config)), config).arcs.anaphor)

    assert 0 < arcs(2000) < 2.2 * arcs(1000)
