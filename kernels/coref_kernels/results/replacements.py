"""Which mentions a name could replace, however doubtful the link, and the form that each place calls for."""

from typing import NamedTuple

import numpy as np

from coref_kernels.grammar import FineType, Kind
from coref_kernels.jit import Array, kernel
from coref_kernels.results.records import Code, Naming


class Replacement(NamedTuple):
    row: int  # in its text
    cluster: int
    confidence: float
    representative: int
    start: int
    end: int
    verb_start: int  # -1 if no verb changes
    verb_end: int
    name_start: int  # These two and the last three are the representative's.
    name_end: int
    possessive: bool
    needs_article: bool  # "two of them" becomes "two of the sailors"
    plural: bool
    capital: bool
    singular_verb: bool
    perfect: bool
    common_start: bool
    counted: bool
    ends_plural: bool


_STORED_AS = {int: "i4", float: "f4", bool: "?"}
REPLACEMENT = np.dtype([(name, _STORED_AS[kind]) for name, kind in Replacement.__annotations__.items()], align=True)


@kernel
def list_replacements(table: Array, lowest: int, nominals: bool, keeps_quoted: bool, rows: Array, found: Array) -> int:
    """Pronouns from the `lowest` FineType on, and perhaps plain names and nouns. Returns how many there are."""
    count = 0
    for row in range(len(table)):
        mention = table[row]
        name = table[row - mention.row + mention.representative]
        pronoun = mention.fine_type * (mention.kind == Kind.PRONOUN)
        holds_another = row + 1 < len(table) and table[row + 1].row > 0 and table[row + 1].start < mention.name_end
        is_whole = mention.name_end + 2 * mention.possessive >= mention.end
        is_plain = (mention.kind == Kind.NAME or (mention.kind == Kind.NOUN and is_whole)) and not holds_another
        is_wanted = (pronoun >= lowest and not mention.fixed) or (nominals and is_plain)
        if not is_wanted or mention.code != Code.NONE or (mention.quoted and keeps_quoted):
            continue

        # Would the representative's words mean, in this place, what the mention does?
        is_inside = mention.start < name.name_end and name.name_start < mention.end
        is_bound = name.some and name.sentence == mention.sentence
        is_bound |= mention.follows_bare_plural and mention.possessive and not mention.past  # Users have their reasons.
        is_bound |= name.coordinated and mention.partitive  # "two of Ada and Piet"
        changes_speaker = name.personal and name.voice != mention.voice
        one_of_several = name.conjunct and mention.fine_type == FineType.THEY and not name.plural
        misleads = is_inside | is_bound | changes_speaker | one_of_several
        suits = mention.naming == Naming.REPRESENTATIVE and not misleads

        own = found[count]
        own.plural = mention.plural or pronoun == FineType.WE or pronoun == FineType.THEY
        if mention.naming != Naming.OWN_WORDS and name.kind <= Kind.NOUN:
            own.plural = name.plural
        own.singular_verb = pronoun > 0 and not (FineType.HE <= pronoun <= FineType.IT or own.plural)
        breaks_agreement = mention.more_verbs and own.singular_verb  # "the team sings and dance"
        if breaks_agreement or not (suits or mention.naming == Naming.OWN_WORDS):
            continue
        own.row, own.cluster, own.representative = mention.row, mention.cluster, mention.representative
        own.possessive, own.perfect = mention.possessive and is_whole, mention.perfect
        own.start, own.end = mention.name_start, mention.end if own.possessive else mention.name_end
        own.needs_article = name.bare_plural and (mention.follows_bare_plural or mention.partitive)
        own.capital = mention.capital and mention.name_start == mention.start
        own.name_start, own.name_end = name.name_start, name.core_end if own.possessive else name.name_end
        own.common_start, own.counted, own.ends_plural = name.common_start, name.counted, name.ends_plural
        own.verb_start = own.verb_end = -1
        if mention.verb_start == mention.end or own.singular_verb or mention.fine_type == FineType.I:
            own.verb_start, own.verb_end = mention.verb_start, mention.verb_end
        rows[count], count = row, count + 1
    return count
