"""What each token says about speech, as the bits of one number, so that a pattern is a few tests on one column.

The kernels of speech see a copy of the tokens with `PADDING` blank ones before and after every document. A look at a
few neighbours therefore needs no bounds, and never sees another document.
"""

import numpy as np

from coref_kernels.discourse.name_records import EntityType
from coref_kernels.grammar import ADJECTIVES, GIVEN_NAME, NOUNS, SURNAME, TITLES, VERBS, Tag, WordClass, members
from coref_kernels.jit import Array, kernel, min

PADDING = 4
# The fields of TOKEN that speech needs, and the word's length in bytes. `head` counts the padding.
PADDED_TOKEN = np.dtype(
    [("word", "u4")]
    + [(name, "i4") for name in ("head", "document", "paragraph")]
    + [(name, "u1") for name in ("depth", "length", "tag", "relation", "word_class", "gender", "reflexive")],
    align=True,
)

# Marks. A straight quotation mark both OPENS and CLOSES.
OPENS, CLOSES, SINGLE, COMMA, COLON, SEMICOLON, FULL_STOP, QUESTION, EXCLAMATION = (1 << bit for bit in range(9))
DASH, LEFT_BRACKET, RIGHT_BRACKET, ORNAMENT, ANGLE = (1 << bit for bit in range(9, 14))
# Spelling.
WORD, CAPITAL, ALL_CAPITALS, NUMBER, TIME, MAILBOX = (1 << bit for bit in range(14, 20))
# Words, which a language lists.
SAYING, SOUND, NAMING, WROTE, ACCORDING, TO, FROM, ON = (1 << bit for bit in range(20, 28))
GREETING, ENDEARMENT, ADDRESS, SIGN_OFF, FLOURISH, THANKS, POSTSCRIPT = (1 << bit for bit in range(31, 38))
HEADING, PARTY, CALENDAR, PARTICLE, ELISION, OATH = (1 << bit for bit in range(38, 44))
# Grammar. A PARTICIPANT is a pronoun of the first or second person.
VERB, FINITE, NOUN, MODIFIER, ADVERB, GENITIVE, PRONOUN, PARTICIPANT = (1 << bit for bit in range(45, 53))
NAME, PERSON, TITLE, INTERJECTION, CONJUNCTION = (1 << bit for bit in range(53, 58))
# Place: what begins at the token, and whether the next token follows without a space.
SENTENCE, PARAGRAPH, DOCUMENT, GLUED = (1 << bit for bit in range(58, 62))

BOUNDARY = SENTENCE | PARAGRAPH | DOCUMENT
QUOTE = OPENS | CLOSES
STOP = FULL_STOP | QUESTION | EXCLAMATION
PAUSE = COMMA | COLON | SEMICOLON | DASH
SOMEONE = PERSON | NAME
REPORTING = SAYING | ACCORDING

_FINITE_TAGS = members(Tag.VBD, Tag.VBP, Tag.VBZ, Tag.MD)
TAG_CUES = {
    VERB: VERBS | _FINITE_TAGS,
    FINITE: _FINITE_TAGS,
    NOUN: NOUNS,
    MODIFIER: ADJECTIVES | members(Tag.DT, Tag.PDT, Tag.PRPS, Tag.CD),
    ADVERB: members(Tag.RB, Tag.RBR, Tag.RP),
    GENITIVE: members(Tag.POS),
    PRONOUN: members(Tag.PRP),
    INTERJECTION: members(Tag.UH),
    CONJUNCTION: members(Tag.CC),
}
CLASS_CUES = {
    PARTICIPANT: members(WordClass.I, WordClass.WE, WordClass.YOU),
    PERSON: TITLES | members(WordClass.I, WordClass.WE, WordClass.HE, WordClass.SHE),
    TITLE: TITLES,
}

_A, _Z, _SMALL_A, _SMALL_Z, _ZERO, _NINE, _COLON, _AT = b"AZaz09:@"
_LATIN_1, _FIRST_SMALL_IN_LATIN_1, _SIGNS, _EMOJI = 0xC3, 0xA0, 0xE2, 0xEF  # bytes of UTF-8
_MOST = 255
_ANIMATE = _MOSTLY_CAPITALISED = 4  # in the table of knowledge


