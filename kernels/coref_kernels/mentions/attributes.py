"""A mention's gender, number and semantic class, from its words, the lexicon and the document's names."""

from typing import Any

from coref_kernels.discourse.name_records import NAMING, EntityType
from coref_kernels.grammar import (
    GIVEN_NAME,
    PERSON_NOUN,
    TITLES,
    FineType,
    Gender,
    Kind,
    LexiconClass,
    NamedEntity,
    Number,
    Relation,
    SemanticClass,
    Tag,
    WordClass,
    among,
)
from coref_kernels.jit import Array, helper, kernel, min
from coref_kernels.mentions.describe import joins_speaker

Attributes = tuple[Any, Any, Any]  # a Gender, a Number and a SemanticClass
_UNKNOWN, _NEUTER, _SINGULAR, _PLURAL = 0, Gender.NEUTER.value, Number.SINGULAR.value, Number.PLURAL.value
_PERSON, _OBJECT, _NUMERIC = SemanticClass.PERSON.value, SemanticClass.OBJECT.value, SemanticClass.NUMERIC.value
_OF_PRONOUNS = (  # by FineType
    (_UNKNOWN, _UNKNOWN, _UNKNOWN),
    (_UNKNOWN, _SINGULAR, _PERSON),
    (_UNKNOWN, _PLURAL, _PERSON),
    (_UNKNOWN, _UNKNOWN, _PERSON),
    (Gender.MASCULINE.value, _SINGULAR, _PERSON),
    (Gender.FEMININE.value, _SINGULAR, _PERSON),
    (_NEUTER, _SINGULAR, _OBJECT),
    (_UNKNOWN, _PLURAL, _UNKNOWN),
)
# By the knowledge table's gender, which runs from clearly masculine to clearly feminine.
_LIKELY_GENDERS, _CLEAR_GENDERS = (0, 1, 1, 0, 2, 2), (0, 1, 0, 0, 0, 2)
_MOST_FOR_THING, _LEAST_FOR_PERSON = 2, 4  # of its animacy
_LAST_CAPITAL = ord("Z")


@helper
def _read_name(tokens: Array, mention: Any) -> bool:
    """Note the title and the leaning of a run of proper nouns. Returns whether it begins as a person's name does."""
    has_given_name = False
    for at in range(mention.name_start, mention.anchor + 1):
        word = tokens[at]
        if among(word.word_class, TITLES):
            mention.titled = 1
            if word.word_class != WordClass.TITLE:
                mention.gender_lean = 1 if word.word_class == WordClass.MALE_TITLE else 5
        elif not has_given_name and (word.name_kind == GIVEN_NAME or at == mention.name_start):
            has_given_name = word.name_kind == GIVEN_NAME
            if not mention.titled or mention.gender_lean == 0:
                mention.gender_lean = word.gender if has_given_name or word.name_kind == 0 else 0
    return bool((mention.titled or has_given_name) and mention.name_start == mention.start)


@helper
def _by_words(tokens: Array, mention: Any) -> Attributes:
    """What a phrase's own words suggest. The lexicon settles a gender that they leave open."""
    anchor = tokens[mention.anchor]
    is_plural = mention.coordinated or anchor.tag == Tag.NNS or anchor.tag == Tag.NNPS
    is_plural = is_plural or anchor.word_class == WordClass.THESE
    is_thing = 0 < anchor.animacy <= _MOST_FOR_THING or mention.kind >= Kind.DEMONSTRATIVE
    is_thing |= mention.kind == Kind.NOUN and anchor.animacy == 0 and mention.start < mention.anchor  # a rare term
    if mention.kind == Kind.NAME:
        is_person = (_read_name(tokens, mention) and not is_thing) or mention.entity == NamedEntity.PERSON
    else:
        is_person, mention.gender_lean = anchor.animacy >= _LEAST_FOR_PERSON, anchor.gender
    if not is_person and (mention.entity >= NamedEntity.DATE or anchor.tag == Tag.CD):
        return _NEUTER, _PLURAL if is_plural else _SINGULAR, _NUMERIC
    semantic_class = _PERSON if is_person else _OBJECT if is_thing else _UNKNOWN
    if is_plural:
        return _UNKNOWN, _PLURAL, semantic_class
    gender = _LIKELY_GENDERS[mention.gender_lean] if is_person else _NEUTER * is_thing
    is_usable = mention.lexicon_class < (LexiconClass.NEUTER if is_person else LexiconClass.PLURAL)
    return gender or mention.lexicon_class * is_usable, _SINGULAR, semantic_class


