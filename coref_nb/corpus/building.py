"""Making a corpus from lists of words."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from coref_kernels.base.repeats import number_by_appearance
from coref_kernels.jit import Array
from coref_nb.base.arguments import listed
from coref_nb.base.ragged import offsets_of, pair_keys
from coref_nb.corpus.columns import Corpus, Layer, Mentions, Tokens
from coref_nb.corpus.strings import Strings
from coref_nb.errors import InputError

WORD_COLUMNS = ("word", "lemma", "tag", "universal_tag", "morphology")  # what empty nodes have too
TEXT_COLUMNS = (*WORD_COLUMNS, "relation", "speaker", "sense")


def plain_tokens(word: Array, **columns: Array) -> Tokens:
    """Tokens that have no value in any column but those given."""
    blank = dict(zip(TEXT_COLUMNS, np.zeros((len(TEXT_COLUMNS), len(word)), np.int32), strict=True))
    unparsed = {"head": blank["word"] - 1, "space_after": blank["word"] == 0}
    return Tokens(**{**blank, **unparsed, "word": word, **columns})


def from_sentences(
    documents: Sequence[Sequence[Sequence[str]]],
    names: Sequence[str] | None = None,
    speakers: Sequence[Sequence[Sequence[str] | str] | None] | None = None,
    clusters: Sequence[Sequence[Sequence[Sequence[int]]] | None] | None = None,
) -> Corpus:
    """A corpus of documents, each a list of sentences, each a list of words. Empty sentences are left out.

    Each other argument has an item per document. Speakers are given per sentence, as one name or one per word.
    A cluster lists `(start, end)` spans of the document's words, counted from 0, `end` exclusive.
    """
    documents = [_sentences_of(document) for document in listed(documents, "documents")]
    names = None if names is None else listed(names, "names")
    speakers = None if speakers is None else listed(speakers, "speakers")
    clusters = None if clusters is None else listed(clusters, "clusters")
    for label, values in (("names", names), ("speakers", speakers), ("clusters", clusters)):
        if values is not None and len(values) != len(documents):
            raise InputError(f"there are {len(documents)} documents but {len(values)} items in {label}")
    lengths = [[len(sentence) for sentence in document if len(sentence)] for document in documents]
    document_sentences = offsets_of([len(document) for document in lengths])
    sentence_tokens = offsets_of([length for document in lengths for length in document])
    texts = [word for document in documents for sentence in document for word in sentence]
    count = len(texts)
    for document, voices in zip(documents, speakers or [None] * len(documents), strict=True):
        texts += _speaker_per_word(document, voices)
    try:
        ids = {text: number for number, text in enumerate(dict.fromkeys(["", *texts]))}
        strings = Strings.of(list(ids)[1:])
    except (TypeError, AttributeError):
        raise InputError("words and speakers must be strings") from None
    columns = np.fromiter(map(ids.__getitem__, texts), np.int32, len(texts))
    clusters = clusters or [None] * len(documents)
    return Corpus(
        strings=strings,
        names=tuple(names or [""] * len(documents)),
        parts=np.zeros(len(documents), np.int32),
        layers=np.array([0 if given is None else Layer.COREFERENCE for given in clusters], np.uint8),
        document_sentences=document_sentences,
        sentence_tokens=sentence_tokens,
        starts_paragraph=np.zeros(len(sentence_tokens) - 1, np.bool_),
        tokens=plain_tokens(columns[:count], speaker=columns[count:]),
        mentions=_mentions_of(clusters, sentence_tokens[document_sentences].tolist()),
    )


def _sentences_of(document: Any) -> list[list[str]]:
    sentences = listed(document, "a document's sentences")
    if any(isinstance(sentence, str) for sentence in sentences):
        raise InputError("a sentence must be a list of words, not a string")
    return [listed(sentence, "a sentence") for sentence in sentences]


def _speaker_per_word(document: Sequence[Sequence[str]], voices: Sequence[Sequence[str] | str] | None) -> list[str]:
    if voices is None:
        return [""] * sum(map(len, document))
    voices = [v if isinstance(v, str) else listed(v, "a sentence's speakers") for v in listed(voices, "speakers")]
    if len(voices) != len(document):
        raise InputError(f"there are {len(document)} sentences but speakers for {len(voices)}")
    per_word: list[str] = []
    for sentence, voice in zip(document, voices, strict=True):
        if not isinstance(voice, str) and len(voice) != len(sentence):
            raise InputError(f"a sentence has {len(sentence)} words but {len(voice)} speakers")
        per_word += [voice] * len(sentence) if isinstance(voice, str) else voice
    return per_word


def _mentions_of(clusters: Sequence[Any], document_tokens: list[int]) -> Mentions:
    rows = []
    for document, entities in enumerate(clusters):
        first, size = document_tokens[document], document_tokens[document + 1] - document_tokens[document]
        for entity, spans in enumerate(() if entities is None else entities):
            for start, end in spans:
                if not 0 <= start < end <= size:
                    raise InputError(f"a mention from word {start} to word {end - 1} does not fit {size} words")
                rows.append((document, first + start, first + end, entity))
    documents, starts, ends, numbers = np.array(rows, np.int32).reshape(-1, 4).T
    order = np.lexsort((-ends, starts))
    entity_numbers = number_by_appearance(pair_keys(documents, numbers)[order])
    return Mentions.plain(documents[order], starts[order], ends[order], entity_numbers)
