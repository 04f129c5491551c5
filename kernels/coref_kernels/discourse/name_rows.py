"""The bookkeeping around finding and clustering names."""

from coref_kernels.discourse.name_records import COURTESIES, Shape, Sort
from coref_kernels.grammar import PROPER_NOUNS, among
from coref_kernels.jit import Array, kernel


@kernel
def find_likely_words(tokens: Array, words: Array, likely: Array) -> int:
    """List the tokens that may be in a name, and return how many."""
    count = 0
    for at in range(len(tokens)):
        word, likely[count] = words[tokens[at].string], at
        count += (word.shape >= Shape.CAPITALISED) | among(word.role, COURTESIES) | among(tokens[at].tag, PROPER_NOUNS)
    return count


@kernel
def chain_forms(form: Array, following: Array) -> None:
    """Link each name to the next of its form, which is known by its first row. `following` starts at -1."""
    for row in range(len(form) - 1, -1, -1):
        if form[row] != row:
            following[row], following[form[row]] = following[form[row]], row


@kernel
def settle_rows(rows: Array, entity: Array, first_rows: Array, settled: Array, name_at: Array) -> None:
    """`settled` starts as a copy of each row's `entity` row, and gets back its own place. `first_rows` is room."""
    for index in range(len(rows) - 1, -1, -1):
        first_rows[entity[index]] = index
    for index in range(len(rows)):
        row, name = rows[index], settled[index]
        name.start, name.end, name.first, name.stop = row.start, row.end, row.first, row.stop
        name.document, name.identity = row.document, first_rows[entity[index]]
        if name.apart_from >= 0:
            name.apart_from = first_rows[entity[name.apart_from]]
        if name.sort != Sort.PERSON:
            name.gender = name.gender_is_sure = name.gender_is_clear = 0
        for at in range(row.start, row.end):
            name_at[at] = index
