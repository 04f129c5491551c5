"""The features of each stage. A template is up to four atoms, each a slot in focus and a field of the sheet."""

import numpy as np

from coref_kernels.annotation.atoms import atom_adder

_WINDOW = ("p3", "p2", "p1", "t", "n1", "n2", "n3")  # as `look_around` fills them
SLOTS = {
    "tags": _WINDOW,
    # The stack from its top, the buffer, the tokens beside s0 and before b0, the next noun and verb, and the last one.
    "parser": ("s0", "s1", "s2", "s3", "b0", "b1", "b2", "b3", "before", "after", "last", "noun", "verb", "end"),
    "boundaries": _WINDOW,
    # Two tokens before the span, its first after any article, the second, its last two, and two tokens after it.
    "entities": ("p2", "p1", "first", "second", "inner", "last", "n1", "n2"),
}


def _listed(text: str) -> tuple[str, ...]:
    return tuple(text.strip().replace("\n", ", ").split(", "))


_TAGS = _listed("""
t.word, t.shape, t.prefix, t.suffix3, t.fine, t.tags, t.classes t.suffix2, t.capital t.casing p1.capital
t.capital t.name t.casing, p1.capital t.capital n1.capital t.usual, p1.tag p2.tag, p1.tag t.word, p1.tag t.tags
p1.tag t.suffix2 t.classes, p1.word, p1.tag p2.tag t.usual, n1.word, n1.word t.usual, n1.fine, n1.tags t.usual
p1.tag n1.usual t.usual, n2.word, n1.usual n2.usual t.usual, t.earlier t.tags, t.marker t.usual
""")

# The parser's hidden layer finds conjunctions itself, so most of its templates are single facts.
# They are grouped by how long a feature lasts. These may change with any move.
_OF_MOVE = _listed("""
s0.rights, s0.gap, b0.lefts, b0.left_tag b0.left_relation, b0.marker, s0.tag b0.tag, s1.enclosed s0.enclosed b0.enclosed
""")
# These last until the next shift.
_OF_BUFFER = _listed("""
b0.word, b0.fine, b0.tag, b0.capital b0.name, b0.ahead, b1.word, b1.tag, b2.tag, last.word, noun.coarse, verb.tag
end.tag end.shape
""")
# These are the same whenever s0 is on top: it gains no left dependents, and the tokens below it gain none at all.
_OF_STACK = _listed("""
s0.word, s0.fine, s0.tag, s0.capital s0.name, s0.lefts, s0.left_tag s0.left_relation, s0.marker, s1.word, s1.fine
s1.lefts, s1.marker, s1.rights, s1.gap, s2.tag, before.tag, after.tag, s1.tag s0.tag
""")

_BOUNDARIES = _listed("""
t.word p1.boundary, t.tag p1.boundary t.capital, t.shape p1.boundary p1.shape, t.fine p1.boundary, t.word n1.word
p1.word p1.boundary, p1.tag t.tag n1.tag p1.boundary, p1.fine p1.boundary t.kind, n1.word t.tag
n1.fine t.tag p1.boundary, t.tag n1.tag n2.tag p1.boundary, p2.boundary p1.boundary t.tag p1.tag
t.name t.casing t.capital p1.boundary, p1.name t.name p1.boundary t.capital, p1.capital t.capital n1.capital n2.capital
t.word n1.name n1.capital p1.boundary, t.sense t.kind n1.sense p1.boundary, t.shape n1.shape n2.shape
t.suffix3 t.capital, t.animacy t.casing n1.name t.capital
""")

_ENTITIES = _listed("""
first.word, last.word, first.fine, last.fine, first.coarse last.coarse, first.shape last.shape first.gap, second.word
inner.word, inner.fine, first.name last.name first.gap, last.name last.casing last.animacy, first.tag last.tag first.gap
first.name first.animacy first.casing, last.suffix3, last.suffix2 first.gap, first.prefix, last.sense last.capital
p1.word, p1.word last.name, p1.fine, p2.word p1.word, p2.fine, n1.word, n1.fine, n1.word n2.word, n2.fine, p1.tag n1.tag
p1.word first.shape n1.word, last.earlier, first.earlier first.gap, last.earlier last.name first.gap
""")

_GROUPS = _OF_MOVE, _OF_BUFFER, _OF_STACK
OF_MOVE, OF_BUFFER, OF_STACK = range(3)
PARSER_GROUPS = np.cumsum([0, *map(len, _GROUPS)])  # offsets into its templates
TEMPLATES = dict(zip(SLOTS, (_TAGS, sum(_GROUPS, ()), _BOUNDARIES, _ENTITIES), strict=True))
add_tag_atoms, add_parser_atoms, add_boundary_atoms, add_entity_atoms = (
    atom_adder(SLOTS[name], TEMPLATES[name]) for name in SLOTS
)
add_move_atoms = atom_adder(SLOTS["parser"], _OF_MOVE)
