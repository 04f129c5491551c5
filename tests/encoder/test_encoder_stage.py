"""The whole path, from training to results, with the smallest real encoder."""

import functools
import json
import os
import pickle
import re
import shutil
import subprocess
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import coref_nb
from coref_nb.base.archive import read_archive, write_archive
from coref_nb.commands.app import app
from coref_nb.encoder.windows import Passage
from coref_nb.model.file import FORMAT_VERSION
from encoder_support import CONFIG, SMALLEST, encodings, needs_torch, small_encoder, small_model
from resolver_support import few_documents, sample

pytestmark = needs_torch
TEXTS = [
    "Omar sold his boat. He misses it.",
    "",
    "The nurse thanked the porters, and they waved at her. " * 20,
    "...",
    "Ines saw the dog and " * 45 + "it saw her.",
]


def outcome(resolver, texts=TEXTS, **options):
    """Down to the last bit of every confidence."""
    return [result.to_dict() for result in resolver.pipe(texts, **options)]


@pytest.fixture
def windows_read(monkeypatch):
    encoder, passages = small_encoder(), []
    read = type(encoder).read
    monkeypatch.setattr(type(encoder), "read", lambda self, passage: passages.append(passage) or read(self, passage))
    return passages


def test_the_network_learns_and_leaves_the_linear_stages_alone():
    corpus, epochs = few_documents(), []
    config = CONFIG.replace(encoder_epochs=25)
    model = coref_nb.train(corpus, config, dev=corpus, encodings=encodings().name, on_epoch=epochs.append)
    scores = [epoch.dev_conll for epoch in epochs if epoch.stage == "network"]
    assert len(scores) == 25 and scores[-1] > max(scores[0] + 3, 90)
    assert [epoch.number for epoch in epochs if epoch.stage == "encoding"][-1] >= len(corpus)
    for name, stage in coref_nb.train(corpus, config.replace(encoder="")).stages.items():
        assert np.array_equal(stage.weights, model.stages[name].weights)


def test_another_scheme_teaches_a_nouns_antecedent_but_not_whether_it_has_one():
    from coref_kernels.grammar import Kind
    from coref_kernels.linking.decoding import Label
    from coref_nb.model.network_choices import choices_of
    from coref_nb.training.cascade import Cascade

    cascade = Cascade(coref_nb.select(sample(), [0, 1]), CONFIG, partial=coref_nb.select(sample(), [2, 3, 4]))
    choices = choices_of([*cascade.stages()][-1].scored, CONFIG)
    labels, mentions = cascade.gold.link_labels(choices, CONFIG, choices.spans), choices.mentions
    is_noun = (mentions["document"] >= 2) & (mentions["kind"] != Kind.PRONOUN)
    assert set(labels[choices.roots[is_noun]]) == {Label.IGNORED}
    assert Label.CORRECT in labels[is_noun[choices.arcs.anaphor]]


def test_training_again_reads_only_what_is_missing_and_gives_the_same_model(windows_read):
    lost, damaged = sorted(Path(encodings().name).glob("*.npz"))[:2]
    lost.unlink()
    damaged.write_bytes(damaged.read_bytes()[:1000])
    again = coref_nb.train(few_documents(), CONFIG, encodings=encodings().name, threads=2)
    assert len(windows_read) == 2 and again.fingerprint == small_model().fingerprint


def test_results_do_not_depend_on_batches_threads_or_storage(tmp_path, monkeypatch):
    resolver = coref_nb.load(small_model(), effort=1)
    expected = outcome(resolver)
    assert expected != outcome(resolver.with_options(effort=0))
    monkeypatch.setattr(small_encoder(), "threads", 3)
    resolver.model.save(tmp_path / "model")
    assert outcome(coref_nb.load(tmp_path / "model"), batch_size=1, threads=2) == expected
    assert outcome(pickle.loads(pickle.dumps(resolver)), TEXTS[::-1]) == expected[::-1]


def test_more_effort_reads_more_windows(windows_read):
    corpus, counts = coref_nb.select(sample(), range(10, 14)), []
    for effort in (0, 0.02, 1):
        windows_read.clear()
        coref_nb.load(small_model(), effort=effort).predict_corpus(corpus)
        counts.append(len(windows_read))
    assert 0 == counts[0] <= counts[1] < counts[2]


