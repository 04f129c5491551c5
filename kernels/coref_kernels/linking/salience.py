"""Each mention's place in its sentence, which makes it more or less salient."""

from typing import NamedTuple

import numpy as np

from coref_kernels.grammar import (
    GIVEN_NAME,
    NOUNS,
    THIRD_PERSON,
    FineType,
    Form,
    Kind,
    NamedEntity,
    Relation,
    Tag,
    among,
    members,
)
from coref_kernels.jit import Array, helper, kernel
from coref_kernels.linking.binding import UNDERSTOOD, clause_of, following_subject
from coref_kernels.linking.compatibility import GROUP, PEOPLE, PERSON

# The first four fields are mentions, or -1.
SYNTAX = np.dtype(
    [("subject", "i4"), ("outer_subject", "i4")]  # of its clause, and of the clause above that
    + [("owner", "i4")]  # its possessor
    + [("postcedent", "i4")]  # the subject that a pronoun in an opening phrase may stand for, by cataphora
    + [("prominence", "u1"), ("is_main_subject", "u1")]
    + [("follows_pair", "u1")],  # a *they* soon after two people who were named apart
    align=True,
)
OUTERMOST, INNERMOST = range(2)
_OBJECTS = members(Relation.OBJ, Relation.IOBJ)
_DESCRIBING = members(Relation.AMOD, Relation.COMPOUND, Relation.NMOD)
_PAIR_SENTENCES, _ANIMATE = 2, 4


class Context(NamedTuple):
    """What the constraints read beside the mentions."""

    tokens: Array
    arguments: Array  # per token, as `find_arguments` gives them
    at_head: Array  # per token: the OUTERMOST and the INNERMOST mention that it heads, or -1
    utterance: Array  # per token
    role: Array  # per token
    utterances: Array


@helper
def _names_a_person(predicate: np.record) -> bool:
    """As in "It was the postman". One that says more, as in "It is a major supplier", may describe a company."""
    is_given_name = predicate.name_kind == GIVEN_NAME and predicate.tag == Tag.NNP
    is_person = predicate.entity == NamedEntity.PERSON or is_given_name
    is_person |= predicate.animacy >= _ANIMATE and not predicate.child_relations & _DESCRIBING
    return is_person and among(predicate.tag, NOUNS) and among(Relation.COP.value, predicate.child_relations)


@kernel
def note_syntax(context: Context, mentions: Array, attributes: Array, syntax: Array) -> None:
    """`syntax` starts as -1 throughout."""
    tokens, arguments, at_head = context.tokens, context.arguments, context.at_head
    person = second_person = -1  # the last subject that is a person, and the last person in such a subject's clause
    for index in range(len(mentions)):
        mention, own, head = mentions[index], syntax[index], np.int64(mentions[index].head)
        if mention.relation == Relation.POSS and mention.governor >= 0 and at_head[mention.governor, INNERMOST] >= 0:
            syntax[at_head[mention.governor, INNERMOST]].owner = index
        clause = clause_of(tokens, arguments, head)
        outer = clause_of(tokens, arguments, clause) if clause >= 0 else -1
        own.subject = at_head[arguments[clause, UNDERSTOOD], OUTERMOST] if clause >= 0 else -1
        own.outer_subject = at_head[arguments[outer, UNDERSTOOD], OUTERMOST] if outer >= 0 else -1
        is_subject = mention.relation == Relation.NSUBJ and at_head[head, OUTERMOST] == index
        own.is_main_subject = is_subject and (
            tokens[head].depth <= 1 or tokens[mention.governor].relation == Relation.CONJ
        )
        own.prominence = 2 + 3 * is_subject + 2 * own.is_main_subject + 2 * among(mention.relation, _OBJECTS)
        own.prominence += mention.kind == Kind.PRONOUN
        if among(mention.fine_type, THIRD_PERSON) and mention.form != Form.REFLEXIVE:
            subject = following_subject(tokens, arguments, head)
            subject = at_head[subject, OUTERMOST] if subject >= 0 else -1
            own.postcedent = subject if subject >= 0 and mentions[subject].kind <= Kind.NOUN else -1
        if mention.fine_type == FineType.IT and is_subject and _names_a_person(tokens[mention.governor]):
            attributes[index].possible = 0  # It refers to nothing.
        last = mentions[second_person]
        is_recent = last.document == mention.document and mention.sentence - last.sentence <= _PAIR_SENTENCES
        own.follows_pair = mention.fine_type == FineType.THEY and second_person >= 0 and is_recent
        if own.follows_pair and is_subject:  # It is those two, or else other people.
            attributes[index].possible = attributes[index].likely = PEOPLE | GROUP
        is_person = attributes[index].likely & ~PERSON == 0 and mention.fine_type != FineType.I
        if is_person and mention.form != Form.POSSESSIVE:
            if 0 <= person == own.subject and not mention.predicative and mention.relation != Relation.APPOS:
                second_person = index
            person = index if is_subject else person
