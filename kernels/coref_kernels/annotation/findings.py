"""From the annotator's sheets to a corpus's columns."""

from coref_kernels.annotation.entities import BEGIN, INSIDE
from coref_kernels.jit import Array, kernel

# Universal tags count from 1: these two, which only the relation shows, and then one for each Penn tag.
AUXILIARY, SUBORDINATOR, _FIRST_UNIVERSAL = 1, 2, 3
_MARK = 1


@kernel
def copy_answers(rows: Array, first: int, answers: Array) -> None:
    """Each token's tag, head, relation, boundary and entity, for a sheet that begins at the token `first`."""
    for at in range(len(rows)):
        row, token = rows[at], first + at
        answers[0, token], answers[1, token], answers[2, token] = row.tag, first + row.head, row.relation
        answers[3, token], answers[4, token] = row.boundary, row.entity


@kernel
def list_entities(boundaries: Array, entities: Array, first_label: int, spans: Array) -> int:
    """Fill in the rows of starts, ends and labels, and return how many named entities there are."""
    count = 0
    for start in range(len(boundaries)):
        if boundaries[start] == BEGIN:
            end = start + 1
            while end < len(boundaries) and boundaries[end] == INSIDE:
                end += 1
            spans[0, count], spans[1, count], spans[2, count] = start, end, first_label + entities[start]
            count += 1
    return count


@kernel
def find_universal_tags(
    tags: Array, relations: Array, penn_tags: Array, telling: Array, preposition: int, universal: Array
) -> None:
    """By label, `penn_tags` count from 1, and `telling` is 1 for a marker's relation and more for an auxiliary's."""
    for at in range(len(tags)):
        tag, relation = penn_tags[tags[at]], telling[relations[at]]
        universal[at] = (tag > 0) * (tag - 1 + _FIRST_UNIVERSAL)
        if relation > _MARK or (relation == _MARK and tag == preposition):
            universal[at] = SUBORDINATOR if relation == _MARK else AUXILIARY


@kernel
def fill_column(document_tokens: Array, wanted: Array, found: Array, shift: int, is_final: bool, column: Array) -> None:
    """In the wanted documents, copy the ids that were found, shifted. A final column keeps the values that it has."""
    for document in range(len(wanted)):
        for at in range(document_tokens[document], document_tokens[document + wanted[document]]):
            if found[at] != 0 and not (is_final and column[at] != 0):
                column[at] = found[at] + shift
