"""Every word of a source, in prose, markup or code, with what is known of it as a part of a name."""

import html
import re
import unicodedata
from collections import namedtuple
from urllib.parse import unquote

import numpy as np

from coref_kernels.discourse.name_records import NAME, EntityType, Shape
from coref_kernels.grammar import GIVEN_NAME, SURNAME, FineType, Relation, members
from coref_kernels.jit import Array
from coref_nb.corpus.conversation import turns_of
from coref_nb.corpus.strings import Strings
from coref_nb.language import english_names, given_names, knowledge
from coref_nb.resolver.located import LocatedCorpus

# What HTML, a URL or JSON escapes; a damaged letter; hyphenation.
_ESCAPE = re.compile(r"&#?\w{2,8};|(?i:%[CD]\w%\w\w|%[2-7]\w|\\u([\dA-F]{4}))|\b([*\ufffd]|-\r?\n)(?=[a-z])")
_NO_WORDS = re.compile(r"(?i)\b[a-z]{1,6}n['’]t\b|\bcannot\b|\b['’](s|d|m|ll|re|ve)\b|[a-z\d+/]{76,}|</?mark>|WEBVTT")
_SHAPES = {"Lu": "A", "Lt": "A", "Ll": "a", "Lo": "x", "Lm": "~", "Mn": "~", "Mc": "~", "Cf": "~"}
_WORD = re.compile(r"A~*a[a~]*|A[A~]*(?![a~])|a[a~]*|x[x~]*")  # over shapes, so that getNoraBerg is three words
_ARGUMENTS = [Relation[name] for name in ("NSUBJ", "POSS", "OBJ", "IOBJ", "APPOS", "CONJ", "VOCATIVE")]

# A key has no case or accents. A common word is an ordinary word too, and a proper one hardly ever. Outside prose, the
# tag is 0. A bare word is an argument without a determiner. `entity` and `name` are numbers, or -1.
Word = namedtuple("Word", "start end spelling key role kind is_common is_proper tag is_bare entity name type is_sure")
Tokens = tuple[Array, list[str]]  # each token's start, end, a word's fields from `tag` on, and gender; and the speakers
NO_TOKENS: Tokens = np.zeros((0, 9), int), []


def source_words(text: str, tokens: Array) -> list[Word]:
    plain = _NO_WORDS.sub(lambda found: " " * len(found[0]), _ESCAPE.sub(_unescaped, text))
    shapes = plain.translate({ord(each): _SHAPES.get(unicodedata.category(each), " ") for each in set(plain)})
    start, end = np.array([found.span() for found in _WORD.finditer(shapes)], int).reshape(-1, 2).T
    spellings = [plain[first:stop].replace("\N{SOFT HYPHEN}", "") for first, stop in zip(start, end, strict=True)]
    keys = ["".join(filter(str.isalpha, unicodedata.normalize("NFKD", each).casefold())) for each in spellings]
    tokens = tokens[[not text.startswith(("`", "<code"), first) for first in tokens[:, 0]]]  # Code is no prose.
    tokens = np.vstack((tokens, (len(text), len(text), 0, False, -1, -1, EntityType.UNKNOWN, False, 0)))
    token = tokens[:, 1].searchsorted(start, "right")
    columns = *_type_facts(Strings.of(spellings)), *tokens[np.where(tokens[token, 0] < end, token, -1), 2:-1].T
    return list(map(Word, start.tolist(), end.tolist(), spellings, keys, *(column.tolist() for column in columns)))


def _unescaped(escape: re.Match[str]) -> str:
    """The character that is meant, padded to the same length."""
    meant = "" if escape[2] else chr(int(escape[1], 16)) if escape[1] else unquote(html.unescape(escape[0]))
    return meant.ljust(len(escape[0]), "\N{SOFT HYPHEN}" if meant.isalpha() or meant in "\N{SOFT HYPHEN}" else " ")


def _type_facts(strings: Strings) -> Array:
    """From `role` to `is_proper`. The table's kind is dropped for a rare word, and for a place such as Florence."""
    known = knowledge.word_knowledge(strings)
    kind, capitals, classes = known["name_kind"], known["capitalisation"], known["word_classes"]
    is_common = (capitals > 0) & (capitals <= 2 + (classes > 0)) | (classes > 0) & (classes % 2 == 0)  # or never a noun
    is_familiar = known["vector"].any(axis=1) | (known["supersense"] > 0)
    is_clear = (kind <= SURNAME) | is_common | is_familiar & (known["animacy"] < 3)
    kind = np.where(given_names.ALSO_WORDS.of(strings), GIVEN_NAME, kind * is_clear)
    return np.array([english_names.ROLES.of(strings), kind, is_common, capitals == 5])[:, 1:]


def token_facts(located: LocatedCorpus) -> list[Tokens]:
    found, clusters = located.found, located.corpus.mentions.entity
    assert found is not None
    tokens, (name_at, names) = found.text.tokens, found.text.names
    rows, at, is_named = np.append(names, np.zeros(1, NAME)), np.arange(len(tokens)), found["name"] >= 0
    is_own = (rows["first"][name_at] <= at) & (at < rows["stop"][name_at])
    name = np.where(is_own & (rows["shape"][name_at] < Shape.PLACEHOLDER), name_at, -1)
    of_name, of_head = len(found) + np.arange(len(rows)), np.full(len(tokens), -1)
    of_name[rows["identity"][found["name"][is_named]]], of_head[found.head] = clusters[is_named], clusters
    entity = np.where(name >= 0, of_name[rows["identity"][name]], of_head)
    he_or_she, own = np.isin(found["fine_type"], (FineType.HE, FineType.SHE)), rows[name]
    name_type = np.where(np.isin(entity, clusters[he_or_she]) & (name >= 0), EntityType.PERSON, own["entity_type"])
    is_sure, relation = own["type_is_sure"] | (own["generic"] != 0), tokens["relation"]
    among_people = (name >= 0) & (is_sure == 0) & np.isin(tokens["document"], found["document"][he_or_she])
    is_argument = np.isin(relation, _ARGUMENTS) | among_people & np.isin(relation, (Relation.OBL, Relation.NMOD))
    is_bare = is_argument & (tokens["child_relations"] & members(Relation.DET, Relation.POSS) == 0)
    columns = *located.in_source, tokens["tag"], is_bare, entity, name, name_type, is_sure, own["gender"]
    speakers = ([speaker for *_, speaker in turns_of(text)] for text in located.texts)
    return list(zip(np.split(np.column_stack(columns), located.corpus.document_tokens[1:-1]), speakers, strict=False))
