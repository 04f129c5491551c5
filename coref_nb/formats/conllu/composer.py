"""Writing CoNLL-U for documents that were not read from it."""

from functools import partial

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.ragged import any_in_group, group_offsets, owners, ranges, run_starts
from coref_nb.corpus.columns import Corpus, EmptyNodes, Layer, Tokens
from coref_nb.corpus.zeros import node_order, places_of
from coref_nb.formats.common.assembly import column_of, joined, numerals, tabbed, where
from coref_nb.formats.common.losses import Changes
from coref_nb.formats.common.writable import POSITION, TextDocument, local_entities, one_line, safe_texts, safe_words
from coref_nb.formats.conllu.brackets import entity_attributes, head_positions
from coref_nb.formats.conllu.entities import STANDARD_FIELDS
from coref_nb.formats.conllu.layout import MODEL_SYNTAX, PLACEHOLDER_TREES


def new_declarations(corpus: Corpus) -> list[str]:
    """Each document's `global.Entity`, or "" for one that has no coreference."""
    mentions, offsets = corpus.mentions, group_offsets(corpus.mentions.document, len(corpus))
    has_heads = any_in_group(mentions.head != -1, offsets) | corpus.has(Layer.MENTION_HEADS)
    annotated = corpus.has(Layer.COREFERENCE) | (np.diff(offsets) > 0)
    predicted = mentions.antecedent is not None
    return np.where(has_heads | predicted, STANDARD_FIELDS, np.where(annotated, "eid", "")).tolist()


def declaration_line(fields: str) -> bytes:
    return f"# global.Entity = {fields}\n".encode() if fields else b""


def new_labels(corpus: Corpus, heads: Array) -> tuple[Array, Array]:
    """Each mention's id, which no other document of the file has, and the other fields of its bracket."""
    ids = numerals(local_entities(corpus.mentions) + 1, b"d" + POSITION + b".e%d")
    return ids, numerals(heads, b"--%d") * (heads > 0)


def compose_conllu(corpus: Corpus, changes: Changes) -> list[TextDocument]:
    tokens, empty, bounds = corpus.tokens, corpus.empty_nodes, corpus.sentence_tokens
    places, text = places_of(node_order(corpus)), partial(safe_texts, corpus.strings, changes)
    token_rows, empty_rows = places[: corpus.token_count], places[-2 - np.arange(len(empty.after))]
    labels = new_labels(corpus, head_positions(corpus.mentions, places))
    entities = entity_attributes(corpus.mentions, places, *labels, changes)
    document, sentence = owners(corpus.document_tokens), owners(bounds)
    number = np.arange(len(sentence)) - bounds[sentence] + 1
    several_speakers = any_in_group(tokens.speaker != tokens.speaker[bounds[sentence]], bounds)
    parsed = corpus.has(Layer.DEPENDENCIES) | any_in_group(tokens.head >= 0, corpus.document_tokens)
    heads = np.where(parsed[document], np.append(number, 0)[tokens.head], number > 1)
    relations = np.where(parsed[document], text(tokens.relation, b"_"), where(number > 1, b"dep", b"root"))
    words = safe_words(corpus, changes)
    misc = _misc(corpus, entities[token_rows], tokens.speaker * several_speakers[sentence], changes)

    def tags(nodes: Tokens | EmptyNodes) -> list[Array]:
        return [text(ids, b"_") for ids in (nodes.lemma, nodes.universal_tag, nodes.tag, nodes.morphology)]

    lines = np.empty(len(entities), object)
    lines[token_rows] = tabbed(numerals(number), words, *tags(tokens), numerals(heads), relations + b"\t_", misc)
    lines[empty_rows] = tabbed(
        column_of(b"%d.%d" % number for number in zip(empty.after, empty.rank, strict=True)),
        text(empty.word, b"_"),
        *tags(empty),
        b"_\t_\t" + text(empty.dependencies, b"_"),
        column_of((attribute or b"_") + b"\n" for attribute in entities[empty_rows]),
    )
    bodies = column_of(joined(lines, bounds + group_offsets(empty.sentence, len(bounds) - 1)))
    speakers = text(tokens.speaker[bounds[:-1]] * ~several_speakers)
    texts = joined(_comments(corpus, words, speakers) + bodies + b"\n", corpus.document_sentences)
    names = [one_line(name, changes) for name in corpus.names]
    headers = map(_header, names, corpus.parts, new_declarations(corpus), parsed, corpus.has(Layer.MODEL_SYNTAX))
    return [TextDocument(header + (text or b"\n")) for header, text in zip(headers, texts, strict=True)]


def _header(name: bytes, part: int, fields: str, parsed: bool, by_model: bool) -> bytes:
    opening = b"# newdoc id = %s\n" % name if name else b"# newdoc\n"
    notes = (b"# meta::part = %d\n" % part if part else b"") + (b"" if parsed else b"# %s = yes\n" % PLACEHOLDER_TREES)
    return opening + declaration_line(fields) + notes + (b"# %s = yes\n" % MODEL_SYNTAX if by_model else b"")


def _comments(corpus: Corpus, words: Array, speakers: Array) -> Array:
    spaced = corpus.tokens.space_after & ~np.roll(run_starts(owners(corpus.sentence_tokens)), -1)
    number = np.arange(len(speakers)) - corpus.document_sentences[owners(corpus.document_sentences)] + 1
    return (
        where(corpus.starts_paragraph, b"# newpar\n")
        + numerals(number, b"# sent_id = d" + POSITION + b"-s%d\n")
        + column_of(speaker and b"# speaker = %s\n" % speaker for speaker in speakers)
        + column_of(b"# text = %s\n" % text for text in joined(words + where(spaced, b" "), corpus.sentence_tokens))
    )


def _misc(corpus: Corpus, entities: Array, speaker: Array, changes: Changes) -> Array:
    """Each token's last column, to the end of its line."""
    spans, text = corpus.named_entities, partial(safe_texts, corpus.strings, changes, reserved=b"|")
    names = where(corpus.has(Layer.NAMED_ENTITIES)[owners(corpus.document_tokens)], b"|NER=O")
    labels, has_layer = text(spans.label), names != b""
    names[ranges(spans.start, spans.end)] = (b"|NER=I-" + labels).repeat(spans.end - spans.start)
    names[spans.start] = b"|NER=B-" + labels
    items = entities + names * has_layer + where(~corpus.tokens.space_after, b"|SpaceAfter=No")
    items[speaker != 0] += b"|Speaker=" + text(speaker[speaker != 0])
    return column_of((cell.removeprefix(b"|") or b"_") + b"\n" for cell in items.tolist())
