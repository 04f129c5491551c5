"""Candidate mention spans read from dependency trees, and the head of any span."""

from enum import IntFlag

import numpy as np

from coref_kernels.grammar import (
    ADJECTIVES,
    NOMINALS,
    PRONOUNS,
    PROPER_NOUNS,
    PUNCTUATION,
    VERBS,
    Relation,
    Tag,
    WordClass,
    among,
    members,
)
from coref_kernels.jit import Array, helper, kernel, max, min
from coref_kernels.mentions.tokens import child_with

R = Relation
LONGEST_MENTION = 100
_MOST_SPANS_PER_HEAD = 13

_PREMODIFIERS = members(R.DET, R.AMOD, R.COMPOUND, R.NUMMOD, R.POSS, R.FLAT, R.NMOD)
_CLAUSE_PARTS = members(R.COP, R.AUX, R.NSUBJ, R.CSUBJ, R.EXPL, R.MARK, R.CC, R.CASE)
_OUTSIDE_PHRASE = _CLAUSE_PARTS | members(R.ADVCL, R.PARATAXIS, R.OBL, R.DISCOURSE, R.VOCATIVE, R.CCOMP, R.ADVMOD)
_LOOSE_PREMODIFIERS = members(R.ADVMOD, R.DEP, R.APPOS)
_ARGUMENTS = members(R.NSUBJ, R.OBJ, R.IOBJ, R.OBL, R.NMOD, R.POSS, R.APPOS)
_NEVER_HEADS = members(R.FLAT, R.DET, R.PUNCT, R.CASE, R.MARK)
_STAND_INS = ADJECTIVES | members(Tag.DT, Tag.VBG, Tag.VBN, Tag.SYM)
_OPENERS = members(Tag.OPEN_QUOTE, Tag.OPEN_BRACKET)
_CLOSERS = members(Tag.CLOSE_QUOTE, Tag.CLOSE_BRACKET)


class Origin(IntFlag):
    MAIN_SUBTREE = 1  # a head with all that belongs to its noun phrase, or a whole coordination
    OTHER_SUBTREE = 2  # the same head with more or fewer dependents; a verb alone
    NOUN_PHRASE = 4
    UNNESTED_NOUN_PHRASE = 8  # its parent is no noun phrase
    NAMED_ENTITY = 16
    PRONOUN = 32
    INNER_NOMINAL = 64  # the treebank's NML
    VARIANT = 128  # a whole name, or other edges than the parse gives


MAIN_SUBTREE, _OTHER_SUBTREE = Origin.MAIN_SUBTREE.value, Origin.OTHER_SUBTREE.value


@helper
def _heads_phrase(tokens: Array, head: int) -> bool:
    token = tokens[head]
    if among(token.tag, PRONOUNS):
        return True
    if among(token.relation, _NEVER_HEADS):
        return False
    if token.word_class == WordClass.PLACE_ADVERB:
        return token.tag != Tag.EX
    if among(token.tag, NOMINALS):
        return token.relation != R.NUMMOD
    if among(token.tag, _STAND_INS):
        return token.tag == Tag.DT or among(token.relation, _ARGUMENTS) or child_with(tokens, head, R.DET.value) >= 0
    return False


@helper
def _phrase_start(tokens: Array, head: int) -> int:
    """The first word of the modifiers that stand before the head and after any preposition or copula."""
    start, child = head, tokens[head].first_child
    while 0 <= child < head:
        if among(tokens[child].relation, _CLAUSE_PARTS):
            start = head
        elif among(tokens[child].relation, _PREMODIFIERS):
            start = min(start, tokens[child].left)
        child = tokens[child].next_sibling
    while start < head and among(tokens[start].tag, PUNCTUATION):
        start += 1
    return start


@helper
def _tidy_end(tokens: Array, start: int, head: int, end: int) -> int:
    """Drop trailing punctuation, but close a bracket or a quotation that the span opens."""
    end = min(end, start + LONGEST_MENTION + 1)
    while end > head + 1 and among(tokens[end - 1].tag, PUNCTUATION):
        end -= 1
    unclosed: int | np.int64 = 0
    for at in range(start, end):
        unclosed += np.int64(among(tokens[at].tag, _OPENERS)) - np.int64(among(tokens[at].tag, _CLOSERS))
    at = end
    while unclosed > 0 and at < len(tokens) and tokens[at].sentence == tokens[head].sentence:
        if not among(tokens[at].tag, PUNCTUATION):
            break
        at += 1
        if among(tokens[at - 1].tag, _CLOSERS):
            end, unclosed = at, unclosed - 1
    return end


