"""The alphabet in which the tokeniser sees text: one byte per code point.

ASCII stands for itself. Other spaces, line breaks, quotes, digits and stops become their ASCII relatives, and
everything else one of the codes below.
"""

import numpy as np

SMALL, CAPITAL, MARK, PICTURE, DASH, ELLIPSIS, BULLET, SIGN = range(128, 136)
SPACE, LINE_FEED, RETURN, PAGE_BREAK = b" \n\r\f"
DOT, COMMA, SEMICOLON, COLON, HYPHEN, APOSTROPHE, AT, HASH, AMPERSAND = b".,;:-'@#&"

# Sets of characters, as bits.
LOWER, UPPER, DIGIT, ATTACHED, BLANK, ENDING, CLOSING, OPENING = (1 << bit for bit in range(8))
IN_NUMBER, IN_MAIL, ENDS_ADDRESS, TRAILING, LIST_MARK, SINGLE, EYES, MOUTH = (1 << bit for bit in range(8, 16))
LETTER = LOWER | UPPER
ALPHANUMERIC = LETTER | DIGIT
IN_WORD = ALPHANUMERIC | ATTACHED

_MEMBERS = {
    LOWER: [*b"abcdefghijklmnopqrstuvwxyz", SMALL],
    UPPER: [*b"ABCDEFGHIJKLMNOPQRSTUVWXYZ", CAPITAL],
    DIGIT: [*b"0123456789"],
    ATTACHED: [MARK],
    BLANK: [*b" \n\r\f"],
    ENDING: [*b".!?", ELLIPSIS],
    CLOSING: [*b")]}\"'*_"],
    OPENING: [*b"([{\"'`*_"],
    IN_NUMBER: [*b".,:/"],
    IN_MAIL: [*b"._+-"],
    ENDS_ADDRESS: [*b' \n\r\f"<>[]', DASH, ELLIPSIS, PICTURE],
    TRAILING: [*b".,;:!?)}'*"],
    LIST_MARK: [*b"-*#>|", BULLET],
    SINGLE: [*b'()[]{}"', SIGN],
    EYES: [*b":;="],
    MOUTH: [*b")(DP"],
}
# Kernels test `SETS[character] & DIGIT` directly: a helper would be compiled again for each constant.
SETS = np.array([sum(bit for bit, codes in _MEMBERS.items() if code in codes) for code in range(256)], np.uint16)
