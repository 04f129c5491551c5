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
COUNTS_IN = dict.fromkeys(("start", "end", "head", "nodes", "predicate"), "tokens") | {
    "sentence": "sentences",
    "antecedent": "mentions",
}


class DocumentRows(NamedTuple):
    offsets: Array  # one more than there are documents
    columns: dict[str, Array]


Tables = dict[str, DocumentRows]


def moved_nodes(nodes: Array, token_shift: Any, empty_shift: Any = 0) -> Array:
    """Nodes after tokens and empty nodes are renumbered by the given amounts. -1 stays."""
    return np.where(nodes >= 0, nodes + token_shift, np.where(nodes < -1, nodes - empty_shift, -1)).astype(np.int32)


def _moved(table: DocumentRows, shifts: dict[str, Array]) -> dict[str, Array]:
    """The columns, with positions moved by an amount for each table and document."""
    columns, sizes = dict(table.columns), np.diff(table.offsets)
    for field in columns.keys() & COUNTS_IN if table.offsets[-1] else ():
        shift, empty_shift = (shifts[name].repeat(sizes) for name in (COUNTS_IN[field], "empty_nodes"))
        columns[field] = moved_nodes(columns[field], shift, empty_shift)
    return columns


def tables_of(corpus: Corpus, documents: Array | None = None) -> Tables:
    """The rows of the given documents, or of all."""
    documents = np.arange(len(corpus)) if documents is None else documents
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
        rows = ranges(first, stop)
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
