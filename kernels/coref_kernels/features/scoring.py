"""Scoring arcs with a linear stage, eight arcs to an instruction.

A feature's key is `mix` of a weighted sum of its values. `mix` can be undone, so a stage's keys are turned back into
sums, of which 32 bits are kept: those take only additions to compute. Each template has a perfect hash table of its
own, so two of its features are confused once in 2**32 pairs. Most small tables need one read, and the others two.
"""

from typing import NamedTuple

import numpy as np

from coref_kernels.base.simd import floats_where_equal, gather, load, resized, store, zeros
from coref_kernels.features.templates import BasicFeatures, Plan, Side
from coref_kernels.jit import Array, helper, kernel, min

_BLOCK, _WIDE, _LANES = 1056, 32, 8  # arcs. Rows of a power of two would compete for the same lines of the cache.
_MOST_FOR_ONE_READ, _TRIES_FOR_ONE_READ, _TRIES_PER_BUCKET = 512, 48, (1 << 16) - 1
_SCRAMBLES = (0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35, 0x27D4EB2F)
_FIRST_MULTIPLIER, _STEP = 0x85EBCA6B, 0x3C6EF372
_HALF, _LOW = np.uint64(32), np.uint64(0xFFFFFFFF)
_UNSCRAMBLE = np.uint64(pow(0xD6E8FEB86659FD93, -1, 1 << 64))  # undoes the product in `mix`
_ONE_BUCKET = 32  # as a shift
_SIDES = len(Side)
# Rows of `work`, after the places of each side's values.
_ARCS, _WORDS, _TAGS, _SLOTS, _TERMS = range(_SIDES, _SIDES + 5)
_LINE = 16  # words of a cache line

# A sum times `scramble` is its tag. A tag's top bits choose a multiplier, and that product's top bits a slot.
TABLE = np.dtype([(name, "i8") for name in ("scramble", "bucket_shift", "slot_shift", "first_bucket", "first_slot")])


class Tables(NamedTuple):
    of_templates: Array  # TABLE rows
    multipliers: Array  # uint16 per bucket: which multiplier it has
    slots: Array  # uint64: a tag above a float32 weight


class Scorer(NamedTuple):
    """For root arcs, with a plan of the anaphor's columns alone, or for links."""

    of_roots: bool
    plan: Plan
    tables: Tables  # with a row for each of the plan's templates
    bias: float


@helper
def _multiplier(number: int) -> int:
    return (number * _STEP + _FIRST_MULTIPLIER) & 0xFFFFFFFF


@kernel
def _place(entries: Array, bucket_shift: int, slot_shift: int, tries: int, multipliers: Array, slots: Array) -> bool:
    """For each bucket of the sorted entries, find a multiplier that sends them to free slots."""
    first = 0
    while first < len(entries):
        bucket, stop = entries[first] >> _HALF >> np.uint64(bucket_shift), first + 1
        while stop < len(entries) and entries[stop] >> _HALF >> np.uint64(bucket_shift) == bucket:
            stop += 1
        at = attempt = 0
        while at < stop:
            at, attempt = first, attempt + 1
            if attempt > tries:
                return False
            multiplier = np.uint64(_multiplier(attempt))
            while at < stop:
                slot = ((entries[at] >> _HALF) * multiplier & _LOW) >> np.uint64(slot_shift)
                if slots[slot] != 0:
                    for undone in range(first, at):
                        slots[((entries[undone] >> _HALF) * multiplier & _LOW) >> np.uint64(slot_shift)] = 0
                    break
                slots[slot], multipliers[bucket] = entries[at], attempt
                at += 1
        first = stop
    return True


def _unmixed(keys: Array) -> Array:
    sums = (keys ^ keys >> _HALF) * _UNSCRAMBLE
    return sums ^ sums >> _HALF


