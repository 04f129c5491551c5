"""Other encodings, compression, and files that hold no text."""

import io
import json
import tarfile
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import coref_nb
from bulk_support import SAMPLE, errors_in, rows_in
from command_line import run
from coref_nb import InputError, run_bulk

TEXT = "Chloé Roy paid €5. She didn’t mind."
CSV = f"id,text\r\n1,{TEXT}\r\n"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_error_names_the_option_that_reads_the_file():
    Path("a.csv").write_bytes(CSV.encode("cp1252"))
    error = run("predict", "a.csv", status=2).stderr
    assert "a.csv:2: invalid byte 0xE9" in error and "--encoding cp1252" in error
    assert json.loads(run("predict", "a.csv", "--encoding", "cp1252", "--to", "jsonl").stdout)["text"] == TEXT
    assert "Chloé Roy" in run("entities", "a.csv", "--encoding", "cp1252").stdout


@pytest.mark.parametrize("column", ["text", "résumé"])
def test_a_header_in_another_encoding_is_not_garbled(column):
    Path("a.csv").write_bytes("résumé,text\nHello.,Hello.\n".encode("cp1252"))
    with pytest.raises(InputError, match="a.csv:1: invalid byte 0xE9.*--encoding"):
        run_bulk("a.csv", "out", text_column=column)


def test_bulk_records_the_encoding_and_spares_files_that_state_their_own():
    Path("a.csv").write_bytes(CSV.encode("cp1252"))
    Path("b.csv").write_bytes(CSV.encode("utf-8-sig"))
    Path("c.txt").write_bytes(TEXT.encode("utf-16"))
    pq.write_table(pa.table({"text": [TEXT]}), "d.parquet")
    run("bulk", *(inputs := ["a.csv", "b.csv", "c.txt", "d.parquet"]), "--out", "out", "--encoding", "windows-1252")
    assert [row["text"] for row in rows_in("out")] == [TEXT] * 4
    assert run_bulk(inputs, "out", encoding="cp1252").reused_shards == 1
    with pytest.raises(InputError, match="another encoding setting"):
        run_bulk(inputs, "out")


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16-le", "mac-roman", "UTF8"])
def test_a_corpus_is_converted_from_its_encoding(encoding):
    Path("a.jsonlines").write_bytes('{"sentences": [["Chloé"]]}\n'.encode(encoding))
    coref_nb.convert("a.jsonlines", "b.conll", encoding=encoding)
    assert "Chloé" in Path("b.conll").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "encoding, message",
    [
        ("cp1252", "a.txt:2: invalid byte 0x81: this is not CP1252"),
        ("utf-16", "this is not UTF-16"),
        ("klingon", "not a text encoding"),
        ("hex", "not a text encoding"),
    ],
)
def test_a_wrong_encoding_is_explained(encoding, message):
    Path("a.txt").write_bytes(b"ab\n\x81")
    with pytest.raises(InputError, match=message):
        coref_nb.convert("a.txt", "b.conll", encoding=encoding)


def packed(content, codec):
    with pa.CompressedOutputStream(sink := pa.BufferOutputStream(), codec) as stream:
        stream.write(content)
    return sink.getvalue().to_pybytes()


@pytest.mark.parametrize("codec, extension", [("zstd", "zst"), ("bz2", "bz2")])
def test_compressed_files_are_read_to_their_end(codec, extension):
    corpus, table = Path(f"a.conllu.{extension}"), Path(f"a.csv.{extension}")
    corpus.write_bytes(packed(SAMPLE.read_bytes(), codec))
    assert coref_nb.read(corpus).token_count == coref_nb.read_sample().token_count
    table.write_bytes(packed(CSV.encode(), codec) + packed(b"2,Hello.\n", codec))
    run_bulk(table, "out")
    assert [row["text"] for row in rows_in("out")] == [TEXT, "Hello."]
    corpus.write_bytes(corpus.read_bytes()[:-20])
    with pytest.raises(InputError, match=f"the {codec} data is truncated"):
        coref_nb.read(corpus)
    with pytest.raises(InputError, match="only gzip is written"):
        coref_nb.convert(SAMPLE, f"b.conllu.{extension}")


def zipped(member):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(member, "<a/>")
    return file.getvalue()


def tarred(mode):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode=mode) as archive:
        archive.addfile(tarfile.TarInfo("long-name-" * 8))
    return file.getvalue()


FOREIGN = {
    "a.xlsx": (zipped("[Content_Types].xml"), "an Excel workbook; save each sheet as CSV"),
    "misnamed.csv": (zipped("xl/workbook.xml"), "an Excel workbook"),
    "a.docx": (zipped("word/document.xml"), "a Word document; save it as plain text"),
    "a.xls": (bytes.fromhex("d0cf11e0a1b11ae1"), "an Excel workbook"),
    "a.pdf": (b"%PDF-1.7\n\x81", "a PDF document; extract its text"),
    "a.rtf": (rb"{\rtf1\ansi He left.}", "an RTF document; save it as plain text"),
    "a.zip": (zipped("a.txt"), "a zip archive; unpack it"),
    "a.tar": (tarred("w"), "a tar archive; unpack it"),
    "a.tar.bz2": (tarred("w:bz2"), "a tar archive; unpack it"),
    "a.7z": (b"7z\xbc\xaf\x27\x1c", "a 7z archive; unpack it"),
}


@pytest.mark.parametrize("encoding", [None, "cp1252"])
def test_a_file_that_is_not_text_is_named_for_what_it_is(encoding):
    Path("good.txt").write_text("Hello.")
    for name, (content, _) in FOREIGN.items():
        Path(name).write_bytes(content)
    run_bulk(["good.txt", *FOREIGN], "out", encoding=encoding)
    for error, (_, message) in zip(errors_in("out"), FOREIGN.values(), strict=True):
        assert error["cause"].startswith(f"this file is {message}")
