"""The named entities of many documents, counted under their keys."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from coref_nb.resolver.columns import ResultColumns


class Member(NamedTuple):
    name: str
    key: str
    type: str
    mention_count: int
    document_count: int
    quotation_count: int  # of those that it speaks
    pronouns: list[str]
    other_names: list[str]


@dataclass
class _Tally:
    """A cluster's name, type and words count as often as it is mentioned."""

    names: Counter[str] = field(default_factory=Counter)
    other_names: Counter[str] = field(default_factory=Counter)
    types: Counter[str] = field(default_factory=Counter)
    pronouns: Counter[str] = field(default_factory=Counter)
    documents: int = 0
    quotations: int = 0

    def add(self, entity: dict[str, Any]) -> None:
        count = entity["mention_count"]
        self.names[entity["name"]] += count
        self.types[entity["type"]] += count
        self.other_names.update(dict.fromkeys(entity["other_names"], count))
        self.pronouns.update(dict.fromkeys(entity["pronouns"], count))
        self.quotations += entity["spoken"]

    def member(self, key: str) -> Member:
        name, *rarer_names = _commonest_first(self.names)
        others = [
            other for other in dict.fromkeys([*_commonest_first(self.other_names), *rarer_names]) if other != name
        ]
        counts = self.names.total(), self.documents, self.quotations
        return Member(name, key, _commonest_first(self.types)[0], *counts, _commonest_first(self.pronouns), others)


def named_entities(found: ResultColumns) -> list[list[dict[str, Any]]]:
    """For each text, its entities that have a key, with the number of their quotations."""
    texts = []
    for text, entities in enumerate(found.entities):
        spoken = Counter(quotation.cluster for quotation in found.quotations(text))
        texts.append([entity | {"spoken": spoken[number]} for number, entity in enumerate(entities) if entity["key"]])
    return texts


class Cast:
    def __init__(self) -> None:
        self._tallies: dict[str, _Tally] = defaultdict(_Tally)

    def add(self, texts: list[list[dict[str, Any]]]) -> None:
        for entities in texts:
            for key in dict.fromkeys(entity["key"] for entity in entities):
                self._tallies[key].documents += 1
            for entity in entities:
                self._tallies[entity["key"]].add(entity)

    def members(self) -> list[Member]:
        """The most often mentioned come first."""
        members = (tally.member(key) for key, tally in self._tallies.items())
        return sorted(members, key=lambda member: -member.mention_count)


def _commonest_first(counts: Counter[str]) -> list[str]:
    return [word for word, _ in counts.most_common()]
