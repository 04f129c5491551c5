"""What each stage starts from. The config's learning settings are the link stage's; the others have their own."""

from coref_nb.config import Config, decodes_entities
from coref_nb.errors import InputError, warn
from coref_nb.features.catalogue import Catalogue
from coref_nb.features.pairs import FOCUS_FAMILY
from coref_nb.features.sets import default_templates, link_templates
from coref_nb.features.templates import Template, Templates
from coref_nb.language.profiles import ENGLISH
from coref_nb.model.file import Model, linear_stages
from coref_nb.model.pipeline import MERGES
from coref_nb.model.stage_rules import check_profile, check_templates, needs_first_pass


def stage_config(name: str, config: Config) -> Config:
    """The other stages must give probabilities, whatever learns the links. The entity pass only corrects them."""
    own = {
        "spans": {"epochs": min(max(config.epochs - 1, 1), 3), "rate": 0.09, "decay": 0.1},
        "entities": {"epochs": min(max(config.epochs // 2, 1), 2), "rate": 0.03},
        "merges": {"epochs": min(config.epochs + 1, 4), "rate": 0.08},
    }
    pruning = {"min_count": config.min_count, "least_weight": config.least_weight} if config.update == "softmax" else {}
    softmax = Config(margin=0, folds=config.folds, seed=config.seed, entity_decoding=decodes_entities(config))
    return softmax.replace(**pruning, **own[name]) if name in own else config


def starting_templates(
    config: Config, base: Model | None, catalogue: Catalogue, language: str = ENGLISH
) -> dict[str, Templates]:
    chosen: dict[str, list[Template]] = {"links": link_templates(config, language)}
    if config.mentions == "learned":
        chosen["spans"] = default_templates("spans", language)
    if config.entity_pass:
        of_entities = [template for template in chosen["links"] if any(map(needs_first_pass, template))]
        chosen["links"] = [template for template in chosen["links"] if template not in of_entities]
        chosen["entities"] = default_templates("entities", language) + of_entities
        if not decodes_entities(config):
            chosen["entities"] = [item for item in chosen["entities"] if not set(item) & set(FOCUS_FAMILY.names)]
    if MERGES.is_wanted(config):
        chosen["merges"] = default_templates("merges")
    if not chosen["links"]:
        raise InputError("there are no templates; choose a feature_set or list some")
    if base is not None:
        inherited = {name: list(stage.templates.items) for name, stage in linear_stages(base).items()}
        chosen = {name: inherited.get(name, []) + own for name, own in chosen.items()}
    templates = {name: Templates(items, catalogue) for name, items in chosen.items()}
    for name, stage_templates in templates.items():
        check_templates(name, stage_templates)
        check_profile(language, stage_templates)
    named = {feature.rpartition(".")[2] for of_stage in templates.values() for feature in of_stage.features}
    for feature in catalogue.own:
        if feature.name not in named:
            warn(f"no template names your feature {feature.name!r}, so it has no effect; add one to `templates`")
    return templates
