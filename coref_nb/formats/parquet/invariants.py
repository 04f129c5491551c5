"""Checking what `corpus/columns.py` promises, for a corpus whose positions are known to lie inside their documents."""

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.ragged import owners, pair_keys, run_starts, tree_depths
from coref_nb.corpus.columns import Corpus
from coref_nb.corpus.zeros import node_order, places_of
from coref_nb.errors import InputError
from coref_nb.formats.common import limits
from coref_nb.formats.common.writable import is_crossing
from coref_nb.formats.conllu.entities import enclose


def require(sound: Array | bool, cause: str) -> None:
    if not np.all(sound):
        raise InputError(cause)


def _ascending(keys: Array, strictly: bool = False) -> Array:
    return np.diff(keys, prepend=-1) >= strictly


def check_corpus(corpus: Corpus) -> None:
    sizes, sentence, head = np.diff(corpus.sentence_tokens), owners(corpus.sentence_tokens), corpus.tokens.head
    too_long = f"a sentence is longer than the limit of {limits.SENTENCE_TOKENS:,} tokens"
    require(sizes <= limits.SENTENCE_TOKENS, too_long)
    require((head < 0) | (sentence[head] == sentence), "a token's head is in another sentence")
    require(tree_depths(head) >= 0, "the heads of tokens form a cycle")
    _check_spans(corpus, sentence)
    empty = corpus.empty_nodes
    inside = (empty.after >= 0) & (empty.after <= sizes[empty.sentence])
    require(inside & (empty.rank > 0) & (empty.rank < 10**9), "an empty node is outside its sentence")
    require(_ascending(pair_keys(empty.sentence, empty.after)), "the empty nodes are out of order")
    _check_mentions(corpus)


def _check_spans(corpus: Corpus, sentence: Array) -> None:
    for name in ("constituents", "named_entities", "roles"):
        spans = getattr(corpus, name)
        inside = (spans.start < spans.end) & (sentence[spans.start] == sentence[spans.end - 1])
        require(inside, f"one of the {name} is empty or leaves its sentence")
    trees, entities, roles = corpus.constituents, corpus.named_entities, corpus.roles
    require(_ascending(pair_keys(trees.start, corpus.token_count - trees.end)), "the constituents are not in pre-order")
    require(~is_crossing(sentence[trees.start], trees.start, trees.end), "constituents cross")
    depth = np.arange(len(trees.start)) - np.searchsorted(np.sort(trees.end), trees.start, side="right")
    require(depth < limits.NESTING, f"constituents are nested deeper than the limit of {limits.NESTING:,}")
    require(entities.start[1:] >= entities.end[:-1], "the named entities overlap or are out of order")
    sound = _ascending(pair_keys(roles.predicate, roles.start)) & (sentence[roles.predicate] == sentence[roles.start])
    require(sound, "the roles are out of order or outside their predicate's sentence")


def _check_mentions(corpus: Corpus) -> None:
    mentions = corpus.mentions
    start, end, head = mentions.start, mentions.end, mentions.head
    owner, is_plain = owners(mentions.node_offsets), np.diff(mentions.node_offsets) == 0
    require(start + is_plain <= end, "a mention ends before it starts")
    rows = places_of(node_order(corpus))[mentions.nodes]
    require((rows >= 0) & (run_starts(owner) | _ascending(rows, strictly=True)), "a mention's nodes are out of order")
    least, most = enclose(start, np.where(is_plain, end, start), owner, mentions.nodes)
    require((least == start) & (most == end), "a mention's start and end are not those of its nodes")
    holds_head = (head == -1) | (is_plain & (start <= head) & (head < end))
    holds_head[owner[mentions.nodes == head[owner]]] = True
    require(holds_head, "a mention's head is outside it")
