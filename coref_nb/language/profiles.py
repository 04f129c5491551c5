"""Which profile reads a corpus. A model's `language` is `en`, `universal`, or with codes `universal:cs,fr`."""

import re

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.ragged import owners
from coref_nb.corpus.columns import Corpus
from coref_nb.errors import InputError, warn
from coref_nb.language import english, word_lists
from coref_nb.language.identification import foreign_documents, warn_of_other_language
from coref_nb.language.universal import UPOS, Upos

ENGLISH, UNIVERSAL = "en", "universal"
_CODE = "[a-z]{2,3}"
_STORED = re.compile(rf"{ENGLISH}|{UNIVERSAL}(:{_CODE}(,{_CODE})*)?")
_DECLARATION = re.compile(
    rb"(?im)^# *(?:meta::|global\.)?lang(?:uage)?(?:_id)? *= *([a-z]{2,3}|english)(?:[-_]\w+)* *$"
)
_FIRST_WORD_LINE = b"\n1\t"
_ALIASES = {"eng": ENGLISH, "english": ENGLISH}

FUNCTION_TAGS = np.array([Upos.PRON, Upos.DET, Upos.AUX, Upos.ADP, Upos.CCONJ, Upos.SCONJ])
_ENGLISH_FUNCTION_WORDS = word_lists.codes(
    {
        1: """the a an this that these those some any all no i me my we us our you your he him his she her it its
        they them their who which what there be am is are was were been 's 'm 're have has had do does did will would
        can could may should of in to for with on at by from as about into and or but if because when"""
    }
)
_LEAST_ENGLISH_SHARE, _MOST_PENN_SHARE = 0.5, 0.9
_LEAST_FOREIGN_SHARE = 0.1  # of a corpus's tokens: a few odd documents do not change its profile


def is_profile(language: str) -> bool:
    return _STORED.fullmatch(language) is not None


def codes_of(language: str) -> set[str]:
    """The languages that a model is known to be for; none if its corpus did not say."""
    return set(language.rpartition(":")[2].split(",")) - {UNIVERSAL}


def described(language: str) -> str:
    codes = ", ".join(sorted(codes_of(language)))
    return "English" if language == ENGLISH else f"{UNIVERSAL}, for {codes}" if codes else UNIVERSAL


def named_language(name: str) -> str:
    """What a user calls a language or a profile, as a model stores it."""
    codes = {_ALIASES.get(code, code) for code in re.split(", *", str(name).lower().removeprefix(f"{UNIVERSAL}:"))}
    language = _of_codes(codes - {UNIVERSAL}) if codes != {ENGLISH} or ":" in name else ENGLISH
    if not is_profile(language):
        raise InputError(f"language must be en, universal, or codes such as fr or cs,hu, not {name!r}")
    return language


def language_of(corpus: Corpus) -> str:
    """English, unless documents declare another language, or have universal tags on words that are not English."""
    declared = np.array(declared_codes(corpus), object)
    is_foreign = np.where(declared != "", declared != ENGLISH, _looks_foreign(corpus))
    if np.diff(corpus.document_tokens)[is_foreign].sum() <= _LEAST_FOREIGN_SHARE * corpus.token_count:
        return ENGLISH
    return _of_codes(set() if "" in declared else set(declared))


def joint_language(one: str, other: str) -> str:
    return _of_codes(codes_of(one) | codes_of(other) if codes_of(one) and codes_of(other) else set())


def _of_codes(codes: set[str]) -> str:
    return f"{UNIVERSAL}:{','.join(sorted(codes))}" if codes else UNIVERSAL


def declared_codes(corpus: Corpus) -> list[str]:
    """Per document, the code in a comment such as `# lang = fr` before its first word. It holds until the next one."""
    codes, code = [], ""
    for source in corpus.sources or [None] * len(corpus):
        if source and source.format == "conllu":
            header = source.text[: max(source.text.find(_FIRST_WORD_LINE), 0)]
            if b"lang" in header.lower() and (match := _DECLARATION.search(header)):
                code = _ALIASES.get(code := match[1].decode().lower(), code)
        codes.append(code if source else "")
    return codes


def _looks_foreign(corpus: Corpus) -> Array:
    """For each document, whether it has universal tags on function words that are not English."""
    strings, document = corpus.strings, owners(corpus.document_tokens)
    word, tag, upos = corpus.tokens.word, corpus.tokens.tag, corpus.tokens.universal_tag

    def count(flags: Array) -> Array:
        return np.bincount(document[flags], minlength=len(corpus))

    universal = UPOS.of(strings)
    is_function_word = np.isin(universal[upos], FUNCTION_TAGS)
    is_penn = (english.TAGS.of(strings) != 0) & ((universal == 0) | (universal == Upos.SYM))
    known = count(is_function_word & (_ENGLISH_FUNCTION_WORDS.of(strings)[word] != 0))
    has_penn_tags = count(is_penn[tag]) > _MOST_PENN_SHARE * count(word >= 0)
    return (known < _LEAST_ENGLISH_SHARE * count(is_function_word)) & ~has_penn_tags


def check_language(corpus: Corpus, language: str) -> None:
    """Warn of a corpus that is not in the model's language. It must be as it was read, before any annotator."""
    declared = set(declared_codes(corpus)) - {""}
    check_codes(declared, language, "the corpus declares")
    if language == ENGLISH and declared <= {ENGLISH} and foreign_documents(corpus).any():
        warn_of_other_language("the corpus")


def check_codes(codes: set[str], language: str, source: str) -> None:
    if (known := codes_of(language)) and (others := codes - known):
        own, other = ", ".join(sorted(known)), ", ".join(sorted(others))
        warn(f"{source} the language {other}, but the model is for {own}; expect poor results, or use another model")
