"""Who says each token of a text, and to whom."""

import functools
from typing import NamedTuple

import numpy as np

from coref_kernels.base.repeats import number_by_appearance
from coref_kernels.discourse import cues as cue
from coref_kernels.discourse.attribution import read_tags
from coref_kernels.discourse.conversation import follow_conversations
from coref_kernels.discourse.letters import DEEPEST_REPLY, MESSAGE, link_replies, may_have_letters, read_letters
from coref_kernels.discourse.parties import identify_parties
from coref_kernels.discourse.quotations import DEEPEST, OPEN_QUOTATION, pair_marks
from coref_kernels.discourse.turns import LABEL, find_labels, find_listeners, may_have_labels
from coref_kernels.discourse.utterances import (
    DRAFT,
    GIVEN_VOICE,
    UTTERANCE,
    Evidence,
    Role,
    UtteranceKind,
    drafts,
    nameless_voices,
    nest,
    unpad,
)
from coref_kernels.discourse.vocatives import find_vocatives
from coref_kernels.grammar import Tag, WordClass
from coref_kernels.jit import Array
from coref_nb.base.ragged import any_in_group, owners, pair_keys, ranges, run_starts
from coref_nb.discourse.names import names_of
from coref_nb.language.speech_words import word_cues
from coref_nb.mentions.token_facts import Text

_LONGEST_PREAMBLE = 100  # tokens before the first turn, where nobody speaks twice
_LONGEST_TURN = 3000  # tokens; a label that no other follows so soon claims only its paragraph
_NO_DRAFTS = np.zeros(0, DRAFT)


class Speech(NamedTuple):
    """`speaker` and `hearer` are head tokens, or -1. Equal voices are one person; no voice is in two documents.

    Where `speaker` is a pronoun, `known_as` may be another token for the same person.
    """

    utterance: Array  # int32 per token: the innermost row of `utterances` that holds it
    role: Array  # uint8 Role per token
    utterances: Array  # UTTERANCE rows in order of start, the outer first


class _Padded(NamedTuple):
    """A text as the kernels of speech see it. Until `_finished`, every token number counts the padding."""

    tokens: Array
    cues: Array
    places: Array  # of the text's own tokens
    start: Array  # per document
    end: Array
    sentence_start: Array
    sentence_end: Array


def speech_of(text: Text) -> Speech:
    speech: Speech = text.once(_find_speech)
    return speech


def _find_speech(text: Text) -> Speech:
    padded = _padded(text)
    tokens, cues = padded.tokens, padded.cues
    role, utterance = np.zeros(len(tokens), np.uint8), np.full(len(tokens), -1, np.int32)
    given = _given_turns(text, padded)
    turns = _in_order(given, _labelled_turns(padded, given, role))
    rows = _in_order(_narrations(padded), turns, _letters(padded, turns, role))
    nest(rows, utterance)
    quotations = _quotations(text, padded, utterance, rows)
    if len(quotations):
        rows = _in_order(rows, quotations)
        nest(rows, utterance)
        read_tags(tokens, cues, rows)
    if rows["kind"].any() or (tokens["word_class"] == WordClass.YOU.value).any():
        find_vocatives(tokens, cues, utterance, rows, role)
    if len(turns):
        _find_listeners(padded, rows)
        _note_given_hearers(text, padded, rows)
    if len(quotations) or (rows["hearer"] >= 0).any():
        names = names_of(text)
        identify_parties(tokens, *names, utterance, np.empty(len(names.rows), np.int64), rows)
    if len(quotations):
        follow_conversations(tokens, cues, rows)
    return Speech(utterance[padded.places], role[padded.places], _finished(padded, rows))


def _padded(text: Text) -> _Padded:
    corpus = text.corpus
    size = corpus.token_count + cue.PADDING * (len(corpus) + 1)
    tokens, cues = np.zeros(size, cue.PADDED_TOKEN), np.full(size, cue.BOUNDARY)
    places = np.empty(corpus.token_count, np.int64)
    cue.pad_tokens(text.tokens, corpus.strings.offsets, tokens, places)
    of_words = word_cues(corpus.strings, text.knowledge)
    cue.mark_cues(text.tokens, of_words, *_grammar_cues(), corpus.tokens.space_after, cues)
    cue.mark_names(names_of(text).rows, cues)
    shift, sentences = np.arange(cue.PADDING, size - len(places), cue.PADDING, dtype=np.int32), corpus.sentence_tokens
    start, end = corpus.document_tokens[:-1] + shift, corpus.document_tokens[1:] + shift
    shift = shift.take(owners(corpus.document_sentences))
    return _Padded(tokens, cues, places, start, end, sentences[:-1] + shift, sentences[1:] + shift)


