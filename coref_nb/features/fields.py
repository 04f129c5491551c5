"""Features that are one field of a record, and the table that packs the features of mentions into words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from coref_kernels.base.records import as_words
from coref_kernels.features.mentions import FIELD, Place, Record, find_places, read_records
from coref_kernels.grammar import MENTION, TOKEN
from coref_kernels.jit import Array
from coref_nb.features.definition import MentionFeature, checked
from coref_nb.language.knowledge import KNOWLEDGE
from coref_nb.mentions.mention_set import MentionSet

_TYPES = {Record.MENTION: MENTION, Record.TOKEN: TOKEN, Record.KNOWLEDGE: KNOWLEDGE}


class Bits(NamedTuple):
    """Where a value is among 32-bit words."""

    word: int
    shift: int = 0
    mask: int = 0xFFFFFFFF

    @staticmethod
    def of(record: np.dtype, field: str, first_word: int = 0, mask: int = -1) -> "Bits":
        kind, offset = record.fields[field][:2]  # type: ignore[index]
        return Bits(first_word + offset // 4, offset % 4 * 8, mask & (1 << 8 * kind.itemsize) - 1)


class MentionFamily(NamedTuple):
    """Features that one kernel computes together."""

    record: np.dtype
    fill: Callable[[MentionSet, Array], None]  # writes to a record of zeros for each mention

    def records(self, mentions: MentionSet) -> Array:
        return np.ndarray(len(mentions), self.record, mentions.once(_filled, self))

    def features(self) -> list[MentionFeature]:
        return [_field_feature(name, self, Bits.of(self.record, name)) for name in self.record.names or ()]


Source = MentionFamily | tuple[Record, Place]


@dataclass(frozen=True)
class FieldFeature(MentionFeature):
    source: Source
    bits: Bits


def field_feature(name: str, record: Record, field: str, place: Place = Place.HEAD, mask: int = -1) -> FieldFeature:
    """A field of a mention's own record, or of that of a token or a word near it."""
    return _field_feature(name, (record, place), Bits.of(_TYPES[record], field, mask=mask))


def _field_feature(name: str, source: Source, bits: Bits) -> FieldFeature:
    return FieldFeature(name, partial(_read_one, name, source, bits), source, bits)


def _read_one(name: str, source: Source, bits: Bits, mentions: MentionSet) -> Array:
    table = FeatureTable([_field_feature(name, source, bits)])
    values: Array = table.of(mentions)[table.bits[name].word] >> bits.shift & bits.mask
    return values


class FeatureTable:
    """Some features of mentions as a row for each word: first those read near them, then families', then the rest."""

    def __init__(self, features: Sequence[MentionFeature]) -> None:
        fields = [feature for feature in features if isinstance(feature, FieldFeature)]
        words = dict.fromkeys((feature.source, feature.bits.word) for feature in fields)
        near = sorted(word for word in words if not isinstance(word[0], MentionFamily))
        self._near = np.array([(*source, word) for source, word in near], FIELD)
        self._families = list(dict.fromkeys(source for source, _ in words if isinstance(source, MentionFamily)))
        rows = [*near, *((family, word) for family in self._families for word in range(family.record.itemsize // 4))]
        self._computed = list(enumerate((one for one in features if not isinstance(one, FieldFeature)), len(rows)))
        self.bits = {one.name: one.bits._replace(word=rows.index((one.source, one.bits.word))) for one in fields}
        self.bits |= {feature.name: Bits(row) for row, feature in self._computed}
        self._size = len(rows) + len(self._computed)

    def of(self, mentions: MentionSet) -> Array:
        count, row = len(mentions), len(self._near)
        table = np.empty((self._size, count), np.uint32)
        if row:
            read_records(*mentions.once(_records), self._near, table)
        for family in self._families:
            words = mentions.once(_filled, family).T
            table[row : row + len(words)], row = words, row + len(words)
        for row, feature in self._computed:
            table[row] = checked(feature.values(mentions), count, feature.name)
        return table


def _filled(mentions: MentionSet, family: MentionFamily) -> Array:
    words = np.zeros((len(mentions), family.record.itemsize // 4), np.uint32)
    family.fill(mentions, np.ndarray(len(words), family.record, words))
    return words


def places_of(mentions: MentionSet) -> Array:
    """For each mention, the token at each `Place`, or -1."""
    return np.asarray(mentions.once(_records)[-1])


def _records(mentions: MentionSet) -> tuple[Array, ...]:
    places, text = np.empty((len(mentions), len(Place)), np.int32), mentions.text
    find_places(mentions.rows, mentions.corpus.sentence_tokens, text.next_tokens, places)
    return as_words(mentions.rows), as_words(text.tokens), as_words(text.knowledge), places
