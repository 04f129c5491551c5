"""What a CoNLL-U source says about the mentions that a corpus still has: ids, bracket fields and relations."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Sequence

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.ragged import any_in_group, group_offsets
from coref_nb.corpus.columns import Corpus, Mentions, Source
from coref_nb.formats.common.assembly import cells_of, stacked, texts_of
from coref_nb.formats.common.cells import Cells
from coref_nb.formats.common.repeats import is_repeat
from coref_nb.formats.common.writable import POSITION, same_mentions
from coref_nb.formats.conllu.brackets import Rows
from coref_nb.formats.conllu.composer import has_heads
from coref_nb.formats.conllu.entities import ID_FIELDS, RELATIONS, Entities, field_names

_LINK = re.compile(rb"([^<]*)<([^:]*)(.*)")
_LAST_NUMBER = re.compile(rb"[0-9]{1,18}$")


def _counterparts(corpus: Corpus, old: Mentions, same: Array) -> Array:
    """For each mention, the source's mention of the same nodes, or -1."""

    def nodes(mentions: Mentions, row: int) -> tuple[int, ...]:
        listed = mentions.nodes[mentions.node_offsets[row] : mentions.node_offsets[row + 1]]
        return (mentions.start[row], mentions.end[row], *listed)

    mentions, waiting = corpus.mentions, defaultdict[tuple[int, ...], deque[int]](deque)
    counterpart = np.full(len(mentions), -1)
    counterpart[same[mentions.document]] = np.flatnonzero(same[old.document])
    for row in np.flatnonzero(~same[old.document]).tolist():
        waiting[nodes(old, row)].append(row)
    for row in np.flatnonzero(counterpart < 0).tolist():
        if queue := waiting.get(nodes(mentions, row)):
            counterpart[row] = queue.popleft()
    return counterpart


