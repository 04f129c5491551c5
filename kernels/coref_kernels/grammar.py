"""The codes and record types in which the resolver's kernels see a text. Models depend on the numbers."""

from enum import IntEnum

import numpy as np

from coref_kernels.base.simd import among as among
from coref_kernels.jit import Array, helper, max, min


class Tag(IntEnum):
    """Penn Treebank tags."""

    NONE, NN, NNS, NNP, NNPS, PRP, PRPS, CD, DT, PDT, POS, EX, FW, JJ, JJR, JJS = range(16)
    VB, VBD, VBG, VBN, VBP, VBZ, MD, RB, RBR, RBS, RP, IN, TO, CC, UH, WDT, WP, WPS, WRB = range(16, 35)
    COMMA, PERIOD, COLON, OPEN_QUOTE, CLOSE_QUOTE, OPEN_BRACKET, CLOSE_BRACKET, HYPH, SYM, CURRENCY = range(35, 45)


class Relation(IntEnum):
    """Universal Dependencies relations, less the subtypes that coreference does not need."""

    DEP, ROOT, NSUBJ, CSUBJ, OBJ, IOBJ, OBL, NMOD, POSS, APPOS, CONJ, CC, COMPOUND, FLAT, DET, AMOD = range(16)
    NUMMOD, CASE, COP, AUX, MARK, EXPL, ACL, RELCL, ADVCL, CCOMP, XCOMP, PARATAXIS, VOCATIVE = range(16, 29)
    DISCOURSE, ADVMOD, PUNCT = range(29, 32)


class Phrase(IntEnum):
    """Constituent labels, merged where the head rules treat them alike."""

    WORD, OTHER, NP, NML, VP, PP, S, SINV, SBAR, ADJP, ADVP, QP, PRN, WHNP, CONJP, INTJ = range(16)


class NamedEntity(IntEnum):
    NONE, PERSON, ORG, GPE, NORP, FAC, LOC, PRODUCT, EVENT, WORK_OF_ART, LAW, LANGUAGE, OTHER = range(13)
    DATE, TIME, PERCENT, MONEY, QUANTITY, ORDINAL, CARDINAL = range(13, 20)


class WordClass(IntEnum):
    """Closed classes. The first seven are the personal pronouns, by citation form."""

    OPEN, I, WE, YOU, HE, SHE, IT, THEY, THE, THIS, THESE, INDEFINITE, QUANTIFIER, PLACE_ADVERB = range(14)  # noqa: E741
    BE, SAYING, MALE_TITLE, FEMALE_TITLE, TITLE, QUOTE, OPEN_QUOTE, CLOSE_QUOTE, THAT, KNOW = range(14, 24)


class Kind(IntEnum):
    NAME, NOUN, PRONOUN, DEMONSTRATIVE, VERB = range(5)


class FineType(IntEnum):
    """A personal pronoun's fine type has the number of its word class."""

    NAME, I, WE, YOU, HE, SHE, IT, THEY, DEFINITE, INDEFINITE, DEMONSTRATIVE, BARE, POSSESSED = range(13)  # noqa: E741
    QUANTIFIED, THIS_THAT, PLACE_ADVERB, VERB = range(13, 17)


class Gender(IntEnum):
    UNKNOWN, MASCULINE, FEMININE, NEUTER = range(4)


class Number(IntEnum):
    UNKNOWN, SINGULAR, PLURAL = range(3)


class SemanticClass(IntEnum):
    UNKNOWN, PERSON, OBJECT, NUMERIC = range(4)


class LexiconClass(IntEnum):
    """The first three after UNKNOWN have the numbers of their `Gender`."""

    UNKNOWN, MASCULINE, FEMININE, NEUTER, PLURAL = range(5)


class Form(IntEnum):
    PLAIN, POSSESSIVE, REFLEXIVE = range(3)


def members(*codes: int) -> int:
    """A set of codes as a bit mask, for `among`."""
    return sum(1 << code for code in set(codes))


def flags_by_code(masks: dict[int, int], codes: type[IntEnum]) -> Array:
    """For each of the codes, the sum of the flags whose mask holds it."""
    return np.array([sum(flag for flag, mask in masks.items() if mask >> code & 1) for code in codes], np.int64)


# 0 to 4 as they are, then one step per doubling, up to 10.
BUCKETS = np.array([count if count < 5 else count.bit_length() + 2 for count in range(129)], np.uint8)


@helper
def bucket(count: int) -> int | np.int64:
    return np.int64(BUCKETS[np.uint64(min(max(count, 0), len(BUCKETS) - 1))])


