"""What a span is: its head, its type, and the hashes by which spans are compared."""

import numpy as np

from coref_kernels.base.hashing import EMPTY_HASH, combine, extend_by_byte, mix
from coref_kernels.grammar import (
    CONTENT_WORDS,
    MENTION,
    PERSONAL_PRONOUNS,
    PROPER_NOUNS,
    VERBS,
    FineType,
    Form,
    Kind,
    NamedEntity,
    Relation,
    Tag,
    WordClass,
    among,
    members,
)
from coref_kernels.jit import Array, helper, kernel, max, min
from coref_kernels.mentions.spans import LONGEST_MENTION, span_head

LONGEST_NAME = 4
_DEMONSTRATIVES = members(WordClass.THIS, WordClass.THAT, WordClass.THESE)
_NOT_IN_BARE_TEXT = members(Tag.DT, Tag.POS, Tag.OPEN_QUOTE, Tag.CLOSE_QUOTE)


@helper
def word_bits(stem: int) -> np.uint64:
    """A word's two bits in a Bloom filter."""
    one = np.uint64(1)
    return (one << np.uint64(stem & 63)) | (one << np.uint64((stem >> 6) & 63))


@helper
def _locate_name(tokens: Array, mention: np.record) -> None:
    """Treebanks differ on which word of a name is its head, so the name is the run of proper nouns around it."""
    first = last = np.int64(mention.head)
    if among(tokens[first].tag, PROPER_NOUNS):
        while last + 1 < mention.end and last - first < LONGEST_NAME and among(tokens[last + 1].tag, PROPER_NOUNS):
            last += 1
        while first > mention.start and last - first < LONGEST_NAME - 1 and among(tokens[first - 1].tag, PROPER_NOUNS):
            first -= 1
        first = max(first, last - LONGEST_NAME + 1)
    mention.name_start, mention.anchor = first, last


@helper
def _hash_words(tokens: Array, mention: np.record) -> None:
    text = bare = acronym = mention.text_to_head = EMPTY_HASH
    capitals = 0
    for at in range(mention.start, min(mention.end, mention.start + LONGEST_MENTION)):
        token = tokens[at]
        text = combine(text, token.word + 0)
        if not among(token.tag, _NOT_IN_BARE_TEXT) or at == mention.head:
            bare = combine(bare, token.word + 0)
        if at == mention.anchor:
            mention.text_to_head = bare
        if among(token.tag, CONTENT_WORDS):
            bits = word_bits(token.stem)
            mention.words |= bits
            if at != mention.anchor and at < mention.anchor + 6:
                mention.modifiers |= bits
                if at < mention.anchor:
                    mention.premodifiers |= bits
                if among(token.tag, PROPER_NOUNS):
                    mention.proper_modifiers |= bits
                if token.tag == Tag.CD:
                    mention.numeral = token.word
            if 65 <= token.initial <= 90:
                acronym = extend_by_byte(acronym, token.initial + 32)
                capitals += 1
    mention.text, mention.bare_text = text, bare
    mention.acronym = np.uint32(mix(acronym)) if capitals > 1 else 0


@helper
def is_and_i(tokens: Array, at: int) -> bool:
    """Whether "and I" begins here. Parsers often take that for a new clause."""
    return bool(tokens[at].tag == Tag.CC and tokens[at + 1].word_class == WordClass.I and tokens[at + 1].tag == Tag.PRP)


@helper
def joins_speaker(tokens: Array, mention: np.record) -> bool:
    return mention.end - mention.start > 2 and is_and_i(tokens, mention.end - 2)


@helper
def _read_dependents(tokens: Array, mention: np.record) -> None:
    mention.tail = mention.cut = -1
    child = tokens[mention.head].first_child
    for _ in range(LONGEST_MENTION):
        if child < 0:
            break
        dependent = tokens[child]
        if child >= mention.start and dependent.relation != Relation.PUNCT:
            if child >= mention.end:
                mention.cut, mention.cut_relation = child, dependent.relation + 1
                break
            mention.inner_relations |= 1 << dependent.relation
            if child > mention.head:
                mention.tail, mention.last_relation = child, dependent.relation + 1
            if dependent.relation == Relation.POSS:
                mention.possessor = dependent.word
        child = dependent.next_sibling
    mention.coordinated = among(Relation.CONJ.value, mention.inner_relations) or joins_speaker(tokens, mention)


