"""What a span is under the universal profile. It corrects the MENTION rows, and adds columns that say more."""

from enum import IntEnum

import numpy as np

from coref_kernels.grammar import FineType, Form, Gender, Kind, NamedEntity, Number, Relation, SemanticClass
from coref_kernels.jit import Array
from coref_nb.language import universal
from coref_nb.language.universal import AGREEMENT, FIRST, PLURAL, SECOND, SINGULAR, THIRD, PronType, Upos


class MentionType(IntEnum):
    NAME, DEFINITE, INDEFINITE, BARE, POSSESSED, POINTED_AT, QUANTIFIED, QUANTIFIER = range(8)
    PERSONAL, POSSESSIVE, REFLEXIVE, REFLEXIVE_POSSESSIVE, ZERO, RELATIVE = range(8, 14)
    INFLECTION = 14  # a verb without a subject, which some schemes annotate in place of a zero
    DEMONSTRATIVE, ADVERB, ADJECTIVE, CLAUSE = range(15, 19)


_KINDS = np.array([Kind.NAME] + [Kind.NOUN] * 7 + [Kind.PRONOUN] * 7 + [Kind.DEMONSTRATIVE] * 2 + [Kind.VERB] * 2)
_FINE_TYPES = np.array(
    [FineType[name] for name in "NAME DEFINITE INDEFINITE BARE POSSESSED DEMONSTRATIVE QUANTIFIED QUANTIFIED".split()]
    + [FineType.IT] * 7
    + [FineType.THIS_THAT, FineType.PLACE_ADVERB, FineType.VERB, FineType.VERB]
)
# From sets of values to the one value that a MENTION row holds.
_GENDERS = np.array([0, Gender.MASCULINE, Gender.FEMININE, 0, Gender.NEUTER, 0, 0, 0], np.uint8)
_NUMBERS = np.array([0, Number.SINGULAR, Number.PLURAL, 0, 0, 0, 0, 0], np.uint8)


def describe_universally(rows: Array, tokens: Array, grammar: Array) -> dict[str, Array]:
    """Returns the columns `mention_type`, `genders`, `numbers` and `persons`."""
    head, anchor, is_coordinated = grammar[rows["head"]], grammar[rows["anchor"]], rows["coordinated"] != 0
    is_inside = (rows["start"] <= head["determiner"]) & (head["determiner"] < rows["end"])
    determiner = np.where(is_inside, grammar[head["determiner"]], np.zeros(1, grammar.dtype))
    has_subject = tokens["child_relations"][rows["head"]] >> Relation.NSUBJ & 1 != 0
    mention_type = _mention_types(rows, head, determiner, has_subject)
    kind = _KINDS[mention_type]
    columns = {"mention_type": mention_type}
    for name in AGREEMENT:
        shown = np.select([head[name] != 0, anchor[name] != 0], [head[name], anchor[name]], determiner[name])
        columns[name] = shown * (kind != Kind.VERB)
    columns["numbers"][is_coordinated], columns["genders"][is_coordinated] = PLURAL, 0
    columns["persons"][(kind != Kind.PRONOUN) & (head["is_pronoun"] == 0)] = THIRD
    rows["kind"], rows["entity"] = kind, tokens["entity"][rows["anchor"]] * (kind != Kind.PRONOUN)
    is_reflexive = (mention_type == MentionType.REFLEXIVE) | (mention_type == MentionType.REFLEXIVE_POSSESSIVE)
    is_possessive = mention_type == MentionType.POSSESSIVE
    rows["form"] = np.select([is_reflexive, is_possessive], [Form.REFLEXIVE, Form.POSSESSIVE], Form.PLAIN)
    is_person = (head["animacy"] == universal.HUMAN) | (rows["entity"] == NamedEntity.PERSON) | (head["name_type"] == 1)
    is_thing = (head["animacy"] == universal.INANIMATE) | (rows["entity"] > NamedEntity.PERSON) | (kind == Kind.VERB)
    rows["semantic_class"] = np.select([is_person, is_thing], [SemanticClass.PERSON, SemanticClass.OBJECT])
    settle(rows, columns)
    return columns