def record_of_bytes(*names: str) -> np.dtype:
    """Of whole 32-bit words, which is how tables of features hold it."""
    return np.dtype({"names": names, "formats": ["u1"] * len(names), "itemsize": (len(names) + 3) // 4 * 4})


# The knowledge table's `name_kind`.
GIVEN_NAME, SURNAME, PLACE_NAME, ORGANISATION_NAME = range(1, 5)

# WordNet's supersenses.
ANIMAL_NOUN, GROUP_NOUN, PLACE_NOUN, NATURAL_OBJECT_NOUN, PERSON_NOUN, TIME_NOUN = 5, 14, 15, 17, 18, 28

PROPER_NOUNS = members(Tag.NNP, Tag.NNPS)
NOUNS = PROPER_NOUNS | members(Tag.NN, Tag.NNS)
PRONOUNS = members(Tag.PRP, Tag.PRPS)
VERBS = members(Tag.VB, Tag.VBD, Tag.VBG, Tag.VBN, Tag.VBP, Tag.VBZ)
ADJECTIVES = members(Tag.JJ, Tag.JJR, Tag.JJS)
NOMINALS = NOUNS | PRONOUNS | members(Tag.CD, Tag.FW, Tag.CURRENCY)
CONTENT_WORDS = NOUNS | ADJECTIVES | members(Tag.CD, Tag.FW, Tag.VBN, Tag.VBG)
PUNCTUATION = members(*range(Tag.COMMA, Tag.HYPH + 1))
PERSONAL_PRONOUNS = members(*range(WordClass.I, WordClass.THEY + 1))
PARTICIPANTS = members(FineType.I, FineType.WE, FineType.YOU)
THIRD_PERSON = members(FineType.HE, FineType.SHE, FineType.IT, FineType.THEY)
TITLES = members(WordClass.MALE_TITLE, WordClass.FEMALE_TITLE, WordClass.TITLE)

# Facts about a word type. The first three are case-folded hashes; the last four come from the knowledge table.
WORD = np.dtype(
    [(name, "u4") for name in ("word", "stem", "prefix")]
    + [(name, "u1") for name in ("word_class", "reflexive", "initial", "gender", "animacy", "name_kind", "supersense")],
    align=True,
)

# Token numbers run through the corpus, and -1 is "none".
TOKEN = np.dtype(
    [(name, "u4") for name in ("word", "stem", "prefix", "speaker")]
    + [("previous_speaker", "u4"), ("next_speaker", "u4")]  # of the turns around this one
    + [("child_relations", "u4"), ("marker", "u4")]  # a mask of its dependents' relations, and its preposition
    + [(name, "i4") for name in ("string", "document", "sentence", "paragraph", "turn")]
    + [(name, "i4") for name in ("head", "first_child", "next_sibling", "left", "right", "depth")]  # right: inclusive
    + [("quote", "i4"), ("voice", "i4")]  # the quotation's number from 1, and the token that names who says it
    + [(name, "u1") for name in ("tag", "relation", "entity", *(WORD.names or ())[3:])],
    align=True,
)

MENTION = np.dtype(
    [(name, "u8") for name in ("text", "bare_text", "text_to_head")]  # hashes; the last two leave out determiners
    # Bloom filters of content words:
    + [(name, "u8") for name in ("words", "modifiers", "proper_modifiers", "premodifiers")]
    + [(name, "u4") for name in ("head_word", "stem", "acronym", "numeral", "speaker", "possessor")]
    + [(name, "u4") for name in ("prefix", "inner_relations", "concept", "hypernym")]
    + [(name, "i4") for name in ("start", "end", "head", "document", "sentence", "governor")]
    + [(name, "i4") for name in ("anchor", "name_start")]  # the head, or a name's last word; the name's first word
    + [("tail", "i4"), ("cut", "i4")]  # the head's last dependent inside the span, and its first one after the span
    + [("name", "i4"), ("naming_head", "i4")]  # its row of names, or -1; the head, or the Ada of "my sister Ada"
    + [(name, "u1") for name in ("kind", "fine_type", "form", "gender", "number", "semantic_class", "entity")]
    + [(name, "u1") for name in ("relation", "coordinated", "gender_lean", "titled", "predicative")]
    + [(name, "u1") for name in ("last_relation", "cut_relation")]  # 1 + the relations of `tail` and `cut`
    + [("lexicon_class", "u1"), ("is_person", "u1")],  # one who may be named or may speak, and so is always kept
    align=True,
)
