"""Facts about each token's place: in its tree, in a speaker's turn and in a quotation."""

import numpy as np

from coref_kernels.grammar import PERSONAL_PRONOUNS, PRONOUNS, VERBS, Relation, Tag, WordClass, among, members
from coref_kernels.jit import Array, helper, kernel

_ALWAYS_PRONOUNS = members(WordClass.HE, WordClass.SHE, WordClass.THEY)
_LONGEST_QUOTATION = 400  # An unclosed quotation mark must not swallow the rest of a document.
_ATTRIBUTION_REACH = 12
_MOST_DEPENDENTS = 128  # Searching more would be quadratic in a giant flat sentence.


@kernel
def place_tokens(document_sentences: Array, sentence_tokens: Array, starts_paragraph: Array, tokens: Array) -> None:
    """A paragraph's number is negative in a document without breaks, whose format may not have kept them."""
    paragraph = 0
    for document in range(len(document_sentences) - 1):
        first, stop, sign = document_sentences[document], document_sentences[document + 1], -1
        for sentence in range(first + 1, stop):
            sign = 1 if starts_paragraph[sentence] else sign
        for sentence in range(first, stop):
            paragraph += sentence == first or starts_paragraph[sentence]
            for at in range(sentence_tokens[sentence], sentence_tokens[sentence + 1]):
                token = tokens[at]
                token.document, token.sentence, token.paragraph = document, sentence, sign * paragraph


@kernel
def read_columns(
    columns: tuple[Array, ...], entities: tuple[Array, ...], codes: tuple[Array, ...], hashes: Array, tokens: Array
) -> None:
    """Copy a corpus's columns. `codes` and `hashes` are by string."""
    words, tags, universal_tags, heads, relations, speakers = columns
    entity_starts, entity_ends, entity_labels = entities
    tag_codes, relation_codes, entity_codes = codes
    for at in range(len(tokens)):
        token, tag = tokens[at], tag_codes[tags[at]]
        token.string, token.head, token.relation = words[at], heads[at], relation_codes[relations[at]]
        token.tag = tag if tag else tag_codes[universal_tags[at]]
        token.speaker = np.uint32(hashes[speakers[at]]) * (speakers[at] != 0)
    for entity in range(len(entity_starts)):
        for at in range(entity_starts[entity], entity_ends[entity]):
            tokens[at].entity = entity_codes[entity_labels[entity]]


@kernel
def copy_word_facts(tokens: Array, words: Array) -> None:
    for index in range(len(tokens)):
        token = tokens[index]
        word = words[token.string]
        token.word, token.stem, token.prefix = word.word, word.stem, word.prefix
        token.initial, token.supersense = word.initial, word.supersense
        token.gender, token.animacy, token.name_kind = word.gender, word.animacy, word.name_kind
        token.word_class, token.reflexive = word.word_class, word.reflexive
        if among(word.word_class, PERSONAL_PRONOUNS) and not among(token.tag, PRONOUNS):
            if among(word.word_class, _ALWAYS_PRONOUNS) and token.tag != Tag.NNP:
                token.tag = Tag.PRP
            else:
                token.word_class = WordClass.OPEN  # the US, a mine, World War I
        token.first_child = token.next_sibling = token.voice = token.depth = -1
        token.left = token.right = index


@kernel
def link_trees(tokens: Array) -> None:
    """From `head`, fill in children, subtree extents and depth, in linear time whatever the trees' shape."""
    for index in range(len(tokens) - 1, -1, -1):
        ancestor = tokens[index].head
        if ancestor >= 0:
            tokens[index].next_sibling = tokens[ancestor].first_child
            tokens[ancestor].first_child = index
            tokens[ancestor].child_relations |= 1 << tokens[index].relation
            if tokens[index].relation == Relation.CASE or tokens[index].relation == Relation.MARK:
                tokens[ancestor].marker = tokens[index].word
        while ancestor >= 0 and tokens[ancestor].right < index:
            tokens[ancestor].right = index
            ancestor = tokens[ancestor].head
    for index in range(len(tokens)):
        ancestor = tokens[index].head
        while ancestor >= 0 and tokens[ancestor].left > index:
            tokens[ancestor].left = index
            ancestor = tokens[ancestor].head
        at, depth = index, -1
        while at >= 0 and tokens[at].depth < 0:
            at, depth = tokens[at].head, depth + 1
        if at >= 0:
            depth += tokens[at].depth + 1
        at = index
        while at >= 0 and tokens[at].depth < 0:
            tokens[at].depth = depth
            at, depth = tokens[at].head, depth - 1


