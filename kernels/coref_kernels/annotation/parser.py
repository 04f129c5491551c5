"""Greedy arc-hybrid dependency parsing, trained with Goldberg and Nivre's dynamic oracle."""

import numpy as np

from coref_kernels.annotation.classifier import Classifier, Learner, Scratch, decide
from coref_kernels.annotation.sheet import (
    CLOSER,
    DETERMINER,
    MODIFIER,
    NAME,
    NOUN,
    NUMBER,
    OPENER,
    PRONOUN,
    QUOTE,
    VERB,
    Sheet,
    token_at,
)
from coref_kernels.jit import Array, helper, kernel

# The stack from its top, the buffer, the tokens beside s0 and before b0, the next noun and verb after b0, the last
# token, and (for labelling) the head that s0 is about to get.
SLOTS = ("s0", "s1", "s2", "s3", "b0", "b1", "b2", "b3", "before", "after", "last", "noun", "verb", "end", "head")
_HEAD_SLOT = SLOTS.index("head")
SHIFT, LEFT, RIGHT = range(3)
# Relations are numbered from 0. The root's comes first, then those of the words that mark a phrase's role.
FIRST_RELATIONS = ("root", "case", "mark", "cc")
_MARKERS = len(FIRST_RELATIONS)


@helper
def _survey(rows: Array, start: int, stop: int) -> None:
    """Note what lies ahead of each token, and whether it is inside quotes or brackets."""
    noun = verb = len(rows) - 1
    ahead, in_noun = 0, False
    for token in range(stop - 1, start - 1, -1):
        row = rows[token]
        row.next_noun, row.next_verb, row.ahead = noun, verb, ahead
        is_noun = NOUN <= row.kind <= NAME
        if row.kind == VERB:
            verb = token
        elif row.kind == PRONOUN or (is_noun and not in_noun):
            noun = token
        in_noun = is_noun
        # `ahead` is the next three landmarks: runs of nouns count once, and the words before a noun not at all.
        landmark = NOUN if is_noun or row.kind == PRONOUN else row.kind
        if landmark != MODIFIER and landmark != DETERMINER and landmark != NUMBER and landmark != ahead & 15:
            ahead = (ahead << 4 | landmark) & 0xFFF
    quoted = depth = 0
    for token in range(start, stop):
        row = rows[token]
        depth += row.kind == OPENER
        row.enclosed = 1 + 2 * min(depth, 2) + (quoted | (row.kind == QUOTE))
        quoted ^= row.kind == QUOTE
        depth = max(depth - (row.kind == CLOSER), 0)


@helper
def _distance(tokens: int) -> int:
    return tokens if tokens < 5 else 5 + (tokens > 6) + (tokens > 10) + (tokens > 18)


@helper
def _focus(rows: Array, focus: Array, stack: Array, depth: int, ahead: int, start: int, stop: int) -> None:
    nothing, top = len(rows) - 1, stack[depth - 1]
    for place in range(4):
        focus[place] = stack[depth - 1 - place] if place < depth else nothing
        focus[4 + place] = token_at(rows, ahead + place, start, stop)
    focus[8], focus[9] = token_at(rows, top - 1, start, stop), token_at(rows, top + 1, start, stop)
    focus[10] = ahead - 1
    focus[11] = rows[ahead].next_noun if ahead < stop else nothing
    focus[12] = rows[ahead].next_verb if ahead < stop else nothing
    focus[13] = stop - 1
    rows[top].gap = _distance(ahead - top)
    if depth > 1:
        rows[stack[depth - 2]].gap = _distance(top - stack[depth - 2])


@helper
def _attach(rows: Array, token: int, head: int, relation: int) -> None:
    child, parent = rows[token], rows[head]
    child.head, child.relation = head, relation
    member = np.uint32(1 << relation % 32)
    if token < head:
        parent.left_word, parent.left_tag, parent.left_relation = child.word, child.tag, relation
        parent.lefts |= member
        if relation < _MARKERS:
            parent.marker = child.word
    else:
        parent.right_word, parent.right_tag, parent.right_relation = child.word, child.tag, relation
        parent.rights |= member


@helper
def cheapest_moves(heads: Array, stack: Array, depth: int, ahead: int, stop: int) -> int:
    """The moves that lose the fewest gold arcs. The root's head, -1, counts as lying beyond the buffer."""
    top, below = stack[depth - 1], stack[depth - 2] if depth > 1 else -2
    orphans = shift = 0
    for token in range(ahead, stop):
        orphans += heads[token] == top
    for place in range(depth):
        shift += (heads[stack[place]] == ahead) + (heads[ahead] == stack[place] and place < depth - 1)
    later = heads[top] > ahead or heads[top] == -1
    left = orphans + (later or heads[top] == below)
    right = orphans + (later or heads[top] == ahead) if depth > 1 else stop
    least = min(shift, left, right)
    return (shift == least) << SHIFT | (left == least) << LEFT | (right == least) << RIGHT


@kernel
def parse_sentences(
    sheet: Sheet,
    starts: Array,
    stops: Array,
    stack: Array,
    moves: tuple[Classifier, Scratch],
    relations: tuple[Classifier, Scratch],
    move_learner: Learner | None,
    relation_learner: Learner | None,
) -> None:
    """Fill in `head` and `relation`: one projective tree per sentence, whose root is its own head.

    Both scratches share one focus. In training the parser follows its own mistakes.
    """
    rows, focus = sheet.rows, moves[1].focus
    all_but_root = (1 << relations[0].classes) - 2
    for sentence in range(len(starts)):
        start, stop = np.int64(starts[sentence]), np.int64(stops[sentence])
        _survey(rows, start, stop)
        depth, ahead = np.int64(0), start
        while ahead < stop or depth > 1:
            move = SHIFT if depth == 0 else RIGHT
            if depth > 0:
                _focus(rows, focus, stack, depth, ahead, start, stop)
            if depth > 0 and ahead < stop:
                allowed = 1 << SHIFT | 1 << LEFT | (depth > 1) << RIGHT
                best = allowed if move_learner is None else cheapest_moves(move_learner.gold, stack, depth, ahead, stop)
                move = decide(sheet, moves[0], moves[1], allowed, best, move_learner)
            if move == SHIFT:
                stack[depth] = ahead
                depth, ahead = depth + 1, ahead + 1
                continue
            depth -= 1
            token, head = stack[depth], ahead if move == LEFT else stack[depth - 1]
            focus[_HEAD_SLOT] = head
            rows[token].gap = _distance(abs(head - token)) + 16 * move
            correct = all_but_root
            if move_learner is not None and relation_learner is not None:
                correct = (move_learner.gold[token] == head) << relation_learner.gold[token]
            relation = decide(sheet, relations[0], relations[1], all_but_root, correct, relation_learner)
            _attach(rows, token, head, relation)
        rows[stack[0]].head, rows[stack[0]].relation = stack[0], 0
