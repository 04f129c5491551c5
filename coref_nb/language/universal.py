"""The universal profile's reading of UPOS, FEATS, relations and spelling. It knows no word of any language."""

import unicodedata
from collections.abc import Callable, Mapping
from enum import IntEnum
from typing import Any

import numpy as np

from coref_kernels.grammar import NamedEntity, Relation, Tag, WordClass
from coref_kernels.jit import Array
from coref_nb.corpus.strings import Strings
from coref_nb.language.word_lists import codes


class Upos(IntEnum):
    NONE, NOUN, PROPN, PRON, DET, NUM, ADJ, ADV, VERB, X, SYM, INTJ, AUX, PART, ADP, CCONJ, SCONJ, PUNCT = range(18)


class PronType(IntEnum):
    NONE, PRS, REL, DEM, ART, OTHER = range(6)


UPOS = codes({upos: upos.name for upos in Upos if upos})
PENN_OF_UPOS = np.array(
    [Tag[name] for name in "NONE NN NNP PRP DT CD JJ RB VB FW SYM UH MD RP IN CC IN COLON".split()], np.uint8
)
NAMED_ENTITIES = codes(
    {entity: entity.name for entity in NamedEntity if entity}
    | {NamedEntity.PERSON: "PERSON PER", NamedEntity.GPE: "GPE GPE_LOC GPE_ORG"},
    default=NamedEntity.OTHER,
)

# Gender, number and person are sets, as in `Gender=Fem,Masc`: a bit for each value, and 0 where nothing is known.
MASCULINE, FEMININE, NEUTER = SINGULAR, PLURAL, _ = FIRST, SECOND, THIRD = 1, 2, 4
AGREEMENT = ("genders", "numbers", "persons")
_BITS: dict[str, Mapping[str, int]] = {
    "Gender": {"Masc": MASCULINE, "Fem": FEMININE, "Neut": NEUTER, "Com": MASCULINE | FEMININE},
    "Number": {"Sing": SINGULAR, "Coll": SINGULAR} | dict.fromkeys(("Plur", "Dual", "Ptan", "Pauc", "Tri"), PLURAL),
    "Person": {"1": FIRST, "2": SECOND, "3": THIRD},
}
OWN, OF_POSSESSOR, OF_SUBJECT, OF_OBJECT = range(4)
_LAYERS = ("", "[psor]", "[subj]", "[obj]")
UNMARKED, HUMAN, ANIMATE, INANIMATE = range(4)
_, DEFINITE, INDEFINITE = range(3)
_CHOICES: dict[str, tuple[str, Mapping[str, int]]] = {
    "animacy": ("Animacy", {"Hum": HUMAN, "Anim": ANIMATE, "Nhum": ANIMATE, "Inan": INANIMATE}),
    "definite": ("Definite", {"Def": DEFINITE, "Cons": DEFINITE, "Ind": INDEFINITE, "Spec": INDEFINITE}),
    "possessive": ("Poss", {"Yes": 1}),
    "reflexive": ("Reflex", {"Yes": 1}),
    "verb_form": ("VerbForm", {"Fin": 1, "Inf": 2, "Part": 3, "Conv": 4, "Ger": 4, "Vnoun": 5}),
    "mood": ("Mood", {"Ind": 1, "Imp": 2, "Cnd": 3, "Sub": 4, "Jus": 5}),
    "name_type": ("NameType", {"Giv": 1, "Sur": 1, "Prs": 1, "Geo": 2, "Com": 3, "Pro": 4, "Nat": 5}),
}
MORPHOLOGY = np.dtype(
    [(name, "u1", len(_LAYERS)) for name in AGREEMENT] + [(name, "u1") for name in (*_CHOICES, "pron_type", "case")]
)
_CASES = "Nom Acc Gen Dat Ins Loc Voc Erg Abs Par".split()

_SUBTYPES = {"nmod:poss": Relation.POSS, "det:poss": Relation.POSS, "acl:relcl": Relation.RELCL}
_SUBTYPES |= {"nmod:obl": Relation.OBL}
_MERGED = {"FIXED": "FLAT", "GOESWITH": "FLAT", "LIST": "PARATAXIS", "ORPHAN": "PARATAXIS", "DISLOCATED": "OBL"}
_MERGED |= {"REPARANDUM": "DISCOURSE", "CLF": "DET"}

