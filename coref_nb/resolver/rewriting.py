"""Resolved text: which mentions are replaced, and in what form."""

import numbers
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from coref_kernels.base.records import as_words
from coref_kernels.grammar import FineType, Kind
from coref_kernels.jit import Array
from coref_kernels.results.records import Code, Naming
from coref_nb.errors import InputError
from coref_nb.model.confidence import Curve
from coref_nb.resolver.confidence import replacement_confidence
from coref_nb.resolver.edit_wording import EditWriter, Replacement
from coref_nb.resolver.mention_table import MentionTable
from coref_nb.resolver.parts import Edit

Replace = Literal["third-person", "pronouns", "all"]

DEFAULT_MIN_CONFIDENCE = 0.7


@dataclass(frozen=True)
class Rewriting:
    """What to replace."""

    replace: Replace = "third-person"
    min_confidence: float | None = None
    keep_quotations: bool = False
    language: str = "en"
    curve: Curve = (1.0, 0.0)  # the model's correction to the confidence

    def __post_init__(self) -> None:
        if self.replace not in get_args(Replace):
            raise InputError(f"replace is {self.replace!r}; choose from {', '.join(get_args(Replace))}")
        least = self.min_confidence
        if least is not None and not (isinstance(least, numbers.Real) and 0 <= least <= 1):
            raise InputError(f"min_confidence is {least!r}; give a confidence from 0 to 1")
        if self.keep_quotations not in (True, False):
            raise InputError(f"keep_quotations is {self.keep_quotations!r}; give True or False")

    def check_language(self) -> None:
        if self.language != "en":
            cause = f"text can be rewritten only in English, and this model's language is {self.language!r}"
            raise InputError(f"{cause}; ask for clusters or entities, without resolved text, edits or chunks")

    def replaceable(self, records: Array) -> Array:
        """The rows that a name could replace, however doubtful the link."""
        lowest = FineType.HE if self.replace == "third-person" else FineType.I
        wanted = (records["kind"] == Kind.PRONOUN.value) & (records["fine_type"] >= lowest.value) & ~records["fixed"]
        if self.replace == "all":
            wanted |= _is_plain_nominal(records)
        wanted &= (records["code"] == Code.NONE.value) & ~(records["quoted"] & bool(self.keep_quotations))
        rows = np.flatnonzero(wanted).astype(np.int32)
        mention, name = _with_representatives(records, rows)
        has_words = mention["naming"] == Naming.OWN_WORDS.value
        has_words |= (mention["naming"] == Naming.REPRESENTATIVE.value) & _name_suits(mention, name)
        breaks_agreement = mention["more_verbs"] & _number(mention, name)[1]  # "the team sings and dance"
        return rows[has_words & ~breaks_agreement]

    def edits(self, table: MentionTable) -> list[dict[int, list[Edit]]]:
        """For each text, the edits of each mention that is replaced, by its row: in order, without overlap."""
        self.check_language()
        if not len(rows := self.replaceable(table.records)):
            return [{} for _ in table.texts]
        confidence = replacement_confidence(table.records, rows, self.curve)
        kept = confidence >= np.float64(DEFAULT_MIN_CONFIDENCE if self.min_confidence is None else self.min_confidence)
        if self.min_confidence is None:  # Labels that hide names must not miss any.
            kept |= table.records["naming"][rows] == Naming.OWN_WORDS.value
        wanted = table.by_text(rows[kept], _replacements(table.records, rows[kept], confidence[kept]))
        return [
            EditWriter(text, table.records[table.rows_of(number)], own, table.own_words.get(number, {})).edits()
            for number, (text, own) in enumerate(zip(table.texts, wanted, strict=True))
        ]


def _with_representatives(records: Array, rows: Array) -> tuple[Array, Array]:
    chosen = rows - records["row"][rows] + records["representative"][rows]
    both = np.ndarray((2, len(rows)), records.dtype, as_words(records).take((rows, chosen), axis=0))
    return both[0], both[1]


def _is_plain_nominal(records: Array) -> Array:
    """Names, and noun phrases without a clause or an aside, that hold no other mention."""
    kind, name_end = records["kind"], records["name_end"]
    holds_another = np.zeros(len(records), np.bool_)
    holds_another[:-1] = (records["row"][1:] > 0) & (records["start"][1:] < name_end[:-1])
    is_whole = name_end + 2 * records["possessive"] >= records["end"]
    return ((kind == Kind.NAME.value) | (kind == Kind.NOUN.value) & is_whole) & ~holds_another


def _name_suits(mention: Array, name: Array) -> Array:
    """Whether the representative's words would mean, in this place, what the mention does."""
    inside_name = (mention["start"] < name["name_end"]) & (name["name_start"] < mention["end"])
    is_bound = name["some"] & (name["sentence"] == mention["sentence"])
    is_bound |= mention["follows_bare_plural"] & mention["possessive"] & ~mention["past"]  # Users have their reasons.
    is_bound |= name["coordinated"] & mention["partitive"]  # "two of Ada and Piet"
    changes_speaker = name["personal"] & (name["voice"] != mention["voice"])
    one_of_several = name["conjunct"] & (mention["fine_type"] == FineType.THEY.value) & ~name["plural"]
    return ~(inside_name | is_bound | changes_speaker | one_of_several)


def _number(mention: Array, name: Array) -> tuple[Array, Array]:
    """Whether each replacement is plural, and whether a pronoun's verb must turn singular for it."""
    pronoun = mention["fine_type"] * (mention["kind"] == Kind.PRONOUN.value)
    was_plural = mention["plural"] | (pronoun == FineType.WE.value) | (pronoun == FineType.THEY.value)
    has_own_number = (mention["naming"] != Naming.OWN_WORDS.value) & (name["kind"] <= Kind.NOUN.value)
    is_plural = np.where(has_own_number, name["plural"], was_plural)
    had_singular_verb = (pronoun >= FineType.HE.value) & (pronoun <= FineType.IT.value)
    return is_plural, (mention["kind"] == Kind.PRONOUN.value) & ~had_singular_verb & ~is_plural


def _replacements(records: Array, rows: Array, confidence: Array) -> list[Replacement]:
    mention, name = _with_representatives(records, rows)
    plural, singular_verb = _number(mention, name)
    possessive = mention["possessive"] & (mention["name_end"] + 2 >= mention["end"])
    is_contracted = mention["verb_start"] == mention["end"]
    changes_verb = is_contracted | singular_verb | (mention["fine_type"] == FineType.I.value)
    columns = {
        **{field: mention[field] for field in ("row", "cluster", "representative", "perfect")},
        **{field: np.where(changes_verb, mention[field], -1) for field in ("verb_start", "verb_end")},
        "confidence": confidence,
        "start": mention["name_start"],
        "end": np.where(possessive, mention["end"], mention["name_end"]),
        "possessive": possessive,
        "needs_article": name["bare_plural"] & (mention["follows_bare_plural"] | mention["partitive"]),
        "plural": plural,
        "capital": mention["capital"] & (mention["name_start"] == mention["start"]),
        "singular_verb": singular_verb,
    }
    return list(map(Replacement, *(columns[field].tolist() for field in Replacement._fields)))
