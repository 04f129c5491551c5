"""Features of one mention that its own sentence shows."""

import numpy as np

from coref_kernels.features.mentions import Place, Record
from coref_kernels.features.surroundings import SURROUNDINGS, describe_surroundings
from coref_kernels.grammar import FineType, Kind, Phrase, Relation, Tag, members
from coref_kernels.jit import Array
from coref_kernels.mentions.spans import Origin
from coref_nb.base.ragged import any_in_group, ranges
from coref_nb.corpus.columns import Layer
from coref_nb.features.definition import MentionFeature, bucketed, mention_feature
from coref_nb.features.fields import MentionFamily, field_feature
from coref_nb.language import english
from coref_nb.mentions.candidates import in_mask, text_order_keys
from coref_nb.mentions.mention_set import MentionSet

_CLAUSE_SHAPE = members(Relation.CSUBJ, Relation.CCOMP, Relation.XCOMP, Relation.COP, Relation.OBJ, Relation.ADVCL)
# By a document's layers: 0 for an annotator's dependencies, 1 for the source's, 2 for constituents.
_LAYERS = np.arange(256)
_SYNTAX_ORIGINS = np.where(_LAYERS & Layer.DEPENDENCIES.value, _LAYERS & Layer.MODEL_SYNTAX.value == 0, np.uint8(2))


STORED = [
    *(
        field_feature(name, Record.MENTION, name)
        for name in (
            *("kind", "fine_type", "form", "gender", "number", "semantic_class", "entity", "relation", "coordinated"),
            *("gender_lean", "titled", "predicative", "head_word", "stem", "lexicon_class", "possessor", "hypernym"),
            *("inner_relations", "last_relation", "cut_relation"),
        )
    ),
    MentionFeature("origin", lambda mentions: mentions["origin"]),
]

# As in `governor_tag` or `next_coarse_cluster`.
_PLACES = [place.name.lower() for place in Place if place != Place.TREE_HEAD]


def _of_token(place: str, field: str) -> MentionFeature:
    return field_feature(f"{place}_{field}", Record.TOKEN, field, Place[place.upper()])


def _of_word(place: str, field: str) -> MentionFeature:
    return field_feature(f"{place}_{field}", Record.KNOWLEDGE, field, Place[place.upper()])


OF_TOKENS = [
    *(_of_token(place, "word") for place in _PLACES if place != "head"),
    *(_of_token(place, "tag") for place in _PLACES),
    *(_of_token("governor", field) for field in ("stem", "relation", "marker", "word_class", "entity")),
    *(_of_token(place, "relation") for place in ("previous", "next")),
    *(_of_word(place, field) for place in ("head", "governor") for field in ("fine_cluster", "coarse_cluster")),
    *(_of_word("head", field) for field in ("supersense", "animacy", "name_kind", "capitalisation")),
    *(_of_token(place, field) for place in ("tail", "cut") for field in ("marker", "entity")),
    *(_of_word(place, "coarse_cluster") for place in ("previous", "next", "tail", "cut")),
    _of_word("first", "name_kind"),
    *(_of_word("governor", field) for field in ("supersense", "animacy")),
    field_feature("preposition", Record.TOKEN, "marker", Place.TREE_HEAD),
    # Which complements the governor has: what tells a pleonastic *it*.
    field_feature("clause_shape", Record.TOKEN, "child_relations", Place.GOVERNOR, _CLAUSE_SHAPE),
    # The relations of all the head's dependents, inside the span or not.
    field_feature("head_relations", Record.TOKEN, "child_relations", Place.TREE_HEAD, ~members(Relation.PUNCT)),
]


def _surroundings(mentions: MentionSet, rows: Array) -> None:
    corpus, text, entities = mentions.corpus, mentions.text, mentions.corpus.named_entities
    inside = np.zeros(corpus.token_count + 1, np.uint8)
    inside[ranges(entities.start + 1, entities.end)] = 1
    offsets, origins = (corpus.document_sentences, corpus.sentence_tokens), _SYNTAX_ORIGINS.take(corpus.layers)
    describe_surroundings(text.tokens, mentions.rows, offsets, text.next_tokens, inside, origins, rows)


SURROUNDINGS_FAMILY = MentionFamily(SURROUNDINGS, _surroundings)
OF_SURROUNDINGS = SURROUNDINGS_FAMILY.features()


@mention_feature
def is_definite(mentions: MentionSet) -> Array:
    return mentions["fine_type"] == FineType.DEFINITE.value


@mention_feature
def is_demonstrative(mentions: MentionSet) -> Array:
    return in_mask(mentions["fine_type"], members(FineType.DEMONSTRATIVE, FineType.THIS_THAT))


