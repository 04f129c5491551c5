"""Candidate arcs. Near antecedents come from a window; distant ones from an index of keys.

Under each sieve a mention *offers* keys to later mentions and *seeks* keys among earlier ones, so the work is linear.
"""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from coref_kernels.base.hashing import combine
from coref_kernels.base.repeats import slot_of
from coref_kernels.grammar import (
    NOUNS,
    TITLES,
    FineType,
    Gender,
    Kind,
    NamedEntity,
    Number,
    SemanticClass,
    among,
    members,
)
from coref_kernels.jit import Array, helper, kernel

ROOT = -1


class Sieve(IntEnum):
    """The thesis's five sieves, and three of our own."""

    DISTANCE, ALIAS, HEAD_MATCH, DISCOURSE, PRONOUN, SHARED_WORD, SALIENT, NEARBY = range(8)


class Arcs(NamedTuple):
    """The arcs into consecutive anaphors: for each, the root arc and then its antecedents, nearest first."""

    offsets: Array  # int64, one more than there are anaphors
    antecedent: Array  # int32 mention, or ROOT
    anaphor: Array  # int32 mention


class _Key(IntEnum):
    HEAD, ENTITY_HEAD, ENTITY_WORD, SPEAKER, AGREEMENT, STEM, MODIFIER, NAME_WORD, PERSON, PLURAL, PRONOUN = range(11)
    PREFIX, SORT = range(11, 13)


class _Index(NamedTuple):
    slots: Array
    keys: Array  # per posting
    owners: Array  # per posting: the mention that offered the key
    earlier: Array  # per posting: the previous one with the same key
    size: Array  # the current document's postings so far, and how many of the slots it uses


_MOST_ROWS = 36  # the most keys that one mention can have
_NOTHING = -1
_ALIASED = members(NamedEntity.PERSON, NamedEntity.ORG, NamedEntity.GPE)
_PLACES = members(NamedEntity.GPE, NamedEntity.LOC, NamedEntity.FAC)
_POINTING_BACK = members(FineType.DEFINITE, FineType.DEMONSTRATIVE)
_GROUP, _PLACE, _NATURAL_OBJECT = 14, 15, 17  # WordNet's supersenses
_PARTICIPANTS = members(FineType.I, FineType.YOU, FineType.WE)


# How many quarters of the window the NEARBY sieve looks back, by anaphor (rows) and antecedent. The order is that of
# Kind, and then first and second person. Further back, hardly any mention corefers unless it shares a word.
_NEARBY_QUARTERS = np.array(
    [
        [3, 1, 2, 0, 0, 2],
        [2, 1, 1, 1, 1, 0],
        [4, 4, 1, 2, 1, 1],
        [1, 2, 1, 2, 2, 0],
        [0, 0, 0, 0, 0, 0],
        [4, 1, 2, 0, 0, 4],
    ]
)


@helper
def _sort_of(mention: np.record) -> int:
    return len(_NEARBY_QUARTERS) - 1 if among(mention.fine_type, _PARTICIPANTS) else mention.kind


@helper
def _note(rows: Array, count: int, offered: int, sought: int, value: int) -> int:
    rows[count, 0], rows[count, 1], rows[count, 2] = offered, sought, value
    return count + 1


@helper
def _thesis_keys(tokens: Array, mention: np.record, sieves: int, rows: Array) -> int | np.int64:
    """Fill rows of (kind of key offered, kind of key sought, value)."""
    count, nothing = np.int64(0), np.int64(_NOTHING)
    is_pronoun, speaker = mention.kind == Kind.PRONOUN, np.int64(mention.speaker) << 8
    if among(Sieve.HEAD_MATCH.value, sieves):
        count = _note(rows, count, _Key.HEAD.value, _Key.HEAD.value, np.int64(mention.head_word))
    if among(Sieve.ALIAS.value, sieves) and among(mention.entity, _ALIASED):
        entity = np.int64(mention.entity) << 32
        count = _note(rows, count, _Key.ENTITY_HEAD.value, _Key.ENTITY_WORD.value, entity | mention.head_word)
        for at in range(mention.name_start, mention.anchor + 1):
            count = _note(rows, count, _Key.ENTITY_WORD.value, _Key.ENTITY_HEAD.value, entity | tokens[at].word)
        if mention.entity == NamedEntity.ORG and mention.acronym != 0:
            count = _note(rows, count, _Key.ENTITY_WORD.value, _Key.ENTITY_HEAD.value, entity | mention.acronym)
    if among(Sieve.DISCOURSE.value, sieves):
        fine_type = mention.fine_type
        if fine_type == FineType.I or fine_type == FineType.YOU:
            count = _note(rows, count, _Key.SPEAKER.value, _Key.SPEAKER.value, speaker | fine_type)
        elif fine_type == FineType.NAME or fine_type == FineType.HE or fine_type == FineType.SHE:
            count = _note(rows, count, _Key.SPEAKER.value, nothing, speaker | (128 + is_pronoun))
            count = _note(rows, count, nothing, _Key.SPEAKER.value, speaker | (129 - is_pronoun))
    if among(Sieve.PRONOUN.value, sieves):
        sought = _Key.AGREEMENT.value if is_pronoun else nothing
        count = _note(rows, count, _Key.AGREEMENT.value, sought, speaker | (4 * mention.gender + mention.number))
    return count


