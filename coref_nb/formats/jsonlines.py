"""The jsonlines of e2e-coref: a document on each line, with spans as inclusive token numbers.

A line may instead have a raw text or flat tokens. It is read by `text_records`, and written as e2e-coref's.
"""

import bisect
import itertools
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from coref_nb.base.ragged import cut, group_offsets, offsets_of
from coref_nb.corpus.building import from_sentences
from coref_nb.corpus.columns import Corpus, Layer, Source
from coref_nb.corpus.selection import concatenate
from coref_nb.corpus.strings import Strings
from coref_nb.errors import InputError
from coref_nb.formats.common import limits
from coref_nb.formats.common.losses import Changes
from coref_nb.formats.common.records import Record, id_of, is_unsplit
from coref_nb.formats.common.writable import TextDocument, check_source, token_spans
from coref_nb.formats.text_records import corpus_of_texts, corpus_of_tokens, own_tokens
from coref_nb.formats.word_pieces import WordPieces

GOLD, PREDICTED = "clusters", "predicted_clusters"
_PRECO = "mention_clusters"
_NO_SPEAKER = "-"
_KEY = re.compile(r"(.*)_(0|[1-9][0-9]{0,2})", re.DOTALL)


def _is_list_of(values: Any, *kinds: type) -> bool:
    return type(values) is list and set(map(type, values)) <= set(kinds)


def _json_value(source: Source) -> Any:
    try:
        return json.loads(source.text.decode())
    except json.JSONDecodeError as error:
        cause = f"malformed JSON at column {error.pos + 1} ({error.msg})"
        raise InputError(f"{cause}; write each document as one object on one line") from None
    except (ValueError, RecursionError):
        raise InputError("the JSON is nested too deeply or has too long a number; write plain lists") from None


def _with_sentences(record: Any) -> Record:
    if not isinstance(record, dict) or not _is_list_of(record.get("sentences"), list):
        raise InputError("expected an object whose 'sentences' is a list of lists of words, or that has a 'text'")
    if max(map(len, record["sentences"]), default=0) > limits.SENTENCE_TOKENS:
        raise InputError(f"a sentence is longer than the limit of {limits.SENTENCE_TOKENS:,} tokens; split it")
    return record


def _cluster_field(record: Record, source: Source) -> str:
    """The field that the source asks for, unless only another is there."""
    fields = (PREDICTED, GOLD, _PRECO) if source.entity_fields == PREDICTED else (GOLD, _PRECO, PREDICTED)
    return next((field for field in fields if record.get(field) is not None), fields[0])


def _spans(record: Record, field: str, pieces: WordPieces | None) -> list[list[Any]] | None:
    """Each mention's first and last word."""
    if (clusters := record.get(field)) is None:
        return None
    pair = "[start, end]" if is_unsplit(record) else "[first, last] word"
    size, shape = (3, "[sentence, start, end]") if field == _PRECO else (2, pair)
    spans = list(itertools.chain.from_iterable(clusters)) if _is_list_of(clusters, list) else None
    if not (_is_list_of(spans, list) and spans is not None and set(map(len, spans)) <= {size}) or (
        not _is_list_of(list(itertools.chain.from_iterable(spans)), int)
    ):
        raise InputError(f"'{field}' must be a list of clusters, each a list of {shape} numbers")
    if field == _PRECO:
        starts = [0, *itertools.accumulate(map(len, record["sentences"]))]
        for n, start, end in spans:
            if not (0 <= n < len(starts) - 1 and 0 <= start < end <= starts[n + 1] - starts[n]):
                raise InputError(f"the mention {[n, start, end]} does not fit its sentence; its end is exclusive")
        clusters = [[[starts[n] + start, starts[n] + end - 1] for n, start, end in spans] for spans in clusters]
    return clusters if pieces is None else [[pieces.in_words(*span) for span in spans] for spans in clusters]


def _speakers(record: Record) -> Any:
    speakers = record.get("speakers") or None
    if speakers is not None and not _is_list_of(speakers, list, str):
        raise InputError("'speakers' must have an item per sentence: a name, or a list with a name per word")
    if speakers is None or all(isinstance(names, str) or _is_list_of(names, str) for names in speakers):
        return speakers
    return [names if isinstance(names, str) else ["" if n is None else str(n) for n in names] for names in speakers]


def _title(record: Record) -> tuple[str, int]:
    """A `doc_key` ends in the part. PreCo and raw texts have an `id` instead."""
    key, part = record.get("doc_key"), record.get("part")
    if key is None:
        return (id_of(record) or "") if _PRECO in record or is_unsplit(record) else "", 0
    if type(part) is int and 0 <= part < 10**9:
        return str(key).removesuffix(f"_{part}"), part
    return (match[1], int(match[2])) if (match := _KEY.fullmatch(str(key))) else (str(key), 0)


def _document(record: Record, source: Source) -> tuple[Any, Any, Any]:
    """Its sentences, speakers and clusters, as `from_sentences` takes them."""
    pieces, speakers = WordPieces.of(record), _speakers(record)
    spans = _spans(record, _cluster_field(record, source), pieces)
    clusters = None if spans is None else [[(first, last + 1) for first, last in cluster] for cluster in spans]
    if pieces is None:
        return record["sentences"], speakers, clusters
    return pieces.sentences(), speakers and pieces.speakers(speakers), clusters


