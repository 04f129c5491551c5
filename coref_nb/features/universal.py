"""The universal profile's features of one mention, whose names begin with `ud_`, and what its pair kernel reads."""

from operator import itemgetter

import numpy as np

from coref_kernels.base.repeats import find_repeats
from coref_kernels.features.universal import GRAMMAR_OF_MENTION, compare_universally
from coref_kernels.grammar import Kind, Relation, members
from coref_kernels.jit import Array
from coref_nb.base.ragged import pair_keys
from coref_nb.features.definition import MentionFeature, bucketed, mention_feature
from coref_nb.features.graph import Graph
from coref_nb.language.universal import AGREEMENT, FIRST, SECOND
from coref_nb.mentions.mention_set import MentionSet
from coref_nb.mentions.universal_description import MentionType
from coref_nb.mentions.usage import attribute

# Coarser than `MentionType`: pronouns in the first and second person are one role, and so are the other free ones.
ROLES = ("name", "noun", "speaker or hearer", "pronoun", "reflexive", "relative", "demonstrative", "other")
_ROLE_OF_TYPE = np.array([0, 1, 1, 1, 1, 1, 1, 1, 3, 3, 4, 4, 3, 5, 7, 6, 6, 7, 7], np.uint8)

_TELLING_DEPENDENTS = members(Relation.RELCL, Relation.ACL, Relation.APPOS, Relation.POSS, Relation.FLAT)
_FAR = 1 << 20
_OF_LEMMA = ("beginning", "ending", "letters")
_OF_HEAD = ("form", "label", "subject", "higher_subject", "modified", "report", "sayer", "hearer")


def _of_token(prefix: str, place: str, field: str) -> MentionFeature:
    return MentionFeature(f"{prefix}{field}", lambda mentions: mentions.text.column(field)[mentions[place]])


OF_GRAMMAR = [
    MentionFeature("ud_sort", itemgetter("mention_type")),
    *(MentionFeature(f"ud_{name}", itemgetter(name)) for name in AGREEMENT),
    *(_of_token("ud_", "head", field) for field in "upos form suffix feats label case animacy name_type".split()),
    *(_of_token("ud_governor_", "governor", field) for field in ("upos", "feats", "label", "verb_form", "mood")),
]


@mention_feature
def ud_role(mentions: MentionSet) -> Array:
    roles = _ROLE_OF_TYPE[mentions["mention_type"]]
    return roles - ((roles == ROLES.index("pronoun")) & (mentions["persons"] & (FIRST | SECOND) != 0))


@mention_feature
def ud_agreement(mentions: MentionSet) -> Array:
    """Person, number and gender together."""
    return mentions["persons"].astype(np.uint32) << 6 | mentions["numbers"].astype(np.uint32) << 3 | mentions["genders"]


@mention_feature
def ud_type(mentions: MentionSet) -> Array:
    """The type, and a pronoun's person and number."""
    features = (mentions["persons"].astype(np.uint32) << 3 | mentions["numbers"]) * (mentions["kind"] == Kind.PRONOUN)
    return features << 5 | mentions["mention_type"]


@mention_feature
def ud_pronoun(mentions: MentionSet) -> Array:
    """A pronoun's form, a zero's agreement and relation, or else the type."""
    mention_type = mentions["mention_type"]
    of_zero = (mentions.once(ud_agreement.values) << 5 | mentions["relation"]) << 5 | mention_type
    is_word = (mention_type >= MentionType.QUANTIFIER) & (mention_type <= MentionType.ADVERB)
    is_word &= mention_type != MentionType.INFLECTION
    return np.select([mention_type == MentionType.ZERO, is_word], [of_zero, mentions["head_word"]], mention_type)


@mention_feature
def ud_determiner(mentions: MentionSet) -> Array:
    return mentions.text.column("stem")[mentions.text.column("determiner")[mentions.head]]


@mention_feature
def ud_humanity(mentions: MentionSet) -> Array:
    """Whether the pronouns of the head word in other documents were those of people."""
    return attribute(mentions["lexicon_class"], "humanity")


@mention_feature
def ud_is_reported(mentions: MentionSet) -> Array:
    return mentions.text.column("report")[mentions.head] >= 0


@mention_feature
def ud_clause(mentions: MentionSet) -> Array:
    """A bit each for having a subject above it, having one above that, and being in a clause that modifies a noun."""
    places = (mentions.text.column(name)[mentions.head] >= 0 for name in ("subject", "higher_subject", "modified"))
    return sum(found << bit for bit, found in enumerate(places)) + np.zeros(len(mentions), np.uint8)


