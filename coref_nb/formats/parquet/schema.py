"""The Parquet corpus: a row for each document, whose positions count from its own start. See docs/formats.md."""

import pyarrow as pa

VERSION = 2
VERSION_KEY = b"coref_nb.corpus_version"

_INT, _TEXT = pa.int32(), pa.string()
_SPAN = {"start": _INT, "end": _INT}
_WORD = dict.fromkeys(("word", "lemma", "tag", "universal_tag"), _TEXT)

# The columns that are lists of structs, and the fields of each.
TABLES = {
    "sentences": _SPAN | {"starts_paragraph": pa.bool_()},
    "tokens": {
        **_WORD,
        "head": _INT,
        **dict.fromkeys(("relation", "speaker", "sense"), _TEXT),
        "space_after": pa.bool_(),
        "morphology": _TEXT,
    },
    "mentions": _SPAN
    | {"entity": _INT, "head": _INT, "nodes": pa.list_(_INT), "antecedent": _INT, "confidence": pa.float32()},
    "constituents": _SPAN | {"label": _TEXT},
    "named_entities": _SPAN | {"label": _TEXT},
    "roles": _SPAN | {"label": _TEXT, "predicate": _INT},
    "empty_nodes": {"sentence": _INT, "after": _INT, "rank": _INT, "dependencies": _TEXT}
    | {**_WORD, "morphology": _TEXT},
}
# The fields that version 1 lacks. They are read as having no value, and then taken from the source.
LATER_FIELDS = {"tokens": ("morphology",), "empty_nodes": (*_WORD, "morphology")}
SCHEMA = pa.schema(
    {
        "name": _TEXT,
        "part": _INT,
        "layers": pa.list_(_TEXT),
        "predicted": pa.bool_(),
        **{name: pa.list_(pa.struct(fields)) for name, fields in TABLES.items()},
        "source": pa.struct(dict.fromkeys(("format", "text", "entity_fields"), _TEXT)),
    },
    metadata={VERSION_KEY: str(VERSION)},
)