@helper
def _lenient_keys(tokens: Array, mention: np.record, sieves: int, rows: Array, count: int) -> int:
    nothing = np.int64(_NOTHING)
    is_pronoun = mention.kind == Kind.PRONOUN
    if among(Sieve.SHARED_WORD.value, sieves) and not is_pronoun:
        count = _note(rows, count, _Key.STEM.value, _Key.STEM.value, np.int64(mention.stem))
        count = _note(rows, count, _Key.PREFIX.value, _Key.PREFIX.value, np.int64(mention.prefix))
        count = _note(rows, count, nothing, _Key.MODIFIER.value, np.int64(mention.stem))
        for at in range(max(mention.start, mention.anchor - 3), min(mention.end, mention.anchor + 4)):
            if at != mention.anchor and among(tokens[at].tag, NOUNS) and not among(tokens[at].word_class, TITLES):
                sought = _Key.STEM.value if mention.name_start <= at < mention.anchor else nothing
                count = _note(rows, count, _Key.MODIFIER.value, sought, np.int64(tokens[at].stem))
        if mention.kind == Kind.NAME:
            count = _note(rows, count, _Key.NAME_WORD.value, _Key.NAME_WORD.value, np.int64(mention.bare_text))
            word = mention.acronym if mention.acronym != 0 else mention.prefix
            count = _note(rows, count, _Key.NAME_WORD.value, _Key.NAME_WORD.value, np.int64(word))
    if among(Sieve.SALIENT.value, sieves):
        is_participant = among(mention.fine_type, _PARTICIPANTS)
        if is_pronoun:
            count = _note(rows, count, _Key.PRONOUN.value, _Key.PRONOUN.value, np.int64(mention.fine_type))
        elif mention.kind == Kind.NAME and mention.entity != NamedEntity.NONE:
            sort = _GROUP if mention.entity == NamedEntity.ORG else _PLACE * among(mention.entity, _PLACES)
            count = _note(rows, count, _Key.SORT.value, nothing, np.int64(sort))
        elif among(mention.fine_type, _POINTING_BACK) and mention.end - mention.start <= 3:
            sort = tokens[mention.anchor].supersense
            if sort == _GROUP or sort == _PLACE or sort == _NATURAL_OBJECT:
                count = _note(rows, count, nothing, _Key.SORT.value, np.int64(_GROUP if sort == _GROUP else _PLACE))
        if is_participant:
            value = np.int64(mention.speaker) << 8 | mention.fine_type
            count = _note(rows, count, _Key.SPEAKER.value, _Key.SPEAKER.value, value)
            if mention.fine_type == FineType.YOU:
                for hearer in (tokens[mention.head].previous_speaker, tokens[mention.head].next_speaker):
                    count = _note(rows, count, nothing, _Key.SPEAKER.value, np.int64(hearer) << 8 | FineType.I.value)
        elif mention.number == Number.PLURAL:
            count = _note(rows, count, _Key.PLURAL.value, _Key.PLURAL.value if is_pronoun else nothing, nothing)
        elif mention.semantic_class == SemanticClass.PERSON:
            offered = nothing if is_pronoun else _Key.PERSON.value
            count = _note(rows, count, offered, _Key.PERSON.value, np.int64(mention.gender))
            if mention.gender != Gender.UNKNOWN and is_pronoun:
                count = _note(rows, count, nothing, _Key.PERSON.value, Gender.UNKNOWN.value)
    return count


@helper
def _insert(antecedents: Array, root_arc: int, stop: int, candidate: int) -> int:
    """Add a candidate to an anaphor's arcs, nearest first, unless it is there; return where they now stop."""
    place = stop
    while place > root_arc + 1 and antecedents[place - 1] < candidate:
        place -= 1
    if antecedents[place - 1] == candidate:
        return stop
    for moved in range(stop, place, -1):
        antecedents[moved] = antecedents[moved - 1]
    antecedents[place] = candidate
    return stop + 1


