"""What the word lists and the knowledge table say of each string as a part of a name."""

import numpy as np

from coref_kernels.discourse.name_records import NAME_WORD, EntityType, NameRole, Shape
from coref_kernels.discourse.name_spelling import classify_name_words, spell_name_words
from coref_kernels.grammar import Gender
from coref_kernels.jit import Array
from coref_nb.corpus.strings import Strings
from coref_nb.language import english_names, given_names
from coref_nb.language.knowledge import word_knowledge
from coref_nb.language.placeholders import joined_words


def name_words(strings: Strings, knowledge: Array) -> Array:
    """A NAME_WORD row per string."""
    words, joined = _plain_words(strings, knowledge), joined_words(strings)
    if joined is None:
        return words
    if joined.first_words:
        first_words = Strings.of(joined.first_words)
        facts = _plain_words(first_words, word_knowledge(first_words))[1:]
        for field in ("groups", "kind", "gender", "gender_is_clear"):
            words[field][joined.names] = facts[field]
    at = joined.placeholders
    words["shape"][at], words["entity_type"][at] = (
        np.where(joined.numbered, Shape.NUMBERED, Shape.PLACEHOLDER),
        joined.entity_types,
    )
    words["role"][at[joined.entity_types == EntityType.UNKNOWN]] = NameRole.NEVER
    words["front"][at], words["gender"][at] = words["key"][at], Gender.UNKNOWN
    return words


def _plain_words(strings: Strings, knowledge: Array) -> Array:
    words = np.zeros(len(strings), NAME_WORD)
    spell_name_words(strings.data, strings.offsets, words)
    roles, title_genders = english_names.ROLES.of(strings), english_names.TITLE_GENDERS.of(strings)
    groups, genders = given_names.NAME_GROUPS.of(strings), given_names.NAME_GENDERS.of(strings)
    classify_name_words(knowledge, roles, title_genders, groups, genders, words)
    return words
