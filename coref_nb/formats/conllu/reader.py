"""Reading CoNLL-U."""

from collections.abc import Sequence

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.ragged import any_in_group, group_offsets, ranges, run_starts, tree_depths
from coref_nb.corpus.building import plain_tokens
from coref_nb.corpus.columns import Corpus, EmptyNodes, Layer, Source, Spans
from coref_nb.corpus.strings import Strings
from coref_nb.formats.common.cells import Cells, intern
from coref_nb.formats.conllu import layout as columns
from coref_nb.formats.conllu.entities import field_names, read_entities
from coref_nb.formats.conllu.layout import BAR, MODEL_SYNTAX, NEWDOC, PLACEHOLDER_TREES, ConlluLayout

_TEXTS = {"lemma": columns.LEMMA, "universal_tag": columns.UPOS, "tag": columns.XPOS, "morphology": columns.FEATS}
_OF_EMPTY_NODES = {"word": columns.FORM, "dependencies": columns.DEPS, **_TEXTS}


def parse_conllu(sources: Sequence[Source]) -> Corpus:
    layout = ConlluLayout(sources)
    table, misc = layout.table, layout.misc(layout.token_lines)
    mentions, *_ = read_entities(layout)
    ner = misc.attribute(b"NER", BAR)[1]
    entity_start, entity_end, entity_labels = _named_entities(layout, ner)
    speaker_sentences, speakers = _sentence_comments(layout, b"speaker")
    own_speakers = misc.attribute(b"Speaker", BAR)[1]
    relations = layout.column(columns.DEPREL).without(b"_")
    unparsed = _placeholder_tokens(layout, relations)
    of_empty_nodes = [table.column(layout.empty_lines, index).without(b"_") for index in _OF_EMPTY_NODES.values()]
    texts = [layout.column(columns.FORM), *(layout.column(index).without(b"_") for index in _TEXTS.values())]
    strings, (entity_label, speaker_ids, own_speaker, relation, word, *ids) = intern(
        [entity_labels, speakers.without(b"_"), own_speakers, relations, *texts, *of_empty_nodes]
    )
    head = _heads(layout)
    head[unparsed], relation[unparsed] = -1, 0
    strings, entity_label = _spell_out_person(strings, entity_label, entity_labels)
    speaker = np.zeros(len(layout.sentence_tokens) - 1, np.int32)
    speaker[speaker_sentences] = speaker_ids
    starts_paragraph = np.zeros(len(speaker), np.bool_)
    starts_paragraph[_sentence_comments(layout, b"newpar")[0]] = True
    tokens = plain_tokens(
        word,
        head=head,
        relation=relation,
        speaker=np.where(own_speaker != 0, own_speaker, speaker[layout.token_sentence]),
        space_after=_space_after(layout, misc),
        **dict(zip(_TEXTS, ids, strict=False)),
    )

    def layer(flag: Layer, evidence: Array) -> Array:
        return any_in_group(evidence, layout.sentence_tokens[layout.document_sentences]) * np.uint8(flag)

    layers = layer(Layer.TAGS, (tokens.tag | tokens.universal_tag) != 0) | layer(Layer.NAMED_ENTITIES, ner.sizes > 0)
    layers |= layer(Layer.DEPENDENCIES, tokens.relation != 0)
    by_model = table.line_document[layout.comment_lines[layout.comments.attribute(MODEL_SYNTAX)[1].equals(b"yes")]]
    layers[by_model[layers[by_model] & Layer.DEPENDENCIES.value != 0]] |= np.uint8(Layer.MODEL_SYNTAX)
    document_mentions = group_offsets(mentions.document, len(sources))
    has_mentions = np.diff(document_mentions) > 0
    declared = np.array([bool(source.entity_fields) for source in sources])
    declares_heads = declared & np.array(["head" in field_names(source) for source in sources])
    has_heads = any_in_group(mentions.head != -1, document_mentions) | (declares_heads & ~has_mentions)
    # An earlier document's declaration names the fields, but does not say that this one was annotated.
    annotated = has_mentions | (declared & np.array([b"global.Entity" in source.text for source in sources]))
    has_heads &= annotated
    layers |= annotated * np.uint8(Layer.COREFERENCE) | has_heads * np.uint8(Layer.MENTION_HEADS)
    empty_sentence = layout.sentence_of(layout.empty_lines).astype(np.int32)
    empty_columns = dict(zip(_OF_EMPTY_NODES, ids[len(_TEXTS) :], strict=True))
    return Corpus(
        strings=strings,
        names=_names(layout),
        parts=_parts(layout),
        layers=layers,
        document_sentences=layout.document_sentences,
        sentence_tokens=layout.sentence_tokens,
        starts_paragraph=starts_paragraph,
        tokens=tokens,
        mentions=mentions,
        named_entities=Spans(entity_start, entity_end, entity_label),
        empty_nodes=EmptyNodes(empty_sentence, layout.empty_after, layout.empty_rank, **empty_columns),
        sources=table.sources,
    )


