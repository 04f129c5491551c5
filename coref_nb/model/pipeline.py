"""The stages that a model can have. Training and prediction both take them in this order.

The first chooses mentions, and the second scores links between them. Each later one is a `Rescoring`.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from coref_kernels.jit import Array
from coref_nb.config import Config, decodes_entities, ranks_pronouns
from coref_nb.features.graph import Graph, Scored
from coref_nb.model.graphs import entity_graph, merge_graph
from coref_nb.model.network_choices import choices_of, rescored
from coref_nb.model.pronoun_choices import pronoun_choices, with_ranked_pronouns

SPANS, LINKS = "spans", "links"


class Rescoring(NamedTuple):
    """It makes a graph of choices from the scored arcs so far, for the stage of its name to score."""

    name: str
    is_wanted: Callable[[Config], bool]
    graph: Callable[[Scored, Config], Graph]
    conclude: Callable[[Any, Array], Scored] = Scored


ENTITIES = Rescoring("entities", lambda config: config.entity_pass, entity_graph)
PRONOUNS = Rescoring("pronouns", ranks_pronouns, pronoun_choices, with_ranked_pronouns)
NETWORK = Rescoring("network", lambda config: bool(config.encoder), choices_of, rescored)
MERGES = Rescoring("merges", lambda config: config.merge_pass and decodes_entities(config), merge_graph)


def rescorings_of(config: Config) -> list[Rescoring]:
    return [step for step in (ENTITIES, PRONOUNS, NETWORK, MERGES) if step.is_wanted(config)]


def stage_names(config: Config) -> list[str]:
    return [SPANS] * (config.mentions == "learned") + [LINKS, *(step.name for step in rescorings_of(config))]
