"""Files of markup and mail, through the commands."""

import json
from email.message import EmailMessage

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import coref_nb
from command_line import run

PAGES = {
    "a.md": "Nora lost [her] keys. {} swore.\n\n    she left\n\n[her]: /x\n",
    "b.HTML": "<p>Nora lost the keys.<p>{} swore.<textarea>she left",
    "c.srt": "1\n00:00:01,000 --> 00:00:02,000\nNora lost the keys. {} swore. {{she}}\n",
    "d.txt": "Nora lost the keys.\n\n    {} swore.",
}


@pytest.fixture
def pages(tmp_path):
    (tmp_path / "in").mkdir()
    for name, page in PAGES.items():
        (tmp_path / "in" / name).write_text(page.format("She"))
    return tmp_path / "in"


def predicted(*arguments):
    return list(map(json.loads, run("predict", *arguments, "--to=jsonl").stdout.splitlines()))


def test_each_file_of_a_folder_is_read_by_its_extension(pages):
    rows = predicted(pages, "--resolve", "--min-confidence=0")
    assert [row["resolved_text"] for row in rows] == [page.format("Nora") for page in PAGES.values()]
    assert all(row["text"][slice(*row["clusters"][0][-1])] == "She" for row in rows)
    assert predicted(pages / "d.txt", "--markup=markdown")[0]["clusters"] == []


def test_a_page_is_resolved_into_a_page(pages, tmp_path):
    run("predict", pages / "b.HTML", "--resolve", "--min-confidence=0", "--out", tmp_path / "out.html")
    assert (tmp_path / "out.html").read_text() == PAGES["b.HTML"].format("Nora")


def test_bulk_records_the_markup_and_overlap(pages, tmp_path):
    resolver, out = coref_nb.load(min_confidence=0), tmp_path / "out"
    coref_nb.run_bulk(pages, out, resolver, resolve=True, chunk_size=50)
    assert pq.read_table(out)["resolved_text"].to_pylist() == [page.format("Nora") for page in PAGES.values()]
    with pytest.raises(coref_nb.InputError, match="another markup"):
        coref_nb.run_bulk(pages, out, resolver.with_options(markup="html"), resolve=True, chunk_size=50)
    with pytest.raises(coref_nb.InputError, match="another chunk overlap"):
        coref_nb.run_bulk(pages, out, resolver, resolve=True, chunk_size=50, chunk_overlap=5)


def test_columns_count_the_source():
    table = pa.table({"text": ["<h1>Keys</h1><p><b>Nora</b> left. She swore.</p>"]})
    (row,) = coref_nb.resolve_batch(table, coref_nb.load(markup="html"), chunk_size=99).to_pylist()
    assert row["clusters"] == [[[19, 23], [34, 37]]] and row["chunks"][0]["headings"] == ["Keys"]


@pytest.mark.parametrize(
    "body, subtype, charset, transfer",
    [
        ("Zoë sold the café. {} left.\n", "plain", "utf-8", "quoted-printable"),
        ("Zoë sold the café. {} left.\n", "plain", "iso-8859-1", "8bit"),
        ("<p>Zoë sold the café.<p>{} left.<textarea>She\n", "html", "utf-8", "base64"),
    ],
)
def test_mail_is_its_decoded_body_spoken_by_its_sender(body, subtype, charset, transfer, tmp_path):
    message = EmailMessage()
    message["From"] = "Léa Holt <lea@example.org>"
    message.set_content(body.format("She"), subtype, charset, transfer)
    message.add_attachment(b"\0her", "application", "pdf")
    (tmp_path / "a.eml").write_bytes(bytes(message).replace(b"printable\n", b"printable \n"))
    (row,) = predicted(tmp_path / "a.eml", "--resolve", "--min-confidence=0", "--columns=turns")
    assert (row["text"], row["resolved_text"]) == (body.format("She"), body.format("Zoë"))
    assert [turn["speaker"] for turn in row["turns"]] == ["Léa Holt"]


def test_the_sender_does_not_speak_the_mail_that_they_quote(tmp_path):
    body = "I sent the keys. I am sorry.\n\nOn Friday, Nora Reed wrote:\n> I am locked out.\n"
    (tmp_path / "a.eml").write_text(f"From: tom@example.org\n\n{body}")
    (row,) = predicted(tmp_path / "a.eml")
    assert [[body[start:end] for start, end in each] for each in row["clusters"]] == [["I", "I"], ["Nora Reed", "I"]]


def test_mail_without_a_body_is_refused(tmp_path):
    (tmp_path / "a.eml").write_text("Content-Type: image/png\n\nabc")
    assert "a.eml: this message has no text" in run("predict", tmp_path / "a.eml", status=2).stderr
