"""Running the built-in tagger, parser and entity tagger over a corpus."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from coref_kernels.annotation.entities import BEGIN, INSIDE, MEMORY, find_boundaries, label_entities
from coref_kernels.annotation.network import UNITS, NetworkLayer
from coref_kernels.annotation.parser import parse_sentences
from coref_kernels.annotation.sheet import FIELDS
from coref_kernels.annotation.tagger import tag_sentences
from coref_kernels.annotation.templates import OF_STACK
from coref_kernels.base.simd import aligned_empty
from coref_kernels.jit import Array
from coref_nb.annotation.layers import Findings, Wanted, merged, missing_layers
from coref_nb.annotation.placeholders import with_placeholders
from coref_nb.annotation.tagset import KINDS, TAGS
from coref_nb.annotation.vocabulary import describe_words, new_sheet
from coref_nb.annotation.weights import Weights, bundled_weights
from coref_nb.base.ragged import owners
from coref_nb.corpus.columns import Corpus, Spans
from coref_nb.language.word_lists import label_numbers

REMEMBERED_NAMES = 1 << 11
_BLOCK_TOKENS = 1 << 16  # enough for a stage to bring its weights into the processor's cache, and then use them
_ANSWERS = slice(FIELDS.index("tag"), FIELDS.index("entity") + 1)


def fill_in(corpus: Corpus, weights: Weights | None = None) -> Corpus:
    """Add the layers that each document lacks."""
    wanted = missing_layers(corpus)
    if not any(map(np.count_nonzero, wanted)):
        return corpus
    return merged(corpus, _find(corpus, wanted, weights or bundled_weights()), wanted)


def _find(corpus: Corpus, wanted: Wanted, weights: Weights) -> Findings:
    stages = weights.stages
    tagger, boundaries, labeller = (stages[name].with_scratch() for name in ("tags", "boundaries", "entities"))
    sentence_tokens, sentence_document = corpus.sentence_tokens.astype(np.int64), owners(corpus.document_sentences)
    stack = np.empty(max((sentence_tokens[1:] - sentence_tokens[:-1]).tolist(), default=0), np.int64)
    sums = aligned_empty((OF_STACK + len(stack), UNITS), np.int16)
    layer = NetworkLayer(weights.parser_outputs, np.zeros(UNITS, np.int16), sums)
    parser = weights.possible_relations, *stages["parser"].with_scratch(), layer
    memory = np.zeros(REMEMBERED_NAMES, MEMORY)
    shown = with_placeholders(corpus)
    descriptions = describe_words(shown.strings, weights.sure_tags)
    has_tags = np.count_nonzero(corpus.tokens.tag)
    given_tags = label_numbers(corpus.strings, TAGS).take(corpus.tokens.tag) if has_tags else None
    answers = np.zeros((5, corpus.token_count + 1), np.int32)  # The last token's next boundary is OUTSIDE.
    tag, head, relation, boundary, entity = answers[:, :-1]

    for first, stop in sentence_blocks(sentence_tokens, _BLOCK_TOKENS):
        documents, bounds = sentence_document[first:stop], sentence_tokens[first : stop + 1]
        untagged, parsed, searched = (flags.take(documents) for flags in wanted)
        tokens, starts, stops = slice(bounds[0], bounds[-1]), bounds[:-1] - bounds[0], bounds[1:] - bounds[0]
        sheet = new_sheet(descriptions, shown.words[tokens])
        tagged = untagged | parsed | searched
        if given_tags is not None:
            np.copyto(sheet["tag"][:-1], given_tags[tokens], "unsafe", where=given_tags[tokens] != 0)
        tag_sentences(sheet, starts[tagged], stops[tagged], KINDS, *tagger, None)
        if len(chosen := starts[parsed]):
            parse_sentences(sheet, chosen, stops[parsed], stack, *parser, None, None)
        if len(chosen := starts[searched]):
            find_boundaries(sheet, chosen, stops[searched], *boundaries, None)
            label_entities(sheet, chosen, stops[searched], documents[searched], memory, *labeller, None)
        answers[:, tokens] = np.ndarray((len(sheet) - 1, len(FIELDS)), np.int32, sheet)[:, _ANSWERS].T
        head[tokens] += sentence_tokens.item(first)
    relations = stages["parser"].labels
    tag[shown.is_noise] = 1 + TAGS.index("SYM")
    if len(shown.quotes):
        _restore_quotes(shown.quotes, relations, tag, head, relation)
    start = (boundary == BEGIN).nonzero()[0]
    end = 1 + np.logical_and(boundary, answers[3, 1:] != INSIDE).nonzero()[0]
    spans = Spans(start, end, entity[start] + (1 + len(TAGS) + len(relations)))
    head[relation == 0] = -1
    return Findings(weights.labels, tag, head, relation + (1 + len(TAGS)), spans)


def _restore_quotes(quotes: Array, relations: tuple[str, ...], tag: Array, head: Array, relation: Array) -> None:
    """Make punctuation again of the pairs of quotation marks that were shown as names."""
    tag[quotes] = 1 + TAGS.index("``"), 1 + TAGS.index("''")
    attached = quotes[relation[quotes] != 0]
    relation[attached] = relations.index("punct" if "punct" in relations else "dep")
    below = np.isin(head, attached) & (relation != 0)
    head[below] = head[head[below]]


def sentence_blocks(sentence_tokens: Array, size: int) -> Iterator[tuple[int, int]]:
    """Runs of whole sentences, of about `size` tokens each."""
    cuts = sentence_tokens.searchsorted(np.arange(sentence_tokens.item(0), sentence_tokens.item(-1), size)).tolist()
    return pairwise(sorted({*cuts, len(sentence_tokens) - 1}))
