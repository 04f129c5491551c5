"""Checking what `corpus/columns.py` promises, for a corpus whose positions are known to lie inside their documents."""

import numpy as np

from coref_kernels.base.dependency_trees import measure_depths
from coref_kernels.jit import Array
from coref_nb.base.ragged import owners, pair_keys, run_starts
from coref_nb.corpus.columns import Corpus, Roles, Spans
from coref_nb.errors import InputError
from coref_nb.formats.common import limits
from coref_nb.formats.common.writable import is_crossing
from coref_nb.formats.conllu.brackets import Rows
from coref_nb.formats.conllu.entities import enclose


def require(sound: Array, document: Array, cause: str) -> None:
    """Fail at the first row that is not sound. The error's line is the number of that row's document, from 1."""
    if not sound.all():
        raise InputError(cause, line=int(document[sound.argmin()]) + 1)


def _ascending(keys: Array, strictly: bool = False) -> Array:
    return np.diff(keys, prepend=-1) >= strictly


def check_corpus(corpus: Corpus) -> None:
    document, sentence, head = owners(corpus.document_tokens), owners(corpus.sentence_tokens), corpus.tokens.head
    fits = np.diff(corpus.sentence_tokens)[sentence] <= limits.SENTENCE_TOKENS
    require(fits, document, f"a sentence is longer than the limit of {limits.SENTENCE_TOKENS:,} tokens")
    require((head < 0) | (sentence[head] == sentence), document, "a token's head is in another sentence")
    looping = measure_depths(head, np.zeros(len(head), np.int32))
    require(np.arange(len(head)) != looping, document, "the heads of tokens form a cycle")
    for name in ("constituents", "named_entities", "roles"):
        spans: Spans | Roles = getattr(corpus, name)
        inside = (spans.start < spans.end) & (sentence[spans.start] == sentence[spans.end - 1])
        require(inside, document[spans.start], f"one of the {name} is empty or leaves its sentence")
    _check_order(corpus, document, sentence)
    _check_empty_nodes(corpus)
    _check_mentions(corpus)


def _check_order(corpus: Corpus, document: Array, sentence: Array) -> None:
    trees, entities, roles = corpus.constituents, corpus.named_entities, corpus.roles
    in_order = _ascending(pair_keys(trees.start, corpus.token_count - trees.end))
    require(in_order, document[trees.start], "the constituents are not in pre-order")
    require(~is_crossing(sentence[trees.start], trees.start, trees.end), document[trees.start], "constituents cross")
    depth = np.arange(len(trees.start)) - np.searchsorted(np.sort(trees.end), trees.start, side="right")
    too_deep = f"constituents are nested deeper than the limit of {limits.NESTING:,}"
    require(depth < limits.NESTING, document[trees.start], too_deep)
    apart = entities.start >= np.append(0, entities.end)[:-1]
    require(apart, document[entities.start], "the named entities overlap or are out of order")
    sound = _ascending(pair_keys(roles.predicate, roles.start)) & (sentence[roles.predicate] == sentence[roles.start])
    require(sound, document[roles.start], "the roles are out of order or outside their predicate's sentence")


def _check_empty_nodes(corpus: Corpus) -> None:
    empty = corpus.empty_nodes
    document = owners(corpus.document_sentences)[empty.sentence]
    inside = (empty.after >= 0) & (empty.after <= np.diff(corpus.sentence_tokens)[empty.sentence])
    require(inside & (empty.rank > 0) & (empty.rank < 10**9), document, "an empty node is outside its sentence")
    require(_ascending(pair_keys(empty.sentence, empty.after)), document, "the empty nodes are out of order")


def _check_mentions(corpus: Corpus) -> None:
    mentions = corpus.mentions
    document, start, end, head = mentions.document, mentions.start, mentions.end, mentions.head
    owner, is_plain = owners(mentions.node_offsets), np.diff(mentions.node_offsets) == 0
    require(start + is_plain <= end, document, "a mention ends before it starts")
    rows = Rows(corpus).of(mentions.nodes)
    in_order = (rows >= 0) & (run_starts(owner) | _ascending(rows, strictly=True))
    require(in_order, document[owner], "a mention's nodes are out of order")
    least, most = enclose(start, np.where(is_plain, end, start), owner, mentions.nodes)
    require((least == start) & (most == end), document, "a mention's start and end are not those of its nodes")
    holds_head = (head == -1) | (is_plain & (start <= head) & (head < end))
    holds_head[owner[mentions.nodes == head[owner]]] = True
    require(holds_head, document, "a mention's head is outside it")
