"""What the rest of the document tells of a candidate span, before mentions are chosen."""

from coref_kernels.discourse.name_records import Sort
from coref_kernels.grammar import FineType, Gender, Kind, Number, Relation, SemanticClass
from coref_kernels.jit import Array, kernel
from coref_kernels.linking.traits import PERSON_NOUN

_LAST_CAPITAL = ord("Z")


@kernel
def inform_mentions(
    tokens: Array, names: Array, name_at: Array, is_party: Array, mentions: Array, name_rows: Array, needed: Array
) -> None:
    """Bring gender and class into line with the document's names, and mark the heads that detection must keep.

    `is_party` is true at the speakers' and hearers' tokens.
    """
    for index in range(len(mentions)):
        mention, row = mentions[index], name_at[mentions[index].head]
        if mention.kind == Kind.PRONOUN:
            needed[mention.head] |= mention.fine_type == FineType.I or FineType.HE <= mention.fine_type <= FineType.SHE
            continue
        anchor = tokens[mention.anchor]
        if row >= 0 and (mention.start > names[row].first or mention.end < names[row].stop):
            row = -1
        if row >= 0 and mention.coordinated and mention.end > names[row].end + 1:
            row = -1
        if mention.kind == Kind.NOUN and row < 0:
            if anchor.supersense == PERSON_NOUN and anchor.initial <= _LAST_CAPITAL:  # a CEO
                mention.semantic_class = SemanticClass.PERSON
            if mention.semantic_class == SemanticClass.PERSON:  # Only a noun's meaning gives it a gender.
                is_singular = mention.number == Number.SINGULAR
                mention.gender = ((anchor.gender == 1) + 2 * (anchor.gender == 5)) * is_singular
                needed[mention.head] |= (
                    is_singular and mention.relation != Relation.COMPOUND and not mention.predicative
                )
                if is_singular and mention.last_relation == Relation.APPOS + 1 and name_at[mention.tail] >= 0:
                    row = name_at[mention.tail]
                elif is_singular and mention.head + 1 < mention.end:
                    row = name_at[mention.head + 1]
                row = row if row >= 0 and names[row].sort == Sort.PERSON and names[row].stop <= mention.end else -1
        elif row < 0 and mention.kind == Kind.NAME and not mention.coordinated and name_at[mention.anchor] >= 0:
            row = name_at[mention.anchor]  # The parser took a word before the name for its head.
            row = (
                row
                if names[row].sort == Sort.PERSON
                and mention.start <= names[row].first
                and names[row].stop <= mention.end
                else -1
            )
        name_rows[index] = row
        is_person = row >= 0 and names[row].sort == Sort.PERSON
        gender = names[row].gender if is_person else 0
        if row >= 0 and not is_person and not names[row].sort_is_sure and mention.start == mention.anchor:
            is_person = is_party[mention.head] or anchor.animacy >= 4
            gender = (0 < anchor.gender < 3) + 2 * (anchor.gender > 3)
        if is_person:
            mention.semantic_class, mention.number = SemanticClass.PERSON, Number.SINGULAR
            mention.gender = gender or (mention.gender if mention.kind == Kind.NOUN else 0)
            needed[mention.head] = True
        elif row >= 0 and names[row].sort_is_sure and names[row].sort != Sort.FAMILY:
            mention.semantic_class, mention.gender = (
                SemanticClass.OBJECT,
                Gender.NEUTER * (mention.number == Number.SINGULAR),
            )


@kernel
def find_naming_heads(mentions: Array, name_rows: Array, names: Array, heads: Array) -> None:
    for at in range(len(mentions)):
        heads[at] = mentions[at].head
        if name_rows[at] >= 0:
            name = names[name_rows[at]]
            if not name.first <= heads[at] < name.stop and name.stop <= mentions[at].end:
                heads[at] = name.stop - 1
