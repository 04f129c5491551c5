"""What training promises, on the package's sample."""

import dataclasses
import itertools
import pickle

import numpy as np
import pytest

import coref_nb
from coref_kernels.grammar import Kind, LexiconClass
from coref_kernels.linking.decoding import Label
from coref_nb import InputError, preset, train
from coref_nb.config import PRESETS
from coref_nb.corpus.building import from_sentences
from coref_nb.corpus.columns import Layer, Mentions
from coref_nb.corpus.selection import concatenate, select
from coref_nb.features.catalogue import Catalogue
from coref_nb.mentions.document import analyse
from coref_nb.model.detection import propose
from coref_nb.model.prediction import detect_mentions, predict
from coref_nb.training import examples
from coref_nb.training.cascade import Cascade
from coref_nb.training.fitting import best_share
from coref_nb.training.gold import Gold
from coref_nb.training.lexicon_counts import chain_counts, read_lexicon
from resolver_support import QUICK, decisions, few_documents, of_dependencies, sample, trained, words_of


def unseen():
    return select(sample(), range(len(sample()) - 6, len(sample())))


def conll(model, corpus):
    return coref_nb.score(corpus, predict(corpus, model), match="exact").conll


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_learns_and_survives_saving(name, tmp_path):
    model = train(select(sample(), range(len(sample()) - 6)), name, threads=1)
    assert conll(model, unseen()) > 50
    model.save(tmp_path / "model")
    for copy in (coref_nb.load_model(tmp_path / "model"), pickle.loads(pickle.dumps(model))):
        assert (copy.fingerprint, copy.config) == (model.fingerprint, model.config)
        assert decisions(predict(few_documents(), copy)) == decisions(predict(few_documents(), model))


@pytest.mark.parametrize("update", ["perceptron", "softmax"])
@pytest.mark.parametrize("substructure", ["document", "anaphor", "pair"])
def test_the_parts_of_the_framework_combine_freely(update, substructure):
    clusterers = ("best-first", "closest-first", "aggressive-merge")
    for gold_arc, cost, clusterer in itertools.product(("latent", "closest"), ("consistency", "tree"), clusterers):
        parts = {"substructure": substructure, "gold_arc": gold_arc, "cost": cost, "clusterer": clusterer}
        model = train(few_documents(), QUICK.replace(update=update, **parts), threads=1)
        assert conll(model, unseen()) > (40 if clusterer == "best-first" else 15), parts


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["default", "sparse-tree"])
def test_threads_memory_and_dev_leave_the_model_as_it_is(name, tmp_path):
    config, epochs = preset(name, epochs=12), []
    train(few_documents(), config, threads=1).save(tmp_path / "one")
    dev = select(sample(), [8, 9])
    model = train(few_documents(), config, threads=3, memory_mb=0, dev=dev, on_epoch=epochs.append)
    model.save(tmp_path / "other")
    assert (tmp_path / "one").read_bytes() == (tmp_path / "other").read_bytes()
    assert [epoch.number for epoch in epochs if epoch.stage == "links"] == list(range(1, 13))
    assert epochs[-1].dev_conll == pytest.approx(coref_nb.score(dev, predict(dev, model)).conll)
    reseeded = train(few_documents(), config.replace(seed=1), threads=1)
    assert reseeded.stages["links"].weights.tolist() != model.stages["links"].weights.tolist()


def test_a_long_document_is_learned_in_pieces(monkeypatch):
    whole = train(select(sample(), [0]), QUICK)
    monkeypatch.setattr(examples, "MOST_ARCS_PER_EXAMPLE", 100)
    pieces = train(select(sample(), [0]), QUICK)
    assert pieces.fingerprint != whole.fingerprint and conll(pieces, unseen()) > 30


def test_threshold_and_dropout_remove_features():
    sizes = [
        len(train(few_documents(), preset("sparse-tree", epochs=5, **settings)).stages["links"].keys)
        for settings in ({"threshold": 0}, {"threshold": 3, "dropout": 1}, {"threshold": 3})
    ]
    assert sizes[0] > sizes[1] > sizes[2] > 0


def test_one_document_is_enough():
    document = select(sample(), [0])
    model = train(document)
    assert model.stages["links"].weights.tolist() == train(document, preset(folds=1)).stages["links"].weights.tolist()
    assert conll(model, unseen()) > 30


