"""What a resolver returns for one text."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict
from dataclasses import replace as changed
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal, overload

import numpy as np

from coref_kernels.jit import Array
from coref_kernels.results.records import MENTION_RECORD, Naming
from coref_nb.errors import InputError
from coref_nb.resolver.chunks import checked_chunk_size
from coref_nb.resolver.columns import KINDS, ResultColumns
from coref_nb.resolver.edit_wording import edited
from coref_nb.resolver.layout import Layout
from coref_nb.resolver.located import checked_spans
from coref_nb.resolver.mention_table import MentionTable
from coref_nb.resolver.nested import Column, cut, to_python
from coref_nb.resolver.offset_map import OffsetMap
from coref_nb.resolver.parts import Chunk, Cluster, Mention, Quotation, Representative, Turn
from coref_nb.resolver.rewriting import Edit, Edits, Replace, Rewriting

_MENTION_FIELDS = "start end token_start token_end sentence head_start head_end kind cluster antecedent confidence"
_NO_MENTIONS = np.zeros(0, MENTION_RECORD)
_SUREST = 1 - 1e-7


class Result:
    """The coreference of one text. Its parts are worked out when first asked for."""

    def __init__(
        self,
        text: str,
        table: Array,
        replace: Replace = "third-person",
        representative: Representative | None = None,
        options: Rewriting | None = None,
        layout: Sequence[Any] = (),
    ) -> None:
        """A resolver makes results. `options` stands in for `replace`, and `layout` is what `Layout.of_one` takes."""
        if len(table) and getattr(table, "dtype", None) != MENTION_RECORD:
            raise InputError("this is no table of mentions from this release; get results from a resolver")
        self.text = str(text)
        self.text_idx = 0  # as in fastcoref: its place among the texts that `predict` or `pipe` was given
        self._table = table if len(table) else _NO_MENTIONS
        self._options, self._layout = options or Rewriting(replace), layout
        self._own_words: dict[int, str] = {}
        if representative is not None:  # Called now, so that a result pickles even if the function does not.
            self._table, self._own_words = self._choose(representative)
            del self.clusters, self._columns

    def __getstate__(self) -> dict[str, Any]:
        state = {name: vars(self)[name] for name in vars(self) if not hasattr(Result, name)}  # Cached parts stay out.
        return state if len(self._table) else state | {"_table": ()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        table = state["_table"]
        vars(self).update(state, _table=np.array(table, MENTION_RECORD) if len(table) else _NO_MENTIONS)

    @cached_property
    def _columns(self) -> ResultColumns:
        table = MentionTable([self.text], self._table, np.array([0, len(self._table)]), self._own_words)
        return ResultColumns(table, Layout.of_one(*self._layout), self._options)

    @cached_property
    def mentions(self) -> list[Mention]:
        """In text order, an outer mention before those inside it."""
        return [_mention(self.text, *values) for values in self._table[_MENTION_FIELDS.split()].tolist()]

    @cached_property
    def clusters(self) -> list[Cluster]:
        """In order of first mention."""
        entities, mentions = self._columns.all_entities, self.mentions
        members: list[list[Mention]] = [[] for _ in entities.chosen]
        for mention in mentions:
            members[mention.cluster].append(mention)
        facts = entities.facts()
        other_names = map(tuple, cut(facts.other_names, facts.other_name_offsets))
        pronouns = map(tuple, cut(facts.pronouns, facts.pronoun_offsets))
        chosen = (mentions[row] for row in entities.chosen.tolist())
        return list(
            map(Cluster, map(tuple, members), chosen, entities.names, facts.keys, facts.types, other_names, pronouns)
        )

    @cached_property
    def edits(self) -> list[Edit]:
        """The replacements that turn `text` into `resolved_text`."""
        return self._columns.all_edits.listed()

    @cached_property
    def resolved_text(self) -> str:
        return edited(self.text, self.edits)

    @cached_property
    def sentences(self) -> list[tuple[int, int]]:
        """The `(start, end)` of each, without the white space between them."""
        return self._columns.layout.sentences[["start", "end"]].tolist()

    @cached_property
    def quotations(self) -> list[Quotation]:
        """In text order, an outer quotation before those inside it."""
        return [Quotation(**fields) for fields in _only_row(self._columns.quotations())]

    @cached_property
    def turns(self) -> list[Turn]:
        """Those that `resolve_dialogue` or `speakers` gave."""
        return [Turn(**fields) for fields in _only_row(self._columns.turns())]

    def chunks(self, size: int = 1000) -> list[Chunk]:
        """Pieces of at most `size` characters of the original, cut between paragraphs or sentences.

        Of the edits, a chunk takes only each entity's first, and only if the chunk has not yet named that entity.
        """
        return [
            Chunk(**dict[str, Any](fields, entities=tuple(fields["entities"]), clusters=tuple(fields["clusters"])))
            for fields in _only_row(self._columns.chunks(checked_chunk_size(size)))
        ]

    def resolved_span(self, start: int, end: int) -> tuple[int, int]:
        """Where characters of `text` are in `resolved_text`. Part of a replaced word stands for all of it."""
        return self._offset_map.carried(start, end, len(self.text))

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """Where characters of `resolved_text` came from. Part of a replacement stands for all of it."""
        return self._offset_map.inverse().carried(start, end, len(self.resolved_text))

    @cached_property
    def _offset_map(self) -> OffsetMap:
        return OffsetMap.of(self.edits)

    def rewrite(
        self,
        replace: Replace | None = None,
        representative: Representative | None = None,
        *,
        min_confidence: float | None = None,
        keep_quotations: bool | None = None,
    ) -> str:
        """Resolved text under other options than the resolver's."""
        given: dict[str, Any] = {
            "replace": replace,
            "min_confidence": min_confidence,
            "keep_quotations": keep_quotations,
        }
        options = changed(self._options, **{name: value for name, value in given.items() if value is not None})
        table = self._columns.table
        if representative is not None:
            records, own_words = self._choose(representative)
            table = changed(table, records=records, own_words=own_words)
        return edited(self.text, Edits.of(table, options).listed())

    def _choose(self, representative: Representative) -> tuple[Array, dict[int, str]]:
        """The records with the user's choices in them, and any words of the user's own."""
        rows = {mention: row for row, mention in enumerate(self.mentions)}
        chosen, naming, own_words = [], [], {}
        for number, cluster in enumerate(self.clusters):
            choice, row = representative(cluster), rows[cluster.representative]
            if choice is None:
                naming.append(Naming.NOTHING)
            elif isinstance(choice, str):
                naming.append(Naming.OWN_WORDS)
                own_words[number] = choice
            elif isinstance(choice, Mention) and choice in cluster.mentions:
                is_poor_default = rows[choice] == row and self._table["unfit"][row]
                naming.append(Naming.NOTHING if is_poor_default else Naming.REPRESENTATIVE)
                row = rows[choice]
            else:
                raise InputError(f"representative returned {choice!r}; return one of the mentions, a string or None")
            chosen.append(row)
        records = self._table.copy()
        records["representative"], records["naming"] = np.array([chosen, naming], int)[:, records["cluster"]]
        return records, own_words

    @overload
    def get_clusters(self, as_strings: Literal[True] = True) -> list[list[str]]: ...
    @overload
    def get_clusters(self, as_strings: Literal[False]) -> list[list[tuple[int, int]]]: ...
    def get_clusters(self, as_strings: bool = True) -> list[list[Any]]:
        """Each mention as its text or as `(start, end)`, in the shape that fastcoref gives."""
        clusters: dict[int, list[Any]] = {}
        for start, end, cluster in self._table[["start", "end", "cluster"]].tolist():
            clusters.setdefault(cluster, []).append(self.text[start:end] if as_strings else (start, end))
        return list(clusters.values())

    def get_logit(self, span_i: Sequence[int], span_j: Sequence[int]) -> float:
        """As in fastcoref: the log odds that all the links between two mentions hold. Across clusters it is -inf."""
        earlier, later = sorted(map(self._row_of, (span_i, span_j)))
        mentions, probability = self.mentions, _SUREST
        if mentions[earlier].cluster != mentions[later].cluster:
            return -math.inf
        while earlier != later and (antecedent := mentions[later].antecedent) is not None and antecedent < later:
            probability *= mentions[later].confidence or 1
            earlier, later = sorted((earlier, antecedent))
        return math.log(probability / (1 - probability)) if probability else -math.inf

    def _row_of(self, span: Sequence[int]) -> int:
        start, end = checked_spans([span], len(self.text), "a mention", "characters")
        rows = np.flatnonzero((self._table["start"] == start) & (self._table["end"] == end))
        if not len(rows):
            raise InputError(f"no mention is at {tuple(span)}; take spans from get_clusters(as_strings=False)")
        return int(rows[0])

    def to_dict(self) -> dict[str, Any]:
        """Plain values. `clusters` and `entities` have the shapes that `predict` writes."""
        return {
            "text": self.text,
            "clusters": [[list(mention) for mention in cluster.mentions] for cluster in self.clusters],
            "resolved_text": self.resolved_text if self._options.language == "en" else None,
            "mentions": [asdict(mention) for mention in self.mentions],
            "representatives": self._columns.all_entities.chosen.tolist(),
            "entities": _only_row(self._columns.entities()),
        }

    def to_json(self) -> str:
        return json.dumps(self.to_dict())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and self.to_dict() == other.to_dict()

    def __repr__(self) -> str:
        return f"Result(text={self.text[:60] + '...' * (len(self.text) > 60)!r}, clusters={self.clusters[:10]})"


def with_choices(table: MentionTable, representative: Representative) -> MentionTable:
    """The table of many texts with the choices of a user's function in it."""
    records, own_words = table.records.copy(), dict[int, Any]()
    for text, (first, stop) in zip(table.texts, pairwise(table.bounds.tolist()), strict=True):
        records[first:stop], words = Result(text, records[first:stop])._choose(representative)
        own_words |= {first + cluster: choice for cluster, choice in words.items()}
    return changed(table, records=records, own_words=own_words)


def _only_row(column: Column) -> list[dict[str, Any]]:
    [row] = to_python(column)
    return row


def _mention(text: str, *values: Any) -> Mention:
    start, end, token_start, token_end, sentence, head_start, head_end, kind, cluster, antecedent, confidence = values
    link = (antecedent, None if math.isnan(confidence) else confidence) if antecedent >= 0 else (None, None)
    head = text[head_start:head_end]
    return Mention(text[start:end], start, end, token_start, token_end, sentence, head, KINDS[kind], cluster, *link)
