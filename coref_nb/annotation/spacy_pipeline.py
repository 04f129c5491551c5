"""A spaCy pipeline as an annotator."""

import functools
import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from coref_kernels.jit import Array
from coref_nb.annotation.builtin import sentence_blocks
from coref_nb.annotation.layers import Findings, Wanted, merged, missing_layers
from coref_nb.annotation.spacy_docs import corpus_of_docs
from coref_nb.annotation.vocabulary import ESCAPES
from coref_nb.corpus.columns import Corpus, Layer
from coref_nb.corpus.strings import storable
from coref_nb.errors import InputError
from coref_nb.language.tokenising import tokenise

# spaCy gets a long document in pieces, which bounds its memory and the wait after Ctrl-C.
_PIECE_CHARACTERS, _PIECE_TOKENS = 20_000, 4_000
_LOADING = threading.Lock()


class Pipeline:
    """Threads take turns with it. Each piece is run alone, so that a result does not depend on its batch."""

    def __init__(self, nlp: Any) -> None:
        self._nlp, self._turn = nlp, threading.Lock()
        self.language: str = nlp.lang

    def annotate_texts(self, texts: Sequence[str], universal: bool = False) -> tuple[Corpus, Array, Array]:
        with self._turn:
            return corpus_of_docs(map(self._read, texts), universal=universal)

    def annotate(self, corpus: Corpus, skipped: Sequence[str] = (), universal: bool = False) -> Corpus:
        """Add the layers that documents lack, as far as the components that are not `skipped` make them.

        `universal` adds the pipeline's own universal tags and morphology.
        """
        with self._turn:
            docs = (self._nlp(doc, disable=skipped) for doc in self._tokenised_pieces(corpus))
            found, _, _ = corpus_of_docs(docs, keep_spaces=True, universal=universal)
        if found.token_count != corpus.token_count:
            raise InputError("this spaCy pipeline merges or splits tokens; use one that keeps them")
        tokens = found.tokens
        findings = Findings(found.strings, tokens.tag, tokens.head, tokens.relation, found.named_entities, tokens.lemma)
        if universal:
            findings = replace(findings, morphology=tokens.morphology, universal_tag=tokens.universal_tag)
        made = [found.has(layer).any() for layer in (Layer.TAGS, Layer.DEPENDENCIES, Layer.NAMED_ENTITIES)]
        wanted = Wanted(*(lacks & makes for lacks, makes in zip(missing_layers(corpus), made, strict=True)))
        return merged(corpus, findings, wanted)

    def _read(self, text: str) -> Any:
        pieces = _pieces(storable(text), min(_PIECE_CHARACTERS, self._nlp.max_length))
        docs = []
        for doc in map(self._nlp, pieces):
            doc.tensor = doc.tensor[:0].copy()
            docs.append(doc)
        unneeded = ["spans", "tensor", "user_data"]
        return docs[0] if len(docs) == 1 else type(docs[0]).from_docs(docs, False, exclude=unneeded)

    def _tokenised_pieces(self, corpus: Corpus) -> Iterator[Any]:
        from spacy.tokens import Doc

        ids, which = np.unique(corpus.tokens.word, return_inverse=True)
        spellings = (storable(corpus.strings[word]) or "_" for word in ids)
        words = np.array([ESCAPES.get(word, word) for word in spellings], object)[which]
        starts_sentence = np.isin(np.arange(corpus.token_count), corpus.sentence_tokens)
        for first, stop in zip(corpus.document_sentences, corpus.document_sentences[1:], strict=False):
            bounds = corpus.sentence_tokens[first : stop + 1]
            for start, end in sentence_blocks(bounds, _PIECE_TOKENS):
                piece = slice(bounds[start], bounds[end])
                spaces, starts = corpus.tokens.space_after[piece].tolist(), starts_sentence[piece].tolist()
                yield Doc(self._nlp.vocab, words[piece].tolist(), spaces, sent_starts=starts)


def _pieces(text: str, longest: int) -> Iterator[str]:
    """Cut between sentences where that is possible, else between tokens, else anywhere."""
    start = 0
    if len(text) > longest:
        corpus, token_starts, _ = tokenise([text])
        sentence_starts = token_starts[corpus.sentence_tokens[:-1]]
        while len(text) - start > longest:
            limit = start + longest
            ends = (cuts[: np.searchsorted(cuts, limit, "right")][-1:] for cuts in (sentence_starts, token_starts))
            end = next((int(cut[0]) for cut in ends if len(cut) and cut[0] > start), limit)
            yield text[start:end]
            start = end
    yield text[start:]


def load_pipeline(name: str) -> Pipeline:
    """An installed pipeline, or one in a folder. It is loaded once per process."""
    with _LOADING:
        return _load(name)


@functools.cache
def _load(name: str) -> Pipeline:
    try:
        import spacy
    except ImportError:
        raise InputError(f"the annotator spacy:{name} needs spaCy; run: pip install 'coref-nb[spacy]'") from None
    try:
        return Pipeline(spacy.load(name))
    except Exception as error:  # Loading runs the named package's own code, which may raise anything.
        if "[E050]" in str(error):
            raise InputError(f"spaCy has no pipeline {name}; run: python -m spacy download {name}") from None
        cure = "name a pipeline such as en_core_web_sm, and check it with: python -m spacy validate"
        raise InputError(f"spaCy cannot load {name} ({str(error).partition(chr(10))[0]}); {cure}") from None