@helper
def child_with(tokens: Array, head: int, relation: int) -> int:
    """The first dependent with the given relation, or -1."""
    child = tokens[head].first_child
    for _ in range(_MOST_DEPENDENTS):
        if child < 0 or tokens[child].relation == relation:
            return child
        child = tokens[child].next_sibling
    return -1


@helper
def _sayer_near(tokens: Array, mark: int, step: int) -> int:
    """The subject of the first verb of saying beside a quotation mark, in its sentence."""
    at = mark + step
    while 0 <= at < len(tokens) and abs(at - mark) <= _ATTRIBUTION_REACH:
        token = tokens[at]
        if token.document != tokens[mark].document or token.tag == Tag.OPEN_QUOTE or token.tag == Tag.CLOSE_QUOTE:
            break
        if token.sentence != tokens[mark].sentence and (step < 0 or abs(at - mark) > 4):
            break
        if token.word_class == WordClass.SAYING and among(token.tag, VERBS):
            subject = child_with(tokens, at, Relation.NSUBJ.value)
            if subject < 0 and token.relation == Relation.CONJ and token.head >= 0:
                subject = child_with(tokens, token.head, Relation.NSUBJ.value)
            return subject if subject >= 0 else child_with(tokens, at, Relation.OBJ.value)
        at += step
    return -1


@helper
def _mark_turns(tokens: Array) -> None:
    for index in range(1, len(tokens)):
        previous, token = tokens[index - 1], tokens[index]
        token.turn = previous.turn + (previous.speaker != token.speaker)
        if previous.document == token.document:
            token.previous_speaker = previous.previous_speaker if previous.turn == token.turn else previous.speaker
    for index in range(len(tokens) - 2, -1, -1):
        token, following = tokens[index], tokens[index + 1]
        if following.document == token.document:
            token.next_speaker = following.next_speaker if following.turn == token.turn else following.speaker


@kernel
def mark_speech(tokens: Array) -> None:
    """Number the speakers' turns and the quotations, and find who says each quotation."""
    _mark_turns(tokens)
    opened, closed, quotations = -1, -1, 0
    for index in range(len(tokens)):
        token = tokens[index]
        if index > 0:
            previous = tokens[index - 1]
            if previous.document != token.document:
                closed = -1
            if previous.paragraph != token.paragraph or index - opened > _LONGEST_QUOTATION:
                opened = -1
        is_straight = token.word_class == WordClass.QUOTE
        is_single = token.word_class == WordClass.OPEN
        opens = token.word_class == WordClass.OPEN_QUOTE or (is_single and token.tag == Tag.OPEN_QUOTE and opened < 0)
        closes = token.word_class == WordClass.CLOSE_QUOTE or is_straight
        if opened >= 0 and (closes or (token.tag == Tag.CLOSE_QUOTE and tokens[opened].word_class == WordClass.OPEN)):
            voice = _sayer_near(tokens, index, np.int64(1))
            if voice < 0:
                voice = _sayer_near(tokens, opened, np.int64(-1))
            if voice < 0 and closed >= 0 and 1 < opened - closed <= _ATTRIBUTION_REACH:
                voice = tokens[closed].voice
            quotations += 1
            for inside in range(opened, index + 1):
                tokens[inside].quote, tokens[inside].voice = quotations, voice
            opened, closed = -1, index
        elif opens or is_straight:
            opened = index
