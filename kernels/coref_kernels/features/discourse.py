"""Pair features beyond the papers: speech, binding, salience, names and meaning."""

from enum import IntEnum

import numpy as np

from coref_kernels.base.simd import dot, load, resized
from coref_kernels.features.surface import Ternary, agreement, holds_word, is_acronym, overlap
from coref_kernels.grammar import (
    PARTICIPANTS,
    TITLES,
    Kind,
    Relation,
    among,
    bucket,
    record_of_bytes,
)
from coref_kernels.jit import Array, helper, kernel, max, min
from coref_kernels.linking.arcs import ROOT
from coref_kernels.mentions.knowledge import VECTOR_SIZE

DISCOURSE = record_of_bytes(
    *("turn_distance", "paragraph_distance", "quotation", "voice", "tree_path", "path_top"),
    *("agreeing_rank", "subject_rank", "match_rank", "match", "name_overlap", "proper_modifier_agreement"),
    *("numeral_agreement", "possessor_agreement", "head_in_other", "governor_match", "context_match"),
    *("head_similarity", "governor_fit", "wordnet_relation", "agreement"),
    *("premodifier_agreement", "postmodifier_agreement", "shared_words", "same_preposition", "copular", "addressee"),
)
_LONGEST_PATH = 4
_NO_PARAGRAPHS = 4
_VECTOR_SCALE = 127 * 127


class Match(IntEnum):
    """The closest way in which two mentions' words agree."""

    NONE, PREFIX, ACRONYM, STEM, HEAD, UP_TO_HEAD, BARE_TEXT, TEXT = range(8)


class QuotationRelation(IntEnum):
    NEITHER, ANTECEDENT_ONLY, ANAPHOR_ONLY, SAME, SAME_VOICE, OTHER_VOICE = range(6)
    SAME_PARAGRAPH, NEXT_PARAGRAPH, PARAGRAPH_AFTER_NEXT, DISTANT = range(6, 10)
    NEXT_QUOTATION, QUOTATION_AFTER_NEXT, LATER_QUOTATION = range(10, 13)  # where paragraphs are not marked


class NameOverlap(IntEnum):
    NOT_NAMES, NONE, SAME, LAST_WORD, FIRST_WORD, OTHER_WORD, FIRST_WORDS_DIFFER, LAST_WORDS_DIFFER = range(8)
    LAST_WORD_FIRST, FIRST_WORD_FIRST = range(8, 10)


@helper
def match(i: np.record, j: np.record) -> int:
    if i.stem != j.stem:
        return Match.ACRONYM.value if is_acronym(i, j) else Match.PREFIX.value * (i.prefix == j.prefix)
    if i.bare_text == j.bare_text:
        return Match.TEXT.value if i.text == j.text else Match.BARE_TEXT.value
    if i.text_to_head == j.text_to_head:
        return Match.UP_TO_HEAD.value
    return Match.HEAD.value if i.head_word == j.head_word else Match.STEM.value


@helper
def _after_titles(tokens: Array, name: np.record) -> int | np.int64:
    first = np.int64(name.name_start)
    while first < name.anchor and among(tokens[first].word_class, TITLES):
        first += 1
    return first


@helper
def name_overlap(tokens: Array, i: np.record, j: np.record) -> int:
    if (i.kind != Kind.NAME) | (j.kind != Kind.NAME):
        return NameOverlap.NOT_NAMES.value
    if i.words & j.words == 0:
        return NameOverlap.NONE.value
    first_i, first_j = _after_titles(tokens, i), _after_titles(tokens, j)
    same_first, same_last = tokens[first_i].word == tokens[first_j].word, i.head_word == j.head_word
    if same_first and same_last:
        return NameOverlap.SAME.value
    if same_first or same_last:
        if first_j == j.anchor:
            return NameOverlap.LAST_WORD.value if same_last else NameOverlap.FIRST_WORD.value
        if first_i == i.anchor:
            return NameOverlap.LAST_WORD_FIRST.value if same_last else NameOverlap.FIRST_WORD_FIRST.value
        return NameOverlap.FIRST_WORDS_DIFFER.value if same_last else NameOverlap.LAST_WORDS_DIFFER.value
    shares = holds_word(i.words, j.stem) or holds_word(j.words, i.stem)
    return NameOverlap.OTHER_WORD.value if shares else NameOverlap.NONE.value


