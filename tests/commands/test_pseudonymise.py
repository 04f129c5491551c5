import json
import re

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import coref_nb
from command_line import run
from coref_nb.jobs.added import Added
from coref_nb.jobs.predict_files import FilePrediction

TEXT = 'Nora Berg opened the door. She smiled. "I am here," Nora told Omar.'
HIDDEN = 'PERSON_1 opened the door. She smiled. "I am here," PERSON_1 told PERSON_2.'
NAMES = re.compile("nora|berg|omar|xolani", re.IGNORECASE)
EVERY_COLUMN = ("entities", "mentions", "edits", "quotations", "sentences", "turns")


def written(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def predicted(path, target, **added):
    out = path.with_name("out")
    FilePrediction(coref_nb.load(), out, target, Added(pseudonymise=True, **added)).run([str(path)])
    return out


def test_the_text_is_replaced_and_results_describe_it(tmp_path):
    rows = written(tmp_path / "in.jsonl", {"id": 7, "body": TEXT, "stars": 5})
    row = json.loads(run("predict", rows, "--text-column", "body", "--pseudonymise").stdout)
    assert list(row) == ["id", "body", "stars", "clusters"] and (row["id"], row["body"]) == (7, HIDDEN)
    assert [HIDDEN[start:end] for start, end in row["clusters"][0][:2]] == ["PERSON_1", "She"]


def test_labels_are_written_when_asked_for():
    row = json.loads(run("predict", "--text", TEXT, "--pseudonymise", "--columns", "labels").stdout)
    assert row["labels"] == [
        {"label": "PERSON_1", "names": ["Nora Berg", "Nora"]},
        {"label": "PERSON_2", "names": ["Omar"]},
    ]
    assert "add --pseudonymise" in run("predict", "--text", TEXT, "--columns", "labels", status=2).stderr


@pytest.mark.parametrize("target", ["jsonl", "csv", "tsv", "parquet"])
def test_no_column_holds_a_name(tmp_path, target):
    call = {"function": {"name": "find", "arguments": '{"who": "Omar"}'}}
    chat = [{"role": "user", "name": "xolani", "content": TEXT}, {"role": "assistant", "tool_calls": [call]}]
    earlier = {"text": TEXT, "resolved_text": TEXT, "input_entities": [{"key": "nora berg"}]}
    rows = written(tmp_path / "in.jsonl", earlier, {"text": chat}, {"text": [["Xolani", "Hello."]]})
    out = predicted(rows, target, resolve=True, columns=EVERY_COLUMN, chunk_size=30)
    shown = str(pq.read_table(out).to_pylist()) if target == "parquet" else out.read_text()
    assert "PERSON_2" in shown and "assistant" in shown and not NAMES.search(shown)


@pytest.mark.parametrize("target", ["text", "jsonl", "conll", "conllu", "jsonlines", "html"])
def test_no_format_holds_a_name_or_a_file_named_after_one(tmp_path, target):
    (letter := tmp_path / "nora_berg.txt").write_text(TEXT)
    shown = predicted(letter, target).read_text()
    assert "PERSON_2" in shown and not NAMES.search(shown)
    assert target != "text" or shown == HIDDEN


def test_a_page_stays_a_page(tmp_path):
    (page := tmp_path / "in.html").write_text('<p title="Nora">Nora smiled.</p>')
    run("predict", page, "--pseudonymise", "--out", tmp_path / "out.html")
    assert (tmp_path / "out.html").read_text() == '<p title="PERSON_1">PERSON_1 smiled.</p>'


def test_the_sender_of_mail_is_hidden(tmp_path):
    (mail := tmp_path / "in.eml").write_text("From: Xolani Brown <x@x.org>\n\nSee /home/xbrown for it.\n")
    row = json.loads(predicted(mail, "jsonl", columns=("turns",)).read_text())
    assert row["text"] == "See /home/PERSON_1 for it.\n" and not NAMES.search(str(row))


@pytest.mark.parametrize(
    "column",
    [
        pa.array([TEXT], pa.large_string()),
        pa.array([TEXT]).dictionary_encode(),
        pa.array([[{"role": "user", "name": "Xolani", "content": TEXT, "turn": 1}]]),
    ],
    ids=["large", "dictionary", "turns"],
)
def test_parquet_keeps_its_types(tmp_path, column):
    table = pa.table({"text": column, "at": pa.array([1], pa.timestamp("ns"))})
    pq.write_table(table, tmp_path / "in.parquet")
    result = pq.read_table(predicted(tmp_path / "in.parquet", "parquet"))
    assert (
        result.select(["text", "at"]).schema == pq.read_schema(tmp_path / "in.parquet") and result["at"] == table["at"]
    )
    shown = str(result["text"].to_pylist())
    assert "opened the door" in shown and not NAMES.search(shown)


def test_no_file_of_a_bulk_folder_holds_a_name(tmp_path):
    rows = written(tmp_path / "nora_berg.jsonl", {"text": TEXT}, {"id": "Omar", "Nora Berg": 1})
    arguments = "bulk", rows, "--out", tmp_path / "out", "--resolve"
    run(*arguments, "--pseudonymise", status=3)
    assert pq.read_table(tmp_path / "out")["text"].to_pylist() == [HIDDEN]
    for file in (tmp_path / "out").iterdir():
        is_shard = file.suffix == ".parquet"
        shown = (pq.read_table(file).to_pylist(), pq.read_metadata(file).metadata) if is_shard else file.read_text()
        assert not re.search("Nora|nora_|Omar", str(shown)), file
    assert "1 from an earlier run" in run(*arguments, "--pseudonymise", status=3).stdout
    assert "pseudonymise" in run(*arguments, status=2).stderr


@pytest.mark.parametrize("command", ["predict", "bulk"])
def test_a_corpus_is_refused(tmp_path, command):
    coref_nb.write(coref_nb.select(coref_nb.read_sample(), [0]), corpus := tmp_path / "in.conllu")
    assert "no place for pseudonyms" in run(command, corpus, "--pseudonymise", "--out", tmp_path / "o", status=2).stderr


def test_pronouns_still_go_by_gender(tmp_path):
    texts = ["Nora met Omar. He smiled.", "Omar met Nora. He smiled."]
    out = predicted(written(tmp_path / "in.jsonl", *({"text": text} for text in texts)), "jsonl")
    assert [json.loads(line)["clusters"] for line in out.read_text().splitlines()] == [
        [[[13, 21], [23, 25]]],
        [[[0, 8], [23, 25]]],
    ]