@helper
def _name_of(tokens: Array, word_kinds: Array, names: Array, name_at: Array, mention: Any, is_one_person: bool) -> Any:
    """The name that a mention is, or that stands beside its noun, as in "a sister called Ada"; else -1."""
    row = name_at[mention.head]
    if row >= 0 and mention.start <= names[row].first and mention.end >= names[row].stop:
        if not mention.coordinated or mention.end <= names[row].end + 1:
            return row
    if mention.kind != Kind.NOUN or not is_one_person:
        return -1
    is_apposed = mention.last_relation == Relation.APPOS + 1 and name_at[mention.tail] >= 0
    beside = mention.head + 1 + (mention.tail >= 0 and word_kinds[tokens[mention.head + 1].string] == NAMING)
    row = name_at[mention.tail if is_apposed else min(beside, mention.end - 1)]
    return row if row >= 0 and names[row].entity_type == EntityType.PERSON and names[row].stop <= mention.end else -1


@kernel
def assign_attributes(
    tokens: Array,
    word_kinds: Array,
    names: Array,
    name_at: Array,
    is_participant: Array,
    trusts_names: bool,
    mentions: Array,
) -> None:
    """`is_participant` is true at the tokens that name a speaker or a hearer. Mentions have their lexicon class."""
    for index in range(len(mentions)):
        mention = mentions[index]
        mention.name, mention.naming_head, mention.is_person = -1, mention.head, is_participant[mention.head]
        if mention.kind == Kind.PRONOUN:
            mention.gender, mention.number, mention.semantic_class = _OF_PRONOUNS[mention.fine_type]
            mention.is_person |= mention.fine_type == FineType.I or FineType.HE <= mention.fine_type <= FineType.SHE
            continue
        mention.is_person |= joins_speaker(tokens, mention)
        gender, number, semantic_class = by_words = _by_words(tokens, mention)
        anchor = tokens[mention.anchor]
        is_title = anchor.supersense == PERSON_NOUN and anchor.initial <= _LAST_CAPITAL  # a CEO
        is_person_noun = mention.kind == Kind.NOUN and (semantic_class == _PERSON or is_title)
        mention.name = _name_of(tokens, word_kinds, names, name_at, mention, is_person_noun and number == _SINGULAR)
        if is_person_noun:  # Only a noun's meaning gives it a gender.
            gender, semantic_class = _CLEAR_GENDERS[anchor.gender] * (number == _SINGULAR), _PERSON
            is_argument = mention.relation != Relation.COMPOUND and not mention.predicative
            mention.is_person |= number == _SINGULAR and is_argument
        if mention.name >= 0:
            name, of_noun = names[mention.name], gender * (mention.kind == Kind.NOUN)
            mention.naming_head = mention.head if name.first <= mention.head < name.stop else name.stop - 1
            seems_person = is_participant[mention.head] or anchor.animacy >= _LEAST_FOR_PERSON
            may_be_person = seems_person and not name.type_is_sure and mention.start == mention.anchor
            if name.entity_type == EntityType.PERSON or may_be_person:
                of_name = name.gender if name.entity_type == EntityType.PERSON else _LIKELY_GENDERS[anchor.gender]
                gender, number, semantic_class, mention.is_person = of_name or of_noun, _SINGULAR, _PERSON, True
            elif name.type_is_sure:
                gender, semantic_class = _NEUTER * (number == _SINGULAR), _OBJECT
        by_names = gender, number, semantic_class
        mention.gender, mention.number, mention.semantic_class = by_names if trusts_names else by_words
