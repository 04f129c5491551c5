"""Telling a file's format. Its name decides, unless the content begins with a mark that cannot be prose."""

import codecs
import io
import itertools
import json
import re
from enum import StrEnum
from pathlib import PurePath

from coref_nb.base.output import COMPRESSED, StrPath
from coref_nb.config import Markup
from coref_nb.decoding import ENCODING_CURE
from coref_nb.errors import InputError
from coref_nb.formats.common.delimited import find_header
from coref_nb.formats.common.records import has_words, is_unsplit


class Format(StrEnum):
    CONLL = "conll"
    CONLLU = "conllu"
    JSONLINES = "jsonlines"
    PARQUET = "parquet"
    GAP = "gap"
    TEXT = "text"
    JSON_ROWS = "json-rows"
    CSV_ROWS = "csv-rows"
    PARQUET_ROWS = "parquet-rows"

    @property
    def is_corpus(self) -> bool:
        """Whether files of this format hold tokens, rather than raw text."""
        return self in (Format.CONLL, Format.CONLLU, Format.JSONLINES, Format.PARQUET)


MARKUP_EXTENSIONS: dict[str, Markup] = {"md": "markdown", "markdown": "markdown", "mdx": "markdown", "html": "html"}
MARKUP_EXTENSIONS |= {"htm": "html", "xhtml": "html", "srt": "subtitles", "vtt": "subtitles"}
# Each extension's name for `--to`, and the format that it suggests for an input.
_EXTENSIONS = {
    "conll": ("conll", Format.CONLL),
    "conllu": ("conllu", Format.CONLLU),
    "jsonlines": ("jsonlines", Format.JSONLINES),
    **dict.fromkeys(("jsonl", "ndjson", "json"), ("jsonl", Format.JSONLINES)),
    "parquet": ("parquet", Format.PARQUET),
    **{name: (name, Format.CSV_ROWS) for name in ("csv", "tsv")},
    "txt": ("text", Format.TEXT),
    **dict.fromkeys(("html", "htm"), ("html", None)),
}
_SAMPLE_LINES = 20
_GAP_HEAD_BYTES = 4096
_LINE = re.compile(rb"[^\r\n]+")
_BEGIN = re.compile(rb"#begin[ \t]+document\b|#[ \t]+begin[ \t]+document[ \t]*($|\(|.*;[ \t]*part\b)")
_CONLLU_COMMENT = re.compile(rb"#[ \t]*(newdoc$|(newdoc[ \t]+id|sent_id|global\.(Entity|columns))[ \t]*=)")
_CONLLU_ID = re.compile(rb"[0-9]+([-.][0-9]+)?")
_COREFERENCE = re.compile(rb"[-_]|[(|)\w-]*(\([\w-]*[0-9]|[0-9]\))[(|)\w-]{0,200}")
_JSON_OBJECT = re.compile(rb'\s*\{\s*["}]')
_JSON_ARRAY = re.compile(rb'\s*\[\s*\{\s*"')
_SENTENCES = re.compile(rb'"sentences"\s*:\s*\[\s*[\[\]]')
_CLUSTERS = re.compile(rb'"(predicted_)?clusters"\s*:\s*\[')
_GAP_COLUMNS = {"text", "pronoun", "a", "b"}


def format_of_name(path: StrPath) -> Format | None:
    return _by_extension(path)[1]


def target_of_name(path: StrPath) -> str | None:
    return _by_extension(path)[0]


def extension_of(path: StrPath) -> str:
    name = PurePath(str(path).lower())
    return (PurePath(name.stem) if name.suffix in COMPRESSED else name).suffix[1:]


def _by_extension(path: StrPath) -> tuple[str | None, Format | None]:
    extension = extension_of(path)
    return _EXTENSIONS.get("conll" if extension.endswith("conll") else extension, (None, None))  # as in .v4_gold_conll


def is_gap_header(names: list[str]) -> bool:
    lowered = set(map(str.lower, names))
    return _GAP_COLUMNS <= lowered and any(name.endswith("offset") for name in lowered)


def is_parquet(head: bytes, name: str) -> bool:
    return head.startswith(b"PAR1") and (b"\0" in head or not head.isascii() or format_of_name(name) == Format.PARQUET)