@helper
def _stray_modifier(tokens: Array, head: int, end: int) -> int:
    """The head of a prepositional phrase that follows a noun's span but hangs elsewhere, perhaps wrongly; or -1."""
    if end >= len(tokens) or tokens[end].sentence != tokens[head].sentence or among(tokens[head].tag, PRONOUNS):
        return -1
    noun = tokens[end].head
    return noun if tokens[end].relation == R.CASE and noun > end and tokens[noun].head != head else -1


@helper
def add_span(spans: Array, count: int, start: int, end: int, origin: int) -> int:
    spans[count, 0], spans[count, 1], spans[count, 2] = start, end, origin
    return count + (0 < end - start <= LONGEST_MENTION)


@kernel
def _dependency_spans(tokens: Array, with_verbs: bool, spans: Array) -> int | np.int64:
    count = np.int64(0)
    main, variant = np.int64(MAIN_SUBTREE), np.int64(_OTHER_SUBTREE)
    for head in range(len(tokens)):
        if not _heads_phrase(tokens, head):
            if with_verbs and among(tokens[head].tag, VERBS) and tokens[head].first_child >= 0:
                count = add_span(spans, count, head, head + 1, variant)
            continue
        start, room = _phrase_start(tokens, head), count + _MOST_SPANS_PER_HEAD - 7
        end, coordinated, stopped = head + 1, False, False
        main_end = end
        child = tokens[head].first_child
        while child >= 0 and child - start <= LONGEST_MENTION:
            relation, tag = tokens[child].relation, tokens[child].tag
            if child > head and relation != R.PUNCT:
                if relation == R.CONJ and not coordinated and not stopped:
                    count = add_span(spans, count, start, main_end, main)
                    coordinated = True
                elif relation != R.FLAT and tag != Tag.POS and count < room:
                    count = add_span(spans, count, start, end, variant)
                end = _tidy_end(tokens, start, head, max(end, tokens[child].right + 1))
                if relation == R.CONJ:  # a coordinated clause
                    stopped |= among(tag, VERBS) or child_with(tokens, child + 0, R.COP.value) >= 0
                stopped |= among(relation, _OUTSIDE_PHRASE) and tag != Tag.POS
                if not stopped:
                    main_end = end
            child = tokens[child].next_sibling
        count = add_span(spans, count, start, main_end, main)
        if end > main_end:
            count = add_span(spans, count, start, end, variant)
        stray = _stray_modifier(tokens, head, main_end)
        if stray >= 0:
            count = add_span(spans, count, start, _tidy_end(tokens, start, head, tokens[stray].right + 1), variant)
        if start > 0 and tokens[start - 1].sentence == tokens[head].sentence:
            before = tokens[start - 1]
            if among(before.tag, _OPENERS) or (among(before.relation, _LOOSE_PREMODIFIERS) and before.head == head):
                count = add_span(spans, count, start - 1, _tidy_end(tokens, start - 1, head, main_end), variant)
        if among(tokens[head].tag, PROPER_NOUNS):
            name_start = head
            while name_start > max(tokens[head].left if start < head else 0, head - 4):
                word = tokens[name_start - 1]
                if word.sentence != tokens[head].sentence or not among(word.tag, PROPER_NOUNS):
                    break
                name_start -= 1
            if name_start != start:
                count = add_span(spans, count, name_start, main_end, variant)
    return count


def dependency_spans(tokens: Array, with_verbs: bool = True) -> Array:
    """Rows of a start, an end and an `Origin`: each head's main span (its phrase, or its coordination) and others."""
    spans = np.empty((len(tokens) * _MOST_SPANS_PER_HEAD + 1, 3), np.int32)
    return spans[: _dependency_spans(tokens, with_verbs, spans)]


@helper
def span_head(tokens: Array, start: int, end: int) -> int:
    """The word that is highest in the tree; among equals a noun, and the last of a run of nouns."""
    head, best = start, -(1 << 40)
    for at in range(start, min(end, start + LONGEST_MENTION)):
        token = tokens[at]
        if not start <= token.head < end:
            merit = -4 * token.depth + 2 * among(token.tag, NOMINALS) - (among(token.tag, PUNCTUATION) << 30)
            if merit > best or (merit == best and at == head + 1):
                head, best = at, merit
    return head


@kernel
def _find_parents(ends: Array, parents: Array) -> None:
    for span in range(1, len(ends)):
        parent = span - 1
        while parent >= 0 and ends[parent] < ends[span]:
            parent = parents[parent]
        parents[span] = parent


def enclosing_spans(ends: Array) -> Array:
    """For nested spans in pre-order, each one's parent, or -1."""
    parents = np.full(len(ends), -1, np.int32)
    _find_parents(ends, parents)
    return parents
