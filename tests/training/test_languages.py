"""Training and predicting with the universal profile, as a participant in the shared task would."""

import re
from dataclasses import replace

import numpy as np
import pytest
import udapi

import coref_nb
from command_line import run
from coref_nb import InputError, InputWarning
from coref_nb.corpus.columns import Layer
from coref_nb.corpus.selection import concatenate, select
from coref_nb.language.universal import FIRST
from coref_nb.mentions.document import analyse
from coref_nb.mentions.universal_description import MentionType
from coref_nb.model.prediction import detect_mentions
from coref_nb.resolver.located import LocatedCorpus
from coref_nb.training.head_matching import learnable
from format_examples import entities
from toy_language import conllu, parsed, stories, story, toy_model

UNSEEN = range(100, 110)


def scores_of(model, corpus):
    return coref_nb.score(corpus, coref_nb.load(model).predict_corpus(corpus))


def test_agreement_is_learned_from_feats():
    key = stories(UNSEEN)
    scores = scores_of(toy_model(), key)
    assert scores.conll > 95 and scores.zero.f1 > 95
    blind = replace(key, tokens=replace(key.tokens, morphology=0 * key.tokens.morphology))
    assert scores_of(toy_model(), blind).zero.f1 < 75


def test_what_feats_leave_out_is_learned_from_the_chains():
    mentions = detect_mentions(analyse(stories(UNSEEN), toy_model().language), toy_model())
    assert set(mentions["persons"][mentions["mention_type"] == MentionType.POSSESSIVE]) == {FIRST}


def test_from_a_folder_to_a_submission(tmp_path):
    train, dev, model, out = (tmp_path / name for name in ("train.conllu", "dev.conllu", "m.model", "out.conllu"))
    for path, seeds in ((train, range(16)), (dev, UNSEEN)):
        path.write_text("".join(map(story, seeds)), encoding="utf-8")
    said = run("train", train, "--dev", dev, "--out", model).stdout
    assert "Profile: universal." in said
    run("predict", dev, "--model", model, "--out", out)
    assert f"(CorefUD rules, head match, singletons dropped): {coref_nb.score(dev, out).conll:.2f}" in said
    without_entities = [re.sub(r"Entity=\(\S+", "_", path.read_text(encoding="utf-8")) for path in (dev, out)]
    assert without_entities[0] == without_entities[1]
    found = udapi.Document(str(out)).coref_mentions
    assert sum(mention.head.is_empty() for mention in found) == 4 * len(UNSEEN)
    assert "--annotator spacy:" in run("predict", "--model", model, "--text", "Он спа.", status=2).stderr


def test_parquet_and_batches_change_nothing(tmp_path):
    corpus, resolver = stories(UNSEEN), coref_nb.load(toy_model())
    coref_nb.write(replace(corpus, sources=None), tmp_path / "corpus.parquet")
    whole = entities(resolver.predict_corpus(coref_nb.read(tmp_path / "corpus.parquet")))
    assert whole == entities(concatenate(resolver.predict_corpus(select(corpus, [n])) for n in range(len(corpus))))


@pytest.mark.filterwarnings("ignore::coref_nb.InputWarning")
def test_the_language_can_be_chosen():
    quick = coref_nb.preset(epochs=1, folds=1)
    english = select(coref_nb.read_sample(), range(2))
    assert coref_nb.train(english, quick, language="universal").language == "universal"
    assert coref_nb.train(stories([0], "# lang = mk\n"), quick, base=toy_model()).language == "universal:bg,mk"
    with pytest.warns(InputWarning, match="leaves out 8 of 48 gold mentions: they are zero"):
        assert coref_nb.train(stories(range(2)), quick, language="en").language == "en"
    with pytest.raises(InputError, match="cannot be continued"):
        coref_nb.train(english, base=toy_model(), language="en")
    with pytest.raises(InputError, match="needs the universal profile"):
        coref_nb.train(english, quick.replace(templates=["anaphor.ud_case"]))


