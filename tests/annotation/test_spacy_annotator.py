import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from annotation_checks import arcs, assert_well_formed, column, described, entities
from annotator_accuracy import agreement
from coref_nb.annotation import annotate, annotate_texts
from coref_nb.annotation.spacy_docs import corpus_of_docs
from coref_nb.annotation.spacy_pipeline import Pipeline
from coref_nb.annotation.training import with_model_entities
from coref_nb.corpus.building import from_sentences
from coref_nb.corpus.columns import Layer
from coref_nb.corpus.selection import select
from coref_nb.errors import InputError
from coref_nb.formats import read

spacy = pytest.importorskip("spacy")
SMALL = "spacy:en_core_web_sm"
needs_model = pytest.mark.skipif(not spacy.util.is_package("en_core_web_sm"), reason="en_core_web_sm is not installed")


def doc_of(tree, **more):
    """A Doc from `word/tag/relation/head` items."""
    words, tags, relations, heads = map(list, zip(*(item.split("/") for item in tree.split(" ")), strict=True))
    return spacy.tokens.Doc(spacy.Vocab(), words, tags=tags, deps=relations, heads=list(map(int, heads)), **more)


@pytest.mark.parametrize(
    ("clear", "universal"),
    [
        (
            "saw/VBD/ROOT/0 owner/NN/dobj/0 of/IN/prep/1 boats/NNS/pobj/2 at/IN/prep/0 noon/NN/pobj/4",
            "saw root ROOT; owner obj saw; of case boats; boats nmod owner; at case noon; noon obl saw",
        ),
        (
            "She/PRP/nsubj/1 is/VBZ/ROOT/1 not/RB/neg/1 a/DT/det/4 vet/NN/attr/1",
            "She nsubj vet; is cop vet; not advmod vet; a det vet; vet root ROOT",
        ),
        (
            "He/PRP/nsubj/1 was/VBD/ROOT/1 out/IN/prep/1 of/IN/prep/2 town/NN/pobj/3",
            "He nsubj town; was cop town; out case town; of case town; town root ROOT",
        ),
        ("There/EX/expl/1 is/VBZ/ROOT/1 rain/NN/attr/1", "There expl is; is root ROOT; rain nsubj is"),
        (
            "Ann/NNP/ROOT/0 ,/,/punct/0 Bo/NNP/conj/0 and/CC/cc/2 Cy/NNP/conj/2",
            "Ann root ROOT; , punct Bo; Bo conj Ann; and cc Cy; Cy conj Ann",
        ),
        (
            "fined/VBN/ROOT/0 by/IN/agent/0 us/PRP/pobj/1 for/IN/prep/0 lying/VBG/pcomp/3",
            "fined root ROOT; by case us; us obl:agent fined; for mark lying; lying advcl fined",
        ),
        (
            "owner/NN/ROOT/0 of/IN/case/2 oars/NNS/nmod/0 and/CC/cc/4 boats/NNS/conj/2",
            "owner root ROOT; of case oars; oars nmod owner; and cc boats; boats conj oars",
        ),
    ],
)
def test_trees_take_the_universal_shape(clear, universal):
    corpus, _, _ = corpus_of_docs([doc_of(clear)])
    assert arcs(corpus) == universal.split("; ")


def test_a_personal_name_is_headed_by_its_first_word():
    tree = "to/IN/ROOT/0 Ana/NNP/compound/2 Li/NNP/compound/3 Wu/NNP/pobj/0"
    corpus, _, _ = corpus_of_docs([doc_of(tree, ents=["O", "B-PERSON", "I-PERSON", "I-PERSON"])])
    assert arcs(corpus) == ["to case Ana", "Ana root ROOT", "Li flat Ana", "Wu flat Ana"]


