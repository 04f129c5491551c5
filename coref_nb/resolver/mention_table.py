"""One record per predicted mention, holding all that results and resolved text need to know of the tokens."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from coref_kernels.base.records import filled
from coref_kernels.jit import Array
from coref_kernels.results.records import MENTION_RECORD, Code
from coref_kernels.results.representatives import TALLY, choose_representatives
from coref_nb.base.ragged import offsets_of, owners, pair_keys
from coref_nb.corpus.prose import FIXED, UNFIT, Prose, source_spans
from coref_nb.resolver.located import LocatedCorpus
from coref_nb.resolver.mention_records import describe_mentions


@dataclass(frozen=True, eq=False)
class MentionTable:
    """The mentions of many texts."""

    texts: Sequence[str]
    records: Array  # MENTION_RECORD, in text order
    bounds: Array  # offsets of the texts into records
    own_words: Mapping[int, Mapping[int, str]] = field(default_factory=dict)  # the user's, by text and cluster

    @staticmethod
    def of(located: LocatedCorpus) -> "MentionTable":
        mentions = located.corpus.mentions
        records = filled(len(mentions), MENTION_RECORD, 0)
        table = MentionTable(located.texts, records, mentions.document.searchsorted(np.arange(len(located.texts) + 1)))
        if not len(mentions):
            return table
        describe_mentions(located, table.base, records)
        for number, text in enumerate(located.texts):
            if isinstance(text, Prose):
                own = records[table.rows_of(number)]
                for flag, role in (("code", FIXED), ("unfit", UNFIT)):
                    before = offsets_of(text.roles & role != 0)
                    own[flag] |= before[own["name_end"]] > before[own["name_start"]]
        first: dict[int, int] = {}
        keys = pair_keys(table.base + records["cluster"], records["words"]).tolist()
        records["spelling"] = list(map(first.setdefault, keys, records["row"].tolist()))
        choose_representatives(records, np.zeros(len(records), TALLY))
        if located.is_foreign is not None and np.count_nonzero(located.is_foreign):  # Like code, it is left alone.
            records["code"][located.is_foreign[mentions.document]] = Code.BLOCK
        return table

    @cached_property
    def owner(self) -> Array:
        """Each row's text."""
        return owners(self.bounds)

    @cached_property
    def base(self) -> Array:
        """For each row, that of its text's first mention."""
        return self.bounds[self.owner]

    @cached_property
    def in_source(self) -> Array:
        """Where each mention starts and ends in its text's source. The records count characters of the prose."""
        return np.array(source_spans(self.texts, self.bounds, self.records["start"], self.records["end"])).T

    def rows_of(self, text: int) -> slice:
        return slice(*self.bounds[text : text + 2].tolist())