def test_a_long_text_is_scored_from_a_few_windows_as_from_all():
    from coref_nb.encoder.inputs import REMEMBERED_WORDS, STORED_TYPES, Inputs, Store
    from coref_nb.encoder.kept_encodings import encoded_windows
    from coref_nb.mentions.document import analyse
    from coref_nb.model.pipeline import NETWORK
    from coref_nb.model.prediction import detect_mentions, score_arcs

    model = coref_nb.load(small_model(), effort=1).model
    corpus = replace(sample(), names=("all",), parts=sample().parts[:1], layers=sample().layers[:1], sources=None)
    corpus = replace(corpus, document_sentences=sample().document_sentences[[0, -1]])
    stage = replace(model.stages["network"], encodings=Path(encodings().name) / "long")
    stage.encodings.mkdir()
    linear = replace(model, stages={name: own for name, own in model.stages.items() if name != NETWORK.name})
    choices = NETWORK.graph(score_arcs(detect_mentions(analyse(corpus), model), linear), model.config)
    scores = stage.score(choices)
    inputs = Inputs(choices, stage.features, model.catalogue)
    store = Store(*map(np.zeros, inputs.shapes(stage.identity.channels, stage.identity.heads, True), STORED_TYPES))
    windows = range(len(inputs.windows.end))
    for window, encoding in enumerate(
        encoded_windows(stage.encoder(), corpus, inputs.windows, windows, stage.encodings)
    ):
        inputs.keep(window, encoding, store)
    assert corpus.token_count > REMEMBERED_WORDS and np.array_equal(stage.scores_of(inputs, windows, store), scores)


def test_prediction_and_training_do_the_same_arithmetic(monkeypatch):
    from coref_nb.encoder import learning, network, stage

    def compared(net, batch):
        scores, learner = network.network_scores(net, batch), learning.Differentiable(net.weights)
        learner.dropped = net.dropped
        for ours, theirs in zip(scores, network.network_scores(learner, batch), strict=True):
            differences.append(np.abs(ours - theirs.detach().numpy()).max())
        return scores

    resolver, differences = coref_nb.load(small_model(), effort=1), []
    monkeypatch.setattr(stage, "network_scores", compared)
    outcome(resolver)
    assert differences and max(differences) < 1e-4


@pytest.mark.parametrize(
    "passage",
    [Passage("", (0, 0)), Passage("a \u200b b", (0, 0, 2, 4, 5)), Passage("qxzjqkvw " * 224, tuple(range(0, 2016, 9)))],
    ids=["no pieces", "words without pieces", "too many pieces"],
)
def test_every_word_gets_a_vector(passage):
    vectors, attention = small_encoder().read(passage)
    assert len(vectors) == len(attention) == len(passage.word_starts) and np.isfinite(vectors).all()
    assert len(vectors) < 224 or len(np.unique(vectors, axis=0)) == 224


def test_a_folder_serves_only_if_it_holds_the_same_encoder(tmp_path, capfd):
    import transformers

    encoder = transformers.AutoModel.from_pretrained(SMALLEST)
    for name in ("same", "other"):
        transformers.AutoTokenizer.from_pretrained(SMALLEST).save_pretrained(tmp_path / name)
        encoder.save_pretrained(tmp_path / name)
        next(encoder.parameters()).data[5, 5] += 1
    expected = outcome(coref_nb.load(small_model(), effort=1), TEXTS[:1])
    capfd.readouterr()
    assert outcome(coref_nb.load(small_model(), effort=1, encoder=tmp_path / "same"), TEXTS[:1]) == expected
    assert capfd.readouterr() == ("", "")
    with pytest.raises(coref_nb.InputError, match="not the encoder that this model was trained with"):
        coref_nb.load(small_model(), encoder=tmp_path / "other")


def test_a_saved_model_names_a_revision_and_neither_a_device_nor_a_folder(tmp_path):
    from coref_nb.encoder.hub import file_of

    shutil.copytree(file_of(SMALLEST, "config.json").parent, copy := tmp_path / "copy")
    model = coref_nb.load(small_model(), device="cpu:0", encoder=copy).model
    sent = pickle.loads(pickle.dumps(model)).stages["network"]
    assert (sent.device, sent.folder) == ("cpu:0", str(copy))
    model.save(tmp_path / "model")
    shutil.rmtree(copy)
    stage = coref_nb.load(tmp_path / "model").model.stages["network"]
    assert re.fullmatch(f"{SMALLEST}@[0-9a-f]{{40}}", stage.source) and (stage.device, stage.folder) == ("auto", None)


def test_training_with_dev_loads_the_encoder_once(tmp_path, monkeypatch):
    from coref_nb.encoder import pretrained

    loads = functools.lru_cache(pretrained.Encoder)
    monkeypatch.setattr(pretrained, "_kept_encoder", loads)
    coref_nb.write(coref_nb.select(sample(), range(2)), path := tmp_path / "in.conllu")
    options = [
        "--dev",
        path,
        "--encoder",
        SMALLEST,
        "--encoder-epochs",
        1,
        "--device",
        "cpu:0",
        "--out",
        tmp_path / "m",
    ]
    assert CliRunner().invoke(app, list(map(str, ["train", path, *options]))).exit_code == 0
    assert loads.cache_info().misses == 1


