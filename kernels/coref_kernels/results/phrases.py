"""The part of a name or noun phrase that can stand for a pronoun, and whether it should."""

import numpy as np

from coref_kernels.base.hashing import EMPTY_HASH, combine
from coref_kernels.discourse.name_records import EntityType
from coref_kernels.grammar import (
    GIVEN_NAME,
    GROUP_NOUN,
    NOUNS,
    PLACE_NOUN,
    PROPER_NOUNS,
    TITLES,
    VERBS,
    FineType,
    Kind,
    NamedEntity,
    Relation,
    SemanticClass,
    Tag,
    WordClass,
    among,
    members,
)
from coref_kernels.jit import Array, helper, kernel, max, min
from coref_kernels.results.records import EntityClass, WordCue
from coref_kernels.results.words import cue_at, is_capitalised, tag_at

_LONG_NAME, _LONGEST_NAME, _MOST_CHARACTERS = 8, 20, 200
_LONGEST_HEADING = 16
_ASIDES = members(Tag.COMMA, Tag.COLON, Tag.PERIOD, Tag.OPEN_BRACKET, Tag.WDT, Tag.WP, Tag.WPS, Tag.WRB, Tag.PRP)
_FINITE = members(Tag.VBD, Tag.VBP, Tag.VBZ, Tag.MD)
_MODIFIERS = members(Tag.IN, Tag.TO, Tag.VBN, Tag.VBG)
_NO_LAST_WORD = _MODIFIERS | members(Tag.CC, Tag.POS, Tag.DT, Tag.HYPH, Tag.OPEN_QUOTE, Tag.RB)
_PLURALS = members(Tag.NNS, Tag.NNPS)
_NAMING_TAGS = NOUNS | members(Tag.FW, Tag.VBG)
_SENTENCE_ENDS = members(Tag.PERIOD, Tag.COLON, Tag.COMMA, Tag.CLOSE_QUOTE)
_SPEAKER_AND_HEARER = members(WordClass.I, WordClass.WE, WordClass.YOU)
_PLACES = members(NamedEntity.GPE, NamedEntity.LOC, NamedEntity.FAC)


@helper
def _name_of(mention: np.record, name_at: Array, names: Array) -> int:
    """The proper name that the mention is, or -1. "Ohio" in "Ohio Supreme Court" is none, nor is "Ravi and Mei"."""
    row = name_at[mention.head]
    if row < 0:  # As in "steel giant Varn".
        row = name_at[mention.end - 1] if mention.last_relation == Relation.APPOS + 1 else -1
        return row if row >= 0 and names[row].first == mention.head + 1 else -1
    is_part = mention.start > names[row].first or mention.end < names[row].stop
    if is_part and names[row].entity_type != EntityType.PERSON:
        return -1
    return -1 if mention.coordinated and mention.tail >= names[row].end else row


@helper
def _phrase_ends(tokens: Array, cues: Array, head: int, start: int, limit: int) -> tuple[int, int]:
    """Where a noun phrase ends without its asides and clauses, and where without its trailing phrases too."""
    stop = core = limit
    hangs = False
    for at in range(head + 1, limit):
        token, cue = tokens[at], cues[tokens[at].string]
        if (among(token.tag, _ASIDES | _FINITE) and not cue & WordCue.MARKUP) or cue & WordCue.ASIDE:
            stop, hangs = at, among(tokens[at - 1].tag, _MODIFIERS) or among(token.tag, _FINITE)
            break
        opens_clause = token.tag == Tag.DT and among(tokens[at - 1].tag, NOUNS)  # "the boat the sailor sold"
        if core == limit and (opens_clause or (among(token.tag, _MODIFIERS) and not cue & WordCue.OF)):
            core = at
    core = min(core, stop)
    return core if hangs or stop - start > _LONG_NAME else stop, core


