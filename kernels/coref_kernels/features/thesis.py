"""The pair features of the thesis's Tables 3.1-3.4 that no other preset uses."""

from typing import NamedTuple

import numpy as np

from coref_kernels.features.surface import Ternary, agreement, is_alias, ternary
from coref_kernels.grammar import (
    PARTICIPANTS,
    PROPER_NOUNS,
    FineType,
    Form,
    Kind,
    Relation,
    SemanticClass,
    Tag,
    among,
    bucket,
    members,
    record_of_bytes,
)
from coref_kernels.jit import Array, helper, kernel, min
from coref_kernels.linking.arcs import ROOT

THESIS = record_of_bytes(
    *("pronoun_text_match", "non_pronoun_text_match", "name_text_match", "name_head_match"),
    *("head_edit_distance", "text_edit_distance", "both_proper_heads", "both_names"),
    *("pronoun_gender_agreement", "pronoun_number_agreement", "pronoun_full_agreement"),
    *("baseline_link", "shared_roles", "person_name_distance"),
)
LARGEST_EDIT_DISTANCE = 4  # This many edits or more are all the same.
LONGEST_COMPARED = 24  # Later letters and words are ignored.
ROLE_CODES = 15
_POINTING_BACK = members(FineType.DEFINITE, FineType.DEMONSTRATIVE)
_PRONOUN_SENTENCES, _PHRASE_SENTENCES = 3, 1  # how far back the baseline looks from a pronoun
_MOST_ROLES = 512  # of one sentence; reading more for every arc would be quadratic in a giant one


class Extras(NamedTuple):
    """What these features read beside tokens and mentions."""

    letters: Array  # the corpus's strings
    letter_offsets: Array
    is_name: Array  # per mention: it is all proper nouns
    is_person_name: Array
    person_names_before: Array
    roles: Array  # rows of (start, end, predicate, code below ROLE_CODES), by predicate
    sentence_roles: Array  # offsets into `roles`


@helper
def _edit_distance(work: Array, size: int, other_size: int) -> int:
    """Levenshtein's distance between the sequences in rows 0 and 1 of `work`; row 2 is scratch."""
    if abs(size - other_size) >= LARGEST_EDIT_DISTANCE:
        return LARGEST_EDIT_DISTANCE
    for column in range(other_size + 1):
        work[2, column] = column
    for row in range(size):
        diagonal, least = work[2, 0], row + 1
        work[2, 0] = row + 1
        for column in range(other_size):
            cost = min(diagonal + (work[0, row] != work[1, column]), min(work[2, column], work[2, column + 1]) + 1)
            diagonal, work[2, column + 1] = work[2, column + 1], cost
            least = min(least, cost)
        if least >= LARGEST_EDIT_DISTANCE:
            return LARGEST_EDIT_DISTANCE
    return min(work[2, other_size], LARGEST_EDIT_DISTANCE)


@helper
def _load_letters(extras: Extras, string: int, work: Array, row: int) -> int:
    start = extras.letter_offsets[string]
    size = min(extras.letter_offsets[string + 1] - start, LONGEST_COMPARED)
    for at in range(size):
        work[row, at] = extras.letters[start + at] | 32  # folds ASCII case
    return size


@helper
def _load_words(tokens: Array, mention: np.record, work: Array, row: int) -> int:
    size = 0
    for at in range(mention.start, min(mention.end, mention.start + LONGEST_COMPARED)):
        work[row, size] = tokens[at].word
        size += tokens[at].tag != Tag.DT
    return size


@helper
def _shared_roles(extras: Extras, i: np.record, j: np.record) -> int:
    """1 + the two roles that the mentions have for one predicate, or 0."""
    predicate, role_of_i, role_of_j = -1, -1, -1
    first = extras.sentence_roles[i.sentence]
    for at in range(first, min(extras.sentence_roles[i.sentence + 1], first + _MOST_ROLES)):
        start, end, code = extras.roles[at, 0], extras.roles[at, 1], extras.roles[at, 3]
        if extras.roles[at, 2] != predicate:
            predicate, role_of_i, role_of_j = extras.roles[at, 2], -1, -1
        role_of_i = code if start <= i.head < end else role_of_i
        role_of_j = code if start <= j.head < end else role_of_j
        if role_of_i >= 0 and role_of_j >= 0:
            return 1 + role_of_i * ROLE_CODES + role_of_j
    return 0


