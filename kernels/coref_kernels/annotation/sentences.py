"""Where sentences and paragraphs begin, judged from punctuation and from the layout of lines."""

from typing import Any

import numpy as np

from coref_kernels.annotation.characters import (
    ALPHANUMERIC,
    ATTACHED,
    BLANK,
    CLOSING,
    COLON,
    COMMA,
    DIGIT,
    DOT,
    ELLIPSIS,
    ENDING,
    HASH,
    HYPHEN,
    LETTER,
    LINE_FEED,
    LIST_MARK,
    LOWER,
    OPENING,
    PAGE_BREAK,
    RETURN,
    SEMICOLON,
    SETS,
    SPACE,
    UPPER,
)
from coref_kernels.annotation.tokeniser import OPENER, SAYING, STARTER, TITLE, UNFINISHED
from coref_kernels.jit import Array, helper, kernel, max, min

# What comes before a token. `mark_turns` makes a PARAGRAPH of a PAGE, and `mark_sentences` settles each LINE.
NOTHING, LINE, SENTENCE, PARAGRAPH, PAGE = range(5)
LONGEST_SENTENCE = 200
_NARROWEST_PAGE, _WIDEST_PAGE = 24, 130  # Nobody wraps lines outside these widths.
_LONGEST_TAIL = 24  # tokens of quotes, brackets and footnote marks after a stop
_LONGEST_LABEL, _LONGEST_FORMULA = 14, 5  # tokens
_CLOSE, _OPEN_SQUARE, _CLOSE_SQUARE, _LEFT_ANGLE, _ANGLE, _STAR, _QUOTE = b')[]<>*"'


@kernel
def mark_lines(text: Array, starts: Array, ends: Array, breaks: Array) -> None:
    for token in range(len(starts)):
        lines = pages = 0
        for at in range(ends[token - 1] if token else 0, starts[token]):
            lines += text[at] == LINE_FEED or (text[at] == RETURN and text[at + 1] != LINE_FEED)
            pages += text[at] == PAGE_BREAK
        breaks[token] = PAGE if pages else PARAGRAPH if lines > 1 else lines


@helper
def _ends_line_on_purpose(text: Array, starts: Array, ends: Array, first: int, token: int, widest: int) -> bool:
    """Whether the line of the tokens from `first` to before `token` was ended by its writer rather than wrapped."""
    width, opening, after = ends[token - 1] - starts[first], text[starts[token]], text[ends[token]]
    if text[starts[first]] == HASH or (SETS[opening] & LIST_MARK and SETS[after] & BLANK):
        return True
    if SETS[opening] & DIGIT and ends[token] - starts[token] <= 2 and (after == DOT or after == _CLOSE):
        return True
    if SETS[opening] & LOWER or not SETS[opening] & (ALPHANUMERIC | OPENING):
        return False
    with_next_word = width + 1 + ends[token] - starts[token]
    return bool(with_next_word < _NARROWEST_PAGE or width > _WIDEST_PAGE or with_next_word * 4 < widest * 3)


@helper
def _is_footnote(text: Array, starts: Array, ends: Array, token: int) -> bool:
    """Whether a mark such as `[12]` begins at `token`."""
    opens = text[starts[token]] == _OPEN_SQUARE and SETS[text[ends[token]]] & DIGIT
    return bool(opens and text[ends[token + 1]] == _CLOSE_SQUARE)


@helper
def _ends_sentence(text: Array, starts: Array, ends: Array, entries: Array, first: int, token: int) -> bool:
    """Whether punctuation ends the sentence that began at `first` just before `token`."""
    stop, is_apart = token - 1, starts[token] > ends[token - 1]
    while stop > first and token - stop < _LONGEST_TAIL and SETS[text[starts[stop]]] & CLOSING:
        stop -= 3 if stop - 2 > first and _is_footnote(text, starts, ends, stop - 2) else 1
    if not SETS[text[ends[stop] - 1]] & ENDING or _is_footnote(text, starts, ends, token):
        return False
    word = token
    while word - token < 3 and SETS[text[ends[word] - 1]] & OPENING and not SETS[text[ends[word]]] & (BLANK | ATTACHED):
        if not SETS[text[starts[word]]] & OPENING:
            break
        word += 1
    mark, opening = text[starts[stop]], SETS[text[starts[word]]]
    if not SETS[mark] & ENDING:  # an abbreviation
        return bool(is_apart and opening & UPPER and entries[word] & STARTER and not entries[stop] & TITLE)
    if stop == first or (stop == first + 1 and SETS[text[starts[first]]] & DIGIT and mark == DOT):
        return False  # the number of a list item
    if not is_apart:
        return bool(stop == token - 1 and word == token and (opening & UPPER or entries[word] & OPENER))
    if mark == ELLIPSIS or (mark == DOT and ends[stop] - starts[stop] > 1):
        return bool(opening & UPPER)
    if stop < token - 1 and mark != DOT and token + 1 < len(starts) and entries[token + 1] & SAYING:
        if starts[token + 1] == ends[token] + 1 and not SETS[text[ends[token + 1]]] & BLANK:
            return False
    if opening & LOWER:
        return stop == token - 1  # `"Why?" she asked` goes on; text without capitals does not.
    return not (opening & (ENDING | CLOSING) or text[starts[word]] == COMMA or text[starts[word]] == SEMICOLON)


