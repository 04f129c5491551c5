"""Names and forms of address by which a speaker calls the hearer."""

from coref_kernels.discourse import cues as cue
from coref_kernels.discourse.participants import head_of, name_end
from coref_kernels.discourse.utterances import Evidence, SpeechRole, UtteranceKind
from coref_kernels.grammar import Tag
from coref_kernels.jit import Array, kernel, max

_BEFORE = cue.COMMA | cue.DASH | cue.OPENS | cue.GREETING | cue.THANKS | cue.INTERJECTION
_AFTER, _AFTER_OPENING = cue.PAUSE | cue.STOP | cue.QUOTE | cue.SENTENCE, cue.COMMA | cue.STOP | cue.DASH
_MY_DEAR = cue.ENDEARMENT | cue.PARTICIPANT


@kernel
def find_vocatives(tokens: Array, cues: Array, utterance: Array, rows: Array, role: Array) -> None:
    """Mark them. The first name among them is the hearer of its utterance, unless something surer says who is."""
    for start in range(len(tokens)):
        here = cues[start]
        if not here & (cue.CAPITAL | cue.ADDRESS) or not here & (cue.PERSON | cue.ADDRESS | cue.NOUN) or role[start]:
            continue
        is_formula = here & (cue.GREETING | cue.THANKS | cue.HEADING)
        if is_formula and (not here & cue.ADDRESS or cues[start + 1] & cue.CAPITAL):
            continue
        first, row = start, rows[utterance[start]]
        if row.kind == UtteranceKind.NARRATION:
            continue
        while start - first < 3 and not cues[first] & cue.SENTENCE and cues[first - 1] & _MY_DEAR:
            if not cues[first - 1] & cue.ENDEARMENT and tokens[first - 1].tag != Tag.PRPS:
                break
            first -= 1
        opens = cues[first] & cue.SENTENCE or cues[first - 1] & cue.OPENS or role[first - 1] == SpeechRole.LABEL
        if not opens and not cues[first - 1] & _BEFORE:
            continue
        end = max(name_end(cues, start), start + 1)
        if not cues[end] & (_AFTER_OPENING if opens else _AFTER):
            continue
        if not ((here | cues[end - 1]) & (cue.PERSON | cue.ADDRESS)) or here & cue.PARTICIPANT:
            continue
        before = cues[first - 2]
        is_apposed = not opens and before & cue.NOUN and before & (cue.PERSON | cue.CAPITAL)  # my son, Tom
        if (opens and cues[end] & (cue.FULL_STOP | cue.QUESTION)) or (is_apposed and not before & cue.ADDRESS):
            continue
        for at in range(start, end):
            role[at] = SpeechRole.VOCATIVE.value
        is_name = end > start + 1 or not here & (cue.ADDRESS | cue.OATH)
        if is_name and (row.hearer_evidence > Evidence.VOCATIVE or row.hearer_evidence == Evidence.ACTION):
            row.hearer, row.hearer_evidence = head_of(tokens, cues, start, end), Evidence.VOCATIVE.value
