"""The features of one mention that are read from a record: its own, or that of a token or a word near it."""

from enum import IntEnum

import numpy as np

from coref_kernels.features.next_tokens import NEXT_VERB, PREVIOUS_VERB
from coref_kernels.grammar import TOKEN
from coref_kernels.jit import Array, helper, kernel, min

_BLOCK = 64  # mentions whose records stay in the first-level cache
_STRING = TOKEN.fields["string"][1] // 4  # type: ignore[index]


class Place(IntEnum):
    """The tokens of which a feature can be asked. HEAD is a name's last word, and TREE_HEAD the syntactic head."""

    HEAD, FIRST, LAST, PREVIOUS, SECOND_PREVIOUS, NEXT, SECOND_NEXT, GOVERNOR, TAIL, CUT = range(10)
    PREVIOUS_VERB, NEXT_VERB, TREE_HEAD = range(10, 13)


class Record(IntEnum):
    MENTION, TOKEN, KNOWLEDGE = range(3)


# Which 32-bit word of which record makes a row of the table.
FIELD = np.dtype([(name, "u4") for name in ("record", "place", "word")])


@helper
def _within(token: int, first: int, stop: int) -> int:
    return token if first <= token < stop else -1


@kernel
def find_places(mentions: Array, sentence_tokens: Array, nearest: Array, places: Array) -> None:
    """A column per `Place`, in its order, with -1 for a neighbour or a verb outside the mention's sentence."""
    for at in range(len(mentions)):
        mention = mentions[at]
        first, stop = sentence_tokens[mention.sentence], sentence_tokens[mention.sentence + 1]
        before, after = _within(mention.start - 1, first, stop), _within(mention.end + 0, first, stop)
        own = places[at]
        own[0], own[1], own[2], own[3] = mention.anchor, mention.start, mention.end - 1, before
        own[4], own[5], own[6] = _within(mention.start - 2, first, stop), after, _within(mention.end + 1, first, stop)
        own[7], own[8], own[9], own[12] = mention.governor, mention.tail, mention.cut, mention.head
        own[10] = _within(nearest[before, PREVIOUS_VERB] + 0, first, stop) if before >= 0 else -1
        own[11] = _within(nearest[after, NEXT_VERB] + 0, first, stop) if after >= 0 else -1


@kernel
def read_records(mentions: Array, tokens: Array, knowledge: Array, places: Array, fields: Array, table: Array) -> None:
    """The three kinds of record come as rows of uint32. Where there is no token, all its fields are 0."""
    for first in range(0, len(mentions), _BLOCK):
        block = range(np.uint64(first), np.uint64(min(first + _BLOCK, len(mentions))))
        for row in range(len(fields)):
            record, place, word = fields[row].record, fields[row].place, fields[row].word
            if record == Record.MENTION:
                for at in block:
                    table[row, at] = mentions[at, word]
                continue
            is_token = record == Record.TOKEN
            for at in block:
                token = np.int64(places[at, place])
                found = np.uint64(token >= 0)
                value = tokens[np.uint64(token) * found, word if is_token else np.uint32(_STRING)] * found
                table[row, at] = value if is_token else knowledge[value, word]
