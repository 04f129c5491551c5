"""Documents that nobody labelled are left out of training."""

import json

import pytest

import coref_nb
from coref_nb import InputWarning

QUICK = coref_nb.preset("default", epochs=1)
WORDS = "Omar sold his boat .".split()


def conllu(name, labelled=True, declared=True):
    marks = {word: "Entity=(1)" for word in ("Omar", "his") if labelled}
    rows = [f"{n}\t{word}" + "\t_" * 7 + f"\t{marks.get(word, '_')}\n" for n, word in enumerate(WORDS, 1)]
    return f"# newdoc id = {name}\n" + "# global.Entity = eid\n" * declared + "".join(rows) + "\n"


def model_bytes(folder, corpus, **options):
    coref_nb.train(corpus, QUICK, **options).save(folder / "model")
    return (folder / "model").read_bytes()


@pytest.fixture
def labelled(tmp_path):
    (path := tmp_path / "labelled.conllu").write_text(conllu("a") + conllu("b", declared=False))
    return path


@pytest.mark.parametrize("extension", ["conllu", "conll", "jsonlines", "parquet"])
def test_unlabelled_documents_do_not_change_the_model(tmp_path, labelled, extension):
    (mixed := tmp_path / "mixed.conllu").write_text(labelled.read_text() + conllu("c", False, False))
    for path in (labelled, mixed):
        coref_nb.convert(path, tmp_path / f"{path.stem}-copy.{extension}", heads=False)
    with pytest.warns(InputWarning, match="left out 1 of 3 training documents"):
        model = model_bytes(tmp_path, tmp_path / f"mixed-copy.{extension}")
    assert model == model_bytes(tmp_path, tmp_path / f"labelled-copy.{extension}")


@pytest.mark.parametrize("role", ["training", "partial"])
def test_unlabelled_files_are_counted(tmp_path, labelled, role):
    (tmp_path / "plain.conllu").write_text(conllu("c", False, False))
    (tmp_path / "rows.jsonl").write_text(json.dumps({"text": "Ann sold her car."}))
    files = [labelled, tmp_path / "plain.conllu", tmp_path / "rows.jsonl"]
    with pytest.warns(InputWarning, match=f"left out 2 of 4 {role} documents .* 2 whole files"):
        model = coref_nb.train(files, QUICK) if role == "training" else coref_nb.train(labelled, QUICK, partial=files)
    assert model.training["documents"] == (2 if role == "training" else 4)


def test_a_document_that_was_labelled_and_has_no_mentions_stays(tmp_path, labelled):
    (tmp_path / "c.conllu").write_text(conllu("c", labelled=False))
    (tmp_path / "d.jsonl").write_text(json.dumps({"text": "It rains.", "clusters": []}))
    assert coref_nb.train([labelled, tmp_path / "c.conllu", tmp_path / "d.jsonl"], QUICK).training["documents"] == 4


def test_unlabelled_dev_documents_are_scored_with_a_warning(tmp_path, labelled):
    (dev := tmp_path / "dev.conllu").write_text(conllu("c") + conllu("d", False, False))
    with pytest.warns(InputWarning, match="dev has 1 document without a coreference layer"):
        coref_nb.train(labelled, QUICK, dev=dev)
