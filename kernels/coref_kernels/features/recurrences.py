"""How often, how far away and as what type of mention a mention's words occur earlier and later in its document."""

import numpy as np

from coref_kernels.base.hashing import mix
from coref_kernels.base.records import as_words
from coref_kernels.base.repeats import slot_of
from coref_kernels.grammar import bucket, record_of_bytes
from coref_kernels.jit import Array, helper, kernel

_COMPARED = ("head", "prefix", "text", "core")  # For the first two, spans with one head count once.
_FACTS = ("count_before", "count_after", "previous_distance", "following_distance", "previous_type", "following_type")
_HEAD, _PREFIX, _TEXT, _CORE = range(len(_COMPARED))
_BEFORE, _AFTER, _PREVIOUS_DISTANCE, _FOLLOWING_DISTANCE, _PREVIOUS_TYPE, _FOLLOWING_TYPE, _WIDTH = range(7)
_HEAD_RECURS, _FIRST_NAME_RECURS = _WIDTH * len(_COMPARED), _WIDTH * len(_COMPARED) + 1
RECURRENCES = record_of_bytes(
    *(f"{compared}_{fact}" for compared in _COMPARED for fact in _FACTS),
    "head_recurs",  # a bit for an earlier mention with the same head, and one for a later
    "first_name_recurs",  # 0 without a longer name; 2 if its first word is the head of some mention, and else 1
)
_LINK = np.dtype([(name, "i4") for name in ("first", "previous", "before", "after")])


@helper
def _compare(mentions: Array, compared: int, keys: Array, slots: Array, links: Array, table: Array) -> None:
    """All arrays are one document's."""
    column = compared * _WIDTH
    for slot in range(len(slots)):
        slots[slot] = 0
    for at in range(len(mentions)):
        mention, link = mentions[at], links[at]
        link.previous, link.before, link.after = -1, 0, 0
        if compared <= _PREFIX and link.first != at:
            continue
        of_head = np.uint64(mention.stem if compared == _HEAD else mention.prefix)
        of_words = mention.bare_text if compared == _TEXT else mention.text_to_head
        keys[at] = mix(of_head if compared <= _PREFIX else of_words)
        slot = slot_of(slots, keys, keys[at])
        other, slots[slot] = slots[slot] - 1, at + 1
        if other >= 0:
            link.previous, link.before = other, links[other].before + 1
            distance = 1 + bucket(abs(mention.sentence - mentions[other].sentence))
            table[at, column + _PREVIOUS_DISTANCE] = table[other, column + _FOLLOWING_DISTANCE] = distance
            table[at, column + _PREVIOUS_TYPE] = 1 + mentions[other].fine_type
            table[other, column + _FOLLOWING_TYPE] = 1 + mention.fine_type
    for at in range(len(mentions) - 1, -1, -1):
        link = links[at]
        table[at, column + _BEFORE], table[at, column + _AFTER] = bucket(link.before + 0), bucket(link.after + 0)
        if link.previous >= 0:
            links[link.previous].after = link.after + 1


@kernel
def _find(
    tokens: Array, mentions: Array, at_head: Array, keys: Array, slots: Array, links: Array, table: Array
) -> None:
    first = 0
    while first < len(mentions):  # One document at a time stays in the processor's cache.
        stop, size = first, 1
        while stop < len(mentions) and mentions[stop].document == mentions[first].document:
            head = mentions[stop].anchor
            at_head[head] = at_head[head] if at_head[head] else stop - first + 1
            links[stop - first].first, stop = at_head[head] - 1, stop + 1
        while size <= (stop - first) * 3 // 2:
            size *= 2
        own, own_slots, rows = mentions[first:stop], slots[:size], table[first:stop]
        for compared in range(_CORE, _HEAD - 1, -1):  # The heads come last, and stay in the slots.
            _compare(own, compared, keys, own_slots, links, rows)
        for at in range(len(own)):
            mention, leading = own[at], np.uint32(links[at].first)
            for column in range(2 * _WIDTH):
                rows[at, column] = rows[leading, column]
            rows[at, _HEAD_RECURS] = (rows[at, _BEFORE] > 0) + 2 * (rows[at, _AFTER] > 0)
            if mention.name_start < mention.anchor:
                slot = slot_of(own_slots, keys, mix(np.uint64(tokens[mention.name_start].stem)))
                rows[at, _FIRST_NAME_RECURS] = 1 + (own_slots[slot] != 0)
        first = stop


def find_recurrences(tokens: Array, mentions: Array, rows: Array) -> None:
    """Fill in RECURRENCES rows, which start as zeros."""
    count, table = len(mentions), as_words(rows).view(np.uint8)
    at_head, keys, links = np.zeros(len(tokens), np.int32), np.empty(count, np.uint64), np.empty(count, _LINK)
    slots = np.zeros(1 << (count + count // 2).bit_length(), np.int32)
    _find(tokens, mentions, at_head, keys, slots, links, table)
