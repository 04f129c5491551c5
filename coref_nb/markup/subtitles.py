"""Subtitles in SRT or WebVTT. A sentence goes on from cue to cue, until the speaker changes."""

import html
import re

from coref_nb.corpus.prose import HTML
from coref_nb.markup.draft import BREAK, Draft

TIMING = r"(?:\ufeff?\d++[ \t]*+\r?\n)?[ \t]*+\d++:[\d:.,]++[ \t]*+-->.*+\n?"
_CUE = re.compile(rf"^(?:(?<![^\r\n]\n)(?!.*-->)\S.*+\n)?{TIMING}((?:(?!{TIMING})[ \t]*+\S.*+\n?)*+)", re.MULTILINE)
_MARK = re.compile(r"<v(?:\.[^\s<>]*+)?\s(?P<voice>[^<>]*+)>|</?\w[^<>]*+>|\{[^{}]*+\}|^(?P<dash>-|>>)", re.MULTILINE)


def read_subtitles(draft: Draft) -> None:
    source, speaker = re.sub(r"\r(?!\n)", "\n", draft.source), None
    draft.roles |= HTML * source.lstrip("\ufeff \r\n").startswith("WEBVTT")
    for cue in _CUE.finditer(source):
        draft.flow(*cue.span(1))
        draft.blocks.append(cue.start())
        draft.wholes += cue.span(), (cue.start(), cue.start(1))
        marks = list(_MARK.finditer(source, *cue.span(1)))
        for mark in marks:
            draft.put(*mark.span(), BREAK * bool(mark["dash"] or mark["voice"] not in (None, speaker)))
            speaker = mark["voice"] or speaker
        voices = [mark for mark in marks if mark["voice"]]
        ends = [*(voice.start() for voice in voices), cue.start() + len(cue[0].rstrip())][1:]
        draft.turns += [(v.end(), end, html.unescape(v["voice"].strip())) for v, end in zip(voices, ends, strict=True)]