@helper
def _classify(tokens: Array, mention: np.record) -> None:
    head, first = tokens[mention.head], tokens[mention.start]
    possessed = among(Relation.POSS.value, mention.inner_relations)
    mention.predicative = among(Relation.COP.value, head.child_relations)
    if head.tag == Tag.PRPS or tokens[mention.end - 1].tag == Tag.POS:
        mention.form = Form.POSSESSIVE
    mention.kind = Kind.NOUN
    if among(head.word_class, PERSONAL_PRONOUNS) and not mention.coordinated:
        mention.kind, mention.fine_type = Kind.PRONOUN, head.word_class
        if head.reflexive:
            mention.form = Form.REFLEXIVE
    elif among(head.tag, PROPER_NOUNS):
        mention.kind, mention.fine_type = Kind.NAME, FineType.NAME
    elif among(head.word_class, _DEMONSTRATIVES) and mention.end - mention.start == 1:
        mention.kind, mention.fine_type = Kind.DEMONSTRATIVE, FineType.THIS_THAT
    elif head.word_class == WordClass.PLACE_ADVERB:
        mention.kind, mention.fine_type = Kind.DEMONSTRATIVE, FineType.PLACE_ADVERB
    elif among(head.tag, VERBS) and first.tag != Tag.DT and not possessed:
        mention.kind, mention.fine_type = Kind.VERB, FineType.VERB
    elif possessed:
        mention.fine_type = FineType.POSSESSED
    elif first.word_class == WordClass.THE:
        mention.fine_type = FineType.DEFINITE
    elif among(first.word_class, _DEMONSTRATIVES):
        mention.fine_type = FineType.DEMONSTRATIVE
    elif first.word_class == WordClass.INDEFINITE:
        mention.fine_type = FineType.INDEFINITE
    elif first.word_class == WordClass.QUANTIFIER or first.tag == Tag.CD:
        mention.fine_type = FineType.QUANTIFIED
    else:
        mention.fine_type = FineType.BARE


@kernel
def _describe(tokens: Array, knowledge: Array, mentions: Array) -> None:
    for index in range(len(mentions)):
        mention = mentions[index]
        mention.head = span_head(tokens, mention.start, mention.end)
        _locate_name(tokens, mention)
        _hash_words(tokens, mention)
        _read_dependents(tokens, mention)
        _classify(tokens, mention)
        head, anchor = tokens[mention.head], tokens[mention.anchor]
        mention.document, mention.sentence, mention.speaker = head.document, head.sentence, head.speaker
        mention.governor, mention.relation, mention.entity = head.head, head.relation, anchor.entity
        mention.head_word = anchor.word
        mention.stem, mention.prefix = anchor.stem, anchor.prefix
        mention.concept, mention.hypernym = knowledge[anchor.string].concept, knowledge[anchor.string].hypernym
        if mention.kind == Kind.PRONOUN:
            mention.stem = mention.prefix = mention.fine_type
            mention.entity = NamedEntity.NONE


def describe_spans(tokens: Array, knowledge: Array, starts: Array, ends: Array) -> Array:
    """A MENTION row for each non-empty span, as yet without its attributes."""
    mentions = np.zeros(len(starts), MENTION)
    mentions["start"], mentions["end"] = starts, ends
    _describe(tokens, knowledge, mentions)
    return mentions


@kernel
def _hash_phrases(words: Array, offsets: Array, hashes: Array) -> None:
    for phrase in range(len(hashes)):
        hashes[phrase] = EMPTY_HASH
        for at in range(offsets[phrase], offsets[phrase + 1]):
            hashes[phrase] = combine(hashes[phrase], np.int64(words[at]))


def phrase_hashes(words: Array, offsets: Array) -> Array:
    """What `text` would be for mentions made of the given runs of word hashes."""
    hashes = np.empty(len(offsets) - 1, np.uint64)
    _hash_phrases(np.ascontiguousarray(words, np.uint32), offsets.astype(np.int64), hashes)
    return hashes
