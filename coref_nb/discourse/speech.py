"""Who says each token of a text, and to whom."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from coref_kernels.discourse import cues as cue
from coref_kernels.discourse import utterances
from coref_kernels.discourse.attribution import read_tags
from coref_kernels.discourse.conversation import follow_conversations
from coref_kernels.discourse.letters import DEEPEST_REPLY, MESSAGE, link_replies, may_have_letters, read_letters
from coref_kernels.discourse.participants import identify_participants
from coref_kernels.discourse.quotations import DEEPEST, OPEN_QUOTATION, pair_marks
from coref_kernels.discourse.turns import LABEL, find_labels, find_listeners, may_have_labels
from coref_kernels.discourse.utterances import GIVEN_ID, UTTERANCE, Evidence, SpeechRole, UtteranceKind, drafts
from coref_kernels.discourse.vocatives import find_vocatives
from coref_kernels.grammar import Tag, WordClass, flags_by_code
from coref_kernels.jit import Array
from coref_nb.base.ragged import any_in_group, nowhere, pair_keys, ranges, run_starts
from coref_nb.corpus.columns import Corpus
from coref_nb.discourse.names import Names
from coref_nb.language.speech_words import word_cues

_LONGEST_PREAMBLE = 100  # tokens before the first turn, where nobody speaks twice
_LONGEST_TURN = 3000  # tokens; a label that no other follows so soon claims only its paragraph
_NO_UTTERANCES = np.zeros(0, UTTERANCE)
_GRAMMAR_CUES = flags_by_code(cue.TAG_CUES, Tag), flags_by_code(cue.CLASS_CUES, WordClass)


class Speech(NamedTuple):
    """`speaker` and `hearer` are head tokens, or -1. Equal ids are one person, and no id is in two documents.

    Where `speaker` is a pronoun, `known_as` may be another token for the same person.
    """

    utterance: Array  # int32 per token: the innermost row of `utterances` that holds it
    role: Array  # uint8 SpeechRole per token
    utterances: Array  # UTTERANCE rows in order of start, the outer first

    @property
    def has_turns(self) -> bool:
        """Whether any utterance is a turn or a letter."""
        return max(self.utterances["kind"].tolist(), default=0) > UtteranceKind.QUOTATION


class _Padded(NamedTuple):
    """A text as the kernels of speech see it. Until `unpad`, every token number counts the padding."""

    tokens: Array
    cues: Array
    found: int  # all the cues together
    places: Array  # of the text's own tokens
    start: Array  # per document
    end: Array
    sentence_start: Array
    sentence_end: Array


def find_speech(corpus: Corpus, own_tokens: Array, knowledge: Array, names: Names) -> Speech:
    padded = _padded(corpus, own_tokens, knowledge, names)
    tokens, cues = padded.tokens, padded.cues
    role, utterance = np.zeros(len(tokens), np.uint8), nowhere(len(tokens), np.int32)
    given = _given_turns(corpus, own_tokens, padded)
    turns = _in_order(given, _labelled_turns(padded, given, role))
    rows = _in_order(_narrations(padded), turns, _letters(padded, turns, role))
    utterances.nest(rows, utterance)
    quotations = _quotations(corpus, padded, utterance, rows)
    if len(quotations):
        rows = _in_order(rows, quotations)
        utterances.nest(rows, utterance)
        read_tags(tokens, cues, rows)
    if np.count_nonzero(rows["kind"]):
        find_vocatives(tokens, cues, utterance, rows, role)
    if len(turns):
        _find_listeners(padded, rows)
        _note_given_hearers(corpus, own_tokens, padded, rows)
    if len(quotations) or np.count_nonzero(rows["hearer"] >= 0):
        identify_participants(tokens, *names, rows)
    if len(quotations):
        follow_conversations(tokens, cues, rows)
    numbers, keys = {0: -1}, chain(*zip(rows["speaker_id"].tolist(), rows["hearer_id"].tolist(), strict=True))
    utterances.unpad(tokens, rows, np.array([numbers.setdefault(key, len(numbers) - 1) for key in keys], np.int32))
    return Speech(utterance[padded.places], role[padded.places], rows)


def note_quotations(speech: Speech, tokens: Array) -> None:
    """Give each token the number of its outermost quotation, and the speaker that a tag names."""
    is_quotation = speech.utterances["kind"] == UtteranceKind.QUOTATION.value
    if not np.count_nonzero(is_quotation):
        return
    outer = speech.utterances[is_quotation & ~is_quotation[speech.utterances["parent"]]]
    inside, lengths = ranges(outer["start"], outer["end"]), outer["end"] - outer["start"]
    tokens["quote"][inside] = np.repeat(np.arange(1, len(outer) + 1), lengths)
    speakers = np.where(outer["speaker_evidence"] <= Evidence.CONTINUED.value, outer["speaker"], -1)
    tokens["voice"][inside] = np.maximum(tokens["voice"][inside], np.repeat(speakers, lengths))


def _padded(corpus: Corpus, own_tokens: Array, knowledge: Array, names: Names) -> _Padded:
    size = corpus.token_count + cue.PADDING * (len(corpus) + 1)
    tokens, cues = np.zeros(size, cue.PADDED_TOKEN), np.full(size, cue.BOUNDARY)
    places = np.empty(corpus.token_count, np.int64)
    documents, sentences = np.zeros((2, len(corpus)), np.int32), np.empty((2, len(corpus.starts_paragraph)), np.int32)
    cue.pad_tokens(own_tokens, corpus.strings.offsets, tokens, places, documents, sentences)
    of_words = word_cues(corpus.strings, knowledge)
    found = cue.mark_cues(own_tokens, of_words, *_GRAMMAR_CUES, corpus.tokens.space_after, names.rows, cues)
    return _Padded(tokens, cues, found, places, documents[0], documents[1], sentences[0], sentences[1])


def _in_order(*parts: Array) -> Array:
    """A part that comes alone must be in order. Of two rows with one span, the one given first is the outer."""
    if len(filled := [part for part in parts if len(part)]) < 2:
        return (*filled, *parts)[0]
    as_bytes = [part.view(f"V{part.itemsize}") for part in parts]  # Joining records field by field is slow.
    rows = np.concatenate(as_bytes).view(UTTERANCE)
    return rows.take(np.lexsort((-rows["end"], rows["start"])))


def _narrations(padded: _Padded) -> Array:
    has_tokens = padded.start < padded.end
    rows = drafts(UtteranceKind.NARRATION, padded.start[has_tokens], padded.end[has_tokens])
    rows["speaker_evidence"] = Evidence.GIVEN.value
    return rows


def _given_turns(corpus: Corpus, own_tokens: Array, padded: _Padded) -> Array:
    if not np.count_nonzero(corpus.tokens.speaker):
        return _NO_UTTERANCES
    speaker = own_tokens["speaker"]
    speaker_id = pair_keys(own_tokens["document"], speaker) | GIVEN_ID
    first, last = _runs(speaker_id)
    rows = drafts(UtteranceKind.GIVEN, padded.places[first], padded.places[last] + 1)
    rows["speaker_id"], rows["speaker_evidence"] = speaker_id[first], Evidence.GIVEN
    return rows[speaker[first] != 0]


def _runs(values: Array) -> tuple[Array, Array]:
    """The first and the last place of each run of equal values."""
    first = np.flatnonzero(run_starts(values))
    return first, np.append(first[1:], len(values)) - 1


def _documents_of(padded: _Padded, rows: Array) -> Array:
    """For each document, whether any of the rows is in it."""
    return np.bincount(padded.tokens["document"][rows["start"]], minlength=len(padded.start)) > 0


def _labelled_turns(padded: _Padded, given: Array, role: Array) -> Array:
    if not may_have_labels(padded.found, padded.cues, padded.sentence_end):
        return _NO_UTTERANCES
    labels = np.empty(len(padded.sentence_start), LABEL)
    labels = labels[: find_labels(padded.tokens, padded.cues, padded.sentence_start, labels)]
    labels = labels[_are_turns(labels, labels["start"] - padded.start[labels["document"]])]
    role[ranges(labels["start"], labels["end"])] = SpeechRole.LABEL
    labels = labels[~_documents_of(padded, given)[labels["document"]]]
    start = labels["start"]
    end = np.minimum(np.append(start, len(role))[1:], padded.end[labels["document"]])
    end = np.where(end - start > _LONGEST_TURN, np.minimum(labels["paragraph_end"], end), end)
    rows = drafts(UtteranceKind.TURN, start, end)
    rows["speaker"], rows["speaker_id"], rows["speaker_evidence"] = labels["head"], labels["speaker_id"], Evidence.LABEL
    return rows


def _are_turns(labels: Array, offset: Array) -> Array:
    """A glossary, a form or a list of headings has the shape of a transcript, but its labels are not people talking."""
    document, speaker_id = labels["document"], np.unique(labels["speaker_id"], return_inverse=True)[1]
    personal, strong, chatty = labels["personal"], ~labels["weak"], labels["chatty"]
    uses, chatty_uses = np.bincount(speaker_id)[speaker_id], np.bincount(speaker_id, chatty)[speaker_id]

    def count(flags: Array) -> Array:
        """In each label's document."""
        return np.bincount(document, flags)[document]

    is_sure = strong & (personal | ((uses > 1) & (2 * chatty_uses > uses)))
    is_likely = is_sure | (personal & (chatty_uses > 0) & (count(personal & (uses > 1)) > 0))
    has_two_speakers = count(is_likely & (np.bincount(speaker_id, is_likely)[speaker_id] < count(is_likely))) > 0
    is_transcript = (
        (has_two_speakers & (count(is_likely & labels["clause"]) > 1))
        | ((count(is_sure) > 0) & (count(strong & chatty) > 1))
        | ((count(is_sure) > 1) & (count(is_sure & chatty) > 0))
        | (count(is_sure & chatty & (offset == 0)) > 0)
    )
    is_transcript &= count(is_likely & ((uses > 1) | (offset <= _LONGEST_PREAMBLE))) > 0
    return np.asarray(is_transcript & (is_likely | (strong & (chatty_uses > 0))))


