"""Turn labels in transcripts, and who hears each turn."""

import numpy as np

from coref_kernels.discourse import cues as cue
from coref_kernels.discourse.participants import head_of, name_end, name_key
from coref_kernels.discourse.utterances import Evidence, UtteranceKind, hear
from coref_kernels.jit import Array, helper, kernel, max

# Something shaped like a label. Whether it is one depends on the others in its document.
LABEL = np.dtype(
    [("speaker_id", "i8"), ("start", "i4"), ("end", "i4"), ("head", "i4"), ("document", "i4")]
    + [("paragraph_end", "i4")]  # of the first paragraph that is said
    + [("personal", "?")]  # it is a person's name or a part such as `Agent`, or it has a time stamp
    + [("weak", "?")]  # it has neither a colon nor a time stamp, or is in the middle of a paragraph
    + [("clause", "?"), ("chatty", "?")],  # what follows is a sentence; it has `I`, `you`, a question or a `hello`
    align=True,
)
_LONGEST_STAMP, _LONGEST_NAME, _LONGEST_NOTE, _OPENING_WORDS = 12, 5, 10, 60
_CHAT = cue.PARTICIPANT | cue.QUESTION | cue.INTERJECTION | cue.THANKS
_STAMP = cue.NUMBER | cue.LEFT_BRACKET | cue.RIGHT_BRACKET | cue.DASH | cue.COMMA | cue.ORNAMENT | cue.ANGLE
_BEFORE_SIGNATURE, _AFTER_SIGNATURE = cue.COMMA | cue.SIGN_OFF | cue.THANKS, cue.ANGLE | cue.POSTSCRIPT | cue.FROM
_NEARBY_TURNS = 12


@helper
def _stamp_end(cues: Array, start: int, may_break: int) -> tuple[int, int]:
    """The end of a time stamp or of ornaments, and all of their cues."""
    end, seen = start, 0
    while end - start < _LONGEST_STAMP and not (cues[end] & cue.PARAGRAPH and end != may_break):
        if not (cues[end] & _STAMP or (cues[end] & cue.CALENDAR and (seen & cue.TIME or cues[end + 1] & cue.NUMBER))):
            break
        seen |= cues[end]
        end += 1
    return end, seen


@helper
def _note_end(cues: Array, start: int) -> int:
    """Past `(laughing)` or `, Head of Sales`, if that stands between a name and its colon."""
    if cues[start] & (cue.LEFT_BRACKET | cue.COMMA | cue.DASH):
        for at in range(start + 1, start + _LONGEST_NOTE):
            if cues[at] & cue.SENTENCE or (cues[at] & cue.VERB and not cues[start] & cue.LEFT_BRACKET):
                break
            if cues[at] & cue.COLON and (cues[at - 1] & (cue.RIGHT_BRACKET | cue.ORNAMENT | cue.CAPITAL)):
                return at
    return start


def may_have_labels(found: int, cues: Array, sentence_ends: Array) -> bool:
    """False only if `find_labels` would find none. Plain prose is then spared its compilation."""
    line_ends = sentence_ends[cues.take(sentence_ends) & (cue.PARAGRAPH | cue.DOCUMENT) == cue.PARAGRAPH]
    is_bare = len(line_ends) and not (cues[line_ends - 1] & (cue.STOP | cue.QUOTE)).all()
    return bool(found & (cue.COLON | cue.ANGLE) or is_bare)


