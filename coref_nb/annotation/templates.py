"""The features of each stage. A template is up to four atoms, each a slot in focus and a field of the sheet."""

from coref_kernels.annotation import entities, parser, tagger

SLOTS = {
    "tags": tagger.SLOTS,
    "moves": parser.SLOTS,
    "relations": parser.SLOTS,
    "boundaries": entities.BOUNDARY_SLOTS,
    "entities": entities.LABEL_SLOTS,
}

_TAGS = """
t.word, t.word t.capital, t.shape, t.prefix, t.suffix1 t.capital, t.suffix2, t.suffix3, t.suffix4, t.fine, t.tags
t.coarse t.capital, t.classes t.suffix2, t.capital t.casing p1.capital, t.capital t.name t.casing
p1.capital t.capital n1.capital t.usual, p1.tag, p1.tag p2.tag, p1.tag p2.tag p3.tag, p1.tag t.word, p1.tag t.tags
p1.tag t.suffix2 t.classes, p1.tag t.shape, p1.word, p1.word t.word, p1.word t.tags, p1.fine, p2.word, p2.word p1.tag
p1.tag p2.tag t.usual, n1.word, n1.word t.word, n1.word t.usual, n1.fine, n1.tags t.usual, n1.usual t.word
n1.suffix2 n1.capital, n1.shape t.shape, p1.tag n1.usual t.usual, n2.word, n1.usual n2.usual t.usual
n1.usual n2.usual t.word, n1.usual n2.usual n3.usual, p1.tag n1.usual t.word, t.earlier t.tags, t.earlier p1.tag t.usual
t.marker t.usual
"""

_MOVES = """
s0.word s0.tag, s0.tag, s0.fine, b0.word b0.tag, b0.fine, s1.word s1.tag, b1.word
s0.tag b0.tag, s0.word b0.tag, s0.tag b0.word, s0.word b0.word, s0.fine b0.tag, s0.tag b0.fine, s0.coarse b0.coarse
s1.tag s0.tag, s1.word s0.tag, s1.tag s0.word, s1.word s0.word, s1.fine s0.tag, s1.tag s0.fine, s1.coarse s0.coarse
s1.tag s0.tag b0.tag, s1.tag s0.tag b0.word, s1.tag s0.word b0.tag, s1.word s0.tag b0.tag
s0.tag b0.tag b1.tag, s0.tag b0.word b1.tag, s0.word b0.tag b1.tag, s0.tag b0.tag b1.word, s0.kind b0.word b1.word
s0.tag b0.tag b1.tag b2.tag, s1.tag s0.tag b0.tag b1.tag, b0.tag b1.tag b2.tag b3.tag, s0.kind b0.word b1.kind b2.kind
s2.tag s1.tag s0.tag, s2.tag s1.tag s0.tag b0.tag, s3.kind s2.kind s1.kind s0.kind, s2.word s1.tag s0.tag
s0.tag b0.tag s0.gap, s0.word s0.gap, b0.word s0.gap s0.kind, s1.tag s0.tag s1.gap, s1.kind s0.marker s1.gap
s0.tag s0.lefts b0.tag, s0.tag s0.rights b0.tag, s0.tag b0.tag b0.lefts, s1.tag s0.tag s0.lefts, s1.tag s1.rights s0.tag
s1.tag s1.lefts s0.tag, s0.kind s0.lefts b0.kind b0.lefts, s1.kind s1.lefts s0.kind s0.lefts, s0.word s0.rights b0.kind
s0.word b0.lefts, s0.tag b0.left_word b0.tag, s0.tag b0.tag b0.left_tag b0.left_relation, s0.left_word s0.tag b0.tag
s0.left_word s0.tag s1.tag, s0.tag s0.right_tag s0.right_relation b0.tag, s0.right_word s0.kind b0.tag
s1.tag s1.right_tag s1.right_relation s0.tag, s0.marker s0.tag b0.tag, s0.marker s1.word, s0.marker s1.fine
s0.marker s1.tag s0.tag, s0.marker s0.word, s0.marker s0.coarse s1.coarse, s0.marker s1.marker s1.kind b0.tag
s0.tag b0.marker b0.tag s0.marker, s0.fine b0.word, s1.word b0.word, s1.fine b0.word s0.kind
s0.marker b0.word s1.kind, s0.kind b0.word noun.coarse, s0.coarse b0.word noun.coarse, s0.word b0.tag noun.word
s0.tag b0.word noun.tag s1.kind, s0.tag b0.tag verb.tag s0.marker, s1.tag s0.kind b0.tag verb.tag
s0.kind b0.tag b0.ahead s1.kind, s0.tag b0.word b0.ahead, s0.lefts s0.kind b0.tag b0.ahead
before.tag s0.tag after.tag b0.tag, s0.tag last.tag b0.tag b1.tag, last.word b0.tag s0.kind, before.word s0.tag b0.kind
s1.enclosed s0.enclosed b0.enclosed b0.kind, s0.capital b0.capital s0.tag b0.tag, s0.name b0.name s0.capital b0.capital
s1.name s0.name s1.tag s0.tag, s0.animacy s0.tag b0.tag b0.animacy, s1.sense s0.sense s0.left_relation s1.kind
s0.sense b0.tag noun.sense s0.kind, end.word s1.tag s0.tag b0.kind, s0.shape b0.shape b1.shape
"""

