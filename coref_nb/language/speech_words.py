"""The marks and the English words by which speech is recognised."""

import numpy as np

from coref_kernels.discourse import cues
from coref_kernels.jit import Array
from coref_nb.corpus.strings import Strings
from coref_nb.language.word_lists import WordList, flags_by_word

_MARKS = {
    cues.OPENS: "\" ' “ ‘ „ ‚ « ‹ `` ` “‘ \"' 「",
    cues.CLOSES: "\" ' ” ’ » › '' ’” '\" 」",
    cues.SINGLE: "' ‘ ’ ‚ ‹ › `",
    cues.COMMA: ", ，",
    cues.COLON: ": ：",
    cues.SEMICOLON: ";",
    cues.FULL_STOP: ". 。",
    cues.QUESTION: "? ?? ??? ?! !? ？ ...?",
    cues.EXCLAMATION: "! !! !!! ！ ...!",
    cues.DASH: "- -- --- ---- – — —— ― ~ ... .... …",
    cues.LEFT_BRACKET: "( [ < -LRB- -LSB-",
    cues.RIGHT_BRACKET: ") ] -RRB- -RSB-",
    cues.ORNAMENT: "* ** *** _ __ # ## ### •",
    cues.ANGLE: " ".join(">" * depth for depth in range(1, 9)),
}

# Regular verbs, from which the forms in -s, -ed and -ing are made.
_SAYING = """acknowledge add admit advise affirm agree announce answer argue ask assent assert assure bark bawl beg
    bellow blurt boast breathe call caution chant chime chuckle claim coax command comment complain concede conclude
    confess confide confirm continue correct counter croak cry declare demand demur drawl echo ejaculate emphasise
    emphasize enquire entreat exclaim explain expostulate falter gasp giggle groan growl grumble grunt hiss holler howl
    implore inform inquire insist interject interpose interrupt joke lament laugh maintain moan mumble murmur muse
    mutter note object observe offer order pant persist plead post pray proceed proclaim promise prompt propose protest
    pursue query question quip recall recite reflect reiterate rejoin remark remind remonstrate repeat reply report
    respond resume retort return roar scoff scold scream shout shriek sigh snap snarl sneer sob splutter stammer state
    stress stutter suggest tease testify text thunder tweet urge utter venture volunteer vow wail warn whimper whine
    whisper wonder yell"""
_IRREGULAR = """say says said saying sez quoth tell tells told telling write writes wrote writing think thinks thought
    began begins spoke speaks sang swore"""
_DOUBLING = {"admit", "beg", "demur", "quip", "snap", "sob"}


def _forms(verbs: str) -> str:
    """Without the bare form, which in narration is more often a noun."""
    forms = []
    for verb in verbs.split():
        stem = verb + verb[-1] if verb in _DOUBLING else verb.removesuffix("e")
        if verb.endswith("y") and verb[-2] not in "aeiou":
            forms += [f"{verb[:-1]}ies", f"{verb[:-1]}ied", f"{verb}ing"]
        else:
            forms += [verb + ("es" if verb.endswith(("s", "o")) else "s"), f"{stem}ed", f"{stem}ing"]
    return " ".join(forms)


_WORDS = {
    cues.SAYING: f"{_forms(_SAYING)} {_IRREGULAR} ask exclaim",
    cues.SOUND: _forms("chuckle gasp giggle groan laugh reflect return sigh sob") + " thought",
    cues.NAMING: "called calls named titled entitled dubbed termed labelled labeled marked word words term phrase as",
    cues.WROTE: "wrote writes said",
    cues.ACCORDING: "according",
    cues.TO: "to at towards toward",
    cues.FROM: "from",
    cues.ON: "on",
    cues.GREETING: "hi hello hey hiya dear dearest greetings good morning afternoon evening",
    cues.ENDEARMENT: "dear dearest darling good poor sweet old little young",
    cues.ADDRESS: """sir madam madame ma'am miss mister dear darling love honey child boy girl lad man friend fellow
        doctor captain lord lady gentlemen mother father mamma mama papa mum mom dad aunt auntie uncle grandma grandpa
        grandmother grandfather""",
    cues.OATH: "god gosh jove jesus christ heaven heavens lord lordy goodness",
    cues.SIGN_OFF: """best regards wishes sincerely faithfully truly yours cheers warmly love respectfully cordially
        affectionately affectionate loving care soon servant br xoxo""",
    cues.FLOURISH: """warm warmest kind kindest ever very all the with take talk speak see lots of many again much in
        advance so most obedient humble friend son daughter sister brother""",  # the other words of a sign-off
    cues.THANKS: "thanks thank thx",
    cues.POSTSCRIPT: "ps p.s p.s. pps p.p.s. postscript",
    cues.HEADING: """note notes nb n.b. subject re fw fwd date sent cc bcc from to attachment attachments title summary
        abstract warning caution tip tips hint example examples source sources update edit step steps chapter section
        part figure fig. table page act scene volume book error info debug warn status time location address phone tel
        fax email mail website url name author authors editor attendees participants present agenda topic
        description definition keywords ps p.s. p.s reason result results conclusion background method methods problem
        solution pros cons ingredients input output price total important disclaimer reminder context goal action
        monday tuesday wednesday thursday friday saturday sunday photo image credit credits see""",
    cues.PARTY: """q a b question answer speaker interviewer interviewee respondent participant moderator host guest
        agent customer client caller operator user assistant human bot ai support rep representative doctor patient
        nurse therapist teacher student tutor chair chairman witness court counsel narrator audience me""",
    cues.CALENDAR: """am pm a.m. p.m. utc gmt est pst cet monday tuesday wednesday thursday friday saturday sunday
        today yesterday jan feb mar apr jun jul aug sep oct nov dec""",
    cues.PARTICLE: "de van von der den da di du del della la le bin ibn al",
    cues.ELISION: "tis twas twere twill twould em cause cos til till bout round n ere im e ave ad ow un",
}
_MARK_CUES = WordList(flags_by_word(_MARKS), np.int64, exact=True)
_WORD_CUES = WordList(flags_by_word(_WORDS), np.int64)


def word_cues(strings: Strings, knowledge: Array) -> Array:
    """For each string, the cues that do not depend on its context. Marks keep their curl; words have any case."""
    found = _MARK_CUES.of(strings) | _WORD_CUES.of(strings)
    cues.add_spelling(strings.data, strings.offsets, knowledge, found)
    return found
