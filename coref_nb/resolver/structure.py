"""Where the sentences, quotations and turns of texts are, in characters of their sources."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coref_kernels.discourse.utterances import UtteranceKind
from coref_kernels.jit import Array
from coref_nb.base.ragged import cut
from coref_nb.corpus.conversation import turns_of
from coref_nb.resolver.located import LocatedCorpus


class TextStructure(NamedTuple):
    sentences: list[tuple[int, int]]
    opens_paragraph: list[bool]  # for each sentence
    quotations: list[list[int]]  # start and end, those of the speaker in the prose, and their cluster; -1 is "none"
    turns: Sequence[tuple[int, int, str]]


def structures_of(located: LocatedCorpus, clusters: Array) -> list[TextStructure]:
    """`clusters` has each mention's cluster, as numbered in its own text."""
    corpus = located.corpus
    start, end = located.in_source[0][corpus.sentence_tokens[:-1]], located.in_source[1][corpus.sentence_tokens[1:] - 1]
    sentences = cut(list(zip(start.tolist(), end.tolist(), strict=True)), corpus.document_sentences)
    opens_paragraph = cut(corpus.starts_paragraph.tolist(), corpus.document_sentences)
    quotations, turns = _quotations(located, clusters), map(turns_of, located.texts)
    return list(map(TextStructure, sentences, opens_paragraph, quotations, turns))


def _quotations(located: LocatedCorpus, clusters: Array) -> list[list[list[int]]]:
    found = located.found
    assert found is not None
    utterances = found.text.speech.utterances
    if not len(rows := (utterances["kind"] == UtteranceKind.QUOTATION.value).nonzero()[0]):
        return [[] for _ in located.texts]
    said = utterances[rows]

    # Each of these arrays ends in an entry for -1. A name stands for all its tokens by its first.
    names, speaker, tokens = found.text.names, said["speaker"], np.arange(located.corpus.token_count + 1)
    name_at = np.append(names.name_at, -1)
    first = np.where(name_at >= 0, np.append(names.rows["start"], 0)[name_at], tokens)
    last = np.where(name_at >= 0, np.append(names.rows["end"], 0)[name_at] - 1, tokens)
    innermost = np.full(len(tokens), -1)
    whole = np.flatnonzero((name_at[found.head] < 0) | (found["name"] >= 0))
    np.maximum.at(innermost, first[found.head[whole]], whole)  # A title alone is not its bearer.
    columns = (
        located.in_source[0][said["start"]],
        located.in_source[1][said["end"] - 1],
        np.append(located.char_start, -1)[first[speaker]],
        np.append(located.char_end, -1)[last[speaker]],
        np.append(clusters, -1)[innermost[first[speaker]]],
    )
    return cut(np.column_stack(columns).tolist(), np.searchsorted(said["start"], located.corpus.document_tokens))
