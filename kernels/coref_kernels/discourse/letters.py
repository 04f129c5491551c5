"""Letters and mail: greetings, signatures, headers and quoted replies."""

import numpy as np

from coref_kernels.discourse import cues as cue
from coref_kernels.discourse.participants import head_of, name_end, name_key
from coref_kernels.discourse.utterances import Evidence, SpeechRole
from coref_kernels.jit import Array, helper, kernel, min

DEEPEST_REPLY = 8
# `answer` is the message that quotes this one. `body` is where its own text begins.
MESSAGE = np.dtype(
    [("speaker_id", "i8"), ("hearer_id", "i8")]
    + [(name, "i4") for name in ("start", "body", "speaker", "hearer", "answer")]
    + [("signed", "?"), ("is_letter", "?"), ("speaker_evidence", "u1"), ("hearer_evidence", "u1")],
    align=True,
)
_NOTHING, _SENDER, _RECIPIENT, _OTHER_HEADER, _REPLY, _GREETING, _SIGNATURE = range(7)
_AFTER_WRITER = cue.ANGLE | cue.MAILBOX | cue.LEFT_BRACKET | cue.RIGHT_BRACKET | cue.COMMA | cue.QUOTE
_IN_GREETING = cue.GREETING | cue.ENDEARMENT | cue.PARTICIPANT | cue.COMMA
_IN_SIGN_OFF = cue.SIGN_OFF | cue.FLOURISH | cue.THANKS | cue.ENDEARMENT | cue.PARTICIPANT | cue.CONJUNCTION
_AFTER_SIGN_OFF = cue.COMMA | cue.STOP | cue.DASH
_LONGEST_FORMULA, _LONGEST_HEADER = 7, 40
_LONGEST_UNOPENED = 1500  # A signature claims no more than this many tokens that no greeting opened,
_LONGEST_UNSIGNED = 3000  # and a greeting in the middle of a document needs one within these.


@helper
def _header(cues: Array, at: int, stop: int) -> tuple[int, int, int]:
    """The kind of a line such as `From: Orla` or `On Monday, Orla wrote:`, and the name in it."""
    if cues[at] & (cue.FROM | cue.TO | cue.HEADING) and cues[at + 1] & cue.COLON:
        name = at + 2
        while cues[name] & (cue.QUOTE | cue.LEFT_BRACKET | cue.ORNAMENT) and not cues[name] & cue.PARAGRAPH:
            name += 1
        end = name + 1 if cues[name] & cue.MAILBOX else name_end(cues, name)
        if end == name or cues[name] & cue.PARAGRAPH or not cues[at] & (cue.FROM | cue.TO):
            return _OTHER_HEADER, at, at
        is_participant = cues[name] & (cue.MAILBOX | cue.SOMEONE) or cues[end] & cue.LEFT_BRACKET
        return (_SENDER if cues[at] & cue.FROM else _RECIPIENT) if is_participant else _OTHER_HEADER, name, end
    if not (3 <= stop - at <= _LONGEST_HEADER and cues[stop - 1] & cue.COLON and cues[stop - 2] & cue.WROTE):
        return _NOTHING, at, at
    end = stop - 2
    while end > at + 1 and cues[end - 1] & _AFTER_WRITER:
        end -= 1
    name = end
    while name > at and cues[name - 1] & cue.CAPITAL and not cues[name - 1] & (cue.CALENDAR | cue.ON | cue.PARTICIPANT):
        name -= 1
    while name == end and end < stop - 2:
        name, end = end + (not cues[end] & cue.MAILBOX), end + 1
    return _REPLY if name < end and (cues[at] & cue.ON or name == at) else _NOTHING, name, end


