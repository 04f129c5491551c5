"""Texts in which each person, and whatever else a detector has found, has one label in place of their names."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable
from itertools import count, pairwise
from typing import Any, NamedTuple

from coref_kernels.discourse.name_records import EntityType
from coref_nb.errors import InputError
from coref_nb.language.placeholders import PLACEHOLDER_WORDS
from coref_nb.resolver.edit_wording import edited
from coref_nb.resolver.located import checked_spans
from coref_nb.resolver.personal_names import are_joined, name_words
from coref_nb.resolver.source_words import Tokens, Word, source_words

PERSON = "PERSON"
Span = tuple[int, int, str]
_EMAIL = re.compile(r"[^\W_](?:[\w.%+-]|['’](?=\w)){0,63}(?:@|%40|&#64;)[\w-]+(?:\.[\w-]*[^\W_])+")
_ROLES = f"{PLACEHOLDER_WORDS} ai assistant bot developer function human model system tool".split()


class Pseudonymised(NamedTuple):
    text: str
    labels: dict[str, list[str]]  # the names that each label stands for, in order of appearance
    edits: list[Span]  # the characters of the original that each label replaces


def typed_spans(spans: list[Any], length: int) -> list[Span]:
    spans = [(s.start, s.end, s.entity_type) if hasattr(s, "entity_type") else s for s in spans]
    if not all(isinstance(s, tuple | list) and len(s) == 3 and isinstance(s[2], str) and s[2] for s in spans):
        raise InputError("give each span as (start, end, type), or as one of Presidio's results")
    checked_spans([span[:2] for span in spans], length, "a span", "characters")
    return [(start, end, PERSON if type == "PER" else re.sub(r"\W", "_", type.upper())) for start, end, type in spans]


def pseudonymised(text: str, tokens: Tokens, spans: Iterable[Span] = ()) -> Pseudonymised:
    words, speakers = source_words(text, tokens[0]), set(re.findall(r"[^\W\d_]{2,}", " ".join(tokens[1])))
    types = {entity: span[2] for span in spans if (entity := _subject(words, span)[0]) >= 0}  # of the entities to hide
    given = {word for span in spans if span[2] == PERSON for word in _subject(words, span)[1] if not word.role}
    given.update(word for word in words if word.name >= 0 and word.entity in types)
    given.update(word for word in words if not word.tag and word.spelling in speakers and word.key not in _ROLES)
    types |= {word.entity: PERSON for word in words if word.type == EntityType.PERSON}
    addresses = [(*address.span(), "EMAIL_ADDRESS") for address in _EMAIL.finditer(text)]
    found = _merged(text, name_words(text, words, given), [*spans, *addresses])
    bearers, taken = _bearers(text, words, found, types), set(re.findall(r"(?<=[A-Z]_)\d+", text))
    numbers = defaultdict[str, Any](lambda: (number for number in count(1) if str(number) not in taken))
    distinct = dict.fromkeys(bearers[span] for span in found)
    label_of = {bearer: f"{bearer[0]}_{next(numbers[bearer[0]])}" for bearer in distinct}
    edits, labels = [(*span[:2], label_of[bearers[span]]) for span in found], dict[str, list[str]]()
    for label, name in dict.fromkeys((label, text[start:end]) for start, end, label in edits):
        labels.setdefault(label, []).append(name)
    return Pseudonymised(edited(text, edits), labels, edits)


def _subject(words: list[Word], span: Span) -> tuple[int, list[Word]]:
    """The entity that a span names, or -1; and its words. An address that holds a name is not its bearer."""
    inside = [word for word in words[bisect(words, span[:1]) : bisect(words, span[1:2])] if word.key != "the"]
    entities = {word.entity if span[2] == PERSON or word.name >= 0 else -1 for word in inside}
    return max(entities, default=-1) if span[2] == PERSON or len(entities) == 1 else -1, inside


def _merged(text: str, hidden: list[Word], spans: list[Span]) -> list[Span]:
    """The words of a name become one span, and so do spans that overlap. Digits after a name would alter its label."""
    spans += [(word.start, next(re.compile(r"\d*").finditer(text, word.end)).end(), PERSON) for word in hidden]
    spans += [(first.start, last.end, PERSON) for first, last in pairwise(hidden) if are_joined(text, first, last)]
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: (span[0], -span[1])):
        first = merged.pop() if merged and span[0] < merged[-1][1] else span
        merged.append((first[0], max(first[1], span[1]), first[2]))
    return merged


def _bearers(text: str, words: list[Word], found: list[Span], types: dict[int, str]) -> dict[Span, Any]:
    """The type and identity of each. A name outside any known entity goes to the first who is called so."""
    subjects, bearers, called = {span: _subject(words, span) for span in found}, {}, dict[str, Any]()
    for span in sorted(found, key=lambda span: (subjects[span][0] not in types, span[0] - span[1])):
        entity, inside = subjects[span]
        keys = [word.key for word in inside if span[2] == PERSON] or [text[span[0] : span[1]].casefold()]
        known = (called[form] for form in ("".join(keys), *(f"={key}" for key in keys)) if form in called)
        bearers[span] = (types[entity], entity) if entity in types else next(known, (span[2], *keys))
        for form in (*keys, "".join(keys), "=" + "".join(keys), keys[0][:1] + keys[-1], keys[-1] + "s"):  # = is whole.
            called.setdefault(form, bearers[span])
    return bearers
