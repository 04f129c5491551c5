"""C4.5 on categorical data: multiway splits by gain ratio, a depth limit, and error-based pruning."""

from typing import NamedTuple

import numpy as np

from coref_kernels.jit import Array, helper, kernel, min

LEAF = -1
MIN_CASES = 2  # A split needs two branches of at least this many cases.
_CONFIDENCE = 0.25
_Z = 0.6744897501960817  # the normal deviate that is exceeded with probability _CONFIDENCE
_EPSILON = 1e-9

# A node's cases are order[start:stop]. Parents come before their children.
NODE = np.dtype([(name, "i4") for name in ("parent", "feature", "start", "stop", "positives")])


class _Work(NamedTuple):
    firsts: Array  # uint32: where each feature's values start in `tally`
    tally: Array  # int32[value, label], all zeros between nodes
    merits: Array  # each feature's gain and gain ratio


@helper
def _information(count: int) -> float:
    return count * np.log2(count) if count > 0 else 0.0


@helper
def _best_feature(data: Array, labels: Array, cases: Array, positives: int, work: _Work) -> int:
    """The feature with the highest gain ratio among those of at least average gain."""
    firsts, tally, merits = work
    size = len(cases)
    before = _information(size) - _information(positives) - _information(size - positives)
    total_gain, usable = 0.0, 0
    for case in cases:  # Consecutive counts go to different features, so none waits for the one before it.
        label = labels[case]
        for feature in range(len(merits)):
            tally[firsts[feature] + data[case, feature], label] += 1
    for feature in range(len(merits)):
        after = split = 0.0
        branches = 0
        for value in range(firsts[feature], firsts[feature + 1]):
            negative, positive = tally[value, 0], tally[value, 1]
            if negative + positive > 0:
                tally[value, 0] = tally[value, 1] = 0
                whole = _information(negative + positive)
                after += whole - _information(negative) - _information(positive)
                split += whole
                branches += negative + positive >= MIN_CASES
        merits[feature, 0] = -1.0
        if branches >= 2:
            merits[feature, 0] = (before - after) / size
            merits[feature, 1] = (before - after) / (_information(size) - split)
            total_gain += merits[feature, 0]
            usable += 1
    best = LEAF
    for feature in range(len(merits)):
        gain = merits[feature, 0]
        if gain > _EPSILON and gain >= total_gain / usable - _EPSILON:
            if best == LEAF or merits[feature, 1] > merits[best, 1] + _EPSILON:
                best = feature
    return best


@kernel
def _split(data: Array, labels: Array, order: Array, nodes: Array, work: _Work, branch: Array) -> None:
    """Choose each node's feature, and note for each of its cases the branch that it takes."""
    for index in range(len(nodes)):
        node = nodes[index]
        if 0 < node.positives < node.stop - node.start:
            node.feature = _best_feature(data, labels, order[node.start : node.stop], node.positives, work)
        if node.feature != LEAF:
            for at in range(node.start, node.stop):
                branch[at] = (np.int64(index) << 16) | data[order[at], node.feature]


@helper
def _expected_errors(size: int, errors: int) -> float:
    """The upper confidence limit on a leaf's errors."""
    if errors == 0:
        return size * (1 - _CONFIDENCE ** (1 / size))
    rate = (errors + 0.5) / size
    spread = _Z * np.sqrt(rate * (1 - rate) / size + _Z * _Z / (4 * size * size))
    return size * (rate + _Z * _Z / (2 * size) + spread) / (1 + _Z * _Z / size)


@kernel
def _prune(nodes: Array, subtree_errors: Array) -> None:
    for index in range(len(nodes) - 1, -1, -1):
        node = nodes[index]
        size = node.stop - node.start
        errors = _expected_errors(size, min(node.positives, size - node.positives))
        if node.feature != LEAF and subtree_errors[index] + 0.1 < errors:
            errors = subtree_errors[index]
        else:
            node.feature = LEAF
        if node.parent >= 0:
            subtree_errors[node.parent] += errors
    for index in range(1, len(nodes)):
        if nodes[nodes[index].parent].feature == LEAF:
            nodes[index].feature = LEAF


def grow_tree(data: Array, labels: Array, depth: int, prune: bool = True) -> Array:
    """NODE rows for uint16 `data[feature, case]` and boolean labels. Nodes under a pruned one remain, as leaves."""
    labels = labels.astype(np.uint8)
    order = np.arange(len(labels), dtype=np.uint32)
    firsts = np.append(0, np.cumsum(data.max(axis=1, initial=0).astype(np.int64) + 1)).astype(np.uint32)
    work = _Work(firsts, np.zeros((firsts[-1], 2), np.int32), np.zeros((len(data), 2)))
    case_bits = len(labels).bit_length()
    by_case = np.ascontiguousarray(data.T)  # Deep in the tree, a node's cases lie far apart.
    levels = [np.array([(-1, LEAF, 0, len(labels), labels.sum())], NODE)]
    for _ in range(depth):
        branch = np.full(len(order), -1, np.int64)
        _split(by_case, labels, order, levels[-1], work, branch)
        moving = np.flatnonzero(branch >= 0)
        if len(moving) == 0:
            break
        ranked = np.sort(branch[moving] << case_bits | moving)  # quicker than a stable argsort
        order[moving], taken = order[ranked & (1 << case_bits) - 1], ranked >> case_bits
        openers = np.flatnonzero(np.diff(taken, prepend=-1))
        branches, sizes = taken[openers], np.diff(openers, append=len(taken))
        children = np.empty(len(branches), NODE)
        children["parent"] = (branches >> 16) + sum(len(level) for level in levels[:-1])
        children["feature"], children["start"], children["stop"] = LEAF, moving[openers], moving[openers] + sizes
        children["positives"] = np.add.reduceat(labels[order[moving]].astype(np.int32), openers)
        levels.append(children)
    nodes = np.concatenate(levels)
    if prune and len(labels) > 0:
        _prune(nodes, np.zeros(len(nodes)))
    return nodes
