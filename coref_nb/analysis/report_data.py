"""What the report's script reads: columns of numbers, from which it draws only what is on screen."""

from itertools import combinations
from typing import Any

import numpy as np

from coref_kernels.jit import Array
from coref_nb.analysis.categories import CATEGORIES
from coref_nb.analysis.comparison import Analysis, System
from coref_nb.analysis.entity_names import entity_names
from coref_nb.analysis.error_table import mention_texts
from coref_nb.analysis.spanning_trees import CAUSES, TreeLinks, own_decisions
from coref_nb.base.ragged import group_offsets, group_rows, join_equal
from coref_nb.corpus.columns import Corpus
from coref_nb.scoring.alignment import Alignment, ScoredSide
from coref_nb.scoring.assignment import best_matching
from coref_nb.scoring.documents import document_label
from coref_nb.scoring.explanations import documents_with_other_tokens
from coref_nb.scoring.resampling import FEW_DOCUMENTS, compare
from coref_nb.scoring.scores import LABELS, METRICS, f1_percentages

Json = dict[str, Any]

_MOST_RESAMPLED_DOCUMENTS = 10_000  # over all pairs of systems, to keep the report quick to make


def corpus_data(corpus: Corpus) -> Json:
    rows = np.arange(len(corpus.mentions))
    side = ScoredSide(corpus, rows, corpus.mentions.document, corpus.mentions.entity, rows)
    response = _side(side, _numbers_in_document(side.entity_documents), entity_names(corpus), len(corpus))
    if corpus.mentions.antecedent is not None:
        response["antecedent"] = corpus.mentions.antecedent.tolist()
        response["recorded"] = (corpus.mentions.antecedent >= 0).astype(np.int8).tolist()
    return _text(corpus) | {"hasKey": False, "systems": [{"name": "", "response": response}]}


def analysis_data(analysis: Analysis) -> Json:
    summary, key_names = analysis.summary(), entity_names(analysis.key)
    return _text(analysis.key) | {
        "hasKey": True,
        "rules": str(analysis.systems[0].scores.rules),
        "metrics": [(metric, LABELS[metric]) for metric in METRICS],
        "categories": list(CATEGORIES.items()),
        "causes": list(CAUSES.values()),
        "keyLinks": summary["key_links"],
        "differences": _differences(analysis),
        "systems": [
            _system(system, key_names) | {"summary": counts}
            for system, counts in zip(analysis.systems, summary["systems"], strict=True)
        ],
    }


def _differences(analysis: Analysis) -> Json:
    """For each pair of systems, what `score --compare` says of the later one's CoNLL F1 less the earlier one's."""
    pairs, documents = list(combinations(enumerate(analysis.systems), 2)), len(analysis.key)
    if documents < FEW_DOCUMENTS or len(pairs) * documents > _MOST_RESAMPLED_DOCUMENTS:
        return {}
    return {f"{i}-{j}": compare(first.scores, second.scores)["conll"]._asdict() for (i, first), (j, second) in pairs}


def _text(corpus: Corpus) -> Json:
    speakers = corpus.tokens.speaker[corpus.sentence_tokens[:-1]]
    return _words(corpus, slice(None), speakers) | {
        "documents": [document_label(corpus, document) for document in range(len(corpus))],
        "documentTokens": corpus.document_tokens.tolist(),
        "documentSentences": corpus.document_sentences.tolist(),
        "sentenceTokens": corpus.sentence_tokens.tolist(),
    }


def _words(corpus: Corpus, tokens: slice, speakers: Array) -> Json:
    """A token is twice its word's number, plus 1 if a space follows."""
    words = corpus.tokens.word[tokens]
    used, number = np.unique(np.concatenate((words, speakers)), return_inverse=True)
    return {
        "words": [corpus.strings[word] for word in used],
        "tokens": (2 * number[: len(words)] + corpus.tokens.space_after[tokens]).tolist(),
        "speakers": number[len(words) :].tolist(),
    }


def _system(system: System, key_names: dict[int, str]) -> Json:
    alignment, scores = system.alignment, system.scores
    key, response, count = alignment.key, alignment.response, len(scores.documents)
    key_numbers, response_numbers = _entity_numbers(alignment)
    own_words = {}
    for document in documents_with_other_tokens(key.corpus, response.corpus, alignment.partner):
        start, stop = response.corpus.document_tokens[alignment.partner[document] :][:2]
        own_words[document] = _words(response.corpus, slice(start, stop), np.zeros(0, np.int32))
    recorded = own_decisions(response)[0][np.argsort(response.document, kind="stable")]
    return {
        "name": system.name,
        "lacking": np.flatnonzero(alignment.partner < 0).tolist(),
        "documentScores": f1_percentages(scores.counts, scores.rules)["conll"].round(2).tolist(),
        "key": _side(key, key_numbers, key_names, count, response) | _antecedents(system.recall),
        "response": _side(response, response_numbers, entity_names(response.corpus), count, key)
        | _antecedents(system.precision)
        | {"ownWords": own_words, "recorded": recorded.astype(np.int8).tolist()},
        "errors": _errors(system),
    }


