"""What a model holds, and why it made a link."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from coref_kernels.features.templates import feature_keys
from coref_kernels.linking.decoding import softmax
from coref_kernels.linking.entities import Tie
from coref_kernels.linking.sieves import ROOT
from coref_nb.annotation import annotate
from coref_nb.base.arguments import of_type
from coref_nb.config import decodes_entities
from coref_nb.corpus.columns import Corpus
from coref_nb.corpus.selection import select
from coref_nb.discourse.grounds import grounds_of
from coref_nb.errors import InputError
from coref_nb.features.graph import Graph
from coref_nb.features.phrasing import Phrasebook
from coref_nb.features.templates import is_root_only, spelled
from coref_nb.mentions.mention_set import MentionSet
from coref_nb.model.entity_decoding import decoded
from coref_nb.model.file import Model, linear_stages
from coref_nb.model.linking import Scored, in_agreement
from coref_nb.model.pipeline import MERGES, SPANS
from coref_nb.model.prediction import traced

_TIES = {
    Tie.NONE: "a later mention joins the two entities",
    Tie.LABEL: "it names the speaker",
    Tie.NAME: "the same name",
    Tie.SPEAKER: "it is the speaker",
    Tie.HEARER: "it is the one spoken to",
    Tie.REFLEXIVE: "a reflexive is its clause's subject",
    Tie.AWAITED: "the pronoun comes just before its sentence's subject",
}


class Reason(NamedTuple):
    stage: str
    weight: float
    feature: str  # in words


class Choice(NamedTuple):
    antecedent: str | None  # None: the mention starts an entity
    probability: float
    reasons: list[Reason]  # weightiest first


class Explanation(NamedTuple):
    mention: str
    chosen: Choice
    runner_up: Choice | None


def describe_model(model: Model) -> dict[str, Any]:
    """Config, training counts and, per stage, templates with their sizes and how many use each basic feature."""
    stages = {}
    for name, stage in linear_stages(model).items():
        sizes = np.bincount(stage.template_of_key, minlength=len(stage.templates)).tolist()
        usage = Counter(feature for template in stage.templates.items if len(template) > 1 for feature in template)
        stages[name] = {
            "features": len(stage.keys),
            "templates": dict(zip(map(spelled, stage.templates.items), sizes, strict=True)),
            "feature_usage": dict(usage.most_common()),
        }
    return {
        "format_version": model.format_version,
        "language": model.language,
        "config": dict(model.config.to_dict()),
        "singletons": model.singletons,
        "training": dict(model.training),
        "lexicon_entries": len(model.lexicon.phrases),
        "stages": stages,
    }


def explain(model: Model, corpus: Corpus, start: int, end: int) -> Explanation:
    """Why the mention with the given tokens, or else the smallest one around them, was linked as it was."""
    model, corpus = of_type(model, Model, "load_model"), of_type(corpus, Corpus, "read")
    if model.config.encoder:
        raise InputError("no features explain the links of a model that has an encoder; explain the fast model's")
    if not 0 <= start < end <= corpus.token_count:
        raise InputError(f"tokens {start} to {end} are not in the corpus, which has {corpus.token_count}")
    document = int(np.searchsorted(corpus.document_tokens, start, "right")) - 1
    offset = corpus.document_tokens[document]
    progress, seen = traced(annotate(select(corpus, [document]), None, model.language), model)
    mentions = progress.mentions
    first, stop = mentions.text.spans_of(start - offset, end - offset)
    around = np.flatnonzero((mentions.start <= first) & (stop <= mentions.end))
    if len(around) == 0:
        raise InputError(f"the model does not take {corpus.text(start, end)!r} for a mention that could corefer")
    anaphor = int(around[-1])
    blocks = {
        name: _block_of(anaphor, scored) for name, scored in seen.items() if name not in (SPANS.name, MERGES.name)
    }
    config, last, links = model.config, seen[list(blocks)[-1]], progress.links()
    chosen = int(links.antecedent[anaphor])
    if not decodes_entities(config):
        graph, scores = _block_of(anaphor, in_agreement(mentions, last, config, config.link_bias))
    else:
        graph, scores, _, entities, _ = decoded(mentions, last, config.link_bias)
        was_chosen = entities.nodes["antecedent"][anaphor] == chosen
        if not was_chosen or chosen not in graph.arcs.antecedent[graph.arcs.anaphor == anaphor]:
            reasons = [_rule(mentions, anaphor, chosen)] if was_chosen else _merge_reasons(model, seen, anaphor, chosen)
            confidence = float(model.calibration.confidence(links.margin)[anaphor])
            return Explanation(_words(mentions, anaphor), Choice(_words(mentions, chosen), confidence, reasons), None)
    arcs = np.flatnonzero(graph.arcs.anaphor == anaphor)
    penalties = scores[arcs] - list(blocks.values())[-1][1][arcs]
    penalty_of = dict(zip(graph.arcs.antecedent[arcs].tolist(), penalties.tolist(), strict=True))
    probabilities = softmax(np.array([0, len(arcs)]), scores[arcs])
    probability_of = dict(zip(graph.arcs.antecedent[arcs].tolist(), probabilities.tolist(), strict=True))

    def choice(antecedent: int) -> Choice:
        reasons = [
            reason
            for name, (graph, _) in blocks.items()
            for reason in _reasons(model, name, graph, antecedent, anaphor)
        ]
        if penalty_of[antecedent]:
            reasons.append(
                Reason(
                    "avoid_clashes", penalty_of[antecedent], "the entity would clash in gender, number, name or speaker"
                )
            )
        reasons.sort(key=lambda reason: -abs(reason.weight))
        return Choice(None if antecedent == ROOT else _words(mentions, antecedent), probability_of[antecedent], reasons)

    rivals = [int(rival) for rival in graph.arcs.antecedent[arcs[np.argsort(-scores[arcs])]] if rival != chosen]
    return Explanation(_words(mentions, anaphor), choice(chosen), choice(rivals[0]) if rivals else None)


def _rule(mentions: MentionSet, anaphor: int, antecedent: int) -> Reason:
    """Why a link was made that no stage scored. The tie may belong to either of its ends."""
    nodes = grounds_of(mentions).entities.nodes
    tie = nodes["tie"][anaphor] or nodes["tie"][antecedent]
    return Reason("entity_decoding", float(nodes["margin"][anaphor]), _TIES.get(tie, _TIES[Tie.NONE]))


def _merge_reasons(model: Model, seen: dict[str, list[Scored]], anaphor: int, antecedent: int) -> list[Reason]:
    ((graph, _),) = seen[MERGES.name]
    if antecedent not in graph.arcs.antecedent[graph.arcs.anaphor == anaphor]:
        return [Reason(MERGES.name, 0.0, _TIES[Tie.NONE])]
    return sorted(_reasons(model, MERGES.name, graph, antecedent, anaphor), key=lambda reason: -abs(reason.weight))


def _block_of(anaphor: int, blocks: Iterable[Scored]) -> Scored:
    return next(block for block in blocks if anaphor in block[0].arcs.anaphor)


def _words(mentions: MentionSet, index: int) -> str:
    return mentions.corpus.text(mentions.start[index], mentions.end[index])


def _reasons(model: Model, name: str, graph: Graph, antecedent: int, anaphor: int) -> list[Reason]:
    """Recompute one arc's features, since a model holds only their hashes."""
    arc = np.flatnonzero((graph.arcs.anaphor == anaphor) & (graph.arcs.antecedent == antecedent))
    stage, phrasebook = (
        linear_stages(model)[name],
        Phrasebook(graph.mentions.text, [own.name for own in model.catalogue.own]),
    )
    templates = stage.templates
    basic = templates.basic_features(graph)
    weights = stage.weights_of(feature_keys(basic, templates.plan, arc)[:, 0])
    reasons = []
    for template, weight in zip(templates.items, weights.tolist(), strict=True):
        if weight != 0 and (antecedent == ROOT or not is_root_only(template)):
            phrases = (
                phrasebook.phrase(feature, int(templates.values(basic, feature, arc)[0])) for feature in template
            )
            reasons.append(Reason(name, weight, "; ".join(filter(None, phrases)) or "any mention"))
    return reasons