@kernel
def find_labels(tokens: Array, cues: Array, sentence_starts: Array, labels: Array) -> int:
    """Fill in the first rows of `labels`, and return how many."""
    count = reached = 0
    for index in range(len(sentence_starts)):
        start = np.int64(sentence_starts[index])
        if start < reached:
            continue
        name, stamp = _stamp_end(cues, start, start)
        if not cues[name] & cue.WORD or (name > start and cues[name] & cue.PARAGRAPH):
            continue
        after = max(name_end(cues, name), name + 1)
        if cues[name] & cue.PARTY and cues[after] & cue.NUMBER and not cues[after] & (cue.TIME | cue.SENTENCE):
            after += 1
        end = _note_end(cues, after)
        in_angles = name > start and cues[name - 1] & cue.LEFT_BRACKET and cues[after] & cue.ANGLE
        if in_angles:
            end = after + 1
        elif end == after:
            end, late_stamp = _stamp_end(cues, after, np.int64(-1))
            stamp |= late_stamp
        is_marked = in_angles or (cues[end] & cue.COLON and not cues[end] & cue.PARAGRAPH)
        if is_marked:
            end += not in_angles
            while cues[end] & cue.ORNAMENT and not cues[end] & cue.PARAGRAPH:
                end += 1
        elif not cues[end] & cue.PARAGRAPH or not cues[name] & cue.CAPITAL or cues[end - 1] & cue.COMMA:
            continue
        elif cues[start - 1] & _BEFORE_SIGNATURE or cues[end] & _AFTER_SIGNATURE:
            continue  # a signature
        if after - name > _LONGEST_NAME or cues[end] & cue.DOCUMENT:
            continue
        words = 0
        for at in range(name, after):
            words |= cues[at]
        if cues[after - 1] & cue.HEADING or cues[name] & (cue.GREETING | cue.THANKS | cue.PARTICIPANT):
            continue
        if cues[name] & cue.HEADING and not cues[after - 1] & cue.PARTY:
            continue
        said, stop = cues[end], end + 1
        while stop - end < _OPENING_WORDS and not cues[stop] & cue.PARAGRAPH:
            said |= cues[stop]
            stop += 1
        label = labels[count]
        label.start, label.end, label.paragraph_end, label.document = start, end, stop, tokens[start].document
        label.head = head_of(tokens, cues, name, after - (cues[after - 1] & cue.NUMBER != 0))
        label.speaker_id = name_key(tokens, cues, name, after)
        label.personal = words & (cue.PERSON | cue.PARTY) != 0 or (stamp & cue.TIME != 0 and words & cue.NOUN != 0)
        in_paragraph = not cues[start] & cue.PARAGRAPH and tokens[start].paragraph >= 0
        label.weak = not stamp & cue.TIME and (not is_marked or in_paragraph)
        # A definition goes on in small letters after a capitalised term.
        opening = cues[end] | cues[end + 1] | cues[end + 2]
        is_definition = cues[name] & cue.CAPITAL and cues[end] & cue.WORD and not cues[end] & cue.CAPITAL
        label.chatty = bool((not is_definition or opening & _CHAT or stamp & cue.TIME) and said & _CHAT)
        label.clause = label.chatty or (cues[end] & cue.CAPITAL != 0 and said & cue.FINITE != 0)
        count, reached = count + 1, end
    return count


@helper
def _is_called(tokens: Array, cues: Array, called: int, label: int) -> bool:
    """Whether a word of the name at `called` is in the label that has its head at `label`."""
    first = label
    while label - first < _LONGEST_NAME and not cues[first] & cue.SENTENCE and cues[first - 1] & cue.CAPITAL:
        first -= 1
    for word in range(called, max(name_end(cues, called), called + 1)):
        for at in range(first, max(name_end(cues, first), label + 1)):
            if tokens[at].word == tokens[word].word and not cues[at] & cue.TITLE:
                return True
    return False


@kernel
def find_listeners(tokens: Array, cues: Array, turns: Array, is_pair: Array, rows: Array) -> None:
    """The hearers of `turns`, which are rows in order. `is_pair` tells of each if its document has two speakers."""
    for place in range(len(turns)):
        index = turns[place]
        row, other, named = rows[index], -1, -1
        called = np.int64(row.hearer)
        for step in range(2 * _NEARBY_TURNS):  # Whoever is called speaks next; anybody else has just spoken.
            near = place + (step // 2 + 1) * (1 if (step % 2 == 0) == (called >= 0) else -1)
            if not 0 <= near < len(turns) or rows[turns[near]].parent != row.parent:
                continue
            if rows[turns[near]].speaker_id != row.speaker_id:
                other = turns[near] if other < 0 else other
                label = np.int64(rows[turns[near]].speaker)
                if called < 0:
                    break
                if row.kind == UtteranceKind.TURN and label >= 0 and _is_called(tokens, cues, called, label):
                    named = turns[near]
                    break
        if other < 0:
            continue
        evidence = Evidence.LABEL if named >= 0 or is_pair[place] else Evidence.ALTERNATION
        if called < 0:
            hear(rows, index, other, np.int64(evidence.value))
        elif evidence == Evidence.LABEL or row.kind == UtteranceKind.GIVEN:
            row.hearer_id = rows[named if named >= 0 else other].speaker_id
            row.hearer_evidence = Evidence.LABEL.value if named >= 0 else Evidence.VOCATIVE.value
