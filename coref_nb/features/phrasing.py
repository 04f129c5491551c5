"""Features and their values in words."""

from collections.abc import Collection
from enum import IntEnum

import numpy as np

from coref_kernels import grammar
from coref_kernels.discourse.name_records import EntityType
from coref_kernels.discourse.utterances import SpeechRole, UtteranceKind
from coref_kernels.features import universal
from coref_kernels.features.cohesion import ClauseRelation, NameRelation, SpeechRelation
from coref_kernels.features.discourse import Match, NameOverlap, QuotationRelation
from coref_kernels.features.surface import Overlap, Ternary
from coref_kernels.features.templates import ROOT_MENTION_VALUE, ROOT_PAIR_VALUE
from coref_kernels.grammar import FineType, Relation
from coref_kernels.linking.compatibility import Compatibility
from coref_nb.features.context import PROBABILITY_STEPS
from coref_nb.features.universal import ROLES
from coref_nb.language.universal import Upos
from coref_nb.mentions import universal_description
from coref_nb.mentions.document import Document

_BUCKETS = ("0", "1", "2", "3", "4", "5-7", "8-15", "16-31", "32-63", "64-127", "128 or more")
_YES_NO = ("no", "yes")
_BINDINGS = ("its subject", "higher subject", "modified by its clause", "same governor", "bound by it", "around it")


def _names(codes: type[IntEnum]) -> tuple[str, ...]:
    return tuple(code.name.lower().replace("_", " ") for code in codes)


# The values of the features whose names end in any of the given ways. The longest ending that fits decides.
_VALUES = {
    "fine_type pronoun_or_kind _start entity_last_type": _names(FineType),
    "_previous_type _following_type": ("none", *_names(FineType)),
    "ud_sort": _names(universal_description.MentionType),
    "ud_role": ROLES,
    "upos": tuple(upos.name for upos in Upos),
    "gender_fit number_fit person_fit": _names(universal.SetAgreement),
    "ud_voice": _names(universal.ReportRole),
    "ud_reports": _names(universal.Reports),
    "ud_humanity": ("unknown", "human", "not marked as human"),
    "ud_fitting_rank": ("none", *_BUCKETS),
    "kind": _names(grammar.Kind),
    "form": _names(grammar.Form),
    "gender": _names(grammar.Gender),
    "number": _names(grammar.Number),
    "semantic_class": _names(grammar.SemanticClass),
    "lexicon_class": _names(grammar.LexiconClass),
    "entity": _names(grammar.NamedEntity),
    "tag": tuple(tag.name for tag in grammar.Tag),
    "relation": _names(Relation),
    "cut_relation .last_relation path_top ud_path_start": ("none", *_names(Relation), "itself"),
    "wordnet_relation": ("none", "synonyms", "anaphor more general", "antecedent more general", "sisters"),
    "paragraph_distance": ("0", "1", "2", "3 or more", "no paragraphs"),
    "syntax_source": ("dependencies without lemmas", "dependencies", "constituents"),
    "syntax_origin": ("an annotator's dependencies", "given dependencies", "constituents"),
    "document_length": ("a sentence or two", "a paragraph", "a page", "longer"),
    "gender_lean": ("unknown", "masculine", "leaning masculine", "neutral", "leaning feminine", "feminine"),
    "animacy": ("unknown", "thing", "probably a thing", "either", "probably a person", "person"),
    "name_kind": ("none", "given name", "surname", "place", "organisation", "other"),
    "|match entity_match": _names(Match),
    "name_overlap": _names(NameOverlap),
    "|fit entity_fit merge_fit": _names(Compatibility),
    "name_relation": _names(NameRelation),
    "clause_relation": _names(ClauseRelation),
    "speech_relation": _names(SpeechRelation),
    "name_sort": ("no name", *_names(EntityType)),
    "speech_role": _names(SpeechRole),
    "utterance_kind": _names(UtteranceKind),
    "same_owner": ("nothing to compare", "no", "yes"),
    "quotation": _names(QuotationRelation),
    "containment modifier_agreement": _names(Overlap),
    "_agreement _match same_speaker same_entity_type same_preposition": _names(Ternary),
    "|agreement": ("clash", "no clash", "agree in one way", "agree in two ways", "agree in all three ways"),
    "governor_match": ("no", "same governor", "same word", "same word and relation"),
    "followers_match": ("nothing to compare", *_names(Match), "", "other pronouns", "same pronouns"),
    "context_match": ("no", "word before", "word after", "both"),
    "possessor_agreement": ("neither has one", "antecedent only", "anaphor only", "different", "same"),
    "_distance length depth _before _after _count _size _level _phrases place_in_sentence place_in_document": _BUCKETS,
    "_previous_distance _following_distance person_name_distance agreeing_rank": ("none", *_BUCKETS),
    "embedded apposition alias coordinated titled predicative baseline_link both_names both_proper_heads": _YES_NO,
    "is_pronoun is_name is_definite is_demonstrative is_capitalised has_constituents": _YES_NO,
    "mention_probability new_probability": (*(f"under {step}" for step in PROBABILITY_STEPS), "almost 1"),
    "entity_probability": tuple(f"about {((step + 0.5) / 10) ** 2:.2f}" for step in range(10)) + ("1",),
}
# Features that are masks, and what each bit means.
_BITS = {
    "_relations clause_shape": _names(Relation),
    "_kinds": _names(grammar.Kind),
    "sorts": ("man", "woman", "someone", "thing", "group", "people", "things"),
    "_pronouns": _names(FineType)[1:],
    "entity_gender": _names(grammar.Gender)[1:],
    "entity_number": _names(grammar.Number)[1:],
    "entity_class": _names(grammar.SemanticClass)[1:],
    "ud_binding": _BINDINGS,
    "ud_genders": ("masculine", "feminine", "neuter"),
    "ud_numbers": ("singular", "plural"),
    "ud_persons": ("first", "second", "third"),
    "complements": ("copula", "finite clause", "other clause", "relative clause", "object"),
    "speech": ("quoted", "named speaker"),
    "head_recurs": ("earlier", "later"),
    "entity_binding": ("encloses it", "co-argument", "co-argument of a reflexive"),
}
_WORDS = "_word stem preposition possessor marker ud_determiner"


