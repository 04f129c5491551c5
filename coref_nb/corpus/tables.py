"""A corpus as tables whose positions count from each document's own start, as Parquet stores it.

In this form a document's rows do not depend on the other documents, so they can be selected, joined and compared.
"""

from typing import Any, NamedTuple

import numpy as np

from coref_kernels.base.repeats import number_by_appearance
from coref_kernels.jit import Array
from coref_nb.base.ragged import offsets_of, owners, pair_keys, ranges
from coref_nb.corpus.building import TEXT_COLUMNS
from coref_nb.corpus.columns import Corpus, EmptyNodes, Mentions, Roles, Spans, Tokens

STRING_FIELDS = (*TEXT_COLUMNS, "label", "dependencies")
# The fields that hold positions, and the table that each counts in. Values below -1 count empty nodes.
COUNTS_IN = dict.fromkeys(("start", "end", "head", "nodes", "predicate"), "tokens")
COUNTS_IN |= {"sentence": "sentences", "antecedent": "mentions"}


class DocumentRows(NamedTuple):
    offsets: Array  # one more than there are documents
    columns: dict[str, Array]


Tables = dict[str, DocumentRows]


def _moved(table: DocumentRows, shifts: dict[str, Array]) -> dict[str, Array]:
    """The columns, with positions moved by an amount for each table and document."""
    columns, sizes = dict(table.columns), np.diff(table.offsets)
    for field in columns.keys() & COUNTS_IN if table.offsets[-1] else ():
        values = columns[field]
        columns[field] = values + shifts[COUNTS_IN[field]].astype(np.int32).repeat(sizes) * (values >= 0)
        if values.min() < -1:
            columns[field] -= shifts["empty_nodes"].repeat(sizes) * (values < -1)
    return columns


def tables_of(corpus: Corpus, documents: Array | None = None) -> Tables:
    """The rows of the given documents, or of all."""
    is_whole, documents = documents is None, np.arange(len(corpus)) if documents is None else documents
    bounds, first_token, empty = corpus.sentence_tokens, corpus.document_tokens, corpus.empty_nodes
    sentences = {"start": bounds[:-1], "end": bounds[1:], "starts_paragraph": corpus.starts_paragraph}
    mentions = {field: column for field, column in vars(corpus.mentions).items() if column is not None}
    first_mention = mentions.pop("document").searchsorted(np.arange(len(corpus) + 1, dtype=np.int32))
    node_offsets, nodes = mentions.pop("node_offsets"), mentions.pop("nodes")
    whole = {
        "sentences": (corpus.document_sentences, sentences),
        "tokens": (first_token, vars(corpus.tokens)),
        "mentions": (first_mention, mentions | {"node_count": np.diff(node_offsets)}),
        "nodes": (node_offsets[first_mention], {"nodes": nodes}),
        "constituents": (corpus.constituents.start.searchsorted(first_token), vars(corpus.constituents)),
        "named_entities": (corpus.named_entities.start.searchsorted(first_token), vars(corpus.named_entities)),
        "roles": (corpus.roles.predicate.searchsorted(first_token), vars(corpus.roles)),
        "empty_nodes": (empty.sentence.searchsorted(corpus.document_sentences), vars(empty)),
    }
    shifts, tables = {name: -offsets[documents] for name, (offsets, _) in whole.items()}, {}
    for name, (offsets, columns) in whole.items():
        first, stop = offsets[documents], offsets[documents + 1]
        rows = slice(None) if is_whole else ranges(first, stop)
        taken = DocumentRows(offsets_of(stop - first), {field: column[rows] for field, column in columns.items()})
        tables[name] = DocumentRows(taken.offsets, _moved(taken, shifts))
    return tables


def corpus_of(tables: Tables, **other_fields: Any) -> Corpus:
    """The inverse of `tables_of`, given the strings and what a corpus has one of for each document."""
    shifts = {name: table.offsets[:-1] for name, table in tables.items()}
    columns = {name: _moved(table, shifts) for name, table in tables.items()}
    mentions, document = columns["mentions"], owners(tables["mentions"].offsets)
    mentions["entity"] = number_by_appearance(pair_keys(document, mentions["entity"]))
    mentions["node_offsets"] = offsets_of(mentions.pop("node_count"))
    return Corpus(
        document_sentences=tables["sentences"].offsets,
        sentence_tokens=np.append(np.int32(0), columns["sentences"]["end"]),
        starts_paragraph=columns["sentences"]["starts_paragraph"],
        tokens=Tokens(**columns["tokens"]),
        mentions=Mentions(document, **mentions, **columns["nodes"]),
        constituents=Spans(**columns["constituents"]),
        named_entities=Spans(**columns["named_entities"]),
        roles=Roles(**columns["roles"]),
        empty_nodes=EmptyNodes(**columns["empty_nodes"]),
        **other_fields,
    )
