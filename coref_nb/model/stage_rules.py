"""Which features each stage can compute."""

from coref_nb.errors import InputError
from coref_nb.features import context, discourse
from coref_nb.features.catalogue import UNIVERSAL_FEATURES
from coref_nb.features.pairs import CHAIN_FAMILY, ENTITY_FAMILY, FOCUS_FAMILY, MERGE_FAMILY
from coref_nb.features.templates import Templates
from coref_nb.language.profiles import ENGLISH

_FROM_FIRST_PASS = {*ENTITY_FAMILY.names, *FOCUS_FAMILY.names, *(feature.name for feature in context.FROM_FIRST_PASS)}
_FROM_DETECTION = {feature.name for feature in (*context.FROM_DETECTION, *discourse.OF_CONSTRAINTS)}


def needs_first_pass(feature: str) -> bool:
    return feature.rpartition(".")[2] in _FROM_FIRST_PASS


def is_available(stage: str, feature: str) -> bool:
    side, _, name = feature.rpartition(".")
    if stage == "spans" and (not side or name in _FROM_DETECTION):
        return False
    if name in MERGE_FAMILY.names + CHAIN_FAMILY.names:
        return stage == ("merges" if name in MERGE_FAMILY.names else "pronouns")
    return stage == "entities" or not needs_first_pass(feature)


def check_templates(stage: str, templates: Templates) -> None:
    for feature in templates.features:
        if not is_available(stage, feature):
            cure = "; it needs the entity pass" if needs_first_pass(feature) else ""
            raise InputError(f"the {stage} stage cannot compute the feature {feature!r}{cure}")


def check_profile(language: str, templates: Templates) -> None:
    for feature in templates.features if language == ENGLISH else ():
        if feature.rpartition(".")[2] in UNIVERSAL_FEATURES:
            raise InputError(f"the feature {feature!r} needs the universal profile; train with --language universal")
