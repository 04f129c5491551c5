"""What is settled before any link is scored: pairs of mentions that must be one entity, and pairs that cannot be."""

import numpy as np

from coref_kernels.discourse.name_records import NAMING, EntityType
from coref_kernels.discourse.utterances import Evidence, SpeechRole, UtteranceKind
from coref_kernels.grammar import VERBS, FineType, Form, Kind, Relation, SemanticClass, Tag, among, members
from coref_kernels.jit import Array, helper, kernel
from coref_kernels.linking.binding import OBJECT, SUBJECT, UNDERSTOOD, commanding_pronoun
from coref_kernels.linking.compatibility import Compatibility
from coref_kernels.linking.entities import Constraint, Entities, cluster_root, entity_compatibility, join
from coref_kernels.linking.salience import INNERMOST, OUTERMOST, Context
from coref_kernels.mentions.describe import joins_speaker

PAIR = np.dtype([("one", "i4"), ("other", "i4"), ("constraint", "u1")], align=True)
PAIRS_PER_MENTION = 7
SPEAKER_EVIDENCE, HEARER_EVIDENCE = Evidence.ACTION.value, Evidence.VOCATIVE.value  # Weaker evidence is a feature.
_ADDRESSED = members(UtteranceKind.QUOTATION, UtteranceKind.TURN, UtteranceKind.LETTER)
_PART_OF_ANOTHER = members(Relation.COMPOUND, Relation.APPOS, Relation.FLAT)
_MAY_COME_FIRST = members(Relation.NSUBJ, Relation.POSS)
_LIKELY_NAME, _LIKELY_I, _LIKELY_YOU = 0.5, 0.05, 0.1  # as mentions; below that the model decides
_WE_SENTENCES = 2
_MARGINS = np.array([0, 4.0, 3.5, 3.0, 4.0, 2.0])  # by Constraint
_TURNS = np.array([1, 0, 2, 2, 2, 2])  # likewise: the order in which they are applied


@helper
def _add(pairs: Array, count: int, one: int, other: int, constraint: Constraint) -> int:
    pairs[count].one, pairs[count].other, pairs[count].constraint = one, other, constraint.value
    return count + (one >= 0 and other >= 0 and one != other)


@kernel
def name_constraints(mentions: Array, probabilities: Array, names: Array, bearers: Array, pairs: Array) -> np.int64:
    """Each name must link to the one before it of its identity. Returns the number of pairs.

    `bearers` is room for each name's likeliest mention, and for the latest mention of its identity.
    """
    count = np.int64(0)
    for index in range(len(mentions)):
        row = mentions[index].name
        if row >= 0 and (bearers[row, 0] < 0 or probabilities[index] > probabilities[bearers[row, 0]]):
            bearers[row, 0] = index
    for index in range(len(mentions)):
        row, mention = mentions[index].name, mentions[index]
        if row < 0 or bearers[row, 0] != index:
            continue
        is_person, identity = names[row].entity_type == EntityType.PERSON, names[row].identity
        stands_alone = is_person and mention.kind == Kind.NAME and not among(mention.relation, _PART_OF_ANOTHER)
        if stands_alone or probabilities[index] >= _LIKELY_NAME:
            count, bearers[identity, 1] = _add(pairs, count, bearers[identity, 1], index, Constraint.NAME), index
    return count


@kernel
def speech_constraints(
    context: Context, mentions: Array, probabilities: Array, latest: Array, pairs: Array
) -> np.int64:
    """*I* must link to its speaker and *you* to its hearer. A speaker cannot link to the *you*, *he* or *she* said.

    `latest` is room for the latest mention of each speaker, and for each utterance's latest *I*, *you* and
    coordination with *I*, which is the *we* that follows.
    """
    count, heads = np.int64(0), context.at_head[:, INNERMOST]
    for said in context.utterances:
        if said.known_as >= 0 and said.speaker >= 0:
            count = _add(pairs, count, heads[said.known_as], heads[said.speaker], Constraint.SPEAKER)
        elif said.speaker >= 0 and said.speaker_evidence <= Evidence.LABEL and heads[said.speaker] >= 0:
            count = _add(pairs, count, latest[said.speaker_id, 0], heads[said.speaker], Constraint.NAME)
            latest[said.speaker_id, 0] = heads[said.speaker]
    for index in range(len(mentions)):
        mention, row = mentions[index], context.utterance[mentions[index].head]
        is_group = joins_speaker(context.tokens, mention)
        if is_group or (mention.fine_type == FineType.WE and latest[row, 3] >= 0):
            if not is_group and mention.sentence - mentions[latest[row, 3]].sentence <= _WE_SENTENCES:
                count = _add(pairs, count, latest[row, 3], index, Constraint.SPEAKER)
            latest[row, 3] = index if is_group else -1
        is_human = FineType.I <= mention.fine_type <= FineType.SHE and mention.fine_type != FineType.WE
        if not is_human and context.role[mention.head] != SpeechRole.VOCATIVE:
            continue
        said, speaker, hearer = context.utterances[row], latest[row, 1], latest[row, 2]
        if said.speaker_evidence <= SPEAKER_EVIDENCE:
            is_mentioned = said.speaker >= 0 and heads[said.speaker] >= 0
            speaker = heads[said.speaker] if is_mentioned else latest[said.speaker_id, 0]
        if said.hearer >= 0 and said.hearer_evidence <= HEARER_EVIDENCE and heads[said.hearer] >= 0:
            hearer = heads[said.hearer]
        if mention.fine_type != FineType.I:
            count = _add(pairs, count, speaker, index, Constraint.CANNOT_LINK)
        elif probabilities[index] >= _LIKELY_I:
            count, latest[row, 1] = _add(pairs, count, speaker, index, Constraint.SPEAKER), index
            if said.speaker_evidence <= SPEAKER_EVIDENCE:
                latest[said.speaker_id, 0] = index
        if mention.fine_type == FineType.YOU and probabilities[index] >= _LIKELY_YOU and among(said.kind, _ADDRESSED):
            count, latest[row, 2] = _add(pairs, count, hearer, index, Constraint.HEARER), index
    return count


