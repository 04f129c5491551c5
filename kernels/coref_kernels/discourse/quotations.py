"""Pairing quotation marks, and telling speech from titles and scare quotes."""

import numpy as np

from coref_kernels.discourse import cues as cue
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
    here, before, after = cues[at], cues[at - 1], cues[at + 1]
    leans_left = before & cue.GLUED != 0 and not here & cue.PARAGRAPH and not before & cue.LEFT_BRACKET
    leans_right = here & cue.GLUED != 0 and not after & (cue.PARAGRAPH | cue.STOP | cue.COMMA)
    if is_spaced and leans_left != leans_right:
        opens = leans_right
    elif here & cue.QUOTE != cue.QUOTE:
        opens = here & cue.OPENS != 0
    elif after & (cue.SENTENCE | cue.STOP | cue.COMMA):
        opens = False
    elif here & cue.SENTENCE or (is_spaced and leans_left and after & cue.WORD and before & (cue.DASH | cue.QUOTE)):
        opens = True
    elif here & cue.SINGLE:
        is_introduced = before & (cue.PAUSE | cue.QUOTE | cue.SAYING)
        opens = bool(is_introduced and after & cue.CAPITAL and not cues[at + 2] & cue.SAYING)
    else:
        return _EITHER
    if not here & cue.SINGLE:
        return _OPENING if opens else _CLOSING
    if opens:
        is_elision = after & cue.NUMBER or (after & cue.ELISION and not after & cue.CAPITAL)
        return _OPENING if here & cue.OPENS and not is_elision else _APOSTROPHE
    return _DOUBTFUL if before & cue.WORD else _CLOSING


@helper
def _is_speech(cues: Array, start: int, end: int) -> bool:
    """Whether the quotation, marks included, is somebody's words rather than a title, a term or a sneer."""
    inside = small_words = capitals = 0
    for at in range(start + 1, end):
        inside |= cues[at]
        capitals += cues[at] & cue.CAPITAL != 0
        small_words += cues[at] & (cue.NOUN | cue.VERB | cue.PARTICIPANT) != 0 and not cues[at] & cue.CAPITAL
    if not inside & (cue.WORD | cue.NUMBER):
        return False
    before, is_tagged = cues[start - 1], False
    is_ended = (cues[end - 1] | cues[end - 2]) & (cue.STOP | cue.PAUSE) != 0
    for at in range(end, end + _TAG_REACH):
        if cues[at] & (cue.PARAGRAPH | cue.QUOTE | cue.STOP) or is_tagged:
            break
        is_tagged = cues[at] & cue.SAYING != 0 and (is_ended or cues[end] & (cue.COMMA | cue.SAYING) != 0)
    if is_tagged and (is_ended or cues[start] & cue.SENTENCE or before & cue.STOP):
        return True
    if cues[start] & cue.SENTENCE:
        return bool(is_ended or (small_words and inside & (cue.FINITE | cue.PARTICIPANT)))
    if before & cue.SAYING and not before & cue.NAMING:
        return True
    if before & (cue.PAUSE | cue.STOP | cue.QUOTE):
        is_title = capitals > 1 and not small_words and not cues[start - 2] & cue.SAYING and not inside & cue.COMMA
        is_apposed_title = is_title and cues[start - 2] & cue.NOUN
        return bool((is_ended and not is_apposed_title) or inside & cue.FINITE or before & cue.COLON)
    if not small_words or (before & (cue.NAMING | cue.MODIFIER) and not inside & cue.PARTICIPANT):
        return False
    return bool(inside & cue.PARTICIPANT or (inside & cue.FINITE and cues[start + 1] & cue.CAPITAL and is_ended))


@kernel
def pair_marks(cues: Array, places: Array, frame: Array, is_spaced: Array, stack: Array, found: Array) -> int:
    """Write each quotation's start and end to a row of `found`, the inner first, and return how many there are.

    `places` are the marks, the starts of paragraphs, and the starts and ends of frames. No quotation leaves the
    `frame` of its first token. `is_spaced` tells of each place whether spaces are as written.
    """
    count = depth = 0
    for index in range(len(places)):
        at = places[index]
        here = cues[at]
        if here & cue.PARAGRAPH:
            for level in range(depth):
                stack[level].limit = min(stack[level].limit, at)
        direction = _direction(cues, at, is_spaced[index]) if here & cue.QUOTE else _APOSTROPHE
        keep = depth  # The quotations above this level lack their closing marks.
        if depth and frame[at] != frame[stack[0].start]:
            keep = 0
        while keep and at - stack[keep - 1].limit > _LONGEST_UNMARKED:
            keep -= 1
        same = keep - 1
        while same >= 0 and stack[same].single != here & cue.SINGLE:
            same -= 1
        if direction == _EITHER:
            direction = _CLOSING if same >= 0 and stack[same].limit > at else _OPENING
        if same >= 0 and direction == _CLOSING:
            keep = same + 1
        elif same >= 0 and direction == _DOUBTFUL and same == keep - 1 and stack[same].limit > at:
            stack[same].doubtful = at
        elif same >= 0 and direction == _OPENING:
            resumes = here & cue.SENTENCE or (cues[at - 1] & cue.SENTENCE and cues[at - 1] & cue.OPENS)
            if resumes and stack[same].limit >= at - 1 and stack[same].doubtful < 0:
                stack[same].limit, direction = len(cues), _APOSTROPHE
            elif stack[same].limit <= at or here & cue.SINGLE and same == keep - 1 or stack[same].doubtful >= 0:
                keep = same
        closes = same >= 0 and direction == _CLOSING
        while depth > keep - closes:
            depth -= 1
            quotation = stack[depth]
            start, end = quotation.start, min(quotation.limit, at)
            if depth < keep:
                end = at + 1
            elif quotation.doubtful >= 0:
                end = quotation.doubtful + 1
            elif quotation.single and not (cues[start] & cue.SENTENCE and cues[end - 1] & (cue.STOP | cue.PAUSE)):
                continue
            if _is_speech(cues, start, end):
                found[count, 0], found[count, 1] = start, end
                count += 1
        if direction == _OPENING and depth < DEEPEST:
            opened = stack[depth]
            opened.start, opened.limit, opened.doubtful, opened.single = at, len(cues), -1, here & cue.SINGLE
            depth += 1
    return count
