"""What the narration beside a quotation says of its speaker and its hearer: speech tags, and actions."""

import numpy as np

from coref_kernels.discourse.cues import (
    ACCORDING,
    ADVERB,
    CAPITAL,
    COLON,
    COMMA,
    CONJUNCTION,
    DASH,
    DOCUMENT,
    FINITE,
    FULL_STOP,
    MODIFIER,
    NAME,
    NOUN,
    PARAGRAPH,
    PAUSE,
    PERSON,
    PRONOUN,
    SAYING,
    SENTENCE,
    SOUND,
    STOP,
    TO,
    VERB,
    WORD,
)
from coref_kernels.discourse.participants import head_of, phrase_end
from coref_kernels.discourse.utterances import Evidence, UtteranceKind
from coref_kernels.grammar import Relation, Tag, WordClass
from coref_kernels.jit import Array, helper, kernel, max, min

_TAG_REACH = 30
_ACTION_REACH = 120
_HEARER_REACH = 14
_LONGEST_CLIMB = 6


@helper
def _ends_tag(tokens: Array, cues: Array, verb: int, subject_end: int, is_closed: bool) -> bool:
    """Whether what may be a new sentence is a tag: `Orla asked.`, but not `Orla replied that she had not.`"""
    at = verb + 1 + (cues[verb + 1] & ADVERB != 0)
    if verb > subject_end + (cues[subject_end] & ADVERB != 0) or cues[at] & (COLON | DOCUMENT):
        return False
    if is_closed:
        return bool(cues[at] & FULL_STOP and not cues[verb] & SOUND)
    is_preposition = tokens[at].tag == Tag.IN and tokens[at].word_class != WordClass.THAT
    is_object = cues[at] & (PERSON | PRONOUN | MODIFIER | TO) and not cues[at + 1] & VERB
    return bool(cues[at] & (STOP | PAUSE | CONJUNCTION) or is_preposition or is_object)


@helper
def _tag_after(tokens: Array, cues: Array, end: int, stop: int) -> tuple[int, int]:
    """The verb and the speaker of a tag that follows a quotation, within the narration from `end` to `stop`."""
    at, is_closed = end, cues[end - 2] & FULL_STOP != 0
    while at < stop and cues[at] & (COMMA | DASH | ADVERB) and not cues[at] & (PARAGRAPH | SAYING | CAPITAL):
        at += 1
    if at + 1 >= stop or cues[at] & PARAGRAPH:
        return -1, -1
    goes_on = not cues[at] & CAPITAL or (cues[end - 2] | cues[end]) & COMMA != 0
    verb, start = -1, at
    if cues[at] & (SAYING | ACCORDING | FINITE) and (not cues[at] & CAPITAL or cues[at] & SAYING and not is_closed):
        verb, start = at, at + 1
        while start < stop - 1 and (cues[start] & (ADVERB | TO) or tokens[start].tag == Tag.IN):
            start += 1
        if not cues[verb] & (SAYING | ACCORDING) and not (cues[end - 2] | cues[end]) & (PAUSE | STOP):
            return -1, -1
    after = min(phrase_end(cues, start), stop)
    if after == start:
        return -1, -1
    if verb >= 0:
        is_tag = cues[verb] & (SAYING | ACCORDING) or cues[after - 1] & (PERSON | CAPITAL)
        return (verb, head_of(tokens, cues, start, after)) if is_tag else (-1, -1)
    for verb in range(after, min(after + _TAG_REACH, stop)):
        if cues[verb] & (SENTENCE | STOP):
            break
        if cues[verb] & SAYING and not cues[verb - 1] & MODIFIER:
            if not goes_on and not _ends_tag(tokens, cues, verb, after, is_closed):
                break
            return verb, head_of(tokens, cues, start, after)
        if cues[verb] & FINITE and verb <= after + 1:
            if goes_on and cues[after - 1] & (PERSON | NAME):
                return verb, head_of(tokens, cues, start, after)
            if not cues[verb + 1] & SAYING:
                break
    return -1, -1


@helper
def _subject_of(tokens: Array, cues: Array, verb: int, first: int) -> int:
    """The subject of a verb, or of the nearest verb above it that has one, in the narration from `first` on."""
    at = verb - 1 - (verb - 1 > first and cues[verb - 1] & ADVERB != 0)
    if at >= first and cues[at] & PRONOUN and cues[verb] & FINITE:
        return at
    above = verb
    for _ in range(_LONGEST_CLIMB):
        for subject in range(above - 1, max(first, above - _ACTION_REACH) - 1, -1):
            if tokens[subject].head == above and tokens[subject].relation == Relation.NSUBJ:
                is_relative = tokens[subject].tag == Tag.WP or tokens[subject].tag == Tag.WDT
                return tokens[above].head if is_relative else subject
        above = tokens[above].head
        if above < first:
            break
        if cues[above] & PERSON and cues[above] & NOUN:
            return above
    return at if at >= first and cues[at] & NOUN else -1


