"""Choosing an annotator by name: `builtin` or `spacy:NAME`."""

from collections.abc import Sequence

import numpy as np

from coref_kernels.jit import Array
from coref_nb.annotation.builtin import fill_in
from coref_nb.annotation.layers import stripped
from coref_nb.annotation.sentences import with_sentences
from coref_nb.annotation.spacy_pipeline import Pipeline, load_pipeline
from coref_nb.base.arguments import of_type, texts_in
from coref_nb.base.ragged import any_in_group
from coref_nb.corpus.columns import Corpus, Layer
from coref_nb.errors import InputError
from coref_nb.language.profiles import ENGLISH, check_codes, check_language
from coref_nb.language.tokenising import tokenise


def annotate(corpus: Corpus, annotator: str | None = None, language: str | None = None) -> Corpus:
    """The corpus with tags, syntax and named entities. Its tokens, mentions and sources are kept.

    So are its sentences, except that a document which a file gave as one unparsed sentence is split.
    With no annotator named, the built-in one adds just what each document lacks. A named one replaces tags, lemmas,
    syntax and named entities. `language` is that of the model to be used; the built-in annotator serves only English.
    """
    return completed(prepared(of_type(corpus, Corpus, "read"), annotator, language), language)


def prepared(corpus: Corpus, annotator: str | None, language: str | None) -> Corpus:
    """All of `annotate` but the built-in annotator's part."""
    if language is not None:
        check_language(corpus, language)
    pipeline, corpus = _pipeline_for(annotator, language), with_sentences(corpus)
    if annotator is not None:
        corpus = stripped(corpus)
    is_universal = language not in (None, ENGLISH)
    if pipeline is not None:
        corpus = pipeline.annotate(corpus, universal=is_universal)
    return _with_universal_syntax(corpus, annotator) if is_universal else corpus


def completed(corpus: Corpus, language: str | None) -> Corpus:
    return fill_in(corpus) if language in (None, ENGLISH) else corpus


def annotate_texts(
    texts: Sequence[str], annotator: str | None = None, language: str | None = None
) -> tuple[Corpus, Array, Array]:
    """One annotated document per text, and where each token starts and ends in its text, in code points."""
    corpus, char_start, char_end = prepared_texts(list(texts_in(texts)), annotator, language)
    return completed(corpus, language), char_start, char_end


def prepared_texts(texts: list[str], annotator: str | None, language: str | None) -> tuple[Corpus, Array, Array]:
    if sum(map(len, texts)) > 2**31 - 1:
        raise InputError("at most 2,147,483,647 characters can be annotated at once; work in batches")
    pipeline, is_universal = _pipeline_for(annotator, language), language not in (None, ENGLISH)
    corpus, char_start, char_end = tokenise(texts) if pipeline is None else pipeline.annotate_texts(texts, is_universal)
    return _with_universal_syntax(corpus, annotator) if is_universal else corpus, char_start, char_end


def check_annotator(annotator: str | None) -> None:
    """Raise InputError now, rather than at the first text, if the annotator cannot be used."""
    _spacy_pipeline(annotator)


def annotator_language(annotator: str | None) -> str:
    return ENGLISH if (pipeline := _spacy_pipeline(annotator)) is None else pipeline.language


def _pipeline_for(annotator: str | None, language: str | None) -> Pipeline | None:
    if (pipeline := _spacy_pipeline(annotator)) is not None and language is not None:
        check_codes({pipeline.language} - {"xx"}, language, f"the annotator {annotator} has")
    return pipeline


def _with_universal_syntax(corpus: Corpus, annotator: str | None) -> Corpus:
    """The corpus itself, if it has what the universal profile reads."""
    has_tags = any_in_group(corpus.tokens.universal_tag != 0, corpus.document_tokens)
    lacking = ~(has_tags & corpus.has(Layer.DEPENDENCIES)) & (np.diff(corpus.document_tokens) > 0)
    if not lacking.any():
        return corpus
    name = corpus.names[int(lacking.argmax())]
    what = f"document {name!r} lacks" if name else "the input lacks"
    what = what if annotator in (None, "builtin") else f"{annotator} does not give"
    raise InputError(
        f"the universal profile needs universal tags and dependencies, which {what}, and the built-in annotator knows "
        "only English; give parsed CoNLL-U, or a pipeline for the language, as in --annotator spacy:fr_core_news_sm"
    )


def _spacy_pipeline(annotator: str | None) -> Pipeline | None:
    if annotator is None or annotator == "builtin":
        return None
    family, _, name = str(annotator).partition(":")
    if family != "spacy" or not name:
        raise InputError(f"unknown annotator {annotator!r}; use builtin or spacy:NAME, such as spacy:en_core_web_sm")
    return load_pipeline(name)
