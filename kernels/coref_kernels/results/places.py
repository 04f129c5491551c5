"""Where each mention is in its own text."""

from coref_kernels.discourse.utterances import SpeechRole, UtteranceKind
from coref_kernels.grammar import Relation, among, members
from coref_kernels.jit import Array, kernel

_CLAUSES = members(Relation.CSUBJ, Relation.CCOMP, Relation.XCOMP, Relation.ADVCL, Relation.ACL, Relation.RELCL)


@kernel
def describe_places(
    tokens: Array,
    first_tokens: Array,
    char_start: Array,
    char_end: Array,
    utterance: Array,
    role: Array,
    utterances: Array,
    mentions: Array,
    table: Array,
) -> None:
    for row in range(len(table)):
        mention, record = mentions[row], table[row]
        first = first_tokens[mention.document]
        record.start, record.end = char_start[mention.start], char_end[mention.end - 1]
        record.head_start, record.head_end = char_start[mention.head], char_end[mention.head]
        record.token_start, record.token_end = mention.start - first, mention.end - first
        record.sentence = tokens[mention.start].sentence - tokens[first].sentence
        record.kind, record.fine_type, record.relation = mention.kind, mention.fine_type, mention.relation
        record.gender, record.semantic_class = mention.gender, mention.semantic_class
        said = utterances[utterance[mention.head]]
        record.quoted, record.voice = said.kind == UtteranceKind.QUOTATION, said.speaker_id
        record.addressed = role[mention.head] != SpeechRole.ORDINARY
        relations = tokens[mention.governor].child_relations if mention.governor >= 0 else 0
        record.is_copular, record.has_clause = among(Relation.COP.value, relations), relations & _CLAUSES != 0
        record.text_tokens = first_tokens[mention.document + 1] - first
