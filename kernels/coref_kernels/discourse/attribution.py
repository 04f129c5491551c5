"""What the narration beside a quotation says of its speaker and its hearer: speech tags, and actions."""

import numpy as np

from coref_kernels.discourse import cues as cue
from coref_kernels.discourse.participants import head_of, phrase_end
from coref_kernels.discourse.utterances import Evidence, UtteranceKind
from coref_kernels.grammar import Relation, Tag, WordClass
from coref_kernels.jit import Array, helper, kernel, max, min

_TAG_REACH = 30
_ACTION_REACH = 120
_HEARER_REACH = 14
_LONGEST_CLIMB = 6
_BEFORE_TAG = cue.COMMA | cue.DASH | cue.ADVERB
_LEADS_IN = cue.COLON | cue.COMMA | cue.DASH | cue.WORD


@helper
def _ends_tag(tokens: Array, cues: Array, verb: int, subject_end: int, is_closed: bool) -> bool:
    """Whether what may be a new sentence is a tag: `Orla asked.`, but not `Orla replied that she had not.`"""
    at = verb + 1 + (cues[verb + 1] & cue.ADVERB != 0)
    if verb > subject_end + (cues[subject_end] & cue.ADVERB != 0) or cues[at] & (cue.COLON | cue.DOCUMENT):
        return False
    if is_closed:
        return bool(cues[at] & cue.FULL_STOP and not cues[verb] & cue.SOUND)
    is_preposition = tokens[at].tag == Tag.IN and tokens[at].word_class != WordClass.THAT
    is_object = cues[at] & (cue.PERSON | cue.PRONOUN | cue.MODIFIER | cue.TO) and not cues[at + 1] & cue.VERB
    return bool(cues[at] & (cue.STOP | cue.PAUSE | cue.CONJUNCTION) or is_preposition or is_object)


@helper
def _tag_after(tokens: Array, cues: Array, end: int, stop: int) -> tuple[int, int]:
    """The verb and the speaker of a tag that follows a quotation, within the narration from `end` to `stop`."""
    at, is_closed = end, cues[end - 2] & cue.FULL_STOP != 0
    while at < stop and cues[at] & _BEFORE_TAG and not cues[at] & (cue.PARAGRAPH | cue.SAYING | cue.CAPITAL):
        at += 1
    if at + 1 >= stop or cues[at] & cue.PARAGRAPH:
        return -1, -1
    goes_on = not cues[at] & cue.CAPITAL or (cues[end - 2] | cues[end]) & cue.COMMA != 0
    verb, start = -1, at
    may_be_inverted = not cues[at] & cue.CAPITAL or (cues[at] & cue.SAYING and not is_closed)
    if cues[at] & (cue.REPORTING | cue.FINITE) and may_be_inverted:
        verb, start = at, at + 1
        while start < stop - 1 and (cues[start] & (cue.ADVERB | cue.TO) or tokens[start].tag == Tag.IN):
            start += 1
        if not cues[verb] & cue.REPORTING and not (cues[end - 2] | cues[end]) & (cue.PAUSE | cue.STOP):
            return -1, -1
    after = min(phrase_end(cues, start), stop)
    if after == start:
        return -1, -1
    if verb >= 0:
        is_tag = cues[verb] & cue.REPORTING or cues[after - 1] & (cue.PERSON | cue.CAPITAL)
        return (verb, head_of(tokens, cues, start, after)) if is_tag else (-1, -1)
    for verb in range(after, min(after + _TAG_REACH, stop)):
        if cues[verb] & (cue.SENTENCE | cue.STOP):
            break
        if cues[verb] & cue.SAYING and not cues[verb - 1] & cue.MODIFIER:
            if not goes_on and not _ends_tag(tokens, cues, verb, after, is_closed):
                break
            return verb, head_of(tokens, cues, start, after)
        if cues[verb] & cue.FINITE and verb <= after + 1:
            if goes_on and cues[after - 1] & cue.SOMEONE:
                return verb, head_of(tokens, cues, start, after)
            if not cues[verb + 1] & cue.SAYING:
                break
    return -1, -1


