"""Damaged files are refused with an InputError, or give a sound corpus that can be written in every format.

Set FUZZ_ROUNDS for a longer run.
"""

import gzip
import io
import json
import os
import random
import re

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from coref_nb import InputError, formats
from coref_nb.corpus.selection import concatenate
from coref_nb.formats.parquet.invariants import check_corpus
from coref_nb.formats.parquet.schema import SCHEMA
from coref_nb.formats.rows.cutting import row_batches
from coref_nb.formats.rows.parsing import parse_rows
from format_examples import FORMATS, GAP, PIECES_RECORD, PRECO_RECORD, TEXTS, random_corpus, saved

pytestmark = pytest.mark.filterwarnings("ignore::coref_nb.InputWarning")

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 150))
PIECES = [
    *(bytes([byte]) for byte in b'()|*-_#=.,:[]{}"\\ \t\n\r019\0\xff'),
    *(b"", b"\n\n", b"(1", b"1)", b"(1)", b"[1/2]", b"[2/2]", b"99999999999", b"-1", b"1.1", b"1-9", b"null", b"[]"),
    *(b"Entity=", b"NER=", b"# newdoc\n", b"# global.Entity = head-eid\n", b"#begin document\n", b"#end document\n"),
    *("é".encode(), "\ufeff".encode(), b"\\ud800"),
]


def damaged(data, chance):
    pattern = chance.choice([rb".", rb"[^\s|]+|.", rb"[^\n]*\n|."])
    units = re.findall(pattern, data, re.DOTALL)
    for _ in range(chance.choice([1, 1, 2, 3, 10])):
        at = chance.randrange(len(units) + 1)
        units[at : at + chance.choice([0, 1, 1, 3])] = [chance.choice(chance.choice([PIECES, units or PIECES]))]
    return b"".join(units[: chance.randrange(len(units) + 1)] if chance.random() < 0.1 else units)


def parsed(data, name):
    return concatenate(batch.parse() for batch in formats.batches_of(formats.Input(io.BytesIO(data), name)))


def try_reading(data, name, folder, chance):
    """Whether the data was read."""
    try:
        corpus = parsed(data, name)
    except InputError as error:
        assert error.file == name
        return False
    check_corpus(corpus)
    format = chance.choice(FORMATS)
    try:
        formats.write(corpus, folder / "out", format)
    except InputError as error:
        assert name.endswith("parquet") and "stored source" in error.cause
        return True
    if corpus.token_count:
        back = parsed((folder / "out").read_bytes(), f"out.{format}")
        assert back.document_tokens.tolist() == corpus.document_tokens.tolist()
    return True


def assert_reads_only_some(samples, spoil, name, folder):
    """Whole samples are read. Of damaged ones, some must be refused, and some that do no harm must be read."""
    assert all(parsed(sample, name).token_count for sample in samples)
    chances = map(random.Random, range(ROUNDS))
    read = [try_reading(spoil(chance.choice(samples), chance), name, folder, chance) for chance in chances]
    assert ROUNDS // 30 <= sum(read) <= ROUNDS - ROUNDS // 30


@pytest.mark.parametrize("format", TEXTS)
def test_text_formats(tmp_path, format):
    formats.write(random_corpus(5, tangled=True), tmp_path / "random", format)
    samples = [TEXTS[format].encode(), (tmp_path / "random").read_bytes()]
    if format == "conll":
        samples += [b"#begin document\n0\tIda\t(1\n1\t#\t\n2\tb\t1)\n\n0\tshe\t(1)\n#end document\n", b"a (1)\nb -\n"]
    if format == "jsonlines":
        samples += [json.dumps(record).encode() for record in (PIECES_RECORD, PRECO_RECORD)]
    assert_reads_only_some(samples, damaged, f"in.{format}", tmp_path)


def test_gzip_and_utf_16(tmp_path):
    samples = [gzip.compress(TEXTS["conll"].encode(), mtime=0), TEXTS["conllu"].encode("utf-16")]
    assert_reads_only_some(samples, damaged, "in", tmp_path)


