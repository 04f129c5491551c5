"""Tags and trees from the encoder. Most tests use a random parser, whose answers are plainly not the built-in one's."""

import functools
import pickle
from dataclasses import replace

import numpy as np
import pytest

import coref_nb
from coref_nb.annotation import annotate
from coref_nb.annotation.layers import stripped
from coref_nb.base.archive import read_archive, write_archive
from coref_nb.base.ragged import owners, tree_depths
from coref_nb.corpus.building import from_sentences
from coref_nb.corpus.columns import Layer
from coref_nb.corpus.selection import concatenate
from coref_nb.encoder.parser import likely_trees, parser_shapes
from coref_nb.model.file import FORMAT_VERSION
from encoder_support import CONFIG, encodings, needs_torch, small_encoder, small_model
from resolver_support import few_documents, sample

TEXTS = ["Omar sold his boat. He misses it.", "", "The nurse thanked the porters, and they waved at her. " * 20, "..."]


@functools.cache
def parsing_model():
    random, stage = np.random.default_rng(0), small_model().stages["network"]
    parser = {
        name: random.normal(0, 0.1, shape).astype(np.float16) for name, shape in parser_shapes(stage.identity).items()
    }
    return replace(small_model(), stages={**small_model().stages, "network": replace(stage, parser=parser, effort=1)})


def column(corpus, name):
    values = getattr(corpus.tokens, name)
    return values.tolist() if name == "head" else [corpus.strings[value] for value in values]


def test_every_sentence_gets_one_tree_and_the_best_heads_if_they_make_one():
    random, sentence = np.random.default_rng(0), np.repeat(np.arange(5), (1, 2, 9, 30, 1))
    apart = np.where(sentence[:, None] == sentence, 0, -1e4)
    for _ in range(20):
        heads = likely_trees(random.normal(size=apart.shape) + apart, sentence)
        is_root = heads == np.arange(len(heads))
        assert sentence[is_root].tolist() == [0, 1, 2, 3, 4] and np.array_equal(sentence[heads], sentence)
        assert tree_depths(np.where(is_root, -1, heads)).min() == 0
        scores = random.random(apart.shape) + apart + 2 * np.eye(len(heads))[heads]
        assert np.array_equal(likely_trees(scores, sentence), heads)


@needs_torch
def test_each_window_is_read_once_for_both_trees_and_links(monkeypatch):
    resolver, passages, kind = coref_nb.load(parsing_model()), [], type(small_encoder())
    read = kind.read
    monkeypatch.setattr(kind, "read", lambda self, passage: passages.append(passage) or read(self, passage))
    corpus = resolver.locate(TEXTS[:3]).corpus
    assert len(passages) == 3
    assert column(corpus, "head") != column(coref_nb.load().locate(TEXTS[:3]).corpus, "head")
    assert owners(corpus.sentence_tokens)[corpus.tokens.head < 0].tolist() == list(range(22))


@needs_torch
def test_the_inputs_own_syntax_and_tags_are_kept():
    parsed = coref_nb.select(sample(), [0])
    bare = stripped(parsed)
    tagged = replace(
        bare, tokens=replace(bare.tokens, tag=parsed.tokens.tag), layers=bare.layers | np.uint8(Layer.TAGS)
    )
    universal = replace(bare, tokens=replace(bare.tokens, universal_tag=parsed.tokens.universal_tag))
    response = coref_nb.load(parsing_model()).predict_corpus(concatenate([parsed, tagged, universal, bare]))
    documents = [coref_nb.select(response, [number]) for number in range(4)]
    kept = {
        name: [column(each, name) == column(parsed, name) for each in documents]
        for name in ("head", "tag", "universal_tag")
    }
    assert kept["head"] == [True, False, False, False] and kept["tag"] == [True, True, False, False]
    assert kept["universal_tag"][2:] == [True, False]


@needs_torch
@pytest.mark.parametrize(
    ("words", "effort"),
    [("Ines saw it .", 0), ("Ines saw the dog and " * 45 + "left", 1), ("greta said she left", 1)],
    ids=["no effort", "longer than a window", "a name in lower case"],
)
def test_the_built_in_parse_stands_where_the_encoder_cannot_serve(words, effort):
    corpus = from_sentences([[words.split()]])
    response = coref_nb.load(parsing_model(), effort=effort).predict_corpus(corpus)
    assert all(column(response, name) == column(annotate(corpus), name) for name in ("head", "tag", "relation"))


@needs_torch
def test_parses_do_not_depend_on_batches_threads_or_storage(tmp_path):
    resolver = coref_nb.load(parsing_model())
    expected = [result.to_dict() for result in resolver.pipe(TEXTS)]
    resolver.model.save(tmp_path / "model")
    for other in (coref_nb.load(tmp_path / "model"), pickle.loads(pickle.dumps(resolver))):
        assert [result.to_dict() for result in other.pipe(TEXTS, batch_size=1, threads=2)] == expected


@needs_torch
def test_a_damaged_parser_is_refused(tmp_path):
    parsing_model().save(path := tmp_path / "model")
    meta, arrays = read_archive(path, "model", FORMAT_VERSION)
    del arrays["network.parser.tag"]
    write_archive(path, "model", FORMAT_VERSION, meta, arrays)
    with pytest.raises(coref_nb.InputError, match="do not fit together"):
        coref_nb.load_model(path)


@needs_torch
def test_a_continued_model_keeps_its_parser():
    config = CONFIG.replace(encoder_epochs=1)
    model = coref_nb.train(few_documents(), config, base=parsing_model(), encodings=encodings().name)
    assert np.array_equal(model.stages["network"].parser["tag"], parsing_model().stages["network"].parser["tag"])
