"""Pair features from names, speakers and grammar, which see each mention with all that is tied to it."""

from enum import IntEnum

import numpy as np

from coref_kernels.discourse.name_clash import Clash, names_clash
from coref_kernels.discourse.utterances import Evidence, UtteranceKind
from coref_kernels.grammar import Kind, Relation, Tag, bucket, record_of_bytes
from coref_kernels.jit import Array, helper, kernel, max, min
from coref_kernels.linking.arcs import ROOT, Arcs
from coref_kernels.linking.compatibility import Compatibility, compatibility
from coref_kernels.linking.entities import Entities
from coref_kernels.linking.salience import Context

COHESION = record_of_bytes(
    *("fit", "name_relation", "clause_relation", "speech_relation"),
    *("fitting_rank", "subjects_between", "salience_rank", "party_relation"),
)


class NameRelation(IntEnum):
    NEITHER_NAMED, ANTECEDENT_NAMED, ANAPHOR_NAMED, SAME, COMPATIBLE, UNRELATED = range(6)


class ClauseRelation(IntEnum):
    NONE, MAIN_SUBJECT, SAME_SENTENCE, ITS_MAIN_SUBJECT, SUBJECT, OUTER_SUBJECT, SAME_SUBJECT, CATAPHORA = range(8)
    CONJUNCT = 8


class SpeechRelation(IntEnum):
    NARRATION, SAME_UTTERANCE, SAME_VOICE, ANSWERED, OTHER_VOICE, OUT_OF_SPEECH, INTO_SPEECH = range(7)
    SPEAKER, HEARER, OF_ITS_SPEAKER = range(7, 10)


@helper
def _speech_relation(context: Context, i: np.record, j: np.record) -> int:
    one, other = context.utterances[context.utterance[i.head]], context.utterances[context.utterance[j.head]]
    if other.speaker == i.head or other.hearer == i.head:
        return SpeechRelation.SPEAKER.value if other.speaker == i.head else SpeechRelation.HEARER.value
    if one.speaker == j.head:
        return SpeechRelation.OF_ITS_SPEAKER.value
    if context.utterance[i.head] == context.utterance[j.head]:
        return SpeechRelation.SAME_UTTERANCE.value * (one.kind != UtteranceKind.NARRATION)
    if one.speaker_id == other.speaker_id:
        return SpeechRelation.SAME_VOICE.value
    if (one.kind == UtteranceKind.QUOTATION) != (other.kind == UtteranceKind.QUOTATION):
        return SpeechRelation.OUT_OF_SPEECH.value + (other.kind == UtteranceKind.QUOTATION)
    is_answered = one.speaker_id == other.hearer_id or other.speaker_id == one.hearer_id
    return SpeechRelation.OTHER_VOICE.value - is_answered


@helper
def _participant_relation(one: np.record, other: np.record) -> int:
    """Below 4, a bit for each that takes part. Then one participant, two who talk, or others; by their evidence."""
    if min(one.speaker_id, other.speaker_id) < 0:
        return (one.speaker_id >= 0) + 2 * (other.speaker_id >= 0)
    are_talking = one.speaker_id == other.other or one.other == other.speaker_id
    relation = 1 if one.speaker_id == other.speaker_id else 2 if are_talking else 3
    evidence = max(one.evidence, other.evidence)
    doubt = (evidence > Evidence.CONTINUED) + (evidence > Evidence.VOCATIVE) + (evidence > Evidence.ALTERNATION)
    return 4 * relation + doubt


@kernel
def compare_in_cohesion(
    context: Context,
    mentions: Array,
    syntax: Array,
    participants: Array,
    start: Entities,
    arcs: Arcs,
    salience: Array,
    pairs: Array,
) -> None:
    """`salience` is room for a number per arc."""
    nodes, attributes, names = start.nodes, start.attributes, start.names
    for index in range(len(arcs.offsets) - 1):
        first, stop = arcs.offsets[index] + 1, arcs.offsets[index + 1]
        anaphor = arcs.anaphor[first - 1]
        j, role, own = mentions[anaphor], syntax[anaphor], attributes[nodes[anaphor].root]
        fitting, subjects, subject, best, second = 0, 0, ROOT, 0.0, 0.0
        for arc in range(first, stop):
            antecedent, pair = arcs.antecedent[arc], pairs[arc]
            i, cluster, is_main = mentions[antecedent], nodes[antecedent].root, syntax[antecedent].is_main_subject
            other = attributes[cluster]
            pair.fit, pair.speech_relation = compatibility(names, other, own), _speech_relation(context, i, j)
            pair.name_relation = (other.name >= 0) + 2 * (own.name >= 0)
            if pair.name_relation == NameRelation.SAME and names[other.name].identity != names[own.name].identity:
                pair.name_relation += 1 + (names_clash(names[other.name], names[own.name]) != Clash.COMPATIBLE)
            pair.party_relation = _participant_relation(participants[antecedent], participants[anaphor])
            relation = is_main + 2 * (i.sentence == j.sentence)
            if syntax[antecedent].postcedent == anaphor:
                relation = ClauseRelation.CATAPHORA.value
            elif i.end + 1 == j.start and context.tokens[i.end].tag == Tag.CC:
                relation = ClauseRelation.CONJUNCT.value
            elif role.subject == antecedent or role.outer_subject == antecedent:
                relation = ClauseRelation.SUBJECT.value + (role.subject != antecedent)
            elif role.subject >= 0 and syntax[antecedent].subject == role.subject:
                relation = ClauseRelation.SAME_SUBJECT.value
            pair.clause_relation = relation
            fits = (pair.fit > Compatibility.UNLIKELY) & (i.kind != Kind.VERB)
            pair.fitting_rank = (1 + bucket(fitting + 0)) * fits
            pair.subjects_between = min(subjects - (subject == cluster), 2)
            fitting += fits
            is_subject = fits & (i.relation == Relation.NSUBJ) & (i.kind != Kind.PRONOUN) & (cluster != subject)
            subjects, subject = subjects + is_subject, subject + is_subject * (cluster - subject)
            weight = syntax[antecedent].prominence + (i.relation == j.relation) - (arc - first) / 64
            salience[arc] = fits * max(weight, 1) / (1 << min(j.sentence - i.sentence, 20))
            best, second = max(best, salience[arc]), max(second, min(best, salience[arc]))
        for arc in range(first, stop):
            own_salience = salience[arc]
            rank = 1 + (own_salience < best) + (own_salience < second) + (4 * own_salience < best)
            pairs[arc].salience_rank = rank * (own_salience > 0)
