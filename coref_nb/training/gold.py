"""What the gold clusters say about candidates and arcs. Nothing outside training imports this."""

from dataclasses import dataclass

import numpy as np

from coref_kernels.grammar import FineType, Kind
from coref_kernels.jit import Array
from coref_kernels.linking.arcs import ROOT
from coref_kernels.linking.decoding import Label
from coref_nb.base.ragged import any_in_group, greatest_per_group, owners, pair_keys
from coref_nb.config import Config, decodes_entities
from coref_nb.corpus.columns import Mentions
from coref_nb.features.graph import Graph
from coref_nb.mentions.candidates import text_order_keys
from coref_nb.mentions.document import Document
from coref_nb.mentions.mention_set import MentionSet, describe
from coref_nb.training.head_matching import entities_by_head

NO_MENTION, UNKNOWN = -1, -2
_SINGLETON_SCHEME_SHARE = 0.15  # Corpora without singletons still have a few strays.


@dataclass(frozen=True, eq=False)
class Gold:
    """In a partial document only the annotated pronouns are taught, and mentions are matched by their heads."""

    mentions: MentionSet  # with a column `gold_entity`
    is_partial: Array  # per document

    @staticmethod
    def of(annotated: Mentions, text: Document, is_partial: Array) -> "Gold":
        plain = np.flatnonzero((annotated.start < annotated.end) & (np.diff(annotated.node_offsets) == 0))
        _, first = np.unique(text_order_keys(annotated.start[plain], annotated.end[plain]), return_index=True)
        rows = plain[first]
        mentions = describe(text, annotated.start[rows], annotated.end[rows], gold_entity=annotated.entity[rows])
        return Gold(mentions, is_partial)

    @property
    def has_singletons(self) -> bool:
        sizes = np.bincount(self.mentions["gold_entity"][~self.is_partial[self.mentions["document"]]])
        return bool(np.count_nonzero(sizes == 1) > _SINGLETON_SCHEME_SHARE * np.count_nonzero(sizes))

    def entities(self, candidates: MentionSet, exactly: bool = False) -> Array:
        """Each candidate's gold entity, NO_MENTION or UNKNOWN. Unless `exactly`, universal text goes by heads."""
        entity = self.mentions["gold_entity"]
        keys, sought = (text_order_keys(spans.start, spans.end) for spans in (self.mentions, candidates))
        rows = np.searchsorted(keys[:-1], sought)
        by_span = np.where(keys[rows] == sought, entity[rows], NO_MENTION)
        if candidates.text.is_universal and not exactly:
            by_span = entities_by_head(self.mentions, candidates)
        return np.where(self.is_partial[candidates["document"]], self._by_head(candidates), by_span)

    def _by_head(self, candidates: MentionSet) -> Array:
        at_head = np.full((len(candidates.text.tokens), 2), UNKNOWN, np.int32)
        at_head[self.mentions["anchor"], self.mentions["coordinated"]] = self.mentions["gold_entity"]
        by_head = at_head[candidates["anchor"], candidates["coordinated"]]
        return np.where(by_head == UNKNOWN, at_head[candidates["naming_head"], candidates["coordinated"]], by_head)

    def span_labels(self, graph: Graph, anaphors: MentionSet | None = None) -> Array:
        is_mention = np.append(self.entities(graph.mentions, exactly=True) >= 0, False)
        labels = _labels(graph, is_mention[graph.arcs.antecedent])
        labels[self.is_partial[(anaphors or graph.mentions)["document"]][graph.arcs.anaphor]] = Label.IGNORED
        return labels

    def link_labels(self, graph: Graph, config: Config, spans: Graph | None = None) -> Array:
        """A mention that may yet take one of its `spans` has the entity of any of them."""
        if graph.proposals is not None:
            return self._merge_labels(graph, graph.proposals.entities.nodes["root"])
        arcs, entities = graph.arcs, self.entities(graph.mentions)
        is_partial = self.is_partial[graph.mentions["document"]]
        if spans is not None:
            of_span = np.append(self.entities(spans.mentions, exactly=True), NO_MENTION)[spans.arcs.antecedent]
            of_any = greatest_per_group(spans.arcs.anaphor, of_span, len(entities))
            entities = np.where(entities == NO_MENTION, of_any, entities)
        # An antecedent with the wrong edges is still the right one, and a better link than none.
        meant = np.maximum(entities, self._by_head(graph.mentions)) if decodes_entities(config) else entities
        of_antecedent = np.append(meant, NO_MENTION)[arcs.antecedent]
        correct = (of_antecedent >= 0) & (of_antecedent == entities[arcs.anaphor])
        # Other schemes link a predicate to its subject. Ours does not, so a pronoun must choose the subject.
        correct &= ~(is_partial & (graph.mentions["predicative"] != 0))[arcs.antecedent]
        labels = _labels(graph, correct)
        is_linked = labels[graph.roots] == Label.FALSE_NEW
        is_taught = (graph.mentions["kind"] == Kind.PRONOUN) & (is_linked | self._refers_to_nothing(graph, entities))
        if spans is not None:  # Another scheme shows a noun's antecedent, but not whether ours would link it.
            is_ranked = is_linked & ~is_taught & is_partial
            labels[graph.roots[is_ranked]], is_taught = Label.IGNORED, is_taught | is_ranked
        labels[(is_partial & ~is_taught)[arcs.anaphor]] = Label.IGNORED
        doubtful = np.flatnonzero((of_antecedent == UNKNOWN) & (labels == Label.WRONG_LINK))
        might_corefer = self.resembles(graph.mentions, arcs.antecedent[doubtful], entities[arcs.anaphor[doubtful]])
        labels[doubtful[might_corefer]] = Label.IGNORED
        if config.substructure == "pair" and spans is None:
            labels[_outside_training_pairs(graph, correct, entities)] = Label.IGNORED
        return labels

    def _refers_to_nothing(self, graph: Graph, entities: Array) -> Array:
        """A labelled *it* or *they* that is alone in its entity. An unlabelled one may refer to anything."""
        sizes = np.append(np.bincount(self.mentions["gold_entity"]), [0, 0])
        return (sizes[entities] == 1) & np.isin(graph.mentions["fine_type"], (FineType.IT, FineType.THEY))

    def _merge_labels(self, graph: Graph, cluster_roots: Array) -> Array:
        """Two entities belong together if the same gold entity is the commonest in each."""
        entities = self.entities(graph.mentions)
        keys, counts = np.unique(pair_keys(cluster_roots, entities)[entities >= 0], return_counts=True)
        keys = keys[np.argsort(counts, kind="stable")]
        commonest = np.full(len(cluster_roots), NO_MENTION)
        commonest[keys >> 32] = keys & 0xFFFFFFFF
        of_mention = np.append(commonest[cluster_roots], NO_MENTION)
        earlier, later = of_mention[graph.arcs.antecedent], of_mention[graph.arcs.anaphor]
        labels = _labels(graph, (earlier >= 0) & (earlier == later))
        labels[self.is_partial[graph.mentions["document"]][graph.arcs.anaphor]] = Label.IGNORED
        return labels

    def resembles(self, candidates: MentionSet, rows: Array, entities: Array) -> Array:
        """Whether unannotated candidates could be of the given entities. A name or noun must share a word with it."""
        words = np.zeros(self.mentions["gold_entity"].max() + 1, np.uint64)
        np.bitwise_or.at(words, self.mentions["gold_entity"], self.mentions["words"])
        shares_word = np.bitwise_count(words[entities] & candidates["words"][rows]) >= 2
        return shares_word | (candidates["kind"][rows] > Kind.NOUN)


def _labels(graph: Graph, correct: Array) -> Array:
    """The root is right for an anaphor that has no correct arc, whether it is new, no mention, or missed by sieves."""
    has_correct = any_in_group(correct, graph.arcs.offsets)
    wrong = np.where(has_correct, np.uint8(Label.WRONG_LINK), np.uint8(Label.FALSE_LINK))
    labels = np.repeat(wrong, np.diff(graph.arcs.offsets))
    labels[correct] = Label.CORRECT
    labels[graph.roots] = np.where(has_correct, Label.FALSE_NEW.value, Label.CORRECT.value)
    return labels


def _outside_training_pairs(graph: Graph, correct: Array, entities: Array) -> Array:
    """The pair model learns from each gold mention's pairs back to its closest antecedent."""
    arcs = graph.arcs
    seen = np.cumsum(correct, dtype=np.int32) - correct
    is_beyond = seen > seen[graph.roots][owners(arcs.offsets)]
    return (is_beyond | (entities[arcs.anaphor] < 0)) & (arcs.antecedent != ROOT)
