"""Greedy arc-hybrid dependency parsing, trained with Goldberg and Nivre's dynamic oracle."""

import numpy as np

from coref_kernels.annotation.classifier import Classifier, Scratch, SparseLearner
from coref_kernels.annotation.network import NetworkLayer, Optimiser, activate, choose, correct_outputs, correct_rows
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
    token_at,
)
from coref_kernels.annotation.templates import OF_MOVE, OF_STACK, add_move_atoms, add_parser_atoms
from coref_kernels.jit import Array, helper, kernel, max, min

MOVES = 3
SHIFT, LEFT, RIGHT = range(MOVES)
# Relations are numbered from 0. The root's comes first, then those of the words that mark a phrase's role.
FIRST_RELATIONS = ("root", "case", "mark", "cc")
_MARKERS = len(FIRST_RELATIONS)
_GAPS = np.searchsorted([0, 1, 2, 3, 4, 6, 10, 18], np.arange(20))  # by the distance in tokens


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
        # `ahead` is the next three nearest: runs of nouns count once, and the words before a noun not at all.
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
    rows[top].gap = _GAPS[min(ahead - top, len(_GAPS) - 1)]
    if depth > 1:
        rows[stack[depth - 2]].gap = _GAPS[min(top - stack[depth - 2], len(_GAPS) - 1)]


@helper
def _attach(rows: Array, token: int, head: int, relation: int) -> None:
    child, parent = rows[token], rows[head]
    child.head, child.relation = head, relation
    member = np.uint32(1 << relation % 32)
    if token < head:
        parent.left_tag, parent.left_relation = child.tag, relation
        parent.lefts |= member
        if relation < _MARKERS:
            parent.marker = child.word
    else:
        parent.rights |= member


@helper
def cheapest_moves(heads: Array, stack: Array, depth: int, ahead: int, stop: int) -> int:
    """The moves that lose the fewest gold arcs. The root, whose head is -1, must end at the bottom of the stack."""
    top, below = stack[depth - 1], stack[depth - 2] if depth > 1 else -2
    orphans, shift = 0, np.int64(heads[ahead] == -1)
    for token in range(ahead, stop):
        orphans += heads[token] == top
    for place in range(depth):
        shift += (heads[stack[place]] == ahead) + (heads[ahead] == stack[place] and place < depth - 1)
    later = heads[top] > ahead or (heads[top] == -1 and depth == 1)
    left = orphans + (later or heads[top] == below)
    right = orphans + (later or heads[top] == ahead) if depth > 1 else stop
    least = min(shift, min(left, right))
    return (shift == least) << SHIFT | (left == least) << LEFT | (right == least) << RIGHT


@helper
def _first_relation(layer: NetworkLayer, move: int) -> int:
    return MOVES + (move == RIGHT) * (len(layer.outputs) - MOVES) // 2


@helper
def _learn(
    rows: Array,
    stack: Array,
    depth: int,
    ahead: int,
    stop: int,
    allowed: int,
    possible: Array,
    layer: NetworkLayer,
    keys: Array,
    learner: SparseLearner,
    optimiser: Optimiser,
) -> None:
    heads, top, step = learner.gold[0], stack[depth - 1], np.float32(learner.counters[0])
    best = cheapest_moves(heads, stack, depth, ahead, stop) if ahead < stop else allowed
    erred = correct_outputs(layer, np.int64(0), allowed, best, step, optimiser)
    if heads[top] == ahead or (depth > 1 and heads[top] == stack[depth - 2]):
        move = np.int64(LEFT if heads[top] == ahead else RIGHT)
        relations, correct = possible[move, rows[top].tag], 1 << learner.gold[1, top]
        erred |= correct_outputs(layer, _first_relation(layer, move), relations, correct, step, optimiser)
    if erred:
        correct_rows(learner, keys, optimiser)


@kernel
def parse_sentences(
    rows: Array,
    starts: Array,
    stops: Array,
    stack: Array,
    possible: Array,
    classifier: Classifier,
    scratch: Scratch,
    layer: NetworkLayer,
    learner: SparseLearner | None,
    optimiser: Optimiser | None,
) -> None:
    """Fill in `head` and `relation`: one projective tree per sentence, whose root is its own head.

    The network's outputs are the moves, then the relations of a LEFT move, then those of a RIGHT one.
    `possible[move, tag]` is the set of relations worth scoring. In training the parser follows its own mistakes.
    """
    for sentence in range(len(starts)):
        start, stop = starts[sentence], stops[sentence]
        _survey(rows, start, stop)
        depth, ahead, move = np.int64(0), start, SHIFT
        while ahead < stop or depth > 1:
            # The lasting features are summed again only after a shift, or while their weights change.
            stale, move = OF_STACK if move == SHIFT or learner is not None else OF_MOVE, SHIFT
            if depth > 0:
                _focus(rows, scratch.focus, stack, depth, ahead, start, stop)
                if stale == OF_MOVE:
                    add_move_atoms(rows, scratch.focus, scratch.keys)
                else:
                    add_parser_atoms(rows, scratch.focus, scratch.keys)
                activate(classifier, scratch, layer, depth - 1, stale + 1, learner)
                allowed = (ahead < stop) * (1 << SHIFT | 1 << LEFT) | (depth > 1) << RIGHT
                move, _ = choose(layer, np.int64(0), allowed)
                if learner is not None and optimiser is not None:
                    _learn(rows, stack, depth, ahead, stop, allowed, possible, layer, scratch.keys, learner, optimiser)
            if move == SHIFT:
                stack[depth] = ahead
                depth, ahead = depth + 1, ahead + 1
                continue
            depth -= 1
            token = stack[depth]
            relation, _ = choose(layer, _first_relation(layer, move), possible[move, rows[token].tag])
            _attach(rows, token, ahead if move == LEFT else stack[depth - 1], relation)
        rows[stack[0]].head, rows[stack[0]].relation = stack[0], 0