@kernel
def binding_constraints(context: Context, word_kinds: Array, mentions: Array, syntax: Array, pairs: Array) -> np.int64:
    """Binding theory's three principles, cataphora, "her name is", and that nothing is its own possessor or part."""
    tokens, arguments, at_head, count = context.tokens, context.arguments, context.at_head, np.int64(0)
    for index in range(len(mentions)):
        mention, outermost = mentions[index], at_head[mentions[index].head, OUTERMOST]
        governor = mention.governor
        if outermost != index and mentions[outermost].coordinated:
            count = _add(pairs, count, outermost, index, Constraint.CANNOT_LINK)
        named = arguments[mention.head, SUBJECT] if mention.predicative and mention.name >= 0 else -1
        if named > 0 and word_kinds[tokens[named].string] == NAMING and tokens[named - 1].tag == Tag.PRPS:
            count = _add(pairs, count, at_head[named - 1, INNERMOST], index, Constraint.NAME)
        if outermost != index or governor < 0:
            continue
        later = np.int64(syntax[index].postcedent)
        if later >= 0 and mentions[later].kind == Kind.NAME and among(mention.relation, _MAY_COME_FIRST):
            if mention.fine_type == FineType.HE or mention.fine_type == FineType.SHE:  # When she woke, Ana sang.
                count = _add(pairs, count, later, index, Constraint.CATAPHORA)
        is_object = Relation.OBJ <= mention.relation <= Relation.IOBJ and mention.form != Form.POSSESSIVE
        is_oblique_reflexive = mention.relation == Relation.OBL and mention.form == Form.REFLEXIVE
        is_object |= is_oblique_reflexive and arguments[governor, OBJECT] < 0
        if mention.relation == Relation.POSS or (mention.relation == Relation.NMOD and mention.kind <= Kind.NOUN):
            count = _add(pairs, count, at_head[governor, INNERMOST], index, Constraint.CANNOT_LINK)
        elif is_object:
            subject = arguments[governor, UNDERSTOOD]
            binder = at_head[subject, OUTERMOST] if subject >= 0 and among(tokens[governor].tag, VERBS) else -1
            if mention.form == Form.REFLEXIVE:  # Principle A
                count = _add(pairs, count, binder, index, Constraint.REFLEXIVE)
            elif not FineType.I <= mention.fine_type <= FineType.YOU:  # Principle B
                count = _add(pairs, count, binder, index, Constraint.CANNOT_LINK)
        if mention.kind <= Kind.NOUN and not mention.predicative and mention.semantic_class == SemanticClass.PERSON:
            pronoun = commanding_pronoun(tokens, arguments, np.int64(mention.head))  # Principle C
            if pronoun >= 0 and context.utterance[pronoun] == context.utterance[mention.head]:
                count = _add(pairs, count, at_head[pronoun, INNERMOST], index, Constraint.CANNOT_LINK)
    return count


@kernel
def apply_constraints(entities: Entities, pairs: Array) -> None:
    """Names join first and outweigh the grammar, which rests on a parse. Other must-links hold unless they clash."""
    nodes, cannot_links, count = entities.nodes, entities.cannot_links, 0
    for turn in range(3):
        for pair in pairs:
            if turn != _TURNS[pair.constraint]:
                continue
            one, other = cluster_root(nodes, np.int64(pair.one)), cluster_root(nodes, np.int64(pair.other))
            if turn == 1 and one != other:
                for own, refused in ((one, other), (other, one)):
                    node = nodes[own]
                    cannot_links[count].mention, cannot_links[count].next = refused, node.first_refused
                    node.first_refused, node.last_refused = count, node.last_refused if node.refused else count
                    node.refused, count = node.refused + 1, count + 1
            elif turn != 1:
                if turn == 0 or one == other or entity_compatibility(entities, one, other) > Compatibility.UNLIKELY:
                    nodes[pair.other].must_link = pair.constraint
                    join(entities, np.int64(pair.one), np.int64(pair.other), _MARGINS[pair.constraint])
    for mention in range(len(nodes)):
        nodes[mention].root = nodes[nodes[mention].root].root