def test_gap():
    read = 0
    for seed in range(ROUNDS):
        data = damaged(GAP.encode().replace(b"\t", b"\t" if seed % 4 else b";"), random.Random(seed))
        try:
            examples = formats.read_gap(formats.Input(io.BytesIO(data), "in.tsv"))
        except InputError:
            continue
        read += len(examples) > 0
        assert all(text[slice(*span)] in ("Ida", "Raj") for text, span in zip(examples.texts, examples.b, strict=True))
    assert ROUNDS // 30 <= read <= ROUNDS // 2


@pytest.mark.parametrize(
    ("name", "sample"),
    [
        ("in.csv", b'Title\n\nid,text\n1,"a, ""b""\nc"\n2,d\n3,e\n4,f\n5,last\n'),
        ("in.tsv", b'id\ttext\n1\t"a\n2\tb\n3\tc"\n4\td\n5\tlast\n'),
        ("in.json", b'[\n {"text": "a",\n  "n": [1]},\n {"text": "b"},\n {"text": "last"}\n]\n'),
    ],
    ids=["csv", "tsv", "json"],
)
def test_rows(name, sample):
    reached_the_end = 0
    for seed in range(ROUNDS):
        try:
            source = formats.Input(io.BytesIO(damaged(sample, random.Random(seed))), name)
            rows = parse_rows([] if source.format.is_corpus else row_batches(source, None))
        except InputError as error:
            assert error.file == name
            continue
        numbers = sorted(rows.numbers + [failure.row for failure in rows.failures])
        assert numbers == list(range(len(numbers)))
        reached_the_end += rows.texts[-1:] == ["last"]
    assert ROUNDS // 30 <= reached_the_end < ROUNDS


@pytest.fixture
def parquet(tmp_path):
    sources = [formats.read(saved(tmp_path, text)) for text in TEXTS.values()]
    formats.write(concatenate([*sources, random_corpus(5, tangled=True)]), tmp_path / "in.parquet")
    return tmp_path / "in.parquet"


def test_damaged_parquet_bytes(parquet, tmp_path):
    def spoil(whole, chance):
        data = bytearray(whole)
        for _ in range(chance.choice([1, 1, 4])):
            data[chance.randrange(len(data))] = chance.choice([0, 1, 127, 255, chance.randrange(256)])
        return bytes(data if chance.randrange(10) else data[: chance.randrange(len(data))])

    assert_reads_only_some([parquet.read_bytes()], spoil, "in.parquet", tmp_path)


def test_a_flipped_bit_in_parquet_data_never_passes(parquet):
    whole, metadata = parquet.read_bytes(), pq.read_metadata(parquet)
    chunks = [metadata.row_group(0).column(index) for index in range(metadata.num_columns)]
    assert parsed(whole, "in.parquet").token_count
    for chunk in chunks:
        data = bytearray(whole)
        data[(chunk.dictionary_page_offset or chunk.data_page_offset) + chunk.total_compressed_size - 1] ^= 1
        with pytest.raises(InputError, match="corrupted"):
            parsed(bytes(data), "in.parquet")


def altered(value, chance):
    if chance.random() < 0.03 or value in (None, []):
        return None
    if isinstance(value, dict):
        key = chance.choice(list(value))
        return value | {key: altered(value[key], chance)}
    if isinstance(value, list):
        at = chance.randrange(len(value))
        return value[:at] + chance.choice([[], [value[at]] * 2, *[[altered(value[at], chance)]] * 6]) + value[at + 1 :]
    if isinstance(value, str):
        return damaged(value.encode(), chance).decode(errors="replace")
    return (
        not value if isinstance(value, bool) else chance.choice([value + 1, value - 1, 0, -1, -3, 2**31 - 1, -(2**31)])
    )


def test_inconsistent_parquet_values(parquet, tmp_path):
    rows = pq.read_table(parquet).to_pylist()

    def spoil(_, chance):
        buffer, changed = io.BytesIO(), [row or dict.fromkeys(SCHEMA.names) for row in altered(rows, chance) or []]
        pq.write_table(pa.Table.from_pylist(changed, SCHEMA), buffer)
        return buffer.getvalue()

    assert_reads_only_some([parquet.read_bytes()], spoil, "in.parquet", tmp_path)