@helper
def _verb_before(cues: Array, first: int, start: int) -> int:
    """The verb of saying that leads up to a quotation, in the narration from `first` to `start`."""
    if start == first or (cues[start] & SENTENCE and not cues[start - 1] & PAUSE) or cues[start - 1] & STOP:
        return -1
    for at in range(start - 1, max(first, start - _TAG_REACH) - 1, -1):
        if cues[at] & ACCORDING or (cues[at] & SAYING and (cues[at] & VERB or not cues[at - 1] & MODIFIER)):
            return at
        if cues[at] & SENTENCE:
            break
    return -1


@helper
def _actor(tokens: Array, cues: Array, first: int, stop: int, forwards: bool) -> int:
    """The person who is the highest subject in the first or the last sentence that has one."""
    best, best_depth = -1, 1 << 20
    for passed in range(min(stop - first, _ACTION_REACH)):
        at = first + passed if forwards else stop - 1 - passed
        if forwards and cues[at] & SENTENCE and (best >= 0 or cues[at] & PARAGRAPH):
            break
        if cues[at] & (PERSON | NAME) and tokens[at].relation == Relation.NSUBJ:
            depth = tokens[at].depth + 2 * (not cues[at] & PERSON)
            if depth < best_depth:
                best, best_depth = at, depth
        if not forwards and cues[at] & SENTENCE and (best >= 0 or cues[at] & PARAGRAPH):
            break
    return best


@helper
def _addressee(tokens: Array, cues: Array, after: int, stop: int, speaker: int) -> int:
    """The person after `to`, or the object of a verb of saying, in the clause that goes on from `after`."""
    for at in range(after + 1, min(after + _HEARER_REACH, stop)):
        if cues[at] & (SENTENCE | STOP) or (cues[at] & CONJUNCTION and not cues[at + 1] & VERB):
            break
        if cues[at - 1] & TO or (cues[at - 1] & SAYING and speaker < at - 1):
            end = min(phrase_end(cues, at), stop)
            if end > at and cues[end - 1] & (PERSON | NAME) and not tokens[at].reflexive and not at <= speaker < end:
                return head_of(tokens, cues, at, end)
    return -1


@kernel
def read_tags(tokens: Array, cues: Array, rows: Array) -> None:
    """Give each quotation the speaker and the hearer that its own surroundings suggest."""
    for index in range(len(rows)):
        row = rows[index]
        if row.kind != UtteranceKind.QUOTATION:
            continue
        start, end = np.int64(row.start), np.int64(row.end)
        first = np.int64(rows[row.previous].end if row.previous >= 0 else rows[row.parent].start)
        stop = np.int64(rows[row.following].start if row.following >= 0 else rows[row.parent].end)
        verb, speaker, evidence = _verb_before(cues, first, start), -1, Evidence.EXPLICIT
        if verb >= 0 and (row.previous < 0 or verb != rows[row.previous].verb):
            if cues[verb] & ACCORDING or (cues[verb] & SENTENCE and cues[verb] & FINITE):
                phrase = verb + 1 + (cues[verb + 1] & TO != 0)
                after = min(phrase_end(cues, phrase), start)
                speaker = head_of(tokens, cues, phrase, after) if after > phrase else -1
            else:
                speaker = _subject_of(tokens, cues, verb, first)
            if speaker >= 0 and not cues[speaker] & (NOUN | PERSON | CAPITAL | PRONOUN):
                speaker = -1
        if speaker < 0:
            verb, speaker = _tag_after(tokens, cues, end, stop)
        clause = verb
        if verb < 0:
            leads_in = start > first and cues[start - 1] & (COLON | COMMA | DASH | WORD) and not cues[start] & DOCUMENT
            is_apart = cues[start] & PARAGRAPH != 0 and not leads_in
            if row.previous >= 0 and rows[row.previous].verb >= first:  # That tag says nothing of this quotation.
                first = np.int64(rows[row.previous].verb + 1)
                while first < start and not cues[first] & SENTENCE:
                    first += 1
            for looks_ahead in (is_apart, not is_apart):
                speaker = _actor(
                    tokens, cues, end if looks_ahead else first, stop if looks_ahead else start, looks_ahead
                )
                if speaker >= 0:
                    is_beside = tokens[start].paragraph >= 0 if looks_ahead else not is_apart
                    evidence = Evidence.ACTION if is_beside else Evidence.GUESS
                    break
            clause = speaker
        row.verb = verb
        if speaker >= 0:
            row.speaker, row.speaker_evidence = speaker, evidence.value
            row.hearer = _addressee(tokens, cues, clause, start if clause < start else stop, speaker)
            if row.hearer >= 0:
                row.hearer_evidence = evidence.value