@helper
def _subject_of(tokens: Array, cues: Array, verb: int, first: int) -> int:
    """The subject of a verb, or of the nearest verb above it that has one, in the narration from `first` on."""
    at = verb - 1 - (verb - 1 > first and cues[verb - 1] & cue.ADVERB != 0)
    if at >= first and cues[at] & cue.PRONOUN and cues[verb] & cue.FINITE:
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
        if cues[above] & cue.PERSON and cues[above] & cue.NOUN:
            return above
    return at if at >= first and cues[at] & cue.NOUN else -1


@helper
def _verb_before(cues: Array, first: int, start: int) -> int:
    """The verb of saying that leads up to a quotation, in the narration from `first` to `start`."""
    if start == first or (cues[start] & cue.SENTENCE and not cues[start - 1] & cue.PAUSE) or cues[start - 1] & cue.STOP:
        return -1
    for at in range(start - 1, max(first, start - _TAG_REACH) - 1, -1):
        may_be_verb = cues[at] & cue.VERB or not cues[at - 1] & cue.MODIFIER
        if cues[at] & cue.ACCORDING or (cues[at] & cue.SAYING and may_be_verb):
            return at
        if cues[at] & cue.SENTENCE:
            break
    return -1


@helper
def _actor(tokens: Array, cues: Array, first: int, stop: int, forwards: bool) -> int:
    """The person who is the highest subject in the first or the last sentence that has one."""
    best, best_depth = -1, 1 << 20
    for passed in range(min(stop - first, _ACTION_REACH)):
        at = first + passed if forwards else stop - 1 - passed
        if forwards and cues[at] & cue.SENTENCE and (best >= 0 or cues[at] & cue.PARAGRAPH):
            break
        if cues[at] & cue.SOMEONE and tokens[at].relation == Relation.NSUBJ:
            depth = tokens[at].depth + 2 * (not cues[at] & cue.PERSON)
            if depth < best_depth:
                best, best_depth = at, depth
        if not forwards and cues[at] & cue.SENTENCE and (best >= 0 or cues[at] & cue.PARAGRAPH):
            break
    return best


@helper
def _addressee(tokens: Array, cues: Array, after: int, stop: int, speaker: int) -> int:
    """The person after `to`, or the object of a verb of saying, in the clause that goes on from `after`."""
    for at in range(after + 1, min(after + _HEARER_REACH, stop)):
        if cues[at] & (cue.SENTENCE | cue.STOP) or (cues[at] & cue.CONJUNCTION and not cues[at + 1] & cue.VERB):
            break
        if cues[at - 1] & cue.TO or (cues[at - 1] & cue.SAYING and speaker < at - 1):
            end = min(phrase_end(cues, at), stop)
            if end > at and cues[end - 1] & cue.SOMEONE and not tokens[at].reflexive and not at <= speaker < end:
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
            if cues[verb] & cue.ACCORDING or (cues[verb] & cue.SENTENCE and cues[verb] & cue.FINITE):
                phrase = verb + 1 + (cues[verb + 1] & cue.TO != 0)
                after = min(phrase_end(cues, phrase), start)
                speaker = head_of(tokens, cues, phrase, after) if after > phrase else -1
            else:
                speaker = _subject_of(tokens, cues, verb, first)
            if speaker >= 0 and not cues[speaker] & (cue.NOUN | cue.PERSON | cue.CAPITAL | cue.PRONOUN):
                speaker = -1
        if speaker < 0:
            verb, speaker = _tag_after(tokens, cues, end, stop)
        clause = verb
        if verb < 0:
            leads_in = start > first and cues[start - 1] & _LEADS_IN and not cues[start] & cue.DOCUMENT
            is_apart = cues[start] & cue.PARAGRAPH != 0 and not leads_in
            if row.previous >= 0 and rows[row.previous].verb >= first:  # That tag says nothing of this quotation.
                first = np.int64(rows[row.previous].verb + 1)
                while first < start and not cues[first] & cue.SENTENCE:
                    first += 1
            for looks_ahead in (is_apart, not is_apart):
                low, high = (end, stop) if looks_ahead else (first, start)
                speaker = _actor(tokens, cues, low, high, looks_ahead)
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
