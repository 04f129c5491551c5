"""Writing CoNLL-U for documents that were not read from it."""

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.ragged import any_in_group, group_offsets, owners, ranges, run_starts
from coref_nb.corpus.columns import Corpus, EmptyNodes, Layer, Tokens
from coref_nb.corpus.zeros import node_order, places_of
from coref_nb.formats.common.assembly import gathered, joined, listed, numerals, repeated
from coref_nb.formats.common.cells import Cells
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


def new_labels(corpus: Corpus, heads: Array) -> tuple[Cells, Cells]:
    """Each mention's id, which no other document of the file has, and the other fields of its bracket."""
    ids = numerals(local_entities(corpus.mentions) + 1, b"d" + POSITION + b".e%d")
    return ids, numerals(heads, b"--%d").only(heads > 0)


def compose_conllu(corpus: Corpus, changes: Changes) -> list[TextDocument]:
    tokens, empty, bounds = corpus.tokens, corpus.empty_nodes, corpus.sentence_tokens
    places, text = places_of(node_order(corpus)), safe_texts(corpus.strings, changes)
    token_rows, empty_rows = places[: corpus.token_count], places[-2 - np.arange(len(empty.after))]
    labels = new_labels(corpus, head_positions(corpus.mentions, places))
    entities = entity_attributes(corpus.mentions, places, *labels, changes)
    document, sentence = owners(corpus.document_tokens), owners(bounds)
    number = np.arange(len(sentence)) - bounds[sentence] + 1
    several_speakers = any_in_group(tokens.speaker != tokens.speaker[bounds[sentence]], bounds)
    parsed = corpus.has(Layer.DEPENDENCIES) | any_in_group(tokens.head >= 0, corpus.document_tokens)
    heads = np.where(parsed[document], np.append(number, 0)[tokens.head], number > 1)
    placeholders = Cells.of([b"\t_\t", b"dep\t_\t", b"root\t_\t"])[~parsed[document] * (1 + (number == 1))]
    relations, words = text(tokens.relation, b"_").only(parsed[document]), safe_words(corpus, changes, text)
    misc = _misc(corpus, entities[token_rows], tokens.speaker * several_speakers[sentence], changes)

    def tags(nodes: Tokens | EmptyNodes) -> list[Cells | bytes]:
        columns = nodes.lemma, nodes.universal_tag, nodes.tag, nodes.morphology
        return [piece for ids in columns for piece in (b"\t", text(ids, b"_"))]

    rest = numerals(heads, b"\t%d\t"), relations, placeholders, misc
    lines = gathered(token_rows, len(entities), numerals(number, b"%d\t"), words, *tags(tokens), *rest, b"\n")
    first = numerals(empty.after, b"%d."), numerals(empty.rank, b"%d\t"), text(empty.word, b"_")
    last = b"\t_\t_\t", text(empty.dependencies, b"_"), b"\t", listed(entities[empty_rows]), b"\n"
    empty_lines = gathered(empty_rows, len(entities), *first, *tags(empty), *last)
    row_sentence = owners(bounds + group_offsets(empty.sentence, len(bounds) - 1))
    bodies = gathered(row_sentence, len(bounds) - 1, lines, empty_lines)
    comments = _comments(corpus, words, text(tokens.speaker[bounds[:-1]] * ~several_speakers))
    documents = gathered(owners(corpus.document_sentences), len(corpus), comments, bodies, b"\n")
    names = [one_line(name, changes) for name in corpus.names]
    headers = map(_header, names, corpus.parts, new_declarations(corpus), parsed, corpus.has(Layer.MODEL_SYNTAX))
    return [TextDocument(header + (documents.raw(n) or b"\n")) for n, header in enumerate(headers)]


def _header(name: bytes, part: int, fields: str, parsed: bool, by_model: bool) -> bytes:
    opening = b"# newdoc id = %s\n" % name if name else b"# newdoc\n"
    notes = (b"# meta::part = %d\n" % part if part else b"") + (b"" if parsed else b"# %s = yes\n" % PLACEHOLDER_TREES)
    return opening + declaration_line(fields) + notes + (b"# %s = yes\n" % MODEL_SYNTAX if by_model else b"")


def _comments(corpus: Corpus, words: Cells, speakers: Cells) -> Cells:
    spaced = corpus.tokens.space_after & ~np.roll(run_starts(owners(corpus.sentence_tokens)), -1)
    number = np.arange(len(speakers)) - corpus.document_sentences[owners(corpus.document_sentences)] + 1
    return joined(
        repeated(b"# newpar\n", corpus.starts_paragraph),
        numerals(number, b"# sent_id = d" + POSITION + b"-s%d"),
        *(repeated(b"\n# speaker = ", speakers.sizes > 0), speakers, b"\n# text = "),
        *(gathered(owners(corpus.sentence_tokens), len(speakers), words, repeated(b" ", spaced)), b"\n"),
    )


def _misc(corpus: Corpus, entities: Cells, speaker: Array, changes: Changes) -> Cells:
    spans, text = corpus.named_entities, safe_texts(corpus.strings, changes, b"|")
    inside, (label, prefix) = ranges(spans.start, spans.end), np.zeros((2, corpus.token_count), np.int32)
    label[inside], prefix[inside], prefix[spans.start] = spans.label.repeat(spans.end - spans.start), 2, 1
    names = joined(Cells.of([b"NER=O", b"NER=B-", b"NER=I-"])[prefix], text(label))
    names = names.only(corpus.has(Layer.NAMED_ENTITIES)[owners(corpus.document_tokens)])
    speakers = joined(repeated(b"Speaker=", speaker != 0), text(speaker))
    return listed(entities, names, repeated(b"SpaceAfter=No", ~corpus.tokens.space_after), speakers)
