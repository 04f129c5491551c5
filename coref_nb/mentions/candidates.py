"""Every span that might be a mention, with where it came from. Each way of detecting mentions chooses among these."""

import functools

import numpy as np

from coref_kernels.grammar import PUNCTUATION, Phrase, Relation, members
from coref_kernels.jit import Array
from coref_kernels.mentions.proposals import distinct_spans, marked_spans
from coref_kernels.mentions.spans import Origin, dependency_spans, enclosing_spans
from coref_kernels.mentions.variants import span_variants
from coref_nb.base.ragged import pair_keys
from coref_nb.language import english
from coref_nb.language.universal import Upos
from coref_nb.mentions.document import Document
from coref_nb.mentions.mention_set import MentionSet, describe

_LAST_TOKEN = np.iinfo(np.int32).max
_INTRODUCERS = members(Relation.CASE, Relation.MARK, Relation.CC, Relation.PUNCT)
_NEVER_HEADS = _INTRODUCERS | members(Relation.AUX, Relation.COP)


def in_mask(codes: Array, mask: int) -> Array:
    """`grammar.among` for an array of codes."""
    return _flags_of(mask).take(codes)


@functools.lru_cache(maxsize=64)
def _flags_of(mask: int) -> Array:
    return np.array([mask >> code & 1 for code in range(64)], np.bool_)


def text_order_keys(start: Array, end: Array) -> Array:
    """One number per span, which sorts spans by start and then the outer first."""
    return pair_keys(start, _LAST_TOKEN - end)


def candidate_spans(text: Document, with_variants: bool = False, with_verbs: bool = True) -> MentionSet:
    """The distinct candidates, with a column `origin` of `Origin` flags."""
    tokens, entities = text.tokens, text.corpus.named_entities
    of_trees = dependency_spans(tokens, with_verbs)
    labels = english.NAMED_ENTITIES.of(text.corpus.strings).take(entities.label)
    parts = [of_trees, marked_spans(tokens, entities.start, entities.end, labels)]
    if text.is_universal:
        start, end = _subtree_spans(text)
        parts.append(np.column_stack((start, end, np.full_like(start, Origin.OTHER_SUBTREE))))
    elif len(text.constituents.start):
        parts.append(_noun_phrases(text))
    if with_variants:
        parts.append(span_variants(tokens, of_trees, text.names.rows))
    start, end, origin = distinct_spans(np.concatenate(parts), len(tokens))
    return describe(text, start, end, origin=origin)


def _noun_phrases(text: Document) -> Array:
    phrases = text.constituents
    is_noun_phrase = phrases.label == Phrase.NP.value
    nested = np.append(is_noun_phrase, False)[enclosing_spans(phrases.end)]
    origin = np.where(nested, Origin.NOUN_PHRASE.value, (Origin.NOUN_PHRASE | Origin.UNNESTED_NOUN_PHRASE).value)
    origin[~is_noun_phrase] = Origin.INNER_NOMINAL
    wanted = is_noun_phrase | (phrases.label == Phrase.NML.value)
    return np.column_stack((phrases.start, phrases.end, origin.astype(np.int32))).compress(wanted, axis=0)


def head_groups(mentions: MentionSet) -> Array:
    """One key for the spans that are readings of the same mention. A coordination is not its first conjunct."""
    return 2 * mentions.head.astype(np.int64) + mentions["coordinated"]


def _subtree_spans(text: Document) -> tuple[Array, Array]:
    """Each content word alone, with its whole subtree, and with that less what introduces it.

    They are for the universal profile, whose schemes differ on edges, and may let clauses and adverbs corefer.
    """
    upos, relation = text.column("upos")[:-1], text.column("relation")[:-1]
    is_article = (upos == Upos.DET) & (text.column("is_pronoun")[:-1] == 0)
    is_content = (upos <= Upos.SYM) & ~in_mask(relation, _NEVER_HEADS) & ~is_article
    heads = np.flatnonzero(is_content | (text.column("is_zero")[:-1] != 0))
    left, right = text.column("left")[heads], text.column("right")[heads]

    def first_from(tokens: Array, name: str, skipped: int) -> Array:
        others = np.flatnonzero(~in_mask(text.column(name)[:-1], skipped))
        return np.minimum(np.append(others, len(upos))[others.searchsorted(tokens)], heads)

    words = np.flatnonzero(~in_mask(text.column("tag")[:-1], PUNCTUATION))
    end = 1 + np.maximum(np.append(words, -1)[words.searchsorted(right, "right") - 1], heads)
    starts = (heads, first_from(left, "tag", PUNCTUATION), first_from(left, "relation", _INTRODUCERS))
    return np.concatenate(starts).astype(np.int32), np.concatenate((heads + 1, end, end)).astype(np.int32)