@pytest.mark.parametrize("language", ["en", "universal"])
def test_a_discontinuous_mention_is_learned_by_its_head(language):
    corpus = parsed(
        conllu(
            "1 books NOUN _ 4 obj (e1[1/2]--1); 2 she PRON _ 4 nsubj (e2--1); 3 has AUX _ 4 aux; 4 read VERB _ 0 root;"
            "5 many ADJ _ 1 amod (e1[2/2]--1)"
        )
    )
    gold = learnable(corpus.mentions, analyse(corpus, language))
    assert gold.entity.tolist() == [0, 1] and gold.start.tolist() == [0, 1] and len(gold.nodes) == 0


def test_gold_that_no_candidate_can_stand_for_is_counted():
    corpus = parsed(conllu("1 и CCONJ _ 2 cc (e1--1); 2 он PRON _ 0 root (e1--1)"))
    with pytest.warns(InputWarning, match="leaves out 1 of 2 gold mentions"):
        assert learnable(corpus.mentions, analyse(corpus, "universal")).start.tolist() == [1]


def test_rewriting_is_refused():
    resolver = coref_nb.load(toy_model())
    (result,) = resolver.results(resolver.link(LocatedCorpus.spelled_out(stories([100]))))
    assert result.clusters
    with pytest.raises(InputError, match="English"):
        _ = result.resolved_text


def test_a_corpus_without_dependencies_becomes_valid_conllu(tmp_path):
    coref_nb.write(
        coref_nb.from_sentences([[["Ana", "said", "she", "won"]]], clusters=[[[(0, 1), (2, 3)]]]),
        tmp_path / "a.jsonlines",
    )
    coref_nb.convert(tmp_path / "a.jsonlines", tmp_path / "a.conllu")
    nodes = udapi.Document(str(tmp_path / "a.conllu")).nodes
    assert [(node.parent.ord, node.deprel) for node in nodes] == [(0, "root"), *[(1, "dep")] * 3]
    back = coref_nb.read(tmp_path / "a.conllu")
    assert np.all(back.tokens.head == -1) and not back.has(Layer.DEPENDENCIES).any()


def test_a_spacy_doc_brings_its_own_tags_and_morphology(tmp_path):
    spacy = pytest.importorskip("spacy")
    toy_model().save(tmp_path / "toy.model")
    nlp = spacy.blank("bg")
    component = nlp.add_pipe("coref_nb", config={"model": str(tmp_path / "toy.model")})
    for gender, noun in (("Masc", "дом"), ("Fem", "река")):
        doc = spacy.tokens.Doc(
            nlp.vocab,
            "дом вида на река он пада".split(),
            pos="NOUN VERB ADP NOUN PRON VERB".split(),
            morphs=[
                "Gender=Masc|Number=Sing",
                "",
                "",
                "Gender=Fem|Number=Sing",
                f"Gender={gender}|Number=Sing|Person=3|PronType=Prs",
                "",
            ],
            heads=[1, 1, 3, 1, 5, 5],
            deps="nsubj ROOT case obj nsubj ROOT".split(),
        )
        assert [noun, "он"] in [[span.text for span in cluster] for cluster in component(doc).spans.values()]


def test_a_spacy_pipeline_annotates_for_the_universal_profile():
    pytest.importorskip("en_core_web_sm")
    with pytest.warns(InputWarning, match="has the language en, but the model is for bg"):
        corpus = coref_nb.annotate(
            coref_nb.from_sentences([[["She", "sat", "on", "it"]]]), "spacy:en_core_web_sm", "universal:bg"
        )
    assert "Gender=Fem" in corpus.strings[corpus.tokens.morphology[0]]
    assert [corpus.strings[tag] for tag in corpus.tokens.universal_tag] == ["PRON", "VERB", "ADP", "PRON"]
    assert corpus.tokens.head.tolist() == [1, -1, 3, 1]
