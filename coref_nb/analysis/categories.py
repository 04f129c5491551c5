"""What kind of mentions a link joins."""

from dataclasses import dataclass

import numpy as np

from coref_kernels.grammar import Kind, WordClass
from coref_kernels.jit import Array
from coref_nb.corpus.columns import Corpus
from coref_nb.mentions.mention_set import span_facts
from coref_nb.scoring.alignment import ScoredSide

# The columns of Martschat and Strube's error tables, with their labels.
CATEGORIES = {
    "both_name": "Both name",
    "mixed": "Mixed",
    "both_noun": "Both noun",
    "i_you_we": "I/you/we",
    "he_she": "he/she",
    "it_they": "it/they",
    "remaining": "Remaining",
}
_PRONOUNS = {
    "i_you_we": (WordClass.I, WordClass.YOU, WordClass.WE),
    "he_she": (WordClass.HE, WordClass.SHE),
    "it_they": (WordClass.IT, WordClass.THEY),
}


@dataclass(frozen=True, eq=False)
class DescribedSide:
    """A side's scored mentions, with what the key's syntax says of each, so that all systems are judged alike."""

    side: ScoredSide
    start: Array  # counted from the start of the document
    end: Array
    head: Array  # a token of the key, or -1 for a mention that has none there
    kind: Array
    pronoun_class: Array

    def categories(self, anaphor: Array, antecedent: Array) -> Array:
        """Each link's index in `CATEGORIES`."""
        ends = self.kind[np.stack((anaphor, antecedent))]
        names, nouns = (ends == Kind.NAME).sum(axis=0), (ends == Kind.NOUN).sum(axis=0)
        tests = {"both_name": names == 2, "mixed": (names == 1) & (nouns == 1), "both_noun": nouns == 2}
        for category, classes in _PRONOUNS.items():
            tests[category] = (ends[0] == Kind.PRONOUN) & np.isin(self.pronoun_class[anaphor], classes)
        codes = list(CATEGORIES)
        return np.select(list(tests.values()), [codes.index(name) for name in tests], codes.index("remaining"))


def describe(side: ScoredSide, parsed_key: Corpus) -> DescribedSide:
    mentions = side.corpus.mentions
    own_origin = side.corpus.document_tokens[mentions.document[side.row]]
    start, end = mentions.start[side.row] - own_origin, mentions.end[side.row] - own_origin
    origin, stop = parsed_key.document_tokens[side.document], parsed_key.document_tokens[side.document + 1]
    key_start, key_end = origin + start, np.minimum(origin + end, stop)
    has_words = key_start < key_end
    # A mention without words is a zero: a pronoun of no class.
    head, kind, pronoun_class = (np.full(len(start), value) for value in (-1, Kind.PRONOUN, WordClass.OPEN))
    if has_words.any():
        facts = span_facts(parsed_key, key_start[has_words], key_end[has_words])
        head[has_words], kind[has_words], pronoun_class[has_words] = facts
    return DescribedSide(side, start, end, head, kind, pronoun_class)
