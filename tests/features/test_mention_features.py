"""The kernels that describe one mention, against each feature's plain definition."""

import functools
from collections import Counter

import pytest

from coref_kernels.grammar import FineType, Gender, Kind, Number, SemanticClass, Tag, WordClass
from coref_nb.annotation import annotate, annotate_texts
from coref_nb.corpus.selection import concatenate
from coref_nb.features.catalogue import Catalogue
from coref_nb.mentions.candidates import candidate_spans
from coref_nb.mentions.document import analyse
from resolver_support import attributed, few_documents, plain

LETTER = 'Dear Tom,\n\nI met Mary Ann Lee. Mary said, "Go home, Bob."\n\nBest regards,\nSue'
INNER_MARKS = ("VBD VBZ VBP MD", "COMMA COLON", "WP WDT WRB WPS", "CC", "OPEN_BRACKET")


@functools.cache
def candidates():
    return attributed(candidate_spans(analyse(concatenate([annotate(few_documents()), annotate_texts([LETTER])[0]]))))


def bucket(count):
    return count if count < 5 else min(count.bit_length() + 2, 10)


def check(expected):
    """`expected` has a dictionary of values for each candidate."""
    for name in expected[0]:
        values = [row[name] for row in expected]
        assert Catalogue().of_mentions[name].values(candidates()).tolist() == values, name
        assert len(set(values)) > 1, name


def surroundings(mention, tokens, entities):
    document = [at for at, token in enumerate(tokens) if token.document == mention.document]
    sentence = [at for at in document if tokens[at].sentence == mention.sentence]
    words, is_pronoun = tokens[mention.start : mention.end], mention.kind == Kind.PRONOUN

    def distance_to(*classes):
        later = (at - mention.end for at in document if at >= mention.end and tokens[at].word_class in classes)
        return bucket(next(later, 1000))

    def share(pronoun):
        share = sum(tokens[at].word_class == pronoun for at in document) / len(document)
        return (share > 0.002) + (share > 0.015)

    def step(below):
        above = tokens[below].head if below >= 0 else -1
        return 2 * tokens[above].tag + (above > below) if above >= 0 else 0

    pronouns = {Gender.MASCULINE: [WordClass.HE], Gender.FEMININE: [WordClass.SHE]}.get(
        mention.gender, [WordClass.HE, WordClass.SHE]
    )
    if mention.number == Number.PLURAL or mention.semantic_class != SemanticClass.PERSON:
        pronouns = [WordClass.THEY if mention.number == Number.PLURAL else WordClass.IT]
    after_head = {Tag(token.tag).name for token in tokens[mention.head + 1 : mention.end]}
    cuts = [any(start < edge < end for start, end in entities) for edge in (mention.start, mention.end)]
    verbs = [at for at in sentence if Tag(tokens[at].tag).name.startswith("VB")]
    return {
        "length": bucket(len(words)),
        "depth": bucket(tokens[mention.head].depth),
        "ancestry": step(mention.head) << 8 | step(mention.governor),
        "is_pronoun": is_pronoun,
        "is_name": all(token.tag in (Tag.NNP, Tag.NNPS) for token in words),
        "pronoun_or_kind": FineType.BARE if mention.kind == Kind.NOUN else mention.fine_type,
        "pronoun_gender": mention.gender * is_pronoun,
        "pronoun_number": mention.number * is_pronoun,
        "speech": bool(tokens[mention.head].quote) + 2 * bool(mention.speaker),
        "entity_edges": cuts[0] + 2 * cuts[1],
        "inner_marks": sum(bool(after_head & {*tags.split()}) << bit for bit, tags in enumerate(INNER_MARKS)),
        "place_in_sentence": bucket(mention.start - sentence[0]),
        "sentence_length": bucket(len(sentence)),
        "place_in_document": bucket(mention.sentence - tokens[document[0]].sentence),
        "document_length": sum(len(document) > size for size in (40, 160, 500)),
        "person_of_narration": 3 * share(WordClass.I) + share(WordClass.YOU),
        "next_pronoun_distance": distance_to(*pronouns),
        "next_demonstrative_distance": distance_to(WordClass.THIS, WordClass.THESE),
        "previous_verb_tag": next((tokens[at].tag for at in reversed(verbs) if at < mention.start), 0),
        "next_verb_tag": next((tokens[at].tag for at in verbs if at >= mention.end), 0),
    }


def test_surroundings():
    tokens, named = plain(candidates().text.tokens), candidates().corpus.named_entities
    entities = list(zip(named.start.tolist(), named.end.tolist(), strict=True))
    check([surroundings(mention, tokens, entities) for mention in plain(candidates().rows)])


@pytest.mark.parametrize(
    "name, field", [("head", "stem"), ("prefix", "prefix"), ("text", "bare_text"), ("core", "text_to_head")]
)
def test_recurrences(name, field):
    mentions, expected = plain(candidates().rows), []
    counted = {}
    for row, mention in enumerate(mentions):
        counted.setdefault(mention.anchor if name in ("head", "prefix") else row, mention)
    for row, mention in enumerate(mentions):
        own = counted[mention.anchor if name in ("head", "prefix") else row]
        same = [m for m in counted.values() if (m.document, getattr(m, field)) == (own.document, getattr(own, field))]
        before, after = same[: same.index(own)][::-1], same[same.index(own) + 1 :]
        values = {"count_before": bucket(len(before)), "count_after": bucket(len(after))}
        for side, others in (("previous", before), ("following", after)):
            values[f"{side}_distance"] = 1 + bucket(abs(others[0].sentence - own.sentence)) if others else 0
            values[f"{side}_type"] = 1 + others[0].fine_type if others else 0
        if name == "head":
            values["recurs"] = bool(before) + 2 * bool(after)
        expected.append({f"{name}_{fact}": value for fact, value in values.items()})
    check(expected)


def test_names_and_speech():
    mentions, tokens, speech = plain(candidates().rows), plain(candidates().text.tokens), candidates().text.speech
    name_at, names = [*candidates().text.names.name_at, -1], plain(candidates().text.names.rows)
    uses, heads = Counter(name.identity for name in names), {(m.document, m.stem) for m in mentions}

    def naming(mention, row):
        cuts = [name_at[edge] == name_at[edge - 1] >= 0 for edge in (mention.start, mention.end)]
        first_is_head = (mention.document, tokens[mention.name_start].stem) in heads
        return {
            "name_sort": 1 + names[row].entity_type if row >= 0 else 0,
            "name_count": bucket(uses[names[row].identity]) if row >= 0 else 0,
            "name_edges": cuts[0] + 2 * int(cuts[1]) + 4 * (name_at[mention.head] >= 0),
            "first_name_recurs": (1 + first_is_head) * (mention.name_start < mention.anchor),
            "speech_role": speech.role[mention.head],
            "utterance_kind": speech.utterances["kind"][speech.utterance[mention.head]],
        }

    check(list(map(naming, mentions, candidates()["name"])))
