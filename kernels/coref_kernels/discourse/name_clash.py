"""Whether two names can be one entity's."""

from enum import IntEnum
from typing import Any

import numpy as np

from coref_kernels.discourse.name_records import GROUP_BITS, EntityType, NameRole, Shape
from coref_kernels.grammar import among, members
from coref_kernels.jit import helper

_LANES = np.uint64(0x0001000100010001)
_LANE_TOPS = np.uint64(0x8000800080008000)
_LANE = np.uint64((1 << GROUP_BITS) - 1)
_SHIFT = np.uint64(GROUP_BITS)
_EXCLUSIVE_RANKS = members(NameRole.MR, NameRole.MRS, NameRole.MISS, NameRole.NOBLE, NameRole.KNIGHT)


class Clash(IntEnum):
    """`UNRELATED` names share no part, but aliases happen: Elizabeth and Miss Bennet, America and the US."""

    COMPATIBLE, UNRELATED, CONTRADICTORY = range(3)


@helper
def share_a_group(one: Any, other: Any) -> bool:
    """Whether two given names stand for each other, as Bob and Robert do."""
    while one:
        differences = other ^ (one & _LANE) * _LANES
        if (differences - _LANES) & ~differences & _LANE_TOPS:
            return True
        one >>= _SHIFT
    return False


@helper
def differ(one: int, other: int) -> bool:
    return one != other and one != 0 and other != 0


@helper
def ranks_differ(one: Any, other: Any) -> bool:
    """Mrs. Lucas, Miss Lucas and Lady Lucas are three people."""
    return bool(one.rank != other.rank and among(one.rank, _EXCLUSIVE_RANKS) and among(other.rank, _EXCLUSIVE_RANKS))


@helper
def _holds(name: Any, key: int) -> bool:
    return key != 0 and (
        (key == name.given) | (key == name.surname) | (key == name.middle) | (key == name.nickname) | (key == name.word)
    )


@helper
def _people_clash(one: Any, other: Any) -> Clash:
    same_given = _holds(one, other.given) | _holds(other, one.given) | share_a_group(one.groups, other.groups)
    same_given |= _holds(one, other.nickname) | _holds(other, one.nickname)
    same_surname = _holds(one, other.surname) | _holds(other, one.surname)
    is_shared = same_given | same_surname | _holds(one, other.word) | _holds(other, one.word)
    if differ(one.gender + 0, other.gender + 0) and one.gender_is_clear and other.gender_is_clear:
        return Clash.CONTRADICTORY
    if (one.given and other.given and not same_given) or (one.surname and other.surname and not same_surname):
        return Clash.CONTRADICTORY
    if same_surname and not same_given and (differ(one.initial + 0, other.initial + 0) or ranks_differ(one, other)):
        return Clash.CONTRADICTORY
    return Clash.COMPATIBLE if is_shared else Clash.UNRELATED


@helper
def names_clash(one: Any, other: Any) -> Clash:
    """Compare two NAME rows of one document."""
    if one.identity == other.identity:
        return Clash.COMPATIBLE
    if one.shape == Shape.NUMBERED and other.shape == Shape.NUMBERED:
        return Clash.CONTRADICTORY
    shared = one.words & other.words
    is_within = shared == one.words or shared == other.words
    if is_within and differ(one.suffix + 0, other.suffix + 0):
        return Clash.CONTRADICTORY
    if one.entity_type == EntityType.PERSON and other.entity_type == EntityType.PERSON:
        clash: Clash = _people_clash(one, other)
        is_sure = one.type_is_sure or other.type_is_sure
        return Clash.UNRELATED if clash == Clash.CONTRADICTORY and not is_sure else clash
    has_person = one.entity_type == EntityType.PERSON or other.entity_type == EntityType.PERSON
    if has_person and one.type_is_sure and other.type_is_sure:
        return Clash.CONTRADICTORY
    if is_within or (one.acronym == other.acronym and one.acronym >= 1 << 5):
        return Clash.COMPATIBLE
    is_alike = one.generic == other.generic if one.generic else one.surname == other.surname and one.surname != 0
    return Clash.CONTRADICTORY if is_alike else Clash.UNRELATED  # two courts; North Korea and South Korea