@functools.cache
def _grammar_cues() -> tuple[Array, ...]:
    return tuple(
        np.array([sum(bit for bit, mask in masks.items() if mask >> code & 1) for code in codes], np.int64)
        for masks, codes in ((cue.TAG_CUES, Tag), (cue.CLASS_CUES, WordClass))
    )


def _in_order(*parts: Array) -> Array:
    """A part that comes alone must be in order. Of two rows with one span, the one given first is the outer."""
    if len(filled := [part for part in parts if len(part)]) < 2:
        return (*filled, *parts)[0]
    as_bytes = [part.view(f"V{part.itemsize}") for part in parts]  # Joining records field by field is slow.
    rows = np.concatenate(as_bytes).view(DRAFT)
    return rows.take(np.lexsort((-rows["end"], rows["start"])))


def _narrations(padded: _Padded) -> Array:
    has_tokens = padded.start < padded.end
    rows = drafts(UtteranceKind.NARRATION, padded.start[has_tokens], padded.end[has_tokens])
    rows["speaker_evidence"] = Evidence.GIVEN.value
    return rows


def _given_turns(text: Text, padded: _Padded) -> Array:
    if not text.corpus.tokens.speaker.any():
        return _NO_DRAFTS
    speaker = text.tokens["speaker"]
    voice = pair_keys(text.tokens["document"], speaker) | GIVEN_VOICE
    first, last = _runs(voice)
    rows = drafts(UtteranceKind.GIVEN, padded.places[first], padded.places[last] + 1)
    rows["voice"], rows["speaker_evidence"], rows["body"] = voice[first], Evidence.GIVEN, rows["start"]
    return rows[speaker[first] != 0]


def _runs(values: Array) -> tuple[Array, Array]:
    """The first and the last place of each run of equal values."""
    first = np.flatnonzero(run_starts(values))
    return first, np.append(first[1:], len(values)) - 1


def _documents_of(padded: _Padded, rows: Array) -> Array:
    """For each document, whether any of the rows is in it."""
    return np.bincount(padded.tokens["document"][rows["start"]], minlength=len(padded.start)) > 0


def _labelled_turns(padded: _Padded, given: Array, role: Array) -> Array:
    if not may_have_labels(padded.cues, padded.sentence_end):
        return _NO_DRAFTS
    labels = np.empty(len(padded.sentence_start), LABEL)
    labels = labels[: find_labels(padded.tokens, padded.cues, padded.sentence_start, labels)]
    labels = labels[_are_turns(labels, labels["start"] - padded.start[labels["document"]])]
    role[ranges(labels["start"], labels["end"])] = Role.LABEL
    labels = labels[~_documents_of(padded, given)[labels["document"]]]
    start = labels["start"]
    end = np.minimum(np.append(start, len(role))[1:], padded.end[labels["document"]])
    end = np.where(end - start > _LONGEST_TURN, np.minimum(labels["paragraph_end"], end), end)
    rows = drafts(UtteranceKind.TURN, start, end)
    rows["speaker"], rows["voice"], rows["speaker_evidence"] = labels["head"], labels["voice"], Evidence.LABEL
    rows["body"] = labels["end"]
    return rows


def _are_turns(labels: Array, offset: Array) -> Array:
    """A glossary, a form or a list of headings has the shape of a transcript, but its labels are not people talking."""
    document, voice = labels["document"], np.unique(labels["voice"], return_inverse=True)[1]
    personal, strong, chatty = labels["personal"], ~labels["weak"], labels["chatty"]
    uses, chatty_uses = np.bincount(voice)[voice], np.bincount(voice, chatty)[voice]

    def count(flags: Array) -> Array:
        """In each label's document."""
        return np.bincount(document, flags)[document]

    is_sure = strong & (personal | ((uses > 1) & (2 * chatty_uses > uses)))
    is_likely = is_sure | (personal & (chatty_uses > 0) & (count(personal & (uses > 1)) > 0))
    has_two_voices = count(is_likely & (np.bincount(voice, is_likely)[voice] < count(is_likely))) > 0
    is_transcript = (
        (has_two_voices & (count(is_likely & labels["clause"]) > 1))
        | ((count(is_sure) > 0) & (count(strong & chatty) > 1))
        | ((count(is_sure) > 1) & (count(is_sure & chatty) > 0))
        | (count(is_sure & chatty & (offset == 0)) > 0)
    )
    is_transcript &= count(is_likely & ((uses > 1) | (offset <= _LONGEST_PREAMBLE))) > 0
    return np.asarray(is_transcript & (is_likely | (strong & (chatty_uses > 0))))


