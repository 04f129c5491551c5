"""Converting corpora from one format to another, a batch at a time."""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from coref_kernels.jit import Array
from coref_nb import formats
from coref_nb.base.output import StrPath, check_output
from coref_nb.base.parallel import ordered_map
from coref_nb.base.ragged import tree_depths
from coref_nb.corpus.columns import Corpus, Layer
from coref_nb.errors import warn
from coref_nb.formats import Format, Rendered
from coref_nb.formats.paths import Paths

_GAP_BATCH = 1_000

PendingCorpus = tuple[Format, Callable[[], Corpus]]


def convert(
    inputs: Paths,
    output: StrPath,
    format: str | None = None,
    *,
    heads: bool | None = None,
    predicted: bool = False,
    encoding: str | None = None,
    threads: int | None = 1,
) -> None:
    """Write the documents of the inputs into one file, with a warning for whatever its format cannot hold.

    `heads` gives a head to each mention without one. By default that is done where another format becomes CoNLL-U.
    `predicted` reads `predicted_clusters` from jsonlines that have `clusters` too.
    """
    files = formats.expand(inputs)
    check_output(output, files)
    pieces = _pieces(files, predicted, encoding)
    first = list(itertools.islice(pieces, 1))
    target = formats.output_format(output, format, first[0][0] if first else None)

    def rendered(piece: PendingCorpus) -> Rendered:
        corpus = piece[1]()
        wanted = corpus.has(Layer.COREFERENCE) & (target == Format.CONLLU if heads is None else heads)
        if heads is None and corpus.sources:
            wanted &= [not source or source.format != target for source in corpus.sources]
        return formats.render(_with_heads(corpus, wanted) if wanted.any() else corpus, target)

    with formats.open_writer(output, target) as writer:
        for batch in ordered_map(rendered, itertools.chain(first, pieces), threads):
            writer.append(batch)


def _pieces(files: Sequence[str], predicted: bool, encoding: str | None) -> Iterator[PendingCorpus]:
    for file in files:
        with formats.open_input(file, encoding) as source:
            if source.format != Format.GAP:
                yield from ((batch.format, batch.parse) for batch in formats.batches_of(source, predicted=predicted))
                continue
            examples = formats.read_gap(source)
        from coref_nb.annotation.labelled_texts import corpus_of_gap

        warn(f"{source.name}: GAP labels only one pronoun and two names in each text; its syntax is model-labelled")
        for first in range(0, len(examples), _GAP_BATCH):
            yield Format.GAP, functools.partial(corpus_of_gap, examples, slice(first, first + _GAP_BATCH))


def _with_heads(corpus: Corpus, documents: Array) -> Corpus:
    """The corpus with a head for every mention of the flagged documents."""
    from coref_nb.annotation import annotate
    from coref_nb.mentions.mention_set import span_facts

    mentions = corpus.mentions
    headless = (mentions.head == -1) & documents[mentions.document]
    head = mentions.head.copy()
    if headless.any():
        parsed, rows = annotate(corpus), np.flatnonzero(headless & (mentions.end > mentions.start))
        head[rows] = span_facts(parsed, mentions.start[rows], mentions.end[rows])[0]
        # A mention with gaps may not hold the head of the span around it, and a zero mention has no span.
        depth = tree_depths(parsed.tokens.head)
        for row in np.flatnonzero(headless & (np.diff(mentions.node_offsets) > 0)):
            nodes = mentions.nodes[mentions.node_offsets[row] : mentions.node_offsets[row + 1]].tolist()
            if head[row] not in nodes:
                head[row] = min(nodes, key=lambda node: depth[node] if node >= 0 else np.inf)
    layers = corpus.layers | documents * np.uint8(Layer.MENTION_HEADS)
    return replace(corpus, mentions=replace(mentions, head=head), layers=layers)
