"""Features that compare an anaphor with the whole entity that a first pass built before it."""

import numpy as np

from coref_kernels.features.discourse import Match, NameOverlap, match, name_overlap
from coref_kernels.features.surface import overlap
from coref_kernels.grammar import FineType, Form, Kind, Relation, among, bucket, members, record_of_bytes
from coref_kernels.jit import Array, helper, kernel, max, min
from coref_kernels.linking.arcs import ROOT
from coref_kernels.linking.shortlist import Shortlist

ENTITY = record_of_bytes(
    *("entity_probability", "entity_rank", "entity_size", "entity_start", "entity_kinds", "entity_pronouns"),
    *("entity_gender", "entity_number", "entity_class", "entity_sentence_distance", "entity_mention_distance"),
    *("entity_last_relation", "entity_last_type", "entity_recent_mentions", "entity_recent_subjects"),
    *("entity_match", "entity_name_overlap", "entity_containment", "entity_binding", "entity_speaker"),
    *("entity_voice", "followers_match"),
)
_MEMBERS_COMPARED = 8
_RECENT_SENTENCES = 3
_ARGUMENTS = members(Relation.NSUBJ, Relation.OBJ, Relation.IOBJ, Relation.OBL)
_SPEAKER_AND_HEARER = members(FineType.I, FineType.YOU)


@helper
def _note_recent_members(
    tokens: Array, mentions: Array, states: Array, member: int, j: np.record, pair: np.record
) -> None:
    recent = subjects = 0
    pair.entity_binding = pair.entity_speaker = pair.entity_voice = 0
    for _ in range(_MEMBERS_COMPARED):
        if member < 0:
            break
        i = mentions[member]
        if j.sentence - i.sentence <= _RECENT_SENTENCES:
            recent, subjects = recent + 1, subjects + (i.relation == Relation.NSUBJ)
        if j.start < i.end:
            pair.entity_binding |= 1
        elif i.governor == j.governor and among(i.relation, _ARGUMENTS) and among(j.relation, _ARGUMENTS):
            pair.entity_binding |= 4 if j.form == Form.REFLEXIVE else 2
        if among(i.fine_type, _SPEAKER_AND_HEARER) and among(j.fine_type, _SPEAKER_AND_HEARER):
            same_voice = i.speaker == j.speaker and tokens[i.head].quote == tokens[j.head].quote
            pair.entity_speaker |= 1 << (2 * same_voice + (i.fine_type == j.fine_type))
        pair.entity_voice |= (tokens[j.head].voice == i.head) + 2 * (tokens[i.head].voice == j.head)
        member = states[member].previous
    pair.entity_recent_mentions, pair.entity_recent_subjects = min(recent, 5), min(subjects, 3)


@helper
def _note_nominal_members(
    tokens: Array, mentions: Array, states: Array, member: int, j: np.record, pair: np.record
) -> None:
    pair.entity_match, pair.entity_name_overlap = Match.NONE.value, NameOverlap.NOT_NAMES.value
    words = np.uint64(0)
    for _ in range(_MEMBERS_COMPARED):
        member = states[member].last_nominal if member >= 0 else -1
        if member < 0:
            break
        i = mentions[member]
        pair.entity_match = max(pair.entity_match, match(i, j))
        pair.entity_name_overlap = max(pair.entity_name_overlap, name_overlap(tokens, i, j))
        words |= i.words
        member = states[member].previous
    pair.entity_containment = overlap(words, j.words)


@kernel
def compare_with_entities(tokens: Array, mentions: Array, shortlist: Shortlist, pairs: Array) -> None:
    states, arcs = shortlist.states, shortlist.arcs
    for anaphor in range(len(mentions)):
        j, followers = mentions[anaphor], shortlist.followers[anaphor]
        for arc in range(arcs.offsets[anaphor], arcs.offsets[anaphor + 1]):
            if arcs.antecedent[arc] == ROOT:
                continue
            latest, pair = np.int64(shortlist.latest[arc]), pairs[arc]
            state, i = states[latest], mentions[latest]
            pair.entity_probability = int(np.sqrt(shortlist.probability[arc]) * 10)
            pair.entity_rank = arc - arcs.offsets[anaphor]
            pair.entity_size, pair.entity_start = bucket(state.size), mentions[state.first].fine_type
            pair.entity_kinds, pair.entity_pronouns = state.kinds, state.pronouns
            pair.entity_gender, pair.entity_number, pair.entity_class = state.genders, state.numbers, state.classes
            pair.entity_sentence_distance = bucket(j.sentence - i.sentence)
            pair.entity_mention_distance = bucket(anaphor - latest - 1)
            pair.entity_last_relation, pair.entity_last_type = i.relation, i.fine_type
            _note_recent_members(tokens, mentions, states, latest, j, pair)
            _note_nominal_members(tokens, mentions, states, latest, j, pair)
            pair.followers_match = 0
            if followers.first_nominal >= 0 and j.kind == Kind.PRONOUN and state.last_nominal >= 0:
                pair.followers_match = 1 + match(mentions[state.last_nominal], mentions[followers.first_nominal])
            elif followers.pronouns != 0 and state.pronouns != 0:
                pair.followers_match = 10 + (followers.pronouns & state.pronouns != 0)
