"""What a CoNLL-U source says about the mentions that a corpus still has: ids, bracket fields and relations."""

import re
from collections import Counter

from coref_nb.corpus.columns import Source
from coref_nb.formats.common.writable import POSITION, MentionKey
from coref_nb.formats.conllu.entities import ID_FIELDS, BracketLabel, field_names

_LINK = re.compile(rb"([^<]*)<([^:]*)(.*)")
_LAST_NUMBER = re.compile(rb"[0-9]{1,18}$")


class Original:
    """One document's source, beside the mentions that the document has now and the places of their heads."""

    def __init__(self, source: Source, ids: list[bytes], is_untouched: bool) -> None:
        self._source, self._names, self._ids, self.is_untouched = source, field_names(source), ids, is_untouched
        # The new id, or b"" for none, by old id; and by row and old id where a mention started.
        self._successor: dict[bytes, bytes] = {}
        self._successor_at: dict[tuple[int, bytes], bytes] = {}

    def match(self, old: list[tuple[MentionKey, BracketLabel]], new: list[tuple[MentionKey, int]]) -> bool:
        """Pair the mentions with the source's, as `relabel` needs, and say whether any has a partner."""
        self._labels, by_nodes = [label for _, label in old], {key.nodes: label for key, label in reversed(old)}
        self._mentions = [(key.entity, head, by_nodes.pop(key.nodes, None)) for key, head in new]
        return any(label for _, _, label in self._mentions)

    def entity_ids(self) -> frozenset[bytes]:
        """The ids that are meant to be unique in a file. GRP numbers each document anew."""
        return frozenset(self._ids if self._names[0] == "eid" else ())

    def declaration(self, has_heads: bool) -> str:
        """Where brackets are rewritten, the id comes first, and a new head field takes its standard place."""
        gains_heads = has_heads and "head" not in self._names
        if self.is_untouched and (self._ids or not gains_heads):
            return "-".join(self._names) if self._ids else self._source.entity_fields
        first, *rest = sorted(self._names, key=lambda name: name not in ID_FIELDS)
        return "-".join([first, "etype", "head", *(n for n in rest if n != "etype")] if gains_heads else [first, *rest])

    def relabel(self, declaration: str) -> tuple[list[bytes], list[bytes]]:
        """Each mention's id, and the other fields of its bracket. A new mention has only its entity's type."""
        id_of, type_of, fields = self._name_entities(), dict[int, bytes](), []
        old_fields = [self._fields(label) if label else {} for _, _, label in self._mentions]
        for (entity, _, label), values in zip(self._mentions, old_fields, strict=True):
            if label:
                type_of.setdefault(entity, values.get("etype", b""))
                self._successor_at[label.row, label.id] = id_of[entity]
        for (entity, head, _), values in zip(self._mentions, old_fields, strict=True):
            values = (values or {"etype": type_of.get(entity, b"")}) | {"head": b"%d" % head if head else b""}
            fields.append(b"".join(b"-" + values.get(name, b"") for name in declaration.split("-")[1:]).rstrip(b"-"))
        return [id_of[entity] for entity, _, _ in self._mentions], fields

    def _fields(self, label: BracketLabel) -> dict[str, bytes]:
        return dict(zip(self._names, label.bracket.split(b"-", len(self._names) - 1), strict=False))

    def _name_entities(self) -> dict[int, bytes]:
        """An id goes to the entity that has most of its mentions. Other entities get numbers beyond the source's."""
        id_of, heirs = dict[int, bytes](), dict[bytes, int]()
        for (entity, old_id), _ in Counter((e, label.id) for e, _, label in self._mentions if label).most_common():
            if heirs.setdefault(old_id, entity) == entity:
                id_of.setdefault(entity, old_id)
        highest = max((int(n) for label in self._labels for n in _LAST_NUMBER.findall(label.id)), default=0)
        prefix = b"" if "GRP" in self._names else b"d" + POSITION + b".e"
        unnamed = dict.fromkeys(entity for entity, _, _ in self._mentions if entity not in id_of)
        id_of |= {entity: prefix + b"%d" % number for number, entity in enumerate(unnamed, highest + 1)}
        for label in self._labels:
            self._successor[label.id] = id_of[heirs[label.id]] if label.id in heirs else b""
            self._successor_at[label.row, label.id] = b""
        return id_of

    def relation(self, attribute: bytes, row: int) -> bytes:
        """After `relabel`, a relation under the new ids, without the links whose anaphor or antecedent is gone."""

        def renamed(link: bytes) -> bytes:
            if not (match := _LINK.fullmatch(link)):
                return link
            antecedent, anaphor = (self._successor.get(old_id, old_id) for old_id in match.group(1, 2))
            anaphor = self._successor_at.get((row, match[2]), anaphor)
            were_merged = antecedent == anaphor and match[1] != match[2]
            return antecedent + b"<" + anaphor + match[3] if antecedent and anaphor and not were_merged else b""

        key, _, links = attribute.partition(b"=")
        links = b",".join(filter(None, map(renamed, links.split(b","))))
        return links and key + b"=" + links
