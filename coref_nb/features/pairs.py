"""The families of pair features. Each is one kernel, which runs only if a template needs one of its features."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from coref_kernels.features.chains import CHAIN_FEATURES
from coref_kernels.features.cohesion import COHESION, compare_in_cohesion
from coref_kernels.features.discourse import DISCOURSE, compare_in_discourse
from coref_kernels.features.entities import ENTITY, compare_with_entities
from coref_kernels.features.merges import MERGE, compare_entities
from coref_kernels.features.salience import FOCUS, compare_focus
from coref_kernels.features.surface import SURFACE, compare_surface
from coref_kernels.features.thesis import LONGEST_COMPARED, THESIS, Extras, compare_as_thesis
from coref_kernels.features.universal import UNIVERSAL
from coref_kernels.grammar import Kind, NamedEntity
from coref_kernels.jit import Array
from coref_kernels.linking.shortlist import SHORTLIST_LENGTH
from coref_nb.base.ragged import offsets_of
from coref_nb.features.graph import Graph, PronounChoices
from coref_nb.features.universal import fill_universal_pairs
from coref_nb.language import english
from coref_nb.mentions.constraints import constraints_of
from coref_nb.mentions.mention_set import MentionSet
from coref_nb.mentions.rules import all_proper_nouns


class Family(NamedTuple):
    record: np.dtype
    fill: Callable[[Graph, Array], None]  # writes a record for each arc that does not leave the root

    @property
    def names(self) -> tuple[str, ...]:
        return self.record.names or ()


def _surface(graph: Graph, pairs: Array) -> None:
    compare_surface(graph.mentions.text.tokens, graph.mentions.rows, graph.arcs.antecedent, graph.arcs.anaphor, pairs)


def _thesis_extras(mentions: MentionSet) -> Extras:
    corpus, roles = mentions.corpus, mentions.corpus.roles
    is_person_name = (mentions["kind"] == Kind.NAME) & (mentions["entity"] == NamedEntity.PERSON)
    codes = english.ROLES.of(corpus.strings)[roles.label]
    return Extras(
        corpus.strings.data,
        corpus.strings.offsets,
        mentions.once(all_proper_nouns),
        is_person_name,
        offsets_of(is_person_name),
        np.column_stack((roles.start, roles.end, roles.predicate, codes)).astype(np.int32),
        np.searchsorted(roles.predicate, corpus.sentence_tokens),
    )


def _thesis(graph: Graph, pairs: Array) -> None:
    mentions, arcs = graph.mentions, graph.arcs
    extras, work = mentions.once(_thesis_extras), np.empty((3, LONGEST_COMPARED + 1), np.int64)
    compare_as_thesis(mentions.text.tokens, mentions.rows, extras, arcs.antecedent, arcs.anaphor, work, pairs)


def _discourse(graph: Graph, pairs: Array) -> None:
    text, arcs = graph.mentions.text, graph.arcs
    compare_in_discourse(text.tokens, graph.mentions.rows, text.vectors, arcs.antecedent, arcs.anaphor, pairs)


def _entities(graph: Graph, pairs: Array) -> None:
    compare_with_entities(graph.mentions.text.tokens, graph.mentions.rows, graph.shortlist, pairs)


def _cohesion(graph: Graph, pairs: Array) -> None:
    context, syntax, participants, _, entities = constraints_of(graph.mentions)
    rows, salience = graph.mentions.rows, np.empty(len(pairs), np.float32)
    compare_in_cohesion(context, rows, syntax, participants, graph.start or entities, graph.arcs, salience, pairs)


def _focus(graph: Graph, pairs: Array) -> None:
    constraints, work = constraints_of(graph.mentions), np.empty((2, SHORTLIST_LENGTH))
    rows, syntax = graph.mentions.rows, constraints.syntax
    compare_focus(rows, syntax, constraints.entities, graph.history, graph.shortlist, work, pairs)


def _merges(graph: Graph, pairs: Array) -> None:
    compare_entities(graph.mentions.rows, graph.proposals, pairs)


def _chains(graph: Graph, pairs: Array) -> None:
    assert isinstance(graph, PronounChoices)
    whole = f"V{pairs.itemsize}"  # NumPy would copy records field by field.
    pairs.view(whole)[:] = graph.ranked["features"].view(whole)


CHAIN_FAMILY = Family(CHAIN_FEATURES, _chains)
ENTITY_FAMILY, FOCUS_FAMILY, MERGE_FAMILY = Family(ENTITY, _entities), Family(FOCUS, _focus), Family(MERGE, _merges)
UNIVERSAL_FAMILY = Family(UNIVERSAL, fill_universal_pairs)
FAMILIES = (
    *(Family(SURFACE, _surface), Family(THESIS, _thesis), Family(DISCOURSE, _discourse), Family(COHESION, _cohesion)),
    *(UNIVERSAL_FAMILY, ENTITY_FAMILY, FOCUS_FAMILY, MERGE_FAMILY, CHAIN_FAMILY),
)
