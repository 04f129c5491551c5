"""Names and forms of address by which a speaker calls the hearer."""

from coref_kernels.discourse.cues import (
    ADDRESS,
    CAPITAL,
    COMMA,
    DASH,
    ENDEARMENT,
    FULL_STOP,
    GREETING,
    HEADING,
    INTERJECTION,
    NOUN,
    OATH,
    OPENS,
    PARTICIPANT,
    PAUSE,
    PERSON,
    QUESTION,
    QUOTE,
    SENTENCE,
    STOP,
    THANKS,
)
from coref_kernels.discourse.participants import head_of, name_end
from coref_kernels.discourse.utterances import Evidence, SpeechRole, UtteranceKind
from coref_kernels.grammar import Tag
from coref_kernels.jit import Array, kernel, max

_BEFORE = COMMA | DASH | OPENS | GREETING | THANKS | INTERJECTION


@kernel
def find_vocatives(tokens: Array, cues: Array, utterance: Array, rows: Array, role: Array) -> None:
    """Mark them. The first name among them is the hearer of its utterance, unless something surer says who is."""
    for start in range(len(tokens)):
        if not cues[start] & (CAPITAL | ADDRESS) or not cues[start] & (PERSON | ADDRESS | NOUN) or role[start]:
            continue
        if cues[start] & (GREETING | THANKS | HEADING) and (not cues[start] & ADDRESS or cues[start + 1] & CAPITAL):
            continue
        first, row = start, rows[utterance[start]]
        if row.kind == UtteranceKind.NARRATION:
            continue
        while start - first < 3 and not cues[first] & SENTENCE and cues[first - 1] & (ENDEARMENT | PARTICIPANT):
            if not cues[first - 1] & ENDEARMENT and tokens[first - 1].tag != Tag.PRPS:
                break
            first -= 1
        opens = cues[first] & SENTENCE or cues[first - 1] & OPENS or role[first - 1] == SpeechRole.LABEL
        if not opens and not cues[first - 1] & _BEFORE:
            continue
        end = max(name_end(cues, start), start + 1)
        if not cues[end] & (PAUSE | STOP | QUOTE | SENTENCE) or (opens and not cues[end] & (COMMA | STOP | DASH)):
            continue
        if not ((cues[start] | cues[end - 1]) & (PERSON | ADDRESS)) or cues[start] & PARTICIPANT:
            continue
        is_apposed = not opens and cues[first - 2] & NOUN and cues[first - 2] & (PERSON | CAPITAL)  # my son, Tom
        if (opens and cues[end] & (FULL_STOP | QUESTION)) or (is_apposed and not cues[first - 2] & ADDRESS):
            continue
        for at in range(start, end):
            role[at] = SpeechRole.VOCATIVE.value
        is_name = end > start + 1 or not cues[start] & (ADDRESS | OATH)
        if is_name and (row.hearer_evidence > Evidence.VOCATIVE or row.hearer_evidence == Evidence.ACTION):
            row.hearer, row.hearer_evidence = head_of(tokens, cues, start, end), Evidence.VOCATIVE.value
