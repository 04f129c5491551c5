"""Lines, fields, numbers and attributes of UTF-8 text. A cell is the bytes from `start[i]` to `end[i]`."""

import numpy as np

from coref_kernels.base.simd import equal_lanes, load, lowest_bit
from coref_kernels.jit import Array, helper, kernel, min

TAB, NEWLINE, SPACE = 9, 10, 32
_EQUALS, _HYPHEN, _UNDERSCORE = b"=-_"
_ZERO, _NINE = ord("0"), ord("9")
_MAX_DIGITS = 9
STRIDE = 32  # bytes that are looked at together


@helper
def is_digit(byte: int) -> bool:
    return _ZERO <= byte <= _NINE


@helper
def _split_at_tabs(data: Array, position: int, stop: int, edges: Array, count: int) -> int:
    while position < stop:
        if data[position] == TAB or data[position] == SPACE:
            position += 1
            continue
        edges[count] = position
        while data[position] != TAB and data[position] != NEWLINE:
            position += 1
        last = position
        while data[last - 1] == SPACE:
            last -= 1
        edges[count + 1] = last
        count += 2
    return count


@helper
def _split_at_blanks(data: Array, start: int, stop: int, edges: Array, count: int) -> tuple[int, bool]:
    """Also tells whether the line has both tabs and spaces."""
    all_tabs = all_spaces = in_field = 0
    for position in range(start, stop + 1, STRIDE):
        characters, in_line = load(data, position, STRIDE), (1 << min(stop - position, STRIDE)) - 1
        tabs, spaces = equal_lanes(characters, TAB) & in_line, equal_lanes(characters, SPACE) & in_line
        content = in_line & ~(tabs | spaces)
        changes = (content ^ (content << 1 | in_field)) & (1 << STRIDE) - 1
        all_tabs, all_spaces, in_field = all_tabs | tabs, all_spaces | spaces, content >> STRIDE - 1
        while changes:
            edges[np.uint64(count)] = position + lowest_bit(changes)
            count, changes = count + 1, changes & (changes - 1)
    return count, all_tabs != 0 and all_spaces != 0


@helper
def _holds(data: Array, position: int, stop: int, byte: int) -> bool:
    while position < stop and data[position] != byte:
        position += 1
    return position < stop


@kernel
def split_fields(data: Array, newlines: Array, fewest_tabbed: int, offsets: Array, edges: Array) -> None:
    """Find each line's non-empty fields. They may hold spaces only where tabs alone give `fewest_tabbed` of them.

    `edges` gets each field's start and end in turn. `data` must go on for STRIDE bytes after the last line.
    """
    position = np.int64(0)
    for line in range(len(newlines)):
        first, stop = 2 * offsets[line], newlines[line]
        count, is_mixed = _split_at_blanks(data, position, stop, edges, first)
        if is_mixed and count > first:
            count = _split_at_tabs(data, position, stop, edges, first)
            if count - first < 2 * fewest_tabbed or _holds(data, edges[first], edges[first + 1], SPACE):
                count, _ = _split_at_blanks(data, position, stop, edges, first)
        offsets[line + 1] = count // 2
        position = stop + 1


@kernel
def find_byte(data: Array, start: Array, end: Array, byte: int, found: Array) -> None:
    for cell in range(len(start)):
        found[cell] = _holds(data, start[cell], end[cell], byte)


@kernel
def read_numbers(data: Array, start: Array, end: Array, value: Array, rest: Array) -> None:
    """The number that each cell begins with, or -1, and where the rest of the cell starts."""
    for cell in range(len(start)):
        position, number = start[cell] + 0, 0
        while position < end[cell] and position < start[cell] + _MAX_DIGITS and is_digit(data[position]):
            number = number * 10 + data[position] - _ZERO
            position += 1
        value[cell] = number if position > start[cell] else -1
        rest[cell] = position


@kernel
def find_attribute(data: Array, start: Array, end: Array, key: Array, separator: int, found: Array) -> None:
    """Look for `key=value` among each cell's items. `found` gets the item's start and the value's start and end."""
    for cell in range(len(start)):
        position, stop = start[cell] + 0, end[cell]
        while position + len(key) <= stop:
            while position < stop and data[position] <= SPACE:
                position += 1
            item = position
            while position < stop and position - item < len(key) and data[position] == key[position - item]:
                position += 1
            matches = position - item == len(key)
            matches = matches and (position == stop or data[position] == _EQUALS or data[position] <= SPACE)
            while position < stop and (data[position] == _EQUALS or data[position] <= SPACE):
                position += 1
            value = position
            while position < stop and data[position] != separator:
                position += 1
            if matches:
                found[0, cell], found[1, cell], found[2, cell] = item, value, position
                break
            position += 1


@kernel
def pick_fields(edges: Array, numbers: Array, start: Array, end: Array) -> None:
    for cell in range(len(numbers)):
        start[cell], end[cell] = edges[np.uint64(numbers[cell]), 0], edges[np.uint64(numbers[cell]), 1]


@kernel
def pick_columns(data: Array, edges: Array, firsts: Array, counts: Array, columns: Array, cells: Array) -> None:
    """For lines of `counts` fields from `firsts`, several columns' starts and ends, in one pass through memory.

    A row of `columns` is a field's place, and whether - and _ stand for nothing. A line without it gets an empty cell.
    """
    for line in range(len(firsts)):
        for column in range(len(columns)):
            is_there = columns[column, 0] < counts[line]
            field = np.uint64(firsts[line] + columns[column, 0] * is_there)
            start, end = edges[field, 0], edges[field, 1]
            first = data[np.uint64(start)]
            is_blank = (columns[column, 1] != 0) & (end == start + 1) & ((first == _HYPHEN) | (first == _UNDERSCORE))
            cells[column, 0, line], cells[column, 1, line] = start, end if is_there and not is_blank else start


@kernel
def _list_places(data: Array, byte: int, places: Array) -> int:
    count = 0
    for position in range(0, len(data) - STRIDE, STRIDE):
        found = equal_lanes(load(data, position, STRIDE), byte)
        while found:
            places[np.uint64(count)], count, found = position + lowest_bit(found), count + 1, found & (found - 1)
    return count


def places_of_byte(data: Array, byte: int) -> Array:
    """`data` must end in STRIDE other bytes."""
    places = np.empty(len(data), np.int32)
    return places[: _list_places(data, byte, places)].astype(np.int64)
