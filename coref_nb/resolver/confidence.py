"""How likely it is that a mention and its cluster's representative are one entity.

Small decision trees, from `scripts/fit_replacements.py`, weigh the links between the two against what the words say.
"""

import functools
from typing import NamedTuple

import numpy as np

from coref_kernels.jit import Array
from coref_kernels.results.evidence import EVIDENCE, TRAIL, gather_evidence, sum_trees, trace_links
from coref_nb.base.archive import read_archive, write_archive
from coref_nb.base.bundled import DATA_FOLDER
from coref_nb.base.output import StrPath
from coref_nb.model.confidence import Curve

TREES_PATH = DATA_FOLDER / "replacements.bin"
FACTS = EVIDENCE.names or ()
_WEAKEST_LINK, _MOST_GAIN = FACTS.index("name_weakest"), 3
_KIND, _VERSION = "table of trees", 1


class Trees(NamedTuple):
    facts: Array  # int32: for each tree and level, a column of the evidence
    thresholds: Array  # float32, likewise
    leaves: Array  # float32: for each tree, the log odds of each combination of answers

    def log_odds(self, evidence: Array) -> Array:
        sums = np.zeros(len(evidence), np.float32)
        sum_trees(evidence.T.copy(), *self, np.zeros(len(sums), np.uint32), sums)
        return sums

    def save(self, path: StrPath) -> None:
        write_archive(path, _KIND, _VERSION, {"facts": FACTS}, self._asdict())


@functools.cache
def bundled_trees() -> Trees:
    meta, arrays = read_archive(TREES_PATH, _KIND, _VERSION)
    columns = np.array([FACTS.index(name) for name in meta["facts"]], np.int32)
    return Trees(columns[arrays["facts"]], arrays["thresholds"], arrays["leaves"])


def evidence_of(records: Array, rows: Array) -> Array:
    """A row of `FACTS` for each of the given mentions."""
    trails, evidence = np.zeros(len(records), TRAIL), np.empty(len(rows), EVIDENCE)
    trace_links(records, trails)
    gather_evidence(records, trails, rows, evidence)
    return evidence.view(np.float32).reshape(len(rows), len(FACTS))


def replacement_confidence(records: Array, rows: Array, curve: Curve) -> Array:
    evidence = evidence_of(records, rows)
    confidence = 1 / (1 + np.exp(-curve[0] * bundled_trees().log_odds(evidence) - curve[1]))
    # Models seldom make a link that they doubt very much, so the trees have not learned what to make of one.
    confidence = np.minimum(confidence, _MOST_GAIN * evidence[:, _WEAKEST_LINK])
    is_sure = np.isnan(records["confidence"][rows]) | (records["representative"] == records["row"])[rows]
    confidence[is_sure] = 1  # The clusters were given, or the mention is the representative itself.
    return confidence