@helper
def _quotation(tokens: Array, one: np.record, other: np.record) -> int:
    if (one.quote == 0) | (other.quote == 0):
        return (one.quote != 0) + 2 * (other.quote != 0)
    if one.quote == other.quote:
        return QuotationRelation.SAME.value
    if one.voice >= 0 and other.voice >= 0:
        first, second = tokens[one.voice], tokens[other.voice]
        if first.word == second.word:
            return QuotationRelation.SAME_VOICE.value
        if first.word_class == second.word_class or agreement(first.gender, second.gender) == Ternary.NO:
            return QuotationRelation.OTHER_VOICE.value
    if one.paragraph < 0:
        return QuotationRelation.NEXT_QUOTATION.value + min(other.quote - one.quote - 1, 2)
    return QuotationRelation.SAME_PARAGRAPH.value + min(other.paragraph - one.paragraph, 3)


@helper
def _addressee(one: np.record, other: np.record) -> int:
    """Bits for whether one mention's speaker talks just before or after the other's, or both talk to the same one."""
    if one.speaker == other.speaker:
        return 16 + (one.previous_speaker == other.previous_speaker) + 2 * (one.next_speaker == other.next_speaker)
    hears_anaphor = (one.speaker == other.previous_speaker) + 2 * (one.speaker == other.next_speaker)
    return hears_anaphor + 4 * (other.speaker == one.previous_speaker) + 8 * (other.speaker == one.next_speaker)


@helper
def _voice(tokens: Array, i: np.record, j: np.record) -> int:
    """1 if the antecedent says the anaphor's quotation and 3 if it has the sayer's word; 2 and 4 the other way."""
    of_i, of_j = tokens[i.head].voice, tokens[j.head].voice
    if of_j == i.head or of_i == j.head:
        return 1 if of_j == i.head else 2
    if of_j >= 0 and tokens[of_j].word == tokens[i.head].word:
        return 3
    return 4 if of_i >= 0 and tokens[of_i].word == tokens[j.head].word else 0


@helper
def _note_path(tokens: Array, i: np.record, j: np.record, pair: np.record) -> None:
    """The steps from each head up to their common ancestor, and the relation by which the anaphor's path reaches it."""
    pair.tree_path = pair.path_top = 0
    one, other, steps_i, steps_j, top = i.head, j.head, 0, 0, 0
    while i.sentence == j.sentence and one != other and min(one, other) >= 0 and steps_i + steps_j < 4 * _LONGEST_PATH:
        if tokens[one].depth > tokens[other].depth:
            one, steps_i = tokens[one].head, steps_i + 1
        else:
            other, steps_j, top = tokens[other].head, steps_j + 1, tokens[other].relation + 1
    if one == other and one >= 0:
        pair.tree_path = 1 + min(steps_i, _LONGEST_PATH) * (_LONGEST_PATH + 1) + min(steps_j, _LONGEST_PATH)
        pair.path_top = top