def _names(layout: ConlluLayout) -> tuple[str, ...]:
    names = [""] * len(layout.table.sources)
    rows = np.flatnonzero(layout.comments.attribute(b"newdoc")[0].sizes)
    lines = layout.comment_lines[rows]
    texts = layout.table.whole(lines)
    for row, document in enumerate(layout.table.line_document[lines]):
        if match := NEWDOC.match(texts.raw(row)):
            names[document] = match[1].decode().strip()
    return tuple(names)


def _parts(layout: ConlluLayout) -> Array:
    """CoNLL-U has no parts, so the writer notes them in a comment."""
    parts = np.zeros(len(layout.table.sources), np.int32)
    numbers = layout.comments.attribute(b"meta::part")[1].numbers()
    parts[layout.table.line_document[layout.comment_lines[numbers > 0]]] = numbers[numbers > 0]
    return parts


def _placeholder_tokens(layout: ConlluLayout, relations: Cells) -> Array:
    """The tokens of documents that say their trees are placeholders, unless a parser has since replaced those."""
    lines = layout.comment_lines[layout.comments.attribute(PLACEHOLDER_TREES)[0].sizes > 0]
    documents, bounds = np.unique(layout.table.line_document[lines]), layout.sentence_tokens[layout.document_sentences]
    if len(documents):
        documents = documents[~any_in_group(~relations.equals(b"root") & ~relations.equals(b"dep"), bounds)[documents]]
    return ranges(bounds[documents], bounds[documents + 1])


def _sentence_comments(layout: ConlluLayout, key: bytes) -> tuple[Array, Cells]:
    """The sentences that have a comment with this key, and its values."""
    items, values = layout.comments.attribute(key)
    rows = np.flatnonzero(items.sizes)
    lines = layout.comment_lines[rows]
    sentence = layout.sentence_of(lines)
    inside = sentence < layout.document_sentences[layout.table.line_document[lines] + 1]
    return sentence[inside], values[rows[inside]]


def _heads(layout: ConlluLayout) -> Array:
    cells = layout.column(columns.HEAD)
    number, sentence = cells.numbers(), layout.token_sentence
    size = np.diff(layout.sentence_tokens)[sentence]
    layout.table.refuse(
        ((number < 0) & ~cells.equals(b"_")) | (number > size),
        layout.token_lines,
        lambda row: f"the head {cells.shown(row)} is not in the sentence; write a number from 0 to {size[row]}, or _",
    )
    head = np.where(number > 0, layout.sentence_tokens[sentence] + number - 1, -1).astype(np.int32)
    if len(looping := layout.token_lines[tree_depths(head) < 0]):
        layout.table.fail(looping[0], "this word's heads form a cycle; make them lead to a root (0)")
    return head


def _space_after(layout: ConlluLayout, misc: Cells) -> Array:
    spaced = ~misc.attribute(b"SpaceAfter", BAR)[1].equals(b"No")
    first = np.searchsorted(layout.token_lines, layout.range_lines)
    last = first + layout.range_sizes - 1
    faulty = last >= layout.sentence_tokens[layout.sentence_of(layout.range_lines) + 1]
    faulty[1:] |= first[1:] <= last[:-1]
    cause = "this multiword token overlaps another or runs past its sentence; mend its range"
    layout.table.refuse(faulty, layout.range_lines, cause)
    spaced[ranges(first, last)] = False
    spaced[last] &= ~layout.misc(layout.range_lines).attribute(b"SpaceAfter", BAR)[1].equals(b"No")
    return spaced


def _named_entities(layout: ConlluLayout, values: Cells) -> tuple[Array, Array, Cells]:
    """Spans from BIO, BIOES or BILOU tags, or from runs of one bare label."""
    token = np.flatnonzero(values.without(b"O_").sizes).astype(np.int32)
    tags = values[token]
    prefixed = tags.after(1).begins_with(b"-")
    prefix = np.where(prefixed, tags.data[tags.start], ord("I"))
    labels = Cells(tags.data, tags.start + 2 * prefixed, tags.end)
    starts = run_starts(token - np.arange(len(token))) | run_starts(layout.token_sentence[token])
    starts |= run_starts(intern([labels])[1][0]) | np.isin(prefix, list(b"BSU"))
    starts[1:] |= np.isin(prefix[:-1], list(b"ESLU"))
    return token[starts], token[np.roll(starts, -1)] + 1, labels[starts]


def _spell_out_person(strings: Strings, ids: Array, labels: Cells) -> tuple[Strings, Array]:
    """Taggers trained on CoNLL-2003 write PER for OntoNotes' PERSON."""
    short = labels.equals(b"PER")
    if not short.any():
        return strings, ids
    return strings.extended(Strings.of(["PERSON"])), np.where(short, len(strings) + 1, ids).astype(np.int32)
