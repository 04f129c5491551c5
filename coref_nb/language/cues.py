"""English words that binding, empty *it* and the traits of nouns depend on."""

from coref_kernels.linking.cues import Cue
from coref_nb.language.word_lists import codes

CUES = codes(
    {
        Cue.LINKING_VERB: """
            be is was been being 's become becomes became becoming remain remains remained prove proves proved get gets
            got getting grew growing started starts began""",
        Cue.RAISING_VERB: "seem seems seemed appear appears appeared turns turned happens happened follows transpired",
        Cue.TAKE: "take takes took taken taking",
        Cue.JUDGING_VERB: "make makes made making find finds found finding consider considers considered deemed",
        Cue.WEATHER: """
            rain rains rained raining snow snows snowed snowing drizzling hailing thundering pouring sunny windy cloudy
            foggy rainy noon midnight midday dusk o'clock time""",
        Cue.VERDICT: "shame pity wonder surprise secret coincidence miracle pleasure honour honor mistake",
        Cue.CONTROLLING: """
            able unable likely unlikely ready going due about sure certain free bound willing eager keen slow quick
            first last close similar equal prone liable apt such so""",
        Cue.DEGREE: "too enough",
        Cue.COMPLEMENTISER: "that whether",
        Cue.FOR: "for",
        Cue.RECIPIENT: "to at by from",
        Cue.ORDINAL: """
            first second third fourth fifth sixth seventh eighth ninth tenth left right upper lower older younger elder
            northern southern eastern western former latter inner outer front rear""",
        Cue.OTHER: "other another different",
        Cue.PERFECT: "has have had 'd 'll",
        Cue.ORGANISATION: """
            company firm business corporation organisation organization agency bank airline retailer manufacturer
            insurer carmaker conglomerate startup charity club party union university college institution""",
        Cue.PLACE: "city town village country nation province county region island",
        Cue.OFFICE: "head chair lead contact source",
        Cue.SENSE: "sense",
        Cue.SUBJECT_CONTROL: "promise promises promised",
    }
)
