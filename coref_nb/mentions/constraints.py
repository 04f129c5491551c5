"""What names, speakers and grammar settle about a document's mentions, before any link is scored."""

from typing import NamedTuple

import numpy as np

from coref_kernels.base.records import filled
from coref_kernels.discourse.utterances import SpeechRole, UtteranceKind
from coref_kernels.grammar import FineType, Kind
from coref_kernels.jit import Array
from coref_kernels.linking.binding import find_arguments
from coref_kernels.linking.compatibility import ANYTHING, ATTRIBUTES, MAN, WOMAN, note_attributes
from coref_kernels.linking.constraints import (
    PAIR,
    PAIRS_PER_MENTION,
    apply_constraints,
    binding_constraints,
    name_constraints,
    speech_constraints,
)
from coref_kernels.linking.entities import CANNOT_LINK, NODE, Entities
from coref_kernels.linking.participants import PARTICIPANT, note_participants
from coref_kernels.linking.salience import INNERMOST, OUTERMOST, SYNTAX, Context, note_syntax
from coref_nb.base.ragged import any_in_group, nowhere
from coref_nb.language.english import WORD_KINDS
from coref_nb.mentions.mention_set import MentionSet

_CLASSES = np.full(len(FineType), ANYTHING, np.uint8)
_CLASSES[[FineType.HE, FineType.SHE]] = MAN, WOMAN
_THIRD_PARTY = -1  # in place of a speaker, so it differs from them all


class Constraints(NamedTuple):
    context: Context
    syntax: Array  # SYNTAX per mention
    participants: Array  # PARTICIPANT per mention
    pairs: Array  # PAIR rows: the must-links and the cannot-links
    entities: Entities  # as the pairs leave them; to copy before decoding


def constraints_of(mentions: MentionSet) -> Constraints:
    constraints: Constraints = mentions.once(_constraints)
    return constraints


def _constraints(mentions: MentionSet) -> Constraints:
    document, rows, probabilities = mentions.text, mentions.rows, mentions["mention_probability"]
    context, entities, names = _context(mentions), lone_entities(mentions), document.names.rows
    syntax, participants = filled(len(rows), SYNTAX, 255), filled(len(rows), PARTICIPANT, 255)
    speakers = 2 * len(context.utterances)
    word_kinds = WORD_KINDS.of(mentions.corpus.strings)
    note_attributes(document.tokens, word_kinds, names, rows, entities.attributes)
    note_syntax(context, rows, entities.attributes, syntax)
    note_participants(context, rows, entities.attributes, nowhere((speakers, 3), np.int32), participants)
    pairs = np.empty(PAIRS_PER_MENTION * len(rows) + speakers + 1, PAIR)
    count = name_constraints(rows, probabilities, names, nowhere((len(names), 2)), pairs)
    count += speech_constraints(context, rows, probabilities, nowhere((speakers, 4)), pairs[count:])
    count += binding_constraints(context, word_kinds, rows, syntax, pairs[count:])
    entities.nodes["postcedent"] = syntax["postcedent"]
    entities = entities._replace(cannot_links=np.zeros(2 * count, CANNOT_LINK))
    apply_constraints(entities, pairs[:count])
    return Constraints(context, syntax, participants, pairs[:count], entities)


def _context(mentions: MentionSet) -> Context:
    tokens, every = mentions.text.tokens, np.arange(len(mentions))
    arguments, at_head = nowhere((len(tokens), 3), np.int32), nowhere((len(tokens), 2))
    find_arguments(tokens, arguments)
    if len(titled := (mentions["naming_head"] != mentions.head).nonzero()[0]):  # "Ada" leads to "chairman Ada Voss".
        at_head[mentions.text.names.rows["first"][mentions["name"][titled]]] = titled[:, None]
        at_head[mentions["naming_head"][titled]] = titled[:, None]
    at_head[mentions.head[::-1], OUTERMOST], at_head[mentions.head, INNERMOST] = every[::-1], every
    return Context(tokens, arguments, at_head, *mentions.text.speech)


def lone_entities(mentions: MentionSet, must_agree: bool = True) -> Entities:
    """An entity for each mention. If they `must_agree`, they have the genders and the speakers that pronouns show."""
    nodes, attributes = np.zeros(len(mentions), NODE), np.zeros(len(mentions), ATTRIBUTES)
    nodes["root"], nodes["size"] = np.arange(len(mentions)), 1
    nodes["antecedent"] = nodes["postcedent"] = attributes["name"] = -1
    attributes["possible"] = attributes["likely"] = _CLASSES.take(mentions["fine_type"]) if must_agree else ANYTHING
    if must_agree and mentions.text.speech.has_turns:
        attributes["speaker"] = _speakers(mentions)
    return Entities(nodes, attributes, np.zeros(0, CANNOT_LINK), mentions.text.names.rows)


def _speakers(mentions: MentionSet) -> Array:
    """The *I* of a labelled turn is its speaker. Where a chat's roles give the hearers, *you* is the hearer, and
    whoever is talked about is neither."""
    speech, hearers = mentions.text.speech, mentions.corpus.hearers
    head, fine_type = mentions.head, mentions["fine_type"]
    said, rows = speech.utterances, speech.utterance[head]
    is_speaker = (fine_type == FineType.I) & (said["kind"][rows] > UtteranceKind.QUOTATION)
    speakers = (said["speaker_id"][rows] + 1) * is_speaker
    if hearers is not None:
        is_chat = any_in_group(hearers != 0, mentions.corpus.document_tokens)[mentions["document"]]
        is_chat &= said["kind"][rows] == UtteranceKind.GIVEN
        is_talked_about = (speech.role[head] == SpeechRole.ORDINARY) & (mentions["predicative"] == 0)
        is_name = (mentions["kind"] == Kind.NAME) & is_talked_about
        speakers[is_chat & (is_name | (fine_type == FineType.HE) | (fine_type == FineType.SHE))] = _THIRD_PARTY
        is_hearer = is_chat & (fine_type == FineType.YOU) & (hearers[head] != 0)
        speakers[is_hearer] = said["hearer_id"][rows[is_hearer]] + 1
    return np.asarray(speakers)