@pytest.mark.filterwarnings("ignore:the key has only singletons")
@pytest.mark.parametrize("name", ["default", "sparse-tree", "pair"])
@pytest.mark.parametrize("word", ["She", "."])
def test_a_corpus_of_one_token_gives_a_usable_model(name, word, tmp_path):
    corpus = from_sentences([[[word]]], clusters=[[[(0, 1)]]])
    train(corpus, preset(name, epochs=1), dev=corpus).save(tmp_path / "model")
    assert len(predict(few_documents(), coref_nb.load_model(tmp_path / "model"))) == len(few_documents())


def test_documents_without_clusters_are_negative_data():
    unlinked = dataclasses.replace(select(sample(), [0] * 8), mentions=Mentions.plain([], [], [], []))
    models = [train(concatenate([few_documents(), from_sentences([[]]), *more]), QUICK) for more in ([], [unlinked])]
    before, after = (len(predict(few_documents(), model).mentions) for model in models)
    assert after < before


@pytest.mark.parametrize("role", ["training", "dev"])
def test_missing_gold_is_named(role):
    corpora = {"training": few_documents(), "dev": None} | {role: from_sentences([[["She", "left"]]])}
    with pytest.raises(InputError, match=f"the {role} corpus has no gold clusters"):
        train(corpora["training"], dev=corpora["dev"])


def singleton_count(mentions):
    return np.count_nonzero(np.bincount(mentions.entity) == 1)


def test_a_scheme_with_singletons_is_learned():
    assert not trained().singletons and singleton_count(predict(sample(), trained()).mentions) == 0
    with_singletons = predict(sample(), trained(), singletons=True)
    model = train(with_singletons)
    assert model.singletons
    assert singleton_count(predict(sample(), model).mentions) > 0.7 * singleton_count(with_singletons.mentions) > 0
    assert singleton_count(predict(sample(), model, singletons=False).mentions) == 0
    assert not train(with_singletons, QUICK.replace(singletons="drop")).singletons


@pytest.mark.parametrize("name", ["default", "sparse-tree"])
def test_training_continues_from_a_model(name):
    old, new = select(sample(), range(12)), select(sample(), [15, 16])
    base = train(old, preset(name, epochs=6, threshold=1))
    fingerprint, model = pickle.loads(pickle.dumps(base)).fingerprint, train(new, base=base)
    assert model.config == base.config and base.fingerprint == fingerprint
    assert conll(model, new) > conll(base, new)
    assert conll(model, old) > conll(train(new, base.config), old)


GAP = """ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL
one\tAna met Lena at the station, and she smiled.\tshe\t33\tAna\t0\tFALSE\tLena\t8\tTRUE\t-
two\tOmar phoned Ravi about Leo because he was ill.\the\t35\tOmar\t0\tFALSE\tRavi\t12\tFALSE\t-
"""


def test_partial_documents_teach_only_their_pronouns(tmp_path):
    (tmp_path / "gap.tsv").write_text(GAP)
    model = train(few_documents(), QUICK, partial=tmp_path / "gap.tsv")
    assert model.training["documents"] == len(few_documents()) + 2
    every_stage = preset(entity_pass=True, merge_pass=True)
    for name, (graph, _), labels, _ in Cascade(few_documents(), every_stage, partial=select(sample(), [9])).stages():
        anaphors, mentions = graph.arcs.anaphor, graph.mentions
        taught = anaphors[(labels != Label.IGNORED) & (mentions["document"][anaphors] == 6)]
        assert set(mentions["kind"][taught]) == (set() if name in ("spans", "merges") else {Kind.PRONOUN})


