"""English words that pleonastic *it* and the entity types of nouns depend on."""

from coref_kernels.linking.grammar_words import GrammarWord
from coref_nb.language.word_lists import codes

GRAMMAR_WORDS = codes(
    {
        GrammarWord.LINKING_VERB: """
            be is was been being 's become becomes became becoming remain remains remained prove proves proved get gets
            got getting grew growing started starts began""",
        GrammarWord.RAISING_VERB: """
            seem seems seemed appear appears appeared turns turned happens happened follows transpired""",
        GrammarWord.TAKE: "take takes took taken taking",
        GrammarWord.JUDGING_VERB: """
            make makes made making find finds found finding consider considers considered deemed""",
        GrammarWord.WEATHER: """
            rain rains rained raining snow snows snowed snowing drizzling hailing thundering pouring sunny windy cloudy
            foggy rainy noon midnight midday dusk o'clock time""",
        GrammarWord.VERDICT: "shame pity wonder surprise secret coincidence miracle pleasure honour honor mistake",
        GrammarWord.CONTROLLING: """
            able unable likely unlikely ready going due about sure certain free bound willing eager keen slow quick
            first last close similar equal prone liable apt such so""",
        GrammarWord.DEGREE: "too enough",
        GrammarWord.COMPLEMENTISER: "that whether",
        GrammarWord.FOR: "for",
        GrammarWord.ORDINAL: """
            first second third fourth fifth sixth seventh eighth ninth tenth left right upper lower older younger elder
            northern southern eastern western former latter inner outer front rear""",
        GrammarWord.PERFECT: "has have had 'd 'll",
        GrammarWord.ORGANISATION: """
            company firm business corporation organisation organization agency bank airline retailer manufacturer
            insurer carmaker conglomerate startup charity club party union university college institution""",
        GrammarWord.PLACE: "city town village country nation province county region island",
        GrammarWord.SENSE: "sense",
    }
)