def test_white_space_is_left_out_and_its_dependents_go_to_its_head():
    corpus, start, _ = corpus_of_docs([doc_of("Go/VB/ROOT/0 \n/_SP/dep/0 now/RB/advmod/1")])
    assert arcs(corpus) == ["Go root ROOT", "now advmod Go"] and start.tolist() == [0, 5]


def test_bare_docs_get_sentences_and_leave_the_rest_to_the_built_in_annotator():
    corpus, _, _ = corpus_of_docs(spacy.blank("en").pipe(["", "Omar left.\n\nHe ran. She hid.", " "]))
    assert corpus.sentence_tokens.tolist() == [0, 3, 6, 9] and corpus.starts_paragraph.tolist() == [True, True, False]
    assert not corpus.layers.any()
    assert_well_formed(annotate(corpus))
    assert len(corpus_of_docs([])[0]) == 0


@needs_model
def test_raw_text_keeps_code_point_offsets():
    texts = ["  🙂 \ud800  Maria Lopez lives in Paris.\r\n\r\nShe is a vet.", "", " "]
    corpus, start, end = annotate_texts(texts, SMALL)
    assert_well_formed(corpus)
    assert [texts[0][a:b] for a, b in zip(start, end, strict=True)][2:] == column(corpus, "word")[2:]
    assert {"in case Paris", "She nsubj vet"} <= set(arcs(corpus)) and ("Paris", "GPE") in entities(corpus)


@needs_model
def test_given_tokens_and_sentences_are_kept():
    before = from_sentences([[["Omar", "left", ".", "He", "ran"], ["home", " ", ""]], []], clusters=[[[(0, 1)]], None])
    after = annotate(before, SMALL)
    assert_well_formed(after)
    assert column(after, "word") == column(before, "word") and after.sentence_tokens.tolist() == [0, 5, 8]
    assert column(after, "lemma")[1] == "leave" and after.mentions is before.mentions


@needs_model
def test_labelling_entities_changes_nothing_else():
    corpus = with_model_entities(from_sentences([["She lives in Paris .".split()]]), "en_core_web_sm")
    assert entities(corpus) == [("Paris", "GPE")] and corpus.layers.tolist() == [Layer.NAMED_ENTITIES]


@needs_model
def test_a_text_longer_than_spacy_allows_is_one_document():
    nlp = spacy.load("en_core_web_sm")
    nlp.max_length = 60
    text = "Omar sold his boat. " * 10 + "x" * 150 + " and so on" * 20
    corpus, start, end = Pipeline(nlp).annotate_texts([text])
    assert_well_formed(corpus)
    assert [text[a:b] for a, b in zip(start, end, strict=True)] == column(corpus, "word")
    assert "".join(column(corpus, "word")) == text.replace(" ", "")
    assert len(corpus) == 1 and arcs(corpus).count("boat obj sold") == 10


@needs_model
def test_threads_get_the_results_of_one_batch():
    texts = [f"Lena bought {count} boats from Ravi. She sold them." for count in range(12)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda text: described(annotate_texts([text], SMALL)[0])[0], texts))
    assert found == described(annotate_texts(texts, SMALL)[0])


@needs_model
@pytest.mark.filterwarnings("ignore::coref_nb.errors.InputWarning")
def test_converted_trees_mostly_agree_with_a_treebank(shared_data):
    gold = select(read([shared_data / "ontogum" / "dev.conllu.gz"]), range(0, 30, 5))
    assert agreement(gold, annotate(gold, SMALL))["uas"] > 72


def test_a_missing_pipeline_gets_the_command_that_fetches_it():
    with pytest.raises(InputError, match="python -m spacy download en_absent"):
        annotate_texts(["Hello."], "spacy:en_absent")


def test_a_folder_that_is_no_pipeline_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot load"):
        annotate_texts(["Hello."], f"spacy:{tmp_path}")


def test_missing_spacy_gets_the_command_that_installs_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(InputError, match=r"pip install 'coref-nb\[spacy\]'"):
        annotate_texts(["Hello."], "spacy:en_never_loaded")