@helper
def _greeting(cues: Array, at: int, stop: int, is_first: bool) -> tuple[int, int, int]:
    """`Dear Ms Ito,` must be a line of its own, unless it is the first thing in its message."""
    name, seen = at, 0
    while name < min(stop, at + _LONGEST_FORMULA) and cues[name] & _IN_GREETING:
        if cues[name] & cue.PARTICIPANT and not cues[name + 1] & cue.ENDEARMENT:
            break
        seen |= cues[name]
        name += 1
    end = min(name_end(cues, name), stop)
    after = end
    if end > name and cues[end] & cue.CONJUNCTION:
        after, end = min(name_end(cues, end + 1), stop), name
    is_line = after == stop or (after == stop - 1 and cues[after] & (cue.COMMA | cue.COLON) != 0)
    if seen & cue.GREETING:
        opens_message = is_first and end > name and cues[after] & (cue.PAUSE | cue.STOP) != 0
        is_greeting = opens_message or (is_line and (end > name or after < stop))
    else:  # a name alone
        is_greeting = is_first and is_line and after < stop and 0 < end - name <= 2 and cues[name] & cue.PERSON != 0
    return (_GREETING, name, end) if is_greeting else (_NOTHING, at, at)


@helper
def _signature(cues: Array, at: int, stop: int, is_greeted: bool) -> tuple[int, int, int]:
    """A name that ends its line, after a formula such as `Best wishes,` or a dash, or last in a letter."""
    name, seen = at, 0
    while name - at < _LONGEST_FORMULA and not (name > at and cues[name] & cue.SENTENCE):
        if not cues[name] & _IN_SIGN_OFF:
            break
        seen |= cues[name]
        name += 1
    is_formula = seen & (cue.SIGN_OFF | cue.THANKS) != 0 and cues[name] & (_AFTER_SIGN_OFF | cue.PARAGRAPH) != 0
    if name > at and not is_formula:
        return _NOTHING, at, at
    limit = at + _LONGEST_FORMULA + 3
    while name < limit and cues[name] & (_AFTER_SIGN_OFF | cue.ANGLE) and not cues[name] & cue.DOCUMENT:
        name += 1
    end = name_end(cues, name)
    after = end + (cues[end] & cue.STOP != 0 and not cues[end] & cue.PARAGRAPH)
    if end == name or cues[name] & (cue.DOCUMENT | cue.INTERJECTION):
        return _NOTHING, at, at
    is_someone = cues[name] & cue.SOMEONE != 0
    if is_formula and name >= stop:
        stands_alone = cues[after] & (cue.PARAGRAPH | cue.COMMA | cue.LEFT_BRACKET) != 0
        is_name = not cues[name] & (cue.HEADING | cue.POSTSCRIPT) and (cues[stop - 1] & cue.COMMA != 0 or is_someone)
        is_signed = stands_alone and is_name
    elif is_formula:  # `Thanks, Tom` is as likely said to Tom.
        is_signed = is_someone and cues[after] & cue.PARAGRAPH != 0 and (is_greeted or not seen & cue.THANKS)
    else:
        is_last = cues[after] & cue.DOCUMENT != 0 and (cues[at] & cue.PARAGRAPH != 0 or name > at)
        is_line = cues[at] & cue.PARAGRAPH != 0 and cues[end] & cue.PARAGRAPH != 0
        is_signed = is_someone and ((is_greeted and is_line) or (is_last and cues[at] & cue.DASH != 0))
    return _SIGNATURE if is_signed else _NOTHING, name, end


def may_have_letters(found: int, cues: Array, sentence_starts: Array, sentence_ends: Array) -> bool:
    """False only if `read_letters` would find none. Plain prose is then spared its compilation."""
    return bool(
        found & (cue.GREETING | cue.SIGN_OFF | cue.THANKS | cue.ANGLE | cue.COLON)
        or (found & cue.DASH and np.count_nonzero(cues[sentence_starts] & cue.DASH))
        or (found & cue.COMMA and np.count_nonzero(cues[sentence_ends - 1] & cue.COMMA))
    )