@helper
def _trimmed(tokens: Array, head: int, stop: int) -> int:
    while stop > head + 1 and among(tokens[stop - 1].tag, _NO_LAST_WORD):
        stop -= 1
    return stop


@helper
def _is_heading(tokens: Array, first: int, stop: int) -> bool:
    """Whether a sentence is a short paragraph without a stop or a verb that more text follows."""
    if stop - first > _LONGEST_HEADING or stop == len(tokens) or among(tokens[stop - 1].tag, _SENTENCE_ENDS):
        return False
    if tokens[stop].document != tokens[first].document or tokens[stop].paragraph == tokens[first].paragraph:
        return False
    if first > 0 and tokens[first - 1].paragraph == tokens[first].paragraph:
        return False
    for at in range(first, stop):
        if among(tokens[at].tag, _FINITE) and not is_capitalised(tokens[at]):
            return False
    return True


@helper
def _entity_type(tokens: Array, mention: np.record) -> int:
    sense = tokens[mention.anchor].supersense if mention.kind == Kind.NOUN else 0
    if mention.entity == NamedEntity.ORG or (sense == GROUP_NOUN and mention.semantic_class != SemanticClass.PERSON):
        return EntityClass.ORGANISATION.value
    if among(mention.entity, _PLACES) or sense == PLACE_NOUN:
        return EntityClass.PLACE.value
    return EntityClass.PERSON.value if mention.semantic_class == SemanticClass.PERSON else EntityClass.OTHER.value


@helper
def _read_name(tokens: Array, cues: Array, record: np.record, start: int, stop: int) -> None:
    words, record.shouted = EMPTY_HASH, True
    for at in range(start, stop):
        token, cue = tokens[at], cues[tokens[at].string]
        if at > start or not cue & WordCue.ARTICLE:
            words = combine(words, token.word + 0)
        if is_capitalised(token) and not among(token.word_class, TITLES) and not cue & WordCue.ARTICLE:
            record.first_word = token.word if record.name_words == 0 else record.first_word
            record.name_words += 1
        record.shouted &= cue & WordCue.SHOUTED != 0 or not among(token.tag, NOUNS)
        record.personal |= among(token.word_class, _SPEAKER_AND_HEARER) and token.tag != Tag.POS
        if cue & WordCue.OF and at > start and cues[tokens[at - 1].string] & WordCue.PARTITIVE:  # "a lot of bridges"
            record.plural |= among(tokens[stop - 1].tag, _PLURALS)
    record.words, record.name_tokens = np.uint32(words), stop - start


