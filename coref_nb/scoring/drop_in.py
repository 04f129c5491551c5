"""scorer.pl's output, line for line, for scripts that parse it."""

from collections.abc import Iterator

import numpy as np

from coref_kernels.jit import Array
from coref_nb.base.output import StrPath
from coref_nb.corpus.columns import Corpus
from coref_nb.errors import InputError
from coref_nb.formats.conll.reader import name_and_part
from coref_nb.scoring.documents import pair_documents
from coref_nb.scoring.evaluation import check_one_standard_input, evaluate, read_clustered_key, read_response
from coref_nb.scoring.explanations import explain_key
from coref_nb.scoring.rules import ScoringRules
from coref_nb.scoring.scores import TALLIES, Scores, fractions, recall_precision_f1

_ALL = ("muc", "bcub", "ceafm", "ceafe", "blanc")
_RULE = "-" * 74
_RULES = ScoringRules("conll", "exact", "keep")


def run_scorer(metric: str, key_path: StrPath, response_path: StrPath, name: str | None) -> list[str]:
    """The lines that `scorer.pl METRIC KEY RESPONSE [NAME]` prints."""
    if metric.lower() not in (*_ALL, "lea", "all"):
        raise InputError(f"unknown metric {metric!r}; choose {', '.join(_ALL)}, lea or all")
    check_one_standard_input(key_path, response_path)
    key, response = read_clustered_key(key_path, threads=None), read_response(response_path, threads=None)
    explain_key(key, _RULES, match_was_given=True)
    return list(_lines(metric.lower(), evaluate(key, response, _RULES)[1], key, response, name))


def _named_documents(key: Corpus, name: str) -> Array:
    """The documents meant by a header such as `(bc/cctv/00); part 001`, or by a bare name for all its parts."""
    stem, part = name_and_part(name)
    chosen = np.array([known == name for known in key.names], np.bool_)
    if not chosen.any():
        chosen = np.array([known == stem for known in key.names], np.bool_) & (key.parts == part)
    if not chosen.any():
        example = f", such as {_header(key, 0)!r}" if len(key) else ""
        raise InputError(f"the key has no document {name!r}; give 'none' for the totals, or a name{example}")
    return np.flatnonzero(chosen)


def _lines(metric: str, scores: Scores, key: Corpus, response: Corpus, name: str | None) -> Iterator[str]:
    documents = np.arange(len(key)) if name in (None, "none") else _named_documents(key, name)
    totals = scores.counts[documents].sum(axis=0)
    partner = pair_documents(key, response)
    detailed = [] if name == "none" else documents.tolist()
    details = {d: list(_document_lines(scores, key, response, d, partner[d], name is not None)) for d in detailed}

    yield "version: 8.01 coref-nb"
    for one_metric in _ALL if metric == "all" else (metric,):
        if metric == "all":
            yield from ("", f"METRIC {one_metric}:")
        for document, lines in details.items():
            yield from lines
            if one_metric != "blanc":
                yield from _figures("", scores.counts[document, TALLIES.index(one_metric)])
        yield from ("", "====== TOTALS =======")
        yield from _figures("Identification of Mentions: ", totals[TALLIES.index("mentions")])
        if one_metric != "blanc":
            yield from _figures("Coreference: ", totals[TALLIES.index(one_metric)])
            continue
        yield from ("", "Coreference:")
        yield from _figures("Coreference links: ", totals[TALLIES.index("coreference_links")])
        yield from _figures("Non-coreference links: ", totals[TALLIES.index("non_coreference_links")])
        recall, precision, f1 = fractions(totals, scores.rules)["blanc"]
        yield from _figures("BLANC: ", np.array([recall, 1, precision, 1]), f1)


def _figures(label: str, counts: Array, f1: float | None = None) -> tuple[str, str]:
    recall, precision, harmonic_mean = recall_precision_f1(counts)
    numbers = [f"{count:.15g}" for count in counts]
    fields = (
        f"Recall: ({numbers[0]} / {numbers[1]}) {_truncated(recall)}",
        f"Precision: ({numbers[2]} / {numbers[3]}) {_truncated(precision)}",
        f"F1: {_truncated(harmonic_mean if f1 is None else f1)}",
    )
    return label + "\t".join(fields), _RULE


def _truncated(fraction: float) -> str:
    return f"{int(fraction * 10000) / 100:.15g}%"


def _header(corpus: Corpus, document: int) -> str:
    return f"({corpus.names[document]}); part {corpus.parts[document]:03}"


def _document_lines(
    scores: Scores, key: Corpus, response: Corpus, document: int, partner: int, was_named: bool
) -> Iterator[str]:
    header = _header(key, document)
    if was_named:
        yield f"{header}:"
    for corpus, index in ((key, document), (response, partner)):
        yield from (f"====> {header}:", f"File {header}:")
        yield from _entity_lines(corpus, index)
    if not was_named:
        yield f"{header}:"
    found, in_key, _, in_response = scores.counts[document, TALLIES.index("mentions")].astype(np.int64)
    yield from (
        f"Total key mentions: {in_key}",
        f"Total response mentions: {in_response}",
        f"Strictly correct identified mentions: {found}",
        "Partially correct identified mentions: 0",
        f"No identified: {in_key - found}",
        f"Invented: {in_response - found}",
    )


def _entity_lines(corpus: Corpus, document: int) -> Iterator[str]:
    mentions = corpus.mentions
    rows = np.arange(*np.searchsorted(mentions.document, np.array([document, document + 1], np.int32)))
    rows = rows[np.lexsort((-mentions.start[rows], mentions.end[rows], mentions.entity[rows]))]
    spans = np.stack((mentions.start[rows], mentions.end[rows] - 1), axis=1) - corpus.document_tokens[document]
    entities = np.split(spans, np.flatnonzero(np.diff(mentions.entity[rows])) + 1) if len(rows) else []
    for number, entity in enumerate(entities):
        yield f"Entity {number}:" + "".join(f" ({first},{last})" for first, last in entity.tolist())
