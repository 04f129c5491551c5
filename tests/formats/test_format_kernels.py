"""The kernels behind the formats, against slow and obvious definitions."""

import re

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from coref_kernels.formats import brackets
from coref_nb.base.ragged import tree_depths
from coref_nb.corpus.columns import Source
from coref_nb.formats.common.assembly import spliced
from coref_nb.formats.common.cells import Cells, intern
from coref_nb.formats.common.table import Table
from coref_nb.formats.common.writable import is_crossing


def texts(*pieces):
    return st.lists(st.lists(st.sampled_from(pieces), max_size=8).map("".join).map(str.encode), max_size=8)


@given(texts("a", "é", " ", "\t", "b" * 15, "c" * 31).filter(bool))
def test_split_fields(lines):
    def fields(line):
        tabbed = [field.strip(b" ") for field in line.split(b"\t") if field.strip(b" ")]
        return tabbed if len(tabbed) >= 3 and b" " not in tabbed[0] else line.split()

    table = Table([Source("conll", b"\n".join(lines) + b"\n")], fewest_tabbed=3)
    found = [
        Cells.texts(table.column(np.full(width, line), np.arange(width))) for line, width in enumerate(table.widths)
    ]
    assert found == [fields(line) for line in lines]


@given(texts("0", "12345", "x", "-"))
def test_read_numbers_and_find_byte(cells):
    matches = [re.match(rb"(\d{0,9})(.*)", cell) for cell in cells]
    numbers, rest = Cells.of(cells).leading_numbers()
    assert (numbers.tolist(), Cells.texts(rest)) == ([int(m[1] or -1) for m in matches], [m[2] for m in matches])
    assert Cells.of(cells).contains(b"x").tolist() == [b"x" in cell for cell in cells]


@given(texts("key=v", "key=", "keys=w", "akey=u", "|", "|"))
def test_find_attribute(cells):
    due = [next((item[4:] for item in cell.split(b"|") if item.startswith(b"key=")), b"") for cell in cells]
    assert Cells.texts(Cells.of(cells).attribute(b"key", ord("|"))[1]) == due


@given(texts("a", "b"))
def test_intern_ranges(cells):
    strings, (ids,) = intern([Cells.of(cells)])
    distinct = list(dict.fromkeys([b"", *cells]))
    assert ids.tolist() == [distinct.index(cell) for cell in cells]
    assert [strings[number].encode() for number in range(len(strings))] == distinct


@given(texts("a", "é"), texts("b"))
def test_splice(old, new):
    pairs = list(zip(old, new, strict=False))
    sources = [Source("conll", b"<%s>" % text) for text, _ in pairs] + [Source("conll", b"\n")]
    ends = np.cumsum([len(source.text) for source in sources[:-1]], dtype=np.int64) - 1
    found = spliced(
        sources, ends - np.array([len(text) for text, _ in pairs], np.int64), ends, Cells.of(new[: len(pairs)])
    )
    assert found == [*(b"<%s>" % text for _, text in pairs), b"\n"]


@given(texts("(S", "(", "*", ")", ")"))
def test_read_trees(column):
    column = [*column, b")" * max(b"".join(column).count(b"(") - b"".join(column).count(b")"), 0)]
    due, stack, faulty = [], [], -1
    for cell, bracket in [(n, piece) for n, text in enumerate(column) for piece in re.findall(rb"\(S?|\)", text)]:
        if bracket != b")":
            due.append([cell, None, len(stack), bracket[1:]])
            stack.append(due[-1])
        elif stack:
            stack.pop()[1] = cell
        else:
            faulty = cell
            break
    cells, spans, groups = Cells.of(column), np.empty(99, brackets.TREE_SPAN), np.array([0, len(column)], np.int32)
    count, found_faulty = brackets.read_trees(cells.data, cells.start, cells.end, groups, spans, np.empty(99, np.int32))
    assert found_faulty == faulty
    if faulty < 0:
        assert [[*span[:3], cells.data[span[3] : span[4]].tobytes()] for span in spans[:count].tolist()] == due


@given(texts("(1", "(22)", "|3)", "|"))
def test_read_brackets(column):
    kinds = {(b"(", b")"): brackets.SINGLE, (b"(", b""): brackets.OPENING, (b"", b")"): brackets.CLOSING}
    due = [
        (n, kinds[a, z], name) for n, text in enumerate(column) for a, name, z in re.findall(rb"(\(?)(\d+)(\)?)", text)
    ]
    cells, found = Cells.of(column), np.empty(99, brackets.BRACKET)
    count, faulty = brackets.read_brackets(cells.data, cells.start, cells.end, found)
    assert faulty == -1
    assert [(cell, kind, cells.data[start:end].tobytes()) for cell, kind, start, end in found[:count]] == due


@given(texts("e", "-", "[1/2]-"), st.integers(0, 2))
def test_pick_hyphenated(column, wanted):
    cells, picked = Cells.of(column), np.zeros((3, len(column)), np.int64)
    brackets.pick_hyphenated(cells.data, cells.start, cells.end, np.full(len(column), wanted, np.int32), picked)
    fields = [(text.split(b"-") + [b""] * 2)[wanted] for text in column]
    found = [(cells.data[start:cut].tobytes(), cells.data[start:end].tobytes()) for start, cut, end in picked.T]
    assert found == [(field.removesuffix(b"[1/2]"), field) for field in fields]


@given(st.lists(st.tuples(st.sampled_from([0, 1, 1, 2]), st.integers(0, 1)), min_size=2, max_size=12))
def test_pair_brackets(items):
    due, stacks, faulty = [-1] * len(items), ([], []), -1
    for index, (kind, key) in enumerate(items):
        if kind != brackets.CLOSING:
            stacks[key].append(index)
        if kind != brackets.OPENING and not stacks[key]:
            faulty = index
            break
        if kind != brackets.OPENING:
            due[stacks[key].pop()] = index
    top, below, partner = np.full((3, len(items)), -1, np.int32)
    assert brackets.pair_brackets(*np.array(items, np.int32).T.copy(), 99, top, below, partner) == faulty
    assert partner.tolist() == due


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(1, 5), st.integers(0, 1)), max_size=12))
def test_mark_crossing(items):
    spans = sorted(((group, start, start + size) for start, size, group in items), key=lambda s: (s[1], -s[2]))
    kept, due = [], []
    for group, start, end in spans:
        due.append(any(group == other and start < stop < end for other, _, stop in kept))
        kept += [] if due[-1] else [(group, start, end)]
    assert is_crossing(*np.array(spans, np.int32).reshape(-1, 3).T).tolist() == due


@given(st.lists(st.integers(-3, 5).map(lambda head: max(head, -1)), min_size=6, max_size=6))
def test_tree_depths(heads):
    def depth(token, steps=0):
        return steps - 1 if token < 0 else -1 if steps > len(heads) else depth(heads[token], steps + 1)

    assert tree_depths(np.array(heads, np.int32)).tolist() == [depth(token) for token in range(len(heads))]