def detect(head: bytes, name: str, complete: bool = True, corpus_due: bool = False) -> Format | None:
    """The format of UTF-8 content that begins with `head`; None if that takes more and it is not `complete`.

    Where only a corpus will do (`corpus_due`), a likeness to one is enough.
    Any Parquet file is PARQUET here, since its footer tells what it holds.
    """
    named = format_of_name(name)
    if is_parquet(head, name):
        return Format.PARQUET
    _refuse_binary(head, name)
    if _JSON_OBJECT.match(head):
        return _json_format(head, named, corpus_due) if complete or b"\n" in head.lstrip() else None
    if _JSON_ARRAY.match(head) and named != Format.TEXT:
        return Format.JSON_ROWS
    lines = filter(None, (match[0].removeprefix(codecs.BOM_UTF8).strip() for match in _LINE.finditer(head)))
    comments, rows = [], []
    for line in lines:
        if not line.startswith(b"#"):
            rows = [line, *itertools.islice((row for row in lines if not row.startswith(b"#")), _SAMPLE_LINES)]
            break
        comments.append(line)
    if any(_BEGIN.match(re.sub(rb"^#\s+", b"#", line) if corpus_due else line) for line in comments):
        return Format.CONLL
    if not rows and not complete:
        return None
    if b"pronoun" in head[:_GAP_HEAD_BYTES].lower():
        if find_header(io.StringIO(head[:_GAP_HEAD_BYTES].decode(errors="replace"), newline=""), is_gap_header):
            return Format.GAP
    if any(map(_CONLLU_COMMENT.match, comments)) or _is_conllu(rows):
        return Format.CONLLU
    if named in (Format.CONLL, Format.CONLLU, Format.JSONLINES) and not rows:
        return named
    if _is_conll(rows, named == Format.CONLL, corpus_due):
        return Format.CONLL
    if rows and (named == Format.CONLLU or (corpus_due and len(rows[0].split()) == 10 and b"\t" in rows[0])):
        return Format.CONLLU if _CONLLU_ID.fullmatch(rows[0].split()[0]) else Format.TEXT
    return named if named == Format.CSV_ROWS else Format.TEXT


def _json_format(head: bytes, named: Format | None, corpus_due: bool) -> Format:
    """An object with a text is a row, unless its `sentences` hold words, or a corpus is due and there are clusters."""
    try:
        record = json.JSONDecoder(strict=False).raw_decode(head.decode(errors="replace").lstrip())[0]
    except (ValueError, RecursionError):
        otherwise = Format.TEXT if named == Format.TEXT else Format.JSON_ROWS
        return Format.JSONLINES if _SENTENCES.search(head) else otherwise
    if corpus_due and is_unsplit(record) and _CLUSTERS.search(head):
        return Format.JSONLINES
    sentences = record.get("sentences")
    if not isinstance(sentences, list) or (sentences and not isinstance(sentences[0], list)):
        return Format.JSON_ROWS
    return Format.JSONLINES if has_words(record) or corpus_due or "text" not in record else Format.JSON_ROWS


def _refuse_binary(head: bytes, name: str) -> None:
    if b"\0" in head[:64]:
        cause = "this is binary data, or UTF-16 without a byte-order mark"
        raise InputError(f"{cause}; {ENCODING_CURE.format('utf-16-le')}", name, 1)


def _is_conllu(lines: list[bytes]) -> bool:
    """Ten fields that are numbered and have a head, with `_` for an empty one somewhere."""
    rows = [line.split(b"\t") if line.count(b"\t") == 9 else line.split() for line in lines]
    if not rows or len(rows[0]) != 10 or not any(b"_" in row for row in rows):
        return False
    return bool(_CONLLU_ID.fullmatch(rows[0][0])) and (rows[0][6].isdigit() or rows[0][6] == b"_")


def _is_conll(lines: list[bytes], named_so: bool, corpus_due: bool) -> bool:
    """Whether the lines end in coreference cells, or are numbered words in a file that is named as CoNLL."""
    rows = [line.split() for line in lines]
    marked = [len(row) > 1 and len(row[-1]) < 200 and bool(_COREFERENCE.fullmatch(row[-1])) for row in rows]
    numbered = [len(row) > 1 and any(field.isdigit() for field in row[:3]) for row in rows]
    if named_so:
        return 2 * max(sum(marked), sum(numbered)) > len(rows)
    short = all(numbered) and all(len(row) in (2, 2 + mark) for row, mark in zip(rows, marked, strict=True))
    regular = all(marked) and (all(numbered) or all(len(row) == 2 for row in rows))
    # A list of citations ends each line in brackets, but in a corpus many words are in no mention.
    plain = sum(line[-1:] in b"-_" or (b"\t" in line and not mark) for line, mark in zip(lines, marked, strict=True))
    is_certain = 4 * plain >= len(rows) > 2 and (plain < len(rows) or all(numbered) or plain >= _SAMPLE_LINES)
    return len(rows) > 1 and (regular or (short and any(marked))) and (corpus_due or is_certain)