@helper
def _label_end(text: Array, starts: Array, ends: Array, breaks: Array, first: int) -> int:
    """The token after a label such as `[00:12] Tom Brandt:` or `<tom>` that begins a line at `first`, or 0."""
    words = small_words = 0
    for token in range(first, min(first + _LONGEST_LABEL, len(starts))):
        opening, is_apart = text[starts[token]], SETS[text[ends[token]]] & (BLANK | OPENING) != 0
        if token > first and breaks[token] != NOTHING:
            break
        if words and is_apart and (opening == COLON or (opening == _ANGLE and text[starts[first]] == _LEFT_ANGLE)):
            return token + 1 + (text[ends[token]] == _STAR)
        words += SETS[opening] & LETTER != 0
        small_words += SETS[opening] & LOWER != 0
        if small_words > 1 or SETS[opening] & ENDING or opening == _QUOTE:
            break
    return 0


@helper
def _quoting_depth(text: Array, at: int) -> int:
    """How many `>` begin the line at `at`."""
    depth = 0
    while text[at] == _ANGLE or (depth and text[at] == SPACE):
        depth, at = depth + (text[at] == _ANGLE), at + 1
    return depth


@kernel
def mark_turns(text: Array, starts: Array, ends: Array, breaks: Array) -> None:
    """Make paragraphs of the lines of transcripts and mail, and sentences of the labels of turns."""
    label = depth = line = 0
    for token in range(len(starts)):
        if breaks[token] == NOTHING or breaks[token] == SENTENCE:
            continue
        own_label, own_depth = _label_end(text, starts, ends, breaks, token), _quoting_depth(text, starts[token])
        if breaks[token] == PAGE:
            breaks[token] = PARAGRAPH
        else:
            last = text[ends[token - 1] - 1]
            is_formula = last == COMMA and token - line <= _LONGEST_FORMULA and SETS[text[starts[line]]] & UPPER
            is_formula = is_formula and ends[token - 1] - starts[line] < _NARROWEST_PAGE
            follows_turn = own_label and (label or SETS[last] & ENDING)
            if follows_turn or own_depth != depth or (is_formula and SETS[text[starts[token]]] & UPPER):
                breaks[token] = PARAGRAPH
            if label and own_label:
                for after in (label, own_label):
                    if after < len(starts) and breaks[after] == NOTHING:
                        breaks[after] = SENTENCE
        if breaks[token] == PARAGRAPH:
            label = own_label
        depth, line = own_depth, token


@kernel
def mark_sentences(text: Array, starts: Array, ends: Array, entries: Array, breaks: Array) -> None:
    zero: Any = np.int64(0)  # A literal would compile each helper twice.
    sentence = line = pause = previous_width = zero
    for token in range(1, len(starts)):
        found, last = breaks[token], text[ends[token - 1] - 1]
        ended = found >= SENTENCE or _ends_sentence(text, starts, ends, entries, sentence, token)
        if found == LINE:
            line_end = token + 1
            while line_end < len(starts) and (breaks[line_end] == NOTHING or breaks[line_end] == SENTENCE):
                line_end += 1
            widest = max(previous_width, ends[line_end - 1] - starts[token])
            unfinished = last == COMMA or last == HYPHEN or entries[token - 1] & (UNFINISHED | TITLE)
            if _ends_line_on_purpose(text, starts, ends, line, token, widest) and (ended or not unfinished):
                found = PARAGRAPH
        if breaks[token] == LINE or breaks[token] == PARAGRAPH:
            previous_width = ends[token - 1] - starts[line] if breaks[token] == LINE else 0
            line = token
        breaks[token] = PARAGRAPH if found == PARAGRAPH else SENTENCE if ended else NOTHING
        if last == COMMA or last == SEMICOLON:
            pause = token
        if breaks[token] != NOTHING:
            sentence = token
        elif token - sentence == LONGEST_SENTENCE:
            sentence = pause if pause - sentence > LONGEST_SENTENCE // 4 else token
            breaks[sentence] = SENTENCE