@kernel
def describe_phrases(
    tokens: Array,
    cues: Array,
    sentences: Array,
    char_start: Array,
    char_end: Array,
    name_at: Array,
    names: Array,
    mentions: Array,
    table: Array,
) -> None:
    for row in range(len(table)):
        mention, record = mentions[row], table[row]
        start, head, sentence = np.int64(mention.start), np.int64(mention.anchor), np.int64(mention.sentence)
        record.name_start, record.name_end, record.core_end = record.start, record.end, record.end
        named = _name_of(mention, name_at, names) if mention.kind != Kind.PRONOUN else -1
        named = np.int64(mention.name) if mention.name >= 0 and mention.kind == Kind.NOUN else named  # my sister Ada
        record.identity = names[named].identity if named >= 0 else -1
        is_mistagged = mention.kind == Kind.VERB and record.capital and mention.end == mention.start + 1
        if named >= 0 or (is_mistagged and among(tag_at(tokens, np.int64(mention.end), sentence), VERBS)):
            record.kind = Kind.NAME  # also "Hope" in "Hope waved"
        elif mention.kind > Kind.NOUN:
            record.unfit = True
            continue
        limit = min(np.int64(mention.end), head + _LONGEST_NAME)
        while start < head and cues[tokens[start].string] & WordCue.MARKUP and char_end[start] < char_start[start + 1]:
            start += 1
        record.entity_type = _entity_type(tokens, mention)
        if named >= 0:
            name = names[named]
            stop = core = max(min(np.int64(name.end), np.int64(mention.end)), np.int64(name.stop))
            has_article = start + 1 == name.start and cues[tokens[start].string] & WordCue.ARTICLE
            is_described = among(tag_at(tokens, name.start - 1, sentence), NOUNS)
            is_described |= name.entity_type != EntityType.PLACE and tokens[start].tag != Tag.DT
            if (name.entity_type == EntityType.PERSON or is_described) and not has_article:
                # Past "my dear" and "the Danish shipping firm".
                start = min(max(start, np.int64(name.start)), np.int64(name.first))
            if name.entity_type != EntityType.UNKNOWN:
                record.entity_type = name.entity_type * (name.entity_type <= EntityType.PLACE)
            record.gender = name.gender if name.gender_is_clear else record.gender
        else:
            for at in range(head + 1, limit - 1):
                if tokens[at].tag == Tag.CC and mention.coordinated:
                    head, record.coordinated = at + 1, True  # type: ignore[assignment]
                    break
            stop, core = _phrase_ends(tokens, cues, head, start, limit)
            stop, core = _trimmed(tokens, head, stop), _trimmed(tokens, head, core)
        record.name_start, record.name_end, record.core_end = char_start[start], char_end[stop - 1], char_end[core - 1]

        first, anchor, cue = tokens[start], tokens[mention.anchor], cues[tokens[start].string]
        has_plural_head = among(anchor.tag, _PLURALS) or cues[anchor.string] & WordCue.PLURAL_WORD != 0
        record.plural = record.coordinated or has_plural_head
        record.ends_plural = among(tokens[core - 1].tag, _PLURALS)
        _read_name(tokens, cues, record, max(start, stop - _LONGEST_NAME), stop)
        record.last_word = tokens[names[named].stop - 1].word if named >= 0 else anchor.word
        record.counted = first.tag == Tag.CD and start < head and anchor.tag == Tag.NNS and not record.coordinated
        record.bare_word = stop - start == 1 and is_capitalised(first) and not record.plural
        joined = cue_at(tokens, cues, mention.start - 1, sentence) & WordCue.AND and mention.relation == Relation.CONJ
        record.conjunct = joined or (mention.cut_relation == Relation.CONJ + 1 and not record.coordinated)

        is_in_entity = NamedEntity.NONE < first.entity < NamedEntity.DATE
        is_proper = name_at[start] >= 0 or among(first.tag, PROPER_NOUNS) or is_in_entity
        is_proper |= first.name_kind == GIVEN_NAME and tag_at(tokens, start + 1, sentence) == Tag.POS
        opens = record.opens_sentence or tag_at(tokens, start - 1, sentence) == Tag.COLON
        keeps_capital = is_proper or (first.word_class == WordClass.I and first.tag == Tag.PRP)
        record.common_start = opens and (cue & WordCue.ARTICLE != 0 or not keeps_capital)
        record.some = cue & WordCue.SOME != 0 and name_at[start] < 0
        record.bare_plural = mention.fine_type == FineType.BARE and anchor.tag == Tag.NNS and not record.coordinated
        is_bound = cue & WordCue.BINDER != 0 and name_at[start] < 0
        says_nothing = stop - start == 1 and record.kind != Kind.NAME and not among(first.tag, _NAMING_TAGS)
        is_inside_name = start > 0 and name_at[start] >= 0 and name_at[start] == name_at[start - 1] and named < 0
        says_nothing |= is_inside_name or (stop - start == 1 and cue & WordCue.LEGAL_FORM != 0)
        too_long = stop - start > _LONGEST_NAME or record.name_end - record.name_start > _MOST_CHARACTERS
        heading = _is_heading(tokens, np.int64(sentences[sentence]), np.int64(sentences[sentence + 1]))
        record.unfit = is_bound or says_nothing or too_long or heading or (record.some and start == mention.head)