class Original:
    """`documents` flags those that keep their source's ids, and `untouched` those of them that need no rewriting."""

    def __init__(self, corpus: Corpus, entities: Entities, sources: Sequence[Source], rows: Rows, heads: Array) -> None:
        mentions, old = corpus.mentions, entities.mentions
        self.mentions, self.entities, self.heads = mentions, entities, heads
        self.names = [field_names(source) for source in sources]
        self.declared = [source.entity_fields for source in sources]
        self.offsets, self.old_offsets = (group_offsets(m.document, len(corpus)) for m in (mentions, old))
        same = same_mentions(corpus, old)
        self.counterpart = _counterparts(corpus, old, same)
        self.documents = same | any_in_group(self.counterpart >= 0, self.offsets)
        self.documents[old.document[entities.ids.contains(b"-")]] = False  # No declaration allows these.
        self.gains_heads = has_heads(corpus) & np.array(["head" not in names for names in self.names])
        changed = is_repeat(mentions) | (mentions.head != np.append(old.head, -1)[self.counterpart])
        self.untouched = self.documents & same & ~any_in_group(changed, self.offsets)
        self.old_ids = texts_of(entities.ids)
        self.first_rows = rows.of(
            np.where(np.diff(old.node_offsets) > 0, np.append(old.nodes, -1)[old.node_offsets[:-1]], old.start)
        )
        self.id_of: dict[int, bytes] = {}  # by entity
        self.type_of: dict[int, bytes] = {}
        # The new id, or b"" for none, by document and old id; and by row and old id where a mention started.
        self.successor: dict[tuple[int, bytes], bytes] = {}
        self.successor_at: dict[tuple[int, bytes], bytes] = {}
        for document in np.flatnonzero(self.documents & ~self.untouched).tolist():
            self._name_entities(document)

    def _name_entities(self, document: int) -> None:
        """An id goes to the entity that has most of its mentions. Other entities get numbers beyond the source's."""
        own, old_rows = slice(*self.offsets[document : document + 2]), range(*self.old_offsets[document : document + 2])
        pairs = list(zip(self.mentions.entity[own].tolist(), self.counterpart[own].tolist(), strict=True))
        kept = [(entity, row) for entity, row in pairs if row >= 0]
        heirs: dict[bytes, int] = {}
        for (entity, old_id), _ in Counter((entity, self.old_ids[row]) for entity, row in kept).most_common():
            if heirs.setdefault(old_id, entity) == entity:
                self.id_of.setdefault(entity, old_id)
        number = max((int(n) for row in old_rows for n in _LAST_NUMBER.findall(self.old_ids[row])), default=0)
        for entity, _ in pairs:
            if entity not in self.id_of:
                number += 1
                self.id_of[entity] = (
                    b"" if "GRP" in self.names[document] else b"d" + POSITION + b".e"
                ) + b"%d" % number
        for row in old_rows:
            old_id = self.old_ids[row]
            self.successor[document, old_id] = self.id_of[heirs[old_id]] if old_id in heirs else b""
            self.successor_at[self.first_rows[row], old_id] = b""
        for entity, row in kept:
            self.successor_at[self.first_rows[row], self.old_ids[row]] = self.id_of[entity]
            self.type_of.setdefault(entity, self._old_fields(document, row).get("etype", b""))

    def _new_names(self, document: int) -> list[str]:
        """The id comes first, and a new head field takes its standard place."""
        names = sorted(self.names[document], key=lambda name: name not in ID_FIELDS)
        if self.gains_heads[document]:
            return [names[0], "etype", "head", *(name for name in names[1:] if name != "etype")]
        return names

    def declaration(self, document: int) -> str:
        is_empty = self.offsets[document] == self.offsets[document + 1]
        if self.untouched[document] and not (is_empty and self.gains_heads[document]):
            return self.declared[document] if is_empty else "-".join(self.names[document])
        return "-".join(self._new_names(document))

    def labels(self, ids: Cells, fields: Cells) -> tuple[Cells, Cells]:
        """The given ids and fields of all mentions, with the source's in their place where it has them."""
        rewritten = np.flatnonzero((self.documents & ~self.untouched)[self.mentions.document])
        choice = np.arange(len(ids))
        choice[rewritten] = len(ids) + np.arange(len(rewritten))
        old_ids = cells_of(self.id_of[entity] for entity in self.mentions.entity[rewritten].tolist())
        return stacked(ids, old_ids)[choice], stacked(fields, cells_of(map(self._fields, rewritten.tolist())))[choice]

    def _old_fields(self, document: int, row: int) -> dict[str, bytes]:
        names = self.names[document]
        return dict(zip(names, self.entities.brackets.raw(row).split(b"-", len(names) - 1), strict=False))

    def _fields(self, row: int) -> bytes:
        document, old_row = self.mentions.document[row], self.counterpart[row]
        shared = {"etype": self.type_of.get(self.mentions.entity[row], b"")}
        values = self._old_fields(document, old_row) if old_row >= 0 else shared
        values["head"] = b"%d" % self.heads[row] if self.heads[row] else b""
        return b"".join(b"-" + values.get(name, b"") for name in self._new_names(document)[1:]).rstrip(b"-")

    def with_relations(self, misc: bytes, document: int, row: int) -> bytes:
        """A row's attributes with relations under the new ids, but for those whose anaphor or antecedent is gone."""

        def renamed(link: bytes) -> bytes:
            if not (match := _LINK.fullmatch(link)):
                return link
            antecedent, anaphor = (self.successor.get((document, old_id), old_id) for old_id in match.group(1, 2))
            anaphor = self.successor_at.get((row, match[2]), anaphor)
            were_merged = antecedent == anaphor and match[1] != match[2]
            return antecedent + b"<" + anaphor + match[3] if antecedent and anaphor and not were_merged else b""

        items = []
        for item in misc.split(b"|"):
            key, _, links = item.partition(b"=")
            if key not in RELATIONS:
                items.append(item)
            elif links := b",".join(filter(None, map(renamed, links.split(b",")))):
                items.append(key + b"=" + links)
        return b"|".join(items)

    def entity_ids(self) -> list[frozenset[bytes]]:
        """For each document, the ids that are meant to be unique in a file. GRP numbers each document anew."""
        return [
            frozenset(
                self.old_ids[slice(*self.old_offsets[n : n + 2])] if names[0] == "eid" and self.documents[n] else ()
            )
            for n, names in enumerate(self.names)
        ]