def parse_jsonlines(sources: Sequence[Source]) -> Corpus:
    def reader_of(line: tuple[Any, Source]) -> Any:
        if not isinstance(line[0], dict) or not is_unsplit(line[0]):
            return None
        return corpus_of_tokens if own_tokens(line[0]) else corpus_of_texts

    pieces = []
    for reader, run in itertools.groupby(zip(map(_json_value, sources), sources, strict=True), reader_of):
        records, own = zip(*run, strict=True)
        if reader is None:
            corpus = _corpus_of_sentences(list(map(_with_sentences, records)), own)
        else:
            fields = [GOLD if field == _PRECO else field for field in map(_cluster_field, records, own)]
            corpus = reader(records, list(map(_spans, records, fields, itertools.repeat(None))))
        names, parts = zip(*map(_title, records), strict=True)
        pieces.append(replace(corpus, names=names, parts=np.array(parts, np.int32)))
    return concatenate(pieces)


def _corpus_of_sentences(records: list[Record], sources: Sequence[Source]) -> Corpus:
    sentences, speakers, clusters = zip(*map(_document, records, sources), strict=True)
    corpus = from_sentences(sentences, None, speakers, clusters)
    is_named = corpus.strings.hashes != Strings.of([_NO_SPEAKER]).hashes[1]
    tokens = replace(corpus.tokens, speaker=corpus.tokens.speaker * is_named[corpus.tokens.speaker])
    return replace(corpus, tokens=tokens, sources=tuple(sources))


def _clusters(corpus: Corpus, changes: Changes) -> list[list[Any]]:
    spans = token_spans(corpus.mentions, changes)
    pairs = np.column_stack((spans.start, spans.end - 1)) - corpus.document_tokens[spans.document, None]
    order, entities = np.argsort(spans.entity, kind="stable"), group_offsets(spans.entity, 0)
    documents = group_offsets(spans.document[order[entities[:-1]]], len(corpus))
    return cut(cut(pairs[order].tolist(), entities), documents)


def _line(record: Record) -> TextDocument:
    return TextDocument((json.dumps(record, ensure_ascii=False) + "\n").encode(errors="backslashreplace"))


def _with_clusters(corpus: Corpus, records: list[Record], fields: list[str], changes: Changes) -> list[TextDocument]:
    found, layers = _clusters(corpus, changes), corpus.has(Layer.COREFERENCE)
    documents = records, fields, found, layers, _pieces_in(corpus, records)
    for record, field, clusters, has_layer, pieces in zip(*documents, strict=True):
        counted = clusters if pieces is None else [[pieces.in_pieces(*span) for span in spans] for spans in clusters]
        if corpus.mentions.antecedent is not None:  # Programs look for predictions under any of the names.
            record.pop(GOLD, None)
            record.pop(PREDICTED, None)
            record[GOLD] = record[PREDICTED] = counted
            if _PRECO in record:
                record[_PRECO] = _by_sentence(record, counted)
        elif not (has_layer or clusters):
            record.pop(field, None)
        elif not _has_clusters(record, field, pieces, clusters):
            record[field] = _by_sentence(record, counted) if field == _PRECO else counted
    return list(map(_line, records))


def _pieces_in(corpus: Corpus, records: list[Record]) -> list[WordPieces | None]:
    """Parquet corpora of version 1 took word pieces for words."""
    found = zip(map(WordPieces.of, records), np.diff(corpus.document_tokens).tolist(), strict=True)
    return [pieces if pieces is not None and len(pieces) == size else None for pieces, size in found]


def _by_sentence(record: Record, clusters: list[Any]) -> list[Any]:
    """Clusters as PreCo has them."""
    starts = [0, *itertools.accumulate(map(len, record["sentences"]))]

    def placed(first: int, last: int) -> list[int]:
        sentence = bisect.bisect_right(starts, first) - 1
        return [sentence, first - starts[sentence], min(last + 1, starts[sentence + 1]) - starts[sentence]]

    return [[placed(*span) for span in spans] for spans in clusters]


def _has_clusters(record: Record, field: str, pieces: WordPieces | None, clusters: list[Any]) -> bool:
    try:
        old = _spans(record, field, pieces)
    except InputError:
        return False
    return old is not None and sorted(map(sorted, old)) == sorted(map(sorted, clusters))


def rewrite_jsonlines(corpus: Corpus, sources: Sequence[Source], changes: Changes) -> list[TextDocument]:
    """The records as they were read, with the corpus's clusters."""
    records = [_with_sentences(_json_value(source)) for source in sources]
    found = zip(records, _pieces_in(corpus, records), strict=True)
    sizes = [sum(map(len, record["sentences"])) if pieces is None else len(pieces) for record, pieces in found]
    check_source(corpus, offsets_of(sizes))
    return _with_clusters(corpus, records, list(map(_cluster_field, records, sources)), changes)


def compose_jsonlines(corpus: Corpus, changes: Changes) -> list[TextDocument]:
    def nested(ids: Any, blank: str) -> list[list[list[str]]]:
        texts = np.empty(len(corpus.strings), object)
        used = np.flatnonzero(np.bincount(ids))
        texts[used] = [corpus.strings[number] or blank for number in used.tolist()]
        return cut(cut(texts[ids].tolist(), corpus.sentence_tokens), corpus.document_sentences)

    words, speakers = nested(corpus.tokens.word, ""), nested(corpus.tokens.speaker, _NO_SPEAKER)
    records = [
        {"doc_key": f"{name}_{part}"} | ({"part": part} if part else {}) | {"sentences": sentences, "speakers": voices}
        for name, part, sentences, voices in zip(corpus.names, corpus.parts.tolist(), words, speakers, strict=True)
    ]
    return _with_clusters(corpus, records, [GOLD] * len(corpus), changes)
