"""Further candidate spans: other schemes' edges, and those that a parser's commonest mistakes hide."""

import numpy as np

from coref_kernels.grammar import NOMINALS, PRONOUNS, Relation, Tag, WordClass, among, members
from coref_kernels.jit import Array, kernel
from coref_kernels.mentions.describe import is_and_i
from coref_kernels.mentions.proposals import takes_possessive
from coref_kernels.mentions.spans import LONGEST_MENTION, MAIN_SUBTREE, Origin, add_span

_DETERMINERS = members(Tag.DT, Tag.WDT)
_OPENS_CLAUSE = members(Tag.WP, Tag.WDT, Tag.VBG, Tag.VBN, Tag.PRP)
_BREAKS = members(Tag.COMMA, Tag.COLON, Tag.PERIOD)
_DEMONSTRATIVES = members(WordClass.THIS, WordClass.THAT, WordClass.THESE)
_MOST_PER_SPAN, _MOST_PER_NAME = 3, 2
_VARIANT = Origin.VARIANT.value


@kernel
def _vary(tokens: Array, of_trees: Array, names: Array, spans: Array) -> int | np.int64:
    count, variant = np.int64(0), np.int64(_VARIANT)
    for index in range(len(of_trees)):
        start, end = np.int64(of_trees[index, 0]), np.int64(of_trees[index, 1])
        sentence, last = tokens[start].sentence, tokens[end - 1].tag
        if of_trees[index, 2] != MAIN_SUBTREE or among(last, PRONOUNS):
            continue
        if last == Tag.POS and end - start > 1:
            count = add_span(spans, count, start, end - 1, variant)
        if start > 0 and tokens[start - 1].sentence == sentence and among(tokens[start - 1].tag, _DETERMINERS):
            if not start <= tokens[start - 1].head or tokens[start - 1].relation != Relation.DET:
                count = add_span(spans, count, start - 1, end, variant)
        goes_on = end < len(tokens) and tokens[end].sentence == sentence
        opens = start == 0 or tokens[start - 1].sentence != sentence or tokens[start - 1].tag == Tag.OPEN_QUOTE
        if opens and end + 1 < len(tokens) and tokens[end + 1].sentence == sentence and is_and_i(tokens, end):
            count = add_span(spans, count, start, end + 2, variant)
        elif goes_on and among(last, NOMINALS) and among(tokens[end].tag, _OPENS_CLAUSE):
            stop = end
            while stop < len(tokens) and stop < start + LONGEST_MENTION and tokens[stop].sentence == sentence:
                if among(tokens[stop].tag, _BREAKS):
                    break
                stop += 1
            count = add_span(spans, count, start, stop, variant)
    for at in range(len(tokens)):
        token = tokens[at]
        is_demonstrative = among(token.word_class, _DEMONSTRATIVES) and token.tag != Tag.IN
        if is_demonstrative and (token.head < 0 or not among(tokens[token.head].tag, NOMINALS)):
            count = add_span(spans, count, at, at + 1, variant)
    for index in range(len(names)):
        first, stop = np.int64(names[index].start), np.int64(names[index].end)
        before = tokens[first - (first > 0)]
        start = first - (first > 0 and before.word_class == WordClass.THE and before.sentence == tokens[first].sentence)
        count = add_span(spans, count, start, stop, variant)
        if takes_possessive(tokens, first, stop):
            count = add_span(spans, count, start, stop + 1, variant)
    return count


def span_variants(tokens: Array, of_trees: Array, names: Array) -> Array:
    """For main spans: without 's; with a stray determiner, a clause or "and I". Names, and demonstratives."""
    spans = np.empty((_MOST_PER_SPAN * len(of_trees) + len(tokens) + _MOST_PER_NAME * len(names), 3), np.int32)
    return spans[: _vary(tokens, of_trees, names, spans)]
