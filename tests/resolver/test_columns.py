"""The added columns, conversations, and the `entities` command."""

import csv
import io
import json
import pickle
from dataclasses import asdict

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

import coref_nb
from coref_nb import InputError
from coref_nb.commands.app import app
from coref_nb.corpus.conversation import Conversation
from coref_nb.jobs.added import FURTHER_COLUMNS
from coref_nb.resolver.located import LocatedCorpus
from resolver_support import few_documents

CHAT = [{"role": "user", "content": "Omar sold his boat."}, {"role": "assistant", "content": "He misses it."}]
EVERYTHING = {"resolve": True, "columns": FURTHER_COLUMNS[:-1], "chunk_size": 200}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def output(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def columns_of(result):
    def listed(parts):
        return json.loads(json.dumps([asdict(part) for part in parts]))

    hidden = {"token_start", "token_end", "head"}
    return {
        **{name: result.to_dict()[name] for name in ("clusters", "resolved_text", "entities")},
        "mentions": [{name: m[name] for name in m.keys() - hidden} for m in listed(result.mentions)],
        "edits": [edit._asdict() | {"confidence": edit.confidence} for edit in result.edits],
        "quotations": listed(result.quotations),
        "sentences": [{"start": start, "end": end} for start, end in result.sentences],
        "turns": listed(result.turns),
        "chunks": listed(result.chunks(200)),
    }


@pytest.mark.parametrize("options", [{}, {"replace": "all", "representative": lambda cluster: cluster.type}])
def test_the_columns_of_a_batch_equal_each_text_alone(options):
    resolver = coref_nb.load(**options)
    texts = ["", '🙂 "Go," said Zoë. She left.', *LocatedCorpus.spelled_out(few_documents()).texts, " "]
    rows = coref_nb.resolve_batch(pa.table({"text": [*texts, None]}), resolver, **EVERYTHING)
    rows.validate(full=True)
    *rows, null = rows.to_pylist()
    assert rows == [{"text": text, **columns_of(resolver.resolve(text))} for text in texts]
    assert set(null.values()) == {None} and any(row["quotations"] and row["edits"] for row in rows)


def test_chat_messages_equal_pairs():
    resolver = coref_nb.load()
    result = resolver.resolve_dialogue(CHAT)
    assert result == resolver.resolve_dialogue([("a", "Omar sold his boat."), ("b", "He misses it.")])
    assert [(turn.speaker, turn.resolved_text) for turn in result.turns][1] == ("assistant", "Omar misses Omar's boat.")


def test_messages_with_names_parts_and_no_content():
    parts = [{"type": "text", "text": "Look."}, {"type": "image_url", "image_url": {}}]
    text = Conversation.of([{"role": "user", "name": "Ann", "content": parts}, {"role": "tool", "content": None}])
    assert (text, text.turns) == ("Look.\n\n", [(0, 5, "Ann"), (7, 7, "tool")])


@pytest.mark.parametrize(
    "turns, message",
    [
        ("Hi", "a list of turns"),
        (["Hi"], "turn 1 is neither"),
        ([("a", "Hi"), {"role": "user", "utterance": "Hi there"}], "turn 2 has no content"),
        ([{"content": "Hi"}], "names no speaker"),
        ([("a", 3)], "must be a string"),
    ],
)
def test_bad_turns(turns, message):
    with pytest.raises(InputError, match=message):
        coref_nb.load().resolve_dialogue(turns)


@pytest.mark.parametrize("source", ["in.jsonl", "in.parquet"])
def test_predict_and_bulk_take_turns_and_add_the_same_columns(source, tmp_path):
    rows = [{"messages": CHAT}, {"messages": CHAT[:1]}]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    pq.write_table(pa.Table.from_pylist(rows), "in.parquet")
    options = (
        source,
        "--text-column",
        "messages",
        "--resolve",
        "--columns",
        ",".join(FURTHER_COLUMNS[:-1]),
        "--chunk-size=200",
    )
    expected = [row | columns_of(coref_nb.load().resolve_dialogue(row["messages"])) for row in rows]
    assert list(map(json.loads, output("predict", *options, "--to", "jsonl").splitlines())) == expected
    output("bulk", *options, "--out", "shards")
    assert pq.read_table("shards", columns=list(expected[0])).to_pylist() == expected
    with pytest.raises(InputError, match="another chunk size"):
        output("bulk", *options, "--chunk-size=9", "--out", "shards")


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["--columns", "names"], "choose from entities"),
        (["--columns", "entities", "--to", "text"], "no place for entities"),
        (["--min-confidence", "0"], "add --resolve"),
    ],
)
def test_options_that_cannot_work(arguments, message):
    with pytest.raises(InputError, match=message):
        output("predict", "--text", "Hi", *arguments)


def test_the_cast_of_a_collection(tmp_path):
    (tmp_path / "a.txt").write_text('Zoë Berg flew to Oslo. "I am cold," she said.', encoding="utf-8")
    (tmp_path / "b.txt").write_text("We thanked Dr. Zoe Berg.")
    zoe, oslo = json.loads(output("entities", ".", "--json"))
    assert (zoe["name"], zoe["key"], zoe["type"], zoe["other_names"]) == (
        "Zoë Berg",
        "zoe berg",
        "person",
        ["Dr. Zoe Berg"],
    )
    assert (zoe["document_count"], zoe["quotation_count"], oslo["mention_count"]) == (2, 1, 1)
    assert [row["name"] for row in csv.DictReader(io.StringIO(output("entities", ".", "--to", "csv")))] == [
        "Zoë Berg",
        "Oslo",
    ]
    assert [line.split()[:2] for line in output("entities", ".", "--type", "place").splitlines()[1:]] == [
        ["Oslo", "place"]
    ]


def test_half_a_surrogate_pair_is_stored_as_a_replacement_character(tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps({"text": 'Omar left. "Go \ud83d," he said.'}))
    output("predict", "in.jsonl", "--columns", "quotations", "--out", "out.parquet")
    assert pq.read_table("out.parquet")["quotations"].to_pylist()[0][0]["text"] == '"Go \ufffd,"'


def test_a_result_of_a_batch_pickles_and_rewrites_as_one_alone():
    resolver, text = coref_nb.load(representative=lambda cluster: cluster.name.upper()), "Nora said that she won."
    result = resolver.predict(["Omar sold his boat.", text])[1]
    pickled = pickle.dumps(result)
    assert pickle.loads(pickled) == resolver.resolve(text) and b"Omar" not in pickled
    assert result.rewrite("all") == "NORA said that NORA won."