class Phrasebook:
    """It needs the text because words reach features as hashes. Values of `own` features are shown as numbers."""

    def __init__(self, text: Document, own: Collection[str] = ()) -> None:
        self._text, self._own = text, own

    def phrase(self, feature: str, value: int) -> str | None:
        """None for a feature that the root arc does not have."""
        side, _, name = feature.rpartition(".")
        if value == (ROOT_MENTION_VALUE if side else ROOT_PAIR_VALUE):
            return None
        subject = f"{side}'s " * bool(side) + name.replace("_", " ")
        return f"{subject}: {value if name in self._own else self._value(f'|{feature}', value)}"

    def _value(self, feature: str, value: int) -> str:
        fitting = [
            (len(ending), endings)
            for endings in (*_VALUES, *_BITS, _WORDS)
            for ending in endings.split()
            if feature.endswith(ending)
        ]
        endings = max(fitting)[1] if fitting else ""
        if endings == _WORDS:
            return self._word("stem" if feature.endswith(("stem", "determiner")) else "word", value)
        if endings in _BITS:
            return ", ".join(name for bit, name in enumerate(_BITS[endings]) if value >> bit & 1) or "none"
        names = _VALUES.get(endings, ())
        return names[value] if value < len(names) else str(value)

    def _word(self, field: str, value: int) -> str:
        if value <= FineType.THEY:  # No word, or a pronoun's citation form.
            return _names(FineType)[value] if value else "none"
        token = int(np.argmax(self._text.column(field) == value))
        return f'"{self._text.corpus.text(token, token + 1)}"'