def _letters(padded: _Padded, turns: Array, role: Array) -> Array:
    """A transcript is no letter, whatever greetings it holds."""
    if not may_have_letters(padded.cues, padded.sentence_start, padded.sentence_end):
        return _NO_DRAFTS
    is_free = ~_documents_of(padded, turns)[padded.tokens["document"][padded.sentence_start]]
    starts, ends = padded.sentence_start[is_free], padded.sentence_end[is_free]
    messages, message_of = np.zeros(len(starts), MESSAGE), np.empty(len(starts), np.int32)
    current = np.full(DEEPEST_REPLY, -1)
    messages = messages[: read_letters(padded.tokens, padded.cues, starts, messages, message_of, current, role)]
    if not messages["is_letter"].any():
        return _NO_DRAFTS
    nameless = messages["speaker"] < 0
    messages["voice"][nameless] = nameless_voices(UtteranceKind.LETTER, messages["start"][nameless])
    link_replies(messages)
    first, last = _runs(message_of)
    rows, found = drafts(UtteranceKind.LETTER, starts[first], ends[last]), messages[message_of[first]]
    for name in ("speaker", "voice", "speaker_evidence", "hearer", "hearer_voice", "hearer_evidence"):
        rows[name] = found[name]
    return rows[found["is_letter"]]


def _quotations(text: Text, padded: _Padded, frame: Array, frames: Array) -> Array:
    corpus, cues = text.corpus, padded.cues
    if not np.bitwise_or.reduce(cues) & cue.QUOTE:
        return _NO_DRAFTS
    is_place = cues & (cue.QUOTE | cue.PARAGRAPH) != 0
    is_place[frames["start"]] = is_place[frames["end"]] = True
    places = np.flatnonzero(is_place)
    found = np.empty((np.count_nonzero(cues[places] & cue.QUOTE), 2), np.int32)
    # A tokenised corpus may have a space after every token.
    is_spaced = any_in_group(~corpus.tokens.space_after, corpus.document_tokens)[padded.tokens["document"][places]]
    found = found[: pair_marks(cues, places, frame, is_spaced, np.empty(DEEPEST, OPEN_QUOTATION), found)]
    return drafts(UtteranceKind.QUOTATION, *found.T)


def _find_listeners(padded: _Padded, rows: Array) -> None:
    turns = np.flatnonzero((rows["kind"] == UtteranceKind.TURN) | (rows["kind"] == UtteranceKind.GIVEN))
    narration = rows["parent"][turns]
    first_turns = np.unique(rows["voice"][turns], return_index=True)[1]
    find_listeners(padded.tokens, padded.cues, turns, np.bincount(narration[first_turns])[narration] == 2, rows)


def _note_given_hearers(text: Text, padded: _Padded, rows: Array) -> None:
    if (hearers := text.corpus.hearers) is None:
        return
    first = np.searchsorted(padded.places, rows["start"])
    told = np.flatnonzero((rows["kind"] == UtteranceKind.GIVEN) & (hearers[first] != 0))
    tokens = text.tokens[first[told]]
    rows["hearer_voice"][told] = pair_keys(tokens["document"], tokens["next_speaker"]) | GIVEN_VOICE
    rows["hearer_evidence"][told] = Evidence.LABEL.value


def _finished(padded: _Padded, rows: Array) -> Array:
    utterances, voices = np.zeros(len(rows), UTTERANCE), np.zeros(1 + 2 * len(rows), np.int64)
    voices[1::2], voices[2::2] = rows["voice"], rows["hearer_voice"]
    unpad(padded.tokens, rows, number_by_appearance(voices), utterances)
    return utterances
