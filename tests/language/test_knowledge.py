import re

import numpy as np

from command_line import ROOT
from coref_nb.corpus.strings import Strings
from coref_nb.language.knowledge import word_knowledge


def known(words):
    return word_knowledge(Strings.of(words.split()))[1:]


def unseeded(words):
    """The table learns from seed words, so only other words show that it generalises."""
    seeds = set(re.findall(r"\w+", (ROOT / "scripts" / "knowledge_seeds.py").read_text(encoding="utf-8").lower()))
    assert not seeds & set(words.lower().split())
    return known(words)


def test_gender_of_nouns_and_names_that_were_no_seeds():
    men = unseeded("Bernard Clifford Desmond Enrique Gustav Mahmoud Rupert Stanislav Vincenzo Yasuo nobleman grandad")
    women = unseeded("Belinda Cecilia Doreen Felicity Gwendolyn Ludmila Rosalind Sabine Valentina Wanda seamstress")
    assert np.isin(men["gender"], (1, 2)).mean() > 0.9 and (women["gender"] >= 4).mean() > 0.9


def test_people_are_animate_and_things_are_not():
    assert np.all(known("plumber surgeons violinist")["animacy"] >= 4)
    assert np.all(np.isin(known("kettle bridges theory")["animacy"], (1, 2)))


def test_case_changes_only_gender_and_animacy():
    name, thing = known("Bill bill")
    assert name["animacy"] > thing["animacy"]
    assert name["fine_cluster"] == thing["fine_cluster"] != 0


def test_kinds_of_name():
    assert unseeded("Belinda Henderson Lisbon Panasonic")["name_kind"].tolist() == [1, 2, 3, 4]


def test_synonyms_share_a_concept_and_have_close_vectors():
    car, automobile, sorrow = known("car automobile sorrow")
    assert car["concept"] == automobile["concept"] != sorrow["concept"]
    vector = car["vector"].astype(int)
    assert vector @ automobile["vector"] > vector @ sorrow["vector"]


def test_an_unlisted_word_is_unknown_but_a_name_still_has_its_ending():
    word, name = known("zzqxvella Zzqxvella")
    assert not any(np.any(word[field]) for field in word.dtype.names)
    assert name["gender"] >= 4 and name["fine_cluster"] == 0


def test_joined_tables_know_what_one_table_does():
    word_knowledge(first := Strings.of(["Bill", "bill"]))
    joined = first.extended(Strings.of(["nurse"]), Strings.of(["Oslo"]))
    whole = Strings(joined.data, joined.offsets)
    assert np.array_equal(word_knowledge(joined), word_knowledge(whole))
    assert np.array_equal((joined.hashes, joined.folded_hashes), (whole.hashes, whole.folded_hashes))
