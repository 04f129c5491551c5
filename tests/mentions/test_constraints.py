"""What grammar and speech settle before any link is scored, on given trees."""

import numpy as np
import pytest

import coref_nb
from coref_kernels.linking.entities import Constraint
from coref_nb.mentions.constraints import constraints_of
from coref_nb.mentions.document import analyse
from coref_nb.model.detection import as_detected, propose
from resolver_support import of_dependencies, proposed, words_of


def mentions_of(corpus):
    candidates = proposed(corpus, coref_nb.preset())
    return as_detected(candidates.take(np.flatnonzero(candidates["origin"] & 1)))


def pairs_of(corpus):
    mentions = mentions_of(corpus)
    words = words_of(mentions)
    return {
        (words[one], words[other], Constraint(tie).name) for one, other, tie in constraints_of(mentions).pairs.tolist()
    }


MET = "Ana/NNP/2/nsubj met/VBD/0/root Eva/NNP/2/obj"


@pytest.mark.parametrize(
    "tree, pronoun, expected",
    [
        (f"{MET} and/CC/5/cc thanked/VBD/2/conj her/PRP/5/obj", "her", {("Ana", "CANNOT_LINK")}),
        (f"{MET} near/IN/5/case her/PRP/2/obl", "her", set()),
        (
            "Ana/NNP/2/nsubj asked/VBD/0/root Eva/NNP/2/obj to/TO/5/mark help/VB/2/xcomp her/PRP/5/obj",
            "her",
            {("Eva", "CANNOT_LINK")},
        ),
        (
            "Ana/NNP/2/nsubj tried/VBD/0/root to/TO/4/mark calm/VB/2/xcomp herself/PRP/4/obj",
            "herself",
            {("Ana", "REFLEXIVE")},
        ),
        ("Ana/NNP/2/nsubj sang/VBD/0/root to/IN/4/case herself/PRP/2/obl", "herself", {("Ana", "REFLEXIVE")}),
        (f"{MET} near/IN/5/case herself/PRP/2/obl", "herself", set()),
        (f"{MET} who/WP/5/nsubj liked/VBD/3/acl:relcl her/PRP/5/obj", "her", {("Eva who liked her", "CANNOT_LINK")}),
        ("She/PRP/2/nsubj says/VBZ/0/root Ana/NNP/4/nsubj left/VBD/2/ccomp", "Ana", {("She", "CANNOT_LINK")}),
        ("Her/PRP$/2/nmod:poss son/NN/3/nsubj says/VBZ/0/root Ana/NNP/5/nsubj left/VBD/3/ccomp", "Ana", set()),
        (
            "When/WRB/3/advmod she/PRP/3/nsubj woke/VBD/5/advcl Ana/NNP/5/nsubj sang/VBD/0/root",
            "she",
            {("Ana", "CATAPHORA")},
        ),
    ],
)
def test_binding(tree, pronoun, expected):
    assert {(one, tie) for one, other, tie in pairs_of(of_dependencies(tree)) if other == pronoun} == expected


def test_speech_links_i_and_you_and_keeps_he_from_the_speaker():
    pairs = pairs_of(coref_nb.annotate_texts(['"Hugh, I told you that he lied," said Edith.'])[0])
    assert {
        ("Edith", "I", "SPEAKER"),
        ("Hugh", "you", "HEARER"),
        ("Edith", "he", "CANNOT_LINK"),
    } <= pairs


@pytest.mark.parametrize(
    "text, pair",
    [
        ("Her name is Edith Marsh.", ("Her", "Edith Marsh", "NAME")),
        ("Hugh and I are friends. We took the train.", ("Hugh and I", "We", "SPEAKER")),
        ('"I quit," said Varn finance director Edith Marsh.', ("Varn finance director Edith Marsh", "I", "SPEAKER")),
        ("I know that he lied.", ("I", "he", "CANNOT_LINK")),
    ],
)
def test_what_the_words_settle(text, pair):
    assert pair in pairs_of(coref_nb.annotate_texts([text])[0])


def test_a_participant_points_to_its_earlier_mention_however_far_back():
    said = "I/PRP/2/nsubj agree/VBP/0/root"
    turns = [f"A: {said}", *["B: Rain/NN/2/nsubj fell/VBD/0/root"] * 40, "B: You/PRP/2/nsubj know/VBP/0/root"]
    mentions = mentions_of(of_dependencies("\n".join(turns), f"A: {said}"))
    assert constraints_of(mentions).participants["antecedents"][-2:, 0].tolist() == [0, -1]


def test_a_name_beside_a_noun_is_what_the_mention_is_called():
    corpus = coref_nb.annotate_texts(["I met my sister, Alice Reed."])[0]
    mentions = mentions_of(corpus)
    assert mentions["naming_head"][words_of(mentions).index("my sister , Alice Reed")] == 6


@pytest.mark.parametrize(
    "tree, variant",
    [
        ("the/DT/2/det cook/NN/4/nmod:poss 's/POS/2/case hat/NN/0/root", "the cook"),
        ("saw/VBD/0/root the/DT/1/obj river/NN/1/obj", "the river"),
        ("saw/VBD/0/root ants/NNS/1/obj carrying/VBG/1/advcl leaves/NNS/3/obj ././1/punct", "ants carrying leaves"),
        ("hope/VBP/0/root that/WDT/3/mark helps/VBZ/1/ccomp", "that"),
    ],
)
def test_span_variants_add_what_the_parse_lacks(tree, variant):
    text = analyse(of_dependencies(tree))
    plain, varied = (set(words_of(propose(text, coref_nb.preset(span_variants=on)))) for on in (False, True))
    assert variant in varied - plain and plain < varied


def test_verbs_are_candidates_unless_the_config_says_otherwise():
    text = analyse(of_dependencies("prices/NNS/2/nsubj rose/VBD/0/root"))
    found = [words_of(propose(text, coref_nb.preset(verb_mentions=on))) for on in (True, False)]
    assert found == [["prices", "rose"], ["prices"]]
