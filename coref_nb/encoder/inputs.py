"""The network's inputs, as arrays. Training and prediction both come through here."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from coref_kernels.jit import Array
from coref_kernels.linking.arcs import ROOT
from coref_kernels.linking.attention import LINK_VIEWS, gather_attention
from coref_nb.base.ragged import offsets_of, owners, ranges
from coref_nb.encoder.choices import Choices
from coref_nb.encoder.encoding import Encoding
from coref_nb.encoder.windows import OWN_WORDS
from coref_nb.features.catalogue import Catalogue
from coref_nb.features.graph import Graph
from coref_nb.features.templates import Templates
from coref_nb.mentions.mention_set import MentionSet

REMEMBERED_WINDOWS = 8  # An antecedent further back is known by its features alone, which bounds memory.
REMEMBERED_WORDS = (REMEMBERED_WINDOWS + 1) * OWN_WORDS
PLACES = 4  # head, first word, last word, next word
LINK_NUMBERS, SPAN_NUMBERS = 5, 2
_MOST_VALUES = 48

_OF_MENTIONS = (
    *("fine_type", "gender", "number", "semantic_class", "entity", "relation", "coordinated", "length", "speech"),
    *("head_recurs", "text_count_before", "text_count_after", "mention_probability", "place_in_document"),
    *("document_length", "syntax_origin", "predicative"),
)
_OF_PAIRS = (
    *("sentence_distance", "mention_distance", "embedded", "apposition", "same_speaker", "match", "alias"),
    *("containment", "modifier_agreement", "gender_agreement", "number_agreement", "class_agreement", "quotation"),
    *("voice", "turn_distance", "agreeing_rank", "match_rank", "name_overlap", "copular", "addressee"),
)
_OF_SPANS = ("kind", "length", "last_tag", "cut_relation", "last_relation", "entity_edges", "syntax_origin")
_UNIVERSAL = (
    ("ud_sort", "ud_persons", "ud_case", "ud_is_reported"),
    ("ud_fit", "ud_person_fit", "ud_binding", "ud_subject_rank", "ud_voice", "ud_reports", "ud_shared_ending"),
    ("ud_sort",),
)


class Features(NamedTuple):
    """The basic features that the network sees, each with its number of values. Higher values count as the last."""

    of_mentions: Mapping[str, int]
    of_pairs: Mapping[str, int]
    of_spans: Mapping[str, int]

    @staticmethod
    def seen_in(choices: Choices, catalogue: Catalogue) -> "Features":
        names: tuple[tuple[str, ...], ...] = (_OF_MENTIONS, _OF_PAIRS, _OF_SPANS)
        if choices.mentions.text.is_universal:
            names = tuple(shared + own for shared, own in zip(names, _UNIVERSAL, strict=True))
        tables = _tables(choices, Features(*(dict.fromkeys(each, _MOST_VALUES) for each in names)), catalogue)
        tables[1] = tables[1][choices.arcs.antecedent != ROOT]
        sizes = ((table.max(0, initial=0) + 1).tolist() for table in tables)
        return Features(*(dict(zip(sorted(each), size, strict=True)) for each, size in zip(names, sizes, strict=True)))


def _tables(choices: Choices, features: Features, catalogue: Catalogue) -> list[Array]:
    """For mentions, link arcs and spans: uint8 [row, feature], with the features in the order of their names."""

    def table(columns: list[Array], sizes: Mapping[str, int]) -> Array:
        highest = (sizes[name] - 1 for name in sorted(sizes))
        return np.column_stack([np.minimum(c, most).astype(np.uint8) for c, most in zip(columns, highest, strict=True)])

    def of_mentions(mentions: MentionSet, sizes: Mapping[str, int]) -> Array:
        return table([mentions.once(catalogue.of_mentions[name].values) for name in sorted(sizes)], sizes)

    templates = Templates([(name,) for name in features.of_pairs], catalogue)
    basic, arcs = templates.basic_features(choices), np.arange(len(choices.arcs.anaphor))
    of_pairs = table([templates.values(basic, name, arcs) for name in sorted(features.of_pairs)], features.of_pairs)
    return [
        of_mentions(choices.mentions, features.of_mentions),
        of_pairs,
        of_mentions(choices.spans.mentions, features.of_spans),
    ]


class Part(NamedTuple):
    """Some arcs of one of the two graphs."""

    arcs: Array  # their numbers in that graph
    group: Array  # per arc: which of the batch's anaphors it belongs to
    ends: Array  # per arc: its antecedent among the batch's mentions, or its span's places among the batch's words
    attention: Array
    flags: Array  # per arc and feature: which of its one-hot columns is set
    numbers: Array
    prior: Array
    is_root: Array


class Batch(NamedTuple):
    vectors: Array  # of the words that are needed. The first is zero, and stands for any word that was not read.
    places: Array  # per mention: rows of `vectors`
    flags: Array  # per mention
    anaphors: Array  # rows of `places`
    links: Part
    spans: Part


class Store(NamedTuple):
    """What is kept of encodings. Rows are taken modulo the length, so short arrays hold only the latest windows."""

    vectors: Array  # per token
    link_attention: Array  # per arc
    span_attention: Array


STORED_TYPES = (np.float16, np.uint8, np.uint8)


class Inputs:
    def __init__(self, choices: Choices, features: Features, catalogue: Catalogue) -> None:
        self.choices, self.windows = choices, choices.windows
        self.window_of = self.windows.of_tokens(choices.mentions.start)
        self.window_mentions = np.searchsorted(self.window_of, np.arange(len(self.windows.end) + 1))  # offsets
        self._tables = _tables(choices, features, catalogue)
        self._columns = [offsets_of([sizes[name] for name in sorted(sizes)])[:-1] for sizes in features]
        self.is_read = np.zeros(len(self.windows.end), np.bool_)

    def anaphors_of(self, window: int) -> Array:
        return np.arange(*self.window_mentions[window : window + 2])

    def shapes(self, channels: int, heads: int, whole: bool) -> list[tuple[int, int]]:
        """Of a store for the whole corpus, or for one window at a time."""
        offsets = [graph.arcs.offsets[self.window_mentions] for graph in (self.choices, self.choices.spans)]
        arcs = [max(int(each[-1] if whole else np.diff(each).max(initial=0)), 1) for each in offsets]
        words = self.choices.mentions.corpus.token_count if whole else REMEMBERED_WORDS
        return [(words, channels), *((count, LINK_VIEWS * heads) for count in arcs)]

    def keep(self, window: int, encoding: Encoding, store: Store) -> None:
        first, start, end = (int(column[window]) for column in self.windows)
        store.vectors[np.arange(start, end) % len(store.vectors)] = encoding.vectors[start - first :]
        mentions, spans, anaphors = self.choices.mentions, self.choices.spans, self.anaphors_of(window)
        arcs, group = _arcs_of(self.choices, anaphors)
        own, other = mentions.head[anaphors[group]], self.choices.arcs.antecedent[arcs]
        head = np.where(other == ROOT, own, mentions.head[other])
        opening = np.where(other == ROOT, mentions.start[anaphors[group]], mentions.start[other])
        close = np.where(other == ROOT, mentions.end[anaphors[group]], mentions.end[other])
        views = [(own, head, head + 1), (own, opening, close), (head, own, own + 1)]
        store.link_attention[arcs % len(store.link_attention)] = gather_attention(
            encoding.attention, np.array(views) - first
        )
        arcs, group = _arcs_of(spans, anaphors)
        head, opening, last, following = self._span_places(arcs, anaphors[group]).T
        views = [(word, head, head + 1) for word in (opening, last, following)]
        store.span_attention[arcs % len(store.span_attention)] = gather_attention(
            encoding.attention, np.array(views) - first
        )
        self.is_read[window] = True

    def batch(self, anaphors: Array, store: Store, forgetful: Array | bool = False) -> Batch:
        """The anaphors' windows must have been kept. `forgetful` anaphors act as if earlier ones had not been."""
        choices, spans, of_mentions, of_pairs, of_spans = self.choices, self.choices.spans, *self._tables
        arcs, group = _arcs_of(choices, anaphors)
        is_root = choices.arcs.antecedent[arcs] == ROOT
        other = np.where(is_root, anaphors[group], choices.arcs.antecedent[arcs])
        window, back = self.window_of[other], self.window_of[anaphors[group]] - self.window_of[other]
        reach = np.broadcast_to(np.where(forgetful, 0, REMEMBERED_WINDOWS), len(anaphors))[group]
        is_read = self.is_read[window] & (back <= reach)
        keys, ends = np.unique(2 * other + is_read, return_inverse=True)
        rows = keys // 2
        places = np.where(keys[:, None] % 2, self._places(choices.mentions, rows, rows), -1)
        span_arcs, span_group = _arcs_of(spans, anaphors)
        span_places = self._span_places(span_arcs, anaphors[span_group])
        words, numbered = np.unique(np.concatenate(([-1], places.ravel(), span_places.ravel())), return_inverse=True)
        vectors = store.vectors[words % len(store.vectors)]
        vectors[0] = 0
        places, span_places = np.split(numbered[1:].reshape(-1, PLACES), [len(places)])

        prior = choices.prior_scores()[arcs]
        is_in_view = choices.mentions.head[other] >= self.windows.first[self.window_of[anaphors[group]]]
        probabilities = (_logarithm(each[arcs]) for each in (choices.entity_probability, choices.own_probability))
        numbers = np.column_stack((prior / 4, *probabilities, is_read, is_in_view)).astype(np.float32)
        attention, flags = store.link_attention[arcs % len(store.link_attention)], of_pairs[arcs] + self._columns[1]
        links = Part(arcs, group, ends, attention, flags, numbers, prior, is_root)

        prior, span = spans.prior_scores()[span_arcs], spans.arcs.antecedent[span_arcs]
        attention, flags = (
            store.span_attention[span_arcs % len(store.span_attention)],
            of_spans[span] + self._columns[2],
        )
        numbers = np.column_stack((prior / 4, np.exp(prior)))
        span_part = Part(span_arcs, span_group, span_places, attention, flags, numbers, prior, span == ROOT)
        return Batch(vectors, places, of_mentions[rows] + self._columns[0], ends[is_root], links, span_part)

    def _span_places(self, arcs: Array, mentions: Array) -> Array:
        """A root arc has the places of the mention as it stands."""
        spans = self.choices.spans
        span = spans.arcs.antecedent[arcs]
        standing = self._places(self.choices.mentions, mentions, mentions)
        return np.where(span[:, None] == ROOT, standing, self._places(spans.mentions, span, mentions))

    def _places(self, spans: MentionSet, rows: Array, mentions: Array) -> Array:
        """Tokens, kept inside the mentions' own windows."""
        window = self.window_of[mentions, None]
        tokens = np.column_stack((spans.head[rows], spans.start[rows], spans.end[rows] - 1, spans.end[rows]))
        return np.clip(tokens, self.windows.start[window], self.windows.end[window] - 1)


def _arcs_of(graph: Graph, anaphors: Array) -> tuple[Array, Array]:
    first, stop = graph.arcs.offsets[anaphors], graph.arcs.offsets[anaphors + 1]
    return ranges(first, stop), owners(offsets_of(stop - first))


def _logarithm(probability: Array) -> Array:
    return np.log(probability + 1e-3) / 4
