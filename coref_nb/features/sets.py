"""The templates that each stage starts from."""

import tomllib

from coref_nb.base.bundled import DATA_FOLDER
from coref_nb.config import Config
from coref_nb.features.catalogue import SIDES
from coref_nb.features.templates import Template, template_of
from coref_nb.language.profiles import ENGLISH

DEFAULT_TEMPLATES_PATH = DATA_FOLDER / "default_templates.toml"
UNIVERSAL_TEMPLATES_PATH = DATA_FOLDER / "universal_templates.toml"

# The thesis's Tables 3.1-3.4. A feature of one mention counts twice: once for each side.
THESIS_MENTION_FEATURES = {
    "L1": ("head_word",),
    "L6": ("second_previous_word", "previous_word", "next_word", "second_next_word"),
    "L7": ("length",),
    "L10": ("is_definite",),
    "L11": ("is_demonstrative",),
    "Sy1": ("head_tag",),
    "Sy2": ("second_previous_tag", "previous_tag", "next_tag", "second_next_tag"),
    "Sy3": ("is_pronoun",),
    "Sy4": ("pronoun_gender",),
    "Sy7": ("is_name",),
    "Sy9": ("previous_verb_word", "next_verb_word"),
    "Sy11": ("embedding_level",),
    "Sy12": ("embedded_phrases",),
    "Sy13": ("pronoun_number",),
    "Se2": ("sense",),
    "Se3": ("entity",),
    "Se5": ("previous_role", "next_role"),
}
THESIS_PAIR_FEATURES = {
    "L2": "text_match",
    "L3": "head_match",
    "L4": "pronoun_text_match",
    "L5": "non_pronoun_text_match",
    "L8": "head_edit_distance",
    "L9": "text_edit_distance",
    "L12": "both_proper_heads",
    "L13": "name_text_match",
    "L14": "name_head_match",
    "L15": "relaxed_match",
    "Sy5": "pronoun_gender_agreement",
    "Sy6": "pronoun_number_agreement",
    "Sy8": "both_names",
    "Sy10": "pronoun_full_agreement",
    "Se1": "baseline_link",
    "Se4": "same_entity_type",
    "Se6": "shared_roles",
    "Se7": "same_speaker",
    "Se8": "alias",
    "P1": "sentence_distance",
    "P2": "mention_distance",
    "P3": "person_name_distance",
    "P4": "apposition",
}
# Neither paper gives root arcs features. These tell whether an anaphor is new, or no mention at all.
ROOT_FEATURES = (
    *("head_recurs", "head_previous_distance", "head_count_before", "text_count_before", "first_word", "origin"),
    *("relation", "cut_relation", "inner_relations", "predicative", "clause_shape", "governor_tag", "governor_stem"),
)

_SLIDES_MENTION_FEATURES = (
    *("fine_type", "gender", "number", "semantic_class", "relation", "entity", "length", "head_word"),
    *("first_word", "last_word", "previous_word", "next_word", "governor_word", "ancestry"),
)
_SLIDES_PAIR_FEATURES = (
    *("text_match", "head_match", "same_speaker", "alias", "sentence_distance", "token_distance", "embedded"),
    *("modifier_agreement", "containment"),
)


def _thesis_templates() -> list[Template]:
    of_mentions = [f"{side}.{name}" for names in THESIS_MENTION_FEATURES.values() for name in names for side in SIDES]
    return [(name,) for name in (*of_mentions, *THESIS_PAIR_FEATURES.values())]


def _slides_templates() -> list[Template]:
    def on_sides(name: str) -> list[Template]:
        both = tuple(f"{side}.{name}" for side in SIDES)
        return [both[:1], both[1:], both]

    plain = [template for name in _SLIDES_MENTION_FEATURES for template in on_sides(name)]
    plain += [(name,) for name in _SLIDES_PAIR_FEATURES]
    typed = [template_of(template + types) for template in plain for types in [(), *on_sides("fine_type")]]
    return typed + [template_of(("anaphor.fine_type", f"anaphor.{name}")) for name in ROOT_FEATURES]


def default_templates(stage: str, language: str = ENGLISH) -> list[Template]:
    path = DEFAULT_TEMPLATES_PATH if language == ENGLISH else UNIVERSAL_TEMPLATES_PATH
    return [template_of(text) for text in tomllib.loads(path.read_text(encoding="utf-8"))[stage]]


def link_templates(config: Config, language: str = ENGLISH) -> list[Template]:
    sets = {
        "default": lambda: default_templates("links", language),
        "thesis": _thesis_templates,
        "slides": _slides_templates,
    }
    return [*sets.get(config.feature_set, list)(), *map(template_of, config.templates)]
