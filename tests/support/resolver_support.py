"""Small corpora and models that the resolver's tests share."""

import functools
import re
import tempfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np

import coref_nb
from coref_nb.config import decodes_entities
from coref_nb.corpus.selection import select
from coref_nb.mentions.candidates import candidate_spans
from coref_nb.mentions.document import analyse
from coref_nb.mentions.lexicon import with_attributes
from coref_nb.model.detection import as_detected, propose

sample = functools.cache(coref_nb.read_sample)


@functools.cache
def few_documents():
    return select(sample(), range(6))


@functools.cache
def trained(preset="default", **settings):
    return coref_nb.train(sample(), coref_nb.preset(preset, **settings), threads=1)


def attributed(mentions, trusts_names=False):
    """With attributes, as a model without a lexicon gives them."""
    return with_attributes(as_detected(mentions), np.zeros(len(mentions), np.uint8), trusts_names)


def proposed(corpus, config):
    return attributed(propose(analyse(corpus), config), decodes_entities(config))


@functools.cache
def sample_candidates():
    return attributed(candidate_spans(analyse(sample())), trusts_names=True)


@functools.cache
def sample_mentions():
    return proposed(sample(), coref_nb.preset("sparse-tree"))


def plain(records):
    """Records as objects with plain Python values."""
    return [SimpleNamespace(**dict(zip(records.dtype.names, row, strict=True))) for row in records.tolist()]


@functools.cache
def plain_sample():
    return plain(sample_mentions().text.tokens), plain(sample_mentions().rows)


def read_text(text, suffix):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"corpus.{suffix}"
        path.write_text(text, encoding="utf-8")
        return coref_nb.read(path)


def of_dependencies(*documents):
    """Documents are lines of `word/TAG/head/relation`. A line may start with `Speaker:`."""
    lines = []
    for number, document in enumerate(documents):
        lines.append(f"# newdoc id = d{number}")
        for sentence in document.strip().splitlines():
            words = sentence.split()
            if words[0].endswith(":"):
                lines.append(f"# speaker = {words.pop(0)[:-1]}")
            for index, (word, tag, head, relation) in enumerate((word.split("/") for word in words), start=1):
                lines.append(f"{index}\t{word}\t{word}\tX\t{tag}\t_\t{head}\t{relation}\t_\t_")
            lines.append("")
    return read_text("\n".join(lines) + "\n", "conllu")


def of_trees(*trees, entities=None):
    """One document of bracketed trees with `word/TAG` leaves. `entities` labels single words."""
    lines = ["#begin document (trees); part 000"]
    for tree in trees:
        for index, (opened, word, tag, closed) in enumerate(re.findall(r"((?:\(\w+ )*)(\S+)/([^\s)]+)(\)*)", tree)):
            entity = f"({entities[word]})" if word in (entities or {}) else "*"
            lines.append(f"trees 0 {index} {word} {tag} {opened.replace(' ', '')}*{closed} - - - - {entity} -")
        lines.append("")
    return read_text("\n".join([*lines, "#end document", ""]), "conll")


def words_of(mentions, rows=None):
    rows = range(len(mentions)) if rows is None else rows
    return [mentions.corpus.text(mentions.start[row], mentions.end[row]) for row in rows]


def decisions(corpus):
    """Per document, everything that was predicted, in numbers that do not depend on the other documents."""
    found, documents = corpus.mentions, []
    for document in range(len(corpus)):
        rows, shift = np.flatnonzero(found.document == document), corpus.document_tokens[document]
        places = (column[rows] - shift for column in (found.start, found.end, found.head))
        antecedents = np.where(found.antecedent[rows] >= 0, found.antecedent[rows] - rows[:1], -1)
        columns = (*places, found.entity[rows] - found.entity[rows[:1]], antecedents, found.confidence[rows])
        documents.append([column.tolist() for column in columns])
    return documents


QUICK = coref_nb.preset(
    "ranking-latent",
    window=20,
    feature_set="none",
    templates=["anaphor.fine_type", "anaphor.fine_type + antecedent.fine_type + match", "agreeing_rank + anaphor.kind"],
    margin=1,
    rate=0.3,
)
