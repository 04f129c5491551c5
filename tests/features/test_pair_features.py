"""The kernels that compare two mentions, against definitions in terms of words and sets."""

import functools

import numpy as np
import pytest

from coref_kernels.features.discourse import DISCOURSE, Match, NameOverlap, QuotationRelation
from coref_kernels.features.entities import ENTITY
from coref_kernels.features.surface import SURFACE, Overlap
from coref_kernels.features.thesis import THESIS
from coref_kernels.grammar import FineType, Kind, NamedEntity, Relation, Tag
from coref_kernels.linking.arcs import ROOT
from coref_nb import preset
from coref_nb.features.graph import Scored
from coref_nb.features.pairs import ENTITY_FAMILY, FAMILIES
from coref_nb.mentions.document import analyse
from coref_nb.mentions.mention_set import describe
from coref_nb.model.graphs import entity_graph, link_graph
from resolver_support import (
    attributed,
    of_dependencies,
    plain,
    plain_sample,
    sample,
    sample_mentions,
    words_of,
)

CONFIG = preset(sieves=["distance", "head-match"], window=5, entity_decoding=False)
PARTICIPANTS = (FineType.I, FineType.WE, FineType.YOU)


def computed(graph):
    """For each link: its antecedent, its anaphor, and its features by name."""
    features = [{} for _ in graph.arcs.anaphor]
    for family in (family for family in FAMILIES if family.record in (SURFACE, THESIS, DISCOURSE, ENTITY)):
        if family is not ENTITY_FAMILY or graph.shortlist is not None:
            family.fill(graph, records := np.zeros(len(features), family.record))
            for of_arc, record in zip(features, plain(records), strict=True):
                of_arc.update(vars(record))
    rows = zip(graph.arcs.antecedent.tolist(), graph.arcs.anaphor.tolist(), features, strict=True)
    return [row for row in rows if row[0] != ROOT]


@functools.cache
def sample_links():
    return computed(link_graph(sample_mentions(), CONFIG))


def bucket(count):
    return sum(count >= step for step in (1, 2, 3, 4, 5, 8, 16, 32, 64, 128))


def ternary(applies, holds):
    return int(holds) if applies else 2


def agree(name, i, j):
    return ternary(getattr(i, name) and getattr(j, name), getattr(i, name) == getattr(j, name))


def edits(one, other):
    row = range(len(other) + 1)
    for at, item in enumerate(one, start=1):
        above, row = row, [at]
        for column, rival in enumerate(other):
            row.append(min(above[column] + (item != rival), above[column + 1] + 1, row[-1] + 1))
    return min(row[-1], 4)


def assert_holds(features, expected):
    assert {name: features[name] for name in expected} == expected


def test_surface_and_thesis_features():
    tokens, mentions = plain_sample()
    is_person = [mention.kind == Kind.NAME and mention.entity == NamedEntity.PERSON for mention in mentions]
    for earlier, later, features in sample_links():
        i, j = pair = mentions[earlier], mentions[later]
        spans = [tokens[mention.start : mention.end] for mention in pair]
        same_text = [token.word for token in spans[0]] == [token.word for token in spans[1]]
        heads = [sample().text(mention.anchor, mention.anchor + 1).lower().encode() for mention in pair]
        pronouns = sum(mention.kind == Kind.PRONOUN for mention in pair)
        names = all(token.tag in (Tag.NNP, Tag.NNPS) for span in spans for token in span)
        undetermined = [[token.word for token in span[:24] if token.tag != Tag.DT] for span in spans]
        counts_names = pronouns == 2 or is_person[earlier] or is_person[later]
        expected = {
            "sentence_distance": bucket(j.sentence - i.sentence),
            "mention_distance": bucket(later - earlier - 1),
            "token_distance": bucket(j.start - i.end),
            "embedded": j.start in range(i.start, i.end),
            "apposition": (tokens[j.head].relation, tokens[j.head].head) == (Relation.APPOS, i.head),
            "same_speaker": agree("speaker", i, j),
            "text_match": same_text,
            "head_match": heads[0] == heads[1],
            "gender_agreement": agree("gender", i, j),
            "number_agreement": agree("number", i, j),
            "class_agreement": agree("semantic_class", i, j),
            "same_entity_type": agree("entity", i, j),
            "pronoun_text_match": ternary(pronouns == 2, same_text),
            "non_pronoun_text_match": ternary(pronouns == 0, same_text),
            "name_text_match": ternary(names, same_text),
            "name_head_match": ternary(names, heads[0] == heads[1]),
            "head_edit_distance": edits(*heads),
            "text_edit_distance": edits(*undetermined),
            "both_proper_heads": all(tokens[mention.head].tag in (Tag.NNP, Tag.NNPS) for mention in pair),
            "both_names": names,
            "pronoun_gender_agreement": agree("gender", i, j) if pronouns == 2 else 2,
            "pronoun_number_agreement": agree("number", i, j) if pronouns == 2 else 2,
            "pronoun_full_agreement": ternary(pronouns == 2, tokens[i.head].word_class == tokens[j.head].word_class),
            "person_name_distance": counts_names * (1 + bucket(sum(is_person[earlier + 1 : later]))),
        }
        assert_holds(features, expected)