_RELATIONS = """
s0.word, s0.tag s0.gap, s0.fine, s0.tag head.tag s0.gap, s0.word head.tag, s0.tag head.word, s0.word head.word
s0.kind head.fine, s0.kind s0.lefts head.kind, s0.tag s0.rights head.kind, s0.kind head.lefts s0.gap
s0.kind head.rights head.kind, s0.marker s0.kind head.kind, s0.marker head.word, s0.left_word s0.kind head.kind
s0.tag head.tag b0.tag, before.tag s0.tag after.tag, s0.kind after.word, s0.kind before.word, s1.tag s0.tag head.tag
s0.sense s0.kind head.kind s0.gap, s0.name head.name s0.tag head.tag, s0.animacy head.animacy s0.tag head.tag
s0.word head.lefts, s0.kind b0.word b1.kind, s0.coarse head.coarse
"""

_BOUNDARIES = """
t.word p1.boundary, t.tag p1.boundary t.capital, t.shape p1.boundary p1.shape, t.fine p1.boundary, t.word n1.word
p1.word p1.boundary, p1.word t.word, p1.tag t.tag n1.tag p1.boundary, p1.fine p1.boundary t.kind, n1.word t.tag
n1.fine t.tag p1.boundary, t.word n1.tag p1.boundary, t.tag n1.tag n2.tag p1.boundary, p2.boundary p1.boundary t.tag p1.tag
t.name t.casing t.capital p1.boundary, p1.name t.name p1.boundary t.capital, p1.capital t.capital n1.capital n2.capital
t.word n1.name n1.capital p1.boundary, t.word n2.word, t.tag n2.fine n1.kind, t.word p1.name p1.boundary n1.capital
t.sense t.kind n1.sense p1.boundary, t.shape n1.shape n2.shape, p2.word t.kind p1.boundary, t.suffix3 t.capital
t.word p1.fine, t.word n1.coarse n2.coarse, t.animacy t.casing n1.name t.capital, t.word n1.casing n2.tag n3.tag
"""

_ENTITIES = """
first.word, last.word, first.fine, last.fine, first.coarse last.coarse, first.shape last.shape first.gap, second.word
inner.word, inner.fine, first.name last.name first.gap, last.name last.casing last.animacy, first.tag last.tag first.gap
first.name first.animacy first.casing, last.suffix3, last.suffix2 first.gap, first.prefix, last.sense last.capital
p1.word, p1.word last.name, p1.fine, p2.word p1.word, p2.fine, n1.word, n1.fine, n1.word n2.word, n2.fine, p1.tag n1.tag
p1.word first.shape n1.word, last.earlier, first.earlier first.gap, last.earlier last.name first.gap
"""


def _listed(text: str) -> tuple[str, ...]:
    return tuple(text.strip().replace("\n", ", ").split(", "))


TEMPLATES = {
    "tags": _listed(_TAGS),
    "moves": _listed(_MOVES),
    "relations": _listed(_RELATIONS),
    "boundaries": _listed(_BOUNDARIES),
    "entities": _listed(_ENTITIES),
}
