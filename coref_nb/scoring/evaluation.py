"""From a key and a response, in files or in memory, to scores."""

from coref_nb.base.output import StrPath
from coref_nb.corpus.columns import Corpus
from coref_nb.scoring.alignment import Alignment, align
from coref_nb.scoring.documents import document_label
from coref_nb.scoring.explanations import explain, explain_key
from coref_nb.scoring.inputs import read_clustered_key, read_response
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