@mention_feature
def is_capitalised(mentions: MentionSet) -> Array:
    initial = mentions.text.column("initial")[mentions["anchor"]]
    return (initial >= ord("A")) & (initial <= ord("Z"))


@mention_feature
def has_constituents(mentions: MentionSet) -> Array:
    return ~mentions.corpus.has(Layer.DEPENDENCIES).take(mentions["document"])


@mention_feature
def syntax_source(mentions: MentionSet) -> Array:
    """Version 1 models' guess at `syntax_origin`: 0 for dependencies without lemmas, 1 with, 2 for constituents."""
    corpus = mentions.corpus
    has_lemmas = any_in_group(corpus.tokens.lemma != 0, corpus.document_tokens)
    return np.where(corpus.has(Layer.DEPENDENCIES), has_lemmas, 2)[mentions["document"]]


def _noun_phrase_nesting(mentions: MentionSet) -> tuple[Array, Array]:
    """How many noun phrases enclose each mention, and how many it encloses. Main subtrees serve as noun phrases."""
    phrases = mentions.text.constituents
    is_noun_phrase = phrases.label == Phrase.NP.value
    is_subtree = (mentions["origin"] & Origin.MAIN_SUBTREE.value != 0) & ~has_constituents.values(mentions)
    start = np.concatenate((phrases.start[is_noun_phrase], mentions.start[is_subtree]))
    end = np.concatenate((phrases.end[is_noun_phrase], mentions.end[is_subtree]))
    keys, own = np.sort(text_order_keys(start, end)), text_order_keys(mentions.start, mentions.end)
    enclosing = np.searchsorted(keys, own) - np.searchsorted(np.sort(end), mentions.start, "right")
    return enclosing, np.searchsorted(np.sort(start), mentions.end) - np.searchsorted(keys, own, "right")


@mention_feature
def embedding_level(mentions: MentionSet) -> Array:
    return bucketed(mentions.once(_noun_phrase_nesting)[0])


@mention_feature
def embedded_phrases(mentions: MentionSet) -> Array:
    return bucketed(mentions.once(_noun_phrase_nesting)[1])


@mention_feature
def sense(mentions: MentionSet) -> Array:
    """The head's word sense, which is numbered within its lemma."""
    corpus = mentions.corpus
    senses = corpus.tokens.sense[mentions["anchor"]]
    return np.where(senses != 0, corpus.strings.hashes[senses].astype(np.uint32) ^ mentions["stem"], 0)


def _sentence_bounds(mentions: MentionSet) -> tuple[Array, Array]:
    offsets = mentions.corpus.sentence_tokens
    return offsets[mentions["sentence"]], offsets[mentions["sentence"] + 1]


def _role_at(mentions: MentionSet, edges: Array, places: Array, step: int) -> Array:
    """That of the edge which is `step` edges from the first at or after each place, if it is in the sentence."""
    corpus, (first, stop), distinct = mentions.corpus, mentions.once(_sentence_bounds), np.unique(edges)
    token = np.append(distinct, -1)[distinct.searchsorted(places) + step]
    codes = np.zeros(corpus.token_count + 1, np.uint8)
    codes[edges] = english.ROLES.of(corpus.strings)[corpus.roles.label]
    return np.where((first <= token) & (token < stop), codes[token], 0)


@mention_feature
def previous_role(mentions: MentionSet) -> Array:
    return _role_at(mentions, mentions.corpus.roles.end - 1, mentions.start, -1)


@mention_feature
def next_role(mentions: MentionSet) -> Array:
    return _role_at(mentions, mentions.corpus.roles.start, mentions.end, 0)


@mention_feature
def fills_sentence(mentions: MentionSet) -> Array:
    """A bit for starting the sentence and one for ending it, punctuation aside: both make a heading."""
    first, stop = mentions.once(_sentence_bounds)
    return (mentions.start == first) + 2 * (mentions.end >= stop - 1)


@mention_feature
def name_length(mentions: MentionSet) -> Array:
    return (mentions["anchor"] - mentions["name_start"] + 1) * (mentions["kind"] == Kind.NAME.value)


@mention_feature
def clause_mood(mentions: MentionSet) -> Array:
    """What introduces the governor's clause (*if*, *when*), and whether it has a modal: hints of a generic reading."""
    text, governor = mentions.text, mentions["governor"]
    has_modal = np.zeros(len(text.tokens) + 1, np.uint32)
    has_modal[text.column("head")[np.flatnonzero(text.column("tag") == Tag.MD.value)]] = 1
    return text.column("marker")[governor] << 1 | has_modal[governor] & (governor >= 0)
