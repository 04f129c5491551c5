"""Who says the quotations that have no tag, and to whom: remarks go on, and people take turns."""

from typing import Any

import numpy as np

from coref_kernels.discourse.cues import MODIFIER, PARAGRAPH, PAUSE, PRONOUN, SENTENCE, STOP
from coref_kernels.discourse.name_clash import differ
from coref_kernels.discourse.participants import FEMALE, MALE, SELF
from coref_kernels.discourse.utterances import ENCLOSING_ID, Evidence, UtteranceKind, hear
from coref_kernels.jit import Array, helper, kernel, max, min

_LONGEST_LULL = 250  # tokens of narration, after which a new conversation begins
_LONGEST_ASIDE = 100  # tokens of narration within one remark
_LONGEST_TAG = 25


@helper
def _is_pronoun(cues: Array, row: Any) -> bool:
    """Whether the speaker is a `he` or a `she` of whom nothing more is known."""
    is_third = row.gender == MALE or row.gender == FEMALE
    return bool(is_third and row.speaker_id < 0 and row.known_as < 0 and cues[row.speaker] & (PRONOUN | MODIFIER))


@helper
def _goes_on(tokens: Array, cues: Array, rows: Array, index: int) -> bool:
    """Whether a quotation belongs to the same remark as the one before it."""
    row, last = rows[index], rows[rows[index].previous]
    gap, paragraph = row.start - last.end, tokens[row.start].paragraph
    if gap == 0 or gap > _LONGEST_ASIDE:
        return False
    sentences = 0
    for at in range(last.end + 1, row.start + 1):
        sentences += cues[at] & SENTENCE != 0 and cues[at - 1] & STOP != 0
    shares_paragraph = paragraph >= 0 and paragraph == tokens[last.end - 1].paragraph
    if row.verb >= 0 and last.verb >= 0:
        is_same = row.speaker_id == last.speaker_id or (_is_pronoun(cues, row) and row.gender == last.gender)
        return bool(is_same and (shares_paragraph or sentences == 0))
    if row.verb >= 0:
        return bool(shares_paragraph and row.verb > row.start)
    if sentences == 0 and (last.verb >= last.end or not cues[last.end] & SENTENCE):
        return bool(not cues[row.start] & PARAGRAPH or cues[row.start - 1] & PAUSE)
    if row.hearer_id == last.speaker_id:
        return False
    # Where paragraphs are not marked, the remark goes on after a tag.
    return bool(shares_paragraph or (paragraph < 0 and sentences <= 1 and last.verb >= last.end))


@helper
def _hear_alike(rows: Array, index: int, source: int, evidence: int) -> None:
    row, other = rows[index], rows[source]
    row.hearer, row.hearer_id, row.hearer_gender = other.hearer, other.hearer_id, other.hearer_gender
    row.hearer_evidence = evidence


@helper
def _share(rows: Array, index: int, source: int) -> None:
    """Let a quotation have what another part of its remark knows better. The earlier part wins a tie."""
    row, other = rows[index], rows[source]
    evidence = max(other.speaker_evidence, Evidence.CONTINUED.value)
    if evidence < row.speaker_evidence + (source < index):
        row.speaker, row.known_as, row.speaker_id = other.speaker, other.known_as, other.speaker_id
        row.gender, row.speaker_evidence = other.gender, evidence
    wins_tie = source < index and other.hearer_evidence == row.hearer_evidence == Evidence.ALTERNATION
    if other.hearer_evidence < row.hearer_evidence or wins_tie:
        _hear_alike(rows, index, source, np.int64(other.hearer_evidence))


@helper
def _take_turn(cues: Array, rows: Array, index: int, neighbour: int, gap: int) -> None:
    """Fill in a remark's participants from the remark before or after it: each one's speaker is the other's hearer."""
    row, other, is_after = rows[index], rows[neighbour], neighbour < index
    is_close = gap == 0 or (gap <= _LONGEST_TAG and rows[min(index, neighbour)].verb >= 0)
    offered = Evidence.VOCATIVE if other.hearer_evidence == Evidence.VOCATIVE else Evidence.ALTERNATION
    if other.hearer_evidence >= Evidence.GUESS or not is_close:
        offered = Evidence.GUESS
    if other.hearer_evidence == Evidence.NONE or other.hearer_id == row.hearer_id:
        offered = Evidence.NONE
    if offered.value < row.speaker_evidence:
        row.speaker, row.known_as, row.speaker_id, row.gender = other.hearer, -1, other.hearer_id, other.hearer_gender
        row.speaker_evidence = offered.value
    elif offered < Evidence.GUESS and _is_pronoun(cues, row) and not differ(row.gender + 0, other.hearer_gender + 0):
        is_new_remark = gap == 0 or cues[max(row.start, other.start)] & PARAGRAPH
        is_new_remark = is_new_remark or differ(row.gender + 0, other.gender + 0)
        hears_another = other.hearer >= 0 and other.hearer_id != row.speaker_id
        if is_new_remark and hears_another and (is_after or other.hearer_id > 0):
            row.known_as, row.speaker_id = other.hearer, other.hearer_id
    is_other = differ(row.gender + 0, other.gender + 0) or (row.speaker_id > 0 and other.speaker_id > 0)
    is_near = is_after and gap <= _LONGEST_ASIDE and is_other
    is_firm = other.speaker_evidence < Evidence.GUESS and (is_close or is_near)
    heard = (Evidence.ALTERNATION if is_firm else Evidence.GUESS).value
    if row.speaker_id == other.speaker_id:
        if max(heard, other.hearer_evidence) < row.hearer_evidence:
            _hear_alike(rows, index, neighbour, max(heard, other.hearer_evidence))
    elif heard < row.hearer_evidence + (is_after and is_firm):
        hear(rows, index, neighbour, heard)


@kernel
def follow_conversations(tokens: Array, cues: Array, rows: Array) -> None:
    """`said I` has a provisional speaker id until the end, when the enclosing utterance has settled its own."""
    for index in range(len(rows)):
        row = rows[index]
        if row.kind == UtteranceKind.QUOTATION:
            row.speaker_id = ENCLOSING_ID if row.gender == SELF else row.speaker_id
            row.hearer_id = ENCLOSING_ID if row.hearer_gender == SELF else row.hearer_id
            row.joined = row.previous >= 0 and _goes_on(tokens, cues, rows, index)
    for sweep in range(4):  # Backwards within remarks; then forwards, backwards and forwards between them too.
        for passed in range(len(rows)):
            index = passed if sweep % 2 else len(rows) - 1 - passed
            neighbour: Any = np.int64(rows[index].previous if sweep % 2 else rows[index].following)
            if rows[index].kind != UtteranceKind.QUOTATION or neighbour < 0:
                continue
            later = rows[max(index, neighbour)]
            gap = later.start - rows[min(index, neighbour)].end
            if later.joined:
                _share(rows, index, neighbour)
            elif sweep and gap <= _LONGEST_LULL:
                _take_turn(cues, rows, index, neighbour, gap)
    for index in range(len(rows)):
        row = rows[index]
        row.speaker_id = rows[row.parent].speaker_id if row.speaker_id == ENCLOSING_ID else row.speaker_id
        row.hearer_id = rows[row.parent].speaker_id if row.hearer_id == ENCLOSING_ID else row.hearer_id