def test_discourse_features():
    (tokens, mentions), vectors = plain_sample(), sample_mentions().text.vectors.astype(int)

    def path_to_root(token):
        return [token, *path_to_root(tokens[token].head)] if token >= 0 else []

    def similarity(one, other):
        product = vectors[tokens[one].string] @ vectors[tokens[other].string] if other >= 0 else 0
        return 1 + int(10 * max(product / 127**2, 0)) if product else 0

    nearer = {}
    for earlier, later, features in sample_links():
        i, j = mentions[earlier], mentions[later]
        votes = [agree(name, i, j) for name in ("gender", "number", "semantic_class")]
        agrees = 0 not in votes and (i.fine_type in PARTICIPANTS) == (j.fine_type in PARTICIPANTS)
        up, down = path_to_root(i.head), path_to_root(j.head)
        steps_i, steps_j = len(set(up) - set(down)), len(set(down) - set(up))
        rivals = nearer.setdefault(later, [])
        agreeing = [rival for rival, its in rivals if its["agreement"]]
        expected = {
            "turn_distance": min(tokens[j.head].turn - tokens[i.head].turn, 4),
            "paragraph_distance": min(tokens[j.head].paragraph - tokens[i.head].paragraph, 3),
            "tree_path": (up[-1] == down[-1]) * (1 + 5 * min(steps_i, 4) + min(steps_j, 4)),
            "path_top": tokens[down[steps_j - 1]].relation + 1 if up[-1] == down[-1] and steps_j else 0,
            "agreement": agrees * (1 + votes.count(1)),
            "agreeing_rank": agrees * (1 + bucket(sum(rival.kind != Kind.VERB for rival in agreeing))),
            "subject_rank": agrees * (1 + min(sum(rival.relation == Relation.NSUBJ for rival in agreeing), 3)),
            "match_rank": bool(features["match"]) * (1 + min(sum(its["match"] > 0 for _, its in rivals), 3)),
            "same_preposition": agree("marker", tokens[i.head], tokens[j.head]),
            "numeral_agreement": agree("numeral", i, j),
            "head_similarity": similarity(i.anchor, j.anchor),
            "governor_fit": similarity(i.anchor, j.governor),
        }
        assert_holds(features, expected)
        rivals.append((i, features))


def test_entity_features():
    (_, mentions), first_pass = plain_sample(), link_graph(sample_mentions(), CONFIG)
    scores = np.random.default_rng(0).normal(size=len(first_pass.arcs.anaphor)).astype(np.float32)
    graph = entity_graph(Scored(first_pass, scores), CONFIG)
    states, leader = plain(graph.shortlist.states), graph.shortlist.states["first"]
    for earlier, later, features in computed(graph):
        rows = np.flatnonzero(leader[:later] == leader[earlier])
        j, members, state = mentions[later], [mentions[row] for row in rows], states[rows[-1]]
        recent = [member for member in members[-8:] if j.sentence - member.sentence <= 3]
        nominals = [member for member in members if member.kind != Kind.PRONOUN][-8:]
        expected = {
            "entity_size": bucket(len(members)),
            "entity_start": members[0].fine_type,
            "entity_last_type": members[-1].fine_type,
            "entity_last_relation": members[-1].relation,
            "entity_sentence_distance": bucket(j.sentence - members[-1].sentence),
            "entity_mention_distance": bucket(later - rows[-1] - 1),
            "entity_recent_mentions": min(len(recent), 5),
            "entity_recent_subjects": min(sum(member.relation == Relation.NSUBJ for member in recent), 3),
            "entity_kinds": state.kinds,
            "entity_pronouns": state.pronouns,
            "entity_gender": state.genders,
            "entity_number": state.numbers,
            "entity_class": state.classes,
        }
        assert_holds(features, expected)
        assert (features["entity_match"] == Match.TEXT) == any((i.text, i.stem) == (j.text, j.stem) for i in nominals)
        assert features["entity_binding"] & 1 == any(i.end > j.start for i in members[-8:])


