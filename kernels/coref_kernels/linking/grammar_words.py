"""Classes of words that the constraints ask about. `coref_nb.language.grammar_words` has the words."""

from enum import IntEnum


class GrammarWord(IntEnum):
    NONE, LINKING_VERB, RAISING_VERB, TAKE, JUDGING_VERB, WEATHER, VERDICT, CONTROLLING, DEGREE = range(9)
    COMPLEMENTISER, FOR, PERFECT, ORGANISATION, PLACE, SENSE, ORDINAL = range(9, 16)
