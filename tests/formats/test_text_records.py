"""Raw text with clusters is a corpus."""

import json

import pytest

import coref_nb
from command_line import run
from coref_nb import InputError, InputWarning

TEXT = "Zoë Hart sold her boat. It leaked."
WORDS = ["Zoë", "Hart", "sold", "her", "boat", ".", "It", "leaked", "."]
CHARACTERS = [[[0, 8], [14, 17]], [[14, 22], [24, 26]]]
INCLUSIVE = [[[0, 1], [3, 3]], [[3, 4], [6, 6]]]
MENTIONS = [("Zoë Hart", 0), ("her boat", 1), ("her", 0), ("It", 1)]


def saved(path, *records):
    path.write_text("\n".join(map(json.dumps, records)))
    return path


def mentions_of(corpus):
    found = corpus.mentions
    return [(corpus.text(start, end), e) for start, end, e in zip(found.start, found.end, found.entity, strict=True)]


@pytest.mark.parametrize(
    "record",
    [
        {"text": TEXT, "clusters": CHARACTERS},
        {"text": TEXT, "clusters": CHARACTERS, "sentences": [{"start": 0, "end": 23}], "tokens": 9},
        {"text": TEXT, "clusters": CHARACTERS, "sentences": [[0, 23], [24, 34]]},
        {"text": TEXT, "tokens": WORDS, "clusters": CHARACTERS},
        {"text": TEXT, "tokens": WORDS, "clusters": INCLUSIVE},
        {"tokens": WORDS, "clusters": INCLUSIVE},
        {"text": WORDS, "clusters": [[[0, 2], [3, 4]], [[3, 5], [6, 7]]]},
    ],
)
def test_every_way_of_counting_gives_the_same_mentions(tmp_path, record):
    corpus = coref_nb.read(saved(tmp_path / "a.jsonlines", record | {"id": 7}))
    assert (mentions_of(corpus), corpus.names, corpus.sentence_tokens.tolist()) == (MENTIONS, ("7",), [0, 6, 9])


def test_turns_keep_their_speakers(tmp_path):
    record = {"text": [["Ann", "I left."], ["Bo", "You did."]], "clusters": [[[0, 1], [9, 12]]]}
    corpus = coref_nb.read(saved(tmp_path / "a.jsonl", record))
    assert [corpus.strings[corpus.tokens.speaker[token]] for token in corpus.mentions.start] == ["Ann", "Bo"]


def test_a_mention_inside_a_token_is_widened_with_a_warning(tmp_path):
    with pytest.warns(InputWarning, match="widened: 1, first 'Har'"):
        corpus = coref_nb.read(saved(tmp_path / "a.jsonl", {"text": TEXT, "clusters": [[[4, 7], [13, 17]]]}))
    assert mentions_of(corpus) == [("Hart", 0), ("her", 0)]


def test_of_mentions_that_share_their_tokens_the_longest_stays(tmp_path):
    path = saved(tmp_path / "a.jsonl", {"text": TEXT, "clusters": [[[4, 6], [24, 26]], [[4, 8], [14, 17]]]})
    with pytest.warns(InputWarning, match="left out: 1|widened"):
        assert mentions_of(coref_nb.read(path)) == [("Hart", 0), ("her", 0), ("It", 1)]
        assert coref_nb.score(path, path).conll == 100


@pytest.mark.parametrize("span", [[30, 99], [5, 5], [-1, 3], [3, 4], [0, 10**30], ["0", "3"], [1]])
def test_a_bad_span_is_refused_with_its_line(tmp_path, span):
    path = saved(tmp_path / "a.jsonl", {"text": "", "clusters": []}, {"text": TEXT, "clusters": [[span]]})
    with pytest.raises(InputError, match=r"a\.jsonl:2: "):
        coref_nb.read(path)


@pytest.mark.parametrize("extension", ["conll", "conllu", "jsonlines", "parquet"])
def test_it_is_converted_scored_and_analysed(tmp_path, extension):
    key = saved(tmp_path / "a.jsonl", {"id": "a", "text": TEXT, "clusters": CHARACTERS})
    coref_nb.convert(key, twin := tmp_path / f"b.{extension}")
    assert sorted(mentions_of(coref_nb.read(twin))) == sorted(MENTIONS)
    assert coref_nb.score(key, twin).conll == 100 and len(coref_nb.analyze(key, twin).errors) == 0


def test_predict_takes_it_as_rows_and_writes_a_response(tmp_path):
    key = saved(tmp_path / "a.jsonl", {"text": "Omar sold his boat.", "clusters": [[[0, 4], [10, 13]]], "genre": "x"})
    run("predict", key, "--out", response := tmp_path / "b.jsonl")
    assert json.loads(response.read_text())["genre"] == "x"
    assert json.loads(run("score", key, response, "--json").stdout)["conll"] == 100


def test_it_is_trained_on_whole_or_as_partial(tmp_path):
    path = saved(tmp_path / "a.jsonl", *({"id": n, "text": TEXT, "clusters": CHARACTERS} for n in range(6)))
    model = coref_nb.train(path, coref_nb.preset("default", epochs=2), partial=path)
    assert model.training["documents"] == 12
    assert coref_nb.load(model).resolve(TEXT).get_clusters() == [["Zoë Hart", "her"], ["her boat", "It"]]