def phrase(words):
    """A flat noun phrase, headed by its last word."""
    words = words.split()
    tags = ["DT" if word in ("a", "the") else "NNP" if word[0].isupper() else "NN" for word in words]
    heads = [f"{len(words)}/{'det' if tag == 'DT' else 'compound'}" for tag in tags[1:]]
    return " ".join(map("/".join, zip(words, tags, [*heads, "0/root"], strict=True)))


@pytest.mark.parametrize(
    "antecedent, anaphor, expected",
    [
        ("the tram", "the tram", {"match": Match.TEXT, "containment": Overlap.EQUAL, "baseline_link": 1}),
        ("a tram", "the tram", {"match": Match.BARE_TEXT, "relaxed_match": 1, "shared_words": 1}),
        ("the tram", "a tram", {"baseline_link": 0, "modifier_agreement": Overlap.BOTH_EMPTY}),
        ("the night tram", "the tram", {"match": Match.HEAD, "modifier_agreement": Overlap.DROPS_ALL}),
        ("the tram", "the night tram", {"containment": Overlap.ADDS_SOME, "relaxed_match": 0, "baseline_link": 0}),
        ("day tram", "night tram", {"premodifier_agreement": Overlap.DISJOINT, "containment": Overlap.PARTLY_SHARED}),
        ("trams", "the tram", {"match": Match.STEM, "head_edit_distance": 1}),
        ("the tram stop", "the tram", {"match": Match.NONE, "head_in_other": 1}),
        ("Barbara", "Barb", {"match": Match.PREFIX, "alias": 0}),
        ("River Port Authority", "RPA", {"match": Match.ACRONYM, "alias": 1}),
        ("Ana Ruiz", "Dr. Ruiz", {"name_overlap": NameOverlap.LAST_WORD, "alias": 1}),
        ("Ana Ruiz", "Ana", {"name_overlap": NameOverlap.FIRST_WORD, "alias": 1, "baseline_link": 1}),
        ("Ruiz", "Ana Ruiz", {"name_overlap": NameOverlap.LAST_WORD_FIRST}),
        ("Ana Ruiz", "Leo Ruiz", {"name_overlap": NameOverlap.FIRST_WORDS_DIFFER, "baseline_link": 0}),
        ("Ana Ruiz", "Ana Berg", {"name_overlap": NameOverlap.LAST_WORDS_DIFFER, "alias": 0}),
    ],
)
def test_how_two_phrases_compare(antecedent, anaphor, expected):
    corpus = of_dependencies(f"{phrase(antecedent)}\n{phrase(anaphor)}")
    mentions = attributed(describe(analyse(corpus), corpus.sentence_tokens[:-1], corpus.sentence_tokens[1:]))
    ((*_, features),) = computed(link_graph(mentions, CONFIG))
    assert_holds(features, expected)


def test_speech_features():
    corpus = of_dependencies(
        'A: Ana/NNP/2/nsubj said/VBD/0/root "/``/5/punct I/PRP/5/nsubj hurt/VBD/2/ccomp myself/PRP/5/obj '
        "\"/''/5/punct\nB: you/PRP/2/nsubj hurt/VBD/0/root"
    )
    starts = np.array([0, 3, 5, 7])
    mentions = attributed(describe(analyse(corpus), starts, starts + 1))
    words = words_of(mentions)
    links = {(words[i], words[j]): features for i, j, features in computed(link_graph(mentions, CONFIG))}
    assert_holds(links["Ana", "I"], {"quotation": QuotationRelation.ANAPHOR_ONLY, "voice": 1, "same_speaker": 1})
    assert_holds(links["I", "myself"], {"quotation": QuotationRelation.SAME, "voice": 0, "governor_match": 1})
    expected = {
        "quotation": QuotationRelation.ANTECEDENT_ONLY,
        "governor_match": 3,
        "context_match": 3,
        "addressee": 1 + 8,
    }
    assert_holds(links["I", "you"], expected | {"same_speaker": 0, "turn_distance": 1})