@helper
def _similarity(vectors: Array, one: int, other: int) -> int:
    """1 + the cosine in tenths, with everything below zero as zero; 0 if a word has no vector."""
    first, second = load(vectors, one * VECTOR_SIZE, VECTOR_SIZE), load(vectors, other * VECTOR_SIZE, VECTOR_SIZE)
    product = np.int64(dot(resized(first, np.int16), resized(second, np.int16)))
    return (1 + max(product, 0) * 10 // _VECTOR_SCALE) * (product != 0)


@helper
def _wordnet_relation(i: np.record, j: np.record) -> int:
    """1 for synonyms, 2 if the anaphor is the more general, 3 if the antecedent is, 4 for sisters."""
    relation = 4 * (i.hypernym == j.hypernym)
    relation += (j.hypernym == i.concept) * (3 - relation)
    relation += (i.hypernym == j.concept) * (2 - relation)
    relation += (i.concept == j.concept) * (1 - relation)
    return relation * ((i.concept != 0) & (j.concept != 0))


@helper
def agreement_level(i: np.record, j: np.record) -> int:
    """0 if the two clash in person, number, gender or class; else 1 + how many of the last three are known to agree."""
    gender, number = agreement(i.gender, j.gender), agreement(i.number, j.number)
    semantic_class = agreement(i.semantic_class, j.semantic_class)
    fits = (gender != Ternary.NO) & (number != Ternary.NO) & (semantic_class != Ternary.NO)
    fits &= among(i.fine_type, PARTICIPANTS) == among(j.fine_type, PARTICIPANTS)
    return fits * (1 + (gender == Ternary.YES) + (number == Ternary.YES) + (semantic_class == Ternary.YES))


@helper
def _shared_words(bits: np.uint64) -> int:
    """About how many words, up to four, a Bloom filter holds."""
    count = 0
    for _ in range(8):
        count += bits != 0
        bits &= bits - np.uint64(1)
    return count // 2


@helper
def _context_match(tokens: Array, i: np.record, j: np.record) -> int:
    """A bit each for the same word before and the same word after."""
    last = len(tokens) - 1
    before = (i.start > 0) & (tokens[i.start - 1].document == i.document)
    after = (max(i.end, j.end) <= last) & (tokens[min(max(i.end, j.end), last)].document == j.document)
    before &= tokens[i.start - 1].word == tokens[j.start - 1].word
    return before + 2 * (after & (tokens[min(i.end, last)].word == tokens[min(j.end, last)].word))


@kernel
def compare_in_discourse(
    tokens: Array, mentions: Array, vectors: Array, antecedents: Array, anaphors: Array, pairs: Array
) -> None:
    """`vectors` has a row per string. A rank counts the anaphor's nearer candidates of the same sort."""
    agreeing = subjects = matching = 0
    for arc in range(len(pairs)):
        if antecedents[arc] == ROOT:
            agreeing = subjects = matching = 0
            continue
        i, j, pair = mentions[antecedents[arc]], mentions[anaphors[arc]], pairs[arc]
        one, other = tokens[i.head], tokens[j.head]
        pair.turn_distance = min(other.turn - one.turn, 4)
        pair.paragraph_distance = min(other.paragraph - one.paragraph, 3) if one.paragraph > 0 else _NO_PARAGRAPHS
        pair.quotation, pair.voice = _quotation(tokens, one, other), _voice(tokens, i, j)
        pair.addressee = _addressee(one, other)
        _note_path(tokens, i, j, pair)
        pair.match, pair.agreement = match(i, j), agreement_level(i, j)
        agrees = pair.agreement != 0
        pair.agreeing_rank = (1 + bucket(agreeing + 0)) * agrees
        pair.subject_rank = (1 + min(subjects, 3)) * agrees
        pair.match_rank = (1 + min(matching, 3)) * (pair.match != 0)
        agreeing += agrees & (i.kind != Kind.VERB)
        subjects += agrees & (i.relation == Relation.NSUBJ)
        matching += pair.match != 0
        pair.name_overlap = name_overlap(tokens, i, j)
        pair.proper_modifier_agreement = overlap(i.proper_modifiers, j.proper_modifiers)
        pair.premodifier_agreement = overlap(i.premodifiers, j.premodifiers)
        pair.postmodifier_agreement = overlap(i.modifiers & ~i.premodifiers, j.modifiers & ~j.premodifiers)
        pair.shared_words = _shared_words(i.words & j.words)
        pair.same_preposition = agreement(one.marker, other.marker)
        pair.copular = (i.governor == j.head and j.predicative != 0) + 2 * (j.governor == i.head and i.predicative != 0)
        pair.numeral_agreement = agreement(i.numeral, j.numeral)
        same_possessor = (i.possessor != 0) & (i.possessor == j.possessor)
        pair.possessor_agreement = (i.possessor != 0) + 2 * (j.possessor != 0) + same_possessor
        pair.head_in_other = holds_word(i.modifiers, j.stem) + 2 * holds_word(j.modifiers, i.stem)
        pair.context_match = _context_match(tokens, i, j)
        pair.wordnet_relation = _wordnet_relation(i, j)
        pair.head_similarity = _similarity(vectors, tokens[i.anchor].string, tokens[j.anchor].string)
        pair.governor_match = pair.governor_fit = 0
        if j.governor >= 0:
            pair.governor_fit = _similarity(vectors, tokens[i.anchor].string, tokens[j.governor].string)
            if (i.governor >= 0) & (tokens[i.governor].stem == tokens[j.governor].stem):
                pair.governor_match = 1 if i.governor == j.governor else 2 + (i.relation == j.relation)
