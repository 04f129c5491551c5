"""Converting corpora from one format to another, a batch at a time."""

import itertools
from dataclasses import replace

import numpy as np

from coref_kernels.jit import Array
from coref_nb import formats
from coref_nb.corpus import Corpus, Layer
from coref_nb.formats import Batch, Format, Rendered
from coref_nb.formats.streams import Paths
from coref_nb.output import StrPath, check_output
from coref_nb.parallel import ordered_map
from coref_nb.ragged import owners


def convert(
    inputs: Paths,
    output: StrPath,
    format: str | None = None,
    *,
    heads: bool | None = None,
    predicted: bool = False,
    threads: int | None = 1,
) -> None:
    """Write the documents of the inputs into one file, with a warning for whatever its format cannot hold.

    `heads` gives a head to each mention without one. By default that is done for documents that become CoNLL-U.
    `predicted` reads `predicted_clusters` from jsonlines that have `clusters` too.
    """
    files = formats.expand(inputs)
    check_output(output, files)
    batches = formats.read_batches(files, predicted=predicted)
    first = list(itertools.islice(batches, 1))
    target = formats.output_format(output, format, first[0].format if first else None)

    def rendered(batch: Batch) -> Rendered:
        corpus = batch.parse()
        wanted = corpus.has(Layer.COREFERENCE) & bool(target == Format.CONLLU if heads is None else heads)
        if heads is None and corpus.sources:
            wanted &= [not source or source.format != target for source in corpus.sources]
        return formats.render(_with_heads(corpus, wanted) if wanted.any() else corpus, target)

    with formats.open_writer(output, target) as writer:
        for piece in ordered_map(rendered, itertools.chain(first, batches), threads):
            writer.append(piece)


def _with_heads(corpus: Corpus, documents: Array) -> Corpus:
    """The corpus with a head for every mention of the flagged documents."""
    from coref_nb.resolution.spans import span_facts

    mentions = corpus.mentions
    headless = (mentions.head == -1) & documents[mentions.document]
    rows = np.flatnonzero(headless & (mentions.end > mentions.start))
    head = mentions.head.copy()
    head[rows] = span_facts(corpus, mentions.start[rows], mentions.end[rows])[0]
    # A mention with gaps may not hold the head of the span around it, and a zero mention has no span.
    owner = owners(mentions.node_offsets)
    astray = headless & (np.diff(mentions.node_offsets) > 0)
    astray[owner[mentions.nodes == head[owner]]] = False
    head[astray] = mentions.nodes[mentions.node_offsets[:-1][astray]]
    layers = corpus.layers | documents * np.uint8(Layer.MENTION_HEADS)
    return replace(corpus, mentions=replace(mentions, head=head), layers=layers)