def _letters(padded: _Padded, turns: Array, role: Array) -> Array:
    """A transcript is no letter, whatever greetings it holds."""
    if not may_have_letters(padded.found, padded.cues, padded.sentence_start, padded.sentence_end):
        return _NO_UTTERANCES
    is_free = ~_documents_of(padded, turns)[padded.tokens["document"][padded.sentence_start]]
    starts, ends = padded.sentence_start[is_free], padded.sentence_end[is_free]
    messages, message_of = np.zeros(len(starts), MESSAGE), np.empty(len(starts), np.int32)
    current = np.full(DEEPEST_REPLY, -1)
    messages = messages[: read_letters(padded.tokens, padded.cues, starts, messages, message_of, current, role)]
    if not messages["is_letter"].any():
        return _NO_UTTERANCES
    nameless = drafts(UtteranceKind.LETTER, messages["start"], messages["start"])
    np.copyto(messages["speaker_id"], nameless["speaker_id"], where=messages["speaker"] < 0)
    link_replies(messages)
    first, last = _runs(message_of)
    rows, found = drafts(UtteranceKind.LETTER, starts[first], ends[last]), messages[message_of[first]]
    for name in ("speaker", "speaker_id", "speaker_evidence", "hearer", "hearer_id", "hearer_evidence"):
        rows[name] = found[name]
    return rows[found["is_letter"]]


def _quotations(corpus: Corpus, padded: _Padded, frame: Array, frames: Array) -> Array:
    cues = padded.cues
    if not padded.found & cue.QUOTE:
        return _NO_UTTERANCES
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
    first_turns = np.unique(rows["speaker_id"][turns], return_index=True)[1]
    find_listeners(padded.tokens, padded.cues, turns, np.bincount(narration[first_turns])[narration] == 2, rows)


def _note_given_hearers(corpus: Corpus, own_tokens: Array, padded: _Padded, rows: Array) -> None:
    if (hearers := corpus.hearers) is None:
        return
    first = np.searchsorted(padded.places, rows["start"])
    told = np.flatnonzero((rows["kind"] == UtteranceKind.GIVEN) & (hearers[first] != 0))
    tokens = own_tokens[first[told]]
    rows["hearer_id"][told] = pair_keys(tokens["document"], tokens["next_speaker"]) | GIVEN_ID
    rows["hearer_evidence"][told] = Evidence.LABEL.value
