"""What a resolver returns for one text."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import asdict
from dataclasses import replace as changed
from functools import cached_property
from typing import Any, Literal, overload

import numpy as np

from coref_kernels.jit import Array
from coref_kernels.results.records import MENTION_RECORD, Naming
from coref_nb.base.arguments import of_type
from coref_nb.base.frozen import made
from coref_nb.corpus.prose import source_of
from coref_nb.errors import InputError
from coref_nb.resolver.chunk_cuts import Chunking
from coref_nb.resolver.columns import ResultColumns
from coref_nb.resolver.located import checked_spans
from coref_nb.resolver.mention_table import MentionTable
from coref_nb.resolver.offset_map import Spans, carried, edited_spans
from coref_nb.resolver.parts import Chunk, Cluster, Edit, Mention, Quotation, Representative, Turn
from coref_nb.resolver.rewriting import Replace

_SUREST = 1 - 1e-7


class Result:
    """The coreference of one text. Its parts are worked out when first asked for."""

    def __init__(self, columns: ResultColumns, number: int) -> None:
        """A view of one of the texts of a batch. A resolver makes results."""
        self._columns, self._number = of_type(columns, ResultColumns, "Resolver.resolve"), number
        self._rows = columns.table.rows_of(number)
        self.text = str(source_of(columns.table.texts[number]))
        self.text_idx = 0  # as in fastcoref: its place among the texts that `predict` or `pipe` was given

    def __reduce__(self) -> tuple[Any, ...]:
        """Without the rest of its batch, and without the long description of the records' type."""
        own = self._columns.only(self._number)
        parts = own.table.texts[0], own.table.records.tobytes(), own.table.own_words, own.structures, own.options
        return _unpickled, parts, {"text_idx": self.text_idx}

    @property
    def _records(self) -> Array:
        return self._columns.table.records[self._rows]

    @cached_property
    def mentions(self) -> list[Mention]:
        """In text order, an outer mention before those inside it."""
        columns = (values[self._rows] for values in self._columns.mention_fields.values())
        return [made(Mention, values) for values in zip(*columns, strict=True)]

    @cached_property
    def clusters(self) -> list[Cluster]:
        """In order of first mention."""
        entities = self._columns.entities[self._number]
        members: list[list[Mention]] = [[] for _ in entities]
        for mention in self.mentions:
            members[mention.cluster].append(mention)
        clusters = []
        for mentions, row, entity in zip(members, self._representatives(), entities, strict=True):
            facts = entity["name"], entity["key"], entity["type"], (*entity["other_names"],), (*entity["pronouns"],)
            clusters.append(made(Cluster, (tuple(mentions), self.mentions[row], *facts)))
        return clusters

    def _representatives(self) -> list[int]:
        by_cluster = zip(self._records["cluster"].tolist(), self._records["representative"].tolist(), strict=True)
        return list(dict(by_cluster).values())

    @cached_property
    def edits(self) -> list[Edit]:
        """The replacements that turn `text` into `resolved_text`."""
        return self._columns.edits(self._number)

    @cached_property
    def resolved_text(self) -> str:
        return self._columns.resolved_text(self._number)

    @cached_property
    def sentences(self) -> list[tuple[int, int]]:
        """The `(start, end)` of each, without the white space between them."""
        return list(self._columns.structures[self._number].sentences)

    @cached_property
    def quotations(self) -> list[Quotation]:
        """In text order, an outer quotation before those inside it."""
        return self._columns.quotations(self._number)

    @cached_property
    def turns(self) -> list[Turn]:
        """Those that `resolve_dialogue` or `speakers` gave."""
        return self._columns.turns(self._number)

    def chunks(self, size: int = 1000, overlap: int = 0, length: Callable[[str], int] = len) -> list[Chunk]:
        """Pieces of at most `size` of the original, cut between sections, blocks or sentences.

        Each repeats up to `overlap` of the one before. `length` measures both, and may count tokens.
        Of the edits, a chunk takes only each entity's first, and only if the chunk has not yet named that entity.
        """
        return self._columns.chunks(self._number, Chunking(size, overlap, length))

    def resolved_span(self, start: int, end: int) -> tuple[int, int]:
        """Where characters of `text` are in `resolved_text`. Part of a replaced word stands for all of it."""
        return carried(start, end, len(self.text), *self._edited_spans)

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """Where characters of `resolved_text` came from. Part of a replacement stands for all of it."""
        return carried(start, end, len(self.resolved_text), *reversed(self._edited_spans))

    @cached_property
    def _edited_spans(self) -> tuple[Spans, Spans]:
        return edited_spans(self.edits)

    def rewrite(
        self,
        replace: Replace | None = None,
        representative: Representative | None = None,
        *,
        min_confidence: float | None = None,
        keep_quotations: bool | None = None,
    ) -> str:
        """Resolved text under other options than the resolver's."""
        given = dict[str, Any](replace=replace, min_confidence=min_confidence, keep_quotations=keep_quotations)
        own = self._columns.only(self._number)
        if representative is not None:
            own = with_choices(own, representative)
        options = changed(own.options, **{name: value for name, value in given.items() if value is not None})
        return changed(own, options=options).resolved_text(0)

    @overload
    def get_clusters(self, as_strings: Literal[True] = True) -> list[list[str]]: ...
    @overload
    def get_clusters(self, as_strings: Literal[False]) -> list[list[tuple[int, int]]]: ...
    def get_clusters(self, as_strings: bool = True) -> list[list[Any]]:
        """Each mention as its text or as `(start, end)`, in the shape that fastcoref gives."""
        clusters: dict[int, list[Any]] = {}
        spans = self._columns.table.in_source[self._rows].tolist()
        for (start, end), cluster in zip(spans, self._records["cluster"].tolist(), strict=True):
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
        rows = np.flatnonzero((self._columns.table.in_source[self._rows] == (start[0], end[0])).all(axis=1))
        if not len(rows):
            raise InputError(f"no mention is at {tuple(span)}; take spans from get_clusters(as_strings=False)")
        return int(rows[0])

    def to_dict(self) -> dict[str, Any]:
        """Plain values. `clusters` and `entities` have the shapes that `predict` writes."""
        return {
            "text": self.text,
            "clusters": [[list(mention) for mention in cluster.mentions] for cluster in self.clusters],
            "resolved_text": self.resolved_text if self._columns.options.language == "en" else None,
            "mentions": [asdict(mention) for mention in self.mentions],
            "representatives": self._representatives(),
            "entities": deepcopy(self._columns.entities[self._number]),
        }

    def to_json(self) -> str:
        return json.dumps(self.to_dict())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and self.to_dict() == other.to_dict()

    def __repr__(self) -> str:
        return f"Result(text={self.text[:60] + '...' * (len(self.text) > 60)!r}, clusters={self.clusters[:10]})"


