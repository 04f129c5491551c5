"""What the fields of a JSON record or a row say about it."""

from typing import Any

Record = dict[str, Any]
ID_FIELDS = ("id", "ID", "Id", "doc_id", "doc_key", "_id", "url")


def id_of(record: Record) -> str | None:
    return next((str(record[name]) for name in ID_FIELDS if record.get(name) is not None), None)


def has_words(record: Record) -> bool:
    """Whether its `sentences` are lists of words, and not offsets or strings."""
    sentences = record.get("sentences")
    return isinstance(sentences, list) and any(isinstance(s, list) and s and isinstance(s[0], str) for s in sentences)


def is_unsplit(record: Record) -> bool:
    """Whether it has a raw text or flat tokens in place of sentences of words."""
    return not has_words(record) and ("text" in record or ("tokens" in record and "sentences" not in record))
