"""What names, speakers and grammar settle about a document's mentions, before any link is scored."""

from typing import NamedTuple

import numpy as np

from coref_kernels.base.records import copied, filled
from coref_kernels.discourse.utterances import Role, UtteranceKind
from coref_kernels.grammar import FineType, Kind
from coref_kernels.jit import Array
from coref_kernels.linking.binding import find_arguments
from coref_kernels.linking.entities import NODE, RIVAL, Entities
from coref_kernels.linking.informing import find_naming_heads, inform_mentions
from coref_kernels.linking.parties import PARTY, note_parties
from coref_kernels.linking.roles import ROLES, Setting, note_traits
from coref_kernels.linking.ties import PAIR, PAIRS_PER_MENTION, apply_pairs, pair_arguments, pair_names, pair_parties
from coref_kernels.linking.traits import TRAITS
from coref_nb.base.ragged import any_in_group
from coref_nb.discourse.names import names_of
from coref_nb.discourse.speech import speech_of
from coref_nb.language.cues import CUES
from coref_nb.mentions.mention_set import MentionSet

_THIRD_PARTY = -1  # in place of a voice, so it differs from them all


class Grounds(NamedTuple):
    setting: Setting
    roles: Array  # ROLES per mention
    parties: Array  # PARTY per mention
    entities: Entities  # to copy before decoding
    pairs: Array  # the ties and the pairs kept apart


def informed(candidates: MentionSet) -> MentionSet:
    """With the genders and classes that the document's names show, and the columns `name_row` and `is_needed`."""
    text, rows = candidates.text, copied(candidates.rows)
    names, utterances = names_of(text), speech_of(text).utterances
    name_rows, needed = np.full(len(rows), -1, np.int32), np.zeros(len(text.tokens) + 1, np.bool_)
    needed[utterances["speaker"]] = needed[utterances["hearer"]] = True
    inform_mentions(text.tokens, names.rows, names.name_at, needed.copy(), rows, name_rows, needed)
    return MentionSet(text, rows, {**candidates.columns, "name_row": name_rows, "is_needed": needed[candidates.head]})


def name_rows(mentions: MentionSet) -> Array:
    return (mentions if "name_row" in mentions.columns else mentions.once(informed))["name_row"]


def grounds_of(mentions: MentionSet) -> Grounds:
    grounds: Grounds = mentions.once(_grounds)
    return grounds


def _grounds(mentions: MentionSet) -> Grounds:
    text, count = mentions.text, len(mentions)
    names, speech, cues = names_of(text).rows, speech_of(text), CUES.of(text.corpus.strings)
    arguments, at_head = np.full((len(text.tokens), 3), -1, np.int32), np.full((len(text.tokens), 2), -1, np.int32)
    find_arguments(text.tokens, cues, arguments)
    setting = Setting(text.tokens, cues, arguments, speech.utterance, speech.role, speech.utterances)
    entities, roles = (
        Entities(np.zeros(count, NODE), np.zeros(count, TRAITS), np.zeros(0, RIVAL), names),
        np.zeros(count, ROLES),
    )
    note_traits(setting, mentions.rows, name_rows(mentions), entities, roles, at_head)
    if text.corpus.hearers is not None:
        _tell_parties_apart(mentions, text.corpus.hearers, entities.traits)
    pairs = np.empty(PAIRS_PER_MENTION * count + len(speech.utterances) + 1, PAIR)
    rows, probabilities = mentions.rows, mentions["mention_probability"]
    found = pair_names(rows, probabilities, entities, np.full((len(names), 2), -1, np.int32), pairs)
    parties = filled(count, PARTY, 255)
    note_parties(setting, rows, at_head, np.full(2 * len(speech.utterances), -1, np.int32), parties)
    latest = np.full((2 * len(speech.utterances), 3), -1, np.int32)
    found += pair_parties(setting, rows, probabilities, at_head, latest, pairs[found:])
    pairs = pairs[: found + pair_arguments(setting, rows, entities.nodes, at_head, pairs[found:])]
    entities = entities._replace(rivals=np.zeros(2 * len(pairs), RIVAL))
    apply_pairs(entities, pairs)
    return Grounds(setting, roles, parties, entities, pairs)


def _tell_parties_apart(mentions: MentionSet, hearers: Array, traits: Array) -> None:
    """Where a chat's roles give the hearers, *you* is no *I* but the hearer's, and whoever is talked about is none."""
    speech, rows, head = speech_of(mentions.text), mentions.rows, mentions.head
    said, fine_type = speech.utterances[speech.utterance[head]], rows["fine_type"]
    is_chat = any_in_group(hearers != 0, mentions.corpus.document_tokens)[rows["document"]]
    is_chat &= said["kind"] == UtteranceKind.GIVEN
    is_name = (rows["kind"] == Kind.NAME) & (speech.role[head] == Role.ORDINARY) & (rows["predicative"] == 0)
    traits["speaker"][is_chat & (is_name | (fine_type == FineType.HE) | (fine_type == FineType.SHE))] = _THIRD_PARTY
    is_hearer = is_chat & (fine_type == FineType.YOU) & (hearers[head] != 0)
    traits["speaker"][is_hearer] = said["hearer_voice"][is_hearer] + 1


def naming_heads(mentions: MentionSet) -> Array:
    """Each mention's head, or the last word of the name beside it: the Ada of "my sister Ada"."""
    if "name_row" not in mentions.columns:
        return mentions.head
    heads = np.empty(len(mentions), np.int32)
    find_naming_heads(mentions.rows, mentions["name_row"], names_of(mentions.text).rows, heads)
    return heads