def _antecedents(links: TreeLinks) -> Json:
    places = _places(links.mentions.side.document)
    antecedent = np.full(len(places), -1)
    antecedent[places[links.anaphor]] = places[links.antecedent]
    return {"antecedent": antecedent.tolist()}


def _entity_numbers(alignment: Alignment) -> tuple[Array, Array]:
    """Entities are numbered within their document. One of the response takes the number of its best match."""
    key, response = alignment.key, alignment.response
    left, right = join_equal(key.identity, response.identity)
    cell, example = group_rows(key.entity[left], response.entity[right])
    ours, theirs = key.entity[left[example]], response.entity[right[example]]
    matched = best_matching(ours, theirs, np.bincount(cell))
    alone = np.setdiff1d(np.arange(len(response.entity_documents)), theirs[matched])
    numbers = _numbers_in_document(np.concatenate((key.entity_documents, response.entity_documents[alone])))
    response_numbers = np.zeros(len(response.entity_documents), np.int64)
    response_numbers[theirs[matched]] = numbers[ours[matched]]
    response_numbers[alone] = numbers[len(key.entity_documents) :]
    return numbers, response_numbers


def _numbers_in_document(document: Array) -> Array:
    return _places(document) - group_offsets(document, 0)[document]


def _places(document: Array) -> Array:
    """Where each row comes once they are sorted by document."""
    return np.argsort(np.argsort(document, kind="stable"))


def _side(
    side: ScoredSide, entity_numbers: Array, names: dict[int, str], document_count: int, other: ScoredSide | None = None
) -> Json:
    """Mentions in the order of the key's documents, with positions counted from their document's start."""
    order = np.argsort(side.document, kind="stable")
    mentions, rows = side.corpus.mentions, side.row[order]
    origin = side.corpus.document_tokens[mentions.document[rows]]
    irregular = np.flatnonzero(np.diff(mentions.node_offsets)[rows] * (mentions.end - mentions.start)[rows].clip(0, 1))
    examples = np.unique(side.entity[order], return_index=True)[1]
    data: Json = {
        "offsets": group_offsets(side.document, document_count).tolist(),
        "start": (mentions.start[rows] - origin).tolist(),
        "end": (mentions.end[rows] - origin).tolist(),
        "entity": entity_numbers[side.entity[order]].tolist(),
        # An entity's name goes with one of its mentions.
        "names": dict(zip(examples.tolist(), map(names.get, mentions.entity[rows[examples]].tolist()), strict=True)),
        "pieces": {index: _unbroken_runs(side.corpus, rows[index], origin[index]) for index in irregular.tolist()},
        "ownWords": {},
    }
    if mentions.confidence is not None and mentions.antecedent is not None:
        confidence = np.where(mentions.antecedent[rows] >= 0, 100 * mentions.confidence[rows], np.nan)
        data["confidence"] = np.nan_to_num(confidence, nan=-1).round().astype(np.int64).tolist()
    if other is not None:
        data["identity"] = side.identity[order].tolist()
        data["unmatched"] = np.isin(side.identity[order], other.identity, invert=True).astype(np.int8).tolist()
    return data


def _unbroken_runs(corpus: Corpus, row: int, origin: int) -> list[tuple[int, int]]:
    nodes = corpus.mentions.nodes[slice(*corpus.mentions.node_offsets[row : row + 2])]
    tokens = nodes[nodes >= 0] - origin
    return [(int(run[0]), int(run[-1]) + 1) for run in np.split(tokens, np.flatnonzero(np.diff(tokens) > 1) + 1)]


def _errors(system: System) -> Json:
    """Both types of error together, in text order."""
    tables = []
    for error_type, links in enumerate((system.recall, system.precision)):
        errors, side = links.errors(), links.mentions.side
        table = {
            "type": np.full(len(errors.cause), error_type),
            "document": side.document[errors.anaphor],
            "position": links.mentions.start[errors.anaphor],
            "category": errors.category,
            "cause": errors.cause,
        }
        for role, chosen in (("anaphor", errors.anaphor), ("antecedent", errors.antecedent)):
            table[role] = _places(side.document)[chosen]
            table[f"{role}Text"] = mention_texts(side.corpus, side.row[chosen]).to_numpy(zero_copy_only=False)
        tables.append(table)
    columns = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
    order = np.lexsort((columns.pop("position"), columns["document"]))
    return {name: column[order].tolist() for name, column in columns.items()}
