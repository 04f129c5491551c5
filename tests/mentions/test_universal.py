"""What the universal profile reads from tags, features and trees."""

import numpy as np
import pytest

from coref_kernels.features.universal import UNIVERSAL, ReportRole, Reports, SetAgreement
from coref_kernels.grammar import Relation
from coref_nb import preset
from coref_nb.corpus.columns import Mentions
from coref_nb.corpus.zeros import as_nodes
from coref_nb.features.universal import fill_universal_pairs
from coref_nb.language.universal import FEMININE, FIRST, MASCULINE, PLURAL, SINGULAR, THIRD
from coref_nb.mentions.candidates import candidate_spans
from coref_nb.mentions.document import analyse
from coref_nb.mentions.mention_set import describe
from coref_nb.mentions.universal_description import MentionType
from coref_nb.model.detection import as_detected
from coref_nb.model.graphs import link_graph
from format_examples import nodes_of, random_corpus
from toy_language import conllu, parsed, stories

# Jana told Petr that she had lost my book, which he had bought.
REPORT = """
    1 Jana PROPN Gender=Fem|Number=Sing 2 nsubj; 2 řekla VERB Person=3 0 root; 3 Petrovi PROPN Gender=Masc 2 iobj;
    4 že SCONJ _ 5 mark; 4.1 _ _ _ 5 nsubj; 5 ztratila VERB Gender=Fem|Number=Sing 2 ccomp;
    6 mou DET Gender=Fem|Number=Plur|Number[psor]=Sing|Person=1|Poss=Yes|PronType=Prs 7 det;
    7 knihu NOUN Gender=Fem|Number=Sing 5 obj; 8 kterou DET PronType=Int,Rel 10 obj;
    9 on PRON Gender=Masc|Person=3|PronType=Prs 10 nsubj; 10 koupil VERB Number=Sing 7 acl:relcl"""


def words_as_mentions(corpus):
    text = analyse(corpus, "universal")
    every = np.arange(len(text.tokens))
    return describe(text, every, every + 1), [text.corpus.text(at, at + 1) for at in every]


def pairs_of(mentions):
    graph = link_graph(as_detected(mentions), preset(sieves=["distance"], window=12, entity_decoding=False))
    fill_universal_pairs(graph, pairs := np.zeros(len(graph.arcs.anaphor), UNIVERSAL))
    return {(i, j): pair for i, j, pair in zip(*graph.arcs[1:], pairs, strict=True) if i >= 0}


def test_pronouns_and_their_agreement():
    mentions, words = words_as_mentions(parsed(conllu(REPORT)))
    columns = (mentions[name] for name in ("mention_type", "persons", "numbers", "genders"))
    facts = dict(zip(words, zip(*columns, strict=True), strict=True))
    assert facts["Ø"] == (MentionType.ZERO, 0, SINGULAR, FEMININE)
    assert facts["mou"] == (MentionType.POSSESSIVE, FIRST, SINGULAR, 0)
    assert facts["kterou"] == (MentionType.RELATIVE, 0, SINGULAR, FEMININE)
    assert facts["on"] == (MentionType.PERSONAL, THIRD, SINGULAR, MASCULINE)


def test_a_zero_possessor_agrees_with_what_its_noun_shows():
    sentence = "1 házuk NOUN Number=Sing|Number[psor]=Plur|Person[psor]=3 0 root; 1.1 _ PRON _ 1 nmod:att"
    mentions, _ = words_as_mentions(parsed(conllu(sentence)))
    assert (mentions["persons"][1], mentions["numbers"][1], mentions["relation"][1]) == (THIRD, PLURAL, Relation.POSS)


def test_possessives_and_zeros_are_candidates():
    candidates = candidate_spans(analyse(parsed(conllu(REPORT)), "universal"))
    spans = {candidates.corpus.text(*span) for span in zip(candidates.start, candidates.end, strict=True)}
    assert {"Ø", "mou", "kterou", "mou knihu", "mou knihu kterou on koupil"} <= spans and "že" not in spans


def test_binding_and_reported_speech():
    mentions, words = words_as_mentions(parsed(conllu(REPORT)))
    pairs = {(words[i], words[j]): pair for (i, j), pair in pairs_of(mentions).items()}
    assert [pairs[one, "mou"]["ud_binding"] for one in ("Ø", "Jana", "Petrovi")] == [1, 2, 0]
    assert pairs["knihu", "kterou"]["ud_binding"] == 4
    assert [pairs[one, "mou"]["ud_voice"] for one in ("Jana", "Petrovi")] == [ReportRole.SAYS, ReportRole.HEARS]
    assert [pairs[one, "on"]["ud_reports"] for one in ("Jana", "mou")] == [Reports.ANAPHOR_ONLY, Reports.SAME]
    assert pairs["Petrovi", "on"]["ud_path_start"] == 1 + Relation.IOBJ


def test_agreement_and_spelling_against_their_definitions():
    compounds = "1 festmiddag NOUN _ 0 root; 2 middag NOUN _ 1 nmod; 3 festival NOUN _ 1 nmod; 4 dag NOUN _ 1 nmod"
    mentions, words = words_as_mentions(parsed(conllu(compounds, REPORT)))

    def shared(one, other):
        count = next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), None)
        return 16 + min(len(one), len(other)) if count is None else count * (count >= 3)

    for (i, j), pair in pairs_of(mentions).items():
        for name in ("gender", "number", "person"):
            one, other = mentions[f"{name}s"][[i, j]]
            due = SetAgreement.SAME if one == other else SetAgreement.OVERLAP if one & other else SetAgreement.CLASH
            assert pair[f"ud_{name}_fit"] == (due if one and other else SetAgreement.UNKNOWN)
        if j < 4:
            assert pair["ud_shared_beginning"] == shared(words[i], words[j])
            assert pair["ud_shared_ending"] == shared(words[i][::-1], words[j][::-1])


def test_subjects_against_a_walk_up_the_tree():
    text = analyse(stories(range(3)), "universal")
    head, relation = text.tokens["head"], text.tokens["relation"]
    subject_of = {head[at]: at for at in np.flatnonzero(relation == Relation.NSUBJ)}
    for token, found in enumerate(text.grammar["subject"]):
        path = [token]
        while head[path[-1]] >= 0:
            path.append(head[path[-1]])
        assert found == next((subject_of[at] for at in path if at in subject_of and subject_of[at] not in path), -1)


@pytest.mark.parametrize("seed", range(20))
def test_spans_of_the_working_copy_map_back_to_nodes(seed):
    corpus = random_corpus(seed, tangled=True)
    text = analyse(corpus, "universal")
    if text.nodes is None:
        assert len(corpus.empty_nodes.after) == 0
        return
    assert np.array_equal(text.corpus.tokens.word[text.nodes >= 0], corpus.tokens.word)
    spans = candidate_spans(text)
    mapped = as_nodes(Mentions.plain(spans["document"], spans.start, spans.end, spans.start, spans.head), text.nodes)
    for row, (start, end) in enumerate(zip(spans.start, spans.end, strict=True)):
        assert list(nodes_of(mapped, row)) == text.nodes[start:end].tolist()
        assert mapped.head[row] in nodes_of(mapped, row)
