"""Which spans are mentions, and what is known about each."""

import numpy as np
import pytest

import coref_nb
from coref_kernels.grammar import FineType, Form, Gender, Kind, Number, Tag
from coref_nb.corpus.strings import Strings
from coref_nb.features.catalogue import Catalogue
from coref_nb.features.sets import link_templates
from coref_nb.features.templates import Templates
from coref_nb.language import english
from coref_nb.mentions.candidates import candidate_spans
from coref_nb.mentions.document import analyse
from coref_nb.mentions.mention_set import describe
from coref_nb.model.graphs import link_graph
from hashing_reference import FNV_OFFSET, combine
from resolver_support import attributed, of_dependencies, of_trees, proposed, read_text, sample_candidates, words_of


def detected(corpus, preset="sparse-tree"):
    return proposed(corpus, coref_nb.preset(preset))


@pytest.mark.parametrize(
    "inner, found",
    [
        pytest.param("(NP a/DT cat/NN)", None, id="1: no nested noun phrase"),
        pytest.param("(NP him/PRP)", "him", id="2: pronoun"),
        pytest.param("(NP an/DT Oslo/NNP cat/NN)", "Oslo", id="3: named entity"),
        pytest.param("(NP a/DT Monday/NNP cat/NN)", None, id="3: no other type of entity"),
        pytest.param("(NP a/DT cat/NN 's/POS)", "a cat 's", id="4: possessive"),
        pytest.param("(NP those/DT cats/NNS)", "those cats", id="5: demonstrative"),
        pytest.param("(NP the/DT cat/NN)", "the cat", id="6: definite"),
        pytest.param("(NP Tom/NNP Kitten/NNP)", "Tom Kitten", id="7: proper nouns"),
    ],
)
def test_the_seven_rules_on_constituents(inner, found):
    tree = f"(TOP (S (NP (NP dogs/NNS) (ADJP like/JJ) {inner}) (VP bark/VBP)))"
    corpus = of_trees(tree, entities={"Oslo": "GPE", "Monday": "DATE"})
    assert words_of(detected(corpus)) == [corpus.text(0, corpus.token_count - 1), *filter(None, [found])]


def test_a_noun_phrase_under_a_preposition_is_not_nested():
    corpus = of_trees("(TOP (NP (NP maps/NNS) (PP of/IN (NP rivers/NNS))))")
    assert words_of(detected(corpus)) == ["maps of rivers", "rivers"]


@pytest.mark.parametrize(
    "sentence, found",
    [
        ("a/DT/3/det tram/NN/3/compound stop/NN/0/root", ["a tram stop"]),
        ("his/PRP$/2/nmod:poss boat/NN/3/nsubj sank/VBD/0/root", ["his boat", "his"]),
        ("an/DT/3/det Oslo/NNP/3/compound tram/NN/0/root", ["an Oslo tram", "Oslo"]),
        ("a/DT/2/det cat/NN/4/nmod:poss 's/POS/2/case toy/NN/0/root", ["a cat 's toy", "a cat 's"]),
        ("maps/NNS/0/root of/IN/4/case that/DT/4/det town/NN/1/nmod", ["maps of that town", "that town"]),
        ("Ana/NNP/5/nsubj Ruiz/NNP/1/flat is/VBZ/5/cop the/DT/5/det boss/NN/0/root", ["Ana Ruiz", "the boss"]),
        ("Ravi/NNP/0/root and/CC/3/cc Mei/NNP/1/conj", ["Ravi and Mei", "Ravi", "Mei"]),
    ],
)
def test_the_rules_on_dependencies(sentence, found):
    assert words_of(detected(of_dependencies(sentence))) == found


@pytest.mark.parametrize(
    "documents, found",
    [
        (["It/PRP/3/expl is/VBZ/3/cop late/JJ/0/root"], []),
        (["you/PRP/2/nsubj know/VBP/0/root"], []),
        (["Thank/VB/0/root you/PRP/1/obj", "Know/VB/0/root"], ["you"]),
        (["Ana/NNP/0/root ,/,/4/punct a/DT/4/det vet/NN/1/appos"], ["Ana , a vet"]),
    ],
)
def test_the_slides_leave_out_what_does_not_corefer(documents, found):
    assert words_of(detected(of_dependencies(*documents), "ranking-latent")) == found


