"""Pleonastic *it*, which refers to nothing. Parsers often miss it, so it is found from words and tags."""

import numpy as np

from coref_kernels.grammar import ADJECTIVES, NOMINALS, NOUNS, TIME_NOUN, VERBS, Tag, WordClass, among, members
from coref_kernels.jit import Array, helper, kernel, min
from coref_kernels.linking.grammar_words import GrammarWord as Word

_ADVERBS = members(Tag.RB, Tag.RBR, Tag.RBS)
_OPENS_OBJECT = NOMINALS | ADJECTIVES | members(Tag.DT, Tag.WRB, Tag.WP, Tag.VBG)
_IN_NOUN_PHRASE = NOMINALS | ADJECTIVES | _ADVERBS | members(Tag.DT, Tag.POS, Tag.HYPH)
_REACH = 8


@helper
def _is_pleonastic(tokens: Array, words: Array, it: int) -> bool:
    """Weather and time, and an *it* that holds the place of a later clause: "it is hoped that", "it takes days to"."""
    stop = it + 1
    while stop < min(len(tokens), it + 2 * _REACH) and tokens[stop].sentence == tokens[it].sentence:
        stop += 1
    is_linked = it > 0 and tokens[it - 1].sentence == tokens[it].sentence
    is_linked = is_linked and words[tokens[it - 1].string] == Word.JUDGING_VERB
    if (
        it + 3 < stop
        and words[tokens[it + 1].string] == Word.JUDGING_VERB
        and words[tokens[it + 2].string] == Word.SENSE
    ):
        return tokens[it + 3].tag == Tag.TO or tokens[it + 3].tag == Tag.IN
    is_raised, at = False, it + 1
    while at < stop - 1:  # Pass the verbs, up to what is said of it.
        word, tag = words[tokens[at].string], tokens[at].tag
        if word == Word.DEGREE or word == Word.CONTROLLING:
            return False
        if word == Word.LINKING_VERB or word == Word.RAISING_VERB:
            is_linked, is_raised = True, word == Word.RAISING_VERB
        elif not (word == Word.PERFECT or among(tag, _ADVERBS) or tag == Tag.MD or tag == Tag.RP):
            break
        at += 1
    if at >= stop:
        return False
    word, tag = words[tokens[at].string], tokens[at].tag
    if word == Word.WEATHER:
        return (is_linked or among(tag, VERBS)) and (at + 1 == stop or not among(tokens[at + 1].tag, NOUNS))
    if word == Word.COMPLEMENTISER:
        return is_raised
    is_duration = False
    if word != Word.TAKE:
        if not is_linked:
            return False
        if tag == Tag.DT and at + 1 < stop and words[tokens[at + 1].string] == Word.VERDICT:
            at += 1
        elif not (among(tag, ADJECTIVES) or tag == Tag.VBN):
            return False
        if at + 2 < stop and words[tokens[at + 1].string] == Word.COMPLEMENTISER:
            return True
    at += 1
    if at < stop and (word == Word.TAKE or words[tokens[at].string] == Word.FOR):
        while at < stop and (among(tokens[at].tag, _IN_NOUN_PHRASE) or words[tokens[at].string] == Word.FOR):
            is_duration |= tokens[at].supersense == TIME_NOUN
            at += 1
    if at + 2 >= stop or tokens[at].tag != Tag.TO or tokens[at + 1].tag != Tag.VB or tag == Tag.VBN:
        return False
    # "It is easy to use" is about a thing; with an object of its own, the infinitive is what is easy.
    after = tokens[at + 2]
    is_whole = among(after.tag, _OPENS_OBJECT) or after.word_class == WordClass.THAT
    return is_duration if word == Word.TAKE else is_whole or tokens[at + 1].word_class == WordClass.BE


@kernel
def find_pleonastic(tokens: Array, words: Array, places: Array, found: Array) -> None:
    for index in range(len(places)):
        found[index] = _is_pleonastic(tokens, words, np.int64(places[index]))
