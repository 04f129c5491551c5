"""Mention detection by rule, as each of the two papers does it."""

import numpy as np

from coref_kernels.grammar import (
    ADJECTIVES,
    PROPER_NOUNS,
    PUNCTUATION,
    FineType,
    Form,
    Kind,
    NamedEntity,
    Relation,
    Tag,
    WordClass,
    members,
)
from coref_kernels.jit import Array
from coref_kernels.mentions.spans import Origin
from coref_nb.base.ragged import offsets_of
from coref_nb.corpus.columns import Layer
from coref_nb.language import english
from coref_nb.mentions.candidates import head_groups, in_mask
from coref_nb.mentions.mention_set import MentionSet

_ALIASED = members(NamedEntity.PERSON, NamedEntity.ORG, NamedEntity.GPE)
_NUMERIC = members(*range(NamedEntity.PERCENT, NamedEntity.CARDINAL + 1))
_EXTRAPOSED = members(Relation.CSUBJ, Relation.CCOMP, Relation.XCOMP)
_PLACEHOLDERS = members(Tag.WDT, Tag.WP, Tag.WPS, Tag.EX)  # A treebank brackets these as noun phrases.


def all_proper_nouns(mentions: MentionSet) -> Array:
    seen = offsets_of(in_mask(mentions.text.column("tag"), PROPER_NOUNS))
    return seen[mentions.end] - seen[mentions.start] == mentions.end - mentions.start


def _comes_from(candidates: MentionSet, origin: Origin) -> Array:
    return candidates["origin"] & origin.value != 0


def _noun_phrases(candidates: MentionSet) -> tuple[Array, Array]:
    """Which candidates are noun phrases, and which are not nested. A head's main subtree stands in for both."""
    has_dependencies = candidates.corpus.has(Layer.DEPENDENCIES)[candidates["document"]]
    unparsed = ~np.isin(candidates["sentence"], candidates.text.column("sentence")[candidates.text.constituents.start])
    subtree = (has_dependencies | unparsed) & _comes_from(candidates, Origin.MAIN_SUBTREE)
    is_modifier = (candidates["relation"] == Relation.COMPOUND) & (candidates["kind"] != Kind.NAME)
    phrase = (subtree & ~is_modifier) | _comes_from(candidates, Origin.NOUN_PHRASE)
    return phrase, (subtree & ~is_modifier) | _comes_from(candidates, Origin.UNNESTED_NOUN_PHRASE)


def thesis_mentions(candidates: MentionSet) -> Array:
    """The thesis's seven rules, with one reading of each phrase's edges."""
    found = _tidied(candidates, _seven_rules(candidates))
    return np.flatnonzero(found | _recurring_name_modifiers(candidates, found))


def _seven_rules(candidates: MentionSet) -> Array:
    phrase, unnested = _noun_phrases(candidates)
    fine_type = candidates["fine_type"]
    rules = (
        unnested,
        _comes_from(candidates, Origin.PRONOUN),
        _comes_from(candidates, Origin.NAMED_ENTITY) & in_mask(candidates["entity"], _ALIASED),
        phrase & (candidates["form"] == Form.POSSESSIVE),
        phrase & in_mask(fine_type, members(FineType.DEMONSTRATIVE, FineType.THIS_THAT)),
        phrase & in_mask(fine_type, members(FineType.DEFINITE, FineType.POSSESSED)),
        phrase & all_proper_nouns(candidates),
    )
    return np.logical_or.reduce(rules)


def _tidied(candidates: MentionSet, found: Array) -> Array:
    """Give each found head its whole phrase, in place of a part of it or of a span with punctuation at an edge."""
    tags, groups = candidates.text.column("tag"), head_groups(candidates)
    found = found & ~in_mask(tags[candidates.head], _PLACEHOLDERS)
    whole = _comes_from(candidates, Origin.MAIN_SUBTREE) & np.isin(groups, groups[found])
    cut = candidates["cut_relation"]
    is_part = (cut != 0) & (cut != Relation.APPOS + 1) & (candidates["kind"] != Kind.NAME)
    is_ragged = in_mask(tags[candidates.start], PUNCTUATION) | in_mask(tags[candidates.end - 1], PUNCTUATION)
    is_replaced = (is_part | is_ragged) & np.isin(groups, groups[whole]) & ~_comes_from(candidates, Origin.PRONOUN)
    return whole | (found & ~is_replaced)


def _recurring_name_modifiers(candidates: MentionSet, found: Array) -> Array:
    """A flat noun phrase has no bracket around a name that modifies its head. Take those also found elsewhere."""
    texts = candidates["bare_text"] + candidates["document"].astype(np.uint64)
    return all_proper_nouns(candidates) & (candidates["relation"] == Relation.COMPOUND) & np.isin(texts, texts[found])


def slides_mentions(candidates: MentionSet) -> Array:
    """Each head's largest noun phrase, pronoun or named entity, less the kinds that do not corefer."""
    phrase, _ = _noun_phrases(candidates)
    chosen = _tidied(candidates, phrase | _comes_from(candidates, Origin.PRONOUN | Origin.NAMED_ENTITY))
    found = np.flatnonzero(chosen | _recurring_name_modifiers(candidates, chosen))
    _, largest = np.unique(head_groups(candidates)[found], return_index=True)
    found = np.sort(found[largest])
    return found[~_never_corefers(candidates)[found]]


def _never_corefers(candidates: MentionSet) -> Array:
    text, head, governor = candidates.text, candidates.head, candidates["governor"]
    is_filler = english.FILLERS.of(text.corpus.strings)[text.column("string")[head]] != 0
    in_apposition = (candidates["relation"] == Relation.APPOS) | (candidates["cut_relation"] == Relation.APPOS + 1)
    predicate_extraposes = text.column("child_relations")[governor] & _EXTRAPOSED != 0
    predicate_extraposes &= in_mask(text.column("tag")[governor], ADJECTIVES)
    is_expletive = (candidates["relation"] == Relation.EXPL) | (
        (candidates["fine_type"] == FineType.IT) & (candidates["relation"] == Relation.NSUBJ) & predicate_extraposes
    )
    is_you_know = (candidates["fine_type"] == FineType.YOU) & (text.column("word_class")[head + 1] == WordClass.KNOW)
    is_you_know &= text.column("sentence")[head + 1] == candidates["sentence"]
    is_adjective = in_mask(text.column("tag")[head], ADJECTIVES)
    is_adverb = candidates["fine_type"] == FineType.PLACE_ADVERB
    is_numeric = in_mask(candidates["entity"], _NUMERIC) & (candidates["kind"] != Kind.PRONOUN)
    return is_adjective | is_adverb | is_numeric | is_filler | in_apposition | is_expletive | is_you_know
