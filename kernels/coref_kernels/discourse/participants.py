"""The phrases that name a speaker or a hearer. They are read off the surface, since parsers stumble over speech."""

import numpy as np

from coref_kernels.base.hashing import combine
from coref_kernels.discourse import cues as cue
from coref_kernels.discourse.utterances import IDENTITY_ID, SPELLED_ID, UtteranceKind
from coref_kernels.grammar import Tag, WordClass
from coref_kernels.jit import Array, helper, kernel

# Participants of two different genders, neither unknown, are two people. Whoever says `I` is neither `he` nor `she`.
UNKNOWN, MALE, FEMALE, SELF, SEVERAL = range(5)
LONGEST_PHRASE = 10
_NOMINAL = cue.NOUN | cue.TITLE | cue.NAME
_CLEARLY_MALE, _CLEARLY_FEMALE = 1, 5
_SPELLED = np.uint64(SPELLED_ID)


@helper
def _is_in_title(cues: Array, at: int) -> bool:
    """As "managing" is in "Acme managing director Ada Voss": only nouns come between it and a name."""
    after = at + 1
    while after < at + 3 and cues[after] & cue.NOUN and not cues[after] & cue.NAME:
        after += 1
    is_modifier = cues[at] & (cue.MODIFIER | cue.VERB * (after > at + 1)) and not cues[at] & cue.FINITE
    return bool(is_modifier and cues[after] & cue.NAME)


@helper
def phrase_end(cues: Array, start: int) -> int:
    """The end of the simple noun phrase that begins at `start`, or `start` if there is none."""
    if cues[start] & cue.PRONOUN:
        return start + 1
    end, has_noun = start, False
    for at in range(start, start + LONGEST_PHRASE):
        here, before = cues[at], cues[at - 1]
        if (at > start and here & cue.SENTENCE) or here & cue.PRONOUN:
            break
        is_modified_noun = at > start and before & (cue.MODIFIER | cue.GENITIVE) and here & cue.NOUN
        if here & cue.SAYING and not here & cue.CAPITAL and not is_modified_noun:
            break
        if here & _NOMINAL or (here & cue.CAPITAL and (at > start or cues[at + 1] & cue.SAYING)):
            end, has_noun = at + 1, True
        elif here & cue.GENITIVE and has_noun:
            has_noun = False
        elif here & cue.MODIFIER and not has_noun:
            end = at + 1
        elif at == start:
            break
        elif before & (cue.CAPITAL | cue.NOUN) and _is_in_title(cues, at):
            has_noun = False
        elif not (here & cue.PARTICLE or (here & cue.DASH and here & before & cue.GLUED and cues[at + 1] & cue.NOUN)):
            between_adjectives = here & (cue.COMMA | cue.ADVERB) and cues[at + 1] & cue.MODIFIER
            if has_noun or here & cue.FINITE or not (here & cue.VERB or between_adjectives):
                break
    return end


@helper
def name_end(cues: Array, start: int) -> int:
    """The end of the capitalised words that begin at `start`."""
    end = start
    while end - start < LONGEST_PHRASE and not (end > start and cues[end] & cue.SENTENCE):
        here = cues[end]
        if here & cue.CAPITAL and not (here & cue.PARTICIPANT and here & (cue.PRONOUN | cue.MODIFIER)):
            end += 1
        elif end > start and (here & cue.PARTICLE or (here & cue.DASH and here & cues[end - 1] & cue.GLUED)):
            if not cues[end + 1] & (cue.CAPITAL | cue.PARTICLE):
                break
            end += 1
        else:
            break
    return end


@helper
def head_of(tokens: Array, cues: Array, start: int, end: int) -> int:
    """A name that ends a phrase is its head, whatever the parser made of the job title before it."""
    head = first = end - 1
    while first > start and (cues[first - 1] & cue.CAPITAL or not cues[end - 1] & cue.NAME):
        first -= 1
    while first <= tokens[head].head < end:
        head = tokens[head].head
    return head


@helper
def name_key(tokens: Array, cues: Array, start: int, end: int) -> int:
    """The speaker id of whoever has just this name in this document."""
    key = np.uint64(tokens[start].document)
    for at in range(start, end):
        if cues[at] & (cue.WORD | cue.NUMBER):
            key = combine(key, tokens[at].word + 0)
    return int(np.int64(key >> np.uint64(2) | _SPELLED))


@kernel
def identify_participants(tokens: Array, name_at: Array, names: Array, rows: Array) -> None:
    """Give ids and genders to the participants that were found as tokens. A noun's or a pronoun's id is negative."""
    for index in range(len(rows)):
        row = rows[index]
        shift = cue.PADDING * (tokens[row.start].document + 1)
        for side in range(2):
            head = row.hearer if side else row.speaker
            if head < 0 or (row.hearer_id != 0 if side else row.kind != UtteranceKind.QUOTATION or row.gender == SELF):
                continue
            token, speaker_id, gender = tokens[head], -1 - head, UNKNOWN
            if name_at[head - shift] >= 0:
                name = names[name_at[head - shift]]
                speaker_id, gender = IDENTITY_ID | name.identity, name.gender * name.gender_is_clear
            elif token.word_class == WordClass.I:
                gender = SELF
            elif token.word_class == WordClass.WE or token.word_class == WordClass.THEY or token.tag == Tag.NNS:
                gender = SEVERAL
            elif token.word_class == WordClass.HE or token.gender == _CLEARLY_MALE:
                gender = MALE
            elif token.word_class == WordClass.SHE or token.gender == _CLEARLY_FEMALE:
                gender = FEMALE
            if side:
                row.hearer_id, row.hearer_gender = speaker_id, gender
            else:
                row.speaker_id, row.gender = speaker_id, gender