def _count_in_document(mentions: MentionSet, tokens: Array) -> Array:
    """How many of the given tokens, in each mention's document, have its head's lemma."""
    text = mentions.text
    keys = np.sort(pair_keys(text.column("document")[tokens], text.column("stem")[tokens]))
    sought = pair_keys(mentions["document"], text.column("stem")[mentions["anchor"]])
    return bucketed(np.searchsorted(keys, sought, "right") - np.searchsorted(keys, sought))


@mention_feature
def ud_subject_count(mentions: MentionSet) -> Array:
    """How often the head's lemma is a subject in the document: a sign of a person, or of the topic."""
    return _count_in_document(mentions, np.flatnonzero(mentions.text.column("relation") == Relation.NSUBJ))


@mention_feature
def ud_lemma_count(mentions: MentionSet) -> Array:
    return _count_in_document(mentions, np.arange(len(mentions.text.tokens)))


@mention_feature
def ud_ending_recurs(mentions: MentionSet) -> Array:
    """A bit for an earlier mention whose lemma ends in the same five letters, and one for a later."""
    endings = mentions.text.column("ending")[mentions["anchor"]] & np.uint64(2**40 - 1)
    repeats = find_repeats(endings, mentions["document"])
    earlier, later = (mentions["anchor"][repeats[side]] != mentions["anchor"] for side in ("previous", "following"))
    return (earlier & (repeats["previous"] >= 0)) + 2 * (later & (repeats["following"] >= 0))


@mention_feature
def ud_dependents(mentions: MentionSet) -> Array:
    """Which of a clause, an apposition, a possessor and the rest of a name depend on the head."""
    return mentions.text.column("child_relations")[mentions.head] & _TELLING_DEPENDENTS


@mention_feature
def ud_pronouns_after(mentions: MentionSet) -> Array:
    """How soon a pronoun or a zero in the third person follows that agrees with it."""
    distance, genders, numbers = np.full(len(mentions), _FAR), mentions["genders"], mentions["numbers"]
    is_pronoun = mentions.once(ud_role.values) == ROLES.index("pronoun")
    values = numbers << 3 | genders
    for value in np.unique(values[is_pronoun]).tolist():
        heads = np.sort(mentions.head[is_pronoun & (values == value)])
        following = heads.take(np.searchsorted(heads, mentions.head, "right"), mode="clip")
        fits = (following > mentions.head) & (mentions.text.column("document")[following] == mentions["document"])
        for own, theirs in ((genders, value & 7), (numbers, value >> 3)):
            fits &= (own == 0) | (theirs == 0) | (own & theirs != 0)
        distance = np.where(fits, np.minimum(distance, following - mentions.head), distance)
    return bucketed(distance)


@mention_feature
def ud_neighbours(mentions: MentionSet) -> Array:
    """How many pronouns of the same person and number a pronoun has before and after it in its sentence."""
    keys = (mentions["persons"].astype(np.uint32) << 3 | mentions["numbers"]) * (mentions["kind"] == Kind.PRONOUN)
    repeats = find_repeats(keys, mentions["sentence"])
    return (np.minimum(repeats["count_before"], 2) + 3 * np.minimum(repeats["count_after"], 2)) * (keys != 0)


def fill_universal_pairs(graph: Graph, pairs: Array) -> None:
    mentions, arcs = graph.mentions, graph.arcs
    grammar = mentions.once(_grammar)
    compare_universally(mentions.text.tokens, mentions.rows, grammar, arcs.antecedent, arcs.anaphor, pairs)


def _grammar(mentions: MentionSet) -> Array:
    text, grammar = mentions.text, np.zeros(len(mentions), GRAMMAR_OF_MENTION)
    for names, tokens in ((_OF_LEMMA, mentions["anchor"]), (_OF_HEAD, mentions.head)):
        for name in names:
            grammar[name] = text.column(name)[tokens]
    for name in AGREEMENT:
        grammar[name] = mentions[name]
    # Speech often goes on after the sentence that reports it.
    report = text.column("report")[:-1]
    reported = np.flatnonzero(report >= 0)
    _, first = np.unique(report[reported], return_index=True)
    openings = np.sort(reported[first])
    grammar["reports_before"] = before = np.searchsorted(openings, mentions.head, "right")
    grammar["last_sayer"] = np.append(text.column("sayer")[openings], -1)[before - 1]
    return grammar
