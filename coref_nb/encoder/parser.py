"""Tags and trees from an encoder's vectors and attention maps.

It is Dozat and Manning's biaffine parser, in rounds: a word first hears from its neighbours, and then from its likely
head and children (Ji, Wu and Lan 2019). A root is its own head. `scripts/parser_training.py` trains it.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from coref_kernels.jit import Array
from coref_nb.annotation.layers import Findings, merged, missing_layers
from coref_nb.annotation.placeholders import with_placeholders
from coref_nb.annotation.tagset import TAGS
from coref_nb.base.ragged import any_in_group, owners, run_starts
from coref_nb.corpus.columns import Corpus, Spans
from coref_nb.corpus.strings import Strings
from coref_nb.encoder.arithmetic import Arithmetic
from coref_nb.encoder.encoding import Encoding, Identity
from coref_nb.encoder.windows import OWN_WORDS, windows_of

RELATIONS = """root acl acl:relcl advcl advcl:relcl advmod amod appos aux aux:pass case cc cc:preconj ccomp compound
    compound:prt conj cop csubj dep det det:predet discourse dislocated expl fixed flat goeswith iobj list mark nmod
    nmod:desc nmod:poss nmod:unmarked nsubj nsubj:outer nsubj:pass nummod obj obl obl:agent obl:unmarked orphan
    parataxis punct reparandum vocative xcomp""".split()
_WORD, _ARC, _PAIR, _FARTHEST, _ROUNDS, _DROPOUT = 256, 96, 32, 20, 3, 48 / 256
_NEVER = -1e4


def parser_shapes(encoder: Identity) -> dict[str, tuple[int, int]]:
    widths = {"own": _WORD, "before": _WORD, "after": _WORD, "seeks": _ARC, "offers": _ARC, "ends": 2 * _PAIR}
    layers = {f"{name}{round}": (_WORD, width) for name, width in widths.items() for round in range(_ROUNDS)}
    layers |= {"word": (encoder.channels, _WORD), "attention": (2 * encoder.heads, _PAIR), "pair": (_PAIR, 1)}
    layers |= {"distance": (2 * _FARTHEST, _PAIR), "tag": (_WORD, len(TAGS)), "relation": (_WORD, len(RELATIONS))}
    layers |= {"as_child": (_WORD, _WORD), "as_head": (_WORD, _WORD), "as_pair": (_PAIR, _WORD)}
    return {"standard": (2, encoder.channels)} | {name: (rows + 1, columns) for name, (rows, columns) in layers.items()}


def arc_scores(net: Arithmetic, vectors: Array, attention: Array, sentence: Array) -> tuple[Any, Any, Any]:
    """Scores [word, head], and the states of words and of pairs. `attention` has a row per pair in one sentence."""
    child, head = np.nonzero(together := sentence[:, None] == sentence)
    seen = net.layer("attention", net.floats(np.hstack((attention, attention[np.lexsort((child, head))]))) / 64)
    seen += net.rows(net.weights["distance"], np.clip(head - child, -_FARTHEST, _FARTHEST) + _FARTHEST)
    words = net.relu(net.layer("word", net.dropped(net.standardised(vectors), _DROPOUT)))
    links, apart = net.floats(np.eye(len(words), k=-1) * together), net.floats(~together) * _NEVER
    for round in range(_ROUNDS):
        own, before, after = (net.layer(f"{name}{round}", words) for name in ("own", "before", "after"))
        words = words + net.dropped(net.relu(own + net.product(links, before) + net.product(links.T, after)), _DROPOUT)
        seeks, offers, ends = (net.layer(f"{name}{round}", words) for name in ("seeks", "offers", "ends"))
        pairs = net.relu(seen + net.rows(ends[:, :_PAIR], child) + net.rows(ends[:, _PAIR:], head))
        arcs = net.product(seeks, offers.T) / _ARC**0.5 + apart
        arcs[child, head] += net.layer("pair", pairs)[:, 0]
        links = net.softmax(arcs)
    return arcs, words, pairs


def label_scores(net: Arithmetic, words: Any, pairs: Any, sentence: Array, heads: Array) -> tuple[Any, Any]:
    """Of each word's tags, and of its relations to the given head."""
    chosen = np.flatnonzero((heads[:, None] == np.arange(len(heads)))[sentence[:, None] == sentence])
    ends = net.layer("as_child", words) + net.layer("as_head", net.rows(words, heads))
    hidden = net.relu(ends + net.layer("as_pair", net.rows(pairs, chosen)))
    return net.layer("tag", words), net.layer("relation", net.dropped(hidden, _DROPOUT))


def likely_trees(arcs: Array, sentence: Array) -> Array:
    """Each word's head. A tree grows from its likeliest root, always by the arcs that give up the least score."""
    regret, heads = arcs.max(1, keepdims=True) - arcs, np.full(len(arcs), -1)
    margin = arcs.diagonal() - np.where(np.eye(len(arcs)), _NEVER, arcs).max(1)
    roots = np.lexsort((-margin, sentence))[run_starts(sentence)]
    heads[roots] = roots
    while len(free := np.flatnonzero(heads < 0)):
        costs = np.where(heads < 0, np.inf, regret[free])
        heads[free] = np.where(costs.min(1) == costs.min(), costs.argmin(1), -1)
    return heads


def reparsed(corpus: Corpus, draft: Corpus, net: Arithmetic, read: Iterable[tuple[int, Encoding]]) -> Corpus:
    """`draft` is what the built-in annotator made of the corpus. It stands in sentences that were not read whole."""
    wanted, bounds, windows = missing_layers(corpus), corpus.sentence_tokens, windows_of(corpus, is_english=True)
    is_parsed = wanted.syntax.repeat(np.diff(corpus.document_sentences)) & (np.diff(bounds) <= OWN_WORDS)
    is_parsed &= ~any_in_group(with_placeholders(corpus).words != corpus.tokens.word, bounds)  # No treebank has those.
    sentence_of, head = owners(bounds), draft.tokens.head.copy()
    tag, relation = np.zeros((2, corpus.token_count), np.int32)
    for window, (vectors, attention) in read:
        first, start, end = (column[window] for column in windows)
        if len(tokens := start + np.flatnonzero(is_parsed[sentence_of[start:end]])):
            sentence, own = sentence_of[tokens], tokens - first
            to, source = np.nonzero(sentence[:, None] == sentence)
            arcs, words, pairs = arc_scores(net, vectors[own], attention[own[to], own[source]], sentence)
            heads = likely_trees(arcs, sentence)
            tags, relations = label_scores(net, words, pairs, sentence, heads)
            tag[tokens], head[tokens] = 1 + tags.argmax(1), np.where(tokens[heads] == tokens, -1, tokens[heads])
            relation[tokens] = 1 + len(TAGS) + np.where(head[tokens] < 0, 0, 1 + relations[:, 1:].argmax(1))
    universal = np.where(tag == 0, draft.tokens.universal_tag, corpus.tokens.universal_tag)
    draft = replace(draft, tokens=replace(draft.tokens, universal_tag=universal))
    findings = Findings(Strings.of((*TAGS, *RELATIONS)), tag, head, relation, Spans())
    return merged(draft, findings, wanted._replace(entities=np.zeros(len(corpus), np.bool_)))
