"""Subtitles in SRT or WebVTT. A sentence goes on from cue to cue, until the speaker changes."""

import html
import re

from coref_nb.corpus.prose import Role
from coref_nb.markup.draft import Draft

TIMING = r"(?:\ufeff?\d++[ \t]*+\r?\n)?[ \t]*+\d++:[\d:.,]++[ \t]*+-->.*+\n?"
_CUE = re.compile(
    rf"^(?:(?<![^\n]\n)(?!.*-->)[^\r\n]++\r?\n)?{TIMING}(?P<text>(?:(?!{TIMING})[ \t]*+\S.*+\n?)*+)", re.M
)
_MARK = re.compile(r"<v(?:\.[^\s<>]*+)?\s(?P<voice>[^<>]*+)>|</?\w[^<>]*+>|\{[^{}]*+\}|^(?P<dash>-|>>|&gt;&gt;)", re.M)


def read_subtitles(draft: Draft) -> None:
    source, speaker = re.sub(r"\r(?!\n)", "\n", draft.source), None
    if source.lstrip("\ufeff \r\n").startswith("WEBVTT"):
        draft.mark(0, len(source), Role.HTML)
    for cue in _CUE.finditer(source):
        start, end = cue.start("text"), cue.start("text") + len(cue["text"].rstrip())
        draft.blocks.append(cue.start())
        draft.wholes += [(cue.start(), end), (cue.start(), start)]
        voices = []
        for mark in _MARK.finditer(source, start, end):
            draft.flow(start, mark.start())
            draft.wholes.append(mark.span())
            if mark["dash"] or (mark["voice"] and mark["voice"] != speaker):
                draft.end_paragraph(mark.start())
            if mark["voice"]:
                voices.append(mark)
            start, speaker = mark.end(), mark["voice"] or speaker
        draft.flow(start, end)
        draft.space(end, end)
        stops = [*(voice.start() for voice in voices), end][1:]
        names = (html.unescape(voice["voice"].strip()) for voice in voices)
        draft.turns += zip((voice.end() for voice in voices), stops, names, strict=True)