@helper
def _suits_pronoun(i: np.record, j: np.record) -> bool:
    """Whether `i` is the same third-person pronoun as `j`, or a prominent phrase that agrees with it."""
    if j.form == Form.PLAIN and i.governor == j.governor:  # That would take a reflexive.
        return False
    if i.kind == Kind.PRONOUN:
        return i.fine_type == j.fine_type and j.sentence - i.sentence <= _PRONOUN_SENTENCES
    if i.number != j.number or j.sentence - i.sentence > _PHRASE_SENTENCES:
        return False
    is_person = i.semantic_class == SemanticClass.PERSON
    if j.semantic_class == SemanticClass.PERSON:
        is_prominent = i.relation == Relation.NSUBJ or i.gender == j.gender
        return is_person and is_prominent and agreement(i.gender, j.gender) != Ternary.NO
    return i.relation == Relation.NSUBJ and not (is_person and j.fine_type == FineType.IT)


@helper
def _baseline_accepts(tokens: Array, i: np.record, j: np.record) -> bool:
    """A few precise rules. The baseline links each mention to the nearest one that they accept."""
    if among(j.fine_type, PARTICIPANTS):
        return i.fine_type == j.fine_type and i.speaker == j.speaker
    if j.kind == Kind.PRONOUN:
        return _suits_pronoun(i, j)
    if i.coordinated != j.coordinated or i.relation == Relation.APPOS or i.cut_relation == Relation.APPOS + 1:
        return False
    if j.kind == Kind.NAME:
        return i.bare_text == j.bare_text or (is_alias(tokens, i, j) and j.modifiers & ~i.modifiers == 0)
    is_anaphoric = among(j.fine_type, _POINTING_BACK) or (j.possessor != 0 and i.possessor == j.possessor)
    return is_anaphoric and i.head_word == j.head_word and j.words & ~i.words == 0


@kernel
def compare_as_thesis(
    tokens: Array, mentions: Array, extras: Extras, antecedents: Array, anaphors: Array, work: Array, pairs: Array
) -> None:
    """`work` is int64 scratch space of shape (3, LONGEST_COMPARED + 1)."""
    first_row, second_row = np.int64(0), np.int64(1)
    baseline_has_linked = False
    for arc in range(len(pairs)):
        earlier, later = antecedents[arc], anaphors[arc]
        if earlier == ROOT:
            baseline_has_linked = False
            continue
        i, j, pair = mentions[earlier], mentions[later], pairs[arc]
        pronouns = i.kind == Kind.PRONOUN and j.kind == Kind.PRONOUN
        names = extras.is_name[earlier] and extras.is_name[later]
        pair.pronoun_text_match = ternary(pronouns, i.text == j.text)
        pair.non_pronoun_text_match = ternary(i.kind != Kind.PRONOUN and j.kind != Kind.PRONOUN, i.text == j.text)
        pair.name_text_match = ternary(names, i.text == j.text)
        pair.name_head_match = ternary(names, i.head_word == j.head_word)
        size = _load_letters(extras, tokens[i.anchor].string, work, first_row)
        other_size = _load_letters(extras, tokens[j.anchor].string, work, second_row)
        pair.head_edit_distance = _edit_distance(work, size, other_size)
        size, other_size = _load_words(tokens, i, work, first_row), _load_words(tokens, j, work, second_row)
        pair.text_edit_distance = _edit_distance(work, size, other_size)
        pair.both_proper_heads = among(tokens[i.head].tag, PROPER_NOUNS) and among(tokens[j.head].tag, PROPER_NOUNS)
        pair.both_names = names
        pair.pronoun_gender_agreement = agreement(i.gender, j.gender) if pronouns else Ternary.NOT_APPLICABLE.value
        pair.pronoun_number_agreement = agreement(i.number, j.number) if pronouns else Ternary.NOT_APPLICABLE.value
        pair.pronoun_full_agreement = ternary(pronouns, i.fine_type == j.fine_type)
        pair.baseline_link = not baseline_has_linked and _baseline_accepts(tokens, i, j)
        baseline_has_linked |= pair.baseline_link != 0
        pair.shared_roles = _shared_roles(extras, i, j) if i.sentence == j.sentence else 0
        pair.person_name_distance = 0
        if pronouns or extras.is_person_name[earlier] or extras.is_person_name[later]:
            between = extras.person_names_before[later] - extras.person_names_before[earlier + 1]
            pair.person_name_distance = 1 + bucket(between)
