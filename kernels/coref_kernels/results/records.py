"""The records and codes of results."""

from enum import IntEnum

import numpy as np


class WordCue(IntEnum):
    """Bits for the words that wording depends on. A word may have several."""

    ARTICLE, ASIDE, OF, AND, MARKUP, ADVERBIAL = (1 << bit for bit in range(6))
    BINDER, SOME, PARTITIVE, FLOATING, PLURAL_WORD = (1 << bit for bit in range(6, 11))
    SUBJECT_FORM, POSSESSIVE_FORM, HER, OWN, GIVING, BRINGING, AWAY = (1 << bit for bit in range(11, 18))
    CLITIC, HAD_OR_WOULD, PLURAL_AUXILIARY, NOT, NEVER_PASSIVE, NAMING, AFTER_HAD = (1 << bit for bit in range(18, 25))
    GLUE, OR, LEGAL_FORM = (1 << bit for bit in range(25, 28))
    SHOUTED = 1 << 28  # in capitals, and longer than one letter


class EntityClass(IntEnum):
    """An entity's type. All but the first are numbered like the types of names."""

    OTHER, PERSON, ORGANISATION, PLACE = range(4)


class Naming(IntEnum):
    """What replaces a cluster's mentions."""

    NOTHING, REPRESENTATIVE, OWN_WORDS = range(3)


class Code(IntEnum):
    NONE, INLINE, BLOCK = range(3)


# All that results need to know of a mention and its tokens, so that they can outlive the corpus. Offsets and rows count
# from the start of the mention's own text, and -1 is "none". Kernels take the records of any number of whole texts.
MENTION_RECORD = np.dtype(
    [(name, "i4") for name in ("start", "end", "token_start", "token_end", "head_start", "head_end", "sentence")]
    + [("row", "i4"), ("cluster", "i4"), ("antecedent", "i4"), ("confidence", "f4"), ("probability", "f4")]
    + [("name_start", "i4"), ("name_end", "i4")]  # what can stand for a pronoun: no apposition, clause or 's
    + [("core_end", "i4")]  # the same without a trailing phrase, to take 's
    + [("verb_start", "i4"), ("verb_end", "i4")]  # the verb that agrees with a pronoun
    + [("words", "u4"), ("first_word", "u4"), ("last_word", "u4")]  # hashes of the name; titles are no first word
    + [("identity", "i4")]  # equal for the proper names of one bearer; -1 for other mentions
    + [("voice", "i4")]  # equal for mentions that one speaker says
    + [("text_tokens", "i4")]
    + [("is_copular", "?"), ("has_clause", "?")]  # its governor, as that of a pleonastic *it* often is or has
    + [("representative", "i4"), ("full_name", "i4")]  # the cluster's; the second is -1 if it has no proper name
    + [("spelling", "i4")]  # the cluster's first mention with the same `words`
    + [(name, "u1") for name in ("entity_type", "cluster_type", "naming", "code", "name_words", "name_tokens")]
    + [(name, "u1") for name in ("kind", "fine_type", "gender", "semantic_class", "relation")]
    + [("perfect", "?"), ("more_verbs", "?")]  # the verb's 's or 'd is "has" or "had"; other words agree too
    + [(name, "?") for name in ("possessive", "plural", "ends_plural", "coordinated", "conjunct", "counted")]
    + [(name, "?") for name in ("opens_sentence", "capital", "quoted", "shouted", "bare_word")]
    + [("addressed", "?")]  # a vocative, a turn's label, a greeting or a signature
    + [("common_start", "?")]  # the first word owes any capital to its position
    + [("fixed", "?")]  # a pronoun that no name can replace
    + [("unfit", "?")]  # a phrase that can replace no pronoun
    + [("some", "?")]  # "some sailors", which binds the pronouns of its own sentence
    + [("bare_plural", "?"), ("follows_bare_plural", "?")]  # "sailors"; a pronoun for that in the same sentence
    + [("past", "?")]  # a verb in the past tense comes before it in its sentence, so that is hardly generic
    + [("partitive", "?")]  # the "them" of "two of them"
    + [("personal", "?")],  # "my boat", which changes its meaning with the speaker
    align=True,
)
