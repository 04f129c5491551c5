"""From a key and a response, in files or in memory, to scores."""

from coref_nb.corpus import Corpus
from coref_nb.corpus_tools import concatenate
from coref_nb.errors import InputError
from coref_nb.formats import Format, GapExamples, batches_of, expand, open_input, read, read_gap
from coref_nb.output import StrPath
from coref_nb.scoring.alignment import Alignment, align
from coref_nb.scoring.documents import document_label
from coref_nb.scoring.explanations import explain
from coref_nb.scoring.metrics import tally
from coref_nb.scoring.rules import Match, Rules, Singletons, choose_rules
from coref_nb.scoring.scores import Scores


def score(
    key: Corpus | StrPath, response: Corpus | StrPath, match: Match | None = None, singletons: Singletons | None = None
) -> Scores:
    """Score a response against a key. The two may be in different formats.

    `match` and `singletons` default to those of the official scorer for the key's format: "exact" and "keep" for
    CoNLL-2012, "head" and "drop" for CoNLL-U. A key that declares no heads is matched exactly.
    """
    key = as_corpus(key)
    return evaluate(key, as_corpus(response), choose_rules(key, match, singletons))[1]


def evaluate(key: Corpus, response: Corpus, rules: Rules) -> tuple[Alignment, Scores]:
    alignment = align(key, response, rules)
    explain(alignment)
    documents = tuple(document_label(key, document) for document in range(len(key)))
    return alignment, Scores(documents, tally(alignment), rules)


def as_corpus(source: Corpus | StrPath) -> Corpus:
    return source if isinstance(source, Corpus) else read(source)


def read_key(path: StrPath) -> Corpus | GapExamples:
    """Read a key of either kind, opening it only once, since it may be a pipe."""
    files = expand(path)
    if len(files) > 1:
        return read(files)
    with open_input(files[0]) as source:
        if source.format == Format.GAP:
            return read_gap(source)
        return concatenate(batch.parse() for batch in batches_of(source))


def check_one_standard_input(*paths: StrPath | None) -> None:
    if [str(path) for path in paths].count("-") > 1:
        raise InputError("standard input (-) can be read only once; name the other files")
