"""Pairing quotation marks, and telling speech from titles and scare quotes."""

import numpy as np

from coref_kernels.discourse.cues import (
    CAPITAL,
    COLON,
    COMMA,
    DASH,
    ELISION,
    FINITE,
    GLUED,
    LEFT_BRACKET,
    MODIFIER,
    NAMING,
    NOUN,
    NUMBER,
    OPENS,
    PARAGRAPH,
    PARTICIPANT,
    PAUSE,
    QUOTE,
    SAYING,
    SENTENCE,
    SINGLE,
    STOP,
    VERB,
    WORD,
)
from coref_kernels.jit import Array, helper, kernel, min

DEEPEST = 4
# A quotation still open: its mark, where it ends if no mark closes it, and a closing mark that may be an apostrophe.
OPEN_QUOTATION = np.dtype([(name, "i8") for name in ("start", "limit", "doubtful", "single")])
_LONGEST_UNMARKED = 400  # tokens for which a quotation may run on, past a paragraph's end, without a new mark
_EITHER, _OPENING, _CLOSING, _DOUBTFUL, _APOSTROPHE = range(5)
_TAG_REACH = 6


@helper
def _direction(cues: Array, at: int, is_spaced: bool) -> int:
    """What the mark at `at` does, to judge by the spaces around it, by its shape and by its place in the sentence."""
    cue, before, after = cues[at], cues[at - 1], cues[at + 1]
    leans_left = before & GLUED != 0 and not cue & PARAGRAPH and not before & LEFT_BRACKET
    leans_right = cue & GLUED != 0 and not after & (PARAGRAPH | STOP | COMMA)
    if is_spaced and leans_left != leans_right:
        opens = leans_right
    elif cue & QUOTE != QUOTE:
        opens = cue & OPENS != 0
    elif after & (SENTENCE | STOP | COMMA):
        opens = False
    elif cue & SENTENCE or (is_spaced and leans_left and after & WORD and before & (DASH | QUOTE)):
        opens = True
    elif cue & SINGLE:
        opens = bool(after & CAPITAL and before & (PAUSE | QUOTE | SAYING) and not cues[at + 2] & SAYING)
    else:
        return _EITHER
    if not cue & SINGLE:
        return _OPENING if opens else _CLOSING
    if opens:
        is_elision = after & NUMBER or (after & ELISION and not after & CAPITAL)
        return _OPENING if cue & OPENS and not is_elision else _APOSTROPHE
    return _DOUBTFUL if before & WORD else _CLOSING


@helper
def _is_speech(cues: Array, start: int, end: int) -> bool:
    """Whether the quotation, marks included, is somebody's words rather than a title, a term or a sneer."""
    inside = small_words = capitals = 0
    for at in range(start + 1, end):
        inside |= cues[at]
        capitals += cues[at] & CAPITAL != 0
        small_words += cues[at] & (NOUN | VERB | PARTICIPANT) != 0 and not cues[at] & CAPITAL
    if not inside & (WORD | NUMBER):
        return False
    before, is_tagged = cues[start - 1], False
    is_ended = (cues[end - 1] | cues[end - 2]) & (STOP | PAUSE) != 0
    for at in range(end, end + _TAG_REACH):
        if cues[at] & (PARAGRAPH | QUOTE | STOP) or is_tagged:
            break
        is_tagged = cues[at] & SAYING != 0 and (is_ended or cues[end] & (COMMA | SAYING) != 0)
    if is_tagged and (is_ended or cues[start] & SENTENCE or before & STOP):
        return True
    if cues[start] & SENTENCE:
        return bool(is_ended or (small_words and inside & (FINITE | PARTICIPANT)))
    if before & SAYING and not before & NAMING:
        return True
    if before & (PAUSE | STOP | QUOTE):
        is_title = capitals > 1 and not small_words and not cues[start - 2] & SAYING and not inside & COMMA
        return bool((is_ended and not (is_title and cues[start - 2] & NOUN)) or inside & FINITE or before & COLON)
    if not small_words or (before & (NAMING | MODIFIER) and not inside & PARTICIPANT):
        return False
    return bool(inside & PARTICIPANT or (inside & FINITE and cues[start + 1] & CAPITAL and is_ended))


@kernel
def pair_marks(cues: Array, places: Array, frame: Array, is_spaced: Array, stack: Array, found: Array) -> int:
    """Write each quotation's start and end to a row of `found`, the inner first, and return how many there are.

    `places` are the marks, the starts of paragraphs, and the starts and ends of frames. No quotation leaves the
    `frame` of its first token. `is_spaced` tells of each place whether spaces are as written.
    """
    count = depth = 0
    for index in range(len(places)):
        at = places[index]
        cue = cues[at]
        if cue & PARAGRAPH:
            for level in range(depth):
                stack[level].limit = min(stack[level].limit, at)
        direction = _direction(cues, at, is_spaced[index]) if cue & QUOTE else _APOSTROPHE
        keep = depth  # The quotations above this level lack their closing marks.
        if depth and frame[at] != frame[stack[0].start]:
            keep = 0
        while keep and at - stack[keep - 1].limit > _LONGEST_UNMARKED:
            keep -= 1
        same = keep - 1
        while same >= 0 and stack[same].single != cue & SINGLE:
            same -= 1
        if direction == _EITHER:
            direction = _CLOSING if same >= 0 and stack[same].limit > at else _OPENING
        if same >= 0 and direction == _CLOSING:
            keep = same + 1
        elif same >= 0 and direction == _DOUBTFUL and same == keep - 1 and stack[same].limit > at:
            stack[same].doubtful = at
        elif same >= 0 and direction == _OPENING:
            resumes = cue & SENTENCE or (cues[at - 1] & SENTENCE and cues[at - 1] & OPENS)
            if resumes and stack[same].limit >= at - 1 and stack[same].doubtful < 0:
                stack[same].limit, direction = len(cues), _APOSTROPHE
            elif stack[same].limit <= at or cue & SINGLE and same == keep - 1 or stack[same].doubtful >= 0:
                keep = same
        closes = same >= 0 and direction == _CLOSING
        while depth > keep - closes:
            depth -= 1
            quotation = stack[depth]
            end = min(quotation.limit, at)
            if depth < keep:
                end = at + 1
            elif quotation.doubtful >= 0:
                end = quotation.doubtful + 1
            elif quotation.single and not (cues[quotation.start] & SENTENCE and cues[end - 1] & (STOP | PAUSE)):
                continue
            if _is_speech(cues, quotation.start, end):
                found[count, 0], found[count, 1] = quotation.start, end
                count += 1
        if direction == _OPENING and depth < DEEPEST:
            opened = stack[depth]
            opened.start, opened.limit, opened.doubtful, opened.single = at, len(cues), -1, cue & SINGLE
            depth += 1
    return count
