from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest

from annotation_checks import arcs, assert_well_formed, column, described, entities
from annotator_accuracy import agreement, segmentation_agreement
from coref_nb.annotation import annotate, annotate_texts, builtin, training
from coref_nb.annotation.layers import stripped
from coref_nb.annotation.weights import WEIGHTS_PATH, read_weights
from coref_nb.corpus.building import from_sentences
from coref_nb.corpus.columns import Layer
from coref_nb.corpus.selection import concatenate, select
from coref_nb.errors import InputError
from coref_nb.formats import read, write
from coref_nb.resolver.located import LocatedCorpus

# Wrong on purpose, so that it shows whether a layer was kept.
CONLLU = """# newdoc id = odd
1\tMaria\tmaria\tPROPN\tNNP\t_\t0\troot\t_\t_
2\tvisited\tvisit\tNOUN\tNN\t_\t1\tdep\t_\t_
3\tParis\tparis\tPROPN\tNNP\t_\t2\tdep\t_\t_

"""
CONLL = """#begin document (odd); part 000
odd 0 0 Maria NN (TOP(NP* maria - - Ann (LAW) (0)
odd 0 1 visited NN * visit - - Ann * -
odd 0 2 Paris NN *)) paris - - Ann * (1)

#end document
"""
QUICK = {name: recipe._replace(capacity=20_000, mistakes_for_row=2) for name, recipe in training.RECIPES.items()}


@pytest.fixture
def corpus_of(tmp_path):
    def parse(text):
        (tmp_path / "input").write_text(text)
        return read([tmp_path / "input"])

    return parse


@pytest.fixture(scope="module")
def sample():
    return annotate(read([str(files("coref_nb") / "data" / "sample.conllu")]))


def test_raw_text_gets_every_layer():
    corpus, start, end = annotate_texts(["", "🙂 Maria Lopez sold her old boat in Paris.", " \n"])
    assert corpus.document_tokens.tolist() == [0, 0, 10, 10]
    assert (start[1], end[1]) == (2, 7)
    assert column(corpus, "tag")[1:] == "NNP NNP VBD PRP$ JJ NN IN NNP .".split()
    assert column(corpus, "universal_tag")[1:] == "PROPN PROPN VERB PRON ADJ NOUN ADP PROPN PUNCT".split()
    assert {"Maria nsubj sold", "Lopez flat Maria", "her nmod:poss boat", "in case Paris"} <= set(arcs(corpus))
    assert entities(corpus) == [("Maria Lopez", "PERSON"), ("Paris", "GPE")]


def test_conllu_gains_only_entities(corpus_of):
    before = corpus_of(CONLLU)
    after = annotate(before)
    assert arcs(after) == arcs(before)
    assert all(column(after, name) == column(before, name) for name in ("tag", "universal_tag", "lemma"))
    assert ("Paris", "GPE") in entities(after)


def test_universal_tags_alone_are_joined_by_penn_tags(corpus_of):
    after = annotate(corpus_of(CONLLU.replace("\tNNP\t", "\t_\t").replace("\tNN\t", "\t_\t")))
    assert column(after, "tag") == ["NNP", "VBD", "NNP"]
    assert column(after, "universal_tag") == ["PROPN", "NOUN", "PROPN"]


def test_a_file_with_trees_and_entities_is_left_alone(corpus_of):
    corpus = corpus_of(CONLL)
    assert annotate(corpus) is corpus


def test_each_document_gets_what_it_lacks(corpus_of):
    parts = [corpus_of(CONLL), from_sentences([[["Omar", "left", "Rome"]], []]), corpus_of(CONLLU), corpus_of(CONLL)]
    together = annotate(concatenate(parts))
    assert described(together) == [document for part in parts for document in described(annotate(part))]
    assert together.has(Layer.DEPENDENCIES).tolist() == [False, True, True, True, False]