def test_the_lexicon_leaves_out_a_training_documents_own_counts():
    texts = [
        f"{name}/NNP/0/root\n{pronoun}/PRP/0/root" for name, pronoun in (("Qzx", "she"), ("Qzx", "she"), ("Vrk", "he"))
    ]
    document, start = np.repeat(range(3), 2), np.arange(6)
    corpus = dataclasses.replace(of_dependencies(*texts), mentions=Mentions.plain(document, start, start + 1, document))
    gold = Gold.of(corpus.mentions, analyse(corpus), np.zeros(3, bool))
    names = gold.mentions.take(np.array([0, 2, 4]))
    she, he = LexiconClass.FEMININE, LexiconClass.MASCULINE
    assert chain_counts(gold).lexicon.classify(names).tolist() == [she, she, he]
    assert chain_counts(gold).classes_without_own_document(names, np.arange(3)).tolist() == [she, she, 0]
    assert chain_counts(gold).classes_without_own_document(names, np.array([0, 0, 1])).tolist() == [0, 0, 0]


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_a_lexicon_file_is_carried_by_the_model(tmp_path, line_end):
    lines = ["qzx\t1 20 2 0", "Route 66\t0 0 9 1", "", "vrk\t5 5 0 0", "qzx\t0 3 0 0", "blorps\t0\t0\t0\t4"]
    (tmp_path / "counts").write_text(line_end.join(lines), encoding="utf-8-sig")
    corpus = of_dependencies("Qzx/NNP/0/root\nRoute/NNP/0/root 66/CD/1/nummod\nVrk/NNP/0/root\nblorps/NNS/0/root")
    expected = [LexiconClass.FEMININE, LexiconClass.NEUTER, LexiconClass.UNKNOWN, LexiconClass.PLURAL]
    assert read_lexicon(tmp_path / "counts").classify(propose(analyse(corpus), QUICK)).tolist() == expected
    found = detect_mentions(analyse(corpus), train(few_documents(), QUICK, lexicon=tmp_path / "counts"))
    assert (words_of(found)[0], found["gender"][0], found["lexicon_class"].tolist()) == ("Qzx", expected[0], expected)


@pytest.mark.parametrize("line", ["cat\t1 2 3", "route 66\t1 2 3", "cat\t1 2 3 4 5", "cat\t1 2 3 -4", "1 2 3 4"])
def test_a_bad_lexicon_line_is_named(tmp_path, line):
    (tmp_path / "counts").write_text(f"dog\t1 0 9 0\n{line}\n")
    with pytest.raises(InputError, match="counts:2: expected a phrase"):
        read_lexicon(tmp_path / "counts")


def test_an_empty_lexicon_is_refused(tmp_path):
    (tmp_path / "counts").write_text("\n")
    with pytest.raises(InputError, match="the lexicon is empty"):
        read_lexicon(tmp_path / "counts")


def test_only_as_much_of_a_change_is_kept_as_helps():
    offsets, scores = np.arange(0, 9, 2), np.zeros(8, np.float32)
    labels = np.array([0, 3, 0, 3, 0, 3, 2, 0], np.uint8)  # The root is right three times in four.
    towards_root = np.tile(np.float32([1, 0]), 4)
    assert best_share(offsets, labels, scores, towards_root) == 1
    assert best_share(offsets, labels, scores, -towards_root) == 0
    assert best_share(offsets, labels, scores, 2 * np.log(3) * towards_root) == 0.5


def test_no_feature_can_see_gold_in_training_or_prediction():
    seen = []

    @coref_nb.mention_feature
    def spy(mentions):
        corpus = mentions.corpus
        seen.append((len(corpus.mentions), corpus.sources, corpus.has(Layer.COREFERENCE).any()))
        return mentions["kind"]

    assert len(few_documents().mentions) and few_documents().sources
    model = train(few_documents(), QUICK.replace(templates=["anaphor.spy"]), features=[spy], dev=unseen())
    in_training = len(seen)
    predict(few_documents(), model)
    assert len(seen) > in_training > 0 and set(seen) == {(0, None, False)}


def test_where_syntax_came_from_is_recorded_and_not_guessed_from_lemmas():
    given = of_dependencies("Ana/NNP/2/nsubj left/VBD/0/root")
    without_lemmas = dataclasses.replace(given, tokens=dataclasses.replace(given.tokens, lemma=np.zeros(2, np.int32)))
    parsed_here = coref_nb.annotate(dataclasses.replace(given, layers=np.array([Layer.TAGS], np.uint8)))
    syntax_origin = Catalogue().of_mentions["syntax_origin"]
    origins = [syntax_origin.values(propose(analyse(corpus), QUICK)) for corpus in (without_lemmas, parsed_here)]
    assert parsed_here.tokens.lemma.all() and [origin.tolist() for origin in origins] == [[1], [0]]