LETTERS_COMPARED = 8
PREFIX_LETTERS, _STEM_LETTERS = 4, 6
SPELLING = np.dtype(
    [("beginning", "u8"), ("ending", "u8")]  # a byte for each letter, the outermost lowest
    + [(name, "u4") for name in ("folded", "prefix", "stem")]  # hashes; `stem` stands in for a missing lemma
    + [(name, "u1") for name in ("letters", "initial", "punctuation", "word_class")]
)
_QUOTATION_MARKS = tuple('"«»“”„‟「」『』')
QUOTATION_MARKS = codes({1: " ".join(_QUOTATION_MARKS)})
_PUNCTUATION = {"Ps": Tag.OPEN_BRACKET, "Pe": Tag.CLOSE_BRACKET, "Pd": Tag.HYPH}


def per_type(strings: Strings, ids: Array, read: Callable[[list[str]], Array]) -> Array:
    """A row for each id, where `read` sees each distinct string once."""
    used = np.flatnonzero(np.bincount(ids, minlength=1))
    row = np.zeros(used[-1] + 1 if len(used) else 0, np.int32)
    row[used] = np.arange(len(used))
    data, start, end = strings.data.data, strings.offsets[used].tolist(), strings.offsets[used + 1].tolist()
    texts = [str(data[first:stop], "utf-8", "surrogatepass") for first, stop in zip(start, end, strict=True)]
    return read(texts).take(row[ids])


def morphologies(feats: list[str]) -> Array:
    return np.array(list(map(_morphology, feats)), MORPHOLOGY)


def _morphology(feats: str) -> tuple[Any, ...]:
    values = {name: value.split(",") for name, _, value in (item.partition("=") for item in feats.split("|"))}

    def bits(name: str, layer: str) -> int:
        return sum({_BITS[name].get(value, 0) for value in values.get(name + layer, ())}) & 7

    types, case = {value.upper() for value in values.get("PronType", ())}, values.get("Case", [""])[0]
    return (
        *([bits(name, layer) for layer in _LAYERS] for name in _BITS),
        *(known.get(values.get(name, [""])[0], 0) for name, known in _CHOICES.values()),
        next((kind for kind in PronType if kind.name in types), PronType.OTHER * bool(types)),
        1 + _CASES.index(case) if case in _CASES else (1 + len(_CASES)) * bool(case),
    )


def relations(labels: list[str]) -> Array:
    return np.array(list(map(_relation, labels)), np.uint8)


def _relation(label: str) -> Relation:
    """A subtype that means nothing to coreference counts as its type."""
    parts = label.split(":")
    name = _MERGED.get(parts[0].upper(), parts[0].upper())
    return _SUBTYPES.get(":".join(parts[:2]), Relation.__members__.get(name, Relation.DEP))


def folded(word: str) -> str:
    """Without case, and without the marks that no letter absorbs, such as Hebrew's and Arabic's optional vowels."""
    if word.isascii():
        return word.lower()
    composed = unicodedata.normalize("NFKC", word.casefold().replace("’", "'"))
    return "".join(letter for letter in composed if not unicodedata.combining(letter)) or word


def spellings(words: list[str]) -> Array:
    plain, rows = list(map(folded, words)), np.zeros(len(words), SPELLING)
    for name, letters in (("folded", None), ("prefix", PREFIX_LETTERS), ("stem", _STEM_LETTERS)):
        rows[name] = Strings.of(word[:letters] for word in plain).hashes[1:]
    for name, texts in (("beginning", plain), ("ending", [word[::-1] for word in plain])):
        points = np.array(texts, f"<U{LETTERS_COMPARED}").view("<u4")
        rows[name] = (points + 31 * (points >> 8)).astype(np.uint8).view("<u8")
    rows["letters"] = [min(len(word), 255) for word in plain]
    rows["initial"] = [_initial(word[:1]) for word in words]
    is_quote = np.array([word in _QUOTATION_MARKS for word in words], np.bool_)
    shapes = [_PUNCTUATION.get(unicodedata.category(word[:1] or " "), Tag.COLON) for word in words]
    rows["punctuation"], rows["word_class"] = np.where(is_quote, Tag.COLON.value, shapes), is_quote * WordClass.QUOTE
    return rows


def _initial(letter: str) -> int:
    """Kernels know a capital as a byte from A to Z."""
    if letter.isascii():
        return ord(letter or "\0")
    return (ord("A") if letter.isupper() else ord("a")) + ord(letter) % 26