def _table(sums: Array, weights: Array) -> tuple[tuple[int, int, int], Array, Array]:
    bits = len(sums).bit_length()
    shapes = [(1, 0, bits + 2, _TRIES_FOR_ONE_READ)] if len(sums) <= _MOST_FOR_ONE_READ else []
    # Most of the time goes on waiting for these tables, so a tight one is tried before roomy ones.
    shapes += [(_SCRAMBLES[0], max(bits - 1, 1), (len(sums) * 5 // 4).bit_length(), _TRIES_PER_BUCKET)] * (bits > 1)
    shapes += [(scramble, bits, bits + 1, _TRIES_PER_BUCKET) for scramble in _SCRAMBLES]
    for scramble, bucket_bits, slot_bits, tries in shapes:
        entries = np.sort((sums * np.uint64(scramble)) << _HALF | weights.view(np.uint32))
        entries = np.delete(entries, np.flatnonzero((entries[1:] ^ entries[:-1]) <= _LOW))
        multipliers, slots = np.zeros(1 << bucket_bits, np.uint16), np.zeros(1 << slot_bits, np.uint64)
        if _place(entries, 32 - bucket_bits, 32 - slot_bits, tries, multipliers, slots):
            return (scramble, 32 - bucket_bits, 32 - slot_bits), multipliers, slots
    raise ValueError("keys are not hashes")


def build_tables(keys: Array, weights: Array, template_of_key: Array, templates: int) -> Tables:
    """Raises ValueError for keys that were made to collide."""
    order = np.argsort(template_of_key, kind="stable")
    bounds = np.bincount(template_of_key, minlength=templates).cumsum()
    rows, multipliers, slots = [], [np.zeros(0, np.uint16)], [np.zeros(0, np.uint64)]
    first_bucket = first_slot = 0
    for own in np.split(order, bounds)[:templates]:
        shape, own_multipliers, own_slots = _table(_unmixed(keys[own]), weights[own])
        rows.append((*shape, first_bucket, first_slot))
        multipliers.append(own_multipliers)
        slots.append(own_slots)
        first_bucket, first_slot = first_bucket + len(own_multipliers), first_slot + len(own_slots)
    return Tables(np.array(rows, TABLE), np.concatenate(multipliers), np.concatenate(slots))


@helper
def _note_terms(basic: BasicFeatures, columns: Array, size: int, work: Array) -> None:
    """Each column's values times its multiplier. A word is gathered once for all the columns in it."""
    mentions, words, last = basic.of_mentions.shape[1], _WORDS * _BLOCK, np.int64(-1)
    first_pair = np.int64(work[_ARCS * _BLOCK]) * basic.of_pairs.shape[1]
    for number in range(len(columns)):
        column = columns[number]
        side, word = np.int64(column.side), np.int64(column.word)
        if word * _SIDES + side != last:
            last = word * _SIDES + side
            table = basic.of_pairs if side == Side.PAIR else basic.of_mentions
            start = first_pair + word if side == Side.PAIR else word * mentions
            for at in range(0, size, _LANES):
                store(work, words + at, gather(table, start, load(work, side * _BLOCK + at, _LANES)))
        shift, mask, multiplier = column.shift, column.mask, np.uint32(column.multiplier & _LOW)
        for at in range(0, size, _WIDE):
            store(work, (_TERMS + number) * _BLOCK + at, (load(work, words + at, _WIDE) >> shift & mask) * multiplier)


@helper
def _add_weights(plan: Plan, tables: Tables, size: int, work: Array, sums: Array) -> None:
    tags, slots, terms = _TAGS * _BLOCK, _SLOTS * _BLOCK, _TERMS * _BLOCK
    for template in range(len(plan.seeds)):
        table, seed = tables.of_templates[template], np.uint32(plan.seeds[template] & _LOW)
        scramble, first_bucket, first_slot = table.scramble, table.first_bucket, table.first_slot
        is_direct = table.bucket_shift == _ONE_BUCKET
        # A direct table's scramble is 1, and its one multiplier is known without a read for each arc.
        factor = np.uint32(_multiplier(np.int64(tables.multipliers[first_bucket])) if is_direct else scramble)
        shift, slot_shift = table.slot_shift if is_direct else table.bucket_shift, table.slot_shift
        parts = range(plan.offsets[template], plan.offsets[template + 1])
        # In separate loops, the reads from each table overlap.
        for at in range(0, size, _WIDE):
            total = zeros(np.uint32, _WIDE) + seed
            for part in parts:
                total = total + load(work, terms + plan.parts[np.uint64(part)] * _BLOCK + at, _WIDE)
            store(work, tags + at, total * scramble)
            store(work, slots + at, total * factor >> shift)
        if not is_direct:
            for at in range(0, size, _LANES):
                numbers = resized(gather(tables.multipliers, first_bucket, load(work, slots + at, _LANES)), np.uint32)
                factors = numbers * _STEP + _FIRST_MULTIPLIER
                store(work, slots + at, load(work, tags + at, _LANES) * factors >> slot_shift)
        for at in range(0, size, _LANES):
            found = gather(tables.slots, first_slot, load(work, slots + at, _LANES))
            weights = floats_where_equal(
                resized(found, np.uint32), resized(found >> 32, np.uint32), load(work, tags + at, _LANES)
            )
            store(sums, at, load(sums, at, _LANES) + weights)


@kernel
def _add_scores(basic: BasicFeatures, scorer: Scorer, memory: Array, sums: Array, scores: Array) -> None:
    work, arc = memory[-np.int64(memory.ctypes.data // 4) % _LINE :], 0
    while arc < len(scores):
        count = 0
        while arc < len(scores) and count < _BLOCK:
            work[_ARCS * _BLOCK + count] = arc
            count, arc = count + ((basic.antecedent[arc] < 0) == scorer.of_roots), arc + 1
        size = (count + _LANES - 1) & -_LANES  # Wider steps work on leftovers too, which no gather reads.
        for at in range(size):
            own = work[_ARCS * _BLOCK + min(at, count - 1)]
            work[Side.ANTECEDENT.value * _BLOCK + at], sums[at] = basic.antecedent[own], 0
            work[Side.ANAPHOR.value * _BLOCK + at] = basic.anaphor[own]
            work[Side.PAIR.value * _BLOCK + at] = (np.int64(own) - work[_ARCS * _BLOCK]) * basic.of_pairs.shape[1]
        _note_terms(basic, scorer.plan.columns, size, work)
        _add_weights(scorer.plan, scorer.tables, size, work, sums)
        for at in range(count):
            scores[work[_ARCS * _BLOCK + at]] += sums[at] + np.float32(scorer.bias)


def add_scores(basic: BasicFeatures, scorer: Scorer, scores: Array) -> None:
    """Add the sum of its weights to the float32 score of each arc that the scorer is for."""
    memory = np.empty((_TERMS + len(scorer.plan.columns)) * _BLOCK + _LINE, np.uint32)
    _add_scores(basic, scorer, memory, np.empty(_BLOCK, np.float32), scores)
