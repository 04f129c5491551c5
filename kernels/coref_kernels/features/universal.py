"""The universal profile's pair features: agreement as sets, binding, reported speech, and the spelling of lemmas."""

from enum import IntEnum

import numpy as np

from coref_kernels.grammar import Kind, Relation, bucket, record_of_bytes
from coref_kernels.jit import Array, helper, kernel, max, min
from coref_kernels.linking.arcs import ROOT

UNIVERSAL = record_of_bytes(
    *("ud_gender_fit", "ud_number_fit", "ud_person_fit", "ud_fit", "ud_fitting_rank", "ud_subject_rank"),
    *("ud_pronoun_rank", "ud_binding", "ud_path_start", "ud_voice", "ud_reports", "ud_report_distance"),
    *("ud_same_form", "ud_same_label", "ud_shared_beginning", "ud_shared_ending", "ud_head_distance"),
)
# What the kernel needs to know of a mention beyond its MENTION row. Tokens are -1 for "none".
GRAMMAR_OF_MENTION = np.dtype(
    [("beginning", "u8"), ("ending", "u8"), ("form", "u4"), ("label", "u4")]
    + [(name, "i4") for name in ("subject", "higher_subject", "modified", "report", "sayer", "hearer")]
    + [("last_sayer", "i4"), ("reports_before", "i4")]
    + [(name, "u1") for name in ("letters", "genders", "numbers", "persons")],
    align=True,
)
_LONGEST_PATH = 12


class SetAgreement(IntEnum):
    UNKNOWN, CLASH, OVERLAP, SAME = range(4)


class Reports(IntEnum):
    NEITHER, ANTECEDENT_ONLY, ANAPHOR_ONLY, SAME, SAME_SAYER, SAYER_WAS_HEARER, OTHER = range(7)


class ReportRole(IntEnum):
    """The antecedent's part in the anaphor's speech, or for the last two the anaphor's in the antecedent's."""

    NONE, SAYS, HEARS, LIKE_SAYER, LIKE_HEARER, SAID_LAST, IS_SAID, IS_HEARD = range(8)


@helper
def _fit(one: int, other: int) -> int:
    if one == 0 or other == 0:
        return SetAgreement.UNKNOWN.value
    return SetAgreement.SAME.value if one == other else SetAgreement.CLASH.value + (one & other != 0)


@helper
def _shared_letters(one: np.uint64, other: np.uint64, shortest: int) -> int:
    """How many of eight letters agree, plus 16 if they are all of the shorter lemma. Under three count as none."""
    differences, count = one ^ other, 0
    while count < min(shortest, 8) and (differences >> np.uint64(8 * count)) & np.uint64(255) == 0:
        count += 1
    return (count + 16 * (count == shortest)) * (count >= 3)


@helper
def _is_like(tokens: Array, one: int, other: int) -> bool:
    return one >= 0 and other >= 0 and tokens[one].stem == tokens[other].stem


@helper
def _voice(tokens: Array, i: int, j: int, one: np.record, other: np.record) -> int:
    if other.sayer == i or other.hearer == i:
        return ReportRole.SAYS.value + (other.sayer != i)
    if one.sayer == j or one.hearer == j:
        return ReportRole.IS_SAID.value + (one.sayer != j)
    if _is_like(tokens, other.sayer, i):
        return ReportRole.LIKE_SAYER.value
    if _is_like(tokens, other.hearer, i):
        return ReportRole.LIKE_HEARER.value
    return ReportRole.SAID_LAST.value * (other.last_sayer == i)


@helper
def _reports(tokens: Array, one: np.record, other: np.record) -> int:
    if one.report < 0 or other.report < 0:
        return (one.report >= 0) + 2 * (other.report >= 0)
    if one.report == other.report:
        return Reports.SAME.value
    if _is_like(tokens, one.sayer, other.sayer):
        return Reports.SAME_SAYER.value
    is_reply = _is_like(tokens, one.hearer, other.sayer) or _is_like(tokens, one.sayer, other.hearer)
    return Reports.SAYER_WAS_HEARER.value if is_reply else Reports.OTHER.value


@helper
def _path_start(tokens: Array, one: int, other: int) -> int:
    """1 + the relation by which the antecedent's path reaches the common ancestor, or 33 if it is that ancestor."""
    top = 33
    for _ in range(_LONGEST_PATH):
        if one == other or min(one, other) < 0:
            break
        if tokens[one].depth > tokens[other].depth:
            one, top = tokens[one].head, tokens[one].relation + 1
        else:
            other = tokens[other].head
    return top * (one == other and one >= 0)


@kernel
def compare_universally(
    tokens: Array, mentions: Array, grammar: Array, antecedents: Array, anaphors: Array, pairs: Array
) -> None:
    """A rank counts the anaphor's nearer candidates that fit it."""
    fitting = subjects = pronouns = 0
    for arc in range(len(pairs)):
        if antecedents[arc] == ROOT:
            fitting = subjects = pronouns = 0
            continue
        i, j, pair = mentions[antecedents[arc]], mentions[anaphors[arc]], pairs[arc]
        one, other = grammar[antecedents[arc]], grammar[anaphors[arc]]
        pair.ud_gender_fit = gender = _fit(one.genders, other.genders)
        pair.ud_number_fit = number = _fit(one.numbers, other.numbers)
        pair.ud_person_fit = person = _fit(one.persons, other.persons)
        fits = gender != SetAgreement.CLASH and number != SetAgreement.CLASH and person != SetAgreement.CLASH
        pair.ud_fit = fits * (1 + (gender != SetAgreement.UNKNOWN) + (number != SetAgreement.UNKNOWN))
        pair.ud_fitting_rank, pair.ud_subject_rank = fits * (1 + bucket(fitting)), fits * (1 + min(subjects, 4))
        pair.ud_pronoun_rank = fits * (1 + min(pronouns, 3))
        if fits and i.end <= j.start and i.kind != Kind.VERB:
            fitting, subjects = fitting + 1, subjects + (i.relation == Relation.NSUBJ)
            pronouns += i.kind == Kind.PRONOUN
        pair.ud_binding = (other.subject == i.head) + 2 * (other.higher_subject == i.head)
        pair.ud_binding += 4 * (other.modified == i.head) + 8 * (0 <= i.governor == j.governor)
        pair.ud_binding += 16 * (one.subject == j.head) + 32 * (j.start < i.end)
        pair.ud_path_start = _path_start(tokens, i.head, j.head) if i.sentence == j.sentence else 0
        pair.ud_voice, pair.ud_reports = _voice(tokens, i.head, j.head, one, other), _reports(tokens, one, other)
        pair.ud_report_distance = min(abs(other.reports_before - one.reports_before), 4)
        pair.ud_same_form, pair.ud_same_label = one.form == other.form, one.label == other.label
        shortest = min(one.letters, other.letters) * (i.stem != j.stem and max(i.kind, j.kind) != Kind.PRONOUN)
        pair.ud_shared_beginning = _shared_letters(one.beginning, other.beginning, shortest)
        pair.ud_shared_ending = _shared_letters(one.ending, other.ending, shortest)
        pair.ud_head_distance = bucket(abs(j.head - i.head))
