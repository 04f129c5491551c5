"""Where each mention is in its own text, and how many nouns compete for it."""

from coref_kernels.discourse.utterances import SpeechRole, UtteranceKind
from coref_kernels.grammar import NOUNS, FineType, Kind, NamedEntity, Relation, Tag, among, members
from coref_kernels.jit import Array, kernel

_NEARBY_TOKENS = 40
_INSIDE_PHRASE = members(Relation.COMPOUND, Relation.FLAT)
_LEANS_MASCULINE, _LEANS_FEMININE, _LIKE_A_PERSON = 2, 4, 3
_HE, _SHE, _IT, _THEY = range(4)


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
    nouns: Array,
    table: Array,
) -> None:
    """`nouns` is zeroed. It gets, for each token, the noun phrases before it that each pronoun could stand for."""
    for at in range(len(tokens)):
        token, counts = tokens[at], nouns[at + 1]
        for group in range(4):
            counts[group] = nouns[at, group]
        if not among(token.tag, NOUNS) or among(token.relation, _INSIDE_PHRASE):
            continue
        if token.tag == Tag.NNS or token.tag == Tag.NNPS:
            counts[_THEY] += 1
        elif token.entity != NamedEntity.PERSON and token.animacy <= _LIKE_A_PERSON:
            counts[_IT] += 1
        else:
            counts[_HE] += token.gender < _LEANS_FEMININE
            counts[_SHE] += not 0 < token.gender <= _LEANS_MASCULINE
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
        for group in range(4):
            record.nouns_before[group] = nouns[mention.start, group] - nouns[first, group]
        is_third_person = mention.kind == Kind.PRONOUN and FineType.HE <= mention.fine_type <= FineType.THEY
        record.pronoun_group = mention.fine_type - FineType.HE if is_third_person else _IT
        near = mention.start - _NEARBY_TOKENS if record.token_start > _NEARBY_TOKENS else first
        record.nouns_nearby = nouns[mention.start, record.pronoun_group] - nouns[near, record.pronoun_group]