@pytest.mark.parametrize(
    "phrase, head, kind, fine_type, form, gender, number",
    [
        ("herself/PRP/0/root", 0, "PRONOUN", "SHE", "REFLEXIVE", "FEMININE", "SINGULAR"),
        ("their/PRP$/0/root", 0, "PRONOUN", "THEY", "POSSESSIVE", "UNKNOWN", "PLURAL"),
        ("you/PRP/0/root", 0, "PRONOUN", "YOU", "PLAIN", "UNKNOWN", "UNKNOWN"),
        ("Mr./NNP/0/root Qzx/NNP/1/flat 's/POS/1/case", 0, "NAME", "NAME", "POSSESSIVE", "MASCULINE", "SINGULAR"),
        ("Mrs./NNP/2/compound Qzx/NNP/0/root", 1, "NAME", "NAME", "PLAIN", "FEMININE", "SINGULAR"),
        ("the/DT/2/det table/NN/0/root", 1, "NOUN", "DEFINITE", "PLAIN", "NEUTER", "SINGULAR"),
        ("some/DT/2/det tables/NNS/0/root", 1, "NOUN", "QUANTIFIED", "PLAIN", "UNKNOWN", "PLURAL"),
        ("my/PRP$/2/nmod:poss aunt/NN/0/root", 1, "NOUN", "POSSESSED", "PLAIN", "FEMININE", "SINGULAR"),
        ("he/PRP/0/root and/CC/3/cc I/PRP/1/conj", 0, "NOUN", "BARE", "PLAIN", "UNKNOWN", "PLURAL"),
        ("that/DT/0/root", 0, "DEMONSTRATIVE", "THIS_THAT", "PLAIN", "NEUTER", "SINGULAR"),
        ("sank/VBD/0/root", 0, "VERB", "VERB", "PLAIN", "NEUTER", "SINGULAR"),
    ],
)
def test_what_a_span_is(phrase, head, kind, fine_type, form, gender, number):
    text = analyse(of_dependencies(phrase))
    (row,) = attributed(describe(text, np.array([0]), np.array([len(text.tokens)]))).rows
    expected = (head, Kind[kind], FineType[fine_type], Form[form], Gender[gender], Number[number])
    assert row[["head", "kind", "fine_type", "form", "gender", "number"]].tolist() == expected


def test_heads_and_hashes_equal_the_reference():
    candidates = sample_candidates()
    words, heads, depths, tags = (candidates.text.column(name).tolist() for name in ("word", "head", "depth", "tag"))
    for start, end, head, text in candidates.rows[["start", "end", "head", "text"]].tolist():
        tops = [at for at in range(start, end) if not start <= heads[at] < end]
        worded = [at for at in tops if not Tag.COMMA <= tags[at] <= Tag.HYPH] or tops
        assert head in worded and depths[head] == min(depths[at] for at in worded)
        expected = FNV_OFFSET
        for word in words[start:end]:
            expected = combine(expected, word)
        assert text == expected


ALL_COLUMNS = """#begin document (nw/x); part 000
nw/x 0 0 Ana   NNP (TOP(S(NP*) -    -  - Joe (PERSON) (ARG0*) (0)
nw/x 0 1 sold  VBD (VP*        sell 01 1 Joe *        (V*)    -
nw/x 0 2 her   PRP$ (NP*       -    -  - Joe *        (ARG1*  (0)
nw/x 0 3 bank  NN  *)          bank -  2 Joe *        *)      -
nw/x 0 4 today NN  (NP*))))    -    -  - Joe (DATE)   (ARGM-TMP*) -

nw/x 0 0 The   DT  (TOP(NP*    -    -  - Joe *        -
nw/x 0 1 bank  NN  *))         bank -  1 Joe *        -

#end document
"""


def test_senses_and_roles_come_from_their_columns():
    mentions, catalogue = detected(read_text(ALL_COLUMNS, "conll")), Catalogue()
    assert words_of(mentions) == ["Ana", "her bank", "her", "today", "The bank"]
    giver, thing, verb, time = english.ROLES.of(Strings.of(["ARG0", "ARG1", "V", "ARGM-TMP"]))[1:].tolist()
    names = ("sense", "previous_role", "next_role", "embedding_level", "embedded_phrases")
    values = {name: catalogue.of_mentions[name].values(mentions).tolist() for name in names}
    assert [sense != 0 for sense in values["sense"]] == [False, True, False, False, True]
    assert values["sense"][1] != values["sense"][4]
    assert values["previous_role"] == [0, verb, verb, thing, 0]
    assert values["next_role"] == [verb, time, time, 0, 0]
    assert (values["embedding_level"], values["embedded_phrases"]) == ([0, 0, 1, 0, 0], [0] * 5)
    graph = link_graph(mentions, coref_nb.preset("sparse-tree"))
    templates = Templates([("shared_roles",)], catalogue)
    from_ana = np.flatnonzero(graph.arcs.antecedent == 0)
    shared = templates.values(templates.basic_features(graph), "shared_roles", from_ana)
    assert shared.tolist() == [1 + 15 * giver + role for role in (thing, thing, time)] + [0]


def test_the_thesis_has_73_basic_features():
    templates = Templates(link_templates(coref_nb.preset("sparse-tree")), Catalogue())
    assert len(templates) == len(templates.features) == 73


@pytest.mark.filterwarnings("ignore::coref_nb.InputWarning")
@pytest.mark.parametrize("name, floor", [("dev.conll.gz", 0.90), ("dev.conllu.gz", 0.93)])
def test_candidates_recall_most_gold_mentions(shared_data, name, floor):
    corpus = coref_nb.read(shared_data / "ontogum" / name)
    gold = set(zip(corpus.mentions.start.tolist(), corpus.mentions.end.tolist(), strict=True))
    for mentions in (detected(corpus), candidate_spans(analyse(corpus))):
        found = set(zip(mentions.start.tolist(), mentions.end.tolist(), strict=True))
        assert len(gold & found) / len(gold) >= floor
