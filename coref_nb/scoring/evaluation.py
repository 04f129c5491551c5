"""Reading a key and a response, and going from them to scores."""

from collections.abc import Iterable

from coref_nb.base.output import StrPath
from coref_nb.base.parallel import ordered_map
from coref_nb.corpus.columns import Corpus
from coref_nb.corpus.selection import concatenate
from coref_nb.errors import InputError
from coref_nb.formats import CorpusBatch, Format, GapExamples, batches_of, expand, open_input, read_batches, read_gap
from coref_nb.formats.reading import parse_for_scoring
from coref_nb.scoring.alignment import Alignment, align
from coref_nb.scoring.documents import document_label
from coref_nb.scoring.explanations import explain, explain_key
from coref_nb.scoring.metrics import tally
from coref_nb.scoring.rules import Match, ScoringRules, Singletons, choose_rules
from coref_nb.scoring.scores import Scores


def score(
    key: Corpus | StrPath,
    response: Corpus | StrPath,
    *,
    match: Match | None = None,
    singletons: Singletons | None = None,
) -> Scores:
    """Score a response against a key. The two may be in different formats.

    `match` and `singletons` default to those of the official scorer for the key's format: "exact" and "keep" for
    CoNLL-2012, "head" and "drop" for CoNLL-U. A key that declares no heads is matched exactly.
    """
    key, rules = key_and_rules(key, match, singletons)
    return evaluate(key, response if isinstance(response, Corpus) else read_response(response), rules)[1]


def key_and_rules(
    key: Corpus | StrPath, match: Match | None, singletons: Singletons | None, with_syntax: bool = False
) -> tuple[Corpus, ScoringRules]:
    if isinstance(key, Corpus):
        return key, choose_rules(key, match, singletons)
    corpus = read_clustered_key(key, with_syntax=with_syntax)
    return corpus, rules_for_file(corpus, match, singletons)


def rules_for_file(key: Corpus, match: Match | None, singletons: Singletons | None) -> ScoringRules:
    """Choose the rules for a key that was just read, and say once what is doubtful in it."""
    rules = choose_rules(key, match, singletons)
    explain_key(key, rules, match_was_given=match is not None)
    return rules


def evaluate(key: Corpus, response: Corpus, rules: ScoringRules) -> tuple[Alignment, Scores]:
    alignment = align(key, response, rules)
    explain(alignment)
    documents = tuple(document_label(key, document) for document in range(len(key)))
    return alignment, Scores(documents, tally(alignment), rules)


def read_key(path: StrPath, threads: int | None = 1, with_syntax: bool = False) -> Corpus | GapExamples:
    """Read a key of either kind, opening it only once, since it may be a pipe."""
    files = expand(path)
    if len(files) > 1:
        return _parsed(read_batches(files), threads, with_syntax)
    with open_input(files[0]) as source:
        if source.format == Format.GAP:
            return read_gap(source)
        return _parsed(batches_of(source), threads, with_syntax)


def read_clustered_key(path: StrPath, threads: int | None = 1, with_syntax: bool = False) -> Corpus:
    key = read_key(path, threads, with_syntax)
    if isinstance(key, GapExamples):
        raise InputError("a GAP key has no clusters; use the `score` command, or `score_gap` in Python", path)
    return key


def read_response(path: StrPath, threads: int | None = 1) -> Corpus:
    return _parsed(read_batches(path, predicted=True), threads, with_syntax=False)


def _parsed(batches: Iterable[CorpusBatch], threads: int | None, with_syntax: bool) -> Corpus:
    return concatenate(ordered_map(lambda batch: parse_for_scoring(batch, with_syntax), batches, threads))


def check_one_standard_input(*paths: StrPath | None) -> None:
    if [str(path) for path in paths].count("-") > 1:
        raise InputError("standard input (-) can be read only once; name the other files")
