"""Choosing a profile, and reading words and features without knowing the language."""

import warnings
from dataclasses import replace

import pytest

import coref_nb
from coref_nb import InputError, InputWarning
from coref_nb.corpus.building import from_sentences
from coref_nb.corpus.selection import concatenate
from coref_nb.language import universal
from coref_nb.language.profiles import language_of, named_language
from toy_language import stories, toy_model


def test_english_corpora_keep_the_english_profile():
    sample = coref_nb.read_sample()
    only_universal_tags = replace(sample, tokens=replace(sample.tokens, tag=0 * sample.tokens.tag))
    for corpus in (sample, only_universal_tags, from_sentences([[["Elle", "dort"]]]), from_sentences([])):
        assert language_of(corpus) == "en"


def test_other_corpora_get_the_universal_one():
    assert language_of(stories([0])) == "universal"
    assert language_of(concatenate([stories(range(20)), coref_nb.read_sample()])) == "universal"
    declared = [stories([0], "# lang = bg\n"), stories([1], "# meta::language = mk-MK\n")]
    assert language_of(concatenate(declared)) == "universal:bg,mk"
    assert language_of(stories([0], "# language = English\n")) == "en"


def test_the_public_corpora(shared_data):
    for path in (shared_data / "languages").glob("*/dev.conllu.gz"):
        assert language_of(coref_nb.read(path)) == "universal", path
    for name in ("ontogum/dev.conllu.gz", "ontogum/dev.conll.gz", "gum/dev.conllu.gz", "litbank/dev.conll.gz"):
        with warnings.catch_warnings(action="ignore", category=InputWarning):
            assert language_of(coref_nb.read(shared_data / name)) == "en", name


def test_names_of_languages():
    names = {
        "en": "en",
        "English": "en",
        "universal": "universal",
        "hu, CS": "universal:cs,hu",
        "universal:en": "universal:en",
    }
    assert {name: named_language(name) for name in names} == names
    with pytest.raises(InputError, match="codes such as fr"):
        named_language("Klingon")


@pytest.mark.parametrize(
    ("model", "corpus", "warning"),
    [
        (
            coref_nb.load_model,
            lambda: stories([0], "# lang = bg\n"),
            "declares the language bg, but the model is for en",
        ),
        (coref_nb.load_model, lambda: stories(range(3)), "for English, but the corpus seems"),
        (toy_model, lambda: stories([0], "# lang = cs\n"), "declares the language cs, but the model is for bg"),
        (toy_model, coref_nb.read_sample, "seems to be in another language"),
    ],
)
def test_another_language_gets_a_warning(model, corpus, warning):
    with pytest.warns(InputWarning, match=warning):
        coref_nb.load(model()).predict_corpus(corpus())


def test_a_models_own_language_gets_none():
    with warnings.catch_warnings(action="error", category=InputWarning):
        coref_nb.load(toy_model()).predict_corpus(stories(range(30, 36), "# lang = bg\n"))
        coref_nb.load().predict_corpus(coref_nb.read_sample())


@pytest.mark.parametrize(
    ("one", "other"), [("ČÍŽEK", "čížek"), ("ΟΔΟΣ", "οδος"), ("Straße", "STRASSE"), ("Őz", "o\u030bz"), ("בַּת", "בת")]
)
def test_case_and_optional_marks_do_not_count(one, other):
    first, second, third = universal.spellings([one, other, other + "a"])["folded"]
    assert first == second != third


def test_features_are_sets_in_layers():
    row = universal.morphologies(["Gender=Fem,Neut|Number=Dual|Person[psor]=2|Poss=Yes|PronType=Int,Rel", "=|x"])
    assert row["genders"][0, universal.OWN] == universal.FEMININE | universal.NEUTER
    assert row["numbers"][0, universal.OWN] == universal.PLURAL
    assert row["persons"][0].tolist() == [0, universal.SECOND, 0, 0]
    assert (row["possessive"][0], row["pron_type"][0]) == (1, universal.PronType.REL)
    assert not any(row[1].tobytes())
