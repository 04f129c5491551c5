"""Each token's record: its columns, its word's facts and its place in its tree."""

from coref_kernels.grammar import PERSONAL_PRONOUNS, PRONOUNS, Relation, Tag, WordClass, among, members
from coref_kernels.jit import Array, helper, kernel

Arrays = tuple[Array, ...]
_ALWAYS_PRONOUNS = members(WordClass.HE, WordClass.SHE, WordClass.THEY)
_MOST_DEPENDENTS = 128  # Searching more would be quadratic in a giant flat sentence.


@kernel
def read_columns(columns: Arrays, sentences: Arrays, entities: Arrays, codes: Arrays, tokens: Array) -> None:
    """Copy a corpus's columns. `codes` are by string.

    A paragraph's number is negative in a document without breaks, whose format may not have kept them.
    """
    words, tags, universal_tags, heads, relations = columns
    documents, offsets, starts_paragraph = sentences
    entity_starts, entity_ends, entity_labels = entities
    tag_codes, relation_codes, entity_codes = codes
    paragraph = 0
    for document in range(len(documents) - 1):
        first, stop, sign = documents[document], documents[document + 1], -1
        for sentence in range(first + 1, stop):
            sign = 1 if starts_paragraph[sentence] else sign
        for sentence in range(first, stop):
            paragraph += sentence == first or starts_paragraph[sentence]
            for at in range(offsets[sentence], offsets[sentence + 1]):
                token, tag = tokens[at], tag_codes[tags[at]]
                token.document, token.sentence, token.paragraph = document, sentence, sign * paragraph
                token.string, token.head, token.relation = words[at], heads[at], relation_codes[relations[at]]
                token.tag = tag if tag else tag_codes[universal_tags[at]]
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
