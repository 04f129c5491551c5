"""Templates: conjunctions of basic features, and the one path from a graph to their values."""

import hashlib
from collections.abc import Iterable, Sequence

import numpy as np

from coref_kernels.base.records import filled
from coref_kernels.features.templates import COLUMN, ROOT_MENTION_VALUE, ROOT_PAIR_VALUE, BasicFeatures, Plan, Side
from coref_kernels.grammar import record_of_bytes
from coref_kernels.jit import Array
from coref_kernels.linking.arcs import ROOT
from coref_nb.base.ragged import offsets_of
from coref_nb.errors import InputError
from coref_nb.features.catalogue import Catalogue
from coref_nb.features.definition import PairFeature, checked
from coref_nb.features.fields import Bits, FeatureTable
from coref_nb.features.graph import Graph
from coref_nb.features.pairs import FAMILIES

Template = tuple[str, ...]  # feature names, sorted
LONGEST_TEMPLATE = 12
MOST_TEMPLATES = 4096
_WORD = np.dtype(np.uint32)


def template_of(names: str | Iterable[str]) -> Template:
    """The template of the given features, or of text such as `anaphor.fine_type + head_match`."""
    return tuple(sorted({name.strip() for name in (names.split("+") if isinstance(names, str) else names)}))


def spelled(template: Template) -> str:
    return " + ".join(template)


def _source_of(name: str) -> Side:
    return {"antecedent": Side.ANTECEDENT, "anaphor": Side.ANAPHOR}.get(name.partition(".")[0], Side.PAIR)


def _hashes(texts: Iterable[str]) -> Array:
    digests = b"".join(hashlib.blake2b(text.encode(), digest_size=8).digest() for text in texts)
    return np.frombuffer(digests, "<u8") | np.uint64(1)


class Templates:
    """Some templates, ready to be instantiated. A feature's key depends on names and values, not on their order."""

    def __init__(self, templates: Iterable[Template], catalogue: Catalogue) -> None:
        self.items = tuple(dict.fromkeys(templates))
        if len(self.items) > MOST_TEMPLATES or any(not 0 < len(item) <= LONGEST_TEMPLATE for item in self.items):
            raise InputError(f"there may be up to {MOST_TEMPLATES} templates, of 1 to {LONGEST_TEMPLATE} features each")
        self.features = sorted({name for template in self.items for name in template})
        for name in self.features:
            catalogue.check(name)
        of_mentions = sorted({name.partition(".")[2] for name in self.features if _source_of(name) != Side.PAIR})
        self._mention_table = FeatureTable([catalogue.of_mentions[name] for name in of_mentions])
        self._families = [family for family in FAMILIES if set(family.names) & set(self.features)]
        self._own_pairs = [catalogue.own_pairs[name] for name in self.features if name in catalogue.own_pairs]
        records = [family.record for family in self._families] + [record_of_bytes(own.name) for own in self._own_pairs]
        self._first_words = first_words = offsets_of([record.itemsize // 4 for record in records]).tolist()
        self._bits = self._mention_table.bits | {
            name: Bits.of(record, name, first)
            for record, first in zip(records, first_words, strict=False)
            for name in record.names or ()
        }
        self._bytes: dict[Template, Array] = {}
        self.plan = self.plan_of(self.items)

    def __len__(self) -> int:
        return len(self.items)

    def plan_of(self, templates: Sequence[Template]) -> Plan:
        """A plan for any templates that are made of this set's features."""
        places = {name: self._place(name) for template in templates for name in template}
        names = sorted(places, key=lambda name: (places[name], name))
        column = {name: index for index, name in enumerate(names)}
        return Plan(
            columns=np.array([(key, *places[name]) for key, name in zip(_hashes(names), names, strict=True)], COLUMN),
            offsets=offsets_of([len(template) for template in templates]),
            parts=np.array([column[name] for template in templates for name in template], np.int32),
            seeds=_hashes(f"({spelled(template)})" for template in templates),
            root_only=np.array([is_root_only(template) for template in templates], np.bool_),
        )

    def _place(self, name: str) -> tuple[Side, int, int, int]:
        return _source_of(name), *self._bits[name.rpartition(".")[2]]

    def basic_features(self, graph: Graph) -> BasicFeatures:
        # With a spare word, no family's records are contiguous, for which Numba would compile its kernel again.
        arcs, count, words = graph.arcs, len(graph.arcs.anaphor), self._first_words[-1] + (len(self._families) == 1)
        of_pairs = filled(count * words, _WORD, ROOT_PAIR_VALUE).reshape(count, words)
        for first, family in zip(self._first_words, self._families if count > 1 else (), strict=False):
            family.fill(graph, np.ndarray(count, family.record, of_pairs, 4 * first, 4 * words))
        for feature in self._own_pairs:
            of_pairs[:, self._bits[feature.name].word] = _pair_values(graph, feature)
        return BasicFeatures(arcs.antecedent, arcs.anaphor, graph.mentions.once(self._mention_table.of), of_pairs)

    def values(self, basic: BasicFeatures, name: str, arcs: Array) -> Array:
        """One basic feature of the given arcs."""
        side, word, shift, mask = self._place(name)
        if side == Side.PAIR:
            return (basic.of_pairs[arcs, word] >> shift).astype(np.uint8)
        mentions = (basic.anaphor if side == Side.ANAPHOR else basic.antecedent)[arcs]
        values, is_mention = np.full(len(mentions), ROOT_MENTION_VALUE, np.uint32), mentions != ROOT
        values[is_mention] = basic.of_mentions[word, mentions[is_mention]] >> shift & mask
        return values

    def low_bytes(self, basic: BasicFeatures, names: Template, rows: Array | None) -> Array:
        """uint8 [row, feature]: small features of the given mentions, or else of all the arcs."""
        if names not in self._bytes:
            self._bytes[names] = np.array([4 * word + shift // 8 for _, word, shift, _ in map(self._place, names)])
        words = basic.of_pairs if rows is None else np.ascontiguousarray(basic.of_mentions.T[rows])
        return words.view(np.uint8).take(self._bytes[names], axis=1)


def is_root_only(template: Template) -> bool:
    return all(_source_of(name) == Side.ANAPHOR for name in template)


def _pair_values(graph: Graph, feature: PairFeature) -> Array:
    arcs = graph.arcs
    links = np.flatnonzero(arcs.antecedent != ROOT)
    given = feature.values(graph.mentions, arcs.antecedent[links], arcs.anaphor[links])
    given = checked(given, len(links), feature.name)
    if np.any(given < 0) or np.any(given >= ROOT_PAIR_VALUE):
        raise InputError(f"pair feature {feature.name!r} must give values from 0 to {ROOT_PAIR_VALUE - 1}")
    values = np.full(len(arcs.anaphor), ROOT_PAIR_VALUE, np.uint8)
    values[links] = given
    return values
