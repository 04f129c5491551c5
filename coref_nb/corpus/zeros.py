"""Empty nodes as words of a working copy of the corpus, so that nothing after it need tell the two apart."""

from dataclasses import replace

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.ragged import offsets_of, ranges
from coref_nb.corpus.building import WORD_COLUMNS, plain_tokens
from coref_nb.corpus.columns import Corpus, EmptyNodes, Mentions, Roles, Spans, Tokens
from coref_nb.corpus.strings import Strings

_UNWRITTEN = "Ø"


def node_order(corpus: Corpus) -> Array:
    """All tokens and empty nodes in text order, numbered as `Mentions` does."""
    empty = corpus.empty_nodes
    tokens_before = corpus.sentence_tokens[empty.sentence] + empty.after
    return np.insert(np.arange(corpus.token_count, dtype=np.int32), tokens_before, -2 - np.arange(len(empty.after)))


def places_of(order: Array) -> Array:
    """The inverse of `node_order`: indexed by a node, it gives that node's word, and -1 for -1."""
    places = np.full(len(order) + 1, -1, np.int32)
    places[order] = np.arange(len(order))
    return places


def with_zeros_as_words(corpus: Corpus, order: Array) -> Corpus:
    """A copy for a corpus without mentions. An empty node hangs from the first word that its DEPS name."""
    empty, tokens, places = corpus.empty_nodes, corpus.tokens, places_of(order)
    if len(empty.after) == 0:
        return corpus
    arcs, which = np.unique(empty.dependencies, return_inverse=True)
    numbers, labels = zip(*(_attachment(corpus.strings[text]) for text in arcs.tolist()), strict=True)
    first, number = corpus.sentence_tokens[empty.sentence], np.array(numbers)[which]
    is_attached = (number > 0) & (first + number <= corpus.sentence_tokens[empty.sentence + 1])
    columns = {name: getattr(empty, name) for name in WORD_COLUMNS}
    columns["word"] = np.where(empty.word != 0, empty.word, len(corpus.strings) + 1)
    zeros = plain_tokens(
        head=np.where(is_attached, first + number - 1, -1),
        relation=len(corpus.strings) + 2 + which,
        speaker=tokens.speaker[first + np.maximum(empty.after - 1, 0)],
        **columns,
    )
    rows = np.where(order >= 0, order, corpus.token_count - 2 - order)
    joined = {
        name: np.append(column, getattr(zeros, name).astype(column.dtype))[rows]
        for name, column in vars(tokens).items()
    }
    zeros_before = np.searchsorted(empty.sentence, np.arange(len(corpus.sentence_tokens)))
    names = corpus.named_entities
    return replace(
        corpus,
        strings=corpus.strings.extended(Strings.of([_UNWRITTEN, *labels])),
        sentence_tokens=(corpus.sentence_tokens + zeros_before).astype(np.int32),
        tokens=Tokens(**joined | {"head": places[joined["head"]]}),
        named_entities=Spans(places[names.start], places[names.end - 1] + 1, names.label),
        constituents=Spans(),
        roles=Roles(),
        empty_nodes=EmptyNodes(),
    )


def _attachment(dependencies: str) -> tuple[int, str]:
    for arc in dependencies.split("|"):
        number, _, label = arc.partition(":")
        if number.isascii() and number.isdigit() and len(number) < 9:
            return int(number), label or "dep"
    return 0, "dep"


def as_nodes(mentions: Mentions, order: Array) -> Mentions:
    """Plain mentions of the working copy as those of the corpus itself."""
    tokens_before = offsets_of(order >= 0)
    start, end = tokens_before[mentions.start], tokens_before[mentions.end]
    listed = (mentions.end - mentions.start) * (end - start != mentions.end - mentions.start)
    nodes, head = order[ranges(mentions.start, mentions.start + listed)], order[mentions.head]
    return replace(mentions, start=start, end=end, head=head, node_offsets=offsets_of(listed), nodes=nodes)
