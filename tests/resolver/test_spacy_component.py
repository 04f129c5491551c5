"""The spaCy component, with a real pipeline."""

import subprocess
import sys

import pytest

import coref_nb
from resolver_support import trained

spacy = pytest.importorskip("spacy")
TEXT = "Nora  opened the door.\n\nShe smiled."


@pytest.fixture(scope="module")
def nlp():
    pipeline = pytest.importorskip("en_core_web_sm").load()
    pipeline.add_pipe("coref_nb")
    return pipeline


def groups(doc):
    return {key: [span.text for span in spans] for key, spans in doc.spans.items()}


def test_spans_and_resolved_text_survive_serialising(nlp):
    [stored] = spacy.tokens.DocBin(store_user_data=True, docs=[nlp(TEXT)]).get_docs(nlp.vocab)
    doc = spacy.tokens.Doc(nlp.vocab).from_bytes(stored.to_bytes())
    assert groups(doc) == {"coref_clusters_1": ["Nora", "She"]}
    assert doc._.resolved_text == "Nora  opened the door.\n\nNora smiled."
    assert [list(map(list, cluster)) for cluster in doc._.coref_clusters] == [[[0, 4], [24, 27]]]


def test_the_config_of_fastcoref_is_taken(capfd):
    nlp = spacy.blank("en")
    nlp.add_pipe("coref_nb", config={"device": "cpu", "max_tokens_in_batch": 500, "enable_progress_bar": True})
    assert groups(nlp(TEXT)) == {"coref_clusters_1": ["Nora", "She"]}
    assert capfd.readouterr() == ("", "")


def test_pipe_equals_single_calls(nlp):
    texts = [TEXT, "", " \n", "Omar sold his boat. He misses it."]
    assert [groups(doc) for doc in nlp.pipe(texts, batch_size=3)] == [groups(nlp(text)) for text in texts]


def test_several_processes(nlp):
    assert [doc._.resolved_text for doc in nlp.pipe([TEXT] * 3, n_process=2)] == [nlp(TEXT)._.resolved_text] * 3


def test_a_second_run_replaces_only_its_own_groups(nlp):
    doc = nlp(TEXT)
    doc.spans["coref_clusters_7"] = doc.spans["coref_clusters_gold"] = [doc[:1]]
    assert set(nlp.get_pipe("coref_nb")(doc).spans) == {"coref_clusters_1", "coref_clusters_gold"}


def test_a_saved_blank_pipeline_carries_its_model_and_needs_no_import(tmp_path):
    coref_nb.load_model().save(tmp_path / "own.model")
    blank = spacy.blank("en")
    blank.add_pipe("coref_nb", config={"model": str(tmp_path / "own.model"), "singletons": True})
    assert list(groups(blank(TEXT)).values()) == [["Nora", "She"], ["the door"]]
    blank.to_disk(tmp_path / "pipeline")
    (tmp_path / "own.model").unlink()
    program = "import spacy; print(spacy.load('pipeline')('Omar sold his boat.')._.resolved_text)"
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "Omar sold Omar's boat.\n", done.stderr


def test_what_other_tools_offer(nlp):
    doc = nlp(TEXT, component_cfg={"coref_nb": {"resolve_text": True}})
    assert doc._.has_coref and doc._.coref_resolved == "Nora  opened the door.\n\nNora smiled."
    assert doc.spans["coref_clusters_1"].attrs == {"name": "Nora", "type": "person", "main": 0}
    assert nlp.make_doc(TEXT)._.coref_clusters == nlp("")._.coref_clusters == [] and not nlp("")._.has_coref
    assert next(nlp.pipe([TEXT], component_cfg={"coref_nb": {"resolve_text": False}}))._.resolved_text is None


def test_a_name_that_is_tagged_as_a_noun_keeps_its_capital(nlp):
    doc = nlp.make_doc("Victor waved as he left.")
    for token, tag in zip(doc, "NN VBD IN PRP VBD .".split(), strict=True):
        token.tag_ = tag
    assert nlp.get_pipe("coref_nb")(doc)._.resolved_text == "Victor waved as Victor left."


def test_the_error_handler_gets_only_the_docs_that_fail():
    blank, failed = spacy.blank("en"), []
    blank.add_pipe("coref_nb")
    looped = spacy.tokens.Doc(blank.vocab, ["a", "b"], heads=[1, 0], deps=["dep", "dep"])
    with pytest.raises(coref_nb.InputError):
        list(blank.pipe([looped]))
    blank.set_error_handler(lambda name, component, docs, error: failed.append((name, docs)))
    assert [doc.text for doc in blank.pipe([TEXT, looped, "Hi"])] == [TEXT, "Hi"]
    assert failed == [("coref_nb", [looped])]


def test_bytes_carry_a_model_of_your_own(tmp_path):
    trained("sparse-tree").save(tmp_path / "own.model")
    blank = spacy.blank("en")
    blank.add_pipe("coref_nb", config={"model": str(tmp_path / "own.model")})
    config, data = blank.config, blank.to_bytes()
    (tmp_path / "own.model").unlink()
    again = spacy.lang.en.English.from_config(config).from_bytes(data)
    assert again.get_pipe("coref_nb").resolver.model.fingerprint == trained("sparse-tree").fingerprint
