"""Words and labels to the codes of `coref_kernels.grammar`."""

from coref_kernels.discourse.name_records import NAMING, ORDINAL, EntityType
from coref_kernels.grammar import NamedEntity, Phrase, Relation, Tag, WordClass
from coref_nb.language.word_lists import codes

TAGS = codes(
    {tag: tag.name for tag in Tag if Tag.NN <= tag <= Tag.WRB}
    | {
        Tag.NN: "NN ADD NOUN",
        Tag.NNP: "NNP PROPN",
        Tag.PRP: "PRP PRON",
        Tag.PRPS: "PRP$",
        Tag.WPS: "WP$",
        Tag.CD: "CD NUM",
        Tag.DT: "DT DET",
        Tag.JJ: "JJ AFX ADJ",
        Tag.VB: "VB VERB AUX",
        Tag.RB: "RB ADV",
        Tag.RP: "RP PART",
        Tag.IN: "IN ADP SCONJ",
        Tag.CC: "CC CCONJ",
        Tag.UH: "UH INTJ",
        Tag.COMMA: ",",
        Tag.PERIOD: ".",
        Tag.COLON: ": NFP PUNCT",
        Tag.OPEN_QUOTE: "``",
        Tag.CLOSE_QUOTE: "''",
        Tag.OPEN_BRACKET: "-LRB- (",
        Tag.CLOSE_BRACKET: "-RRB- )",
        Tag.HYPH: "HYPH",
        Tag.SYM: "SYM LS #",
        Tag.CURRENCY: "$",
    }
)

RELATIONS = codes(
    {relation: relation.name for relation in Relation}
    | {
        Relation.NSUBJ: "nsubj nsubj:pass nsubj:outer nsubjpass",
        Relation.CSUBJ: "csubj csubj:pass csubj:outer csubjpass",
        Relation.OBJ: "obj dobj",
        Relation.OBL: "obl obl:agent obl:tmod obl:npmod obl:unmarked dislocated",
        Relation.NMOD: "nmod nmod:tmod nmod:npmod nmod:unmarked",
        Relation.POSS: "nmod:poss det:poss poss",
        Relation.CC: "cc cc:preconj",
        Relation.COMPOUND: "compound compound:prt nmod:desc",
        Relation.FLAT: "flat flat:name flat:foreign fixed goeswith",
        Relation.DET: "det det:predet",
        Relation.AUX: "aux aux:pass auxpass",
        Relation.RELCL: "acl:relcl relcl",
        Relation.ADVCL: "advcl advcl:relcl",
        Relation.PARATAXIS: "parataxis list orphan",
        Relation.DISCOURSE: "discourse reparandum",
    }
)

PHRASES = codes(
    {phrase: phrase.name for phrase in Phrase if phrase > Phrase.OTHER}
    | {
        Phrase.NML: "NML NX NAC",
        Phrase.PP: "PP WHPP",
        Phrase.SINV: "SINV SQ",
        Phrase.SBAR: "SBAR SBARQ",
        Phrase.ADJP: "ADJP WHADJP",
        Phrase.ADVP: "ADVP WHADVP PRT",
    },
    default=Phrase.OTHER,
)

NAMED_ENTITIES = codes(
    {entity: entity.name for entity in NamedEntity if entity != NamedEntity.NONE} | {NamedEntity.PERSON: "PERSON PER"},
    default=NamedEntity.OTHER,
)

_ROLES = ("ARG0", "ARG1", "ARG2", "ARG3", "ARG4", "V", "ARGM-TMP", "ARGM-LOC", "ARGM-MNR", "ARGM-ADV", "ARGM-DIS")
ROLES = codes(dict(enumerate(_ROLES, start=2)), default=1)

REFLEXIVES = codes({1: "myself ourselves yourself yourselves thyself himself herself itself themselves themself"})
FILLERS = codes({1: "mm hmm mhm hm um uh ahem oh"})

WORD_CLASSES = codes(
    {
        WordClass.I: "i me my mine myself",
        WordClass.WE: "we us our ours ourselves 's",
        WordClass.YOU: "you your yours yourself yourselves ya u ur y'all thou thee thy thine thyself ye",
        WordClass.HE: "he him his himself",
        WordClass.SHE: "she her hers herself",
        WordClass.IT: "it its itself",
        WordClass.THEY: "they them their theirs themselves themself 'em",
        WordClass.THE: "the",
        WordClass.THIS: "this",
        WordClass.THAT: "that",
        WordClass.THESE: "these those",
        WordClass.INDEFINITE: "a an another",
        WordClass.QUANTIFIER: "all any both each either every few many more most much neither no other several some",
        WordClass.PLACE_ADVERB: "here there now then",
        WordClass.BE: "be am is are was were been being 'm 're",
        WordClass.KNOW: "know",
        WordClass.SAYING: """
            say says said saying tell tells told ask asks asked reply replies replied answer answers answered add adds
            added cry cried shout shouts shouted whisper whispers whispered explain explains explained write writes
            wrote note notes noted state states stated exclaimed muttered murmured continued continues remarked called
            thought thinks declared observed returned insisted argued argues recalled recalls commented announced
            yelled sighed laughed repeated demanded warned responded admitted claimed began inquired""",
        WordClass.MALE_TITLE: "mr mr. mister sir lord king prince duke uncle father brother monsieur herr señor pope",
        WordClass.FEMALE_TITLE: """
            mrs mrs. ms ms. miss madam madame lady dame queen princess duchess countess aunt mother sister señora""",
        WordClass.TITLE: """
            dr dr. doctor prof prof. professor president senator sen. governor gov. judge justice captain capt. colonel
            general gen. minister secretary mayor rev. reverend officer sergeant lieutenant""",
        WordClass.QUOTE: '"',
        WordClass.OPEN_QUOTE: "`` «",
        WordClass.CLOSE_QUOTE: "'' »",
    }
)

# Treebanks escape some words, and a model must see the same word either way.
PLAIN_SPELLINGS = ("(", ")", "[", "]", '"')
ESCAPES = codes({1: "-LRB-", 2: "-RRB-", 3: "-LSB-", 4: "-RSB-", 5: "`` ''"})

# Nouns that may stand for a name, and words that tell one thing from others of its kind.
WORD_KINDS = codes(
    {
        EntityType.ORGANISATION: """
            company firm business corporation organisation organization agency bank airline retailer manufacturer
            insurer carmaker conglomerate startup charity club party union university college institution""",
        EntityType.PLACE: "city town village country nation province county region island",
        ORDINAL: """
            first second third fourth fifth sixth seventh eighth ninth tenth left right upper lower older younger elder
            northern southern eastern western former latter inner outer front rear""",
        NAMING: "name named called",
    }
)