def _mention_types(rows: Array, head: Array, determiner: Array, has_subject: Array) -> Array:
    upos, kind, pointing = head["upos"], head["pron_type"], determiner["pron_type"]
    is_pronoun = (head["is_pronoun"] != 0) & (rows["coordinated"] == 0)
    is_verb = (upos == Upos.VERB) | (upos == Upos.AUX)
    is_possessive, is_reflexive = head["possessive"] != 0, head["reflexive"] != 0
    is_phrase = (determiner["upos"] != Upos.NONE) | (rows["relation"] == Relation.NSUBJ)
    definite = np.where(determiner["definite"] != 0, determiner["definite"], head["definite"])
    tests = {
        MentionType.ZERO: is_pronoun & (head["is_zero"] != 0),
        MentionType.RELATIVE: is_pronoun & (kind == PronType.REL),
        MentionType.REFLEXIVE_POSSESSIVE: is_pronoun & is_reflexive & is_possessive,
        MentionType.REFLEXIVE: is_pronoun & is_reflexive,
        MentionType.POSSESSIVE: is_pronoun & is_possessive,
        MentionType.DEMONSTRATIVE: is_pronoun & (kind == PronType.DEM),
        MentionType.PERSONAL: is_pronoun & (kind <= PronType.PRS),
        MentionType.QUANTIFIER: is_pronoun,
        MentionType.NAME: upos == Upos.PROPN,
        MentionType.INFLECTION: is_verb & (head["persons"] != 0) & (rows["end"] - rows["start"] == 1) & ~has_subject,
        MentionType.CLAUSE: is_verb & (determiner["upos"] == Upos.NONE),
        MentionType.ADJECTIVE: (upos == Upos.ADJ) & ~is_phrase,
        MentionType.ADVERB: (upos == Upos.ADV) | (upos > Upos.AUX),
        MentionType.POINTED_AT: pointing == PronType.DEM,
        MentionType.POSSESSED: (rows["inner_relations"] >> Relation.POSS & 1 != 0) | (head["is_possessed"] != 0),
        MentionType.DEFINITE: definite == universal.DEFINITE,
        MentionType.QUANTIFIED: (pointing == PronType.OTHER) | (rows["inner_relations"] >> Relation.NUMMOD & 1 != 0),
        MentionType.INDEFINITE: definite == universal.INDEFINITE,
    }
    otherwise = np.where(pointing == PronType.ART, MentionType.DEFINITE, MentionType.BARE)
    return np.select(list(tests.values()), list(tests), otherwise).astype(np.uint8)


def settle(rows: Array, columns: dict[str, Array]) -> None:
    """Bring the fields that follow from agreement into line with the columns."""
    persons, numbers = columns["persons"], columns["numbers"]
    rows["gender"], rows["number"] = gender, number = _GENDERS[columns["genders"]], _NUMBERS[numbers]
    is_pronoun = rows["kind"] == Kind.PRONOUN
    pronouns = {
        FineType.WE: (persons == FIRST) & (number == Number.PLURAL),
        FineType.I: persons == FIRST,
        FineType.YOU: persons == SECOND,
        FineType.THEY: (numbers & SINGULAR == 0) & (numbers != 0),
        FineType.HE: gender == Gender.MASCULINE,
        FineType.SHE: gender == Gender.FEMININE,
    }
    pronoun = np.select(list(pronouns.values()), list(pronouns), FineType.IT)
    rows["fine_type"] = np.where(is_pronoun, pronoun, _FINE_TYPES[columns["mention_type"]])
    rows["stem"][is_pronoun] = rows["prefix"][is_pronoun] = pronoun[is_pronoun]
    rows["semantic_class"][is_pronoun & (pronoun <= FineType.YOU)] = SemanticClass.PERSON
