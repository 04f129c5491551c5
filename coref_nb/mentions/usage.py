"""The universal profile's lexicon: the person, number, gender and humanity of the pronouns that go with each word.

It supplies what a treebank's FEATS leave out, such as that French *mon* is in the first person.
"""

import numpy as np

from coref_kernels.base.records import copied
from coref_kernels.grammar import Kind
from coref_kernels.jit import Array
from coref_nb.language.profiles import FUNCTION_TAGS
from coref_nb.mentions.document import Document
from coref_nb.mentions.mention_set import MentionSet
from coref_nb.mentions.universal_description import MentionType, settle

# An entry is a byte with two bits for each of these. 0 is unknown; for agreement, k is the set's k-th bit.
ATTRIBUTES = ("persons", "numbers", "genders", "humanity")


def attribute(classes: Array, name: str) -> Array:
    return classes >> 2 * ATTRIBUTES.index(name) & 3


def function_words(text: Document) -> Array:
    """The word hash of each token that is one."""
    return text.column("word")[np.isin(text.column("upos"), FUNCTION_TAGS) & (text.column("is_zero") == 0)]


def note_usage(mentions: MentionSet, classes: Array) -> MentionSet:
    """The mentions with their entries, which settle what a pronoun's own form left open."""
    rows, columns = copied(mentions.rows), dict(mentions.columns)
    rows["lexicon_class"] = classes = classes * (mentions["mention_type"] != MentionType.ZERO)
    is_open = (mentions["kind"] == Kind.PRONOUN) & (mentions["mention_type"] < MentionType.REFLEXIVE)
    for name in ("persons", "numbers"):
        learned = (1 << attribute(classes, name) >> 1).astype(np.uint8)
        columns[name] = np.where(is_open & (columns[name] == 0), learned, columns[name])
    settle(rows, columns)
    return MentionSet(mentions.text, rows, columns)