@kernel
def read_letters(
    tokens: Array, cues: Array, starts: Array, messages: Array, message_of: Array, current: Array, role: Array
) -> int:
    """Put each of the sentences that begin at `starts` in a message, and return how many messages there are.

    Text that is no letter gets a message too. `current`, the message at each depth of quoting, starts at -1.
    """
    stop: int | np.int64 = 0
    reached: int | np.int64 = 0
    count = depth = 0
    announced = -1
    for sentence in range(len(starts)):
        start = at = np.int64(starts[sentence])
        if cues[start] & cue.DOCUMENT:
            for level in range(DEEPEST_REPLY):
                current[level] = announced = -1
        opens = cues[start] & cue.PARAGRAPH != 0
        if opens:
            stop, depth = start + 1, 0
            while not cues[stop] & cue.PARAGRAPH:
                stop += 1
            while at < stop and cues[at] & cue.ANGLE:
                depth, at = min(depth + tokens[at].length, DEEPEST_REPLY - 1), at + 1
            if announced >= 0:
                current[depth], announced = announced, -1
        known = current[depth]
        is_first = known < 0 or messages[known].body < 0
        event, name, end = _NOTHING, at, at
        if reached <= at < stop:
            if opens:
                event, name, end = _header(cues, at, stop)
            if opens and event == _NOTHING:
                event, name, end = _greeting(cues, at, stop, is_first)
            if event == _NOTHING and not is_first and not messages[known].signed:
                is_opened = messages[known].is_letter
                if is_opened or at - messages[known].start <= _LONGEST_UNOPENED:
                    event, name, end = _signature(cues, at, stop, is_opened)
        is_new = known < 0 or event == _REPLY or (not is_first and (event == _SENDER or event == _GREETING))
        if not is_new and opens and reached <= at < stop and event != _SIGNATURE:
            old = messages[known]
            is_overlong = old.is_letter and old.speaker < 0 and at - old.start > _LONGEST_UNSIGNED
            is_overlong = is_overlong and not depth and not cues[old.start] & cue.DOCUMENT
            old.is_letter = old.is_letter and not is_overlong
            is_new = is_overlong or (old.signed and not cues[at] & cue.POSTSCRIPT)
        if is_new:
            message = messages[count]
            message.start, message.body, message.speaker, message.hearer = start, -1, -1, -1
            message.answer = known if event == _REPLY or event == _SENDER else current[depth - 1] if depth else -1
            message.is_letter = depth > 0
            known, count = count, count + 1
            if event == _REPLY:
                announced = known
            else:
                current[depth] = known
                if depth + 1 < DEEPEST_REPLY and current[depth + 1] >= 0 and messages[current[depth + 1]].answer < 0:
                    messages[current[depth + 1]].answer = known
        message, message_of[sentence] = messages[known], known
        if event == _NOTHING or event == _GREETING:
            if message.body < 0 and at < stop and (opens or event == _GREETING):
                message.body = at
        if event == _NOTHING or event == _OTHER_HEADER:
            continue
        message.is_letter, message.signed, reached = True, event == _SIGNATURE, end
        part = SpeechRole.GREETING if event == _GREETING else SpeechRole.HEADER
        for token in range(name, end):
            role[token] = (SpeechRole.SIGNATURE if message.signed else part).value
        if end > name:
            head, speaker_id = head_of(tokens, cues, name, end), name_key(tokens, cues, name, end)
            if event == _GREETING or event == _RECIPIENT:
                message.hearer, message.hearer_id = head, speaker_id
            elif message.speaker < 0 or not cues[message.speaker] & cue.PERSON:
                message.speaker, message.speaker_id = head, speaker_id
    return count


@kernel
def link_replies(messages: Array) -> None:
    """Where nobody is named, a reply is said to the writer of what it quotes, and that to the writer of the reply."""
    for index in range(len(messages)):
        message = messages[index]
        message.speaker_evidence = (Evidence.LABEL if message.speaker >= 0 else Evidence.NONE).value
        message.hearer_evidence = (Evidence.LABEL if message.hearer >= 0 else Evidence.NONE).value
    for index in range(len(messages)):
        message = messages[index]
        if message.answer < 0 or not message.is_letter:
            continue
        answer = messages[message.answer]
        if message.speaker < 0 and answer.hearer >= 0:
            message.speaker, message.speaker_id = answer.hearer, answer.hearer_id
            message.speaker_evidence = Evidence.ALTERNATION.value
        elif message.speaker >= 0 and answer.hearer < 0:
            answer.hearer, answer.hearer_id, answer.is_letter = message.speaker, message.speaker_id, True
            answer.hearer_evidence = Evidence.ALTERNATION.value
        if message.hearer < 0 and answer.is_letter:
            message.hearer, message.hearer_id = answer.speaker, answer.speaker_id
            message.hearer_evidence = Evidence.ALTERNATION.value
