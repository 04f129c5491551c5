"""Features of one mention that come from its form, its sentence and its place in the document."""

import numpy as np

from coref_kernels.features import next_tokens as next_
from coref_kernels.grammar import (
    ADJECTIVES,
    NOUNS,
    PROPER_NOUNS,
    FineType,
    Gender,
    Kind,
    Number,
    Relation,
    SemanticClass,
    Tag,
    WordClass,
    among,
    bucket,
    members,
)
from coref_kernels.jit import Array, helper, kernel, min

_BYTES = (
    *("extraposition", "precedes_pronoun", "pronoun_or_kind", "length", "is_pronoun", "is_name", "pronoun_gender"),
    *("pronoun_number", "depth", "speech", "entity_edges", "inner_marks", "place_in_sentence", "sentence_length"),
    *("place_in_document", "document_length", "person_of_narration", "next_pronoun_distance"),
    *("next_demonstrative_distance", "syntax_origin"),
)
SURROUNDINGS = np.dtype([("ancestry", "u2"), ("complements", "u2")] + [(name, "u1") for name in _BYTES])
_FAR, _SOON, _EXTRAPOSITION_REACH = 1 << 20, 31, 9
_ENDS_CLAUSE, _WH_WORDS = members(Tag.COMMA, Tag.COLON, Tag.PERIOD, Tag.CC), members(Tag.WP, Tag.WDT, Tag.WRB)
R = Relation
_COMPLEMENTS = np.array(
    [1 << R.COP, 1 << R.CSUBJ | 1 << R.CCOMP, 1 << R.XCOMP | 1 << R.ADVCL, 1 << R.ACL | 1 << R.RELCL, 1 << R.OBJ]
)


@helper
def _ancestry(tokens: Array, mention: np.record) -> int:
    """The direction and tag of the head's governor, and of that word's governor."""
    governor = mention.governor
    if governor < 0:
        return 0
    above = tokens[governor].head
    of_above = 2 * tokens[above].tag + (above > governor) if above >= 0 else 0
    return (2 * tokens[governor].tag + (governor > mention.head)) << 8 | of_above


@helper
def _extraposition(tokens: Array, at: int, stop: int) -> int:
    """What opens the first clause after an *it*, and what comes just before that: "it is hard to", "it was Ada who"."""
    for word in range(at + 1, min(at + _EXTRAPOSITION_REACH, stop)):
        tag, before = tokens[word].tag, tokens[word - 1].tag
        if among(tag, _ENDS_CLAUSE):
            break
        opener = 1 if tag == Tag.TO else 2 if tokens[word].word_class == WordClass.THAT else 3 * among(tag, _WH_WORDS)
        if opener:
            predicate = 1 if among(before, ADJECTIVES) else 2 if among(before, NOUNS) else 3 * (before == Tag.VBN)
            return 4 * opener + predicate
    return 0


@helper
def _next_pronoun(nearest: Array, mention: np.record) -> int:
    """The first third-person pronoun after the mention that could refer to it."""
    he, she = nearest[mention.end, next_.HE], nearest[mention.end, next_.SHE]
    if mention.number == Number.PLURAL:
        return nearest[mention.end, next_.THEY]
    if mention.semantic_class != SemanticClass.PERSON:
        return nearest[mention.end, next_.IT]
    is_he = mention.gender == Gender.MASCULINE or (mention.gender != Gender.FEMININE and he < she)
    return he if is_he else she


@helper
def _person_of_narration(tokens: Array, first: int, stop: int) -> int:
    """How common *I* and *you* are in the document: it tells conversation and instructions from reports."""
    speakers = hearers = 0
    for at in range(first, stop):
        speakers += tokens[at].word_class == WordClass.I
        hearers += tokens[at].word_class == WordClass.YOU
    i, you = speakers / (stop - first), hearers / (stop - first)
    return 3 * ((i > 0.002) + (i > 0.015)) + (you > 0.002) + (you > 0.015)


@kernel
def describe_surroundings(
    tokens: Array,
    mentions: Array,
    offsets: tuple[Array, Array],
    nearest: Array,
    inside_entity: Array,
    syntax_origins: Array,
    rows: Array,
) -> None:
    """`offsets` are the documents' into sentences and the sentences' into tokens.

    `inside_entity` tells for each token whether a named entity goes on there, and `syntax_origins` is per document.
    """
    document_sentences, sentence_tokens = offsets
    document = narration = size = document_end = -1
    for at in range(len(mentions)):
        mention, row = mentions[at], rows[at]
        start, end, head = mention.start, mention.end, tokens[mention.head]
        if mention.document != document:
            document = mention.document
            first = sentence_tokens[document_sentences[document]]
            document_end = sentence_tokens[document_sentences[document + 1]]
            narration, size = _person_of_narration(tokens, first, document_end), document_end - first
        row.person_of_narration, row.syntax_origin = narration, syntax_origins[document]
        row.document_length = (size > 40) + (size > 160) + (size > 500)  # a sentence or two, a paragraph, a page, more
        row.place_in_document = bucket(mention.sentence - document_sentences[document])
        row.place_in_sentence = bucket(start - sentence_tokens[mention.sentence])
        row.sentence_length = bucket(sentence_tokens[mention.sentence + 1] - sentence_tokens[mention.sentence])
        row.length, row.depth, row.ancestry = bucket(end - start), bucket(head.depth + 0), _ancestry(tokens, mention)
        row.pronoun_or_kind = FineType.BARE.value if mention.kind == Kind.NOUN else np.int64(mention.fine_type)
        row.is_pronoun = mention.kind == Kind.PRONOUN
        row.pronoun_gender, row.pronoun_number = mention.gender * row.is_pronoun, mention.number * row.is_pronoun
        word = start + 0
        while word < end and among(tokens[word].tag, PROPER_NOUNS):
            word += 1
        row.is_name = word == end
        row.speech = (head.quote != 0) + 2 * (mention.speaker != 0)  # in a quotation; with a named speaker
        row.entity_edges = inside_entity[start] + 2 * inside_entity[end]
        marks = 0
        for mark in range(next_.BRACKET, next_.FINITE_VERB - 1, -1):  # a bit for each that follows the head
            marks = 2 * marks + (nearest[mention.head + 1, mark] < end)
        row.inner_marks = marks
        if mention.fine_type == FineType.IT:
            row.extraposition = _extraposition(tokens, np.int64(start), np.int64(sentence_tokens[mention.sentence + 1]))
        relations = tokens[mention.governor].child_relations if mention.governor >= 0 else 0
        for bit in range(len(_COMPLEMENTS)):
            row.complements |= (relations & _COMPLEMENTS[bit] != 0) << bit
        pronoun, demonstrative = _next_pronoun(nearest, mention), nearest[end, next_.DEMONSTRATIVE]
        row.next_pronoun_distance = bucket(pronoun - end if pronoun < document_end else _FAR)
        row.next_demonstrative_distance = bucket(demonstrative - end if demonstrative < document_end else _FAR)
        if mention.relation == Relation.NSUBJ or mention.name >= 0:  # These need not seem to agree with it.
            for kind in range(next_.HE, next_.THEY + 1):
                pronoun = nearest[end, kind] if nearest[end, kind] < min(end + _SOON // 2, document_end) else pronoun
        row.precedes_pronoun = mention.kind <= Kind.NOUN and pronoun < min(end + _SOON + 1, document_end)