@helper
def _begin_document(mentions: Array, first: int, index: _Index) -> None:
    """An index of one document at a time stays in the processor's cache."""
    stop, keys, slots = first, 0, 1
    while stop < len(mentions) and mentions[stop].document == mentions[first].document:
        keys += min(4 * (mentions[stop].end - mentions[stop].start) + 14, _MOST_ROWS)
        stop += 1
    while slots <= keys + keys // 2:
        slots *= 2
    for slot in range(slots):
        index.slots[slot] = 0
    index.size[0], index.size[1] = 0, slots


@kernel
def _fill_arcs(
    tokens: Array, mentions: Array, rules: tuple[int, int, int, int], index: _Index, first: int, rows: Array, arcs: Arcs
) -> int:
    """Write the arcs of anaphors from `first` until the buffers are nearly full; return how many anaphors fitted."""
    sieves, window, reach, skip_embedded = rules
    _, keys, owners, earlier, size = index
    offsets, antecedents, anaphors = arcs
    arc = np.int64(0)
    for anaphor in range(first, len(mentions)):
        if arc + window + reach * _MOST_ROWS + 1 > len(antecedents):
            return anaphor - first
        mention, root_arc = mentions[anaphor], arc
        if anaphor == 0 or mention.document != mentions[anaphor - 1].document:
            _begin_document(mentions, anaphor, index)
        slots = index.slots[: size[1]]
        antecedents[arc] = ROOT
        arc += 1
        for candidate in range(anaphor - 1, max(anaphor - window, 0) - 1, -1):
            if mentions[candidate].document != mention.document:
                break
            quarters = _NEARBY_QUARTERS[_sort_of(mention), _sort_of(mentions[candidate])]
            antecedents[arc] = candidate
            arc += among(Sieve.DISTANCE.value, sieves) or 4 * (anaphor - candidate) <= quarters * window
        count = _lenient_keys(tokens, mention, sieves, rows, _thesis_keys(tokens, mention, sieves, rows))
        for row in range(2 * count):  # Seek all keys before offering any.
            is_offer = row >= count
            kind, value = rows[row % count, 0 if is_offer else 1], rows[row % count, 2]
            if kind == _NOTHING:
                continue
            key = combine(np.uint64(kind), np.int64(value))
            slot = slot_of(slots, keys, key)
            posting = slots[slot] - 1
            if is_offer:
                if posting < 0 or owners[posting] != anaphor:
                    keys[size[0]], owners[size[0]], earlier[size[0]] = key, anaphor, posting
                    size[0] += 1
                    slots[slot] = size[0]
                continue
            for _ in range(reach):
                if posting < 0:
                    break
                candidate, posting = owners[posting], earlier[posting]
                arc = _insert(antecedents, root_arc, arc, candidate)
        stop, arc = arc, root_arc
        for at in range(root_arc, stop):
            candidate = antecedents[at]
            if not (skip_embedded and candidate != ROOT and mentions[candidate].end > mention.start):
                antecedents[arc], anaphors[arc] = candidate, anaphor
                arc += 1
        offsets[anaphor - first + 1] = arc
    return len(mentions) - first


def arc_blocks(
    tokens: Array, mentions: Array, sieves: int, window: int, reach: int, skip_embedded: bool, block_arcs: int = 1 << 17
) -> Iterator[Arcs]:
    """All arcs, a block at a time. `sieves` is a mask of Sieve codes, `window` the distance sieve's number of
    antecedents, and `reach` the most that any one key contributes."""
    window = window if sieves & members(Sieve.DISTANCE, Sieve.NEARBY) else 0
    postings = len(mentions) * _MOST_ROWS
    lists = (np.empty(postings, dtype) for dtype in (np.uint64, np.int32, np.int32))
    index = _Index(np.empty(1 << (postings + postings // 2).bit_length(), np.int32), *lists, np.zeros(2, np.int64))  # type: ignore[call-arg]
    rows = np.empty((_MOST_ROWS, 3), np.int64)
    capacity = block_arcs + window + reach * _MOST_ROWS + 1
    first = 0
    while first < len(mentions):
        offsets = np.zeros(min(len(mentions) - first, capacity) + 1, np.int64)
        arcs = Arcs(offsets, np.empty(capacity, np.int32), np.empty(capacity, np.int32))
        count = _fill_arcs(tokens, mentions, (sieves, window, reach, int(skip_embedded)), index, first, rows, arcs)
        yield Arcs(offsets[: count + 1], arcs.antecedent[: offsets[count]], arcs.anaphor[: offsets[count]])
        first += count


def join_arcs(blocks: list[Arcs]) -> Arcs:
    sizes = np.concatenate([[0], *(np.diff(block.offsets) for block in blocks)]).astype(np.int64)
    none = np.zeros(0, np.int32)
    antecedent = np.concatenate([none, *(block.antecedent for block in blocks)])
    return Arcs(np.cumsum(sizes), antecedent, np.concatenate([none, *(block.anaphor for block in blocks)]))