@kernel
def add_spelling(data: Array, offsets: Array, knowledge: Array, word_cues: Array) -> None:
    """Beyond Latin-1 every word counts as capitalised. A capitalised word that is nothing else may be a person."""
    for string in range(len(word_cues)):
        start, stop = offsets[string], offsets[string + 1]
        if start == stop:
            continue
        first, found = data[start], 0
        if _ZERO <= first <= _NINE:
            found = NUMBER
        elif _SMALL_A <= first <= _SMALL_Z:
            found = WORD
        elif _A <= first <= _Z or (_LATIN_1 < first < _EMOJI and first != _SIGNS) or first == _AT:
            found = WORD | CAPITAL | ALL_CAPITALS
        elif first == _LATIN_1 and stop > start + 1:
            found = WORD | CAPITAL * (data[start + 1] < _FIRST_SMALL_IN_LATIN_1)
        for at in range(start + 1, stop):
            if data[at] >= _SMALL_A:
                found &= ~ALL_CAPITALS
            elif data[at] == _COLON and found & NUMBER:
                found |= TIME
            elif data[at] == _AT:
                found |= MAILBOX
        known = knowledge[string]
        is_formula = word_cues[string] & (CALENDAR | HEADING | GREETING | THANKS)
        if found & CAPITAL and known.name_kind <= SURNAME and not is_formula:
            if known.capitalisation >= _MOSTLY_CAPITALISED or (known.capitalisation == 0 and known.word_classes == 0):
                found |= PERSON
        word_cues[string] |= found


@kernel
def pad_tokens(tokens: Array, offsets: Array, padded: Array, places: Array, documents: Array, sentences: Array) -> None:
    """`documents` and `sentences` get a row of starts and one of ends. An empty document's stay as they are."""
    for index in range(len(tokens)):
        token = tokens[index]
        shift = PADDING * (token.document + 1)
        copy, places[index] = padded[index + shift], index + shift
        copy.word, copy.document, copy.paragraph = token.word, token.document, token.paragraph
        copy.head, copy.depth = token.head + shift if token.head >= 0 else -1, min(token.depth, _MOST)
        copy.tag, copy.relation, copy.word_class = token.tag, token.relation, token.word_class
        copy.gender, copy.reflexive = token.gender, token.reflexive
        copy.length = min(offsets[token.string + 1] - offsets[token.string], _MOST)
        if index == 0 or token.document != tokens[index - 1].document:
            documents[0, token.document] = index + shift
        if index == 0 or token.sentence != tokens[index - 1].sentence:
            sentences[0, token.sentence] = index + shift
        documents[1, token.document] = sentences[1, token.sentence] = index + shift + 1


@kernel
def mark_cues(
    tokens: Array, word_cues: Array, tag_cues: Array, class_cues: Array, spaced: Array, names: Array, cues: Array
) -> int:
    """From the tokens as they were to padded `cues`, which come filled with `BOUNDARY`. Returns all that it found."""
    document, paragraph, sentence, together = -1, -1, -1, 0
    for index in range(len(tokens)):
        token = tokens[index]
        found = word_cues[token.string] | tag_cues[token.tag]
        if not found & NOUN and (token.name_kind != GIVEN_NAME or found & INTERJECTION):
            found &= ~PERSON
        if found & NOUN and (token.animacy >= _ANIMATE or (found & CAPITAL and token.name_kind == GIVEN_NAME)):
            found |= PERSON
        if not found & GENITIVE:
            found |= class_cues[token.word_class]
        found |= GLUED * (not spaced[index]) | SENTENCE * (token.sentence != sentence)
        found |= PARAGRAPH * (token.paragraph != paragraph) | BOUNDARY * (token.document != document)
        cues[index + PADDING * (token.document + 1)], together = found, together | found
        document, paragraph, sentence = token.document, token.paragraph, token.sentence
    for index in range(len(names)):  # A NAME is one that may be a person's: many people are taken for places.
        name = names[index]
        shift = PADDING * (name.document + 1)
        for at in range(name.start + shift, name.stop + shift):
            if name.entity_type == EntityType.PERSON:
                cues[at] |= NAME | PERSON
            elif name.type_is_sure:
                cues[at] &= ~PERSON
            elif not cues[at] & CALENDAR:
                cues[at] |= NAME
    return together
