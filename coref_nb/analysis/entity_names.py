"""What to call the entities of any corpus: the names that results and the `entities` command give them."""

from dataclasses import replace

import numpy as np

from coref_nb.annotation import annotate
from coref_nb.corpus.columns import Corpus, Layer
from coref_nb.corpus.selection import take_mentions
from coref_nb.language.profiles import ENGLISH, language_of
from coref_nb.mentions.document import analyse
from coref_nb.mentions.mention_set import describe
from coref_nb.resolver.entities import entity_column
from coref_nb.resolver.located import LocatedCorpus
from coref_nb.resolver.mention_table import MentionTable


def entity_names(corpus: Corpus) -> dict[int, str]:
    """By entity. One that has only zeros has no name."""
    given = corpus.mentions
    rows = np.lexsort((-given.end, given.start))
    rows = rows[(given.start < given.end)[rows]]
    if not len(rows):
        return {}
    mentions = take_mentions(given, rows)
    language = language_of(corpus) if corpus.has(Layer.DEPENDENCIES).all() else ENGLISH
    located = LocatedCorpus.spelled_out(annotate(corpus) if language == ENGLISH else corpus)
    found = describe(analyse(located.corpus, language), mentions.start, mentions.end)
    located = replace(located, corpus=replace(located.corpus, mentions=mentions), found=found)
    names = (entity["name"] for entities in entity_column(MentionTable.of(located)) for entity in entities)
    return dict(zip(dict.fromkeys(given.entity[rows].tolist()), names, strict=True))
