"""Which spans take part in linking: those that a paper's rules choose, or those that a learned stage finds likely."""

from dataclasses import replace

import numpy as np

from coref_kernels.jit import Array
from coref_kernels.linking.decoding import softmax
from coref_kernels.linking.detection import Keeping, keep_likely, span_arcs
from coref_kernels.mentions.spans import Origin
from coref_nb.config import Config, decodes_entities
from coref_nb.features.graph import Graph, Scored
from coref_nb.features.local import SURROUNDINGS_FAMILY
from coref_nb.mentions.candidates import candidate_spans, text_order_keys
from coref_nb.mentions.document import Document
from coref_nb.mentions.mention_set import MentionSet, describe
from coref_nb.mentions.rules import slides_mentions, thesis_mentions

_PROBABILITY_OF_GIVEN = 0.9


def propose(text: Document, config: Config) -> MentionSet:
    """The mentions that rules detect; for learned detection, all candidates."""
    candidates = candidate_spans(text, config.span_variants and config.mentions == "learned", config.verb_mentions)
    if config.mentions == "learned":
        return candidates
    rules = thesis_mentions if config.mentions == "thesis" else slides_mentions
    return as_detected(candidates.take(rules(candidates)))


def as_detected(mentions: MentionSet) -> MentionSet:
    return mentions.with_columns(mention_probability=np.full(len(mentions), _PROBABILITY_OF_GIVEN, np.float32))


def given_mentions(text: Document, start: Array, end: Array) -> MentionSet:
    start, end = text.spans_of(start, end)
    _, order = np.unique(text_order_keys(start, end), return_index=True)
    origin = np.full(len(order), (Origin.MAIN_SUBTREE | Origin.NOUN_PHRASE).value, np.uint8)
    return as_detected(describe(text, start[order], end[order], origin=origin))


def span_graph(candidates: MentionSet) -> Graph:
    return Graph(candidates, span_arcs(candidates.rows, candidates["origin"], len(candidates.text.tokens)))


def likely_spans(scored: Scored, config: Config, all_noun_phrases: bool = False) -> MentionSet:
    """Each head's best span where it is likely enough, or is a noun phrase and all those are wanted."""
    arcs, candidates, scores = scored.graph.arcs, scored.mentions, scored.scores
    antecedents = np.zeros(len(candidates), np.bool_)
    if config.pronoun_ranker:
        antecedents = SURROUNDINGS_FAMILY.records(candidates)["precedes_pronoun"] != 0
    # The universal profile's mentions are matched by their heads, so any of a head's spans will do.
    by_head = candidates.text.is_universal
    keeping = Keeping(config.mention_threshold, by_head, all_noun_phrases, decodes_entities(config), antecedents)
    unset = np.zeros(len(candidates) + len(candidates.text.names.rows) + 1, np.float32) - 1
    of_spans, of_names = unset[: len(candidates)], unset[len(candidates) :]
    keep_likely(candidates.rows, arcs, scores, softmax(arcs.offsets, scores), keeping, of_names, of_spans)
    kept = (of_spans >= 0).nonzero()[0]
    mentions = candidates.take(kept).with_columns(mention_probability=of_spans.take(kept))
    return replace(mentions, candidates=(candidates, arcs, scores)) if config.encoder else mentions