def test_a_named_annotator_replaces_layers_but_not_what_is_written(corpus_of, tmp_path):
    before = corpus_of(CONLL)
    after = annotate(before, "builtin")
    assert column(after, "tag") == ["NNP", "VBD", "NNP"] and column(after, "lemma") == [""] * 3
    assert column(after, "speaker") == ["Ann"] * 3
    assert not len(after.constituents.start) and not after.has(Layer.CONSTITUENTS).any()
    assert ("Maria", "LAW") not in entities(after)
    write(after, tmp_path / "out.conll")
    assert (tmp_path / "out.conll").read_text() == CONLL


def test_treebank_escapes_are_read_as_the_punctuation_they_stand_for():
    plain, escaped = (
        annotate(from_sentences([[text.split()]]))
        for text in ('He ( a vet ) said " go " .', "He -LRB- a vet -RRB- said `` go '' .")
    )
    assert column(plain, "tag") == column(escaped, "tag")
    assert plain.tokens.head.tolist() == escaped.tokens.head.tolist()


def test_a_given_sentence_of_any_length_is_one_tree():
    corpus = annotate(from_sentences([[["the", "dog", "saw", "", "and"] * 20_000]]))
    assert np.count_nonzero(corpus.tokens.head == -1) == 1


def test_results_depend_on_neither_blocks_nor_threads(sample, monkeypatch):
    expected = described(annotate(sample, "builtin"))
    monkeypatch.setattr(builtin, "_BLOCK_TOKENS", 50)
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda document: annotate(select(sample, [document]), "builtin"), range(len(sample)))
        assert [described(corpus)[0] for corpus in found] == expected


@pytest.mark.parametrize("name", ["stanza", "spacy", "spacy:", ""])
def test_an_unknown_annotator_is_refused_with_the_choices(name):
    with pytest.raises(InputError, match="builtin or spacy:NAME"):
        annotate_texts(["Hello."], name)


@pytest.mark.parametrize("texts", ["one string", [None], [b"bytes"]])
def test_texts_must_be_a_list_of_strings(texts):
    with pytest.raises(InputError, match="string"):
        annotate_texts(texts)


def test_training_learns_and_is_repeatable(sample, tmp_path):
    for name in ("first", "second"):
        training.train_annotator(sample, 1, QUICK).save(tmp_path / name)
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()
    guess = builtin.fill_in(stripped(sample), read_weights(tmp_path / "first"))
    assert_well_formed(guess)
    scores = agreement(sample, guess)
    assert scores["tags"] > 95 and scores["las"] > 80 and scores["entities"] > 70


def test_training_needs_trees():
    with pytest.raises(InputError, match="tags and dependencies"):
        training.train_annotator(from_sentences([[["Hello"]]]))


def test_jackknifing_keeps_the_documents_and_hides_each_from_its_annotator(sample, monkeypatch):
    corpus = replace(select(sample, range(5)), names=tuple("abcde"))
    seen, train = [], training.train_annotator
    monkeypatch.setattr(training, "train_annotator", lambda part, *rest: seen.append(part.names) or train(part, *rest))
    result = training.jackknife(corpus, replace(select(sample, [5]), names=("x",)), folds=2, recipes=QUICK)
    assert seen == [tuple("bdx"), tuple("acex")]
    assert result.names == corpus.names and column(result, "word") == column(corpus, "word")
    assert result.mentions.start.tolist() == corpus.mentions.start.tolist()
    assert 30 < agreement(corpus, result)["uas"] < 95


def test_the_weights_are_small():
    assert WEIGHTS_PATH.stat().st_size < 7_000_000


@pytest.mark.filterwarnings("ignore::coref_nb.errors.InputWarning")
def test_accuracy_on_ontogum(shared_data):
    gold = read([shared_data / "ontogum" / "dev.conllu.gz"])
    scores = agreement(gold, annotate(gold, "builtin"))
    assert scores["tags"] > 96.5 and scores["uas"] > 86
    written = LocatedCorpus.spelled_out(gold, paragraphs=True)
    located = written.texts, written.char_start, written.char_end
    scores = segmentation_agreement((gold, *located[1:]), annotate_texts(located[0]))
    assert scores["tokens"] > 99.5 and scores["sentences"] > 95
