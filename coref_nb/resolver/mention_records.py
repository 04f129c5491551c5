"""Filling in mention records from the tokens: positions, links, competing nouns, and the form of a replacement."""

import functools
from collections import defaultdict

import numpy as np

from coref_kernels.discourse.utterances import Role, UtteranceKind
from coref_kernels.grammar import NOUNS, FineType, Kind, NamedEntity, Relation, Tag, members
from coref_kernels.jit import Array
from coref_kernels.results.phrases import describe_phrases
from coref_kernels.results.pronouns import describe_forms
from coref_kernels.results.records import WordCue
from coref_nb.base.ragged import offsets_of
from coref_nb.corpus.strings import Strings
from coref_nb.discourse.names import names_of
from coref_nb.discourse.speech import speech_of
from coref_nb.language.wording import CUES
from coref_nb.resolver.located import LocatedCorpus

_NEARBY_TOKENS = 40
_INSIDE_PHRASE = members(Relation.COMPOUND, Relation.FLAT)
_PLURALS = members(Tag.NNS, Tag.NNPS)
_LEANS_MASCULINE, _LEANS_FEMININE, _LIKE_A_PERSON = 2, 4, 3


def describe_mentions(located: LocatedCorpus, base: Array, records: Array) -> None:
    """`base` has, for each mention, the row of its text's first."""
    corpus, links, found = located.corpus, located.corpus.mentions, located.described
    mentions, tokens, speech = found.rows, found.text.tokens, speech_of(found.text)
    start, end, head = mentions["start"], mentions["end"], mentions["head"]
    char_start, char_end = (np.ascontiguousarray(column, np.int32) for column in (located.char_start, located.char_end))
    first_token = corpus.document_tokens[links.document]

    records["start"], records["end"] = char_start[start], char_end[end - 1]
    records["head_start"], records["head_end"] = char_start[head], char_end[head]
    records["token_start"], records["token_end"] = start - first_token, end - first_token
    records["sentence"] = tokens["sentence"][start] - tokens["sentence"][first_token]
    records["row"], records["cluster"] = np.arange(len(records)) - base, links.entity - links.entity[base]
    records["antecedent"] = -1 if links.antecedent is None else np.maximum(links.antecedent - base, -1)
    records["confidence"] = np.nan if links.confidence is None else links.confidence
    records["probability"] = found.columns.get("mention_probability", 1)
    for name in ("kind", "fine_type", "relation", "gender", "semantic_class"):
        records[name] = mentions[name]
    said = speech.utterances[speech.utterance[head]]
    records["quoted"], records["voice"] = said["kind"] == UtteranceKind.QUOTATION.value, said["voice"]
    records["addressed"] = speech.role[head] != Role.ORDINARY.value
    _count_competing_nouns(tokens, start, first_token, records)

    context = tokens, _word_cues(found.corpus.strings), corpus.sentence_tokens, char_start, char_end
    describe_forms(*context, mentions, records)
    describe_phrases(*context, *names_of(found.text), mentions, records)


def _count_competing_nouns(tokens: Array, start: Array, first_token: Array, records: Array) -> None:
    """Count the nouns before each mention that "he", "she", "it" and "they" could stand for."""
    tag, relation = tokens["tag"].astype(np.int64), tokens["relation"].astype(np.int64)
    heads = np.flatnonzero(NOUNS >> tag & ~(_INSIDE_PHRASE >> relation) & 1)
    entity, animacy, gender = (tokens[name][heads] for name in ("entity", "animacy", "gender"))
    is_plural = _PLURALS >> tag[heads] & 1 == 1
    is_person = ~is_plural & ((entity == NamedEntity.PERSON.value) | (animacy > _LIKE_A_PERSON))
    may_be_man, may_be_woman = gender < _LEANS_FEMININE, (gender == 0) | (gender > _LEANS_MASCULINE)
    counts = np.zeros((4, len(heads) + 1), np.int32)
    counts[:, 1:] = np.cumsum((is_person & may_be_man, is_person & may_be_woman, ~is_person & ~is_plural, is_plural), 1)

    # Anything but a third-person pronoun competes as "it" does.
    pronoun = records["fine_type"] * (records["kind"] == Kind.PRONOUN.value)
    is_third_person = (pronoun >= FineType.HE.value) & (pronoun <= FineType.THEY.value)
    group = np.where(is_third_person, pronoun, FineType.IT.value) - FineType.HE.value
    first, near, here = heads.searchsorted((first_token, np.maximum(start - _NEARBY_TOKENS, first_token), start))
    records["pronoun_group"], records["nouns_before"] = group, (counts[:, here] - counts[:, first]).T
    records["nouns_nearby"] = counts[group, here] - counts[group, near]


def _word_cues(strings: Strings) -> Array:
    """The `WordCue` bits of each string."""
    hashes, cues = _listed_cues()
    place = hashes[:-1].searchsorted(strings.folded_hashes)

    def count(first: str, last: str) -> Array:
        return np.diff(offsets_of((strings.data >= ord(first)) & (strings.data <= ord(last)))[strings.offsets])

    is_shouted = (count("A", "Z") > 1) & (count("a", "z") == 0)
    return cues[place] * (hashes[place] == strings.folded_hashes) | is_shouted * np.int32(WordCue.SHOUTED)


@functools.cache
def _listed_cues() -> tuple[Array, Array]:
    cues: dict[str, int] = defaultdict(int)
    for cue, words in CUES.items():
        for word in words.split():
            cues[word] |= cue
    hashes = Strings.of(cues).folded_hashes[1:]
    order = np.argsort(hashes)
    return hashes[order], np.array(list(cues.values()), np.int32)[order]
