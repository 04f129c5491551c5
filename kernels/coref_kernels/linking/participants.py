"""Which participant in a conversation each mention is, and the earlier mentions that this points to."""

import numpy as np

from coref_kernels.discourse.utterances import Evidence, UtteranceKind
from coref_kernels.grammar import THIRD_PERSON, FineType, Relation, among, members
from coref_kernels.jit import Array, kernel
from coref_kernels.linking.salience import Context

ANTECEDENTS = 4
# A name in another place may be a vocative, a byline or a signature.
_ARGUMENTS = members(Relation.NSUBJ, Relation.OBJ, Relation.IOBJ, Relation.OBL, Relation.NMOD, Relation.POSS)
# `speaker_id` is whom the mention stands for, and `other` whom that one talks with; -1 for none.
PARTICIPANT = np.dtype(
    [("speaker_id", "i4"), ("other", "i4"), ("antecedents", "i4", ANTECEDENTS), ("evidence", "u1")], align=True
)


@kernel
def note_participants(context: Context, mentions: Array, attributes: Array, latest: Array, participants: Array) -> None:
    """`participants` starts as -1 throughout. `latest` is room for three mentions of each speaker: the latest
    that stands for them, and the first thing that they talk about in their latest turn and in the one before.
    """
    at_head = context.at_head
    for said in context.utterances:
        for token, speaker_id, other, evidence in (
            (said.hearer, said.hearer_id, said.speaker_id, said.hearer_evidence),
            (said.speaker, said.speaker_id, said.hearer_id, said.speaker_evidence),
        ):
            if token >= 0 and at_head[token, 1] >= 0 and evidence < participants[at_head[token, 1]].evidence:
                own = participants[at_head[token, 1]]
                own.speaker_id, own.other, own.evidence = speaker_id, other, evidence
    last = before = earliest = -1  # the latest three who were said to speak or listen
    for index in range(len(mentions)):
        mention, own = mentions[index], participants[index]
        said, named = context.utterances[context.utterance[mention.head]], -1
        is_argument = among(mention.relation, _ARGUMENTS) or mention.cut_relation == Relation.CONJ + 1
        if mention.fine_type == FineType.I or mention.fine_type == FineType.YOU:
            attributes[index].participant_for = said.speaker_id + 1
        elif is_argument and not mention.predicative and not context.role[mention.head]:
            attributes[index].third_party_for = (said.speaker_id + 1) * (mention.fine_type != FineType.WE)
        if index and mentions[index - 1].document != mention.document:
            last = before = earliest = -1
        is_quoted_participant = said.kind == UtteranceKind.QUOTATION and FineType.I <= mention.fine_type <= FineType.YOU
        if own.speaker_id >= 0 or is_quoted_participant:
            own.antecedents[2], own.antecedents[3] = before, earliest
        if mention.fine_type == FineType.I:
            own.speaker_id, own.other, own.evidence = said.speaker_id, said.hearer_id, said.speaker_evidence
            named = said.speaker
        elif mention.fine_type == FineType.YOU:
            own.speaker_id, own.other, own.evidence = said.hearer_id, said.speaker_id, said.hearer_evidence
            named = said.hearer
        elif own.speaker_id >= 0 and own.evidence < Evidence.ALTERNATION:
            own.antecedents[1], last, before, earliest = last, index, last, before
        if named >= 0 and at_head[named, 1] < index:
            own.antecedents[1] = at_head[named, 1]
        if own.speaker_id >= 0:
            own.antecedents[0], latest[own.speaker_id, 0] = latest[own.speaker_id, 0], index
        elif attributes[index].third_party_for and said.kind > UtteranceKind.QUOTATION:
            topics = latest[said.speaker_id]
            if topics[1] < 0 or mentions[topics[1]].head < said.start:
                topics[1], topics[2] = index, topics[1]
            own.antecedents[0] = topics[2] if among(mention.fine_type, THIRD_PERSON) else -1
