"""What a model holds, and why it made a link."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from coref_kernels.features.templates import feature_keys
from coref_kernels.linking.arcs import ROOT
from coref_kernels.linking.decoding import softmax
from coref_kernels.linking.entities import REFUSED, Constraint
from coref_nb.annotation import annotate
from coref_nb.base.arguments import of_type
from coref_nb.corpus.columns import Corpus
from coref_nb.corpus.selection import select
from coref_nb.errors import InputError
from coref_nb.features.graph import Scored
from coref_nb.features.phrasing import Phrasebook
from coref_nb.features.templates import is_root_only, spelled
from coref_nb.mentions.document import analyse
from coref_nb.mentions.mention_set import MentionSet
from coref_nb.model.decoding import decode_links, decoded
from coref_nb.model.file import Model, linear_stages
from coref_nb.model.pipeline import LINKS, MERGES, PRONOUNS
from coref_nb.model.prediction import detect_mentions, scored_by_stage
from coref_nb.model.pronoun_choices import logarithm

_MUST_LINKS = {
    Constraint.NAME: "the same name",
    Constraint.SPEAKER: "it is the speaker",
    Constraint.HEARER: "it is the one spoken to",
    Constraint.REFLEXIVE: "a reflexive is its clause's subject",
    Constraint.CATAPHORA: "the pronoun comes just before its sentence's subject",
}
_BY_LATER_MENTION = "a later mention joins the two entities"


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
    analysed = analyse(annotate(select(corpus, [document]), None, model.language), model.language)
    mentions = detect_mentions(analysed, model)
    first, stop = mentions.text.spans_of(start - offset, end - offset)
    around = np.flatnonzero((mentions.start <= first) & (stop <= mentions.end))
    if len(around) == 0:
        raise InputError(f"the model does not take {corpus.text(start, end)!r} for a mention that could corefer")
    return _explained(model, scored_by_stage(mentions, model), int(around[-1]))


def _explained(model: Model, scored: dict[str, Scored], anaphor: int) -> Explanation:
    mentions, links = scored[LINKS].mentions, decode_links(list(scored.values())[-1], model.config)
    merges, chosen = scored.pop(MERGES.name, None), int(links.antecedent[anaphor])
    last = list(scored.values())[-1]
    entities, scores, _ = decoded(last, model.config)
    arcs = np.arange(*last.graph.arcs.offsets[anaphor : anaphor + 2])
    antecedents = last.graph.arcs.antecedent[arcs].tolist()
    is_merged = merges is not None and entities.nodes["antecedent"][anaphor] != chosen
    if is_merged or chosen not in antecedents:  # No stage of links chose it.
        must_link = entities.nodes["must_link"][anaphor] or entities.nodes["must_link"][chosen]
        rule = Reason("entity_decoding", float(links.margin[anaphor]), _MUST_LINKS.get(must_link, _BY_LATER_MENTION))
        reasons = _reasons(model, {MERGES.name: merges} if merges and is_merged else {}, chosen, anaphor) or [rule]
        confidence = float(model.calibration.confidence(mentions, links)[anaphor])
        by_rule = Choice(_words(mentions, chosen), confidence, _ranked(reasons))
        return Explanation(_words(mentions, anaphor), by_rule, None)
    probabilities, penalties = softmax(np.array([0, len(arcs)]), scores[arcs]), (scores - last.scores)[arcs]

    def choice(antecedent: int) -> Choice:
        at, reasons = antecedents.index(antecedent), _reasons(model, scored, antecedent, anaphor)
        if penalties[at]:
            clash = "the entity would clash in gender, number, name or speaker"
            reasons.append(Reason("avoid_clashes", float(penalties[at]), clash))
        words = None if antecedent == ROOT else _words(mentions, antecedent)
        return Choice(words, float(probabilities[at]), _ranked(reasons))

    allowed = [antecedents[at] for at in np.argsort(-scores[arcs]) if scores[arcs[at]] > REFUSED]
    others = [antecedent for antecedent in allowed if antecedent != chosen]
    return Explanation(_words(mentions, anaphor), choice(chosen), choice(others[0]) if others else None)


def _ranked(reasons: list[Reason]) -> list[Reason]:
    return sorted(reasons, key=lambda reason: -abs(reason.weight))


def _words(mentions: MentionSet, index: int) -> str:
    return mentions.corpus.text(mentions.start[index], mentions.end[index])


def _reasons(model: Model, scored: dict[str, Scored], antecedent: int, anaphor: int) -> list[Reason]:
    """Recompute one arc's features in each stage that has it, since a model holds only their hashes."""
    reasons, own_features = [], [own.name for own in model.catalogue.own]
    for name, (graph, scores) in scored.items():
        arc = np.flatnonzero((graph.arcs.anaphor == anaphor) & (graph.arcs.antecedent == antecedent))
        if name == PRONOUNS.name:  # A network's features have no weights of their own.
            before = logarithm(softmax(graph.arcs.offsets, [*scored.values()][-2].scores)[arc])
            changes = [change for change in (scores[arc] - before).tolist() if abs(change) > 1e-4]
            reasons += [Reason(name, change, "the pronoun ranker's correction") for change in changes]
            continue
        stage, phrasebook = linear_stages(model)[name], Phrasebook(graph.mentions.text, own_features)
        templates, basic = stage.templates, stage.templates.basic_features(graph)
        weights = stage.weights_of(feature_keys(basic, templates.plan, arc).ravel())
        for template, weight in zip(templates.items, weights.tolist(), strict=False):
            if weight != 0 and (antecedent == ROOT or not is_root_only(template)):
                phrases = (phrasebook.phrase(each, int(templates.values(basic, each, arc)[0])) for each in template)
                reasons.append(Reason(name, weight, "; ".join(filter(None, phrases)) or "any mention"))
    return reasons
