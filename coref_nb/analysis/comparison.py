"""The scores and errors of one or more responses to a key."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import Any

import numpy as np
import pyarrow as pa

from coref_nb.analysis.categories import describe
from coref_nb.analysis.error_table import error_table
from coref_nb.analysis.spanning_trees import CAUSES, TreeLinks, precision_links, recall_links, unresolved_links
from coref_nb.annotation import annotate
from coref_nb.base.arguments import listed, path_of
from coref_nb.base.output import StrPath
from coref_nb.corpus.columns import Corpus
from coref_nb.errors import InputError
from coref_nb.scoring import Scores
from coref_nb.scoring.alignment import Alignment
from coref_nb.scoring.evaluation import evaluate, key_and_rules, read_response
from coref_nb.scoring.rules import Match, Singletons

Response = Corpus | StrPath


@dataclass(frozen=True, eq=False)
class System:
    name: str
    scores: Scores
    alignment: Alignment
    recall: TreeLinks  # the key's links
    precision: TreeLinks  # the response's

    def summary(self) -> dict[str, Any]:
        causes = np.concatenate([links.errors().cause for links in (self.recall, self.precision)])
        return {
            "name": self.name,
            "scores": self.scores.to_dict(),
            "recall_errors": self.recall.count(self.recall.is_error),
            "precision_errors": self.precision.count(self.precision.is_error),
            "correct_links": self.precision.count(~self.precision.is_error),
            "causes": dict(zip(CAUSES, np.bincount(causes, minlength=len(CAUSES)).tolist(), strict=True)),
        }


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    key: Corpus
    systems: tuple[System, ...]

    @cached_property
    def errors(self) -> pa.Table:
        """A row for each recall error and each precision error of each system."""
        return pa.concat_tables(
            error_table(system.name, error_type, links.errors(), system.scores.documents)
            for system in self.systems
            for error_type, links in (("recall", system.recall), ("precision", system.precision))
        )

    def summary(self) -> dict[str, Any]:
        """Counts by category. `key_links` is the papers' "Max": the recall errors of a response with no links."""
        key_links = unresolved_links(self.systems[0].recall.mentions)
        return {"key_links": key_links, "systems": [system.summary() for system in self.systems]}

    def to_dict(self) -> dict[str, Any]:
        return self.summary() | {"errors": self.errors.to_pylist()}

    def __repr__(self) -> str:
        return f"<Analysis of {', '.join(system.name for system in self.systems)}: {len(self.errors):,} errors>"


def analyze(
    key: Corpus | StrPath,
    responses: Response | Sequence[Response] | Mapping[str, Response],
    *,
    match: Match | None = None,
    singletons: Singletons | None = None,
) -> Analysis:
    """Find the recall and precision errors of a response, of a list of them, or of a mapping from their names.

    Mentions are matched as `score` matches them. A key without syntax is parsed first, to tell names from nouns.
    """
    named = _by_name(responses)
    if not named:
        raise InputError("there is no response to analyse; give at least one")
    key, rules = key_and_rules(key, match, singletons, with_syntax=True)
    parsed_key, systems = annotate(key), []
    for name, response in named.items():
        alignment, scores = evaluate(key, response if isinstance(response, Corpus) else read_response(response), rules)
        sides = describe(alignment.key, parsed_key), describe(alignment.response, parsed_key)
        links = recall_links(alignment, *sides), precision_links(alignment, *sides)
        systems.append(System(name, scores, alignment, *links))
    return Analysis(key, tuple(systems))


def _by_name(responses: Response | Sequence[Response] | Mapping[str, Response]) -> Mapping[str, Response]:
    """Files go by their names, by their paths where the names are alike, and by number as a last resort."""
    if isinstance(responses, Mapping):
        return responses
    items = [responses] if isinstance(responses, Corpus | str | os.PathLike) else listed(responses, "responses")
    paths = ["response" if isinstance(item, Corpus) else path_of(item) for item in items]
    names = [PurePath(path).name or path for path in paths]
    numbered = [f"{name} {number}" for number, name in enumerate(names, 1)]
    distinct = next(choice for choice in (names, paths, numbered) if len(set(choice)) == len(items))
    return dict(zip(distinct, items, strict=True))