def with_choices(columns: ResultColumns, representative: Representative) -> ResultColumns:
    """With the choices of a user's function. It is called now, so that a result pickles even if it does not."""
    table, own_words = columns.table, defaultdict[int, dict[int, str]](dict)
    records = table.records.copy()
    for text in range(len(table.texts)):
        result, own, choices = Result(columns, text), records[table.rows_of(text)], []
        rows = {mention: row for row, mention in enumerate(result.mentions)}
        for number, cluster in enumerate(result.clusters):
            choice, row = representative(cluster), rows[cluster.representative]
            if choice is None:
                choices.append((row, Naming.NOTHING))
            elif isinstance(choice, str):
                choices.append((row, Naming.OWN_WORDS))
                own_words[text][number] = choice
            elif isinstance(choice, Mention) and choice in cluster.mentions:
                is_poor_default = rows[choice] == row and own["unfit"][row]
                choices.append((rows[choice], Naming.NOTHING if is_poor_default else Naming.REPRESENTATIVE))
            else:
                raise InputError(f"representative returned {choice!r}; return one of the mentions, a string or None")
        own["representative"], own["naming"] = np.array(choices, int).reshape(-1, 2)[own["cluster"]].T
    return changed(columns, table=changed(table, records=records, own_words=own_words))


def _unpickled(text: str, data: bytes, own_words: Any, structures: Any, options: Any) -> Result:
    records = np.frombuffer(bytearray(data), MENTION_RECORD)
    table = MentionTable([text], records, np.array([0, len(records)]), own_words)
    return Result(ResultColumns(table, structures, options), 0)