def test_a_cached_encoder_needs_neither_the_hub_nor_pytorch(tmp_path):
    class Unavailable(BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append(self.path)
            self.send_error(503)

        do_GET = do_HEAD

    requests = []
    small_model().save(tmp_path / "model")
    code = f"""import sys, coref_nb
assert coref_nb.load(sys.argv[1], effort=1, device="cpu").resolve({TEXTS[0]!r}).clusters and "torch" not in sys.modules
coref_nb.load(sys.argv[1], device="cpu:0")"""
    with HTTPServer(("127.0.0.1", 0), Unavailable) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        variables = os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
        coref_nb.load(small_model(), device="cpu:0")
        done = subprocess.run([sys.executable, "-c", code, tmp_path / "model"], env=variables, capture_output=True)
        hub.shutdown()
    assert (done.returncode, done.stderr, requests) == (0, b"", [])


@pytest.mark.parametrize(("name", "value"), [("effort", 2), ("effort", "full"), ("device", "abacus"), ("encoder", ".")])
def test_bad_options_are_refused_on_loading(name, value):
    with pytest.raises(coref_nb.InputError, match=name):
        coref_nb.load(small_model(), **{name: value})


@pytest.mark.parametrize("damage", ["shape", "value", "feature"])
def test_a_damaged_network_is_refused(tmp_path, damage):
    small_model().save(path := tmp_path / "model")
    meta, arrays = read_archive(path, "model", FORMAT_VERSION)
    if damage == "feature":
        pairs = next(stage for stage in meta["stages"] if stage["name"] == "network")["features"]["of_pairs"]
        pairs["unheard_of"] = pairs.pop("alias")
    else:
        arrays["network.word"] = arrays["network.word"][1:] if damage == "shape" else arrays["network.word"] * np.nan
    write_archive(path, "model", FORMAT_VERSION, meta, arrays)
    with pytest.raises(coref_nb.InputError, match="do not fit together"):
        coref_nb.load_model(path)


@pytest.mark.parametrize("preset", ["antecedent-tree", "pair"])
def test_the_papers_presets_take_an_encoder(preset):
    config = coref_nb.preset(preset, epochs=3, encoder=SMALLEST, encoder_epochs=1)
    resolver = coref_nb.load(coref_nb.train(few_documents(), config, encodings=encodings().name), effort=1)
    with_network, without = (
        coref_nb.score(few_documents(), each.predict_corpus(few_documents())).conll
        for each in (resolver, resolver.with_options(effort=0))
    )
    assert with_network > without - 5 > 40


def test_given_mentions_keep_their_spans():
    spans = [(0, 4), (10, 13), (14, 18), (20, 22), (30, 32)]
    result = coref_nb.load(small_model(), effort=1, singletons=True).resolve(TEXTS[0], mentions=spans)
    assert sorted(span for cluster in result.get_clusters(as_strings=False) for span in cluster) == spans


def test_the_commands(tmp_path, monkeypatch):
    def invoke(*arguments):
        done = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout

    monkeypatch.chdir(tmp_path)
    coref_nb.write(coref_nb.select(sample(), range(3)), "in.conllu")
    small_model().save("base.model")
    assert "coref.model.encodings" in invoke("train", "in.conllu", "--base", "base.model", "--encoder", SMALLEST)
    assert list(Path("coref.model.encodings").glob("*.npz"))
    options = ("--model", "coref.model", "--effort", "1", "--device", "cpu")
    expected = coref_nb.load("coref.model", effort=1).resolve(TEXTS[0]).get_clusters(as_strings=False)
    row = json.loads(invoke("predict", *options, "--text", TEXTS[0], "--to", "jsonl"))
    assert expected and row["clusters"] == json.loads(json.dumps(expected))
    Path("in.jsonl").write_text(json.dumps({"text": TEXTS[0]}))
    assert json.loads(invoke("bulk", "in.jsonl", "--out", "out", "--json", *options))["failures"] == 0
    assert SMALLEST in invoke("inspect", "coref.model")


def test_spacy_keeps_the_model_and_its_options(tmp_path):
    spacy = pytest.importorskip("spacy")
    import coref_nb.spacy_component  # noqa: F401

    small_model().save(tmp_path / "model")
    nlp = spacy.blank("en")
    nlp.add_pipe("coref_nb", config={"model": str(tmp_path / "model"), "effort": 1.0})
    nlp.to_disk(tmp_path / "pipeline")
    (tmp_path / "model").unlink()
    loaded = spacy.load(tmp_path / "pipeline")
    assert loaded(TEXTS[0])._.coref_clusters == nlp(TEXTS[0])._.coref_clusters != []
    assert loaded.get_pipe("coref_nb").resolver.model.stages["network"].effort == 1
