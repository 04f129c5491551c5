"""Stretches of text that have one speaker, and how they nest."""

from enum import IntEnum

import numpy as np

from coref_kernels.discourse.cues import PADDING
from coref_kernels.jit import Array, helper, kernel, max, min


class UtteranceKind(IntEnum):
    NARRATION, QUOTATION, TURN, LETTER, GIVEN = range(5)


class SpeechRole(IntEnum):
    """What a token is part of, if it names a participant to the talk rather than something talked about."""

    ORDINARY, LABEL, GREETING, SIGNATURE, HEADER, VOCATIVE = range(6)


class Evidence(IntEnum):
    """How a speaker or a hearer is known, from certain to not at all."""

    GIVEN = 0  # by the caller; also the narrator
    LABEL = 1  # a turn's label, a greeting, a signature or a header; the other of only two participants
    EXPLICIT = 2  # `said Orla`, `she told Fergus`
    CONTINUED = 3  # another part of the same remark has such a tag
    ACTION = 4  # the subject of the narration beside it, or whom that subject turns to
    VOCATIVE = 5  # called by name: the hearer in this utterance, the speaker in the one before
    ALTERNATION = 6
    GUESS = 7
    NONE = 8


# Until `unpad` numbers them, speaker ids are keys, and 0 is none. Small keys are made from places: see
# `drafts`; a negative one is a noun's or a pronoun's. These bits keep the other sorts apart.
ENCLOSING_ID, IDENTITY_ID, GIVEN_ID, SPELLED_ID = (1 << bit for bit in range(59, 63))
UTTERANCE = np.dtype(
    [("speaker_id", "i8"), ("hearer_id", "i8")]
    + [(name, "i4") for name in ("start", "end", "parent", "speaker", "hearer")]
    + [(name, "u1") for name in ("kind", "speaker_evidence", "hearer_evidence")]
    + [("gender", "u1"), ("hearer_gender", "u1")]
    + [("joined", "?")]  # whether it goes on with the remark of `previous`
    + [("previous", "i4"), ("following", "i4")]  # its neighbours of the same kind and parent
    + [("verb", "i4")]  # of its speech tag
    + [("known_as", "i4")],  # the best token for its speaker: a name, if `speaker` is a pronoun that stands for one
    align=True,
)
_BLANK = np.zeros(1, UTTERANCE)
for _name in ("parent", "speaker", "hearer", "previous", "following", "verb", "known_as"):
    _BLANK[_name] = -1
_BLANK["speaker_evidence"] = _BLANK["hearer_evidence"] = Evidence.NONE


def drafts(kind: UtteranceKind, start: Array, end: Array) -> Array:
    """Utterances of which nothing is known yet, each with a speaker id of its own."""
    rows = _BLANK.repeat(len(start))
    rows["kind"], rows["start"], rows["end"] = kind.value, start, end
    rows["speaker_id"] = start.astype(np.int64) * len(UtteranceKind) + (kind + 1)
    return rows


@helper
def hear(rows: Array, row: int, other: int, evidence: int) -> None:
    """Make the speaker of `other` the hearer of `row`."""
    this, that = rows[row], rows[other]
    this.hearer = that.known_as if that.known_as >= 0 else that.speaker
    this.hearer_id, this.hearer_gender, this.hearer_evidence = that.speaker_id, that.gender, evidence


@kernel
def nest(rows: Array, utterance: Array) -> None:
    """For rows in order of start, the outer first: link parents and neighbours, and give each token its innermost."""
    for index in range(len(rows)):
        row, parent, previous = rows[index], index - 1, -1
        while parent >= 0 and rows[parent].end <= row.start:
            parent, previous = rows[parent].parent, parent
        row.parent, row.previous, row.following = parent, -1, -1
        if parent >= 0:
            row.end = min(row.end, rows[parent].end)
        if parent >= 0 and previous >= 0 and rows[previous].kind == row.kind:
            row.previous, rows[previous].following = previous, index
        for token in range(row.start, row.end):
            utterance[token] = index


@kernel
def unpad(tokens: Array, rows: Array, speaker_ids: Array) -> None:
    """Take the padding out of token numbers. `speaker_ids` has the new numbers of each row's two."""
    for index in range(len(rows)):
        row = rows[index]
        shift = PADDING * (tokens[row.start].document + 1)
        row.start, row.end, row.known_as = row.start - shift, row.end - shift, max(row.known_as - shift, -1)
        row.speaker, row.hearer = max(row.speaker - shift, -1), max(row.hearer - shift, -1)
        row.verb = max(row.verb - shift, -1)
        row.speaker_id, row.hearer_id = speaker_ids[2 * index], speaker_ids[2 * index + 1]
