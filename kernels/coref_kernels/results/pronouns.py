"""The form that a mention's replacement must take, and the verb that agrees with a pronoun."""

import numpy as np

from coref_kernels.grammar import (
    NOUNS,
    PROPER_NOUNS,
    PUNCTUATION,
    TIME_NOUN,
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
from coref_kernels.mentions.tokens import child_with
from coref_kernels.results.records import EntityClass, WordCue
from coref_kernels.results.words import cue_at, is_capitalised, tag_at

_REACH, _LONGEST_CLAUSE = 8, 30
_NOT_IN_NOUN_PHRASE = members(
    *(Tag.NONE, Tag.PERIOD, Tag.COMMA, Tag.COLON, Tag.CC, Tag.IN, Tag.TO, Tag.DT, Tag.PRP, Tag.PRPS, Tag.MD, Tag.VBD),
    *(Tag.VBZ, Tag.VBP, Tag.RP, Tag.WDT, Tag.WP, Tag.WRB, Tag.CLOSE_BRACKET, Tag.CLOSE_QUOTE),
)
_BEFORE_SENTENCE = members(Tag.OPEN_QUOTE, Tag.COLON, Tag.PERIOD)  # The last ends the number of a list's item.
_BEFORE_OPENING = members(Tag.OPEN_BRACKET, Tag.CLOSE_QUOTE, Tag.COLON, Tag.SYM)
_OBJECT_STARTS = NOUNS | members(Tag.DT, Tag.PRP, Tag.PRPS, Tag.CD, Tag.JJ)
_SECOND_OBJECT = members(Tag.DT, Tag.PRPS, Tag.CD, Tag.TO, Tag.POS, Tag.RP)
_PARTICIPLES = members(Tag.VBN, Tag.VBD)
_PRESENT = members(Tag.VBP, Tag.VB)
_PERSON_ANIMACY = 4
_QUESTION_MARK = ord("?")


@helper
def _past_adverbs(tokens: Array, at: int, sentence: int) -> int:
    last = at + _REACH
    while at < last and tag_at(tokens, at, sentence) == Tag.RB:
        at += 1
    return at


@helper
def _her_may_be_object(tokens: Array, cues: Array, mentions: Array, table: Array, row: int) -> bool:
    """Taggers see a possessive in "a guard gave her directions", as is right only if she is the one who gives."""
    word, sentence = np.int64(mentions[row].start), np.int64(mentions[row].sentence)
    noun = np.int64(tokens[word].head)
    if noun < word or tokens[noun].animacy >= _PERSON_ANIMACY or among(tokens[noun].tag, PROPER_NOUNS):
        return False
    has_second_object = among(tag_at(tokens, noun + 1, sentence), _SECOND_OBJECT)
    if has_second_object or cue_at(tokens, cues, noun + 1, sentence) & WordCue.AWAY:
        return False
    subject = child_with(tokens, word - 1, Relation.NSUBJ.value)
    if subject < 0 and tokens[word - 1].head >= 0:  # "She rose and gave her speech."
        subject = child_with(tokens, np.int64(tokens[word - 1].head), Relation.NSUBJ.value)
    for other in range(row - min(np.int64(table[row].row), np.int64(2 * _REACH)), row):
        if mentions[other].head == subject and table[other].cluster == table[row].cluster:
            return False
    return subject >= 0


@helper
def _agreeing_verb(tokens: Array, cues: Array, word: int, sentence: int) -> int:
    if cue_at(tokens, cues, word + 1, sentence) & WordCue.CLITIC:
        return word + 1
    after = _past_adverbs(tokens, word + 1, sentence)
    before = word - 2 if cue_at(tokens, cues, word - 1, sentence) & WordCue.NOT else word - 1
    inverted = cue_at(tokens, cues, before, sentence) & WordCue.PLURAL_AUXILIARY != 0
    if tag_at(tokens, after, sentence) == Tag.VBP or cue_at(tokens, cues, after, sentence) & WordCue.PLURAL_AUXILIARY:
        if not (inverted and tokens[before].head == tokens[word].head):  # In "Do they have", it is "do".
            return after
    if inverted:
        return before
    governor = np.int64(tokens[word].head)
    if tokens[word].relation == Relation.NSUBJ:  # "They, however, are late."
        for at in range(word + 1, min(governor + 1, np.int64(word + _REACH))):
            agrees = tokens[at].tag == Tag.VBP or cues[tokens[at].string] & WordCue.PLURAL_AUXILIARY != 0
            if (at == governor or tokens[at].head == governor) and Tag.VB <= tokens[at].tag <= Tag.MD:
                return at if agrees else -1
    return -1


@helper
def _read_verb(tokens: Array, cues: Array, verb: int, sentence: int, record: np.record) -> None:
    conjunct = child_with(tokens, verb, Relation.CONJ.value)
    record.more_verbs |= tag_at(tokens, verb + 1, sentence) == Tag.CC
    if conjunct >= 0 and among(tokens[conjunct].tag, _PRESENT):
        record.more_verbs |= not among(Relation.NSUBJ.value, tokens[conjunct].child_relations)
    main = _past_adverbs(tokens, verb + 1, sentence)
    participle, cue = among(tag_at(tokens, main, sentence), _PARTICIPLES), cue_at(tokens, cues, main, sentence)
    if cues[tokens[verb].string] & WordCue.HAD_OR_WOULD:
        record.perfect = participle or cue_at(tokens, cues, verb + 1, sentence) & WordCue.AFTER_HAD != 0
    else:
        has_object = among(tag_at(tokens, main + 1, sentence), _OBJECT_STARTS) and not cue & WordCue.NAMING
        record.perfect = cue & WordCue.NEVER_PASSIVE != 0 or (participle and has_object)


@helper
def _only_looks_free(tokens: Array, cues: Array, char_start: Array, char_end: Array, word: int, sentence: int) -> bool:
    """Whether a pronoun is part of "IT", "he/she", "his or her", "it-girl" or "isn't it?"."""
    before, after = cue_at(tokens, cues, word - 1, sentence), cue_at(tokens, cues, word + 1, sentence)
    if cues[tokens[word].string] & WordCue.SHOUTED and not (before & after & WordCue.SHOUTED):
        return True
    for side in range(-1, 2, 2):
        cue, beyond = before if side < 0 else after, tag_at(tokens, word + 2 * side, sentence)
        if beyond != Tag.NONE and not among(beyond, PUNCTUATION):
            first = min(word, word + 2 * side)
            if cue & WordCue.GLUE and char_end[first] == char_start[first + 1] == char_start[first + 2] - 1:
                return True
            if cue & WordCue.OR and FineType.HE <= tokens[word + 2 * side].word_class <= FineType.SHE:
                return FineType.HE <= tokens[word].word_class <= FineType.SHE
    comma = word - 3 if before & WordCue.NOT else word - 2
    follows_verb = Tag.VB <= tag_at(tokens, comma + 1, sentence) <= Tag.MD
    is_inverted = follows_verb and cues[tokens[word].string] & WordCue.SUBJECT_FORM
    ends_question = tag_at(tokens, word + 1, sentence) == Tag.PERIOD and tokens[word + 1].initial == _QUESTION_MARK
    return is_inverted and tag_at(tokens, comma, sentence) == Tag.COMMA and ends_question


@kernel
def describe_forms(
    tokens: Array, cues: Array, sentences: Array, char_start: Array, char_end: Array, mentions: Array, table: Array
) -> None:
    for row in range(len(table)):
        mention, record = mentions[row], table[row]
        word, sentence = np.int64(mention.start), np.int64(tokens[mention.start].sentence)
        first, before = sentences[sentence], tag_at(tokens, word - 1, sentence)
        follows_mark = among(before, _BEFORE_OPENING) or cues[tokens[first].string] & WordCue.MARKUP != 0
        is_first_word = word == first or (word == first + 1 and follows_mark)
        record.opens_sentence = is_first_word or among(before, _BEFORE_SENTENCE)
        record.capital = record.opens_sentence and is_capitalised(tokens[word])
        record.possessive = tokens[mention.end - 1].tag == Tag.POS
        record.verb_start = record.verb_end = -1
        if mention.kind != Kind.PRONOUN:
            continue
        cue = cues[tokens[word].string]
        if mention.fine_type != FineType.IT and mention.fine_type != FineType.THEY:
            record.entity_type = EntityClass.PERSON
        record.possessive = cue & WordCue.POSSESSIVE_FORM != 0
        record.words = tokens[word].word
        for at in range(max(first, word - _LONGEST_CLAUSE), word if record.possessive else 0):
            record.past |= tokens[at].tag == Tag.VBD
        if cue & WordCue.HER:
            goes_on = not among(tag_at(tokens, word + 1, sentence), _NOT_IN_NOUN_PHRASE)
            verb = cue_at(tokens, cues, word - 1, sentence) & (WordCue.GIVING | WordCue.BRINGING)
            if cue_at(tokens, cues, word + 1, sentence) & WordCue.OWN:
                record.possessive = True
            elif cue_at(tokens, cues, word + 1, sentence) & WordCue.ADVERBIAL and tokens[word].tag == Tag.PRPS:
                noun = tokens[max(tokens[word].head, word + 1)]  # "Talk to her next week", but "her next book"
                record.possessive = True
                record.fixed = noun.supersense == TIME_NOUN or cues[noun.string] & WordCue.ADVERBIAL != 0
                record.fixed |= not among(noun.tag, NOUNS)
            elif goes_on and tokens[word].tag == Tag.PRPS:
                record.possessive = not (verb and _her_may_be_object(tokens, cues, mentions, table, row))
                # "He brought her tea" reads both ways.
                record.fixed = verb == WordCue.BRINGING and not record.possessive
        is_titled = is_capitalised(tokens[word]) and tokens[word].entity == NamedEntity.WORK_OF_ART
        record.fixed |= mention.form == Form.REFLEXIVE or mention.end - word > 1 or (is_titled and word > first)
        record.fixed |= _only_looks_free(tokens, cues, char_start, char_end, word, sentence)
        if cue_at(tokens, cues, word + 1, sentence) & WordCue.NAMING and tag_at(tokens, word + 2, sentence):
            record.fixed |= tokens[word].tag == Tag.PRPS and tokens[word + 2].word_class == WordClass.BE  # Her name is
        record.fixed |= cue & WordCue.CLITIC != 0  # "let's"
        record.more_verbs = cue_at(tokens, cues, word + 1, sentence) & WordCue.FLOATING != 0  # "they all"
        record.fixed |= record.more_verbs and not cue & WordCue.SUBJECT_FORM and not record.possessive  # "them all"
        record.partitive = cue_at(tokens, cues, word - 1, sentence) & WordCue.OF != 0 and not record.possessive
        record.partitive &= not among(tag_at(tokens, word - 2, sentence), NOUNS)
        verb = _agreeing_verb(tokens, cues, word, sentence) if cue & WordCue.SUBJECT_FORM else -1
        if verb >= 0:
            record.verb_start, record.verb_end = char_start[verb], char_end[verb]
            _read_verb(tokens, cues, verb, sentence, record)
