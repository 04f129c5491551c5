"""The English words that stand in and around names."""

from coref_kernels.discourse.name_records import NameRole
from coref_kernels.grammar import Gender
from coref_nb.language.word_lists import codes

# For each rank, the titles of men, of women and of anyone.
_TITLES = {
    NameRole.MR: ("mr mr. mister monsieur herr señor senor signor signore senhor", "", ""),
    NameRole.MRS: ("", "mrs mrs. missus madame madam mme mme. frau señora senora signora mistress widow", ""),
    NameRole.MISS: ("", "miss mademoiselle mlle mlle. fräulein fraulein señorita senorita signorina", ""),
    NameRole.MS: ("", "ms ms.", "mx mx."),
    NameRole.NOBLE: (
        "lord duke earl count baron viscount marquis marquess squire",
        "lady duchess countess baroness viscountess marchioness marquise",
        "",
    ),
    NameRole.KNIGHT: ("sir", "dame", ""),
    NameRole.ROYAL: ("king prince emperor tsar czar sultan pope archduke sheikh", "queen princess empress tsarina", ""),
    NameRole.KIN: (
        "uncle father brother grandpa grandfather papa dad daddy master fr.",
        "aunt auntie aunty mother sister grandma grandmother granny mama mamma mom mum",
        "cousin",
    ),
    NameRole.OFFICE: (
        "chairman congressman spokesman",
        "chairwoman congresswoman spokeswoman",
        """dr dr. doctor prof prof. professor president senator sen. governor gov. judge justice captain capt. colonel
        col. general gen. major maj. admiral adm. commander cmdr. lieutenant lt. sergeant sgt. corporal cpl. minister
        secretary mayor rev. reverend officer inspector detective constable sheriff superintendent commissioner
        chancellor premier ambassador representative rep. councillor councilor director chief executive prime vice
        deputy ceo cfo cto coach nurse bishop archbishop cardinal rabbi imam pastor attorney agent speaker hon.
        chair""",
    ),
}

_MALE, _FEMALE, _ = map(" ".join, zip(*_TITLES.values(), strict=True))
TITLE_GENDERS = codes({Gender.MASCULINE: _MALE, Gender.FEMININE: _FEMALE})

ROLES = codes(
    {rank: " ".join(titles) for rank, titles in _TITLES.items()}
    | {
        NameRole.PARTICLE: "de del della der den di da dos du la le van von ter bin ibn al el",
        NameRole.PREFIX: "st st. saint san santa fort mount mt mt.",
        NameRole.SUFFIX: "jr jr. sr sr. junior senior ii iii iv vii viii ix xii xiii xiv xv xvi",
        NameRole.DESIGNATOR: """
            inc inc. incorporated corp corp. corporation co co. ltd ltd. limited llc llp plc gmbh ag s.a. n.v. pty""",
        NameRole.ORGANISATION: """
            academy administration agency airlines airways alliance army assembly association authority bank board
            bureau center centre church club college commission committee company conference congress council court
            department electric enterprises federation force foundation fund government group holdings hospital
            industries institute institution journal laboratories laboratory labs league library media ministry motor
            motors museum navy network news office orchestra organisation organization parliament partners party
            pharmaceuticals police press records school senate service services society software studios systems team
            technologies theater theatre times tribunal trust union university""",
        NameRole.PLACE: """
            abbey airport avenue ave. bay beach boulevard bridge building canal canyon castle cathedral city coast
            cottage county creek desert district empire falls farm forest garden gardens grange gulf hall harbor harbour
            highway hill hills hotel house inn island islands isle kingdom lake lane lodge manor mountain mountains
            ocean palace park peninsula place province region republic river road sea square stadium state states
            station street temple tower town valley village""",
        NameRole.MONTH: """
            january february march april may june july august september october november december jan. feb. aug. sept.
            oct. nov. dec.""",
        NameRole.NEVER: """
            monday tuesday wednesday thursday friday saturday sunday today tomorrow yesterday oh ah o hi hello hey dear
            dearest poor thank thanks yes ok okay please chapter esq esq. pm tue fri apr""",
        NameRole.ANYONE: "[name] [person] [redacted] <name> <person> <redacted>",
        NameRole.OF: "of for",
        NameRole.AND: "and",
        NameRole.AMPERSAND: "&",
        NameRole.HYPHEN: "-",
        NameRole.QUOTE: "\" ' `` '' `",
        NameRole.COMMA: ",",
        NameRole.BRACKET: "( -LRB-",
        NameRole.LOCATIVE: "in near",
        NameRole.KNOWN: "known referred trading",
        NameRole.AS: "as",
        NameRole.ALIAS: "alias aka a.k.a. nicknamed née nee",
    }
)
