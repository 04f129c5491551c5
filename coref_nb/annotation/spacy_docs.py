"""spaCy's Docs as a Corpus. Nothing here imports spaCy."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from coref_kernels.jit import Array
from coref_nb.annotation.clear_style import to_universal
from coref_nb.base.ragged import any_in_group, chain_ends, offsets_of, owners, pair_keys, run_starts, tree_depths
from coref_nb.corpus.building import plain_tokens
from coref_nb.corpus.columns import NO_MENTIONS, Corpus, Layer, Spans
from coref_nb.corpus.strings import Strings
from coref_nb.errors import InputError
from coref_nb.language.tokenising import tokenise

_TEXTS = {"word": "ORTH", "lemma": "LEMMA", "tag": "TAG", "relation": "DEP"}
_UNIVERSAL = {"universal_tag": "POS", "morphology": "MORPH"}
_NUMBERS = ("HEAD", "SENT_START", "ENT_IOB", "IDX", "LENGTH", "SPACY")
_INSIDE, _BEGIN = 1, 3


def corpus_of_docs(
    docs: Iterable[Any], keep_spaces: bool = False, universal: bool = False
) -> tuple[Corpus, Array, Array]:
    """One document per Doc, with whatever layers it has, and where each token starts and ends in `doc.text`.

    Tokens that are only white space are left out, unless `keep_spaces`. Paragraphs, and the sentences of a Doc that has
    none, come from the built-in splitter. Trees are converted from the English pipelines' scheme to UD. `universal`
    adds universal tags and morphology, and leaves other languages' trees as they are.
    """
    attributes = _TEXTS | _UNIVERSAL if universal else _TEXTS
    spellings, texts, doc_tokens, columns, languages = _read(docs, (*attributes.values(), "ENT_TYPE"))
    kept = np.array([keep_spaces or not text.isspace() for text in spellings])[columns["ORTH"]]
    document_tokens = offsets_of(kept)[doc_tokens]
    document, char_start = owners(document_tokens), columns["IDX"][kept]
    char_end = char_start + columns["LENGTH"][kept]

    def present(name: str) -> Array:
        return any_in_group(columns[name] != 0, doc_tokens)

    found, paragraph = _breaks(texts, document, char_start)
    is_split = present("DEP") | any_in_group((columns["SENT_START"] != 0) & (columns["IDX"] > 0), doc_tokens)
    given = run_starts(np.cumsum(columns["SENT_START"] == 1)[kept])
    starts_sentence = np.where(is_split[document], given, found) | run_starts(document)
    sentence_start, sentence = np.flatnonzero(starts_sentence), np.cumsum(starts_sentence)
    space_after = (columns["SPACY"][kept] != 0) | (np.roll(char_start, -1) > char_end)
    words = {name: columns[attribute][kept] for name, attribute in attributes.items()}
    head = _heads(columns["HEAD"], kept, sentence)
    layers = present("POS" if universal else "TAG") * Layer.TAGS | present("DEP") * Layer.DEPENDENCIES
    layers |= present("ENT_IOB") * Layer.NAMED_ENTITIES
    corpus = Corpus(
        strings=Strings.of(spellings[1:]),
        names=("",) * len(texts),
        parts=np.zeros(len(texts), np.int32),
        layers=layers.astype(np.uint8),
        document_sentences=np.searchsorted(sentence_start, document_tokens).astype(np.int32),
        sentence_tokens=np.append(sentence_start, len(head)).astype(np.int32),
        starts_paragraph=paragraph[sentence_start],
        tokens=plain_tokens(head=head, space_after=space_after, **words),
        mentions=NO_MENTIONS,
        named_entities=_entities(columns["ENT_IOB"], columns["ENT_TYPE"], kept, starts_sentence),
    )
    return corpus if universal and "en" not in languages else to_universal(corpus), char_start, char_end


def _read(
    docs: Iterable[Any], names: tuple[str, ...]
) -> tuple[list[str], list[str], Array, dict[str, Array], set[str]]:
    """The Docs' distinct strings, texts, token offsets, attributes and languages. No Doc is held on to."""
    ids, texts, tables = {"": 0}, [], [np.zeros((0, len(names) + len(_NUMBERS)), np.int32)]
    languages = set()
    for doc in docs:
        languages.add(doc.lang_)
        table = doc.to_array([*names, *_NUMBERS]).reshape(len(doc), len(names) + len(_NUMBERS))
        hashes, which = np.unique(table[:, : len(names)], return_inverse=True)
        numbers = [ids.setdefault(doc.vocab.strings[key], len(ids)) for key in hashes.tolist()]
        table[:, : len(names)] = np.array(numbers, np.uint64)[which].reshape(len(doc), len(names))
        tables.append(table.astype(np.int32))
        texts.append(doc.text)
    columns = dict(zip((*names, *_NUMBERS), np.concatenate(tables).T, strict=True))
    return list(ids), texts, offsets_of([len(table) for table in tables[1:]]), columns, languages


def _breaks(texts: list[str], document: Array, char_start: Array) -> tuple[Array, Array]:
    """Whether the built-in splitter starts a sentence, and a paragraph, at each token."""
    ours, our_start, _ = tokenise(texts)
    sentences = pair_keys(owners(ours.document_sentences), our_start[ours.sentence_tokens[:-1]])
    places = pair_keys(document, char_start)
    return np.isin(places, sentences), np.isin(places, sentences[ours.starts_paragraph])


def _heads(distance: Array, kept: Array, sentence: Array) -> Array:
    """Heads among the kept tokens. A dependent of a token that is left out goes to that token's head."""
    index = np.arange(len(kept))
    governor = np.clip(index + distance, 0, len(kept) - 1)
    governor = chain_ends(np.where(kept, index, governor))[governor]
    head = np.where(kept[governor] & (governor != index), offsets_of(kept)[governor], -1)[kept].astype(np.int32)
    head[sentence[head] != sentence] = -1
    if (tree_depths(head) < 0).any():
        raise InputError("the heads of a spaCy Doc form a cycle; parse it again")
    return head


def _entities(iob: Array, label: Array, kept: Array, starts_sentence: Array) -> Spans:
    number = np.where((iob == _BEGIN) | (iob == _INSIDE), 1 + np.cumsum(iob == _BEGIN), 0)[kept]
    bounds = np.append(np.flatnonzero(run_starts(number) | starts_sentence), len(number)).astype(np.int32)
    is_entity = number[bounds[:-1]] > 0
    return Spans(bounds[:-1][is_entity], bounds[1:][is_entity], label[kept][bounds[:-1][is_entity]])
