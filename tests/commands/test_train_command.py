"""`train` and `inspect` as a user runs them, and explanations of links."""

import dataclasses
import json
import os
import re
import shlex
import signal
import subprocess

import numpy as np
import pytest
from typer.testing import CliRunner

import coref_nb
from command_line import COMMAND, heed_ctrl_c, run
from coref_kernels.linking.arcs import ROOT
from coref_nb.commands.app import app
from coref_nb.datasets.sample import SAMPLE_PATH
from coref_nb.features.phrasing import Phrasebook
from coref_nb.mentions.document import analyse
from coref_nb.model.prediction import detect_mentions, predict, scored_by_stage
from resolver_support import few_documents, of_dependencies, sample, sample_mentions, trained


def invoke(*arguments):
    """Run in this process, which is quicker; an InputError is raised, not printed."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    coref_nb.write(few_documents(), "in.conllu")
    trained().save("m.model")
    return tmp_path


def test_with_no_corpus_it_trains_on_the_sample_and_says_what_to_try(tmp_path):
    done = run("train", cwd=tmp_path)
    assert "model-labelled sample" in done.stderr and "links, epoch 1 of" in done.stderr
    assert float(re.search(r"held-out documents \(.*\): ([\d.]+)", done.stdout)[1]) > 40
    suggestion = shlex.split(done.stdout.partition("Try next: python cli.py ")[2])
    assert "Omar" in run(*suggestion, cwd=tmp_path).stdout


OPTIONS = """--mentions thesis --mention-threshold 0.5 --singletons keep --sieves alias,distance --sieves pronoun
    --window 3 --reach 2 --skip-embedded --feature-set none --templates anaphor.kind,match+alias --induced-templates 3
    --induction-depth 2 --features-from correct --min-count 3 --update perceptron --substructure document
    --gold-arc closest --cost tree --margin 2 --root-loss -0.5 --false-link-loss 0.25 --epochs 1 --threshold 1
    --dropout 0.5 --averaging none --rate 0.5 --decay 0.5 --least-weight 0.5 --clusterer closest-first --link-bias -1
    --no-avoid-clashes --no-entity-pass --folds 2 --seed 7"""


def test_every_setting_is_an_option(folder):
    invoke("train", "in.conllu", *OPTIONS.split())
    config, usage = coref_nb.load_model("coref.model").config, invoke("train", "--help")
    assert (config.sieves, config.templates) == (("alias", "distance", "pronoun"), ("anaphor.kind", "match+alias"))
    assert config.skip_embedded and not config.entity_pass
    for name, value in re.findall(r"--([a-z-]+) +(-?[\w.][\w.-]*)(?=\s|$)", OPTIONS):
        found = getattr(config, name.replace("-", "_"))
        assert name == "sieves" or found == type(found)(value)
    assert all(f"--{field.name.replace('_', '-')}" in usage for field in dataclasses.fields(config))


def test_options_go_over_the_file_and_the_file_over_the_preset_or_base(folder):
    (folder / "c.toml").write_text("epochs = 1\nwindow = 4\n")
    invoke("train", "in.conllu", "--preset", "pair", "--config", "c.toml", "--window", 5)
    assert coref_nb.load_model("coref.model").config == coref_nb.preset("pair", epochs=1, window=5)
    invoke("train", "in.conllu", "--base", "coref.model", "--seed", 1, "--out", "next.model")
    assert coref_nb.load_model("next.model").config == coref_nb.preset("pair", epochs=1, window=5, seed=1)


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("train in.conllu --preset best", "the presets are default, sparse-tree"),
        ("train in.conllu --clusterer best", "one of best-first, closest-first"),
        ("train in.conllu --dropout 2", "from 0 to 1"),
        ("train in.conllu --config absent.toml", "cannot read the config"),
        ("train in.conllu --lexicon absent.txt", "absent.txt"),
        ("train in.conllu --features in.conllu", "Python file"),
        ("train in.conllu --base in.conllu", "not a coref-nb model"),
        ("train in.conllu --out in.conllu", "overwrite an input"),
        ("train --dev in.conllu --out ./in.conllu", "overwrite an input"),
        ("train in.conllu --base m.model --out m.model", "overwrite an input"),
        ("train in.conllu --out absent/m.model", "does not exist"),
        ("inspect m.model --link She", "one of --text and --corpus"),
        ("inspect m.model --link Zzz --corpus in.conllu", "occurs 0 times"),
        ("inspect m.model --link . --corpus in.conllu", "does not take '.' for a mention"),
        ("inspect m.model --link She --corpus in.conllu --document absent", "no document called"),
    ],
)
def test_mistakes_are_explained(folder, arguments, cause):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with pytest.raises(coref_nb.InputError, match=cause):
        invoke(*arguments.split())
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_the_packages_own_files_are_inputs_too(folder, monkeypatch):
    monkeypatch.setattr("coref_nb.model.file.BUNDLED_PATH", folder / "m.model")
    monkeypatch.setattr("coref_nb.datasets.sample.SAMPLE_PATH", folder / "in.conllu")
    for arguments in ("in.conllu --base bundled --out m.model", "--out in.conllu"):
        with pytest.raises(coref_nb.InputError, match="overwrite an input"):
            invoke("train", *arguments.split())


def test_a_model_named_gz_can_be_loaded(folder):
    trained().save("m.model.gz")
    assert coref_nb.load_model("m.model.gz").fingerprint == trained().fingerprint


def test_ctrl_c_stops_training_and_leaves_no_file(tmp_path):
    command = [*COMMAND, "train", SAMPLE_PATH, "--dev", SAMPLE_PATH, "--epochs", "10000", "--threads", "2"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=heed_ctrl_c,
    ) as process:
        assert "epoch 1 of" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        said = process.stderr.read()
    assert process.returncode == 130 and "Traceback" not in said and "epoch 10000" not in said
    assert list(tmp_path.iterdir()) == []


def test_a_closed_pipe_is_quiet(folder):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "inspect", "m.model"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


def test_inspect_shows_a_model_and_its_config_can_be_read_back(folder):
    description = json.loads(invoke("inspect", "m.model", "--json"))
    assert description["bytes"] == (folder / "m.model").stat().st_size
    for name, stage in description["stages"].items():
        assert sum(stage["templates"].values()) == stage["features"] == len(trained().stages[name].keys)
        for feature, count in stage["feature_usage"].items():
            assert count == sum(feature in text.split(" + ") for text in stage["templates"] if "+" in text)
    (folder / "c.toml").write_text(invoke("inspect", "m.model").partition("\nConfig\n")[2].partition("\n\n")[0])
    assert coref_nb.read_config("c.toml", coref_nb.preset("pair")) == trained().config


def test_inspect_explains_a_link_in_words(folder):
    arguments = ("inspect", "m.model", "--text", "Omar sold his boat. He misses it.", "--link", "He")
    assert re.match(r'Chosen \(\d+%\): "He" refers to "(his|Omar)"\n +[+-]\d', invoke(*arguments))
    chosen = json.loads(invoke(*arguments, "--json"))["chosen"]
    assert any("anaphor's fine type: he" in reason["feature"] for reason in chosen["reasons"])


@pytest.mark.parametrize("preset", ["default", "sparse-tree"])
def test_reasons_add_up_to_the_score(preset):
    model, corpus = trained(preset), sample()
    mentions, predicted = detect_mentions(analyse(corpus), model), predict(corpus, model).mentions
    scored = scored_by_stage(mentions, model)
    row_of = {span: row for row, span in enumerate(zip(mentions.start, mentions.end, strict=True))}
    spans, checked = list(zip(predicted.start, predicted.end, strict=True)), 0
    for span, link in list(zip(spans, predicted.antecedent, strict=True))[::60]:
        chosen = coref_nb.explain(model, corpus, *span).chosen
        assert chosen.antecedent == (None if link < 0 else corpus.text(*spans[link]))
        antecedent = ROOT if link < 0 else row_of[spans[link]]
        for stage in scored.keys() & model.stages.keys():
            graph, scores = scored[stage]
            arcs = np.flatnonzero((graph.arcs.anaphor == row_of[span]) & (graph.arcs.antecedent == antecedent))
            if weights := [reason.weight for reason in chosen.reasons if reason.stage == stage]:
                (score,) = scores[arcs] - graph.prior_scores()[arcs]
                assert sum(weights) == pytest.approx(score, rel=1e-4, abs=1e-3)
                checked += 1
    assert checked > 5


def test_a_must_link_is_given_as_the_reason_for_its_link():
    corpus = coref_nb.annotate_texts(["Mary Evans won gold. Evans smiled."])[0]
    _, chosen, runner_up = coref_nb.explain(coref_nb.load_model(), corpus, 5, 6)
    assert (chosen.antecedent, [reason.feature for reason in chosen.reasons]) == ("Mary Evans", ["the same name"])
    assert runner_up is None


def test_a_clash_is_given_as_a_reason():
    corpus = of_dependencies("Ana/NNP/2/nsubj left/VBD/0/root\nIt/PRP/2/nsubj stayed/VBD/0/root")
    _, chosen, runner_up = coref_nb.explain(trained(), corpus, 2, 3)
    (link,) = [choice for choice in (chosen, runner_up) if choice.antecedent == "Ana"]
    assert [reason.weight < 0 for reason in link.reasons if reason.stage == "avoid_clashes"] == [True]


@pytest.mark.parametrize(
    "feature, value, words",
    [
        ("sentence_distance", 6, "sentence distance: 8-15"),
        ("same_preposition", 1, "same preposition: yes"),
        ("followers_match", 1, "followers match: none"),
        ("antecedent.gender", 2, "antecedent's gender: feminine"),
        ("entity_gender", 5, "entity gender: masculine, neuter"),
        ("head_match", 255, None),
    ],
)
def test_values_in_words(feature, value, words):
    assert Phrasebook(sample_mentions().text).phrase(feature, value) == words
